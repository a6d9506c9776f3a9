"""Objects of the scene as the plugin's props. What Blender evaluates is what chains meet.

An obstacle's meshes are its parts. A part that keeps its shape is rigid on a bone of its own. One
that only an armature bends is skinned. Any other has a morph target for each shape that it takes.
"""
from __future__ import annotations

from typing import Any, Callable, Collection, Hashable, Iterator, NamedTuple

import bpy
import numpy
from bpy.types import Depsgraph, Mesh, Object

from .. import flounce
from ..document import Refusal
from .shape_keys import keys_of
from .skeleton import CHANNELS
from .surfaces import carrier_of, rest_meshes, skins_of, weights_of
from .transforms import SCALE, Array, component_from_world, local_poses, read_array

MOST_SHAPES = 4096  # the plugin's limit on morph targets
MOST_KEPT_VERTICES = 32_000_000
# As in the plugin, a triangle that is skinned this much to swinging bones is a garment's.
GARMENT_SHARE = 0.5
# A skin with only these has the shape that its rest mesh and its bones give it.
STILL_MODIFIERS = {"ARMATURE", "COLLISION", "DECIMATE", "EDGE_SPLIT", "MASK", "MIRROR", "SOLIDIFY",
                   "SUBSURF", "TRIANGULATE", "WEIGHTED_NORMAL", "WELD"}

# Gives the names of an armature's bones that carry garments.
GarmentBones = Callable[[Object], Collection[str]]


def sources_of(root: Object) -> list[Object]:
    """A mesh stands for itself, an armature for its skins, and anything else for all below it."""
    if root.type == "MESH":
        return [root]
    if root.type == "ARMATURE":
        return skins_of(root)
    return [item for item in (root, *root.children_recursive) if item.instance_collection
            or item.type == "MESH" and not item.hide_render and not item.flounce.owner]


def may_deform(item: Object) -> bool:
    return bool(item.modifiers or item.data.shape_keys or item.data.animation_data)


def is_plain_skin(item: Object) -> bool:
    return bool(item.type == "MESH" and item.find_armature() and not keys_of(item)
                and all(modifier.type in STILL_MODIFIERS for modifier in item.modifiers))


def evaluated_meshes(sources: list[Object],
                     depsgraph: Depsgraph) -> Iterator[tuple[Hashable, Object, Array]]:
    """Each mesh object and instance, with what identifies it from frame to frame, and its matrix.
    An instance is valid only until the next is asked for."""
    to_component = component_from_world()
    evaluated = [source.evaluated_get(depsgraph) for source in sources]
    for item in evaluated:
        if item.type == "MESH":
            yield item.name_full, item, numpy.array(to_component @ item.matrix_world, "f").T
    makers = {item.name_full for item in evaluated if item.is_instancer}
    for each in depsgraph.object_instances if makers else ():
        if each.is_instance and each.parent.name_full in makers and each.object.type == "MESH":
            yield ((each.parent.name_full, *each.persistent_id), each.object,
                   numpy.array(to_component @ each.matrix_world, "f").T)


def joints_of(armature: Object) -> dict[str, int]:
    return {name: index for index, name in enumerate(armature.pose.bones.keys())}


def solid_triangles(item: Object, mesh: Mesh, garment_bones: GarmentBones) -> Array:
    """Without those of a character's garments, which swing and are no obstacle."""
    mesh.calc_loop_triangles()
    triangles = read_array(mesh.loop_triangles, "vertices", "i", 3).astype("I")
    carrier = carrier_of(item)
    swinging = garment_bones(carrier) if carrier.pose else ()
    if swinging and item.find_armature():
        joints, weights = weights_of(item, mesh, joints_of(carrier), len(carrier.pose.bones))
        swings = numpy.array([*(name in swinging for name in joints_of(carrier)), False])
        return triangles[(swings[joints] * weights).sum(axis=1)[triangles].mean(axis=1)
                         < GARMENT_SHARE]
    is_carried = item.parent_type == "BONE" and item.parent_bone in swinging
    return triangles[:0] if is_carried else triangles


def transforms_of(matrices: Array) -> Array:
    """Takes them by [frame, bone], and gives them by [bone, frame]. Shear is lost."""
    identity = numpy.broadcast_to(numpy.identity(4, "f"), (len(matrices), 1, 4, 4))
    return local_poses(numpy.concatenate((matrices, identity), axis=1),
                       numpy.full(matrices.shape[1], -1))


def shear_of(matrix: Array) -> Array:
    """What its transform lacks of a matrix, as a parent's uneven scale gives. It goes into the
    vertices."""
    if not abs(numpy.linalg.det(matrix)) > 0:
        return numpy.identity(3, "f")
    rig = flounce.Rig(["part"], [-1], numpy.ascontiguousarray(transforms_of(matrix[None, None])[0]))
    plain = numpy.asarray(rig.matrices(rig.rest_pose()))[0]
    return matrix[:3, :3] @ numpy.linalg.pinv(plain[:3, :3])


