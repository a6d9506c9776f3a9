"""A character: a rig with its meshes and clips."""
from __future__ import annotations

from ctypes import addressof, c_char_p, c_int32, c_void_p
from typing import Sequence

from .abi import structs
from .abi.buffers import Span, allocate, array_of, items_at, texts_at
from .abi.calls import PathLike, Progress, Reference, call, encode, watching
from .clip import Clip
from .context import Context
from .files import view_file
from .mesh import (Material, Mesh, Texture, describe_material, describe_mesh, describe_texture,
                   view_mesh)
from .rig import Rig


class Asset:
    """Made from a host's own arrays, or by `load`."""

    def __init__(self, rig: Rig, *, meshes: Sequence[Mesh] = (), clips: Sequence[Clip] = (),
                 materials: Sequence[Material] = (), textures: Sequence[Texture] = ()) -> None:
        held: list[Span] = []
        arrays = {
            "meshes": array_of(structs.Mesh, [describe_mesh(mesh, held) for mesh in meshes]),
            "materials": array_of(structs.Material, list(map(describe_material, materials))),
            "textures": array_of(structs.Texture,
                                 [describe_texture(texture, held) for texture in textures]),
            "clips": array_of(c_void_p, [clip.handle for clip in clips]),
        }
        desc = structs.AssetDesc(rig=rig.handle, mesh_count=len(meshes), clip_count=len(clips),
                                 material_count=len(materials), texture_count=len(textures),
                                 **{name: addressof(items) for name, items in arrays.items()})
        table = rig.context.api.asset
        self._describe(rig.context, rig.context.create(table, table.create, desc))

    @classmethod
    def adopt(cls, context: Context, handle: Reference) -> Asset:
        asset = cls.__new__(cls)
        asset._describe(context, handle)
        return asset

    def _describe(self, context: Context, handle: Reference) -> None:
        desc = structs.AssetDesc()
        call(context.api.asset.describe, handle, desc)
        clips = (c_void_p * desc.clip_count).from_address(desc.clips)[:] if desc.clips else []
        self.context = context
        self.handle = handle
        self.rig = Rig.adopt(context, Reference(None, handle, address=desc.rig))
        self.clips = tuple(Clip.adopt(self.rig, Reference(None, handle, address=address))
                           for address in clips)
        for clip in self.clips:
            clip.asset_handle = handle
        meshes = items_at(desc.meshes, structs.Mesh, desc.mesh_count)
        self.meshes = tuple(view_mesh(mesh, handle) for mesh in meshes)
        self.morph_count: int = sum(mesh.morph_count for mesh in meshes)
        self.warnings = texts_at(desc.warnings, desc.warning_count)
        self.files = tuple(map(view_file, items_at(desc.files, structs.File, desc.file_count)))

    def clip(self, name: str | Clip) -> Clip:
        """The clip of that name. The error suggests the nearest one."""
        if isinstance(name, Clip):
            return name
        index = c_int32()
        call(self.context.api.asset.find_clip, self.handle, encode(name), index)
        return self.clips[index.value]

    def deform(self, mesh: int, clip: str | Clip | None = None, time: float = 0) -> memoryview:
        """A mesh's morphed and skinned positions in component space; at rest with no clip."""
        positions = allocate("f", len(self.meshes[mesh].positions), 3)
        call(self.context.api.asset.deform, self.handle, mesh,
             None if clip is None else self.clip(clip).handle, time,
             Span("positions", positions, "f"), None)
        return positions

    def __repr__(self) -> str:
        return (f"<Asset {self.rig.name!r}: {len(self.rig)} bones, {len(self.meshes)} meshes, "
                f"{len(self.clips)} clips>")


def load(path: PathLike, *, folders: Sequence[PathLike] = (), timeout: float = 0,
         progress: Progress = None, context: Context | None = None) -> Asset:
    """Loads glTF, GLB, VRM, VRMA, FBX, DAE, BVH, PMX or VMD, converted to metres and Y up.

    The model may read files in `folders`, besides those below its own folder.
    """
    context = context or Context.default()
    texts = array_of(c_char_p, list(map(encode, folders)))
    desc = structs.LoadDesc(folder_count=len(texts), folders=addressof(texts), timeout=timeout)
    table = context.api.asset
    with watching(progress) as watch:
        handle = context.create(table, table.load, context.handle, encode(path), desc, watch)
    return Asset.adopt(context, handle)
