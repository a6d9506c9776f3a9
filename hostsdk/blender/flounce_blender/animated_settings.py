"""Turns what the scene does over some frames to a character's settings into keys of its recipe."""
from __future__ import annotations

import re
from typing import Any, Sequence

import bpy
import numpy
from bpy.types import Depsgraph, Object

from . import animatable, document, flounce
from .scene import force_fields
from .scene.transforms import Array

FRAMES = re.compile(r"[-+]?[\d.]+f")
VELOCITY = animatable.Setting("", "/wind/velocity")
FASTEST_WIND = animatable.SCHEMA["wind"]["properties"]["velocity"]["items"]["maximum"]


def in_seconds(value: Any, rate: float, start: float) -> Any:
    """Any part of a recipe, with the frames of its keys as seconds since `start`."""
    if isinstance(value, dict):
        return {key: in_seconds(part, rate, start) for key, part in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) == 2 and FRAMES.fullmatch(str(value[0])) and not isinstance(value[1], str):
        return [float(value[0][:-1]) / rate - start, value[1]]
    return [in_seconds(part, rate, start) for part in value]


def keys_through(times: Sequence[float], values: Array) -> Any:
    """With no key inside a stretch of one value. A plain value if it never changes."""
    changes = (values[1:] != values[:-1]).reshape(len(values) - 1, values[0].size).any(axis=1)
    kept = numpy.flatnonzero(numpy.append(changes, False) | numpy.append(False, changes))
    return [[times[index], values[index].tolist()] for index in kept] or values[0].tolist()


def sample(value: Any, times: Sequence[float]) -> Array:
    """A vector, which may be keyed, at each time."""
    when, vectors = zip(*(value if isinstance(value[0], list) else [[0, value]]))
    return numpy.column_stack([numpy.interp(times, when, axis) for axis in zip(*vectors)])


class Recording:
    """Of the properties that are animated as the owner plays now, and of the force fields."""

    def __init__(self, owner: Object, depsgraph: Depsgraph | None = None) -> None:
        self._owner = owner
        self._values: dict[animatable.Setting, list[Any]] = {
            setting: [] for setting in animatable.animated_settings(owner)}
        self._fields = force_fields.in_scene(depsgraph or bpy.context.evaluated_depsgraph_get())
        self._winds: list[Any] = []

    def add_frame(self, depsgraph: Depsgraph) -> None:
        owner = self._owner.evaluated_get(depsgraph)
        for setting, values in self._values.items():
            values.append(setting.to_recipe(owner.path_resolve(setting.data_path)))
        if self._fields:
            wind = force_fields.velocity_at(force_fields.middle_of(owner), self._fields, depsgraph)
            self._winds.append((wind * owner.flounce.force_fields)[:])

    def follow(self, earlier: Recording) -> None:
        """Puts the last frame of an earlier recording before this one's only frame."""
        for setting, values in self._values.items():
            values.insert(0, earlier._values.get(setting, values)[-1])
        if self._winds:
            self._winds.insert(0, (earlier._winds or self._winds)[-1])

    def edits(self, recipe: flounce.Recipe, times: Sequence[float], fps: float,
              start: float) -> dict[str, Any]:
        """For a clip of that rate and start, whose overrides `recipe` has. `times` are the frames'
        seconds in it."""
        values = {setting.pointer: numpy.array(found) for setting, found in self._values.items()}
        if numpy.any(self._winds):
            own = in_seconds(document.look_up(recipe, VELOCITY.pointer),
                             document.look_up(recipe, "/frame_rate") or fps, start)
            total = values.get(VELOCITY.pointer, sample(own, times)) + self._winds
            values[VELOCITY.pointer] = total.clip(-FASTEST_WIND, FASTEST_WIND).round(6)
        return {pointer: document.with_value(document.look_up(recipe, pointer),
                                             keys_through(times, found))
                for pointer, found in values.items()}
