# mypy: allow-subclassing-any
"""The sidebar's buttons. Blender shows each docstring as a tooltip, and adds the full stop."""
from __future__ import annotations

from typing import Any

import bpy
from bpy import props
from bpy.types import Context, Object, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from .. import (animatable, animated_colliders, baking, colliders, document, editing, fitting,
                flounce, garments, holds, mesh_colliders)
from ..effects import baking as effects
from . import curve_editor
from .command import Command, selected_bones, showing_progress
from .fields import GROUPS, choices_of

JSON_FILES = {"filter_glob": props.StringProperty(default="*.json", options={"HIDDEN"})}


def choice(group: str, key: str) -> dict[str, Any]:
    field = GROUPS[group].children[key]
    return {key: props.EnumProperty(name=field.label, items=choices_of(field))}


class SetUp(Command, Operator):
    """Find the chains, links and colliders of this character, in place of those it has"""
    bl_idname, bl_label = "flounce.set_up", "Set Up"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> str:
        print(editing.set_up(owner))
        return "Found {} chains and {} colliders".format(
            *(len(document.items(owner, name)) for name in ("chains", "colliders")))


class RigGarments(Command, Operator):
    """Give bones and weights to skirts, capes, hair and tails that have none, or in Edit Mode to \
the selected vertices"""
    bl_idname, bl_label = "flounce.rig_garments", "Rig Garments"
    needs_armature = True
    __annotations__ = {"bones": props.IntProperty(
        name="Bones", description="The most bones to add", default=48, min=2, max=1024)}

    def run(self, context: Context, owner: Object) -> str:
        return " ".join(garments.rig(owner, self.bones).split())


class LoadRecipe(Command, Operator, ImportHelper):
    """Replace all settings with those of a recipe file"""
    bl_idname, bl_label = "flounce.load_recipe", "Load Recipe"
    __annotations__ = dict(JSON_FILES)

    def run(self, context: Context, owner: Object) -> None:
        recipe = flounce.Recipe(bpy.path.abspath(self.filepath))
        owner.flounce.path = self.filepath
        editing.store(owner, recipe)


class SaveRecipe(Command, Operator, ExportHelper):
    """Write all settings to a recipe file, which the flounce command also reads"""
    bl_idname, bl_label = "flounce.save_recipe", "Save Recipe"
    filename_ext = ".json"
    __annotations__ = dict(JSON_FILES)

    def run(self, context: Context, owner: Object) -> str:
        path = bpy.path.abspath(self.filepath)
        backup = editing.current(owner).save(path)
        # From another folder, its files have other names.
        owner.flounce.path = self.filepath
        document.write(owner, flounce.Recipe(path))
        if backup:
            flounce.logger.warning(
                f"The old file had comments that this one lacks, and is kept as {backup}")
        for item in animated_colliders.objects_of(owner):
            flounce.logger.warning(f'"{item.name}" is animated; the file holds where it is now')
        for entry in mesh_colliders.entries_of(owner):
            flounce.logger.warning(f'The file lacks the mesh collider "{entry.object.name}"; '
                                   'export that, and name its file under "props"')
        if animatable.animated_settings(owner):
            flounce.logger.warning("Some settings are animated; the file holds their values "
                                   "without those keys")
        return f"Saved {self.filepath}"


class AddChain(Command, Operator):
    """Make the selected bones swing, with all the bones below them"""
    bl_idname, bl_label = "flounce.add_chain", "Add Chain"
    __annotations__ = choice("chains", "preset")

    def run(self, context: Context, owner: Object) -> None:
        for bone in editing.topmost(selected_bones(context, owner)):
            editing.add_chain(owner, bone, self.preset)


class Exclude(Command, Operator):
    """Leave the selected bones, and all below them, as they are animated; or take them back"""
    bl_idname, bl_label = "flounce.exclude", "Exclude"

    def run(self, context: Context, owner: Object) -> None:
        for bone in editing.topmost(selected_bones(context, owner)):
            editing.toggle_excluded(owner, bone)


