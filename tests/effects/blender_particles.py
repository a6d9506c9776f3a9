"""In Blender: saves, in Flounce's axes, what it shows of each GLB and PLY file.

Usage: OUT.json FPS FRAMES FILE...
"""
import json
import sys

import bpy


def vertices(item):
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [tuple(shown.matrix_world @ vertex.co) for vertex in shown.to_mesh().vertices]


def read_gltf(path, frames):
    bpy.ops.import_scene.gltf(filepath=path)
    meshes = [item for item in bpy.data.objects if item.type == "MESH"]
    result = []
    for frame in range(frames):
        bpy.context.scene.frame_set(frame)
        result.append({item.name: [(x, z, -y) for x, y, z in vertices(item)] for item in meshes})
    return result


def read_ply(path):
    bpy.ops.import_mesh.ply(filepath=path)
    return vertices(bpy.context.object)


def main(out, fps, frames, *paths):
    seen = []
    for path in paths:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.context.scene.render.fps = int(fps)
        seen.append(read_ply(path) if path.endswith(".ply") else read_gltf(path, int(frames)))
    with open(out, "w") as file:
        json.dump(seen, file)


main(*sys.argv[sys.argv.index("--") + 1:])
