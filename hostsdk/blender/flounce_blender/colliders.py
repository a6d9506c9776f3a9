"""Shows colliders as objects, and takes what the artist does to those back into the recipe.

Each object keeps the collider that it was built from. Its transform then moves, turns and scales
that collider, and its parent is the collider's bone. An object that moves in any other way, as by
keys or with another parent, is called animated here; see animated_colliders.py.
"""
from __future__ import annotations

import collections
import json
import math
from typing import Any, Container, Sequence

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix

from . import document, flounce
from .scene.skeleton import Skeleton, root_name
from .scene.transforms import component_from_world, metres_per_unit
from .scene.wires import outline_of

Collider = dict[str, Any]
DIGITS = 6


def objects_of(owner: Object) -> list[Object]:
    found = [item for item in bpy.data.objects
             if item.flounce.owner == owner and item.flounce.collider and item.users_collection]
    return sorted(found, key=lambda item: (item.flounce.place, item.name))


def is_animated(owner: Object, item: Object) -> bool:
    animation = item.animation_data
    return bool(item.parent not in (None, owner) or item.constraints or item.rigid_body
                or animation and (animation.action or animation.drivers or animation.nla_tracks))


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
    if item.constraints and item.parent != owner:
        return component_from_world() @ item.matrix_world
    inverse = item.matrix_parent_inverse if item.parent else Matrix()
    return parent_space(owner, item) @ inverse @ item.matrix_basis


def recipe_placement(collider: Collider) -> Matrix:
    turn = Euler([math.radians(angle) for angle in collider.get("rotation", (0, 0, 0))])
    return Matrix.LocRotScale(collider.get("offset", (0, 0, 0)), turn, None)


def bone_of(owner: Object, item: Object) -> str:
    if item.parent != owner:
        return ""
    return str(item.parent_bone) if item.parent_type == "BONE" else root_name(owner)


def scaled_sizes(collider: Collider, scale: Sequence[float], power: int = 1) -> Collider:
    """Those of the collider's keys that an object's scale multiplies, or with -1 divides."""
    x, y, z = (abs(factor) for factor in scale)
    across = (x + y + z) / 3 if collider["shape"] == "sphere" else (x + z) / 2
    sizes = {key: round(collider[key] * factor ** power, DIGITS)
             for key, factor in (("radius", across), ("end_radius", across), ("length", y))
             if key in collider}
    if "size" in collider:
        sizes["size"] = [round(side * factor ** power, DIGITS)
                         for side, factor in zip(collider["size"], (x, y, z))]
    return sizes


def built_from(item: Object) -> dict[str, Any]:
    """Its "collider" as in the recipe, that collider "sized" as its mesh is, and its "bone"."""
    return dict(json.loads(item.flounce.collider))


def is_near(first: Matrix, second: Matrix) -> bool:
    return bool(max(abs(value) for row in first - second for value in row) <= 1e-5)


def collider_of(owner: Object, item: Object) -> Collider:
    """An object that has not been touched gives back exactly what it was built from."""
    built = built_from(item)
    collider: Collider = built["collider"]
    matrix, bone = placement(owner, item), bone_of(owner, item)
    untouched = recipe_placement(collider) @ Matrix.Diagonal((*built.get("scale", (1, 1, 1)), 1))
    if is_near(matrix, untouched) and bone == built["bone"]:
        return collider
    offset, rotation, scale = matrix.decompose()
    collider = {**built["sized"], **scaled_sizes(built["sized"], scale), "bone": bone,
                "offset": [round(value, DIGITS) + 0 for value in offset],
                "rotation": [round(math.degrees(turn), 3) + 0 for turn in rotation.to_euler()]}
    return {key: value for key, value in collider.items() if value != ""}


def place_in(colliders: list[Collider], item: Object, taken: Container[int] = ()) -> int | None:
    """The index of the collider that the object was built from: of those with its name, the
    nearest to its place."""
    name = built_from(item)["collider"].get("name")
    places = [place for place, collider in enumerate(colliders)
              if collider.get("name") == name and place not in taken]
    own = int(item.flounce.place)
    return min(places, key=lambda place: abs(place - own)) if places else None


def renumber(objects: list[Object]) -> None:
    for place, item in enumerate(objects):
        if item.flounce.place != place:
            item.flounce.place = place


def with_objects(owner: Object, objects: list[Object]) -> flounce.Recipe:
    """The recipe with a collider for each object. Sorts the objects into the order of those."""
    old, recipe = document.items(owner, "colliders"), document.read(owner)
    places = {item: place_in(old, item) for item in objects}
    objects.sort(key=lambda item: len(old) if (place := places[item]) is None else place)
    counts = collections.Counter(places.values())
    for place in reversed(range(len(old))):
        for _ in range(counts[place] - 1):
            recipe = recipe.duplicate("colliders", place)
        if not counts[place]:
            recipe = recipe.remove("colliders", place)
    return recipe.change({f"/colliders/{place}": collider_of(owner, item)
                          for place, item in enumerate(objects)})


