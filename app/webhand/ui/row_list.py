"""A list whose rows have an icon, a title and a line of detail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Generic, TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from webhand.ui.theme import colour, icon

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
TITLE, DETAIL = Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.AccessibleDescriptionRole
CHOOSING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space
ICON, INDENT, PADDING = 18, 36, 7
TITLE_LINES, LONGEST_TITLE = 3, 400


@dataclass(frozen=True, slots=True)
class Row(Generic[T]):
    subject: T
    title: str
    detail: str
    glyph: str
    tone: str = "accent"


class RowList(QListWidget, Generic[T]):
    def __init__(self, name: str, chosen: Callable[[T], object]) -> None:
        super().__init__()
        self._subjects: list[T] = []
        self._chosen = chosen
        self._advice = ""
        self.setAccessibleName(name)
        self.setIconSize(QSize(ICON, ICON))
        self.setItemDelegate(_TitleAndDetail(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemPressed.connect(lambda item: chosen(self._subjects[self.row(item)]))

    def fill(self, rows: Sequence[Row[T]], advice: str) -> None:
        """The advice is shown when there are no rows."""
        self.clear()
        self._subjects, self._advice = [row.subject for row in rows], advice
        self.setAccessibleDescription("" if rows else advice)
        for row in rows:
            item = QListWidgetItem(icon(row.glyph, row.tone), "", self)
            item.setData(TITLE, " ".join(row.title.split()))
            item.setData(DETAIL, row.detail)
            item.setToolTip(f"<p>{escape(row.title[:LONGEST_TITLE])}<br>{escape(row.detail)}</p>")
        self.viewport().update()

    def select(self, wanted: Callable[[T], bool]) -> None:
        self.setCurrentRow(next((index for index, subject in enumerate(self._subjects) if wanted(subject)), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the activation key here, because Qt's differs between systems."""
        if event.key() in CHOOSING_KEYS and self.currentRow() >= 0:
            self._chosen(self._subjects[self.currentRow()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._subjects:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("soft"))
                painter.drawText(self.rect().adjusted(6, 8, -6, 0), Qt.TextFlag.TextWordWrap, self._advice)


class _TitleAndDetail(QStyledItemDelegate):
    def __init__(self, rows: QListWidget) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(INDENT, (len(self._title_lines(option, index)) + 1) * option.fontMetrics.height() + 2 * PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        area, font = option.rect.adjusted(INDENT, PADDING, -PADDING, -PADDING), option.font
        painter.save()
        painter.setFont(font)
        painter.setPen(colour("text"))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, "\n".join(self._title_lines(option, index)))
        painter.setFont(QFont(font.families(), font.pointSize() - 1))
        painter.setPen(colour("soft"))
        detail = painter.fontMetrics().elidedText(index.data(DETAIL), Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, detail)
        painter.restore()

    def _title_lines(self, option: QStyleOptionViewItem, index: Index) -> list[str]:
        width, metrics = self._rows.viewport().width() - INDENT - PADDING, option.fontMetrics
        lines = [""]
        for word in (index.data(TITLE) or "")[:LONGEST_TITLE].split():
            longer = f"{lines[-1]} {word}".lstrip()
            if lines[-1] and len(lines) < TITLE_LINES and metrics.horizontalAdvance(longer) > width:
                lines.append(word)
            else:
                lines[-1] = longer
        return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines]
