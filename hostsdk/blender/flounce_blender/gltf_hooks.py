"""Hooks of Blender's glTF add-on, which carry the record of a bake in and out (docs/files.md)."""
from __future__ import annotations

import copy
import json
from typing import Any

import bpy
from bpy.types import Action, Object

from . import bakes, flounce, imported
from .scene import actions, held, slots

PROPERTIES = {"translation": "location", "rotation": "rotation_quaternion", "scale": "scale"}


def member(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def item_at(items: list[Any], index: Any) -> Any:
    return items[index] if isinstance(index, int) and 0 <= index < len(items) else None


def animation_of(record: Any, animations: list[Any]) -> Any:
    """A tool may have put the animations in another order, or renamed them."""
    stated = item_at(animations, member(record, "animation"))
    named = [animation for animation in animations if animation.name == member(record, "name")]
    return stated if stated in named or not named else named[0]


def original_channels(record: Any, animation: Any) -> list[Any] | None:
    """Copies of the baked channels, each with its original sampler or None for the rest pose.
    None if the originals are gone."""
    entries, channels = member(record, "originals"), []
    for entry in entries if isinstance(entries, list) else [None]:
        channel = copy.copy(item_at(animation.channels, member(entry, "channel")))
        sampler = item_at(animation.samplers, member(entry, "sampler"))
        is_marked = sampler and member(sampler.extras, "flounce") == "original"
        if not channel or ("sampler" in entry and not is_marked):
            return None
        channel.sampler = entry.get("sampler")
        channels.append(channel)
    return channels


def constant_curves(owner: Object, bone: str, name: str) -> list[dict[str, Any]]:
    """Curves that hold the bone's channel at the value that it has now."""
    posed = owner.pose.bones[bone]
    return [{"path": posed.path_from_id(name), "index": index, "group": bone, "settings": {},
             "keys": {"co": [0, value]}} for index, value in enumerate(getattr(posed, name))]


class Import:
    """Has the importer also read each baked clip's original keys, as a further animation. They are
    then stored in the clip's own action, and that animation is removed."""

    def __init__(self) -> None:
        self._baked: list[tuple[Any, Any, list[Any] | None, Any]] = []
        self._actions: dict[tuple[int, Object], Action] = {}

    def gather_import_gltf_before_hook(self, gltf: Any) -> None:
        self._baked, self._actions = [], {}
        records = member(gltf.data.asset.extras, "flounce", "clips")
        animations = gltf.data.animations
        for record in records if isinstance(records, list) else ():
            if animation := animation_of(record, animations or []):
                channels, twin = original_channels(record, animation), copy.copy(animation)
                twin.name = "Flounce originals"
                twin.channels = [found for found in channels or () if found.sampler is not None]
                self._baked.append((record, animation, channels, twin))
        if self._baked:
            animations += [twin for *_, twin in self._baked]

    def gather_import_animation_channel_after_hook(self, animation: Any, node: Any, _path: str,
                                                   _channel: Any, action: Action,
                                                   gltf: Any) -> None:
        carrier = gltf.vnodes[node.bone_arma] if node.type == node.Bone else node
        self._actions[id(animation), carrier.blender_object] = action

    def gather_import_scene_after_animation_hook(self, _gltf_scene: Any, _scene: Any,
                                                 gltf: Any) -> None:
        for record, animation, channels, twin in self._baked:
            for (identity, owner), action in self._actions.items():
                if identity == id(animation) and owner.pose:
                    if originals := self._originals(gltf, owner, record, channels, twin):
                        imported.remember(action, actions.slot_for(owner, action), originals)
        twins = {id(twin) for *_, twin in self._baked}
        spare = [(owner, action) for (identity, owner), action in self._actions.items()
                 if identity in twins]
        for owner, action in spare:
            tracks = owner.animation_data.nla_tracks
            for track in [track for track in tracks
                          if any(strip.action == action for strip in track.strips)]:
                tracks.remove(track)
        bpy.data.batch_remove({action for _, action in spare})

    def _originals(self, gltf: Any, owner: Object, record: Any, channels: list[Any] | None,
                   twin: Any) -> imported.Originals:
        bones = {index: node.blender_bone_name for index, node in gltf.vnodes.items()
                 if isinstance(index, int) and node.type == node.Bone
                 and gltf.vnodes[node.bone_arma].blender_object == owner}
        listed = member(record, "bones") or ()
        originals: imported.Originals = {bone: None for index, bone in bones.items()
                                         if gltf.data.nodes[index].name in listed}
        keyed = self._actions.get((id(twin), owner))
        slot = actions.slot_for(owner, keyed) if keyed else slots.NONE
        for channel in channels or ():
            bone, name = bones.get(channel.target.node), PROPERTIES.get(channel.target.path)
            if bone and name:
                curves = [actions.describe_curve(curve)
                          for curve in imported.curves_of_bone(keyed, slot, bone)
                          if curve.data_path.endswith(f".{name}")]
                originals[bone] = [*(originals.get(bone) or ()),
                                   *(curves or constant_curves(owner, bone, name))]
        return originals


def baked_bones(owner: Object, action: Action) -> list[str]:
    slot = actions.slot_for(owner, action)
    captured = action.flounce_held if slot == held.baked_slot(action) else ""
    paths = {path.rpartition(".")[0] for path in json.loads(captured or "{}")}
    earlier = imported.originals_of(action, slot)
    return [bone.name for bone in owner.pose.bones
            if bone.path_from_id() in paths or bone.name in earlier]


class Export:
    """Leaves out the actions that a bake has set aside, and records which bones are baked, so that
    they are not simulated on top of their swing."""

    def __init__(self) -> None:
        self._bones: dict[int, list[str]] = {}

    def gather_actions_hook(self, owner: Object, found: Any, _settings: Any) -> None:
        """From Blender 4.4, `found` has its actions by their `id`."""
        users = [user for user in (owner, getattr(owner.data, "shape_keys", None)) if user]
        in_use = {action for user in users for action in (
            actions.active_action(user), *(strip.action for strip in actions.all_strips(user)))}
        for action in bpy.data.actions:
            if action in in_use or not bakes.is_set_aside(action):
                continue
            if hasattr(found, "actions"):
                found.actions.pop(id(action), None)
            else:
                found.blender_actions = [kept for kept in found.blender_actions if kept != action]

    def animation_action_hook(self, animation: Any, owner: Any, played: Any, settings: Any) -> None:
        """It takes the place of the next one from Blender 4.5."""
        if isinstance(owner, Object):
            self.gather_animation_hook(animation, played.action, owner, settings)

    def gather_animation_hook(self, animation: Any, action: Action, owner: Object,
                              _settings: Any) -> None:
        if owner.pose and (held.is_baked(action) or action.flounce_imported):
            self._bones[id(animation)] = baked_bones(owner, action)

    def merge_animation_extensions_hook(self, merged: Any, animation: Any, _settings: Any) -> None:
        self._bones.setdefault(id(animation), []).extend(self._bones.pop(id(merged), ()))

    def gather_gltf_extensions_hook(self, gltf: Any, _settings: Any) -> None:
        clips = [{"animation": index, "name": animation.name, "bones": bones}
                 for index, animation in enumerate(gltf.animations or ())
                 if (bones := self._bones.get(id(animation)))]
        if clips:
            record = {"version": flounce.__version__, "exported_by": "Blender", "clips": clips}
            gltf.asset.extras = {**(gltf.asset.extras or {}), "flounce": record}