class SelectChain(Command, Operator):
    """Select the bones that this chain swings"""
    bl_idname, bl_label = "flounce.select_chain", "Select"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> None:
        chains = editing.chains_by_bone(owner)
        for bone in owner.pose.bones:
            selectable = bone if hasattr(bone, "select") else bone.bone
            selectable.select = chains.get(bone.name) == owner.flounce.chains_index


class CopySettings(Command, Operator):
    """Give this chain's settings to the chains of the selected bones"""
    bl_idname, bl_label = "flounce.copy_settings", "Copy to Selected"

    def run(self, context: Context, owner: Object) -> None:
        editing.copy_settings(owner, owner.flounce.chains_index, selected_bones(context, owner))


class OverFrames:
    """Mixed into an operator, which first asks for its frames. It offers the preview range."""
    __annotations__ = {"first": props.IntProperty(name="From"),
                       "last": props.IntProperty(name="To")}

    def invoke(self, context: Context, _event: object) -> set[str]:
        scene = context.scene
        self.first, self.last = ((scene.frame_preview_start, scene.frame_preview_end)
                                 if scene.use_preview_range
                                 else (scene.frame_current, scene.frame_current + 20))
        return set(context.window_manager.invoke_props_dialog(self))


class HoldStill(Command, OverFrames, Operator):
    """Key this chain to keep its shape over some frames"""
    bl_idname, bl_label = "flounce.hold_still", "Hold Still"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> None:
        holds.freeze(owner, owner.flounce.chains_index, (self.first, self.last))


class Pin(Command, OverFrames, Operator):
    """Key the selected joint of a chain to follow the other selected bone over some frames"""
    bl_idname, bl_label = "flounce.pin", "Pin"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> None:
        holds.pin(owner, selected_bones(context, owner), (self.first, self.last))


class Fit(Command, Operator):
    """Find the settings with which the chains move as their bones are keyed in this action"""
    bl_idname, bl_label = "flounce.fit", "Fit"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> str:
        with showing_progress(context) as progress:
            text: str = fitting.fit(owner, progress).report["text"]
        print(text)
        return text.splitlines()[-1]


class AddLink(Command, Operator):
    """Tie the chains of the selected bones together, in the order of the list"""
    bl_idname, bl_label = "flounce.add_link", "Add Link"

    def run(self, context: Context, owner: Object) -> None:
        editing.add_link(owner, selected_bones(context, owner))


class LinkBones(Command, Operator):
    """Tie the heads of the two selected bones together; one of them may be animated"""
    bl_idname, bl_label = "flounce.link_bones", "Link Two Bones"

    def run(self, context: Context, owner: Object) -> None:
        editing.link_bones(owner, selected_bones(context, owner))


class AddCollider(Command, Operator):
    """Add a collider, on the active bone if there is one"""
    bl_idname, bl_label = "flounce.add_collider", "Add Collider"
    __annotations__ = choice("colliders", "shape")

    def run(self, context: Context, owner: Object) -> None:
        editing.add_collider(owner, self.shape, owner.data.bones.active if owner.pose else None)


class ShowColliders(Command, Operator):
    """Show the colliders as objects to move, turn, scale, copy and delete; or put them away"""
    bl_idname, bl_label = "flounce.show_colliders", "Show as Objects"

    def run(self, context: Context, owner: Object) -> None:
        if context.object in colliders.objects_of(owner):
            context.view_layer.objects.active = owner
        colliders.toggle_shown(owner)


class AddMeshes(Command, Operator):
    """Keep the chains out of the selected meshes and characters. Select this character last"""
    bl_idname, bl_label = "flounce.add_meshes", "Add Selected"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> str:
        added = mesh_colliders.add(owner, [item for item in context.selected_objects
                                           if item != context.object])
        return f"Added {', '.join(item.name for item in added) or 'nothing new'}"


class RemoveMesh(Command, Operator):
    """Let the chains pass through this object again"""
    bl_idname, bl_label = "flounce.remove_mesh", "Remove"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"index": props.IntProperty()}

    def run(self, context: Context, owner: Object) -> None:
        owner.flounce.meshes.remove(self.index)


class AddEffect(Command, Operator):
    """Add a particle effect"""
    bl_idname, bl_label = "flounce.add_effect", "Add Effect"
    __annotations__ = choice("effects", "type")

    def run(self, context: Context, owner: Object) -> None:
        editing.add_effect(owner, self.type)


