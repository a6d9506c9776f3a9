"""Calls into the plugin: text, errors, progress and references."""
from __future__ import annotations

import os
import signal
import threading
from contextlib import contextmanager
from ctypes import c_void_p
from typing import Any, Callable, ContextManager, Iterator, Optional, Union

from ..errors import error_for
from . import structs

PathLike = Union[str, "os.PathLike[str]"]

# Takes the stage's name and the fraction done. Returning True cancels.
Progress = Optional[Callable[[str, float], Optional[bool]]]


def encode(text: PathLike) -> bytes:
    data = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in data:
        raise ValueError(f"{text!r} holds a null character")
    return data


def decode(data: bytes | None) -> str:
    return (data or b"").decode("utf-8", "replace")


def call(function: Any, *arguments: Any) -> None:
    error = structs.Error()
    if function(*arguments, error):
        raise error_for(error.code, decode(error.message), decode(error.path))


class Reference(c_void_p):
    """Receives an object from a call, and releases it when Python has no more use for it.

    `owners` are kept alive until then. With no `release`, the object is theirs.
    """

    def __init__(self, release: Any, *owners: object, address: int | None = None) -> None:
        super().__init__(address)
        self._release = release
        self._owners = owners

    def __del__(self) -> None:
        if self._release:
            self._release(self)

    def __reduce__(self) -> Any:
        raise TypeError("the plugin's objects cannot be copied or pickled")


class Watch:
    """One long call's progress. An exception cannot cross C, so it cancels, and is raised after."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.failure: BaseException | None = None

    def attempt(self, function: Callable[..., object], *arguments: object) -> object:
        try:
            return function(*arguments)
        except BaseException as failure:
            self.failure = self.failure or failure
            return None

    def report(self, _user: int, stage: bytes, fraction: float) -> bool:
        if self._progress and not self.failure:
            if self.attempt(self._progress, decode(stage), fraction) is True:
                return True
        return self.failure is not None

    @contextmanager
    def catching_interrupts(self) -> Iterator[None]:
        """Python would raise KeyboardInterrupt on the way into a callback, where it is lost."""
        handler: Any = signal.getsignal(signal.SIGINT)
        if not callable(handler) or threading.current_thread() is not threading.main_thread():
            yield
            return
        signal.signal(signal.SIGINT, lambda *details: self.attempt(handler, *details))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)

    @contextmanager
    def running(self) -> Iterator[structs.Progress]:
        try:
            with self.catching_interrupts():
                yield structs.Progress(structs.Report(self.report))
        finally:
            if self.failure:
                raise self.failure from None


def watching(progress: Progress) -> ContextManager[structs.Progress]:
    """A context that gives the fln_progress for one call."""
    return Watch(progress).running()
