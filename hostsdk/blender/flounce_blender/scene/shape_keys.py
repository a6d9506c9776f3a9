"""Animated shape keys as morph targets, so that particles are born on the surface as it shows."""
from __future__ import annotations

from typing import Sequence

import bpy
import numpy
from bpy.types import Object, ShapeKey

from .. import flounce
from .skeleton import frame_rate, set_frame
from .transforms import Array, read_array


def keys_of(item: Object) -> list[ShapeKey]:
    """Those that a key or a driver may move."""
    keys = item.data.shape_keys
    may_move = keys and keys.use_relative and keys.animation_data and not item.show_only_shape_key
    return [key for key in keys.key_blocks[1:] if not key.mute] if may_move else []


def offsets_of(item: Object, key: ShapeKey) -> Array:
    offsets = read_array(key.data, "co", "f", 3) - read_array(key.relative_key.data, "co", "f", 3)
    if group := item.vertex_groups.get(key.vertex_group):
        offsets *= numpy.array([[sum(entry.weight for entry in vertex.groups
                                     if entry.group == group.index)]
                                for vertex in item.data.vertices], "f")
    return offsets


class ShapeKeys:
    """Plays the scene through `frames`, and leaves it at the first, from whose shapes the weights
    are counted. All meshes are on bone 0, and so share one list of targets."""

    def __init__(self, skins: Sequence[Object], frames: Sequence[float]) -> None:
        scene = bpy.context.scene
        keys = [(item, key) for item in skins for key in keys_of(item)]
        values = numpy.zeros((len(frames), len(keys)), "f")
        for frame, row in zip(frames if keys else (), values):
            set_frame(scene, frame)
            row[:] = [key.value for _, key in keys]
        set_frame(scene, frames[0])
        moves = numpy.flatnonzero((values != values[0]).any(axis=0))
        self._keys = [keys[index] for index in moves]
        self._weights = numpy.ascontiguousarray((values - values[0])[:, moves])
        self._times = (numpy.array(frames, "d") - frames[0]) / frame_rate(scene)

    def targets(self, item: Object) -> Array | None:
        """Offsets by [target, vertex, axis] in the object's space; None if none moves it."""
        if all(owner != item for owner, _ in self._keys):
            return None
        still = numpy.zeros((len(item.data.vertices), 3), "f")
        return numpy.array([offsets_of(item, key) if owner == item else still
                            for owner, key in self._keys])

    def added_to(self, clip: flounce.Clip) -> flounce.Clip:
        if not self._keys:
            return clip
        track = flounce.Track(0, flounce.Channel.MORPH, self._times, self._weights)
        return flounce.Clip(clip.rig, [*clip.tracks, track], name=clip.name,
                            duration=clip.duration, fps=clip.fps, start=clip.start)
