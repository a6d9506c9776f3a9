"""An object and its bones as a rig. The object is bone 0, so that its motion is felt too."""
from __future__ import annotations

from typing import Callable, Iterable, Sequence

import bpy
import numpy
from bpy.types import Depsgraph, Object, PoseBone, Scene
from mathutils import Matrix

from .. import flounce
from .transforms import (ROTATION, SCALE, TRANSLATION, Array, component_from_world, fill_in_hidden,
                         local_poses, read_array)

# Less than this is the rounding of Blender's matrices, and not motion.
STILL = 2e-6
HIDDEN_SCALE = 1e-4
CHANNELS = ((flounce.Channel.TRANSLATION, TRANSLATION), (flounce.Channel.ROTATION, ROTATION),
            (flounce.Channel.SCALE, SCALE))


def set_frame(scene: Scene, frame: float) -> None:
    scene.frame_set(int(frame // 1), subframe=frame % 1)


def frame_rate(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def root_name(owner: Object) -> str:
    is_taken = owner.pose and owner.name in owner.pose.bones
    return f"{owner.name} (object)" if is_taken else str(owner.name)


def prop_bone_name(item: Object) -> str:
    return f"{item.name} (prop)"


class Skeleton:
    """`bones` runs beside the rig's, with None for the object. After those, the rig has a bone with
    no parent for each of `props`, which are other objects whose motion is wanted."""

    def __init__(self, owner: Object, props: Sequence[Object] = ()) -> None:
        self.owner, self.props = owner, props
        posed = list(owner.pose.bones) if owner.pose else []
        self.bones: list[PoseBone] = [None, *posed]
        names = [root_name(owner), *(bone.name for bone in posed), *map(prop_bone_name, props)]
        self.indices = {name: index for index, name in enumerate(names)}
        self.parents = numpy.array(
            [-1, *(self.indices[bone.parent.name] if bone.parent else 0 for bone in posed),
             *[-1] * len(props)], "i")
        self._to_component = component_from_world()
        self.rest_matrices = self._new_matrices(1)[0]
        if posed:
            order = [self.indices[name] for name in owner.data.bones.keys()]
            self.rest_matrices[order] = read_array(owner.data.bones, "matrix_local", "f", 4, 4)
        for index, item in (0, owner), *enumerate(props, len(self.bones)):
            world = item.matrix_world
            # A collider's size is relative to its rest, so one that starts hidden rests unscaled.
            if index > 0 and numpy.abs(world.to_scale()).min() < HIDDEN_SCALE:
                world = Matrix.Translation(world.translation)
            self.rest_matrices[index] = (self._to_component @ world).transposed()
        self.rest = numpy.ascontiguousarray(self._locals(self.rest_matrices[None])[:, 0])
        self.rig = flounce.Rig(names, self.parents, self.rest, name=owner.name)
        if props:
            self.rig = flounce.Rig(names, self.parents, self.rest, name=owner.name,
                                   extent=self.size())

    def name_of(self, bone: str) -> str:
        """The plain name of a bone that a recipe gives by its path or its index."""
        return self.rig.names[self.rig.find(bone)]

    def size(self) -> float:
        """What the recipe's default lengths follow."""
        joints = numpy.asarray(self.rig.matrices(self.rest))[:len(self.bones), 3, :3]
        return float(numpy.ptp(joints, axis=0).max()) or 1

    def pose(self, depsgraph: Depsgraph) -> Array:
        """The evaluated pose, with drivers, constraints and IK."""
        matrices = self._new_matrices(1)
        self._read(depsgraph, matrices[0])
        return numpy.ascontiguousarray(self._locals(matrices)[:, 0])

    def record(self, name: str, frames: Sequence[float], fps: float,
               *watchers: Callable[[Depsgraph], None]) -> flounce.Clip:
        """Plays the scene through `frames`, and leaves it at the last."""
        scene = bpy.context.scene
        depsgraph = bpy.context.evaluated_depsgraph_get()
        matrices = self._new_matrices(len(frames))
        for frame, target in zip(frames, matrices):
            set_frame(scene, frame)
            self._read(depsgraph, target)
            for watch in watchers:
                watch(depsgraph)
        times = (numpy.array(frames, "d") - frames[0]) / frame_rate(scene)
        poses = self._locals(matrices)
        fill_in_hidden(poses, self._parents_in_object())
        tracks = list(self._tracks(poses, times))
        return flounce.Clip(self.rig, tracks, name=name, duration=times[-1], fps=fps,
                            start=frames[0] / frame_rate(scene))

    def _tracks(self, poses: Array, times: Array) -> Iterable[flounce.Track]:
        """What never moves gets one key, and what stays at rest gets none."""
        for channel, part in CHANNELS:
            values, rest = poses[..., part], self.rest[:, part]
            tolerance = numpy.full(len(rest), STILL)
            if channel == flounce.Channel.TRANSLATION:
                tolerance[1:] *= abs(self.rest_matrices[1:len(self.bones), 3, :3]).max(initial=0)
            moves = abs(values - values[:, :1]).max(axis=(1, 2)) > tolerance
            is_posed = abs(values[:, 0] - rest).max(axis=1) > tolerance
            for bone in numpy.flatnonzero(moves | is_posed):
                keys = slice(None if moves[bone] else 1)
                yield flounce.Track(int(bone), channel, times[keys],
                                    numpy.ascontiguousarray(values[bone, keys]))

    def _new_matrices(self, count: int) -> Array:
        matrices = numpy.empty((count, len(self.parents) + 1, 4, 4), "f")
        matrices[:, -1] = numpy.identity(4)
        return matrices

    def _read(self, depsgraph: Depsgraph, target: Array) -> None:
        evaluated = self.owner.evaluated_get(depsgraph)
        target[0] = (self._to_component @ evaluated.matrix_world).transposed()
        if evaluated.pose:
            evaluated.pose.bones.foreach_get("matrix", target[1:len(self.bones)].reshape(-1))
        for index, item in enumerate(self.props, len(self.bones)):
            world = item.evaluated_get(depsgraph).matrix_world
            target[index] = (self._to_component @ world).transposed()

    def _locals(self, matrices: Array) -> Array:
        return local_poses(matrices, self._parents_in_object())

    def _parents_in_object(self) -> Array:
        """Blender's bone matrices are already relative to the object."""
        return numpy.where(self.parents > 0, self.parents, -1)
