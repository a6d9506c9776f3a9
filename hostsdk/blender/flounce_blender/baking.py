"""Bakes actions into new ones."""
from __future__ import annotations

import contextlib
from typing import Any, Iterator, NamedTuple

import bpy
import numpy
from bpy.types import Action, Object

from . import (animated_colliders, animated_settings, bakes, clipping_marks, document, editing,
               flounce, imported, live, mesh_colliders)
from .scene import actions, channels, held, slots
from .scene.skeleton import Skeleton, frame_rate, set_frame
from .scene.surfaces import Surfaces
from .scene.transforms import Array

CONVERTERS = {flounce.Channel.TRANSLATION: channels.plain_location,
              flounce.Channel.ROTATION: channels.plain_rotation,
              flounce.Channel.SCALE: channels.plain_scale}


class ClipRun(NamedTuple):
    """With no action, it is whatever else moves the armature."""
    action: Action | None
    slot: int
    frames: list[float]
    fps: float


def play(owner: Object, action: Action | None, slot: int) -> None:
    actions.assign(owner, action, slot)
    held.follow_action(owner)


def plan_run(action: Action | None, slot: int, use_scene_range: bool) -> ClipRun:
    scene = bpy.context.scene
    first, last, spacing = scene.frame_start, scene.frame_end, 1.0
    if action and not use_scene_range and (keyed := actions.frame_range(action, slot)):
        (first, last), spacing = keyed, actions.key_spacing(action, slot)
    frames = actions.frames_between(first, last, spacing)
    return ClipRun(action, slot, frames, frame_rate(scene) / spacing)


def check(owner: Object, recipe: flounce.Recipe) -> None:
    animation = owner.animation_data
    if not recipe.get("/chains"):
        raise document.Refusal("There are no chains; press Set Up, or select bones and Add Chain")
    if owner.data.pose_position == "REST":
        raise document.Refusal("The armature is in Rest Position; switch it to Pose Position")
    if animation and animation.use_tweak_mode:
        raise document.Refusal("An NLA strip is being tweaked; leave tweak mode first")
    if animation and (animation.action_blend_type != "REPLACE" or animation.action_influence < 1):
        raise document.Refusal("The action is blended over the NLA; push it down first")


@contextlib.contextmanager
def borrowing_the_timeline(owner: Object) -> Iterator[None]:
    scene = bpy.context.scene
    frame = scene.frame_current + scene.frame_subframe
    with live.pausing(owner):
        try:
            yield
        finally:
            set_frame(scene, frame)


def keyed_channels(skeleton: Skeleton,
                   baked: flounce.BakedClip) -> Iterator[tuple[int, Array, channels.Channel]]:
    """Each channel to key, with its bone and its times."""
    tracks = baked.simulated.tracks
    if any(track.bone == 0 for track in tracks):
        raise document.Refusal("A chain starts at the object itself; start it at a bone")
    scaled = {track.bone for track in tracks if track.channel == flounce.Channel.SCALE}
    unusual = channels.unusual_bones(skeleton, {track.bone for track in tracks}, scaled)
    for track in (track for track in tracks if track.bone not in unusual):
        yield (track.bone, numpy.asarray(track.times),
               CONVERTERS[track.channel](skeleton, track.bone, numpy.asarray(track.values)))
    if unusual:
        times = numpy.unique(numpy.concatenate([track.times for track in tracks]))
        matrices = [channels.armature_matrices(
            skeleton, baked.clip.sample(time, numpy.empty_like(skeleton.rest))) for time in times]
        yield from ((bone, times, channel) for bone in unusual
                    for channel in channels.whole_channels(skeleton, bone, matrices))


def warn_of_drivers(owner: Object, paths: list[str]) -> None:
    """Those of a linked character cannot be muted here."""
    active = {curve.data_path for curve in owner.animation_data.drivers if not curve.mute}
    for path in active.intersection(paths):
        flounce.logger.warning(f"A driver on {path} overrides the baked keys; mute it in the "
                               "character's own file")


