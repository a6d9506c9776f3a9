"""Turns the plugin's bone-local transforms into the values of a pose bone's own channels."""
from __future__ import annotations

import functools
from typing import Container, Iterator

import numpy
from bpy.types import PoseBone
from mathutils import Matrix, Quaternion, Vector

from .skeleton import Skeleton
from .transforms import ROTATION, TRANSLATION, WXYZ, Array

# A property's data path, and its value at each key.
Channel = tuple[str, Array]


def is_plain(bone: PoseBone) -> bool:
    """Whether its transform is just its rest transform times its own channels."""
    data = bone.bone
    return bool(data.use_inherit_rotation and data.inherit_scale == "FULL"
                and data.use_local_location and not bone.constraints and min(bone.scale) > 0)


def unusual_bones(skeleton: Skeleton, simulated: set[int], scaled: Container[int]) -> list[int]:
    """Those that need all their channels written, parents first. IK that reaches a simulated bone
    is turned off, so that includes each bone which it posed. An unusual bone may not take on the
    shear of a stretched parent, so the `scaled` bones below it make up for that."""
    found = {index for index in simulated if not is_plain(skeleton.bones[index])}
    for bone in skeleton.bones[1:]:
        for constraint in bone.constraints:
            if constraint.type in ("IK", "SPLINE_IK"):
                count = constraint.chain_count
                count += bool(count and not getattr(constraint, "use_tail", True))
                reach = {skeleton.indices[posed.name]
                         for posed in [bone, *bone.parent_recursive][:count or None]}
                found |= reach if reach & simulated else set()
    for index in sorted(simulated):
        if index in scaled and skeleton.parents[index] in found:
            found.add(index)
    return sorted(found)


def path_of(bone: PoseBone, attribute: str) -> str:
    return f"{bone.path_from_id()}.{attribute}"


def rotation_channel(bone: PoseBone, rotations: Array) -> Channel:
    """Takes rows of wxyz, and gives values in the bone's rotation mode that never jump."""
    if rotations[0, 0] < 0:
        rotations = -rotations
    mode = bone.rotation_mode
    if mode == "QUATERNION":
        return path_of(bone, "rotation_quaternion"), rotations
    if mode == "AXIS_ANGLE":
        return path_of(bone, "rotation_axis_angle"), axis_angles(rotations)
    rows = [bone.rotation_euler]
    for rotation in rotations.tolist():
        rows.append(Quaternion(rotation).to_euler(mode, rows[-1]))
    return path_of(bone, "rotation_euler"), numpy.array([row[:] for row in rows[1:]])


def axis_angles(rotations: Array) -> Array:
    """Swinging through rest, the angle changes its sign rather than the axis."""
    sines = numpy.linalg.norm(rotations[:, 1:], axis=1)
    axes = numpy.where(sines[:, None] > 1e-9, rotations[:, 1:], (0, 1, 0))
    axes /= numpy.linalg.norm(axes, axis=1, keepdims=True)
    rows = numpy.column_stack((2 * numpy.arctan2(sines, rotations[:, 0]), axes))
    return rows * continuing_signs(axes)


def continuing_signs(rows: Array) -> Array:
    turns_back = (rows[1:] * rows[:-1]).sum(axis=1) < 0
    return numpy.cumprod(numpy.append(1, numpy.where(turns_back, -1, 1)))[:, None]


def plain_rotation(skeleton: Skeleton, index: int, rotations: Array) -> Channel:
    x, y, z, w = skeleton.rest[index, ROTATION].tolist()
    undo_rest = numpy.array(((x, w, -z, y), (y, z, w, -x), (z, -y, x, w), (w, -x, -y, -z)), "f")
    return rotation_channel(skeleton.bones[index], rotations @ undo_rest)


def plain_location(skeleton: Skeleton, index: int, translations: Array) -> Channel:
    rest = skeleton.rest[index]
    axes = numpy.array(Quaternion(rest[ROTATION][WXYZ]).to_matrix(), "f")
    return path_of(skeleton.bones[index], "location"), (translations - rest[TRANSLATION]) @ axes


def plain_scale(skeleton: Skeleton, index: int, scales: Array) -> Channel:
    """A bone has no scale at rest."""
    return path_of(skeleton.bones[index], "scale"), scales


def armature_matrices(skeleton: Skeleton, pose: Array) -> Array:
    """The bones' matrices relative to the object."""
    unmoved = pose.copy()
    unmoved[0] = (0, 0, 0, 0, 0, 0, 1, 1, 1, 1)
    return numpy.array(skeleton.rig.matrices(unmoved))


def without_shear(matrix: Matrix) -> tuple[Vector, Quaternion, Vector]:
    """Its location, rotation and scale. The Y axis, at whose end the children lie, stays exact."""
    location, rotation, scale = matrix.decompose()
    rotation.normalize()  # From Blender 4, a little shear is left in its length.
    along = matrix.col[1].xyz * (-1 if scale.y < 0 else 1)
    if along.length > 0:
        rotation = (rotation @ Vector((0, 1, 0))).rotation_difference(along) @ rotation
    return location, rotation, scale


def whole_channels(skeleton: Skeleton, index: int, matrices: list[Array]) -> Iterator[Channel]:
    """For any bone. Its constraints are already in the result, so they are turned off. Its entries
    in `matrices` become what Blender makes of these channels, for its children to start from."""
    bone, parent = skeleton.bones[index], skeleton.parents[index]
    parts = []
    for key in matrices:
        convert = functools.partial(
            bone.bone.convert_local_to_pose, matrix_local=bone.bone.matrix_local,
            parent_matrix=Matrix(key[parent].T),
            parent_matrix_local=bone.parent.bone.matrix_local if bone.parent else Matrix())
        parts.append(without_shear(convert(Matrix(key[index].T), invert=True)))
        key[index] = convert(Matrix.LocRotScale(*parts[-1])).transposed()
    locations, rotations, scales = (numpy.array([part[:] for part in column])
                                    for column in zip(*parts))
    yield path_of(bone, "location"), locations
    yield rotation_channel(bone, rotations * continuing_signs(rotations))
    yield path_of(bone, "scale"), scales
    for constraint in bone.constraints:
        yield constraint.path_from_id("influence"), numpy.zeros((1, 1))
