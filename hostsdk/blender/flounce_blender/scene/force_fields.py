"""The wind of the scene's Wind force fields. A strength of 1 blows at 1 m/s."""
from __future__ import annotations

import math

from bpy.types import Depsgraph, Object
from mathutils import Vector

from .transforms import component_from_world, read_array


def in_scene(depsgraph: Depsgraph) -> list[Object]:
    return [item.original for item in depsgraph.objects if item.field and item.field.type == "WIND"]


def fade(distance: float, power: float, nearest: float, farthest: float) -> float:
    return 0 if distance > farthest else float((1 + max(distance - nearest, 0)) ** -power)


def falloff(item: Object, offset: Vector, axis: Vector) -> float:
    field, along = item.field, offset.dot(axis)
    across = (offset - along * axis).length
    if along * {"BOTH": 0, "POSITIVE": 1, "NEGATIVE": -1}[field.z_direction] < 0:
        return 0
    distance = abs(along)
    if field.falloff_type == "SPHERE":
        distance = {"PLANE": distance, "LINE": across}.get(field.shape, offset.length)
    share = fade(distance, field.falloff_power, field.distance_min * field.use_min_distance,
                 field.distance_max if field.use_max_distance else math.inf)
    if field.falloff_type == "SPHERE":
        return share
    radial = across if field.falloff_type == "TUBE" else math.degrees(math.atan2(across, along))
    return share * fade(radial, field.radial_falloff, field.radial_min * field.use_radial_min,
                        field.radial_max if field.use_radial_max else math.inf)


def middle_of(owner: Object) -> Vector:
    has_bones = owner.pose and owner.pose.bones
    heads = read_array(owner.pose.bones, "head", "f", 3).mean(axis=0) if has_bones else (0, 0, 0)
    return owner.matrix_world @ Vector(heads)


def velocity_at(place: Vector, fields: list[Object], depsgraph: Depsgraph) -> Vector:
    """Takes a place in the world, and gives metres a second in the recipe's axes."""
    total = Vector()
    for item in (field.evaluated_get(depsgraph) for field in fields):
        axis = item.matrix_world.col[2].xyz.normalized()
        share = falloff(item, place - item.matrix_world.translation, axis)
        total += axis * item.field.strength * share
    return component_from_world().to_quaternion() @ total
