"""In Blender: `export GLB FBX` converts a file; `read FILE...` prints each file's vertices in the
rest position, as imported, and with every first new bone turned."""
import json
import sys

import bpy
import numpy

numpy.bool = bool


def load(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    getattr(bpy.ops.import_scene, "fbx" if path.endswith(".fbx") else "gltf")(filepath=path)
    return next(item for item in bpy.data.objects if item.type == "ARMATURE")


def vertices():
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return {item.name: [(item.matrix_world @ vertex.co)[:]
                        for vertex in item.evaluated_get(depsgraph).data.vertices]
            for item in bpy.data.objects if item.type == "MESH"}


def read(path):
    armature = load(path)
    posed = vertices()
    for bone in armature.pose.bones:
        if bone.name.startswith("Flounce") and bone.name.endswith("_0"):
            bone.rotation_quaternion = (0.966, 0.259, 0, 0)
    turned = vertices()
    armature.data.pose_position = "REST"
    return {"posed": posed, "turned": turned, "rest": vertices()}


command, *paths = sys.argv[sys.argv.index("--") + 1:]
if command == "export":
    load(paths[0])
    bpy.ops.export_scene.fbx(filepath=paths[1], add_leaf_bones=False, bake_anim=False)
else:
    print("RESULT", json.dumps(list(map(read, paths))))
