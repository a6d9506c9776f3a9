"""Run in Blender: reads a JSON list of {path, disconnect, clips: {name: times}}, and writes the
joints' positions at those times on the file's timeline, in metres and Y up."""
import json
import sys
from pathlib import Path

import bpy
from mathutils import Matrix


def find_action(thing, clip):
    for track in thing.animation_data.nla_tracks:
        if track.name == clip:
            return track.strips[0].action
    wanted = f"{thing.name}|{clip}|"
    return next((action for action in bpy.data.actions
                 if (action.name + "|").startswith(wanted[:63])), None)


def play(clip, rest):
    for thing in bpy.data.objects:
        if thing.animation_data:
            thing.animation_data.use_nla = False
            thing.animation_data.action = find_action(thing, clip)
            thing.matrix_basis = rest[thing.name]
            for bone in thing.pose.bones if thing.pose else ():
                bone.matrix_basis = Matrix()


def joints(time):
    scene = bpy.context.scene
    frame = round(time * scene.render.fps / scene.render.fps_base, 4)
    scene.frame_set(int(frame), subframe=frame % 1)
    found = {thing.name: thing.matrix_world.translation for thing in bpy.data.objects
             if thing.type in ("EMPTY", "MESH") and not thing.modifiers}
    for thing in bpy.data.objects:
        for bone in thing.pose.bones if thing.pose else ():
            found[bone.name] = thing.matrix_world @ bone.head
    return {name: (at.x, at.z, -at.y) for name, at in found.items()}


def disconnect_bones():
    """The FBX importer connects bones, and Blender then ignores their location keys."""
    for thing in (thing for thing in bpy.data.objects if thing.pose):
        bpy.context.view_layer.objects.active = thing
        bpy.ops.object.mode_set(mode="EDIT")
        for bone in thing.data.edit_bones:
            bone.use_connect = False
        bpy.ops.object.mode_set(mode="OBJECT")


def measure(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if job["path"].endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=job["path"], anim_offset=0)
        if job["disconnect"]:
            disconnect_bones()
    else:
        bpy.ops.import_scene.gltf(filepath=job["path"])
    rest = {thing.name: thing.matrix_basis.copy() for thing in bpy.data.objects}
    for thing in bpy.data.objects:
        for modifier in thing.modifiers:
            modifier.show_viewport = False
    result = {}
    for clip, times in job["clips"].items():
        play(clip, rest)
        result[clip] = [joints(time) for time in times]
    return result


jobs, output = map(Path, sys.argv[sys.argv.index("--") + 1:])
output.write_text(json.dumps([measure(job) for job in json.loads(jobs.read_text())]))
