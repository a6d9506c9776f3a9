# mypy: allow-subclassing-any
"""The Flounce tab of the 3D viewport's sidebar."""
from __future__ import annotations

import bpy
from bpy.types import Context, Object, Panel, PropertyGroup, UILayout, UIList

from .. import colliders, document
from ..effects import baking as effects
from ..scene import held
from .fields import GROUPS, owner_in
from .form import draw_fields, draw_pins, draw_text

# What most artists change. A group's other keys are under More.
FIRST_KEYS = {
    "chains": ("name", "root", "exclude", "preset", "damping", "stiffness", "stiffness_force",
               "drag", "gravity", "gravity_power", "radius", "limit_angle", "weight", "freeze",
               "note"),
    "effects": ("type", "count", "start", "duration", "life", "size", "position", "speed",
                "spread", "palette", "progress", "field", "note"),
}
# These shape the file that the command writes, and so do nothing here.
FILE_KEYS = ("animation_only", "keep_springs", "into")


class FLOUNCE_UL_items(UIList):
    def draw_item(self, context: Context, layout: UILayout, data: object, item: Object, icon: int,
                  active_data: object, active_name: str) -> None:
        layout.label(text=item.name, translate=False)


class Sidebar:
    """Mixed into a panel, which defines `fill`."""
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Flounce"
    needs_armature = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        owner = owner_in(context)
        return bool(owner and (owner.pose or not cls.needs_armature))

    def fill(self, layout: UILayout, owner: Object) -> None:
        raise NotImplementedError

    def draw(self, context: Context) -> None:
        self.fill(getattr(self, "layout"), owner_in(context))


def mirror_rows(owner: Object, name: str) -> PropertyGroup:
    """Returns what holds the rows."""
    holder = bpy.context.window_manager.flounce
    rows, labels = getattr(holder, name), list(map(document.label_of, document.items(owner, name)))
    if [row.name for row in rows] != labels:
        rows.clear()
        for label in labels:
            rows.add().name = label
    return holder


def draw_list(layout: UILayout, owner: Object, name: str, adder: str, choice: str = "") -> bool:
    """Returns whether an item is selected."""
    has_items = bool(document.items(owner, name))
    row = layout.row()
    row.template_list("FLOUNCE_UL_items", name, mirror_rows(owner, name), name, owner.flounce,
                      f"{name}_index", rows=3, maxrows=4)
    buttons = row.column(align=True)
    if choice:
        buttons.operator_menu_enum(adder, choice, text="", icon="ADD")
    else:
        buttons.operator(adder, text="", icon="ADD")
    if has_items:
        buttons.operator("flounce.remove", text="", icon="REMOVE").group = name
    return has_items


def draw_first(layout: UILayout, owner: Object, name: str) -> None:
    draw_fields(layout.column(), owner, GROUPS[name], FIRST_KEYS.get(name, GROUPS[name].children))


def draw_more(layout: UILayout, owner: Object, name: str) -> None:
    if document.items(owner, name):
        draw_fields(layout.column(), owner, GROUPS[name],
                    [key for key in GROUPS[name].children if key not in FIRST_KEYS[name]])


def draw_motion(layout: UILayout, owner: Object) -> None:
    settings, is_baked = owner.flounce, held.plays_bake(owner.animation_data)
    layout.operator("flounce.rig_garments", icon="MOD_CLOTH")
    row = layout.row()
    row.operator("flounce.set_up", icon="SHADERFX")
    if is_baked:
        row.operator("flounce.show_original", icon="LOOP_BACK", text="Original")
    else:
        row.prop(settings, "live", text="Live", toggle=True, icon="PLAY")
    row = layout.row(align=True)
    row.scale_y = 1.3
    row.operator("flounce.bake", text="Rebake" if is_baked else "Bake", icon="KEYINGSET")
    row.prop(settings, "scope", text="")
    if is_baked and settings.findings:
        draw_text(layout, settings.findings, "INFO")


class FLOUNCE_PT_main(Sidebar, Panel):
    bl_label = "Flounce"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return True

    def fill(self, layout: UILayout, owner: Object) -> None:
        if not owner:
            layout.label(text="Select a character", icon="ARMATURE_DATA")
            return
        row = layout.row(align=True)
        row.label(text=owner.name, icon="ARMATURE_DATA" if owner.pose else "OBJECT_DATA")
        row.operator("flounce.load_recipe", text="", icon="FILE_FOLDER")
        row.operator("flounce.save_recipe", text="", icon="FILE_TICK")
        if owner.pose:
            draw_motion(layout, owner)
        if owner.flounce.problem:
            draw_text(layout, owner.flounce.problem, "ERROR")


