"""The numbers of chains, their pins and the wind as ordinary properties of their object, which can
be keyed and driven. The recipe holds each value that is not animated, and they mirror it."""
from __future__ import annotations

import contextlib
import re
from typing import Any, Iterator, NamedTuple

from bpy.types import Object, PropertyGroup

from . import document, flounce
from .scene import actions, fingerprints, slots

Keys = tuple[str, ...]
# The recipe has Y up. These keys are shown with Blender's Z up.
WORLD_VECTORS = ("gravity", "gravity_direction", "force", "wind", "velocity", "travel", "center",
                 "point")
DATA_PATH = re.compile(r"flounce\.(wind|chains\[.*\])\.\w+")


def keyable_in(schema: dict[str, Any], above: Keys = ()) -> Iterator[Keys]:
    for key, row in schema.get("properties", {}).items():
        yield from [(*above, key)] if row.get("x-keyed") else keyable_in(row, (*above, key))


SCHEMA = flounce.Recipe.schema()["properties"]
# For each kind of group, the keys that lead from its object in the recipe to each property.
PROPERTIES = {kind: {"_".join(keys): keys for keys in keyable_in(schema)} for kind, schema in (
    ("wind", SCHEMA["wind"]), ("chains", SCHEMA["chains"]["items"]),
    ("pins", SCHEMA["chains"]["items"]["properties"]["pins"]["items"]))}


class Setting(NamedTuple):
    data_path: str
    pointer: str

    def to_recipe(self, shown: Any) -> Any:
        if isinstance(shown, float):
            return document.rounded(shown)
        x, y, z = map(document.rounded, shown)
        return [x, z, -y + 0.0] if self._is_in_world() else [x, y, z]

    def to_blender(self, value: Any) -> Any:
        """Of keys in the recipe, it gives the first. None stays None."""
        value = document.plain_value(value)
        if isinstance(value, list) and self._is_in_world():
            return [value[0], -value[2] + 0.0, value[1]]
        return value

    def _is_in_world(self) -> bool:
        return self.pointer.rpartition("/")[2] in WORLD_VECTORS


def in_use(groups: Any) -> list[PropertyGroup]:
    return [group for group in groups if group.entry >= 0]


def groups_of(owner: Object) -> Iterator[tuple[PropertyGroup, str, str]]:
    """Each with its kind and its pointer."""
    yield owner.flounce.wind, "wind", "/wind"
    for chain in in_use(owner.flounce.chains):
        yield chain, "chains", f"/chains/{chain.entry}"
        for pin in in_use(chain.pins):
            yield pin, "pins", f"/chains/{chain.entry}/pins/{pin.entry}"


def settings_of(owner: Object) -> list[Setting]:
    return [Setting(f"{group.path_from_id()}.{name}", "/".join((pointer, *keys)))
            for group, kind, pointer in groups_of(owner) for name, keys in PROPERTIES[kind].items()]


def property_at(owner: Object, pointer: str) -> tuple[PropertyGroup, str] | None:
    for group, kind, start in groups_of(owner):
        name = pointer.removeprefix(f"{start}/").replace("/", "_")
        if name in PROPERTIES[kind]:
            return group, name
    return None


def animated_paths(owner: Object) -> set[str]:
    """Of the properties that a driver or a playing action sets."""
    drivers = owner.animation_data.drivers if owner.animation_data else ()
    curves = [curve for player in actions.players_of(owner)
              for curve in slots.curves_of(player.action, slots.played_by(player))]
    return {curve.data_path for curve in (*curves, *drivers)
            if DATA_PATH.fullmatch(curve.data_path) and not curve.mute}


def animated_settings(owner: Object) -> list[Setting]:
    mirror(owner)
    paths = animated_paths(owner)
    return [found for found in settings_of(owner) if found.data_path in paths] if paths else []


def find_groups(groups: Any, free: list[int], marks: list[dict[str, str]],
                places: dict[int, int]) -> None:
    """Gives each item with no place one of the `free` ones that has its name or its root."""
    for key in ("name", "root"):
        for entry, mark in enumerate(marks):
            same = [place for place in free if place not in places.values()
                    and getattr(groups[place], key) == mark[key]]
            if entry not in places and mark[key] and same:
                places[entry] = same[0]


def pair_items(groups: Any, items: list[dict[str, Any]]) -> None:
    """Of chains or of pins. Keys name a group by its index, so none is ever removed, and an item
    that comes back finds its own. A lone item that takes the place of another was renamed."""
    marks = [{"name": document.label_of(item), "root": item.get("root", "")} for item in items]
    used = [place for place, group in enumerate(groups) if group.entry >= 0]
    places: dict[int, int] = {}
    find_groups(groups, used, marks, places)
    lost = [place for place in used if place not in places.values()]
    if len(lost) == 1 and set(range(len(items))) - places.keys() == {groups[lost[0]].entry}:
        places[groups[lost[0]].entry] = lost[0]
    find_groups(groups, list(range(len(groups))), marks, places)
    for group in groups:
        group.entry = -1
    for entry, mark in enumerate(marks):
        group = groups[places[entry]] if entry in places else groups.add()
        group.entry, group.name, group.root = entry, mark["name"], mark["root"]


mirroring: list[Object] = []


def copy_values(owner: Object, animated: set[str]) -> None:
    chains = document.items(owner, "chains")
    pair_items(owner.flounce.chains, chains)
    for chain in in_use(owner.flounce.chains):
        pair_items(chain.pins, chains[chain.entry].get("pins") or [])
    recipe = document.read(owner)
    for group, kind, pointer in groups_of(owner):
        in_force = recipe.get(pointer)
        for name, keys in PROPERTIES[kind].items():
            setting = Setting(f"{group.path_from_id()}.{name}", "/".join((pointer, *keys)))
            value = in_force
            for key in keys:
                value = (value or {}).get(key)
            if setting.data_path in animated:
                continue
            if (shown := setting.to_blender(value)) is None:
                group.property_unset(name)
            elif setting.to_recipe(getattr(group, name)) != document.plain_value(value):
                setattr(group, name, shown)


def mirror(owner: Object) -> None:
    """Blender leaves a property at its last animated value, so this also follows the actions."""
    animated = animated_paths(owner)
    state = fingerprints.digest([owner.flounce.recipe, sorted(animated)])
    if owner.flounce.mirrored != state and not mirroring:
        with contextlib.ExitStack() as stack, contextlib.suppress(flounce.Error):
            mirroring.append(owner)
            stack.callback(mirroring.clear)
            document.read(owner)
            owner.flounce.mirrored = state
            copy_values(owner, animated)


def edit_of(group: PropertyGroup, name: str) -> dict[str, Any]:
    """What setting the property does to the recipe. An animated one keeps its value there, for the
    actions that do not key it."""
    owner, path = group.id_data, f"{group.path_from_id()}.{name}"
    if mirroring or path in animated_paths(owner):
        return {}
    return {setting.pointer: document.with_value(document.value_at(owner, setting.pointer),
                                                 setting.to_recipe(getattr(group, name)))
            for setting in settings_of(owner) if setting.data_path == path}
