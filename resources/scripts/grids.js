// The cells of a data grid. Each is known by the heading of its column and by the other cells of its row.
const dom = use("dom");
const scan = use("scan");
const { cellsOfGrids } = use("plain_grids");
const { hasWords, textOf } = use("text");

const CELL = "td, th:not([role=presentation]), [role=gridcell], [role=cell], [role=rowheader]";
const HEADING = "[role=columnheader], tr:not(:has(> td)) > th:not([role=rowheader], [scope=row])";
const OWN_CONTROL =
  "a[href], input:not([type=hidden]), select, textarea, [contenteditable], [role=checkbox], [role=switch], [role=combobox]";
const MAY_OPEN_EDITOR = "a:is([href^='#'], [href^='javascript:']):not([href^='#/'], [href^='#!'])";
const OPENS_MENU = "[aria-haspopup], [aria-expanded], [aria-pressed]";
const DAY = /^(\d{1,2}(\s|$)|$)/;

/** The headings, in lower case, of the columns that a request has named. */
const presumed = new Set();
const withoutArrow = (heading) => textOf(heading).replace(/[\s▲▼△▽↑↓↕⇅▾▴]+$/, "");
const plainCells = scan.memo(() => cellsOfGrids((element) => presumed.has(withoutArrow(element).toLowerCase())));
const plainCellAround = scan.nearest((element) => plainCells().has(element));
/** What is known of the cell around the element, if that is in a grid of plain boxes. */
const plain = (element) =>
  (presumed.size && !markedCell(element) && plainCells().get(plainCellAround(element))) || null;
const plainRows = scan.memo(() => new Map([...plainCells().values()].map(({ row, cells }) => [row, cells])));

const around = (selector) => scan.nearest((element) => dom.matches(element, selector));
const declaredGrid = around("[role=grid], [role=treegrid]");
const table = around("table, [role=table]");
const markedRow = around("tr, [role=row]");
const markedCell = around(CELL);
const rowAround = (element) => plain(element)?.row ?? markedRow(element);
const nearestCell = (element) => (plain(element) ? plainCellAround(element) : markedCell(element));
const gridOf = (element) => plain(element)?.grid ?? declaredGrid(element) ?? table(element);
const columnIndex = (cell) => dom.attr(cell, "aria-colindex");

const headingsIn = scan.memo((grid) =>
  dom
    .query(grid, HEADING)
    .filter((heading) => hasWords(textOf(heading)) && scan.rect(heading).width)
    .sort((one, other) => scan.rect(one).width - scan.rect(other).width),
);

/** Headings may be in a table of their own, or span columns, so without an index it is the narrowest one above. */
const headingOf = scan.memo((cell) => {
  if (plain(cell)) return withoutArrow(plain(cell).heading);
  const headings = gridOf(cell) ? headingsIn(gridOf(cell)) : [];
  const isAbove = (heading) => {
    if (columnIndex(heading) && columnIndex(cell)) return columnIndex(heading) === columnIndex(cell);
    const [top, own] = [scan.rect(heading), scan.rect(cell)];
    return Math.abs(top.left + top.right - own.left - own.right) < Math.min(top.width, own.width);
  };
  const heading = !dom.matches(cell, HEADING) && headings.find(isAbove);
  return heading ? withoutArrow(heading) : "";
});

const rowsByIndex = scan.memo((grid) =>
  Map.groupBy(dom.query(grid, "[aria-rowindex]:is(tr, [role=row])"), (row) => dom.attr(row, "aria-rowindex")),
);

/** A grid with frozen columns draws a row in several parts, which share its index. */
const partsOf = (row) =>
  (declaredGrid(row) && rowsByIndex(declaredGrid(row)).get(dom.attr(row, "aria-rowindex"))) || [row];

const cellsOf = scan.memo((row) => {
  if (presumed.size && !markedCell(row) && plainRows().has(row)) return plainRows().get(row);
  const cells = partsOf(row).flatMap((part) => dom.query(part, CELL).filter((cell) => rowAround(cell) === part));
  if (!cells.every(columnIndex)) return cells;
  const distinct = new Map(cells.map((cell) => [columnIndex(cell), cell]));
  return [...distinct.values()].sort((one, other) => columnIndex(one) - columnIndex(other));
});

const namingCell = scan.memo(
  (row) => cellsOf(row).find((cell) => /\p{L}/u.test(textOf(cell))) ?? cellsOf(row).find(textOf),
);
const isWeek = scan.memo(
  (row) => [7, 8].includes(cellsOf(row).length) && cellsOf(row).every((cell) => DAY.test(textOf(cell))),
);
const cursor = (element) => scan.style(element).cursor;
const hearsDoubleClick = scan.nearest((element) => scan.hearsDoubleClick(element));

