"""The objects of the scene that a character's chains meet. In its recipe they become `props`."""
from __future__ import annotations

import contextlib
import functools
import itertools
import json
from pathlib import PureWindowsPath
from typing import Any, Iterator

import bpy
from bpy.types import Depsgraph, Object, PropertyGroup

from . import animated_colliders, document, editing, flounce
from .scene import actions, held, obstacles
from .scene.transforms import Array

FILE_LISTS = ("props", "partners")
serial_numbers = itertools.count()


def entries_of(owner: Object) -> list[PropertyGroup]:
    """An object that was deleted from the scene lives on while an entry names it."""
    return [entry for entry in owner.flounce.meshes
            if entry.object and entry.object.name in bpy.context.scene.objects]


def can_collide(owner: Object, item: Object) -> bool:
    return bool(item != owner and not item.flounce.owner and obstacles.sources_of(item))


def add(owner: Object, objects: list[Object]) -> list[Object]:
    """Returns those that are new. One that another of them stands for is left out."""
    wanted = [item for item in objects if can_collide(owner, item)]
    if not wanted:
        raise document.Refusal("Select a mesh or another character, and then this character last")
    listed = [entry.object for entry in entries_of(owner)]
    covered = {source for item in (*listed, *wanted) for source in obstacles.sources_of(item)
               if source != item}
    added = [item for item in wanted if item not in covered and item not in listed]
    for item in added:
        owner.flounce.meshes.add().object = item
    return added


def garment_bones(armature: Object) -> set[str]:
    """Those that have yet to swing. As in the plugin, a chest is part of the body."""
    is_baked = any(map(held.plays_bake, actions.players_of(armature)))
    chains = [] if is_baked else document.items(armature, "chains")
    return {name for name, chain in editing.chains_by_bone(armature).items()
            if chains[chain].get("preset") != "chest"} if chains else set()


def is_of_files(pointer: str) -> bool:
    return pointer.split("/")[1:2] in ([name] for name in FILE_LISTS)


@functools.lru_cache(maxsize=16)
def without_files(recipe: flounce.Recipe) -> flounce.Recipe:
    """The add-on reads no model files, so the recipe's own props and partners are left out."""
    given = recipe.to_dict()
    edits: dict[str, Any] = {f"/{name}": None for name in FILE_LISTS if name in given}
    for index, override in enumerate(given.get("clips", ())):
        if any(map(is_of_files, override.get("set", ()))):
            edits[f"/clips/{index}/set"] = {pointer: value for pointer, value in
                                            override["set"].items() if not is_of_files(pointer)}
    return recipe.edit(edits)


def warn_of_files(owner: Object, recipe: flounce.Recipe) -> None:
    """An object with a prop's name is taken to stand for it."""
    listed = {entry.object.name.casefold() for entry in entries_of(owner)}
    for item in (item for name in FILE_LISTS for item in recipe.get(f"/{name}")):
        name = item.get("name") or PureWindowsPath(item["file"]).stem
        if name.casefold() not in listed:
            flounce.logger.warning(f"The recipe's {item['file']} is not read in Blender; import "
                                   f'it, call it "{name}", and add it under Mesh Colliders')


def provide(entry: PropertyGroup, asset: flounce.Asset) -> tuple[flounce.Prop, dict[str, Any]]:
    """The prop, and its item of a recipe. No two have the same file."""
    file = f"object {next(serial_numbers)}"
    return flounce.Prop(file, asset), {"file": file, **settings_of(entry)}


def settings_of(entry: PropertyGroup) -> dict[str, Any]:
    return {"name": entry.object.name, "friction": document.rounded(entry.friction)}


class Recording:
    """Of a character's mesh colliders, over the clips of a bake."""

    def __init__(self, owner: Object) -> None:
        self._entries = entries_of(owner)
        self._obstacles: list[obstacles.RecordedObstacle] = []

    @contextlib.contextmanager
    def evaluating(self) -> Iterator[None]:
        roots = [entry.object for entry in self._entries]
        needed = {*roots, *(item for root in roots for item in obstacles.sources_of(root))}
        with animated_colliders.evaluating(list(needed)):
            yield

    def begin(self, name: str, times: Array) -> None:
        """The scene is on the clip's first frame."""
        self._obstacles = self._obstacles or [
            obstacles.RecordedObstacle(entry.object, garment_bones) for entry in self._entries]
        for obstacle in self._obstacles:
            obstacle.begin(name, times)

    def add_frame(self, depsgraph: Depsgraph) -> None:
        for obstacle in self._obstacles:
            obstacle.add_frame(depsgraph)

    def added_to(self, recipe: flounce.Recipe, cleanup: contextlib.ExitStack) -> flounce.Recipe:
        """The result can be baked until the cleanup."""
        items = []
        for entry, obstacle in zip(self._entries, self._obstacles):
            if asset := obstacle.asset():
                prop, item = provide(entry, asset)
                cleanup.enter_context(prop)
                items.append(item)
            else:
                flounce.logger.warning(f'"{entry.object.name}" has no faces for chains to meet, '
                                       "apart from any that swing")
        return without_files(recipe).edit({"/props": items} if items else {})


class Follower:
    """Of one entry, in the live preview. A mesh with other faces becomes a new prop."""

    def __init__(self) -> None:
        self.watcher = obstacles.Watcher(garment_bones)
        self.obstacle: obstacles.LiveObstacle | None = None
        self.provided: tuple[flounce.Prop, dict[str, Any]] | None = None

    def look(self, entry: PropertyGroup,
             depsgraph: Depsgraph) -> tuple[dict[str, Any], dict[str, Any]] | None:
        """Its item of the recipe, and the arguments of `Solver.move_prop`."""
        seen = self.watcher.look(obstacles.sources_of(entry.object), depsgraph)
        if not seen:
            return None
        if not self.obstacle or not self.provided or self.obstacle.parts != list(seen):
            self.obstacle = obstacles.LiveObstacle(entry.object.name, seen)
            self.provided = provide(entry, self.obstacle.asset)
        return {**self.provided[1], **settings_of(entry)}, self.obstacle.state(seen)


class Live:
    """A character's mesh colliders, for its live solver."""

    def __init__(self) -> None:
        self._followers: dict[str, Follower] = {}
        self._states: list[dict[str, Any]] = []

    def added_to(self, recipe: flounce.Recipe, owner: Object,
                 depsgraph: Depsgraph) -> flounce.Recipe:
        """Looks at the objects. If only their poses have changed, it is the same recipe."""
        entries = {entry.object.name_full: entry for entry in entries_of(owner)}
        self._followers = {name: self._followers.get(name) or Follower() for name in entries}
        found = [seen for name, entry in entries.items()
                 if (seen := self._followers[name].look(entry, depsgraph))]
        self._states = [state for _, state in found]
        changes = json.dumps({"/props": [item for item, _ in found]})
        return animated_colliders.changed(recipe, changes) if found else recipe

    def move(self, solver: flounce.Solver) -> None:
        for index, state in enumerate(self._states):
            solver.move_prop(index, **state)

    def forget_edited(self, owner: Object, edited: list[Object]) -> None:
        """The vertices of a mesh that nothing deforms are read only once."""
        rigid = {item for item in edited if item.type == "MESH" and not obstacles.may_deform(item)}
        for entry in entries_of(owner) if rigid else ():
            if rigid.intersection(obstacles.sources_of(entry.object)):
                self._followers.pop(entry.object.name_full, None)
