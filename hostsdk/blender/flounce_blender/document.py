"""The recipe that an object keeps, as JSON in the .blend file."""
from __future__ import annotations

import functools
import json
from typing import Any

import bpy
from bpy.types import Object

from . import flounce

LISTS = ("chains", "links", "colliders", "effects")


class Refusal(Exception):
    """An error for the artist: what cannot be done, and what to do instead."""


@functools.lru_cache(maxsize=16)
def parse(text: str, commented: str, path: str) -> flounce.Recipe:
    """The stored text with comments is ignored once a script has set other JSON."""
    name = path or "Recipe"
    recipe = flounce.Recipe.from_text(text or "{}", name=name)
    if commented:
        with_comments = flounce.Recipe.from_text(commented, name=name)
        return with_comments if with_comments.to_dict() == recipe.to_dict() else recipe
    return recipe


@functools.lru_cache(maxsize=4096)
def look_up(recipe: flounce.Recipe, pointer: str) -> Any:
    try:
        return recipe.get(pointer)
    except flounce.Error:
        return None


def read(owner: Object) -> flounce.Recipe:
    settings = owner.flounce
    return parse(settings.recipe, settings.commented, bpy.path.abspath(settings.path))


def value_at(owner: Object, pointer: str) -> Any:
    """The value in force; None if there is none, or it follows the rig's size."""
    return look_up(read(owner), pointer)


def written_at(owner: Object, pointer: str) -> Any:
    """What the recipe itself says, with no defaults; None if it says nothing."""
    value = json.loads(owner.flounce.recipe or "{}")
    try:
        for key in pointer.split("/")[1:]:
            value = value[int(key) if isinstance(value, list) else key]
    except LookupError:
        return None
    return value


def plain_value(setting: Any) -> Any:
    """Its number or vector, without any curve. Of keys, it is the first."""
    value = setting.get("value") if isinstance(setting, dict) else setting
    return value[0][1] if keys_of(value) else value


def keys_of(setting: Any) -> list[Any]:
    """Its keys over time, if it has any."""
    value = setting.get("value") if isinstance(setting, dict) else setting
    return value if isinstance(value, list) and value and isinstance(value[0], list) else []


def with_value(setting: Any, value: Any) -> Any:
    """It keeps its curve."""
    return {**setting, "value": value} if isinstance(setting, dict) else value


def rounded(value: float) -> float:
    """Blender's floats would write 0.1 as 0.10000000149."""
    return float(f"{value:.6g}") + 0


def items(owner: Object, name: str) -> list[dict[str, Any]]:
    return written_at(owner, f"/{name}") or []


def write(owner: Object, recipe: flounce.Recipe) -> None:
    settings = owner.flounce
    plain, commented = recipe.to_json(), recipe.to_text()
    settings.recipe, settings.commented = plain, "" if commented == plain else commented
    settings.problem = ""
    for name in LISTS:
        last = max(len(items(owner, name)) - 1, 0)
        if getattr(settings, f"{name}_index") > last:
            setattr(settings, f"{name}_index", last)


def label_of(item: dict[str, Any]) -> str:
    """Of a chain, a collider, an effect, a link or a pin."""
    for key in ("name", "root", "type", "shape"):
        if item.get(key):
            return str(item[key])
    if "chains" in item or "bones" in item:
        return ", ".join(item.get("chains") or item.get("bones") or ())
    return f"{item.get('joint') or 'The end'} to {item.get('bone') or 'its place'}"