class Remove(Command, Operator):
    """Remove the selected item of the list"""
    bl_idname, bl_label = "flounce.remove", "Remove"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"group": props.EnumProperty(
        items=[(name, name, "") for name in document.LISTS])}

    def run(self, context: Context, owner: Object) -> None:
        curve_editor.close()
        editing.remove(owner, self.group, getattr(owner.flounce, f"{self.group}_index"))
        if not context.view_layer.objects.active:
            context.view_layer.objects.active = owner


class Toggle(Command, Operator):
    """Turn this group of settings on, or go back to the default"""
    bl_idname, bl_label = "flounce.toggle", "Set or Reset"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"pointer": props.StringProperty()}

    def run(self, context: Context, owner: Object) -> None:
        is_set = document.written_at(owner, self.pointer) is not None
        editing.change(owner, {self.pointer: None if is_set else {}})


class AddToEffect(Command, Operator):
    """Add one to the effect"""
    bl_idname, bl_label = "flounce.add_to_effect", "Add"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"key": props.StringProperty()}

    def run(self, context: Context, owner: Object) -> None:
        field = GROUPS["effects"].children[self.key]
        items = [*(document.written_at(owner, field.pointer(owner)) or ()), {}]
        field.store(owner, items)
        setattr(context.scene.flounce, field.identifier, len(items))


class EditCurve(Command, Operator):
    """Vary this setting along the chain, over a particle's life, or over seconds"""
    bl_idname, bl_label = "flounce.edit_curve", "Curve"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"pointer": props.StringProperty(), "is_timed": props.BoolProperty()}

    def run(self, context: Context, owner: Object) -> None:
        if curve_editor.is_open(owner, self.pointer):
            curve_editor.close()
        else:
            curve_editor.open_for(owner, self.pointer, self.is_timed)


def parts_of(finding: dict[str, Any]) -> str:
    if "with" not in finding:
        return str(finding["bone"])
    return f"{finding['bone']} through {finding.get('other_bone', 'the floor')}"


def faults_in(report: dict[str, Any]) -> list[str]:
    return [f"{clip['name']}: {check.replace('_', ' ')} of {clip[check]['value']:.3g} on "
            f"{parts_of(clip[check])} at {clip[check]['time']:.2f} s"
            for clip in report["clips"]
            for check in dict.fromkeys(failure["check"] for failure in clip["failures"])]


class Bake(Command, Operator):
    """Write the swinging as keys in a copy of the action, which takes the action's name"""
    bl_idname, bl_label = "flounce.bake", "Bake"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> str:
        with showing_progress(context) as progress:
            baked = baking.bake(owner, progress)
        owner.flounce.findings = ""
        if owner.flounce.check_quality:
            owner.flounce.findings = "\n".join(faults_in(baked.report())) or "All checks passed"
        once = [found.clip.name for found in baked if not found.period]
        return "Baked. " + " ".join(f"{heading}: {', '.join(names)}." for heading, names in (
            ("Looped", baked.loops), ("Played once", once)) if names)


class ShowOriginal(Command, Operator):
    """Go back to the action that this one was baked from, and give it its name back"""
    bl_idname, bl_label = "flounce.show_original", "Back to Original"
    needs_armature = True

    def run(self, context: Context, owner: Object) -> None:
        baking.go_back(owner)


class BakeEffects(Command, Operator):
    """Play the effects over the scene's frames into objects. Edited earlier ones are kept"""
    bl_idname, bl_label = "flounce.bake_effects", "Bake Effects"

    def run(self, context: Context, owner: Object) -> str:
        with showing_progress(context) as progress:
            made = effects.bake(owner, progress)
        context.view_layer.objects.active = owner
        return f"Baked {', '.join(item.name for item in made)}"


class ClearEffects(Command, Operator):
    """Remove the objects of the baked effects, and show the dissolved meshes again"""
    bl_idname, bl_label = "flounce.clear_effects", "Clear"

    def run(self, context: Context, owner: Object) -> None:
        effects.clear(owner)
        context.view_layer.objects.active = owner


CLASSES = Command.__subclasses__()
