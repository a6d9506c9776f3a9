"""Swings the chains while the scene plays. It writes no keys."""
from __future__ import annotations

import contextlib
import functools
import json
from typing import Iterator, NamedTuple

import bpy
from bpy.types import Depsgraph, Object, Scene

from . import animated_colliders, animated_settings, bakes, document, flounce, mesh_colliders
from .scene import actions, channels, held
from .scene.skeleton import Skeleton, frame_rate
from .scene.transforms import ROTATION, SCALE, TRANSLATION, Array

# Playback that drops frames still goes on. A longer jump starts afresh.
LONGEST_STEP_SECONDS = 0.5


class Timing(NamedTuple):
    """Of the clip that a bake would make now."""
    action: tuple[str, int]  # the active one's name and slot
    name: str
    first_frame: float


def timing_of(owner: Object, scene: Scene, known: Timing | None) -> Timing:
    action, slot = actions.active_action(owner), actions.active_slot(owner)
    identity = action.name if action else "", slot
    if known and known.action == identity:
        return known
    keyed = actions.frame_range(action, slot) if owner.flounce.scope != "SCENE" else None
    return Timing(identity, bakes.clip_name(owner, bakes.active_lineage(owner)),
                  keyed[0] if keyed else scene.frame_start)


@functools.lru_cache(maxsize=16)
def for_clip(recipe: flounce.Recipe, name: str, fps: float, start: float) -> flounce.Recipe:
    """A solver has no clip to count frames by, so they become seconds."""
    played = recipe.for_clip(name).to_dict()
    rate = played.get("frame_rate", fps)
    return flounce.Recipe(animated_settings.in_seconds(played, rate, start))


class Player:
    """Undo replaces Blender's data, so it keeps none of that between frames."""

    def __init__(self, skeleton: Skeleton, recipe: flounce.Recipe) -> None:
        self.shape = shape_of(skeleton)
        self.recipe = recipe
        self.solver = flounce.Solver(skeleton.rig, recipe)
        self.meshes = mesh_colliders.Live()
        self.frame: float | None = None
        self.timing: Timing | None = None
        self.settings: animated_settings.Recording | None = None

    def step(self, owner: Object, depsgraph: Depsgraph, recipe: flounce.Recipe,
             pose: Array) -> None:
        scene = depsgraph.scene
        fps, elapsed = frame_rate(scene), self._elapsed(scene)
        self.timing = timing_of(owner, scene, self.timing if elapsed else None)
        start = self.timing.first_frame / fps
        time = scene.frame_current_final / fps - start
        recipe = for_clip(recipe, self.timing.name, fps, start)
        settings = animated_settings.Recording(owner, depsgraph)
        settings.add_frame(depsgraph)
        settings.follow(self.settings if self.settings and elapsed else settings)
        if edits := settings.edits(recipe, [time - elapsed, time], fps, start):
            recipe = animated_colliders.changed(recipe, json.dumps(edits))
        recipe = self.meshes.added_to(recipe, owner, depsgraph)
        if recipe is not self.recipe:
            self.solver.apply_recipe(recipe)
        self.solver.set_time(time - elapsed)
        self.meshes.move(self.solver)
        self.solver.step(pose, elapsed)
        self.recipe, self.settings, self.frame = recipe, settings, scene.frame_current_final

    def _elapsed(self, scene: Scene) -> float:
        if self.frame is None:
            return 0
        frames, fps = scene.frame_current_final - self.frame, frame_rate(scene)
        if frames < 0 and bpy.context.screen and bpy.context.screen.is_animation_playing:
            self.solver.teleport()
            return 1 / fps
        if 0 <= frames <= LONGEST_STEP_SECONDS * fps:
            return float(frames / fps)
        self.solver.reset()
        return 0


players: dict[str, Player] = {}
paused: set[str] = set()


def shape_of(skeleton: Skeleton) -> object:
    rest = skeleton.rest[1:len(skeleton.bones)]
    return skeleton.rig.names, skeleton.parents.tobytes(), rest.tobytes()


def simulated_channels(skeleton: Skeleton, bones: tuple[int, ...], animated: Array,
                       pose: Array) -> Iterator[channels.Channel]:
    matrices = [channels.armature_matrices(skeleton, pose)]
    moved, scaled = ((pose[:, part] != animated[:, part]).any(axis=1)
                     for part in (TRANSLATION, SCALE))
    simulated = set(bones) - {0}
    unusual = channels.unusual_bones(skeleton, simulated, set(scaled.nonzero()[0]))
    for index in unusual:
        yield from channels.whole_channels(skeleton, index, matrices)
    for index in simulated.difference(unusual):
        yield channels.plain_rotation(skeleton, index, pose[None, index, ROTATION])
        if moved[index]:
            yield channels.plain_location(skeleton, index, pose[None, index, TRANSLATION])
        if scaled[index]:
            yield channels.plain_scale(skeleton, index, pose[None, index, SCALE])


def is_playing(owner: Object) -> bool:
    """A baked action already swings."""
    return bool(owner.flounce.live and owner.pose and owner.mode != "EDIT"
                and owner.name not in paused
                and not any(map(held.plays_bake, actions.players_of(owner))))


def advance(owner: Object, depsgraph: Depsgraph) -> None:
    skeleton = Skeleton(owner, animated_colliders.objects_of(owner))
    recipe = animated_colliders.carried(mesh_colliders.without_files(document.read(owner)),
                                        skeleton)
    player = players.get(owner.name)
    if not player or player.shape != shape_of(skeleton):
        player = players[owner.name] = Player(skeleton, recipe)
    animated = skeleton.pose(depsgraph)
    pose = animated.copy()
    player.step(owner, depsgraph, recipe, pose)
    values = dict(simulated_channels(skeleton, player.solver.bones, animated, pose))
    owner.flounce.held_for_live = held.capture(owner, values)
    for path, rows in values.items():
        held.write(owner, path, rows.item() if rows.size == 1 else rows[0].tolist())


def follow_edits(edited: list[Object]) -> None:
    """Takes the objects whose meshes have changed."""
    for name, player in players.items():
        if owner := bpy.data.objects.get(name):
            player.meshes.forget_edited(owner, edited)


def stop(owner: Object) -> None:
    held.release_live(owner)
    players.pop(owner.name, None)


@contextlib.contextmanager
def pausing(owner: Object) -> Iterator[None]:
    stop(owner)
    paused.add(owner.name)
    try:
        yield
    finally:
        paused.discard(owner.name)
