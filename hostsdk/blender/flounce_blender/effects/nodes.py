"""Helpers that build node trees, on Blender 3.4 and later."""
from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Material, Node, NodeSocket, NodeTree

SPACING = 220


def socket(sockets: Any, key: str | int) -> NodeSocket:
    """In Blender 3 a node has a socket of each name for each type, of which one is enabled."""
    enabled = [found for found in sockets if found.enabled]
    return enabled[key] if isinstance(key, int) else next(
        found for found in enabled if found.name == key)


class Builder:
    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree
        self._count = 0

    def add(self, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Node:
        """An input is a value, a socket, or a node for its first output."""
        node = self.tree.nodes.new(kind)
        node.location = (SPACING * (self._count // 3), -600 - SPACING * (self._count % 3))
        self._count += 1
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            self.connect(value, socket(node.inputs, key))
        return node

    def connect(self, value: Any, target: NodeSocket) -> None:
        value = socket(value.outputs, 0) if isinstance(value, Node) else value
        if isinstance(value, NodeSocket):
            self.tree.links.new(value, target)
        else:
            target.default_value = value

    def math(self, operation: str, *values: Any, clamp: bool = False) -> Node:
        return self.add("ShaderNodeMath", dict(enumerate(values)), operation=operation,
                        use_clamp=clamp)

    def number(self, attribute_name: str) -> NodeSocket:
        """In a shader. Blender 5 renames the socket."""
        return self.add("ShaderNodeAttribute", attribute_name=attribute_name).outputs[2]


def see_through_shader(material: Material, method: str) -> Builder:
    """From Blender 4.2 every material can be seen through, and from 5 every one has nodes."""
    if bpy.app.version < (5, 0, 0):
        material.use_nodes = True
    for setting in ("blend_method", "shadow_method") if bpy.app.version < (4, 2, 0) else ():
        if getattr(material, setting) == "OPAQUE":
            setattr(material, setting, method)
    return Builder(material.node_tree)


def geometry_group(name: str) -> Builder:
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    if hasattr(tree, "interface"):
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    return Builder(tree)
