"""The files that a result was made from."""
from __future__ import annotations

import os
from dataclasses import dataclass

from .abi import structs
from .abi.calls import encode
from .abi.constants import FileUse


@dataclass(frozen=True)
class File:
    """`hash` is that of the bytes read or to be written, as `xxh128sum` prints it; or empty."""
    path: str
    use: FileUse
    hash: str


def view_file(file: structs.File) -> File:
    return File(os.fsdecode(file.path), FileUse(file.use), file.hash.decode())


def describe_file(file: File) -> structs.File:
    return structs.File(use=file.use, path=encode(file.path), hash=file.hash.encode())
