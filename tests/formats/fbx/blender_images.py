"""Run in Blender: prints the width of each image that it finds for each FBX file."""
import sys

import bpy

for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path, use_image_search=False, use_anim=False)
    print("widths", [image.size[0] for image in bpy.data.images])