def moved(points: Array, matrix: Array) -> Array:
    return points @ matrix[:3, :3] + matrix[3, :3]


class Sighting(NamedTuple):
    """A part on one frame. `points` are in its object's space."""
    matrix: Array
    points: Array


class Part:
    """A mesh, for as long as it has the same faces."""

    def __init__(self, item: Object, matrix: Array, garment_bones: GarmentBones) -> None:
        self.name = str(item.name)
        self.may_deform = may_deform(item.original)
        self.triangles = solid_triangles(item.original, item.data, garment_bones)
        self.first = Sighting(matrix, read_array(item.data.vertices, "co", "f", 3))
        self._points = self.first.points

    def sight(self, item: Object, matrix: Array) -> Sighting:
        """While the shape stays, so does the array."""
        if self.may_deform:
            points = read_array(item.data.vertices, "co", "f", 3)
            self._points = self._points if numpy.array_equal(points, self._points) else points
        return Sighting(matrix, self._points)


class Watcher:
    """Finds the parts of some objects on each frame. It keeps none of Blender's data."""

    def __init__(self, garment_bones: GarmentBones) -> None:
        self._garment_bones = garment_bones
        self._known: dict[Hashable, Part] = {}

    def look(self, sources: list[Object], depsgraph: Depsgraph) -> dict[Part, Sighting]:
        known, self._known, seen = self._known, {}, {}
        for identity, item, matrix in evaluated_meshes(sources, depsgraph):
            faces = read_array(item.data.loops, "vertex_index", "i").tobytes() if (
                item.original.modifiers) else len(item.data.loops)
            key = identity, len(item.data.vertices), faces
            part = self._known[key] = known.get(key) or Part(item, matrix, self._garment_bones)
            if len(part.triangles):
                seen[part] = part.sight(item, matrix)
        return seen


def flat_rig(name: str, matrices: list[Array]) -> flounce.Rig:
    rest = transforms_of(numpy.array(matrices, "f")[None])[:, 0]
    rest[(rest[:, SCALE] == 0).any(axis=1), SCALE] = 1
    return flounce.Rig([f"part {index}" for index in range(len(rest))], [-1] * len(rest),
                       numpy.ascontiguousarray(rest), name=name)


def mesh_of(part: Part, bone: int, shapes: list[Array]) -> flounce.Mesh:
    """With a morph target for each of `shapes`."""
    shear = shear_of(part.first.matrix)
    targets = numpy.empty((len(shapes), *part.first.points.shape), "f")
    for target, shape in zip(targets, shapes):
        target[:] = (shape - part.first.points) @ shear
    return flounce.Mesh((part.first.points @ shear).astype("f"), part.triangles, part.name, bone,
                        morph_positions=targets if shapes else None)


def tracks_of(bone: int, times: Array, poses: Array) -> list[flounce.Track]:
    keys = slice(None if (poses != poses[0]).any() else 1)
    return [flounce.Track(bone, channel, times[keys], numpy.ascontiguousarray(poses[keys, part]))
            for channel, part in CHANNELS]


class LiveObstacle:
    """The parts that were seen on one frame, for a solver that is then told where they are."""

    def __init__(self, name: str, seen: dict[Part, Sighting]) -> None:
        self.parts = list(seen)
        rig = flat_rig(name, [part.first.matrix for part in seen])
        # The plugin moves only the bones that some clip has a track for.
        tracks = [flounce.Track(bone, flounce.Channel.SCALE, [0], [[1, 1, 1]])
                  for bone in range(len(seen))]
        self.asset = flounce.Asset(rig, clips=[flounce.Clip(rig, tracks)], meshes=[
            mesh_of(part, bone, [part.first.points] * part.may_deform)
            for bone, part in enumerate(seen)])

    def state(self, seen: dict[Part, Sighting]) -> dict[str, Any]:
        """The arguments of `Solver.move_prop`."""
        matrices = numpy.array([[now.matrix for now in seen.values()]])
        return {"pose": numpy.ascontiguousarray(transforms_of(matrices)[:, 0]),
                "positions": [moved(now.points, now.matrix) if part.may_deform else None
                              for part, now in seen.items()]}


class Take(NamedTuple):
    """What an obstacle does in one clip, frame by frame."""
    name: str
    times: Array
    seen: list[dict[Part, Sighting]]
    joints: list[Array]


