"""Every setting of a bake. docs/recipe.md lists the keys."""
from __future__ import annotations

import json
import os
from ctypes import c_int32, c_uint32
from typing import Any, Mapping, Sequence, Union

from .abi.buffers import array_of
from .abi.calls import PathLike, Reference, call, decode, encode
from .abi.constants import NONE
from .clip import Clip
from .context import Context
from .rig import Rig


def to_json(value: object) -> bytes:
    """NumPy's and the hosts' own vectors and numbers are taken as lists and floats."""
    def plain(other: Any) -> object:
        if isinstance(other, Mapping):
            return dict(other)
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        return list(other) if hasattr(other, "__len__") else float(other)
    return json.dumps(value, default=plain, allow_nan=False).encode()


class Recipe:
    """Made from a mapping of settings, or from the path of a JSON file. It never changes.

    `name` starts the messages about a mapping, and files that it names are looked for beside it.
    """

    def __init__(self, source: Mapping[str, Any] | PathLike | None = None, *,
                 name: PathLike | None = None, context: Context | None = None) -> None:
        self.context = context = context or Context.default()
        self.explanation = ""  # what `setup` found, for people
        table = self._table = context.api.recipe
        if isinstance(source, (str, os.PathLike)):
            self.handle = context.create(table, table.load, context.handle, encode(source))
        else:
            text = to_json(source or {})
            self.handle = context.create(table, table.parse, context.handle, text, len(text),
                                         encode(name) if name else None)

    @classmethod
    def from_text(cls, text: str, *, name: PathLike | None = None,
                  context: Context | None = None) -> Recipe:
        """From the text of a recipe file, which may have comments."""
        context = context or Context.default()
        table, data = context.api.recipe, encode(text)
        return cls.adopt(context, context.create(table, table.parse, context.handle, data,
                                                 len(data), encode(name) if name else None))

    @classmethod
    def of(cls, source: RecipeLike, context: Context) -> Recipe:
        return source if isinstance(source, Recipe) else cls(source, context=context)

    @classmethod
    def adopt(cls, context: Context, handle: Reference, explanation: str = "") -> Recipe:
        recipe = cls.__new__(cls)
        recipe.context, recipe._table = context, context.api.recipe
        recipe.handle, recipe.explanation = handle, explanation
        return recipe

    @staticmethod
    def schema(context: Context | None = None) -> Any:
        """The JSON Schema of recipes, with each key's unit, default, range and help."""
        context = context or Context.default()
        return json.loads(context.fetch(context.api.recipe.schema, context.handle))

    def edit(self, changes: Mapping[str, Any]) -> Recipe:
        """A copy with values set by JSON pointer, in order: {"/chains/*/damping": 0.2}.

        In a list, "*" is every item and "-" appends. None removes a setting.
        """
        recipe = self
        for pointer, value in changes.items():
            recipe = recipe._derive(self._table.edit, encode(pointer),
                                    None if value is None else to_json(value))
        return recipe

    def change(self, changes: Mapping[str, Any], rig: Rig | None = None) -> Recipe:
        """As `edit`, and links and lists follow a chain or collider that is renamed or removed.

        Here and below, `rig` serves to match bones that are written as paths.
        """
        return self._derive(self.context.api.edit.change, rig.handle if rig else None,
                            to_json(changes))

    def remove(self, list_name: str, *items: int, rig: Rig | None = None) -> Recipe:
        """A copy without those items of a list, such as "chains", and all that refers to them."""
        return self._derive(self.context.api.edit.remove, rig.handle if rig else None,
                            encode(list_name), array_of(c_uint32, items), len(items))

    def duplicate(self, list_name: str, item: int) -> Recipe:
        """A copy in which the item comes twice, with the same name and overrides."""
        return self._derive(self.context.api.edit.duplicate, encode(list_name), item)

    def add_chain(self, rig: Rig, root: str, **settings: Any) -> Recipe:
        """The chain is cut out of one that holds it, and leaves out those below it."""
        return self._derive(self.context.api.edit.add_chain, rig.handle, rig.find(root),
                            to_json(settings))

    def toggle_exclusion(self, rig: Rig, bone: str) -> Recipe:
        """Cuts the bone and all below it out of its chain, or puts them back."""
        return self._derive(self.context.api.edit.toggle_exclusion, rig.handle, rig.find(bone))

    def link_chains(self, chains: Sequence[int]) -> Recipe:
        return self._derive(self.context.api.edit.link_chains, array_of(c_uint32, chains),
                            len(chains))

    def add_collider(self, rig: Rig, bone: str | None = None, **settings: Any) -> Recipe:
        """What `settings` leaves out is fitted to the bone. Chains with a list meet it too."""
        return self._derive(self.context.api.edit.add_collider, rig.handle,
                            NONE if bone is None else rig.find(bone), to_json(settings))

    def mirror_collider(self, rig: Rig, collider: int, mirrored: bool = True) -> Recipe:
        return self._derive(self.context.api.edit.mirror_collider, rig.handle, collider, mirrored)

    def take_setup(self, setup: Recipe, rig: Rig | None = None) -> Recipe:
        """A copy with the chains, colliders and links of `setup` in place of its own."""
        return self._derive(self.context.api.edit.take_setup, rig.handle if rig else None,
                            setup.handle)

    def bone_chains(self, rig: Rig) -> list[int]:
        """For each bone, the index of the chain that swings it, or -1."""
        chains = (c_int32 * len(rig))()
        call(self.context.api.edit.bone_chains, self.handle, rig.handle, chains)
        return list(chains)

    def for_clip(self, name: str | Clip) -> Recipe:
        """A copy with the overrides for that clip applied.

        Given the clip itself, it also counts times such as "20f" in that clip's frames.
        """
        if isinstance(name, Clip):
            return self._derive(self.context.api.timing.recipe_for_clip, name.handle)
        return self._derive(self._table.for_clip, encode(name))

    def unmatched_overrides(self, clip_names: Sequence[str]) -> list[str]:
        """The names of the per-clip overrides that are for none of those clips."""
        matches = self.context.api.playback.name_matches
        return [override["name"] for override in self.get("/clips") if not any(
            matches(encode(override["name"]), encode(name)) for name in clip_names)]

    def get(self, pointer: str) -> Any:
        """The value in force, with defaults and presets. None if it follows the rig's size."""
        return json.loads(self.context.fetch(self._table.get, self.handle, encode(pointer)))

    def to_json(self) -> str:
        return decode(self.context.fetch(self._table.to_json, self.handle))

    def to_dict(self) -> dict[str, Any]:
        """Only what was set."""
        return dict(json.loads(self.to_json()))

    def to_text(self) -> str:
        """As `to_json`, with the comments."""
        return decode(self.context.fetch(self.context.api.edit.to_text, self.handle))

    def save(self, path: PathLike) -> str | None:
        """Writes `to_text`. A file that would lose a comment is first copied; returns the copy."""
        backup = self.context.fetch(self.context.api.edit.save, self.handle, encode(path), 0)
        return os.fsdecode(backup) or None

    def _derive(self, function: Any, *arguments: Any) -> Recipe:
        return self.adopt(self.context,
                          self.context.create(self._table, function, self.handle, *arguments))

    def __repr__(self) -> str:
        return f"Recipe({self.to_dict()})"


RecipeLike = Union[Recipe, Mapping[str, Any], PathLike]