const saysEditable = (cell) =>
  scan.hearsDoubleClick(cell) ||
  dom.matches(cell, "td:is([tabindex], [class*=editable], [data-editable])") ||
  ["text", "cell"].includes(cursor(cell));
/** Its other cells count too, so that a request for one of them is refused, and not taken to mean a neighbour. */
const hasEditableCell = scan.memo((row) => cellsOf(row).some(saysEditable));

/** A plain table does not say that it can be edited. Its listeners and cursors do. */
function invitesEditing(cell, row) {
  if (hasEditableCell(row)) return true;
  if (cursor(row) === "pointer") return false;
  const listener = hearsDoubleClick(row);
  if (listener && dom.contains(scan.parent(table(cell)), listener)) return true;
  const reacts = (one) => scan.hearsPress(one) || cursor(one) === "pointer";
  return reacts(cell) && !cellsOf(row).every(reacts);
}

/** The cell around the element, if it is under a heading in a grid that is no calendar. */
const cellAround = scan.memo((element) => {
  const cell = nearestCell(element);
  return cell && rowAround(cell) && headingOf(cell) && !isWeek(rowAround(cell)) ? cell : null;
});

/** A table whose listeners are far above it gives no sign, nor do plain boxes, so a request to change a column stands for one.
 * Returns whether that gave the page a cell to edit. */
function presumeEditable(headings) {
  const fresh = headings.map((heading) => heading.toLowerCase()).filter((heading) => !presumed.has(heading));
  for (const heading of fresh) presumed.add(heading);
  return fresh.length > 0 && [...dom.query(dom.root(), "td, [role=cell]"), ...plainCells().keys()].some(isPresumedCell);
}

/** Its value may be drawn as a link or a button that opens the editor. A row that is pressed whole opens its record. */
function isPresumedCell(cell) {
  if (!presumed.size || !cellAround(cell) || !presumed.has(headingOf(cell).toLowerCase())) return false;
  const controls = dom.query(cell, `${OWN_CONTROL}, ${OPENS_MENU}`).filter(scan.isRendered);
  const opensEditor = (control) => dom.matches(control, MAY_OPEN_EDITOR) && !dom.matches(control, OPENS_MENU);
  return cursor(plain(cell) ? scan.parent(cell) : rowAround(cell)) !== "pointer" && controls.every(opensEditor);
}

/** Whether it is a cell that shows a value, and may open an editor for it. */
function isDataCell(element) {
  if (nearestCell(element) !== element || !rowAround(element) || !gridOf(element)) return false;
  const [row, grid] = [rowAround(element), declaredGrid(element)];
  if (plain(element)) return isPresumedCell(element);
  if (!grid && isPresumedCell(element)) return true;
  if (grid ? dom.attr(grid, "aria-readonly") === "true" : !invitesEditing(element, row)) return false;
  if (!cellAround(element) || dom.query(element, OWN_CONTROL).some(scan.isRendered)) return false;
  const buttons = dom.query(element, "button, [role=button]");
  if (buttons.length && buttons.map(textOf).join("").replaceAll(" ", "") === textOf(element).replaceAll(" ", ""))
    return false;
  return !(element === namingCell(row) && cursor(element) === "pointer"); // That one opens its record.
}

/** The heading that names a field in a declared grid. */
const columnOf = (element) => (declaredGrid(element) && cellAround(element) ? headingOf(cellAround(element)) : "");

/** The texts that say which row a cell is in. Its own is among them only if it names the row. */
const rowTexts = (cell) =>
  cellsOf(rowAround(cell))
    .filter((other) => other !== cell || cell === namingCell(rowAround(cell)))
    .map(textOf)
    .filter(hasWords);

const isSplit = (cell) => partsOf(rowAround(cell)).length > 1;
const rowName = (cell) => rowAround(cell) && namingCell(rowAround(cell));
const cellsUnder = (grid, heading) =>
  dom.query(grid, "*").filter((cell) => cellAround(cell) === cell && headingOf(cell) === heading);

const entryPoints = {
  cellAround,
  cellsUnder,
  columnOf,
  gridOf,
  headingOf,
  isDataCell,
  isSplit,
  presumeEditable,
  rowAround,
  rowName,
  rowTexts,
};
return Object.fromEntries(Object.entries(entryPoints).map(([name, work]) => [name, scan.look(work)]));