class FLOUNCE_PT_chains(Sidebar, Panel):
    bl_label = "Chains"
    needs_armature = True

    def fill(self, layout: UILayout, owner: Object) -> None:
        if draw_list(layout, owner, "chains", "flounce.add_chain", "preset"):
            row = layout.row(align=True)
            row.operator("flounce.select_chain")
            row.operator("flounce.exclude")
            row.operator("flounce.copy_settings", text="Copy")
            row = layout.row(align=True)
            row.operator("flounce.hold_still")
            row.operator("flounce.pin")
            row.operator("flounce.fit")
            draw_first(layout, owner, "chains")
            draw_pins(layout, owner, f"/chains/{owner.flounce.chains_index}/pins")
        else:
            draw_text(layout, "Press Set Up, or select bones in Pose Mode and press +", "INFO")


class FLOUNCE_PT_chains_more(Sidebar, Panel):
    bl_label, bl_parent_id, bl_options = "More", "FLOUNCE_PT_chains", {"DEFAULT_CLOSED"}

    def fill(self, layout: UILayout, owner: Object) -> None:
        draw_more(layout, owner, "chains")


class FLOUNCE_PT_colliders(Sidebar, Panel):
    bl_label, bl_options = "Colliders", {"DEFAULT_CLOSED"}

    def fill(self, layout: UILayout, owner: Object) -> None:
        if draw_list(layout, owner, "colliders", "flounce.add_collider", "shape"):
            layout.operator("flounce.show_colliders", icon="MESH_CAPSULE",
                            depress=colliders.are_shown(owner))
            draw_first(layout, owner, "colliders")


class FLOUNCE_PT_meshes(Sidebar, Panel):
    bl_label, bl_options = "Mesh Colliders", {"DEFAULT_CLOSED"}
    needs_armature = True

    def fill(self, layout: UILayout, owner: Object) -> None:
        for index, entry in enumerate(owner.flounce.meshes):
            row = layout.row(align=True)
            row.prop(entry, "object", text="")
            row.prop(entry, "friction")
            row.operator("flounce.remove_mesh", text="", icon="X").index = index
        layout.operator("flounce.add_meshes", icon="ADD")


class FLOUNCE_PT_links(Sidebar, Panel):
    bl_label, bl_options = "Links", {"DEFAULT_CLOSED"}
    needs_armature = True

    def fill(self, layout: UILayout, owner: Object) -> None:
        has_links = draw_list(layout, owner, "links", "flounce.add_link")
        layout.operator("flounce.link_bones", icon="LINKED")
        if has_links:
            draw_first(layout, owner, "links")


class FLOUNCE_PT_effects(Sidebar, Panel):
    bl_label, bl_options = "Effects", {"DEFAULT_CLOSED"}

    def fill(self, layout: UILayout, owner: Object) -> None:
        has_effects = draw_list(layout, owner, "effects", "flounce.add_effect", "type")
        row = layout.row(align=True)
        row.operator("flounce.bake_effects", text="Bake", icon="PARTICLES")
        if effects.objects_of(owner):
            row.operator("flounce.clear_effects", icon="TRASH")
        if has_effects:
            draw_first(layout, owner, "effects")


class FLOUNCE_PT_effects_more(Sidebar, Panel):
    bl_label, bl_parent_id, bl_options = "More", "FLOUNCE_PT_effects", {"DEFAULT_CLOSED"}

    def fill(self, layout: UILayout, owner: Object) -> None:
        draw_more(layout, owner, "effects")


class FLOUNCE_PT_wind(Sidebar, Panel):
    bl_label, bl_options = "Wind and Travel", {"DEFAULT_CLOSED"}

    def fill(self, layout: UILayout, owner: Object) -> None:
        layout.prop(owner.flounce, "force_fields")
        draw_first(layout, owner, "wind")
        draw_first(layout, owner, "simulation")


class FLOUNCE_PT_bake(Sidebar, Panel):
    bl_label, bl_options = "Bake Settings", {"DEFAULT_CLOSED"}
    needs_armature = True

    def fill(self, layout: UILayout, owner: Object) -> None:
        layout.prop(owner.flounce, "check_quality")
        layout.prop(owner.flounce, "shows_clipping")
        draw_fields(layout.column(), owner, GROUPS["bake"],
                    [key for key in GROUPS["bake"].children if key not in FILE_KEYS])


CLASSES = [FLOUNCE_UL_items, *Sidebar.__subclasses__()]
