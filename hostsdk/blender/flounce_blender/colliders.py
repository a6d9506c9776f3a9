"""Shows colliders as objects, and takes what the artist does to those back into the recipe.

Each object keeps the collider that it was built from. Its transform then moves, turns and scales
that collider, and its parent is the collider's bone.
"""
from __future__ import annotations

import json
import math
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix

from . import document
from .scene.skeleton import Skeleton, root_name
from .scene.transforms import component_from_world, metres_per_unit
from .scene.wires import outline_of

Collider = dict[str, Any]
DIGITS = 6


def objects_of(owner: Object) -> list[Object]:
    found = [item for item in bpy.data.objects
             if item.flounce.owner == owner and item.flounce.collider and item.users_collection]
    return sorted(found, key=lambda item: (item.flounce.place, item.name))


def with_dimensions(collider: Collider, rig_size: float) -> Collider:
    defaults: dict[str, Collider] = {
        "sphere": {"radius": 0.05 * rig_size},
        "capsule": {"radius": 0.05 * rig_size, "length": 0.1 * rig_size},
        "box": {"size": [0.1 * rig_size] * 3}}
    return {**defaults.get(collider["shape"], {}), **collider}


def parent_space(owner: Object, item: Object) -> Matrix:
    """From the space that Blender parents the item in to the one that the recipe uses."""
    if item.parent != owner:
        return component_from_world() @ (item.parent.matrix_world if item.parent else Matrix())
    bone = owner.data.bones.get(item.parent_bone) if item.parent_type == "BONE" else None
    scale = Matrix.Scale(metres_per_unit() * owner.matrix_world.median_scale, 4)
    return scale @ Matrix.Translation((0, bone.length if bone else 0, 0))


def placement(owner: Object, item: Object) -> Matrix:
    inverse = item.matrix_parent_inverse if item.parent else Matrix()
    return parent_space(owner, item) @ inverse @ item.matrix_basis


def recipe_placement(collider: Collider) -> Matrix:
    turn = Euler([math.radians(angle) for angle in collider.get("rotation", (0, 0, 0))])
    return Matrix.LocRotScale(collider.get("offset", (0, 0, 0)), turn, None)


def bone_of(owner: Object, item: Object) -> str:
    if item.parent != owner:
        return ""
    return str(item.parent_bone) if item.parent_type == "BONE" else root_name(owner)


def collider_of(owner: Object, item: Object) -> Collider:
    """An object that has not been touched gives back exactly what it was built from."""
    built = json.loads(item.flounce.collider)
    collider: Collider = built["collider"]
    matrix, bone = placement(owner, item), bone_of(owner, item)
    moved = max(abs(value) for row in matrix - recipe_placement(collider) for value in row) > 1e-5
    if not moved and bone == built["bone"]:
        return collider
    offset, rotation, scale = matrix.decompose()
    x, y, z = (abs(factor) for factor in scale)
    across = (x + y + z) / 3 if collider["shape"] == "sphere" else (x + z) / 2
    collider = {**built["sized"], "bone": bone,
                "offset": [round(value, DIGITS) + 0 for value in offset],
                "rotation": [round(math.degrees(turn), 3) + 0 for turn in rotation.to_euler()]}
    for key, factor in (("radius", across), ("end_radius", across), ("length", y)):
        if key in collider:
            collider[key] = round(collider[key] * factor, DIGITS)
    if "size" in collider:
        collider["size"] = [round(side * factor, DIGITS)
                            for side, factor in zip(collider["size"], (x, y, z))]
    return {key: value for key, value in collider.items() if value != ""}


def absorb(owner: Object) -> None:
    """With no objects at all, the colliders are hidden rather than deleted."""
    colliders = [collider_of(owner, item) for item in objects_of(owner)]
    if colliders and colliders != document.items(owner, "colliders"):
        document.write(owner, document.with_colliders(document.read(owner), colliders))


def build(skeleton: Skeleton, item: Object, collider: Collider) -> None:
    owner, size = skeleton.owner, skeleton.size()
    sized = with_dimensions(collider, size)
    points: list[tuple[float, ...]] = []
    edges = []
    for line in outline_of(sized, size):
        edges += [(len(points) + step, len(points) + step + 1) for step in range(len(line) - 1)]
        points += line
    if item.data.users > 1:
        item.data = item.data.copy()
    item.data.clear_geometry()
    item.data.from_pydata(points, edges, [])

    bone = skeleton.name_of(collider["bone"]) if "bone" in collider else ""
    item.parent = owner if bone else None
    item.parent_type = "BONE" if skeleton.indices.get(bone) else "OBJECT"
    item.parent_bone = bone if skeleton.indices.get(bone) else ""
    undo_parent = parent_space(owner, item).inverted_safe()
    item.matrix_parent_inverse = undo_parent if bone else Matrix()
    item.matrix_basis = (Matrix() if bone else undo_parent) @ recipe_placement(collider)
    item.name = f"Collider {document.label_of(collider)}"
    item.flounce.collider = json.dumps({"collider": collider, "sized": sized, "bone": bone})


def new_object(owner: Object) -> Object:
    item = bpy.data.objects.new("Collider", bpy.data.meshes.new("Collider"))
    item.flounce.owner = owner
    item.hide_render = item.show_in_front = True
    item.display_type = "WIRE"
    own_collection(owner).objects.link(item)
    return item


def own_collection(owner: Object) -> Any:
    local = [collection for collection in owner.users_collection if not collection.library
             and not collection.override_library]
    return local[0] if local else bpy.context.scene.collection


def remove(objects: list[Object]) -> None:
    bpy.data.batch_remove([*objects, *(item.data for item in objects if item.data.users == 1)])


def show(owner: Object) -> None:
    """Makes the objects agree with the recipe, and leaves alone those that already do."""
    skeleton, objects = Skeleton(owner), objects_of(owner)
    colliders = document.items(owner, "colliders")
    try:
        for collider in colliders:
            skeleton.name_of(collider.get("bone", root_name(owner)))
    except LookupError:
        remove(objects)
        raise
    remove(objects[len(colliders):])
    for place, collider in enumerate(colliders):
        item = objects[place] if place < len(objects) else new_object(owner)
        if not item.flounce.collider or collider_of(owner, item) != collider:
            build(skeleton, item, collider)
        item.flounce.place = place
