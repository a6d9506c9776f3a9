"""A character's surfaces. flounce/asset.h says what each field means."""
from __future__ import annotations

from typing import NamedTuple, Sequence

from .abi import structs
from .abi.buffers import Span, Numbers, borrow
from .abi.calls import decode, encode
from .abi.constants import NONE


class Texture(NamedTuple):
    """`data` is sRGB RGBA bytes, top row first; or, with `width` 0, a PNG or JPEG file."""
    data: Numbers
    width: int = 0
    height: int = 0
    name: str = ""


class Material(NamedTuple):
    color: Sequence[float] = (0.8, 0.8, 0.8, 1)  # linear RGBA
    texture: int = NONE
    metallic: float = 0
    roughness: float = 0.5
    name: str = ""


class Mesh(NamedTuple):
    """Triangles of one material: rigid on `bone`, or skinned if it has `joint_bones`."""
    positions: Numbers
    indices: Numbers
    name: str = ""
    bone: int = 0
    material: int = NONE
    normals: Numbers = None
    uvs: Numbers = None
    colors: Numbers = None
    joint_bones: Numbers = None
    inverse_binds: Numbers = None
    joints: Numbers = None
    weights: Numbers = None
    morph_positions: Numbers = None


def array_layouts(desc: structs.Mesh) -> dict[str, tuple[str, int, int]]:
    """The type, rows and width of each of a mesh's arrays."""
    vertices = desc.vertex_count
    return {
        "positions": ("f", vertices, 3),
        "indices": ("I", desc.triangle_count, 3),
        "normals": ("f", vertices, 3),
        "uvs": ("f", vertices, 2),
        "colors": ("f", vertices, 4),
        "joint_bones": ("i", desc.joint_count, 1),
        "inverse_binds": ("f", desc.joint_count, 16),
        "joints": ("I", vertices, desc.influence_count),
        "weights": ("f", vertices, desc.influence_count),
        "morph_positions": ("f", desc.morph_count * vertices, 3),
    }


def describe_mesh(mesh: Mesh, held: list[Span]) -> structs.Mesh:
    def rows(name: str, code: str, width: int) -> int:
        values = getattr(mesh, name)
        return 0 if values is None else Span(name, values, code).rows(width)

    vertices = rows("positions", "f", 3)
    desc = structs.Mesh(name=encode(mesh.name), bone=mesh.bone, material=mesh.material,
                        vertex_count=vertices, triangle_count=rows("indices", "I", 3),
                        joint_count=rows("joint_bones", "i", 1),
                        influence_count=rows("weights", "f", vertices),
                        morph_count=rows("morph_positions", "f", 3 * vertices))
    for name, (code, count, width) in array_layouts(desc).items():
        if getattr(mesh, name) is not None:
            held.append(Span(name, getattr(mesh, name), code, count * width))
            setattr(desc, name, held[-1].address)
    return desc


def view_mesh(desc: structs.Mesh, owner: object) -> Mesh:
    arrays = {name: borrow(owner, getattr(desc, name), code, count, width)
              for name, (code, count, width) in array_layouts(desc).items()
              if name in ("positions", "indices") or (getattr(desc, name) and count * width)}
    return Mesh(name=decode(desc.name), bone=desc.bone, material=desc.material, **arrays)


def describe_material(material: Material) -> structs.Material:
    return structs.Material(name=encode(material.name), color=tuple(material.color),
                            metallic=material.metallic, roughness=material.roughness,
                            texture=material.texture, emission_texture=NONE)


def describe_texture(texture: Texture, held: list[Span]) -> structs.Texture:
    held.append(Span("data", texture.data, "B"))
    return structs.Texture(name=encode(texture.name), width=texture.width, height=texture.height,
                           bytes=held[-1].address, byte_count=held[-1].count)
