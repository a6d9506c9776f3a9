"""The changes that an artist makes to a recipe."""
from __future__ import annotations

from typing import Any, Mapping

from bpy.types import Bone, Object

from . import colliders, document, flounce
from .scene.skeleton import Skeleton
from .scene.surfaces import Surfaces
from .scene.transforms import metres_per_unit

EFFECT_HEIGHT = 1.5
# The keys of a chain that name, fit or describe its own bones.
OWN_KEYS = ("name", "root", "more_roots", "mirror", "exclude", "joints", "pin", "pins", "sync",
            "tip_length", "tip_direction", "colliders", "ignore_colliders", "meets", "forces",
            "reversed", "note")


def current(owner: Object) -> flounce.Recipe:
    colliders.absorb(owner)
    return document.read(owner)


def store(owner: Object, recipe: flounce.Recipe) -> None:
    if any(colliders.is_animated(owner, item) for item in colliders.objects_of(owner)):
        colliders.check_bones(Skeleton(owner), recipe.get("/colliders"))
    document.write(owner, recipe)
    if colliders.objects_of(owner):
        colliders.show(owner)


def rig_of(owner: Object) -> flounce.Rig:
    return Skeleton(owner).rig


def change(owner: Object, changes: Mapping[str, Any]) -> None:
    store(owner, current(owner).change(changes, rig_of(owner)))


def store_added(owner: Object, name: str, recipe: flounce.Recipe) -> None:
    """Selects the last item of that list."""
    store(owner, recipe)
    setattr(owner.flounce, f"{name}_index", len(document.items(owner, name)) - 1)


def remove(owner: Object, name: str, index: int) -> None:
    recipe = current(owner).remove(name, index, rig=rig_of(owner))
    if name == "colliders":
        colliders.remove(colliders.objects_of(owner)[index:index + 1])
    store(owner, recipe)


def set_up(owner: Object) -> str:
    """Replaces the chains, links and colliders, and returns what was found."""
    skeleton = Skeleton(owner)
    with Surfaces(skeleton) as surfaces:
        found = flounce.setup(surfaces.asset)
    if not found.get("/chains"):
        raise document.Refusal("Found nothing that swings; select the first bone of each chain "
                               "and press Add Chain")
    store(owner, current(owner).take_setup(found, skeleton.rig))
    return found.explanation


def chains_by_bone(owner: Object) -> dict[str, int]:
    """The index of the chain that swings each bone, for those that swing."""
    rig = rig_of(owner)
    return {name: chain for name, chain in zip(rig.names, document.read(owner).bone_chains(rig))
            if chain >= 0}


def chains_of(owner: Object, bones: list[Bone]) -> list[int]:
    chains = chains_by_bone(owner)
    return sorted({chains[bone.name] for bone in bones if bone.name in chains})


def length_of(owner: Object, bone: Bone) -> float:
    return round(float(bone.length * owner.matrix_world.median_scale) * metres_per_unit(), 6)


def topmost(bones: list[Bone]) -> list[Bone]:
    return [bone for bone in bones if not set(bone.parent_recursive) & set(bones)]


def toggle_excluded(owner: Object, bone: Bone) -> None:
    store(owner, current(owner).toggle_exclusion(rig_of(owner), bone.name))


def add_chain(owner: Object, bone: Bone, preset: str) -> None:
    if any(chain["root"] == bone.name for chain in document.items(owner, "chains")):
        return
    # Blender's bones have a tail, so the last one can turn too.
    last = next(below for below in (bone, *bone.children_recursive) if not below.children)
    store_added(owner, "chains", current(owner).add_chain(
        rig_of(owner), bone.name, preset=preset, tip_length=length_of(owner, last),
        tip_direction=[0, 1, 0]))


def copy_settings(owner: Object, source: int, bones: list[Bone]) -> None:
    chains = document.items(owner, "chains")
    shared = {key: value for key, value in chains[source].items() if key not in OWN_KEYS}
    change(owner, {f"/chains/{index}": {
        **{key: value for key, value in chains[index].items() if key in OWN_KEYS}, **shared}
        for index in chains_of(owner, bones)})


def add_link(owner: Object, bones: list[Bone]) -> None:
    chains = chains_of(owner, bones)
    if not chains:
        raise document.Refusal("Select a bone in each of the chains")
    store_added(owner, "links", current(owner).link_chains(chains))


def link_bones(owner: Object, bones: list[Bone]) -> None:
    if len(bones) != 2 or not chains_of(owner, bones):
        raise document.Refusal("Select two bones, at least one of them in a chain")
    store_added(owner, "links", current(owner).change(
        {"/links/-": {"bones": [bone.name for bone in bones]}}))


def add_collider(owner: Object, shape: str, bone: Bone | None) -> None:
    """On a bone it starts out around that bone. A plane starts out as the floor."""
    settings: dict[str, Any] = {"shape": shape}
    if bone and shape != "plane":
        length = length_of(owner, bone)
        settings.update(bone=bone.name, offset=[0, length / 2, 0])
        settings.update({"length": length} if shape == "capsule" else {})
    store_added(owner, "colliders", current(owner).add_collider(rig_of(owner), **settings))
    colliders.show(owner)


def add_effect(owner: Object, kind: str) -> None:
    """It starts out where it can be seen: around the character, and lasting a while."""
    skeleton = Skeleton(owner)
    x, y, z = skeleton.rest[0, :3].tolist()
    above = [round(value, 4) for value in (x, y + EFFECT_HEIGHT * skeleton.size(), z)]
    starters: dict[str, dict[str, Any]] = {
        "confetti": {"position": above, "speed_variation": 0.7},
        "spheres": {"position": above, "duration": 2, "life": 2},
        "dissolve": {"gravity": [0, 0.6, 0], "resistance": 1.5, "curl": {"scale": 2.5},
                     "emission": {"value": 2, "curve": [[0, 1], [1, 0]]}}}
    store_added(owner, "effects",
                current(owner).change({"/effects/-": {"type": kind, **starters[kind]}}))
