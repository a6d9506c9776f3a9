"""The plugin, its worker threads and its timers."""
from __future__ import annotations

import ctypes
import itertools
import logging
import os
from typing import Any, Callable, ClassVar, Iterable

from .abi import structs
from .abi.buffers import Span, Numbers, array_of
from .abi.calls import PathLike, Reference, call, decode, encode
from .abi.constants import CONTEXT_TIMERS, NONE, Log, Status
from .abi.plugin import Plugin
from .files import File, describe_file, view_file

logger = logging.getLogger("flounce")


class Context:
    """Most scripts need none of their own: whatever takes a `context` has a default.

    `threads` is one per core if 0, and results never depend on it. `log` takes a level of the
    `logging` module and a message, on any thread; the default is the logger "flounce".
    `watch_file` takes each `File` that is read, missed, named, written or removed, on any thread.
    An exception from it refuses a write or a removal.
    """

    _default: ClassVar[Context | None] = None

    def __init__(self, *, plugin: PathLike | None = None, threads: int = 0, isa: str | None = None,
                 log: Callable[[int, str], object] = logger.log, timers: bool = False,
                 watch_file: Callable[[File], object] | None = None) -> None:
        def forward(_user: int, level: int, message: bytes) -> None:
            log(logging.WARNING if level == Log.WARNING else logging.INFO, decode(message))

        def watch(_user: int, file: int, error: int) -> int:
            try:
                if watch_file:
                    watch_file(view_file(structs.File.from_address(file)))
            except BaseException as refusal:
                message = str(refusal).encode(errors="replace")
                structs.Error.from_address(error).message = message[:structs.Error.message.size - 1]
                return Status.IO
            return Status.OK

        if threads < 0:
            raise ValueError(f"`threads` is {threads}; give a count, or 0 for one per core")
        self.api = Plugin(os.path.abspath(plugin) if plugin else None)
        desc = structs.ContextDesc(threads=threads, isa=encode(isa) if isa else None,
                                   log=structs.Logger(forward), flags=CONTEXT_TIMERS * timers)
        if watch_file:
            desc.watch_file = structs.FileWatcher(watch)
        self.handle = Reference(self.api.context.release, desc)
        call(self.api.context.create, desc, self.handle)

    @classmethod
    def default(cls) -> Context:
        cls._default = cls._default or cls()
        return cls._default

    @property
    def version(self) -> str:
        """The plugin's."""
        return decode(self.api.context.version())

    @property
    def isa(self) -> str:
        return decode(self.api.context.isa(self.handle))

    @property
    def threads(self) -> int:
        return int(self.api.context.threads(self.handle))

    def timers(self) -> dict[str, tuple[int, float]]:
        """Each stage's calls and seconds, if the context was made with `timers`."""
        found = {}
        calls, seconds = ctypes.c_uint64(), ctypes.c_double()
        for name in itertools.takewhile(bool, map(self.api.context.timer_name, itertools.count())):
            call(self.api.context.timer_read, self.handle, name, calls, seconds)
            found[decode(name)] = (calls.value, seconds.value)
        return found

    def reset_timers(self) -> None:
        self.api.context.timers_reset(self.handle)

    def write_file(self, path: PathLike, data: Numbers) -> None:
        """Writes the file whole or not at all, making missing folders."""
        span = Span("data", data, "B")
        call(self.api.context.write_file, self.handle, encode(path), span, span.count)

    def find_changed(self, files: Iterable[File]) -> File | None:
        """The first that was read and now has other bytes, or was missing and is now there."""
        listed = list(files)
        described = [describe_file(file) for file in listed]
        index = ctypes.c_int32()
        call(self.api.files.find_changed, self.handle, array_of(structs.File, described),
             len(listed), index)
        return None if index.value == NONE else listed[index.value]

    def create(self, table: Any, function: Any, *arguments: Any) -> Reference:
        """Calls a function whose result is an object that `table` releases."""
        result = self.receiver(table)
        call(function, *arguments, result)
        return result

    def receiver(self, table: Any) -> Reference:
        return Reference(table.release, self.handle)

    def fetch(self, function: Any, *arguments: Any) -> bytes:
        """Calls a function whose result is a blob."""
        table = self.api.context
        blob = Reference(table.blob_release, self.handle)
        call(function, *arguments, blob)
        return ctypes.string_at(table.blob_data(blob), table.blob_size(blob)) if blob else b""
