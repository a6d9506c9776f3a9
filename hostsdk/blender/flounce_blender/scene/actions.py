"""Reads and writes actions, which from Blender 4.4 keep their curves by slot."""
from __future__ import annotations

import array
import math
from typing import Any, Container, Iterator

import bpy
import numpy
from bpy.types import Action, Object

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


def assign(owner: Object, action: Action | None) -> None:
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if action and getattr(action, "slots", None) and not animation.action_slot:
        animation.action_slot = action.slots[0]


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


def playing_actions(owner: Object) -> list[Action]:
    found = [*(strip.action for strip in playing_strips(owner)), active_action(owner)]
    return [action for action in found if action]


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


def key_of(curve: Any) -> str:
    return f"{curve.data_path}[{curve.array_index}]"


def curves_by_key(action: Action | None) -> dict[str, Any]:
    return {key_of(curve): curve for curve in all_curves(action)} if action else {}


def varies(curve: Any) -> bool:
    values = read_array(curve.keyframe_points, "co", "f", 2)[:, 1]
    return bool(len(values) and numpy.ptp(values) > 1e-6)


def remove_curves(action: Action, keys: Container[str]) -> None:
    for holder in curve_holders(action):
        for curve in [curve for curve in holder.fcurves if key_of(curve) in keys]:
            holder.fcurves.remove(curve)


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


def add_curve(action: Action, described: dict[str, Any]) -> Any:
    curve = new_curve(curve_holders(action)[0], described["group"], described["path"],
                      described["index"])
    for name, value in described["settings"].items():
        setattr(curve, name, value)
    curve.keyframe_points.add(len(described["keys"]["co"]) // 2)
    for name, values in described["keys"].items():
        curve.keyframe_points.foreach_set(name, values)
    return curve


def copy_curve(curve: Any, action: Action) -> Any:
    copy = add_curve(action, describe_curve(curve))
    for modifier in curve.modifiers:
        twin = copy.modifiers.new(modifier.type)
        for setting in modifier.bl_rna.properties:
            if not setting.is_readonly and setting.identifier != "active":
                setattr(twin, setting.identifier, getattr(modifier, setting.identifier))
    return copy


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
