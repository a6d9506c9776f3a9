"""In Blender: renders which pixels a glTF's first clip covers, a byte each, top row first."""
import json
import math
import sys

import bpy
import numpy
from mathutils import Vector


def z_up(point):
    return Vector((point[0], -point[2], point[1]))


def add_camera(scene, settings):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.data.sensor_fit = "VERTICAL"
    camera.data.angle_y = math.radians(settings["fov"])
    camera.location = z_up(settings["position"])
    ahead = z_up(settings["target"]) - camera.location
    camera.rotation_euler = ahead.to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(camera)
    scene.camera = camera


def main(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=job["model"])
    scene.frame_set(round(job["time"] * 30))
    add_camera(scene, job["camera"])
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 4
    scene.cycles.use_denoising = False
    scene.cycles.max_bounces = 0
    scene.cycles.filter_width = 0.01
    scene.render.film_transparent = True
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.render.filepath = job["output"] + ".png"
    bpy.ops.render.render(write_still=True)
    pixels = numpy.array(bpy.data.images.load(scene.render.filepath).pixels)
    alpha = pixels.reshape(job["size"][1], job["size"][0], 4)[::-1, :, 3]
    (alpha > 0.5).astype(numpy.uint8).tofile(job["output"])


main(json.loads(sys.argv[-1]))
