"""Holds a chain over some frames, still or by another bone, with keys in the armature's action."""
from __future__ import annotations

import bpy
from bpy.types import Bone, Object

from . import animatable, document, editing
from .scene import actions
from .scene.skeleton import frame_rate

# In seconds: how long before its first frame a hold sets in, and how long it takes to let go.
FREEZE_RAMPS = 0.1, 0.25
PIN_RAMPS = 0.5, 0.07


def key_hold(owner: Object, pointer: str, frames: tuple[int, int],
             ramps: tuple[float, float]) -> None:
    """The ramps stop at the ends of the action, which would otherwise grow."""
    found = animatable.property_at(owner, pointer)
    assert found
    (group, name), (first, last), scene = found, sorted(frames), bpy.context.scene
    action = actions.active_action(owner)
    start, end = (action and actions.frame_range(action, actions.active_slot(owner))
                  or (scene.frame_start, scene.frame_end))
    rises = max(first - round(ramps[0] * frame_rate(scene)), min(start, first))
    fallen = min(last + round(ramps[1] * frame_rate(scene)), max(end, last))
    path = f"{group.path_from_id()}.{name}"
    if all(curve.data_path != path for curve in actions.active_curves(owner)):
        group.keyframe_insert(name, frame=first)
    curve = next(curve for curve in actions.active_curves(owner) if curve.data_path == path)
    keys = {rises: curve.evaluate(rises), fallen: curve.evaluate(fallen), first: 1, last: 1}
    points = curve.keyframe_points
    for index in reversed(range(len(points))):
        if rises <= points[index].co.x <= fallen:
            points.remove(points[index])
    for frame, value in keys.items():
        points.insert(frame, value).interpolation = "LINEAR"
    curve.update()


def freeze(owner: Object, chain: int, frames: tuple[int, int]) -> None:
    if not document.items(owner, "chains"):
        raise document.Refusal("There are no chains; press Set Up, or select bones and Add Chain")
    key_hold(owner, f"/chains/{chain}/freeze", frames, FREEZE_RAMPS)


def pin(owner: Object, bones: list[Bone], frames: tuple[int, int]) -> None:
    """Pins the bone that swings to the other. If both swing, the active one holds. The recipe's own
    weight is 0, for the other actions."""
    chains = editing.chains_by_bone(owner)
    if len(bones) != 2 or not any(bone.name in chains for bone in bones):
        raise document.Refusal("Select a joint of a chain, and then the bone that holds it")
    joint, holder = (bone.name for bone in sorted(
        bones, key=lambda bone: (bone.name not in chains, bone == owner.data.bones.active)))
    pointer = f"/chains/{chains[joint]}/pins"
    pairs = [(item.get("joint"), item.get("bone"))
             for item in document.written_at(owner, pointer) or ()]
    if (joint, holder) not in pairs:
        editing.change(owner, {f"{pointer}/-": {"joint": joint, "bone": holder, "weight": 0}})
        pairs.append((joint, holder))
    owner.flounce.chains_index = chains[joint]
    key_hold(owner, f"{pointer}/{pairs.index((joint, holder))}/weight", frames, PIN_RAMPS)
