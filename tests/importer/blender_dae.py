"""Run in Blender: exports an eased, scaled object as COLLADA in two ways, and says where its child
is on each frame."""
import json
import sys

import bpy

folder = sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 24, 0, 48
bpy.ops.mesh.primitive_cube_add()
cube, tip = bpy.context.object, bpy.data.objects.new("Tip", None)
cube.shape_key_add(name="Basis")
cube.shape_key_add(name="Stretch").data[0].co.x += 1
scene.collection.objects.link(tip)
tip.parent, tip.location = cube, (1, 0.5, 0.2)
for frame, place, angles, size in ((0, (0, 0, 0), (0, 0, 0), 1), (12, (1, 0, 2), (1, 0.3, 4), 1.5),
                                   (48, (0, 1, 0), (0.2, -1, 2), 0.7)):
    cube.location, cube.rotation_euler, cube.scale = place, angles, (size,) * 3
    for channel in ("location", "rotation_euler", "scale"):
        cube.keyframe_insert(channel, frame=frame)
places = []
for frame in range(49):
    scene.frame_set(frame)
    x, y, z = tip.matrix_world.translation
    places.append((x, z, -y))
with open(f"{folder}/places.json", "w") as file:
    json.dump(places, file)
bpy.ops.wm.collada_export(filepath=f"{folder}/matrices.dae", include_shapekeys=True)
bpy.ops.wm.collada_export(filepath=f"{folder}/curves.dae", include_shapekeys=True,
                          export_animation_type_selection="keys", keep_smooth_curves=True,
                          export_animation_transformation_type_selection="decomposed",
                          export_object_transformation_type_selection="decomposed")