def warn_of_connected_bones(skeleton: Skeleton, baked: flounce.BakedClip) -> None:
    """A root that bounces or is reversed moves by its location, which Blender ignores if it is
    connected."""
    names = [skeleton.rig.names[track.bone] for track in baked.simulated.tracks
             if track.channel == flounce.Channel.TRANSLATION
             and skeleton.bones[track.bone].bone.use_connect]
    if names:
        flounce.logger.warning(
            f"Connected bones cannot move by their keys; select {', '.join(names)} in Edit Mode "
            "and use Parent > Clear > Disconnect Bone")


class Job(NamedTuple):
    """One clip to bake. Its run plays the original with the edits of the earlier bake, and with
    the curves in `restored` put back as they were before its file was baked."""
    lineage: bakes.Lineage
    name: str
    edits: bakes.Edits
    restored: set[str]
    run: ClipRun


def plan_job(owner: Object, lineage: bakes.Lineage, recipe: flounce.Recipe,
             cleanup: contextlib.ExitStack) -> Job:
    name, edits = bakes.clip_name(owner, lineage), bakes.edits_in(lineage)
    action, slot, restored = lineage.source, lineage.slot, set()
    if edits.carried or imported.originals_of(action, slot):
        action, slot = bakes.with_edits(owner, lineage, edits.carried)
        cleanup.callback(bpy.data.actions.remove, action)
        restored = imported.undo_bake(
            action, slot, imported.simulated_bones(owner, recipe.for_clip(name)), name)
    return Job(lineage, name, edits, restored,
               plan_run(action, slot, owner.flounce.scope == "SCENE"))


def unbake_strips(owner: Object, recipe: flounce.Recipe, cleanup: contextlib.ExitStack) -> None:
    """Until the cleanup, the NLA plays its clips without their swing."""
    for strip in actions.playing_strips(owner):
        action, slot = strip.action, slots.played_by(strip)
        earlier = action if held.plays_bake(strip) else None
        if earlier or imported.originals_of(action, slot):
            lineage = bakes.Lineage(bakes.source_of(action), earlier, slot)
            run = plan_job(owner, lineage, recipe, cleanup).run
            if run.action:
                cleanup.callback(slots.assign, strip, action, slot)
                slots.assign(strip, run.action, run.slot)
            else:
                cleanup.callback(setattr, strip, "mute", False)
                strip.mute = True


def record_run(skeleton: Skeleton, name: str, run: ClipRun, recipe: flounce.Recipe,
               *meshes: mesh_colliders.Recording) -> tuple[flounce.Clip, dict[str, Any]]:
    """The motion, and the edits that give the clip's recipe the scene's animated settings."""
    settings = animated_settings.Recording(skeleton.owner)
    rate = frame_rate(bpy.context.scene)
    times = [(frame - run.frames[0]) / rate for frame in run.frames]
    for recording in meshes:
        recording.begin(name, numpy.array(times, "d"))
    clip = skeleton.record(name, run.frames, run.fps, settings.add_frame,
                           *(recording.add_frame for recording in meshes))
    return clip, settings.edits(recipe, times, run.fps, clip.start)


def record(owner: Object, runs: list[tuple[str, ClipRun]], recipe: flounce.Recipe,
           cleanup: contextlib.ExitStack) -> tuple[Skeleton, list[flounce.Clip], flounce.Recipe]:
    """Takes each run with its clip's name. The rig stands where the first starts, so the current
    frame makes no difference. The recipe gains an override for each clip with animated settings."""
    animated, clips = animated_colliders.objects_of(owner), []
    overrides: list[dict[str, Any]] = []
    meshes = mesh_colliders.Recording(owner)
    with animated_colliders.evaluating(animated), meshes.evaluating():
        _, first = runs[0]
        play(owner, first.action, first.slot)
        set_frame(bpy.context.scene, first.frames[0])
        skeleton = Skeleton(owner, animated)
        for name, run in runs:
            play(owner, run.action, run.slot)
            clip, edits = record_run(skeleton, name, run, recipe.for_clip(name), meshes)
            clips.append(clip)
            overrides += [{"name": name, "set": edits}] if edits else []
    if overrides:
        recipe = recipe.edit({"/clips": document.items(owner, "clips") + overrides})
    return skeleton, clips, meshes.added_to(recipe, cleanup)


