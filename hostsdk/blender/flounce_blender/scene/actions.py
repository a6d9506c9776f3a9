"""Reads and writes the curves of one slot of an action."""
from __future__ import annotations

import array
import math
from typing import Any, Container, Iterator

import bpy
import numpy
from bpy.types import Action, Object

from . import slots
from .transforms import Array, read_array

LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
# What a key holds, with the type and the width of each.
KEY_FORMS: dict[str, tuple[Any, ...]] = {
    "co": ("f", 2), "handle_left": ("f", 2), "handle_right": ("f", 2), "interpolation": ("i",),
    "easing": ("i",), "handle_left_type": ("i",), "handle_right_type": ("i",), "type": ("i",),
    "back": ("f",), "amplitude": ("f",), "period": ("f",)}
CURVE_SETTINGS = ("extrapolation", "mute", "auto_smoothing")


def active_action(owner: Object) -> Action | None:
    return owner.animation_data.action if owner.animation_data else None


def active_slot(owner: Object) -> int:
    return slots.played_by(owner.animation_data)


def assign(owner: Object, action: Action | None, slot: int) -> None:
    slots.assign(owner.animation_data or owner.animation_data_create(), action, slot)


def strips_in(strips: Any) -> Iterator[Any]:
    for strip in strips:
        yield from [strip] if strip.action else strips_in(strip.strips)


def all_strips(owner: Object) -> list[Any]:
    """The NLA strips that have an action."""
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    return [strip for track in tracks for strip in strips_in(track.strips)]


def playing_strips(owner: Object) -> list[Any]:
    animation = owner.animation_data
    tracks = list(animation.nla_tracks) if animation and animation.use_nla else []
    tracks = ([track for track in tracks if track.is_solo]
              or [track for track in tracks if not track.mute])
    return [strip for track in tracks for strip in strips_in(track.strips) if not strip.mute]


def players_of(owner: Object) -> list[Any]:
    """The strips that play, and then the animation data if it has an active action."""
    return [*playing_strips(owner), *([owner.animation_data] if active_action(owner) else [])]


def slot_for(owner: Object, action: Action) -> int:
    return slots.choose(owner, action, [owner.animation_data, *all_strips(owner)]
                        if owner.animation_data else [])


def active_curves(owner: Any) -> list[Any]:
    """`owner` may be any data that can be animated."""
    return slots.curves_of(active_action(owner), active_slot(owner))


def key_of(curve: Any) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def curves_by_key(action: Action | None, slot: int) -> dict[str, Any]:
    return {key_of(curve): curve for curve in slots.curves_of(action, slot)}


def varies(curve: Any) -> bool:
    values = read_array(curve.keyframe_points, "co", "f", 2)[:, 1]
    return bool(len(values) and numpy.ptp(values) > 1e-6)


def remove_curves(action: Action, slot: int, keys: Container[str]) -> None:
    for curve in slots.curves_of(action, slot):
        if key_of(curve) in keys:
            slots.holder_of(action, slot).fcurves.remove(curve)


def new_curve(holder: Any, group_name: str, path: str, index: int) -> Any:
    if isinstance(holder, Action):
        return holder.fcurves.new(path, index=index, action_group=group_name)
    curve = holder.fcurves.new(path, index=index)
    if group_name:
        curve.group = holder.groups.get(group_name) or holder.groups.new(group_name)
    return curve


def describe_curve(curve: Any) -> dict[str, Any]:
    """Its keys as plain data, for `add_curve`. Its modifiers are left out."""
    keys = {name: read_array(curve.keyframe_points, name, *form).ravel().tolist()
            for name, form in KEY_FORMS.items()}
    return {"path": curve.data_path, "index": curve.array_index,
            "group": curve.group.name if curve.group else "",
            "settings": {name: getattr(curve, name) for name in CURVE_SETTINGS}, "keys": keys}


def add_curve(action: Action, slot: int, described: dict[str, Any]) -> Any:
    curve = new_curve(slots.holder_of(action, slot), described["group"], described["path"],
                      described["index"])
    for name, value in described["settings"].items():
        setattr(curve, name, value)
    curve.keyframe_points.add(len(described["keys"]["co"]) // 2)
    for name, values in described["keys"].items():
        curve.keyframe_points.foreach_set(name, values)
    return curve


def copy_curve(curve: Any, action: Action, slot: int) -> Any:
    copy = add_curve(action, slot, describe_curve(curve))
    for modifier in curve.modifiers:
        twin = copy.modifiers.new(modifier.type)
        for setting in modifier.bl_rna.properties:
            if not setting.is_readonly and setting.identifier != "active":
                setattr(twin, setting.identifier, getattr(modifier, setting.identifier))
    return copy


def frame_range(action: Action, slot: int) -> tuple[float, float] | None:
    """That which is set by hand, or else that of the slot's keys. None if it has no keys."""
    spans = [curve.range() for curve in slots.curves_of(action, slot)
             if curve.keyframe_points or curve.sampled_points]
    if not spans:
        return None
    if action.use_frame_range:
        spans = [action.frame_range]
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    return first, last if last > first else first + 1


def key_spacing(action: Action, slot: int) -> float:
    """In frames. A clip imported at another rate than the scene's has keys between its frames."""
    densest = max((curve.keyframe_points for curve in slots.curves_of(action, slot)), key=len,
                  default=())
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
        action = active_action(owner)
        slot = slots.ensure(action, active_slot(owner), owner.name)
        assign(owner, action, slot)
        self._holder = slots.holder_of(action, slot)
        self._old = {(curve.data_path, curve.array_index): curve for curve in self._holder.fcurves}
        self.written: set[str] = set()  # the key of each curve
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
            curve = new_curve(self._holder, group_name, path, index)
            self.written.add(key_of(curve))
            curve.auto_smoothing = "NONE"
            keys = curve.keyframe_points
            keys.add(count)
            keys.foreach_set("co", coordinates)
            keys.foreach_set("interpolation", linear)
            if self.cycles:
                curve.modifiers.new("CYCLES")
            curve.update()
