"""A Blender property for each key of the plugin's schema. They read and write the recipe."""
from __future__ import annotations

import json
from typing import Any, Callable

import bpy
from bpy import props
from bpy.types import Context, Object, PropertyGroup

from .. import animatable, document, editing, flounce
from ..colors import linear_color
from ..document import rounded
from ..scene.surfaces import carrier_of
from . import curve_editor

LARGEST_INTEGER = 2 ** 31 - 1
# These are shown with Blender's Z up, unless a bone carries them.
EMITTER_VECTORS = ("position", "direction", "box", "axis")
# These lists within an effect show one item at a time. Others are typed as JSON.
INNER_LISTS = (("effects", "attractors"), ("effects", "vortices"))


def owner_in(context: Context) -> Object | None:
    """The object whose recipe is shown. A skin, collider or effect stands for its character."""
    item = getattr(context, "object", None)
    if item and item.type in ("ARMATURE", "MESH", "EMPTY"):
        return item.flounce.owner or carrier_of(item)
    return None


def plain_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """That of the number in a vector, or in a setting that may also be a curve."""
    schema = next((form for form in schema.get("anyOf", ()) if form["type"] == "number"), schema)
    return dict(schema["items"]) if schema["type"] == "array" else schema


class Field:
    """`path` is the keys from the recipe's top. In a list it means the selected item."""

    def __init__(self, path: tuple[str, ...], schema: dict[str, Any]) -> None:
        self.path = path
        self.key = path[-1]
        self.identifier = "_".join(path)
        self.schema = schema
        self.label = self.key.replace("_", " ").title()
        self.kind: str = schema["x-kind"]
        if len(path) == 1:
            schema = schema.get("items", schema)
        elif path in INNER_LISTS:
            self.kind, schema = "list", schema["items"]
        elif schema.get("type") == "array" and self.kind != "vector":
            self.kind = "words" if self.kind in ("text", "bone", "color") else "json"
        self.required = schema.get("required", ())
        self.children = {key: Field((*path, key), child) for key, child in
                         (schema["properties"] if self.kind in ("object", "list") else {}).items()}

    def pointer(self, owner: Object) -> str:
        top, *rest = self.path
        index = [str(getattr(owner.flounce, f"{top}_index"))] if top in document.LISTS else []
        if self.path[:2] in INNER_LISTS and self.kind != "list":
            rest.insert(1, str(GROUPS[top].children[rest[0]].shown_index(owner)))
        return "/".join(("", top, *index, *rest))

    def shown_index(self, owner: Object) -> int:
        """Of an inner list, whose own property is the number of the item that it shows."""
        number: int = getattr(bpy.context.scene.flounce, self.identifier)
        return max(min(number, len(self.value(owner) or ())) - 1, 0)

    def value(self, owner: Object) -> Any:
        return document.value_at(owner, self.pointer(owner))

    def store(self, owner: Object, value: Any) -> None:
        curve_editor.flush()
        editing.change(owner, {self.pointer(owner): value})

    def is_in_world(self, owner: Object) -> bool:
        if self.path[0] == "effects" and self.key in EMITTER_VECTORS:
            beside = self.pointer(owner).rpartition("/")[0]
            return not document.written_at(owner, f"{beside}/bone")
        return self.key in animatable.WORLD_VECTORS

    def leaves(self) -> list[Field]:
        inner = [leaf for child in self.children.values() for leaf in child.leaves()]
        return inner if self.kind == "object" else [self, *inner]


def description_of(field: Field) -> str:
    unit = field.schema.get("x-unit")
    return str(field.schema["description"]).rstrip(".") + (f" ({unit})" if unit else "")


def make_property(field: Field, make: Any, show: Callable[[Object, Any], Any],
                  take: Callable[[Object, Any], Any], **options: Any) -> Any:
    def read(_: PropertyGroup) -> Any:
        owner = owner_in(bpy.context)
        return show(owner, owner and field.value(owner))

    def write(_: PropertyGroup, value: Any) -> None:
        if owner := owner_in(bpy.context):
            try:
                field.store(owner, take(owner, value))
            except (flounce.Error, ValueError) as error:
                owner.flounce.problem = str(error)

    return make(name=field.label, description=description_of(field), get=read, set=write,
                options=set(), **options)


def number_options(field: Field) -> dict[str, Any]:
    limits = plain_schema(field.schema)
    is_share = (limits["minimum"], limits["maximum"]) == (0, 1)
    return {"min": limits["minimum"], "max": min(limits["maximum"], 1e30),
            "step": 100 if field.schema.get("x-unit") == "degrees" else 1, "precision": 3,
            "subtype": "FACTOR" if is_share else "NONE"}


