"""In Blender: exports three balls and a camera that flies, rolls and zooms, and says where it sees
them."""
import json
import sys
from pathlib import Path

import bpy
import numpy
from bpy_extras.object_utils import world_to_camera_view

numpy.bool = bool  # the glTF exporter of Blender 3.4 still uses this name

PLACES = (0.6, 0, 0.3), (-0.7, 0.4, 0.1), (0, -0.3, 0.9)


def add_camera(scene, zooms):
    camera = bpy.data.objects.new("Shot", bpy.data.cameras.new("Shot"))
    scene.collection.objects.link(camera)
    for frame, place, turn, lens in ((11, (1, -5, 1.5), (1.35, 0, 0.2), 35),
                                     (41, (-2, -4, 1), (1.45, 0.3, -0.4), 55 if zooms else 35)):
        camera.location, camera.rotation_euler, camera.data.lens = place, turn, lens
        camera.keyframe_insert("location", frame=frame)
        camera.keyframe_insert("rotation_euler", frame=frame)
        camera.data.keyframe_insert("lens", frame=frame)
    return camera


def export(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 30, 1, 41
    scene.render.resolution_x, scene.render.resolution_y = 1600, 900
    for index, place in enumerate(PLACES):
        bpy.ops.mesh.primitive_ico_sphere_add(radius=0.12, location=place)
        bpy.context.object.name = f"Ball{index}"
    ball = bpy.context.object
    for frame in 1, 41:
        ball.location.x += 0.2
        ball.keyframe_insert("location", frame=frame)
    camera = add_camera(scene, zooms=path.suffix == ".fbx")
    if path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), bake_anim_use_all_actions=False,
                                 bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path), export_cameras=True)
    scene.frame_set(31)
    return [world_to_camera_view(scene, camera, bpy.data.objects[f"Ball{index}"].location)[:2]
            for index in range(len(PLACES))]


folder = Path(sys.argv[-1])
seen = {name: export(folder / name) for name in ("shot.fbx", "shot.glb")}
(folder / "seen.json").write_text(json.dumps(seen))
