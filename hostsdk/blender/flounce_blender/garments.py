"""Gives bones and weights to the garments that have none."""
from __future__ import annotations

import contextlib
from typing import Iterator

import bpy
import numpy
from bpy.types import Object
from mathutils import Matrix

from . import document, editing, flounce
from .scene.skeleton import Skeleton
from .scene.surfaces import Piece, Surfaces, skins_of
from .scene.transforms import Array, read_array

# These make geometry that has no vertices of its own to weight.
COPYING_MODIFIERS = ("MIRROR", "ARRAY")


def copies_itself(item: Object) -> bool:
    return any(modifier.type in COPYING_MODIFIERS and modifier.show_viewport
               for modifier in item.modifiers)


@contextlib.contextmanager
def own_vertices(owner: Object) -> Iterator[None]:
    """Turns off the modifiers that would give a mesh other vertices than those it stores."""
    shown = [modifier for item in skins_of(owner) if not copies_itself(item) and not item.library
             for modifier in item.modifiers if modifier.show_viewport]
    for modifier in shown:
        modifier.show_viewport = False
    try:
        yield
    finally:
        for modifier in shown:
            modifier.show_viewport = True


def check_editable(item: Object) -> None:
    if item.library or item.data.library or item.data.users - item.data.use_fake_user > 1:
        raise document.Refusal(f'"{item.name}" is linked or shares its mesh; make it local and '
                               "single-user first")
    if copies_itself(item):
        raise document.Refusal(f'Apply the Mirror or Array modifier of "{item.name}" first, as '
                               "each side needs weights of its own")


def add_bones(owner: Object, rigged: flounce.Rigged) -> None:
    rig = rigged.asset.rig
    matrices = numpy.asarray(rig.matrices(rig.rest_pose()), "d")
    to_armature = numpy.linalg.inv(matrices[0])
    bpy.context.view_layer.objects.active = owner
    bpy.ops.object.mode_set(mode="EDIT")
    # With X-Axis Mirror on, Blender would move a bone's twin too.
    is_mirrored, owner.data.use_mirror_x = owner.data.use_mirror_x, False
    for index, length in zip(rigged.bones, rigged.lengths):
        matrix = matrices[index] @ to_armature
        bone = owner.data.edit_bones.new(rig.names[index])
        bone.head, bone.tail = matrix[3, :3], matrix[3, :3] + length * matrix[1, :3]
        bone.align_roll(matrix[2, :3])
        bone.parent = owner.data.edit_bones.get(rig.names[rig.parents[index]])
    owner.data.use_mirror_x = is_mirrored
    bpy.ops.object.mode_set(mode="OBJECT")


def skin_rigid_mesh(owner: Object, item: Object, rest_matrix: Array) -> None:
    """It moves from its bone to the armature, and stays where it is at rest."""
    if item.parent_type == "BONE":
        group = item.vertex_groups.get(item.parent_bone) or item.vertex_groups.new(
            name=item.parent_bone)
        group.add(range(len(item.data.vertices)), 1, "REPLACE")
        item.parent_type = "OBJECT"
        item.matrix_parent_inverse = (Matrix(rest_matrix.tolist())
                                      @ item.matrix_basis.inverted_safe())
    item.modifiers.new("Armature", "ARMATURE").object = owner


def set_weights(piece: Piece, mesh: flounce.Mesh, rigged: flounce.Rigged) -> None:
    """Groups that are not those of bones are left alone."""
    item, names = piece.source, rigged.asset.rig.names
    bones = numpy.asarray(mesh.joint_bones)[numpy.asarray(mesh.joints)]
    weights = numpy.asarray(mesh.weights)
    changed = numpy.flatnonzero(((bones >= rigged.bones[0]) & (weights > 0)).any(axis=1))
    vertices = piece.vertices[changed].tolist()
    for group in item.vertex_groups:
        if group.name in names:
            group.remove(vertices)
    for vertex, *row in zip(vertices, bones[changed].tolist(), weights[changed].tolist()):
        for bone, weight in zip(*row):
            if weight > 0 and bone > 0:
                group = item.vertex_groups.get(names[bone]) or item.vertex_groups.new(
                    name=names[bone])
                group.add([vertex], weight, "REPLACE")


def set_up_chains(owner: Object, rigged: flounce.Rigged) -> None:
    """A recipe that has chains keeps them."""
    if not document.items(owner, "chains"):
        editing.set_up(owner)
        return
    rig = rigged.asset.rig
    roots = [rig.names[bone] for bone in rigged.bones if rig.parents[bone] not in rigged.bones]
    with Surfaces(Skeleton(owner)) as surfaces:
        editing.store(owner, flounce.setup(surfaces.asset, roots=roots,
                                           base=editing.current(owner)))


def selected_vertices(pieces: list[Piece], edited: list[Object]) -> dict[int, list[int]] | None:
    for item in edited:
        check_editable(item)
    return {index: numpy.flatnonzero(
        read_array(piece.source.data.vertices, "select", bool)[piece.vertices]).tolist()
        for index, piece in enumerate(pieces) if piece.source in edited} if edited else None


def rig(owner: Object, budget: int) -> str:
    """In a mesh's Edit Mode, rigs the selected vertices. Returns what was added."""
    if owner.data.library or not owner.visible_get():
        raise document.Refusal("The armature is hidden or linked, so it cannot be given bones")
    edited = [item for item in skins_of(owner) if item.mode == "EDIT"]
    if edited and not any(item.data.total_vert_sel for item in edited):
        raise document.Refusal("Select the garment's vertices, or leave Edit Mode")
    bpy.ops.object.mode_set(mode="OBJECT")
    with own_vertices(owner), Surfaces(Skeleton(owner)) as surfaces:
        rigged = flounce.rig_garments(surfaces.asset, bones=budget,
                                      selection=selected_vertices(surfaces.pieces, edited))
    changed = [(piece, after) for piece, before, after
               in zip(surfaces.pieces, surfaces.asset.meshes, rigged.asset.meshes)
               if len(after.joint_bones) > len(before.joint_bones)]
    for piece, _ in changed:
        check_editable(piece.source)
    add_bones(owner, rigged)
    for piece, mesh in changed:
        if not any(modifier.type == "ARMATURE" for modifier in piece.source.modifiers) and (
                piece.source.parent_type != "ARMATURE"):
            skin_rigid_mesh(owner, piece.source, surfaces.meshes[piece.source][1])
        set_weights(piece, mesh, rigged)
    set_up_chains(owner, rigged)
    return rigged.explanation.partition("\nWeighted")[0]
