"""Pixels, and the two file formats that the standard library is enough for."""
from __future__ import annotations

import os
import struct
import zlib
from pathlib import Path
from typing import Sequence

from .abi.buffers import byte_count
from .abi.calls import PathLike
from .abi.constants import Status
from .context import Context
from .errors import Error
from .files import File


def encode_png(width: int, height: int, pixels: memoryview) -> bytes:
    def chunk(content: bytes) -> bytes:
        length, checksum = len(content) - 4, zlib.crc32(content)
        return length.to_bytes(4, "big") + content + checksum.to_bytes(4, "big")

    data, stride = pixels.cast("B"), 4 * width
    rows = b"".join(b"\0" + data[row * stride:(row + 1) * stride] for row in range(height))
    header = struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header)
            + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))


def exr_header(width: int, height: int, channels: list[str]) -> bytes:
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    full_floats = struct.pack("<i4x2i", 2, 1, 1)
    attributes = [
        ("channels", "chlist",
         b"".join(name.encode() + b"\0" + full_floats for name in channels) + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    return b"\x76\x2f\x31\x01\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"


def encode_exr(width: int, height: int, pixels: memoryview) -> bytes:
    """Uncompressed scan lines, each holding its channels in the order of their names."""
    values = pixels.cast("B").cast("f")
    depth = len(values) // (width * height)
    names = "RGBA"[:depth] if depth > 1 else "Y"
    header = exr_header(width, height, sorted(names))
    line_bytes = byte_count("f", (width, depth))
    first = len(header) + 8 * height
    parts = [header, *(struct.pack("<Q", first + row * (8 + line_bytes)) for row in range(height))]
    for row in range(height):
        line = values[row * width * depth:(row + 1) * width * depth]
        parts.append(struct.pack("<2i", row, line_bytes))
        parts += (line[names.index(name)::depth].tobytes() for name in sorted(names))
    return b"".join(parts)


class Picture:
    """`pixels` is indexed by [row, column, channel], top row first. `sources` are the files of the
    model that it shows, which `save` does not replace."""

    def __init__(self, context: Context, width: int, height: int, pixels: memoryview,
                 sources: Sequence[File] = ()) -> None:
        self._context = context
        self._sources = sources
        self.width = width
        self.height = height
        self.pixels = pixels

    def save(self, path: PathLike) -> None:
        """Writes 8-bit colour as .png, or floats as .exr."""
        encoders = {("B", ".png"): encode_png, ("f", ".exr"): encode_exr}
        encoder = encoders.get((self.pixels.format, Path(path).suffix.lower()))
        if not encoder:
            raise ValueError(f"{path}: 8-bit colour is saved as .png, and floats as .exr")
        if os.path.exists(path) and any(
                os.path.exists(source.path) and os.path.samefile(source.path, path)
                for source in self._sources):
            raise Error(Status.IO, f"{path}: the picture would overwrite a file that it is made "
                                   "from; give it another name")
        self._context.write_file(path, encoder(self.width, self.height, self.pixels))
