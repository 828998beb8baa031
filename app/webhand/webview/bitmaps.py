"""A grabbed picture as plain bytes, so that a thread other than Qt's can encode it. Qt's own encoder would deadlock."""

import struct
import zlib
from typing import NamedTuple

from PySide6.QtGui import QImage


class Bitmap(NamedTuple):
    width: int
    height: int
    pixels: bytes
    """Rows of red, green and blue, each padded to the same length."""

    @classmethod
    def of(cls, image: QImage) -> "Bitmap":
        image = image.convertToFormat(QImage.Format.Format_RGB888)
        return cls(image.width(), image.height(), bytes(image.constBits()))

    def png(self) -> bytes:
        starts = range(0, len(self.pixels), len(self.pixels) // self.height)
        rows = b"".join(b"\0" + self.pixels[start : start + 3 * self.width] for start in starts)
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
        framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
        return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