def absorb(owner: Object) -> None:
    """With no objects at all, the colliders are hidden rather than deleted."""
    objects = objects_of(owner)
    if objects and [collider_of(owner, item)
                    for item in objects] != document.items(owner, "colliders"):
        document.write(owner, with_objects(owner, objects))
    renumber(objects)


def draw_outline(item: Object, sized: Collider, rig_size: float) -> None:
    points: list[tuple[float, ...]] = []
    edges = []
    for line in outline_of(sized, rig_size):
        edges += [(len(points) + step, len(points) + step + 1) for step in range(len(line) - 1)]
        points += line
    if item.data.users > 1:
        item.data = item.data.copy()
    item.data.clear_geometry()
    item.data.from_pydata(points, edges, [])


def attach(skeleton: Skeleton, item: Object, bone: str) -> None:
    owner = skeleton.owner
    item.parent = owner if bone else None
    item.parent_type = "BONE" if skeleton.indices.get(bone) else "OBJECT"
    item.parent_bone = bone if skeleton.indices.get(bone) else ""
    item.matrix_parent_inverse = parent_space(owner, item).inverted_safe() if bone else Matrix()


def build(skeleton: Skeleton, item: Object, collider: Collider) -> None:
    """An animated object keeps its scale, and its parent unless the collider has a new bone."""
    owner, size = skeleton.owner, skeleton.size()
    bone = skeleton.name_of(collider["bone"]) if "bone" in collider else ""
    stays = is_animated(owner, item) and bone == bone_of(owner, item)
    scale = [factor or 1 for factor in placement(owner, item).to_scale()] if stays else [1, 1, 1]
    if not stays:
        attach(skeleton, item, bone)
    wanted = recipe_placement(collider) @ Matrix.Diagonal((*scale, 1))
    if not (stays and is_near(placement(owner, item), wanted)):
        inverse = item.matrix_parent_inverse if item.parent else Matrix()
        item.matrix_basis = (parent_space(owner, item) @ inverse).inverted_safe() @ wanted

    sized = with_dimensions(collider, size)
    sized.update(scaled_sizes(sized, scale, -1) if stays else {})
    draw_outline(item, sized, size)
    item.name = f"Collider {document.label_of(collider)}"
    item.flounce.collider = json.dumps({"collider": collider, "sized": sized, "bone": bone,
                                        "scale": scale})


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


def pair_up(owner: Object, objects: list[Object], colliders: list[Collider]) -> dict[int, Object]:
    """The object for each collider that has one, so that animation stays on its own collider."""
    pairs: dict[int, Object] = {}
    for item in objects:
        if (place := place_in(colliders, item, pairs)) is not None:
            pairs[place] = item
    rest = [item for item in objects if item not in pairs.values()]
    is_renamed = len(rest) == 1 and len(objects) == len(colliders)
    for place in range(len(colliders)):
        usable = [item for item in rest if is_renamed or not is_animated(owner, item)]
        if place not in pairs and usable:
            pairs[place] = usable[0]
            rest.remove(usable[0])
    return pairs


def discard(owner: Object, objects: list[Object]) -> None:
    """An animated object holds the artist's work, so it stays as a plain object."""
    animated = [item for item in objects if is_animated(owner, item)]
    for item in animated:
        item.flounce.owner, item.flounce.collider = None, ""
    remove([item for item in objects if item not in animated])


def check_bones(skeleton: Skeleton, colliders: list[Collider]) -> None:
    for collider in colliders:
        skeleton.name_of(collider.get("bone") or root_name(skeleton.owner))


def show(owner: Object) -> None:
    """Makes the objects agree with the recipe, and leaves alone those that already do."""
    skeleton, objects = Skeleton(owner), objects_of(owner)
    colliders = document.items(owner, "colliders")
    try:
        check_bones(skeleton, colliders)
    except LookupError:
        discard(owner, objects)
        raise
    pairs = pair_up(owner, objects, colliders)
    discard(owner, [item for item in objects if item not in pairs.values()])
    objects = [pairs.get(place) or new_object(owner) for place in range(len(colliders))]
    for item, collider in zip(objects, colliders):
        if not item.flounce.collider or collider_of(owner, item) != collider:
            build(skeleton, item, collider)
    renumber(objects)


def are_shown(owner: Object) -> bool:
    return any(item.visible_get() for item in objects_of(owner))


def toggle_shown(owner: Object) -> None:
    """While some are animated, the objects are hidden rather than removed."""
    absorb(owner)
    objects, hides = objects_of(owner), are_shown(owner)
    if hides and not any(is_animated(owner, item) for item in objects):
        remove(objects)
        return
    for item in objects:
        if item.name in bpy.context.view_layer.objects:
            item.hide_set(hides)
    if not hides:
        show(owner)
