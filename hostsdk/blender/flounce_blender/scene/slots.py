"""From Blender 4.4 an action keeps its curves by slot, and may hold those of many objects.

A slot is known by its handle, which a copy of the action keeps. NONE stands for no slot, and for
the whole action in a Blender that has no slots.
"""
from __future__ import annotations

from typing import Any, Iterable

NONE = 0


def find(action: Any, slot: int) -> Any:
    return next((found for found in getattr(action, "slots", ()) if found.handle == slot), None)


def handles(action: Any) -> list[int]:
    return [slot.handle for slot in getattr(action, "slots", ())]


def played_by(player: Any) -> int:
    """`player` is animation data or an NLA strip."""
    slot = getattr(player, "action_slot", None)
    return int(slot.handle) if slot else NONE


def assign(player: Any, action: Any, slot: int) -> None:
    """Blender would pick a slot by its name, which may be that of another object."""
    player.action = action
    if hasattr(action, "slots"):
        player.action_slot = find(action, slot)


def holder_of(action: Any, slot: int) -> Any:
    """What has the slot's `fcurves` and `groups`; None if it has no curves yet."""
    if not hasattr(action, "slots"):
        return action
    return next((bag for layer in action.layers for strip in layer.strips
                 for bag in strip.channelbags if bag.slot_handle == slot), None)


def ensure(action: Any, slot: int, name: str) -> int:
    """Gives the slot a holder. If the action lacks it, that is a new slot of this name."""
    if not hasattr(action, "slots"):
        return NONE
    found = find(action, slot) or action.slots.new("OBJECT", name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    strip.channelbag(found, ensure=True)
    return int(found.handle)


def curves_of(action: Any, slot: int) -> list[Any]:
    holder = holder_of(action, slot)
    return list(holder.fcurves) if holder else []


def fits(action: Any, slot: int, owner: Any) -> bool:
    """Whether the slot animates bones, and most of those are the owner's."""
    paths = {curve.data_path.partition('"]')[0] + '"]' for curve in curves_of(action, slot)
             if curve.data_path.startswith("pose.bones[")}
    bones = {bone.path_from_id() for bone in owner.pose.bones} if owner.pose else set()
    return 2 * len(paths & bones) > len(paths)


def choose(owner: Any, action: Any, players: Iterable[Any]) -> int:
    """The slot that one of the owner's `players` plays. Or else, of those that fit its bones, the
    one that has its name, or that no other object uses."""
    for player in players:
        if player.action == action and played_by(player) != NONE:
            return played_by(player)
    fitting = [slot for slot in getattr(action, "slots", ()) if fits(action, slot.handle, owner)]
    fitting.sort(key=lambda slot: (slot.name_display != owner.name, bool(slot.users())))
    return int(fitting[0].handle) if fitting else NONE
