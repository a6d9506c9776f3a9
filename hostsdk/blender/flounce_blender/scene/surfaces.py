"""The meshes of a character as an asset, for set-up and for dissolves."""
from __future__ import annotations

from typing import Iterator, NamedTuple

import bpy
import numpy
from bpy.types import Image, Material, Mesh, Object

from .. import flounce
from .shape_keys import ShapeKeys
from .skeleton import Skeleton
from .transforms import Array, read_array

LARGEST_TEXTURE = 512


class Piece(NamedTuple):
    """One of the asset's meshes: its object, and the object's vertex for each of its own."""
    source: Object
    vertices: Array


def carrier_of(item: Object) -> Object:
    """The armature that moves an object, or else the object itself."""
    armature = item.find_armature() if item.type == "MESH" else None
    if armature:
        return armature
    return item.parent if item.parent and item.parent.type == "ARMATURE" else item


def skins_of(owner: Object) -> list[Object]:
    return [item for item in bpy.context.view_layer.objects
            if item.type == "MESH" and carrier_of(item) == owner and not item.flounce.owner
            and not item.hide_render and not item.hide_viewport]


def rest_meshes(owner: Object, skins: list[Object]) -> dict[Object, tuple[Mesh, Array]]:
    """A copy of each skin at rest, with its modifiers, and its matrix in the owner's space."""
    position = owner.data.pose_position if owner.pose else None
    if position:
        owner.data.pose_position = "REST"
    depsgraph = bpy.context.evaluated_depsgraph_get()
    to_owner = owner.matrix_world.inverted_safe()
    found = {item: (bpy.data.meshes.new_from_object(
        item.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph),
        numpy.array(to_owner @ item.matrix_world, "f")) for item in skins}
    if position:
        owner.data.pose_position = position
    return found


def weights_of(item: Object, mesh: Mesh, joints: dict[str, int], rigid: int) -> tuple[Array, Array]:
    """The joints of each vertex, and their shares. One with no weight is on the joint `rigid`."""
    groups = item.vertex_groups if item.find_armature() else ()
    bones = {group.index: joints[group.name] for group in groups if group.name in joints}
    rows = [[(bones[entry.group], entry.weight) for entry in vertex.groups
             if entry.group in bones and entry.weight > 0] or [(rigid, 1)]
            for vertex in mesh.vertices]
    width = max(map(len, rows), default=1)
    table = numpy.array([row + [(0, 0)] * (width - len(row)) for row in rows], "f")
    table = table.reshape(-1, width, 2)
    return table[..., 0].astype("I"), table[..., 1] / table[..., 1].sum(axis=1, keepdims=True)


def influences(skeleton: Skeleton, item: Object, mesh: Mesh) -> tuple[Array, Array]:
    """A vertex with no weight follows its object's parent."""
    parent = skeleton.indices.get(item.parent_bone, 0) if item.parent_type == "BONE" else 0
    return weights_of(item, mesh, skeleton.indices, parent)


