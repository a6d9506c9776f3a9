"""Draws the settings of one part of the recipe."""
from __future__ import annotations

import textwrap
from typing import Any, Iterable

import bpy
from bpy.types import Object, UILayout

from .. import animatable, document
from . import curve_editor
from .fields import Field

# The keys whose choice decides which other keys apply.
VARIANT_KEYS = ("model", "shape", "type")
PIXELS_PER_LETTER = 7


def draw_text(layout: UILayout, text: str, icon: str) -> None:
    """Blender's labels do not wrap."""
    scale = bpy.context.preferences.system.ui_scale or 1
    letters = max(20, int(bpy.context.region.width / scale / PIXELS_PER_LETTER) - 8)
    column = layout.box().column(align=True)
    for paragraph in text.splitlines():
        for number, line in enumerate(textwrap.wrap(paragraph, letters)):
            column.label(text=line, icon="BLANK1" if number else icon)


def draw_fields(layout: UILayout, owner: Object, group: Field, keys: Iterable[str]) -> None:
    variants = {group.children[key].value(owner) for key in VARIANT_KEYS if key in group.children}
    for field in (group.children[key] for key in keys):
        wanted = field.schema.get("x-when")
        if not wanted or variants.intersection(wanted.split()):
            draw = {"object": draw_group, "list": draw_inner_list}.get(field.kind, draw_field)
            draw(layout, owner, field, field.key not in group.required)


def draw_group(layout: UILayout, owner: Object, group: Field, _is_optional: bool) -> None:
    pointer = group.pointer(owner)
    is_set = document.written_at(owner, pointer) is not None
    box = layout.box()
    header = box.row()
    header.alignment = "LEFT"
    header.operator("flounce.toggle", text=group.label, emboss=False,
                    icon="CHECKBOX_HLT" if is_set else "CHECKBOX_DEHLT").pointer = pointer
    if is_set:
        draw_fields(box, owner, group, group.children)


def draw_inner_list(layout: UILayout, owner: Object, field: Field, _is_optional: bool) -> None:
    count = len(field.value(owner) or ())
    box = layout.box()
    header = box.row(align=True)
    header.label(text=f"{field.label} ({count})" if count else field.label)
    if count > 1:
        header.prop(bpy.context.scene.flounce, field.identifier)
    header.operator("flounce.add_to_effect", text="", icon="ADD").key = field.key
    if count:
        header.operator("flounce.toggle", text="", icon="REMOVE").pointer = (
            f"{field.pointer(owner)}/{field.shown_index(owner)}")
        draw_fields(box, owner, field, field.children)


def draw_field(layout: UILayout, owner: Object, field: Field, is_optional: bool) -> None:
    pointer, value = field.pointer(owner), field.value(owner)
    split = layout.split(factor=0.38)
    label = split.row()
    label.alignment = "RIGHT"
    number = value.get("value") if isinstance(value, dict) else value
    is_automatic = number is None and field.kind in ("number", "curved", "vector")
    label.label(text=f"Auto {field.label}" if is_automatic else field.label)
    row = split.row(align=True)
    draw_value(row.column(align=True), owner, field)
    is_open = curve_editor.is_open(owner, pointer)
    if field.kind in ("curved", "keys"):
        varies = bool(document.keys_of(value)) if field.kind == "keys" else (
            isinstance(value, dict) and "curve" in value)
        button = row.operator("flounce.edit_curve", text="", depress=is_open,
                              icon="FCURVE" if varies else "REMOVE")
        button.pointer, button.is_timed = pointer, field.kind == "keys"
    if is_optional and document.written_at(owner, pointer) is not None:
        row.operator("flounce.toggle", text="", icon="LOOP_BACK", emboss=False).pointer = pointer
    else:
        row.label(text="", icon="BLANK1")
    if is_open:
        layout.template_curve_mapping(curve_editor.node(), "mapping")


def draw_pins(layout: UILayout, owner: Object, pointer: str) -> None:
    for index, pin in enumerate(document.written_at(owner, pointer) or ()):
        box = layout.box().column(align=True)
        row = box.row()
        row.label(text=document.label_of(pin), icon="PINNED", translate=False)
        row.operator("flounce.toggle", text="", icon="X",
                     emboss=False).pointer = f"{pointer}/{index}"
        for key in ("weight", "point" if "point" in pin else "offset"):
            if document.keys_of(pin.get(key)):
                box.label(text=f"{key.title()}: {span_of(document.keys_of(pin[key]))}")
            elif found := animatable.property_at(owner, f"{pointer}/{index}/{key}"):
                box.row().prop(*found)


def span_of(keys: list[Any]) -> str:
    return "Keyed {} to {}".format(*(time if isinstance(time, str) else f"{time:g} s"
                                     for time, _ in (keys[0], keys[-1])))


def draw_value(layout: UILayout, owner: Object, field: Field) -> None:
    keys = document.keys_of(field.value(owner)) if field.schema.get("x-keyed") else []
    if keys:
        layout.label(text=span_of(keys))
    elif found := animatable.property_at(owner, field.pointer(owner)):
        layout.prop(*found, text="")
    elif field.kind == "bone" and owner.pose:
        layout.prop_search(bpy.context.scene.flounce, field.identifier, owner.data, "bones",
                           text="")
    else:
        layout.prop(bpy.context.scene.flounce, field.identifier, text="")
