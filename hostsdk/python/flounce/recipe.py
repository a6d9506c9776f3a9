"""Every setting of a bake. docs/recipe.md lists the keys."""
from __future__ import annotations

import json
import os
from typing import Any, Mapping, Union

from .abi.calls import PathLike, Reference, decode, encode
from .context import Context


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

    def for_clip(self, name: str) -> Recipe:
        """A copy with the overrides for that clip applied."""
        return self._derive(self._table.for_clip, encode(name))

    def get(self, pointer: str) -> Any:
        """The value in force, with defaults and presets. None if it follows the rig's size."""
        return json.loads(self.context.fetch(self._table.get, self.handle, encode(pointer)))

    def to_json(self) -> str:
        return decode(self.context.fetch(self._table.to_json, self.handle))

    def to_dict(self) -> dict[str, Any]:
        """Only what was set."""
        return dict(json.loads(self.to_json()))

    def save(self, path: PathLike) -> None:
        self.context.write_file(path, self.to_json().encode())

    def _derive(self, function: Any, *arguments: Any) -> Recipe:
        return self.adopt(self.context,
                          self.context.create(self._table, function, self.handle, *arguments))

    def __repr__(self) -> str:
        return f"Recipe({self.to_dict()})"


RecipeLike = Union[Recipe, Mapping[str, Any], PathLike]