def number_property(field: Field) -> Any:
    return make_property(
        field, props.FloatProperty, lambda _, value: float(document.plain_value(value) or 0),
        lambda owner, value: document.with_value(field.value(owner), rounded(value)),
        **number_options(field))


def integer_property(field: Field) -> Any:
    return make_property(field, props.IntProperty,
                         lambda _, value: min(int(value or 0), LARGEST_INTEGER),
                         lambda _, value: value, min=int(field.schema["minimum"]),
                         max=min(int(field.schema["maximum"]), LARGEST_INTEGER))


def vector_property(field: Field) -> Any:
    flip = -1 if plain_schema(field.schema)["minimum"] < 0 else 1

    def show(owner: Object, value: Any) -> list[float]:
        x, y, z = document.plain_value(value) or (0, 0, 0)
        return [x, flip * z + 0.0, y] if value and field.is_in_world(owner) else [x, y, z]

    def take(owner: Object, value: Any) -> list[float]:
        x, y, z = value
        return list(map(rounded, (x, z, flip * y) if field.is_in_world(owner) else (x, y, z)))

    return make_property(field, props.FloatVectorProperty, show, take, subtype="XYZ", precision=3)


def choices_of(field: Field) -> list[tuple[str, str, str]]:
    details = field.schema["x-choices"]
    return [(name, name.title(), details[name].get("description", "").rstrip("."))
            for name in field.schema["enum"]]


def choice_property(field: Field) -> Any:
    names = field.schema["enum"]
    return make_property(field, props.EnumProperty,
                         lambda _, value: names.index(value) if value in names else 0,
                         lambda _, index: names[index], items=choices_of(field))


def color_property(field: Field) -> Any:
    return make_property(field, props.FloatVectorProperty,
                         lambda _, value: linear_color(value or [0, 0, 0]),
                         lambda _, value: list(map(rounded, value)),
                         subtype="COLOR", size=4, min=0, soft_max=1)


def boolean_property(field: Field) -> Any:
    return make_property(field, props.BoolProperty, lambda _, value: bool(value),
                         lambda _, value: value)


def text_property(field: Field) -> Any:
    return make_property(field, props.StringProperty, lambda _, value: value or "",
                         lambda _, text: text or None)


def words_property(field: Field) -> Any:
    return make_property(
        field, props.StringProperty, lambda _, value: ", ".join(map(str, value or ())),
        lambda _, text: [word.strip() for word in text.split(",") if word.strip()] or None)


def json_property(field: Field) -> Any:
    def show(owner: Object, value: Any) -> str:
        written = value and document.written_at(owner, field.pointer(owner))
        return json.dumps(written, ensure_ascii=False) if written else ""

    return make_property(field, props.StringProperty, show,
                         lambda _, text: json.loads(text or "null"))


def list_property(field: Field) -> Any:
    return props.IntProperty(name="Show", description=f"Which of the {field.key} is shown",
                             min=1, default=1, options=set())


MAKERS = {"number": number_property, "curved": number_property, "keys": number_property,
          "integer": integer_property, "vector": vector_property, "choice": choice_property,
          "color": color_property, "boolean": boolean_property, "text": text_property,
          "bone": text_property, "words": words_property, "json": json_property,
          "list": list_property}

GROUPS = {name: Field((name,), animatable.SCHEMA[name])
          for name in (*document.LISTS, "wind", "simulation", "bake")}
PIN = Field(("pins",), animatable.SCHEMA["chains"]["items"]["properties"]["pins"])


def properties() -> dict[str, Any]:
    return {field.identifier: MAKERS[field.kind](field)
            for group in GROUPS.values() for field in group.leaves()}


def animatable_property(field: Field, name: str) -> Any:
    def update(group: PropertyGroup, _: Context) -> None:
        owner = group.id_data
        try:
            if edit := animatable.edit_of(group, name):
                curve_editor.flush()
                editing.change(owner, edit)
        except flounce.Error as error:
            owner.flounce.problem, owner.flounce.mirrored = str(error), ""

    options = {"name": field.label, "description": description_of(field), "update": update,
               "override": {"LIBRARY_OVERRIDABLE"}}
    default = animatable.Setting("", "/".join(field.path)).to_blender(field.schema.get("default"))
    if field.kind == "vector":
        return props.FloatVectorProperty(default=default or (0, 0, 0), subtype="XYZ", precision=3,
                                         **options)
    return props.FloatProperty(default=default or 0, **number_options(field), **options)


def animatable_properties(kind: str) -> dict[str, Any]:
    return {name: animatable_property(field, name) for field in GROUPS.get(kind, PIN).leaves()
            if (name := "_".join(field.path[1:])) in animatable.PROPERTIES[kind]}
