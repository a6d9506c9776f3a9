"""Keyed motion for one rig."""
from __future__ import annotations

import ctypes
from functools import cached_property
from typing import NamedTuple, Sequence, TypeVar, overload

from .abi import structs
from .abi.buffers import Span, Numbers, array_of, borrow, items_at
from .abi.calls import Reference, call, decode, encode
from .abi.constants import Channel, Interpolation
from .rig import Pose, Rig

Filled = TypeVar("Filled")


class Track(NamedTuple):
    """`times` are float64 seconds and `values` are bone-local float32, one row a key.

    A cubic key has three rows: in-tangent, value and out-tangent.
    """
    bone: int
    channel: Channel
    times: Numbers
    values: Numbers
    interpolation: Interpolation = Interpolation.LINEAR


def row_count(interpolation: int, key_count: int) -> int:
    return key_count * (3 if interpolation == Interpolation.CUBIC else 1)


def describe_track(track: Track, held: list[Span]) -> structs.Track:
    times, values = Span("times", track.times, "d"), Span("values", track.values, "f")
    held += (times, values)
    return structs.Track(bone=track.bone, channel=track.channel, interpolation=track.interpolation,
                         width=values.rows(row_count(track.interpolation, times.count)),
                         key_count=times.count, times=times.address, values=values.address)


class Clip:
    """Its time runs from 0 to `duration`, which is by default that of the last key."""

    asset_handle: Reference | None = None  # of the asset that it came from

    def __init__(self, rig: Rig, tracks: Sequence[Track], *, name: str = "clip",
                 duration: float | None = None, fps: float = 0, start: float = 0) -> None:
        held: list[Span] = []
        described = array_of(structs.Track, [describe_track(track, held) for track in tracks])
        if duration is None:
            duration = max((track.times[-1] for track in tracks), default=0)
        desc = structs.ClipDesc(track_count=len(tracks), name=encode(name),
                                tracks=ctypes.addressof(described), duration=duration, fps=fps,
                                start=start)
        table = rig.context.api.clip
        self._describe(rig, rig.context.create(table, table.create, rig.handle, desc))

    @classmethod
    def adopt(cls, rig: Rig, handle: Reference) -> Clip:
        clip = cls.__new__(cls)
        clip._describe(rig, handle)
        return clip

    def _describe(self, rig: Rig, handle: Reference) -> None:
        desc = self._desc = structs.ClipDesc()
        call(rig.context.api.clip.describe, handle, desc)
        self.rig = rig
        self.handle = handle
        self.name = decode(desc.name)
        self.duration: float = desc.duration
        self.start: float = desc.start  # where time 0 lies on the source file's timeline
        self.fps: float = desc.fps  # 0 if the source has no frame rate
        self.explanation = ""  # what `retarget` matched, for people

    @cached_property
    def tracks(self) -> tuple[Track, ...]:
        """Their arrays are read-only views of the plugin's own."""
        return tuple(
            Track(track.bone, Channel(track.channel),
                  borrow(self.handle, track.times, "d", track.key_count),
                  borrow(self.handle, track.values, "f",
                         row_count(track.interpolation, track.key_count), track.width),
                  Interpolation(track.interpolation))
            for track in items_at(self._desc.tracks, structs.Track, self._desc.track_count))

    @overload
    def sample(self, time: float) -> Pose: ...

    @overload
    def sample(self, time: float, out: Filled) -> Filled: ...

    def sample(self, time: float, out: Numbers = None) -> Numbers:
        """The bone-local pose at `time`, in `out` if that is given."""
        pose = self.rig.rest_pose() if out is None else out
        call(self.rig.context.api.clip.sample, self.handle, time, self.rig.span(pose, written=True))
        return pose

    def __repr__(self) -> str:
        return f"<Clip {self.name!r}: {self.duration:g} s>"