def fitted_recipe(recipe: flounce.Recipe, skeleton: Skeleton) -> flounce.Recipe:
    """Blender ignores the location of a connected bone, so where a chain has one the clean-up may
    only turn bones."""
    recipe = animated_colliders.carried(recipe, skeleton)
    chains = recipe.bone_chains(skeleton.rig)
    if any(chain >= 0 and bone and bone.bone.use_connect
           for chain, bone in zip(chains, skeleton.bones)):
        return recipe.edit({"/bake/clean_up_shift": 0})
    return recipe


def write_action(skeleton: Skeleton, job: Job, baked: flounce.BakedClip) -> Action:
    """Makes a copy of the run's action with the simulated bones' curves replaced."""
    owner, run = skeleton.owner, job.run
    play(owner, run.action, run.slot)
    keyed = list(keyed_channels(skeleton, baked))
    paths = [path for _, _, (path, _) in keyed]
    warn_of_connected_bones(skeleton, baked)
    action = run.action.copy() if run.action else bpy.data.actions.new(job.name)
    action.flounce_held = held.capture(owner, paths)
    actions.assign(owner, action, run.slot)
    writer = actions.CurveWriter(owner)
    fps = frame_rate(bpy.context.scene)
    for bone, times, (path, values) in keyed:
        writer.write(skeleton.rig.names[bone], path, run.frames[0] + times * fps, values)
    bakes.seal(owner, job.lineage, writer.written | job.restored, job.edits)
    held.follow_action(owner)
    warn_of_drivers(owner, paths)
    return action


def warn_of_overrides(owner: Object, recipe: flounce.Recipe, active: bakes.Lineage) -> None:
    """An override is in order if it is for any of the owner's actions, baked now or not."""
    if recipe.unmatched_overrides([bakes.clip_name(owner, active)]):
        names = [bakes.clip_name(owner, found) for found in (active, *bakes.all_lineages(owner))]
        for name in recipe.unmatched_overrides(names):
            flounce.logger.warning(f'The override "{name}" matches no action of {owner.name}')


def bake(owner: Object, progress: flounce.Progress = None) -> flounce.Bake:
    """Leaves the bake of the active action playing, or after a failure what played before."""
    recipe, before = editing.current(owner), actions.active_action(owner)
    check(owner, recipe)
    active = bakes.active_lineage(owner)
    lineages = (bakes.all_lineages(owner) if owner.flounce.scope == "ALL" else []) or [active]
    warn_of_overrides(owner, recipe, active)
    mesh_colliders.warn_of_files(owner, recipe)
    with borrowing_the_timeline(owner):
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(play, owner, before, actions.active_slot(owner))
            jobs = [plan_job(owner, lineage, recipe, cleanup) for lineage in lineages]
            unbake_strips(owner, recipe, cleanup)
            skeleton, clips, recipe = record(owner, [(job.name, job.run) for job in jobs], recipe,
                                             cleanup)
            with Surfaces(skeleton) as surfaces:
                baked = flounce.bake(surfaces.asset, fitted_recipe(recipe, skeleton), clips,
                                     report=owner.flounce.check_quality, shared_recipe=True,
                                     progress=progress)
            written = [write_action(skeleton, job, clip) for job, clip in zip(jobs, baked)]
        reports = baked.report()["clips"] if owner.flounce.check_quality else []
        measured = {clip["index"]: clip for clip in reports}
        if active in lineages:
            shown = written[lineages.index(active)]
            play(owner, shown, shown.flounce_slot)
        for job, action in zip(jobs, written):
            bakes.put_in_use(owner, action, job.lineage, job.edits)
        for index, (job, action) in enumerate(zip(jobs, written)):
            clipping_marks.remember(action, measured.get(index), job.run.frames[0])
        held.follow_action(owner)
    return baked


def go_back(owner: Object) -> None:
    """Plays the original of the active action."""
    action, slot = actions.active_action(owner), actions.active_slot(owner)
    if action and held.plays_bake(owner.animation_data):
        bakes.go_back(owner, action)
    play(owner, bakes.source_of(action), slot)