def texture_of(image: Image) -> flounce.Texture:
    """Particles take only a colour from it, so a coarse copy does."""
    width, height = image.size
    pixels = numpy.empty(width * height * 4, "f")
    image.pixels.foreach_get(pixels)
    step = -(-max(width, height) // LARGEST_TEXTURE)
    pixels = pixels.reshape(height, width, 4)[::-step, ::step].clip(0, 1)
    if image.is_float:
        pixels[..., :3] **= 1 / 2.2
    return flounce.Texture(numpy.ascontiguousarray(pixels * 255 + 0.5, "B"), pixels.shape[1],
                           pixels.shape[0], image.name)


def base_color(material: Material) -> tuple[tuple[float, ...], Image | None]:
    """The colour of its shader, or the nearest image that feeds it."""
    has_nodes = bpy.app.version >= (5, 0, 0) or material.use_nodes
    nodes = material.node_tree.nodes if has_nodes and material.node_tree else ()
    sockets = [node.inputs[0] for node in nodes
               if node.type in ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")]
    color = sockets[0].default_value if sockets else material.diffuse_color
    for socket in sockets:
        for node in (link.from_node for link in socket.links if link.is_valid):
            if node.type == "TEX_IMAGE" and node.image and node.image.size[0]:
                return (1, 1, 1, 1), node.image
            sockets += node.inputs
    return tuple(color), None


class Surfaces:
    """`pieces` is indexed as `asset.meshes`. Use it in a `with`, which frees `meshes`."""

    def __init__(self, skeleton: Skeleton, shapes: ShapeKeys | None = None) -> None:
        self._skeleton, self._shapes = skeleton, shapes
        self._materials: dict[Material, flounce.Material] = {}
        self._textures: list[flounce.Texture] = []
        self.pieces: list[Piece] = []
        self.meshes = rest_meshes(skeleton.owner, skins_of(skeleton.owner))
        meshes = [piece for item, (mesh, matrix) in self.meshes.items() if mesh.polygons
                  for piece in self._split(item, mesh, matrix)]
        self.asset = flounce.Asset(skeleton.rig, meshes=meshes, textures=self._textures,
                                   materials=list(self._materials.values()))

    def __enter__(self) -> Surfaces:
        return self

    def __exit__(self, *_: object) -> None:
        bpy.data.batch_remove([mesh for mesh, _ in self.meshes.values() if not mesh.users])

    def _split(self, item: Object, mesh: Mesh, matrix: Array) -> Iterator[flounce.Mesh]:
        """One mesh for each material, with a vertex for each pair of position and UV."""
        mesh.calc_loop_triangles()
        positions = read_array(mesh.vertices, "co", "f", 3) @ matrix[:3, :3].T + matrix[:3, 3]
        targets = self._morph_targets(item, mesh, matrix)
        joints, weights = influences(self._skeleton, item, mesh)
        inverse_binds = numpy.linalg.inv(self._skeleton.rest_matrices[1:len(self._skeleton.bones)])
        inverse_binds = numpy.concatenate((numpy.identity(4, "f")[None], inverse_binds))
        corners = numpy.zeros((len(mesh.loops), 3))
        corners[:, 0] = read_array(mesh.loops, "vertex_index", "i")
        if mesh.uv_layers.active:
            corners[:, 1:] = read_array(mesh.uv_layers.active.data, "uv", "f", 2) * (1, -1) + (0, 1)
        triangles = read_array(mesh.loop_triangles, "loops", "i", 3)
        slots = read_array(mesh.loop_triangles, "material_index", "i")
        for slot in numpy.unique(slots).tolist():
            rows, indices = numpy.unique(corners[triangles[slots == slot].ravel()], axis=0,
                                         return_inverse=True)
            vertices = rows[:, 0].astype("i")
            material = item.material_slots[slot].material if slot < len(mesh.materials) else None
            self.pieces.append(Piece(item, vertices))
            yield flounce.Mesh(positions[vertices], indices.astype("I"), item.name,
                               material=self._material_index(material),
                               uvs=numpy.ascontiguousarray(rows[:, 1:], "f"),
                               joint_bones=range(len(inverse_binds)), inverse_binds=inverse_binds,
                               joints=joints[vertices], weights=weights[vertices],
                               morph_positions=None if targets is None
                               else targets.take(vertices, axis=1))

    def _morph_targets(self, item: Object, mesh: Mesh, matrix: Array) -> Array | None:
        """Shape keys do not fit a mesh whose modifiers have added or removed vertices."""
        fits = len(mesh.vertices) == len(item.data.vertices)
        targets = self._shapes.targets(item) if self._shapes and fits else None
        return None if targets is None else targets @ matrix[:3, :3].T

    def _material_index(self, material: Material | None) -> int:
        if not material:
            return -1
        if material not in self._materials:
            color, image = base_color(material)
            self._materials[material] = flounce.Material(
                color, len(self._textures) if image else -1, name=material.name)
            self._textures += [texture_of(image)] if image else []
        return list(self._materials).index(material)
