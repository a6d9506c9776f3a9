"""In Blender: reads a list of [file, clip, seconds] and writes each bone's position, Y up."""
import json
import sys
from pathlib import Path

import bpy


def play(clip):
    """The importer keeps each clip as a muted track of the clip's name."""
    for owner in bpy.data.objects:
        if owner.animation_data:
            strips = [track.strips[0] for track in owner.animation_data.nla_tracks
                      if track.name == clip]
            owner.animation_data.action = strips[0].action if strips else None


def positions(seconds):
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    found = {}
    for owner in bpy.data.objects:
        for bone in owner.pose.bones if owner.pose else ():
            x, y, z = owner.matrix_world @ bone.head
            found[bone.name] = (x, z, -y)
    return found


request, reply = map(Path, sys.argv[sys.argv.index("--") + 1:])
answers = []
for path, clip, times in json.loads(request.read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    play(clip)
    answers.append([positions(seconds) for seconds in times])
reply.write_text(json.dumps(answers))
