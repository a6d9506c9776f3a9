"""Reads and writes actions, which from Blender 4.4 keep their curves by slot."""
from __future__ import annotations

import array
import math
from typing import Any

import bpy
import numpy
from bpy.types import Action, Object

from .transforms import Array, read_array

LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value


def active_action(owner: Object) -> Action | None:
    return owner.animation_data.action if owner.animation_data else None


def assign(owner: Object, action: Action | None) -> None:
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if action and getattr(action, "slots", None) and not animation.action_slot:
        animation.action_slot = action.slots[0]


def curve_holders(action: Action) -> list[Any]:
    """What has `fcurves` and `groups`."""
    if not hasattr(action, "slots"):
        return [action]
    return [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def own_holder(owner: Object) -> Any:
    """That of the owner's active action, which is made if there is none."""
    animation = owner.animation_data
    action = animation.action
    if not hasattr(action, "slots"):
        return action
    if not animation.action_slot:
        animation.action_slot = action.slots.new("OBJECT", owner.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(animation.action_slot, ensure=True)


def all_curves(action: Action) -> list[Any]:
    return [curve for holder in curve_holders(action) for curve in holder.fcurves]


def fits(action: Action, owner: Object) -> bool:
    """Whether it animates bones, and most of those are the owner's."""
    paths = {curve.data_path.partition('"]')[0] + '"]' for curve in all_curves(action)
             if curve.data_path.startswith("pose.bones[")}
    return 2 * len(paths & {bone.path_from_id() for bone in owner.pose.bones}) > len(paths)


def key_spacing(action: Action) -> float:
    """In frames. A clip imported at another rate than the scene's has keys between its frames."""
    densest = max((curve.keyframe_points for curve in all_curves(action)), key=len, default=())
    if len(densest) < 4:
        return 1
    gaps = numpy.diff(read_array(densest, "co", "f", 2)[:, 0].astype("d"))
    gap = float(gaps.mean())
    is_even = gaps.max() - gaps.min() < 0.01 and 0.1 < gap < 2.6
    return gap if is_even and abs(gap - round(gap)) > 1e-3 else 1


def frames_between(first: float, last: float, spacing: float) -> list[float]:
    count = math.ceil((last - first) / spacing - 1e-2)
    return [first + index * spacing for index in range(count)] + [last]


class CurveWriter:
    """Replaces curves of the owner's active action, with one call for all the keys of each."""

    def __init__(self, owner: Object) -> None:
        self._holder = own_holder(owner)
        self._old = {(curve.data_path, curve.array_index): curve for curve in self._holder.fcurves}
        self._muted = {group.name for group in self._holder.groups if group.mute}
        self.cycles = any(modifier.type == "CYCLES" for curve in self._old.values()
                          for modifier in curve.modifiers)

    def write(self, group_name: str, path: str, frames: Array, values: Array) -> None:
        count, width = values.shape
        points = numpy.empty((width, count, 2), "f")
        points[..., 0] = frames[:count]
        points[..., 1] = values.T
        linear = array.array("i", [LINEAR]) * count
        if group_name in self._muted:
            group_name += " Flounce"
        for index, coordinates in enumerate(points.reshape(width, -1)):
            if (path, index) in self._old:
                self._holder.fcurves.remove(self._old.pop((path, index)))
            curve = self._new_curve(group_name, path, index)
            curve.auto_smoothing = "NONE"
            keys = curve.keyframe_points
            keys.add(count)
            keys.foreach_set("co", coordinates)
            keys.foreach_set("interpolation", linear)
            if self.cycles:
                curve.modifiers.new("CYCLES")
            curve.update()

    def _new_curve(self, group_name: str, path: str, index: int) -> Any:
        holder = self._holder
        if isinstance(holder, Action):
            return holder.fcurves.new(path, index=index, action_group=group_name)
        curve = holder.fcurves.new(path, index=index)
        curve.group = holder.groups.get(group_name) or holder.groups.new(group_name)
        return curve
