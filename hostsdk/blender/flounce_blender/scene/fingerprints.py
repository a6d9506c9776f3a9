"""Short hashes of Blender's data, which tell whether an artist has edited it since it was made."""
from __future__ import annotations

import array
import hashlib
from typing import Any, Iterable, Iterator

from bpy.types import ID, Action, Material, Mesh, NodeTree, Object

from . import slots
from .actions import KEY_FORMS, LINEAR, active_action, active_curves, active_slot, curves_by_key
from .transforms import read_array

# What shapes a curve between keys that are not linear.
CURVED_KEY = ("handle_left", "handle_right", "easing")
# What selecting, viewing, saving or playing changes.
NOT_EDITS = {
    "rna_type", "tag", "select", "active", "is_active", "show_expanded", "use_extra_user",
    "is_runtime_data", "hide_viewport", "hide_select", "matrix_world", "matrix_local",
    "matrix_basis", "dimensions", "active_material", "active_material_index",
    "active_shape_key_index", "paint_active_slot", "paint_clone_slot"}
ATTRIBUTE_VALUES: dict[str, tuple[Any, ...]] = {
    "INT": ("value", "i"), "FLOAT": ("value", "f"), "FLOAT2": ("vector", "f", 2),
    "FLOAT_VECTOR": ("vector", "f", 3), "FLOAT_COLOR": ("color", "f", 4),
    "BYTE_COLOR": ("color", "f", 4)}


def digest(parts: Iterable[Any]) -> str:
    result = hashlib.blake2b(digest_size=6)
    for part in parts:
        result.update(part.tobytes() if hasattr(part, "tobytes") else repr(part).encode())
    return result.hexdigest()


def plain(value: Any) -> Any:
    if isinstance(value, ID):
        return value.name
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "to_dict"):
        value = value.to_dict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value if isinstance(value, (str, int, float)) else None
    return [plain(item) for item in value]


def settings_of(data: Any, keyed: frozenset[str] = frozenset()) -> list[Any]:
    """All that can be set on it. `keyed` holds the data paths whose values follow the frame."""
    names = [setting.identifier for setting in data.bl_rna.properties
             if not setting.is_readonly and setting.identifier not in NOT_EDITS]
    if keyed and "default_value" in names and data.path_from_id("default_value") in keyed:
        names.remove("default_value")
    return [plain(getattr(data, name)) for name in names]


def custom_properties(data: Any) -> list[Any]:
    """Registered properties, such as the add-on's own, are stored among them."""
    return [(key, plain(data[key])) for key in sorted(data.keys())
            if key not in data.bl_rna.properties]


def of_curve(curve: Any) -> str:
    """Empty for None. The data path is left out, so that a curve is still known after its bone is
    renamed. A bake calls this for every curve, so it reads no more than it must."""
    if not curve:
        return ""
    keys, group = curve.keyframe_points, curve.group
    count = len(keys)
    points, kinds = array.array("f", bytes(8 * count)), array.array("i", bytes(4 * count))
    keys.foreach_get("co", points)
    keys.foreach_get("interpolation", kinds)
    result = hashlib.blake2b(points, digest_size=6)
    result.update(kinds)
    result.update(f"{curve.extrapolation}{curve.mute}{bool(group and group.mute)}".encode())
    if curve.modifiers or kinds.count(LINEAR) < count:
        result.update(digest([*(read_array(keys, name, *KEY_FORMS[name]) for name in CURVED_KEY),
                              *map(settings_of, curve.modifiers)]).encode())
    return result.hexdigest()


def of_action(action: Action | None, slot: int) -> dict[str, str]:
    """One for each curve of the slot, by its key; and under "", one for all else."""
    if not action:
        return {}
    rest = [[(marker.name, marker.frame) for marker in action.pose_markers],
            action.use_frame_range and action.frame_range[:], action.use_cyclic,
            bool(action.asset_data), custom_properties(action),
            *([of_curve(curve) for curve in slots.curves_of(action, other)]
              for other in slots.handles(action) if other != slot)]
    return {"": digest(rest),
            **{key: of_curve(curve) for key, curve in curves_by_key(action, slot).items()}}


def animation_parts(data: ID) -> Iterator[Any]:
    if data.animation_data:
        yield of_action(active_action(data), active_slot(data))
        yield [curve.data_path for curve in data.animation_data.drivers]
        yield len(data.animation_data.nla_tracks)


def tree_parts(tree: NodeTree) -> Iterator[Any]:
    keyed = frozenset(curve.data_path for curve in active_curves(tree))
    yield from animation_parts(tree)
    for node in sorted(tree.nodes, key=lambda node: str(node.name)):
        yield settings_of(node)
        yield [settings_of(socket, keyed) for socket in (*node.inputs, *node.outputs)]
        if hasattr(node, "color_ramp"):
            yield [settings_of(stop) for stop in node.color_ramp.elements]
        if hasattr(node, "mapping") and hasattr(node.mapping, "curves"):
            yield [point.location[:] for curve in node.mapping.curves for point in curve.points]
    yield sorted((link.from_socket.path_from_id(), link.to_socket.path_from_id(), link.is_muted)
                 for link in tree.links)


def material_parts(material: Material) -> Iterator[Any]:
    yield settings_of(material)
    yield from animation_parts(material)
    if material.node_tree:
        yield from tree_parts(material.node_tree)


def mesh_parts(mesh: Mesh, has_weights: bool) -> Iterator[Any]:
    yield read_array(mesh.vertices, "co", "f", 3)
    yield read_array(mesh.loops, "vertex_index", "i")
    yield read_array(mesh.polygons, "material_index", "i")
    yield read_array(mesh.polygons, "use_smooth", "?")
    for attribute in sorted(mesh.attributes, key=lambda attribute: str(attribute.name)):
        if attribute.data_type in ATTRIBUTE_VALUES and not attribute.name.startswith("."):
            yield read_array(attribute.data, *ATTRIBUTE_VALUES[attribute.data_type])
    for layer in mesh.uv_layers:
        yield read_array(layer.data, "uv", "f", 2)
    for shape in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        yield read_array(shape.data, "co", "f", 3)
    if has_weights:
        yield [(entry.group, entry.weight) for vertex in mesh.vertices for entry in vertex.groups]


def object_parts(item: Object) -> Iterator[Any]:
    yield [settings_of(item), custom_properties(item), [child.name for child in item.children],
           [settings_of(constraint) for constraint in item.constraints]]
    yield from animation_parts(item)
    yield from mesh_parts(item.data, bool(item.vertex_groups))
    for modifier in item.modifiers:
        yield settings_of(modifier)
        if modifier.type == "NODES" and modifier.node_group:
            yield from tree_parts(modifier.node_group)
    for slot in item.material_slots:
        yield from material_parts(slot.material) if slot.material else [None]


def of_object(item: Object) -> str:
    """Of a mesh object with its mesh, modifiers, materials, node trees and keys."""
    return digest(object_parts(item))
