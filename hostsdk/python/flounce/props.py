"""Props whose meshes a host has in memory."""
from __future__ import annotations

from .abi.calls import Reference, encode
from .asset import Asset


class Prop:
    """While it lives, a `file` of this name in a recipe's props or partners means `asset`."""

    def __init__(self, name: str, asset: Asset) -> None:
        self.name, self.asset = name, asset
        table = asset.context.api.props
        self._handle: Reference | None = asset.context.create(table, table.provide, asset.handle,
                                                              encode(name))

    def close(self) -> None:
        """Frees the name. Solvers and bakes that were made with it keep its meshes."""
        self._handle = None

    def __enter__(self) -> Prop:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
