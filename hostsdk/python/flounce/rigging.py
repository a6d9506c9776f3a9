"""Bones and weights for garments that have none."""
from __future__ import annotations

from ctypes import addressof, c_char_p
from typing import Mapping, Sequence

from .abi import structs
from .abi.buffers import array_of, borrow
from .abi.calls import PathLike, Progress, Reference, call, decode, encode, watching
from .asset import Asset


class Rigged:
    """`asset` is the character with its new bones, whose indices are `bones`.

    `lengths` has the length of each along its own +Y, and `explanation` says what was added.
    """

    def __init__(self, source: Asset, handle: Reference) -> None:
        desc = structs.RiggedDesc()
        call(source.context.api.rigging.describe, handle, desc)
        self.handle = handle
        self.asset = Asset.adopt(source.context, Reference(None, handle, address=desc.asset))
        self.bones = range(desc.first_bone, len(self.asset.rig))
        self.lengths = borrow(handle, desc.lengths, "f", len(self.bones))
        self.explanation = decode(desc.explanation)

    def write(self, path: PathLike) -> None:
        """Writes the character. glTF, VRM and FBX sources are patched."""
        call(self.asset.context.api.rigging.write, self.handle, encode(path))


def mark_vertices(asset: Asset, selection: Mapping[int, Sequence[int]]) -> list[bytes | None]:
    marks: list[bytes | None] = [None] * len(asset.meshes)
    for mesh, vertices in selection.items():
        chosen = bytearray(len(asset.meshes[mesh].positions))
        for vertex in vertices:
            chosen[vertex] = 1
        marks[mesh] = bytes(chosen)
    return marks


def rig_garments(asset: Asset, *, meshes: Sequence[str] = (), materials: Sequence[str] = (),
                 selection: Mapping[int, Sequence[int]] | None = None, bones: int = 48,
                 progress: Progress = None) -> Rigged:
    """Adds at most `bones` bones to the skirts, capes, hair and tails that have none.

    They are found by their shape, unless some are chosen: by the names of `meshes` or `materials`,
    or by a `selection` of vertices for each index of a mesh.
    """
    if not 2 <= bones <= 1024:
        raise ValueError(f"bones must be from 2 to 1024, not {bones}")
    names = [array_of(c_char_p, list(map(encode, [given] if isinstance(given, str) else given)))
             for given in (meshes, materials)]
    marks = array_of(c_char_p, mark_vertices(asset, selection or {}))
    desc = structs.RiggingDesc(bone_budget=bones, mesh_count=len(names[0]),
                               material_count=len(names[1]), meshes=addressof(names[0]),
                               materials=addressof(names[1]),
                               selection=None if selection is None else addressof(marks))
    table = asset.context.api.rigging
    with watching(progress) as watch:
        handle = asset.context.create(table, table.add_bones, asset.handle, desc, watch)
    return Rigged(asset, handle)
