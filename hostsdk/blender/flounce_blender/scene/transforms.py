"""Transforms in bulk. Matrices are indexed by [..., column, row], as Blender stores them."""
import math
from typing import Any

import bpy
import numpy
from mathutils import Matrix

# NumPy's own annotations differ between the versions that Blender ships.
Array = Any

TRANSLATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
WXYZ = [3, 0, 1, 2]
TINY = 1e-30
# Few enough for the working arrays to stay in the cache.
MATRICES_AT_ONCE = 4096


def metres_per_unit() -> float:
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def component_from_world() -> Matrix:
    """Component space is the scene in metres with Y up, as an exported file has it."""
    return Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1))) @ Matrix.Scale(
        metres_per_unit(), 4)


def read_array(collection: Any, attribute: str, kind: Any, *shape: int) -> Array:
    values = numpy.empty(len(collection) * math.prod(shape), kind)
    collection.foreach_get(attribute, values)
    return values.reshape(len(collection), *shape)


def cross(first: Array, second: Array) -> Array:
    return numpy.array([first[axis - 2] * second[axis - 1] - first[axis - 1] * second[axis - 2]
                        for axis in range(3)])


def quaternions(axes: Array) -> Array:
    """Each row of `products` is the quaternion times one of its parts; the largest is exact."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    products = numpy.array([[1 + xx - yy - zz, xy + yx, zx + xz, yz - zy],
                            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
                            [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx],
                            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz]])
    best = products[3]
    largest = best[3]
    for part in range(3):
        best = numpy.where(products[part, part] > largest, products[part], best)
        largest = numpy.maximum(largest, products[part, part])
    return best / numpy.sqrt((best * best).sum(axis=0))


def local_poses(matrices: Array, parents: Array) -> Array:
    """Turns [frame, bone] matrices into bone-local transforms by [bone, frame, float].

    The bone after the last stands for no parent, and must be the identity.
    """
    poses = numpy.empty((10, len(parents), len(matrices)), "f")
    step = max(1, MATRICES_AT_ONCE // len(parents))
    for first in range(0, len(matrices), step):
        poses[..., first:first + step] = decompose(matrices[first:first + step], parents)
    return poses.transpose(1, 2, 0)


def fill_in_hidden(poses: Array, parents: Array) -> None:
    """A matrix that is scaled to nothing tells neither its bone's rotation nor where the children
    are. In `poses`, as `local_poses` made them, those come from the nearest frame that does."""
    is_hidden = (poses[..., SCALE] == 0).any(axis=2)
    for bone in numpy.flatnonzero(is_hidden.any(axis=1) & ~is_hidden.all(axis=1)):
        shown, hidden = numpy.flatnonzero(~is_hidden[bone]), numpy.flatnonzero(is_hidden[bone])
        nearest = shown[numpy.interp(hidden, shown, range(len(shown))).round().astype(int)]
        poses[bone, hidden, ROTATION] = poses[bone, nearest, ROTATION]
        if parents[bone] >= 0:
            inherits = is_hidden[parents[bone], hidden]
            poses[bone, hidden[inherits]] = poses[bone, nearest[inherits]]


def decompose(matrices: Array, parents: Array) -> Array:
    # With the bones and frames innermost, each operation runs over one long row.
    columns = matrices[..., :3].transpose(2, 3, 1, 0).copy()
    own, above = columns[:, :, :-1], columns.take(parents, axis=2)
    own[3] -= above[3]
    inverse = numpy.array([cross(above[(axis + 1) % 3], above[(axis + 2) % 3])
                           for axis in range(3)])
    volume = (inverse[0] * above[0]).sum(axis=0)
    inverse /= numpy.where(abs(volume) > TINY, volume, 1)
    local = numpy.einsum("rk...,ck...->cr...", inverse, own)

    scale = numpy.sqrt(numpy.einsum("cr...,cr...->c...", local[:3], local[:3]))
    scale *= numpy.where((cross(local[0], local[1]) * local[2]).sum(axis=0) < 0,
                         numpy.float32(-1), numpy.float32(1))
    rotation = quaternions(local[:3] / numpy.where(scale != 0, scale, 1)[:, None])
    return numpy.concatenate((local[3], rotation, scale))


def euler_angles(rotations: Array) -> Array:
    """Blender's XYZ angles for rows of xyzw quaternions."""
    x, y, z, w = rotations.T
    return numpy.stack((numpy.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
                        numpy.arcsin(numpy.clip(2 * (w * y - z * x), -1, 1)),
                        numpy.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))), axis=1)
