# mypy: allow-subclassing-any
"""What the add-on keeps in Blender's data."""
from __future__ import annotations

from typing import Any

import bpy
from bpy import props
from bpy.types import Action, Context, Object, PropertyGroup, Scene, WindowManager

from .. import animatable, document, live, mesh_colliders
from . import fields

PROP_KEYS = animatable.SCHEMA["props"]["items"]["properties"]
SCOPES = [("ACTION", "Action", "Bake the active action over its own frames"),
          ("SCENE", "Scene", "Bake all that moves the armature, over the scene's frames"),
          ("ALL", "All Actions", "Bake each action that animates this armature's bones")]


def toggle_live(settings: PropertyGroup, _: Context) -> None:
    live.stop(settings.id_data)
    settings.problem = ""


class FlounceRow(PropertyGroup):
    """Blender's lists need a collection, so this mirrors the name of an item of the recipe."""


class FlounceRows(PropertyGroup):
    """On the window manager, which alone may be changed while a panel is drawn."""
    __annotations__ = {name: props.CollectionProperty(type=FlounceRow) for name in document.LISTS}


class FlounceFields(PropertyGroup):
    """On the scene, since a library override would replay each of them into the recipe."""
    __annotations__ = fields.properties()


def kept(make: Any, **options: Any) -> Any:
    """A property that can also be set on a linked character's override, and is saved with it."""
    return make(options=set(), override={"LIBRARY_OVERRIDABLE"}, **options)


class FlounceWind(PropertyGroup):
    __annotations__ = fields.animatable_properties("wind")


def items_of(kind: type) -> Any:
    return props.CollectionProperty(type=kind, override={
        "LIBRARY_OVERRIDABLE", "USE_INSERTION", "NO_PROPERTY_NAME"})


# What pairs a group with its item of the recipe. `entry` is that item's place, or -1 once it has
# gone.
PAIRING = {"entry": kept(props.IntProperty), "name": kept(props.StringProperty),
           "root": kept(props.StringProperty)}


class FlouncePin(PropertyGroup):
    __annotations__ = {**fields.animatable_properties("pins"), **PAIRING}


class FlounceChain(PropertyGroup):
    __annotations__ = {**fields.animatable_properties("chains"), **PAIRING,
                       "pins": items_of(FlouncePin)}


class FlounceMesh(PropertyGroup):
    """A mesh collider."""
    __annotations__ = {
        "object": kept(props.PointerProperty, type=Object, name="Object",
                       poll=lambda entry, item: mesh_colliders.can_collide(entry.id_data, item),
                       description="A mesh, another character, or an empty with meshes below it"),
        "friction": kept(props.FloatProperty, name="Friction", min=0, max=1, subtype="FACTOR",
                         default=PROP_KEYS["friction"]["default"],
                         description=PROP_KEYS["friction"]["description"].rstrip("."))}


def follow_recipe(settings: PropertyGroup, _: Context) -> None:
    animatable.mirror(settings.id_data)


class FlounceSettings(PropertyGroup):
    __annotations__ = {
        "recipe": kept(props.StringProperty, description="The recipe, as JSON",
                       update=follow_recipe),
        "chains": items_of(FlounceChain),
        "meshes": items_of(FlounceMesh),
        "wind": kept(props.PointerProperty, type=FlounceWind),
        "mirrored": props.StringProperty(),
        "force_fields": props.FloatProperty(
            name="Force Fields", default=1, soft_min=0, override={"LIBRARY_OVERRIDABLE"},
            description="The wind, in m/s, that a Wind force field of strength 1 gives"),
        "commented": kept(props.StringProperty, description="The recipe with its comments, if any"),
        "path": kept(props.StringProperty, description="The file that the recipe was last in"),
        "problem": props.StringProperty(),
        "findings": props.StringProperty(),
        "live": kept(props.BoolProperty, name="Live Preview", update=toggle_live,
                     description="Swing the chains during playback, without writing keys"),
        "scope": kept(props.EnumProperty, name="Bake", items=SCOPES),
        "check_quality": kept(
            props.BoolProperty, name="Check Quality",
            description="Measure clipping, jitter, flips and loop seams after baking"),
        "shows_clipping": kept(props.BoolProperty, name="Mark Clipping", default=True,
                               description="Mark the places where the checked bake clips"),
        "last_clicked": props.StringProperty(),
        "held_for_live": props.StringProperty(),
        "held_for_bake": kept(props.StringProperty),
        "muted_drivers": kept(props.StringProperty),
        **{f"{name}_index": kept(props.IntProperty, name="Selected", min=0)
           for name in document.LISTS},
        # On the objects that the add-on makes.
        "owner": props.PointerProperty(type=Object),
        "stands_for": props.PointerProperty(type=Object),
        "collider": props.StringProperty(),
        "place": props.IntProperty(),
        "fingerprint": props.StringProperty(),
        "is_kept": props.BoolProperty(),
    }


# See bakes.py, scene/held.py, imported.py and clipping_marks.py.
ACTION_TEXTS = ("flounce_owner", "flounce_state", "flounce_record", "flounce_held",
                "flounce_imported", "flounce_clipping")

CLASSES = (FlounceRow, FlounceRows, FlounceFields, FlounceWind, FlouncePin, FlounceChain,
           FlounceMesh, FlounceSettings)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    Object.flounce = kept(props.PointerProperty, type=FlounceSettings)
    Scene.flounce = props.PointerProperty(type=FlounceFields)
    WindowManager.flounce = props.PointerProperty(type=FlounceRows)
    Action.flounce_source = props.PointerProperty(type=Action)
    Action.flounce_slot = props.IntProperty()
    for name in ACTION_TEXTS:
        setattr(Action, name, props.StringProperty())


def unregister() -> None:
    del Object.flounce, Scene.flounce, WindowManager.flounce
    for name in ("flounce_source", "flounce_slot", *ACTION_TEXTS):
        delattr(Action, name)
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
