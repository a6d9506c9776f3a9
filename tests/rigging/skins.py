"""Reads skins and skinned vertices through the Python package."""
import math

import support
from python.package import flounce
from rigging import doll

BONELESS = support.FIXTURES / "boneless.glb"


def weights(asset, mesh):
    """For each vertex, its weights by the bones' names."""
    if mesh.joint_bones is None:
        return [{asset.rig.names[mesh.bone]: 1}] * len(mesh.positions)
    names = [asset.rig.names[bone] for bone in mesh.joint_bones]
    pairs = list(zip(mesh.joints.cast("B").cast("I"), mesh.weights.cast("B").cast("f")))
    width = len(pairs) // len(mesh.positions)
    return [{names[joint]: weight for joint, weight in pairs[first:first + width] if weight}
            for first in range(0, len(pairs), width)]


def new_share(row):
    return sum(weight for name, weight in row.items() if name.startswith("Flounce_"))


def corners(asset, clip=None, time=0):
    """Each triangle's corners, which is an order that loading keeps."""
    found = []
    for index, mesh in enumerate(asset.meshes):
        points = asset.deform(index, clip, time).tolist()
        found += [points[vertex] for triangle in mesh.indices.tolist() for vertex in triangle]
    return found


def farthest(first, second):
    assert len(first) == len(second)
    return max(map(math.dist, first, second))


class Case(support.Case):
    def wearing(self, parts, **options):
        return flounce.load(doll.dressed(parts, **options).write(self.folder / "doll.glb"))
