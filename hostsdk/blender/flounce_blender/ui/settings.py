# mypy: allow-subclassing-any
"""What the add-on keeps on objects and actions."""
from __future__ import annotations

import bpy
from bpy import props
from bpy.types import Action, Context, Object, PropertyGroup

from .. import document, live
from ..scene.surfaces import carrier_of
from . import fields

SCOPES = [("ACTION", "Action", "Bake the active action over its own frames"),
          ("SCENE", "Scene", "Bake all that moves the armature, over the scene's frames"),
          ("ALL", "All Actions", "Bake each action that animates this armature's bones")]


def owner_in(context: Context) -> Object | None:
    """The object whose recipe is shown. A skin, collider or effect stands for its character."""
    item = context.object
    if item and item.type in ("ARMATURE", "MESH", "EMPTY"):
        return item.flounce.owner or carrier_of(item)
    return None


def toggle_live(settings: PropertyGroup, _: Context) -> None:
    live.stop(settings.id_data)
    settings.problem = ""


class FlounceRow(PropertyGroup):
    """Blender's lists need a collection, so this mirrors the name of an item of the recipe."""


class FlounceSettings(PropertyGroup):
    __annotations__ = {
        "recipe": props.StringProperty(description="The recipe, as JSON"),
        "path": props.StringProperty(description="The file that the recipe was last in"),
        "problem": props.StringProperty(),
        "findings": props.StringProperty(),
        "live": props.BoolProperty(
            name="Live Preview", update=toggle_live, options=set(),
            description="Swing the chains during playback, without writing keys"),
        "scope": props.EnumProperty(name="Bake", items=SCOPES, options=set()),
        "check_quality": props.BoolProperty(
            name="Check Quality", options=set(),
            description="Measure penetration, jitter, flips and loop seams after baking"),
        "last_clicked": props.StringProperty(),
        "held_for_live": props.StringProperty(),
        "held_for_bake": props.StringProperty(),
        **{name: props.CollectionProperty(type=FlounceRow) for name in document.LISTS},
        **{f"{name}_index": props.IntProperty(name="Selected", min=0, options=set())
           for name in document.LISTS},
        **fields.properties(),
        # On the objects that the add-on makes.
        "owner": props.PointerProperty(type=Object),
        "stands_for": props.PointerProperty(type=Object),
        "collider": props.StringProperty(),
        "place": props.IntProperty(),
    }


def register() -> None:
    bpy.utils.register_class(FlounceRow)
    bpy.utils.register_class(FlounceSettings)
    Object.flounce = props.PointerProperty(type=FlounceSettings)
    Action.flounce_source = props.PointerProperty(type=Action)
    Action.flounce_owner = props.StringProperty()
    Action.flounce_held = props.StringProperty()


def unregister() -> None:
    del Object.flounce, Action.flounce_source, Action.flounce_owner, Action.flounce_held
    bpy.utils.unregister_class(FlounceSettings)
    bpy.utils.unregister_class(FlounceRow)
