"""The vanishing surface: a copy of each skin, whose materials are cut away by the field."""
from __future__ import annotations

import bpy
import numpy
from bpy.types import Material, Node, Object

from ..colors import linear_color
from ..scene.actions import active_action, active_curves, active_slot, assign
from ..scene.surfaces import Surfaces
from ..scene.transforms import Array, read_array
from .cloud import Recording, add_attribute
from .nodes import Builder, geometry_group, see_through_shader

# Cycles draws black where a ray meets more vanished layers than its limit, which starts at 8.
TRANSPARENT_BOUNCES = 64


def fields_of(surfaces: Surfaces, recording: Recording) -> dict[Object, Array]:
    """The field at each vertex, for the objects that dissolve."""
    fields = {item: numpy.ones(len(mesh.vertices), "f")
              for item, (mesh, _) in surfaces.meshes.items()}
    for index, piece in enumerate(surfaces.pieces):
        fields[piece.source][piece.vertices] = numpy.asarray(recording.effect.field(index))
    return {item: field for item, field in fields.items() if (field < 1).any()}


def local_copy(item: Object) -> Object:
    """The copy of a library override is one too, and could not be changed freely."""
    if not item.override_library:
        return item.copy()
    copy = item.override_library.reference.copy()
    copy.parent = item.parent
    copy.matrix_parent_inverse, copy.matrix_basis = item.matrix_parent_inverse, item.matrix_basis
    for modifier in copy.modifiers:
        if hasattr(modifier, "object"):
            modifier.object = item.modifiers[modifier.name].object
    return copy


def copy_skin(surfaces: Surfaces, item: Object) -> Object:
    """Modifiers that change the vertices are applied, since the field is on their result."""
    copy = local_copy(item)
    copy.name = f"{item.name} dissolving"
    evaluated, _ = surfaces.meshes[item]
    if len(evaluated.vertices) == len(item.data.vertices):
        copy.data = item.data.copy()
    else:
        copy.data = evaluated
        for modifier in [found for found in copy.modifiers if found.type != "ARMATURE"]:
            copy.modifiers.remove(modifier)
    if not copy.material_slots:
        copy.data.materials.append(None)
    for slot in copy.material_slots:
        slot.material = slot.material.copy() if slot.material else bpy.data.materials.new(copy.name)
    return copy


def progress_node(nodes: Builder, progress: list[float], first_frame: int) -> Node:
    """It has a key wherever the progress changes its slope. At 1 all is gone."""
    node = nodes.add("ShaderNodeValue", label="Dissolve progress")
    bends = numpy.flatnonzero(abs(numpy.diff(progress, 2)) > 1e-6) + 1
    for frame in {0, len(progress) - 1, *bends.tolist()}:
        node.outputs[0].default_value = progress[frame] + 1e-4 * (progress[frame] >= 1)
        node.outputs[0].keyframe_insert("default_value", frame=first_frame + frame)
    for curve in active_curves(nodes.tree):
        if curve.data_path == node.outputs[0].path_from_id("default_value"):
            for key in curve.keyframe_points:
                key.interpolation = "LINEAR"
    return node


def cut_material(material: Material, name: str, recording: Recording, first_frame: int) -> None:
    nodes = see_through_shader(material, "CLIP")
    tree, settings = material.node_tree, recording.settings
    if action := active_action(tree):
        assign(tree, action.copy(), active_slot(tree))
    progress = progress_node(nodes, recording.progress, first_frame)
    field = nodes.number(name)
    ahead = nodes.math("SUBTRACT", field, progress)
    # The edge is no wider than what has gone, so that nothing glows before the start.
    width = nodes.math("MINIMUM", progress, settings["width"])
    edge = nodes.math("DIVIDE", nodes.math("SUBTRACT", width, ahead), settings["width"], clamp=True)
    glow = nodes.add("ShaderNodeEmission", {"Color": linear_color(settings["edge_color"]),
                                            "Strength": settings["edge_emission"]})
    clear = nodes.add("ShaderNodeBsdfTransparent")
    for output in [node for node in tree.nodes if node.type == "OUTPUT_MATERIAL"]:
        for source in [link.from_socket for link in output.inputs["Surface"].links]:
            lit = nodes.add("ShaderNodeMixShader", {0: edge, 1: source, 2: glow})
            nodes.connect(nodes.add("ShaderNodeMixShader", {
                0: nodes.math("LESS_THAN", ahead, 0), 1: lit, 2: clear}), output.inputs["Surface"])


def cut_faces(copy: Object, name: str, field: Array, recording: Recording,
              first_frame: int) -> None:
    """Solid shading shows no materials, so the viewport also drops the faces that are gone."""
    mesh = copy.data
    highest = numpy.maximum.reduceat(field[read_array(mesh.loops, "vertex_index", "i")],
                                     read_array(mesh.polygons, "loop_start", "i"))
    add_attribute(mesh, f"{name}_face", "FLOAT", highest, "FACE")
    nodes = geometry_group(copy.name)
    value = nodes.add("GeometryNodeInputNamedAttribute", {"Name": f"{name}_face"})
    is_gone = nodes.math("LESS_THAN", value, progress_node(nodes, recording.progress, first_frame))
    nodes.add("NodeGroupOutput", {0: nodes.add(
        "GeometryNodeDeleteGeometry", {0: nodes.add("NodeGroupInput"), "Selection": is_gone},
        domain="FACE")})
    modifier = copy.modifiers.new("Flounce", "NODES")
    modifier.node_group = nodes.tree
    modifier.show_render = False


def dissolving_copies(surfaces: Surfaces, recordings: list[Recording],
                      first_frame: int) -> dict[Object, Object]:
    """The copy that stands in for each skin."""
    copies: dict[Object, Object] = {}
    for index, recording in enumerate(recordings):
        name = f"flounce_field_{index}"
        for item, field in fields_of(surfaces, recording).items():
            copy = copies[item] = copies.get(item) or copy_skin(surfaces, item)
            add_attribute(copy.data, name, "FLOAT", field)
            cut_faces(copy, name, field, recording, first_frame)
            for slot in copy.material_slots:
                cut_material(slot.material, name, recording, first_frame)
    cycles = getattr(bpy.context.scene, "cycles", None)
    if copies and cycles:
        cycles.transparent_max_bounces = max(cycles.transparent_max_bounces, TRANSPARENT_BOUNCES)
    return copies