class RecordedObstacle:
    """Follows an object through one or more clips."""

    def __init__(self, root: Object, garment_bones: GarmentBones) -> None:
        self._name, sources = str(root.name), sources_of(root)
        skins = list(filter(is_plain_skin, sources))
        self._armature = skins[0].find_armature() if skins else None
        skins = [item for item in skins if item.find_armature() == self._armature]
        self._skins = list(self._skinned(skins, garment_bones)) if skins else []
        self._sources = [item for item in sources if item not in skins]
        self._watcher = Watcher(garment_bones)
        self._takes: list[Take] = []
        self._shapes: dict[Part, dict[int, Array]] = {}  # by the arrays' identities
        self._kept_vertices = 0

    def _skinned(self, skins: list[Object], garment_bones: GarmentBones) -> Iterator[flounce.Mesh]:
        """Their joints are the rig's first bones: the armature's, and then its object."""
        armature = self._armature
        assert armature
        bones = joints_of(armature)
        binds = [*(armature.data.bones[name].matrix_local for name in bones), numpy.identity(4)]
        inverse_binds = numpy.linalg.inv(numpy.array(binds)).transpose(0, 2, 1).astype("f", "C")
        for item, (mesh, matrix) in rest_meshes(armature, skins).items():
            triangles = solid_triangles(item, mesh, garment_bones)
            points = moved(read_array(mesh.vertices, "co", "f", 3), matrix.T)
            joints, weights = weights_of(item, mesh, bones, len(bones))
            bpy.data.meshes.remove(mesh)
            if len(triangles):
                yield flounce.Mesh(points, triangles, item.name, joint_bones=range(len(binds)),
                                   inverse_binds=inverse_binds, joints=joints, weights=weights)

    def begin(self, name: str, times: Array) -> None:
        self._takes.append(Take(name, times, [], []))

    def add_frame(self, depsgraph: Depsgraph) -> None:
        take = self._takes[-1]
        take.seen.append(self._watcher.look(self._sources, depsgraph))
        for part, now in take.seen[-1].items():
            self._keep(part, now.points)
        if self._armature and self._skins:
            armature = self._armature.evaluated_get(depsgraph)
            world = numpy.array(component_from_world() @ armature.matrix_world, "f").T
            bones = read_array(armature.pose.bones, "matrix", "f", 4, 4)
            take.joints.append(numpy.concatenate((bones @ world, world[None])))

    def _keep(self, part: Part, points: Array) -> None:
        shapes = self._shapes.setdefault(part, {})
        if id(points) in shapes:
            return
        shapes[id(points)] = points
        self._kept_vertices += len(points)
        if len(shapes) > MOST_SHAPES or self._kept_vertices > MOST_KEPT_VERTICES:
            raise Refusal(f'"{self._name}" takes more than {MOST_SHAPES:,} shapes, or '
                          f"{MOST_KEPT_VERTICES:,} vertices over all of them; bake fewer frames, "
                          "or let a coarser copy of it collide")

    def asset(self) -> flounce.Asset | None:
        """With a clip for each take. None if it never had a face."""
        joints = list(self._takes[0].joints[0]) if self._skins else []
        bones = {part: bone for bone, part in enumerate(self._shapes, len(joints))}
        if not joints and not bones:
            return None
        rig = flat_rig(self._name, [*joints, *(part.first.matrix for part in bones)])
        meshes = [mesh_of(part, bones[part], list(shapes.values()) if len(shapes) > 1 else [])
                  for part, shapes in self._shapes.items()]
        clips = [flounce.Clip(rig, list(self._tracks(take, bones)), name=take.name,
                              duration=take.times[-1]) for take in self._takes]
        return flounce.Asset(rig, meshes=[*self._skins, *meshes], clips=clips)

    def _tracks(self, take: Take, bones: dict[Part, int]) -> Iterator[flounce.Track]:
        joints = transforms_of(numpy.array(take.joints)) if take.joints else ()
        for bone, poses in enumerate(joints):
            yield from tracks_of(bone, take.times, poses)
        frames: dict[Part, list[int]] = {part: [] for part in bones}
        for frame, seen in enumerate(take.seen):
            for part in seen:
                frames[part].append(frame)
        for part, bone in bones.items():
            yield from self._part_tracks(take, part, bone, frames[part])

    def _part_tracks(self, take: Take, part: Part, bone: int,
                     frames: list[int]) -> Iterator[flounce.Track]:
        """Outside its frames, a part is scaled to nothing."""
        if not frames:
            yield flounce.Track(bone, flounce.Channel.SCALE, [0], [[0, 0, 0]])
            return
        sightings, times = [take.seen[frame][part] for frame in frames], take.times[frames]
        poses = transforms_of(numpy.array([[now.matrix] for now in sightings]))[0]
        *tracks, scale = tracks_of(bone, times, poses)
        if len(frames) < len(take.times):
            first, end = max(frames[0] - 1, 0), min(frames[-1] + 2, len(take.times))
            scales = numpy.zeros((end - first, 3), "f")
            scales[numpy.array(frames) - first] = poses[:, SCALE]
            scale = flounce.Track(bone, flounce.Channel.SCALE, take.times[first:end], scales,
                                  flounce.Interpolation.STEP)
        yield from (*tracks, scale)
        if len(self._shapes[part]) > 1:
            weights = numpy.equal.outer([id(now.points) for now in sightings],
                                        list(self._shapes[part]))
            yield flounce.Track(bone, flounce.Channel.MORPH, times, weights.astype("f"))
