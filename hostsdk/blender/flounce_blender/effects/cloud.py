"""An effect as one object. Its mesh holds every frame's particles as vertices, one frame after
another, and geometry nodes pick the current frame's and give them their shape."""
from __future__ import annotations

from typing import Any

import bpy
import numpy
from bpy.types import Material, Mesh, Node, NodeTree, Object

from .. import flounce
from ..scene.transforms import Array, component_from_world, euler_angles
from .nodes import Builder, geometry_group, see_through_shader, socket

ATTRIBUTES = ("position", "rotation", "size", "color", "emission")
# Cycles keeps the plain name "color" for volumes.
COLOR = "particle_color"
VALUE_NAMES = {"INT": "value", "FLOAT": "value", "FLOAT_VECTOR": "vector", "FLOAT_COLOR": "color"}


def add_attribute(mesh: Mesh, name: str, kind: str, values: Array, domain: str = "POINT") -> None:
    """Values that are lacking at the end are zero."""
    data = mesh.attributes.new(name, kind, domain).data
    padded = numpy.zeros((len(data), *values.shape[1:]), "i" if kind == "INT" else "f")
    padded[:len(values)] = values
    data.foreach_set(VALUE_NAMES[kind], padded.ravel())


class Recording:
    def __init__(self, effect: flounce.Effect, settings: dict[str, Any]) -> None:
        self.effect = effect
        self.settings = settings
        self.counts: list[int] = []
        self.progress: list[float] = []
        self._frames: dict[str, list[Array]] = {name: [] for name in ATTRIBUTES}

    def add_frame(self) -> None:
        self.counts.append(len(self.effect))
        self.progress.append(self.effect.progress)
        for name, frames in self._frames.items():
            if self.counts[-1] and (name != "rotation" or self.effect.aspect):
                frames.append(numpy.asarray(self.effect[name]))

    def to_object(self, first_frame: int) -> Object:
        name = f"Flounce {self.effect.name}"
        item = bpy.data.objects.new(name, self._mesh(name))
        item.matrix_basis = component_from_world().inverted()
        if any(self.counts):
            item.data.materials.append(particle_material(name, self.settings))
            item.modifiers.new("Flounce", "NODES").node_group = player_nodes(
                item, first_frame, len(self.counts), self.effect.aspect)
        return item

    def _mesh(self, name: str) -> Mesh:
        """Vertex n also says where the particles of frame n start, and how many they are."""
        mesh = bpy.data.meshes.new(name)
        if not any(self.counts):
            return mesh
        values = {key: numpy.concatenate(frames) for key, frames in self._frames.items() if frames}
        mesh.vertices.add(max(sum(self.counts), len(self.counts)))
        mesh.vertices.foreach_set("co", numpy.resize(values["position"], 3 * len(mesh.vertices)))
        add_attribute(mesh, "count", "INT", numpy.array(self.counts))
        add_attribute(mesh, "first", "INT", numpy.cumsum(self.counts) - self.counts)
        add_attribute(mesh, "size", "FLOAT", values["size"])
        add_attribute(mesh, COLOR, "FLOAT_COLOR", values["color"])
        add_attribute(mesh, "emission", "FLOAT", values["emission"])
        if self.effect.aspect:
            add_attribute(mesh, "angles", "FLOAT_VECTOR", euler_angles(values["rotation"]))
        return mesh


def particle_material(name: str, settings: dict[str, Any]) -> Material:
    material = bpy.data.materials.new(name)
    nodes = see_through_shader(material, "HASHED")
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    color = nodes.add("ShaderNodeAttribute", attribute_name=COLOR)
    inputs = {
        "Base Color": color,
        "Alpha": color.outputs["Alpha"],
        "Metallic": settings["metallic"],
        "Roughness": 1 - settings["smoothness"],
        "Emission" if "Emission" in shader.inputs else "Emission Color": color,
        "Emission Strength": nodes.number("emission")}
    for key, value in inputs.items():
        nodes.connect(value, shader.inputs[key])
    return material


def particle_shape(nodes: Builder, aspect: float) -> Node:
    if not aspect:
        ball = nodes.add("GeometryNodeMeshIcoSphere", {"Radius": 0.5, "Subdivisions": 1})
        return nodes.add("GeometryNodeSetShadeSmooth", {0: ball})
    return nodes.add("GeometryNodeMeshCube", {"Size": (aspect, 0, 1), "Vertices Y": 1})


def player_nodes(item: Object, first_frame: int, frame_count: int, aspect: float) -> NodeTree:
    nodes = geometry_group(item.name)
    stored = nodes.add("NodeGroupInput")

    def sample(name: str, kind: str, index: Node) -> Node:
        value = nodes.add("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)
        return nodes.add("GeometryNodeSampleIndex", {0: stored, "Value": value, "Index": index},
                         data_type=kind, clamp=True)

    now = nodes.add("GeometryNodeInputSceneTime").outputs["Frame"]
    frame = nodes.math("ROUND", nodes.math("SUBTRACT", now, first_frame))
    has_begun = nodes.math("GREATER_THAN", frame, -1)
    frame = nodes.math("MINIMUM", frame, frame_count - 1)
    index = nodes.math("ADD", sample("first", "INT", frame), nodes.add("GeometryNodeInputIndex"))
    points = nodes.add("GeometryNodePoints", {
        "Count": nodes.math("MULTIPLY", sample("count", "INT", frame), has_begun),
        "Position": sample("position", "FLOAT_VECTOR", index)})
    for name, kind in ((COLOR, "FLOAT_COLOR"), ("emission", "FLOAT")):
        points = nodes.add("GeometryNodeStoreNamedAttribute",
                           {0: points, "Name": name, "Value": sample(name, kind, index)},
                           data_type=kind)
    instances = nodes.add("GeometryNodeInstanceOnPoints", {
        "Points": points, "Instance": particle_shape(nodes, aspect),
        "Scale": sample("size", "FLOAT", index)})
    if aspect:
        nodes.connect(sample("angles", "FLOAT_VECTOR", index), socket(instances.inputs, "Rotation"))
    solid = nodes.add("GeometryNodeRealizeInstances", {0: instances})
    nodes.add("NodeGroupOutput", {0: nodes.add(
        "GeometryNodeSetMaterial", {0: solid, "Material": item.data.materials[0]})})
    return nodes.tree
