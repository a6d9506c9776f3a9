"""Exports a square with a nearly clear texture as FBX: with its alpha wired up, and without."""
import sys
from pathlib import Path

import bpy

folder = Path(sys.argv[sys.argv.index("--") + 1])
bpy.ops.wm.read_factory_settings(use_empty=True)
image = bpy.data.images.new("veil", 1, 1, alpha=True)
image.pixels = (1, 0, 0, 0.2)
image.filepath_raw = str(folder / "veil.png")
image.save()
material = bpy.data.materials.new("veil")
material.use_nodes = True
texture = material.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = image
bpy.ops.mesh.primitive_plane_add(rotation=(1.5708, 0, 0))
bpy.context.object.data.materials.append(material)
shader = material.node_tree.nodes["Principled BSDF"]
for name, output, socket in (("opaque", "Color", "Base Color"), ("blended", "Alpha", "Alpha")):
    material.node_tree.links.new(texture.outputs[output], shader.inputs[socket])
    bpy.ops.export_scene.fbx(filepath=str(folder / f"{name}.fbx"))
