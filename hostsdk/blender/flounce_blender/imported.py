"""Actions that came from a baked glTF file, and so already swing.

Such an action's `flounce_imported` is JSON: for each slot and baked bone, the curves that put its
original keys back, or null if the file no longer had them.
"""
from __future__ import annotations

import json
from typing import Any

import bpy
from bpy.types import Action, Object

from . import document, flounce
from .scene import actions, slots
from .scene.skeleton import Skeleton

Originals = dict[str, Any]


def originals_of(action: Action | None, slot: int) -> Originals:
    """An action that was imported by a Blender without slots may have got one since."""
    by_slot = json.loads(action.flounce_imported or "{}") if action else {}
    return dict(by_slot.get(str(slot)) or by_slot.get(str(slots.NONE), {}))


def remember(action: Action, slot: int, originals: Originals) -> None:
    action.flounce_imported = json.dumps({**json.loads(action.flounce_imported or "{}"),
                                          str(slot): originals})


def simulated_bones(owner: Object, recipe: flounce.Recipe) -> set[str]:
    rig = Skeleton(owner).rig
    weights = [chain["weight"] for chain in recipe.get("/chains")]
    weights = [weight["value"] if isinstance(weight, dict) else weight for weight in weights]
    return {name for name, chain in zip(rig.names, recipe.bone_chains(rig))
            if chain >= 0 and weights[chain] != 0}


def curves_of_bone(action: Action, slot: int, bone: str) -> list[Any]:
    start = f'pose.bones["{bpy.utils.escape_identifier(bone)}"].'
    return [curve for curve in slots.curves_of(action, slot) if curve.data_path.startswith(start)]


def undo_bake(action: Action, slot: int, bones: set[str], name: str) -> set[str]:
    """Gives the bones their original keys in `action`, a copy of the one called `name`. Returns the
    keys of the curves that it has replaced."""
    replaced = set()
    for bone, curves in originals_of(action, slot).items():
        if bone not in bones:
            continue
        if curves is None and any(map(actions.varies, curves_of_bone(action, slot, bone))):
            raise document.Refusal(
                f'"{bone}" is already baked in "{name}", whose file did not hold its original '
                "keys; import the original file, or delete the keys of the swinging bones")
        keys = {f"{curve['path']}[{curve['index']}]" for curve in curves or ()}
        actions.remove_curves(action, slot, keys)
        for curve in curves or ():
            actions.add_curve(action, slot, curve).update()
        replaced |= keys
    return replaced
