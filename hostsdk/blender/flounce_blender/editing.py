"""The changes that an artist makes to a recipe."""
from __future__ import annotations

import fnmatch
from typing import Any, Mapping

from bpy.types import Bone, Object

from . import colliders, document, flounce
from .scene.skeleton import Skeleton
from .scene.surfaces import Surfaces
from .scene.transforms import metres_per_unit

EFFECT_HEIGHT = 1.5
# The keys of a chain that name or fit its own bones.
OWN_KEYS = ("root", "exclude", "joints", "pin", "sync", "tip_length", "tip_direction", "colliders")


def current(owner: Object) -> flounce.Recipe:
    colliders.absorb(owner)
    return document.read(owner)


def store(owner: Object, recipe: flounce.Recipe) -> None:
    document.write(owner, recipe)
    if colliders.objects_of(owner):
        colliders.show(owner)


def change(owner: Object, changes: Mapping[str, Any]) -> None:
    store(owner, current(owner).edit(changes))


def append(owner: Object, name: str, item: dict[str, Any]) -> None:
    change(owner, {f"/{name}/-": item})
    setattr(owner.flounce, f"{name}_index", len(document.items(owner, name)) - 1)


def remove(owner: Object, name: str, index: int) -> None:
    recipe = current(owner)
    kept = document.items(owner, name)
    del kept[index]
    if name == "colliders":
        recipe = document.with_colliders(recipe, kept)
    elif name == "chains":
        recipe = recipe.edit({"/links": links_among(document.items(owner, "links"), kept) or None})
    store(owner, recipe.edit({f"/{name}": kept or None}))


def links_among(links: list[dict[str, Any]], chains: list[dict[str, Any]]) -> list[dict[str, Any]]:
    def matches(pattern: str) -> int:
        return sum(fnmatch.fnmatchcase(chain["root"], pattern.replace("[", "[[]"))
                   for chain in chains)

    return [{**link, "chains": list(filter(matches, link["chains"]))} for link in links
            if sum(map(matches, link["chains"])) > 1]


def set_up(owner: Object) -> str:
    """Replaces the chains, links and colliders, and returns what was found."""
    with Surfaces(Skeleton(owner)) as surfaces:
        found = flounce.setup(surfaces.asset)
    settings = found.to_dict()
    if "chains" not in settings:
        raise document.Refusal("Found nothing that swings; select the first bone of each chain "
                               "and press Add Chain")
    store(owner, current(owner).edit({f"/{name}": settings.get(name)
                                      for name in ("chains", "links", "colliders")}))
    return found.explanation


def chain_of(owner: Object, bone: Bone) -> int | None:
    """The index of the chain that swings a bone."""
    line = [bone.name, *(above.name for above in bone.parent_recursive)]
    for index, chain in enumerate(document.items(owner, "chains")):
        if chain["root"] in line:
            if not set(chain.get("exclude", ())) & set(line[:line.index(chain["root"])]):
                return index
    return None


def chains_of(owner: Object, bones: list[Bone]) -> list[int]:
    return sorted({index for bone in bones if (index := chain_of(owner, bone)) is not None})


def length_of(owner: Object, bone: Bone) -> float:
    return round(float(bone.length * owner.matrix_world.median_scale) * metres_per_unit(), 6)


def topmost(bones: list[Bone]) -> list[Bone]:
    return [bone for bone in bones if not set(bone.parent_recursive) & set(bones)]


def toggle_excluded(owner: Object, bone: Bone) -> None:
    chains = document.items(owner, "chains")
    index = chain_of(owner, bone.parent) if bone.parent else None
    if index is None:
        raise document.Refusal(f'"{bone.name}" is not below the root of a chain')
    excluded = set(chains[index].get("exclude", ())) ^ {bone.name}
    change(owner, {f"/chains/{index}/exclude": sorted(excluded) or None})


def add_chain(owner: Object, bone: Bone, preset: str) -> None:
    """Chains that nest are parted by excluding the inner one from the outer."""
    roots = [chain["root"] for chain in document.items(owner, "chains")]
    if bone.name in roots:
        return
    if chain_of(owner, bone) is not None:
        toggle_excluded(owner, bone)
    inner = [below.name for below in
             topmost([below for below in bone.children_recursive if below.name in roots])]
    # Blender's bones have a tail, so the last one can turn too.
    last = next(below for below in (bone, *bone.children_recursive) if not below.children)
    chain = {"root": bone.name, "preset": preset, "exclude": inner,
             "tip_length": length_of(owner, last), "tip_direction": [0, 1, 0]}
    append(owner, "chains", {key: value for key, value in chain.items() if value})


def copy_settings(owner: Object, source: int, bones: list[Bone]) -> None:
    chains = document.items(owner, "chains")
    shared = {key: value for key, value in chains[source].items() if key not in OWN_KEYS}
    change(owner, {f"/chains/{index}": {
        **{key: value for key, value in chains[index].items() if key in OWN_KEYS}, **shared}
        for index in chains_of(owner, bones)})


def add_link(owner: Object, bones: list[Bone]) -> None:
    chains, indices = document.items(owner, "chains"), chains_of(owner, bones)
    if len(indices) < 2:
        raise document.Refusal("Select a bone in each of two or more chains")
    append(owner, "links", {"chains": [chains[index]["root"] for index in indices]})


def add_collider(owner: Object, shape: str, bone: Bone | None) -> None:
    """On a bone it starts out around that bone. A plane starts out as the floor."""
    collider: dict[str, Any] = {"name": shape, "shape": shape}
    if bone and shape != "plane":
        length = length_of(owner, bone)
        collider.update(name=bone.name, bone=bone.name, offset=[0, length / 2, 0])
        collider.update({"length": length} if shape == "capsule" else {})
    append(owner, "colliders", collider)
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
    append(owner, "effects", {"type": kind, **starters[kind]})
