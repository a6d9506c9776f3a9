"""Bakes actions into new ones."""
from __future__ import annotations

import contextlib
from typing import Iterator, NamedTuple

import bpy
import numpy
from bpy.types import Action, Object

from . import document, editing, flounce, live
from .scene import actions, channels, held
from .scene.skeleton import Skeleton, frame_rate, set_frame
from .scene.transforms import Array


class Take(NamedTuple):
    """With no action, it is whatever else moves the armature."""
    action: Action | None
    frames: list[float]
    fps: float


def source_of(action: Action | None) -> Action | None:
    return action.flounce_source if action and held.is_baked(action) else action


def play(owner: Object, action: Action | None) -> None:
    actions.assign(owner, action)
    held.follow_action(owner)


def clip_name(owner: Object, action: Action | None) -> str:
    """Blender's importers add the object's name, which a recipe's overrides do not have."""
    name: str = action.name if action else owner.name
    return name.removesuffix(f"_{owner.name}").removeprefix(f"{owner.name}|")


def plan_take(action: Action | None, use_scene_range: bool) -> Take:
    scene = bpy.context.scene
    first, last, spacing = scene.frame_start, scene.frame_end, 1.0
    if action and not use_scene_range and actions.all_curves(action):
        (first, last), spacing = action.frame_range, actions.key_spacing(action)
    return Take(action, actions.frames_between(first, last, spacing), frame_rate(scene) / spacing)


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
    unusual = channels.unusual_bones(skeleton, {track.bone for track in tracks})
    for track in (track for track in tracks if track.bone not in unusual):
        convert = (channels.plain_rotation if track.channel == flounce.Channel.ROTATION
                   else channels.plain_location)
        yield (track.bone, numpy.asarray(track.times),
               convert(skeleton, track.bone, numpy.asarray(track.values)))
    if unusual:
        times = numpy.unique(numpy.concatenate([track.times for track in tracks]))
        matrices = [channels.armature_matrices(
            skeleton, baked.clip.sample(time, numpy.empty_like(skeleton.rest))) for time in times]
        yield from ((bone, times, channel) for bone in sorted(unusual)
                    for channel in channels.whole_channels(skeleton, bone, matrices))


def warn_of_drivers(owner: Object, paths: list[str]) -> None:
    for path in {curve.data_path for curve in owner.animation_data.drivers}.intersection(paths):
        flounce.logger.warning(f"A driver on {path} overrides the baked keys; mute it")


def warn_of_connected_bones(skeleton: Skeleton, baked: flounce.BakedClip) -> None:
    """The children of a fork swing by their locations, which Blender ignores if they are
    connected."""
    names = [skeleton.rig.names[track.bone] for track in baked.simulated.tracks
             if track.channel == flounce.Channel.TRANSLATION
             and skeleton.bones[track.bone].bone.use_connect]
    if names:
        flounce.logger.warning(
            f"Connected bones cannot move by their keys; select {', '.join(names)} in Edit Mode "
            "and use Parent > Clear > Disconnect Bone")


def write_action(skeleton: Skeleton, take: Take, baked: flounce.BakedClip) -> Action:
    """Makes a copy of the take's action with the simulated bones' curves replaced."""
    owner, source = skeleton.owner, take.action
    play(owner, source)
    keyed = list(keyed_channels(skeleton, baked))
    paths = [path for _, _, (path, _) in keyed]
    warn_of_drivers(owner, paths)
    warn_of_connected_bones(skeleton, baked)
    name = f"{source.name if source else owner.name} Flounce"
    earlier = [action for action in bpy.data.actions if action.flounce_owner == owner.name
               and held.is_baked(action) and action.flounce_source == source]
    action = source.copy() if source else bpy.data.actions.new(name)
    action.use_fake_user = True
    action.flounce_source, action.flounce_owner = source, owner.name
    action.flounce_held = held.capture(owner, paths)
    play(owner, action)
    writer = actions.CurveWriter(owner)
    fps = frame_rate(bpy.context.scene)
    for bone, times, (path, values) in keyed:
        writer.write(skeleton.rig.names[bone], path, take.frames[0] + times * fps, values)
    for old in earlier:
        old.user_remap(action)
        bpy.data.actions.remove(old)
    action.name = name
    return action


def bake(owner: Object, progress: flounce.Progress = None) -> flounce.Bake:
    """Leaves the bake of the active action playing, or after a failure what played before."""
    settings, recipe = owner.flounce, editing.current(owner)
    check(owner, recipe)
    result = actions.active_action(owner)
    active = source_of(result)
    sources = [active]
    if settings.scope == "ALL":
        sources = [action for action in bpy.data.actions
                   if not held.is_baked(action) and actions.fits(action, owner)] or sources
    takes = [plan_take(action, settings.scope == "SCENE") for action in sources]
    with borrowing_the_timeline(owner):
        try:
            skeleton, clips = record(owner, takes)
            baked = flounce.bake(flounce.Asset(skeleton.rig, clips=clips), recipe,
                                 report=settings.check_quality, progress=progress)
            written = {take.action: write_action(skeleton, take, clip)
                       for take, clip in zip(takes, baked)}
            result = written.get(active, active)
        finally:
            play(owner, result)
    return baked


def record(owner: Object, takes: list[Take]) -> tuple[Skeleton, list[flounce.Clip]]:
    """The rig stands where the first take starts, so the current frame makes no difference."""
    play(owner, takes[0].action)
    set_frame(bpy.context.scene, takes[0].frames[0])
    skeleton, clips = Skeleton(owner), []
    for take in takes:
        play(owner, take.action)
        clips.append(skeleton.record(clip_name(owner, take.action), take.frames, take.fps))
    return skeleton, clips
