"""In Blender: times the add-on's bake beside a spring script, on 32 chains of 8 bones."""
import json
import math
import time

import bpy
from mathutils import Matrix, Vector

import stage

CHAINS, LENGTH, FRAMES, ROUNDS = 32, 8, 120, 5
BONE, DAMPING, STIFFNESS = 0.1, 0.1, 0.05


def build():
    """The scene runs at the solver's 60 Hz, so that both take one step a frame."""
    bones = [("hand", "", (0, 0, 1), (0, 0.1, 1))]
    for chain in range(CHAINS):
        x, y = (0.3 * wave(math.tau * chain / CHAINS) for wave in (math.cos, math.sin))
        bones += [(f"{chain}_{link}", f"{chain}_{link - 1}" if link else "hand",
                   (x, y, 1 - link * BONE), (x, y, 1 - (link + 1) * BONE))
                  for link in range(LENGTH)]
    owner = stage.new_armature(bones)
    scene, hand = bpy.context.scene, owner.pose.bones["hand"]
    scene.render.fps, scene.frame_end = 60, FRAMES - 1
    for frame in range(FRAMES):
        hand.location = (0.1 * (1 - math.cos(frame / 9)), 0.1 * (1 - math.cos(frame / 14)), 0)
        hand.keyframe_insert("location", frame=frame)
    owner.flounce.recipe = json.dumps({"bake": {"loop": "off"}, "chains": [
        {"root": f"{chain}_0", "damping": DAMPING, "stiffness": STIFFNESS, "tip_length": BONE}
        for chain in range(CHAINS)]})
    return owner


def spring_script(owner):
    """What a technical animator would write: Verlet points, with no scene update for a bone."""
    scene, hand = bpy.context.scene, owner.pose.bones["hand"]
    bones = [bone for bone in owner.pose.bones if bone.parent]
    rests = [bone.parent.bone.matrix_local.inverted() @ bone.bone.matrix_local for bone in bones]
    tail, points = Vector((0, BONE, 0)), {}
    for frame in range(FRAMES):
        scene.frame_set(frame)
        for index, (bone, rest) in enumerate(zip(bones, rests)):
            if index % LENGTH == 0:
                parent = hand.matrix
                hanging = (parent @ rest).to_3x3() @ tail
            unturned = parent @ rest
            head = unturned.translation
            now, before = points.get(index) or (head + hanging,) * 2
            point = (now + (now - before) * (1 - DAMPING)).lerp(head + hanging, STIFFNESS)
            point = head + (point - head).normalized() * BONE
            points[index] = point, now
            turn = tail.rotation_difference(unturned.inverted() @ point)
            bone.rotation_quaternion = turn
            bone.keyframe_insert("rotation_quaternion", frame=frame)
            parent = unturned @ Matrix.LocRotScale(None, turn, None)


def timed(bake):
    owner = build()
    start = time.process_time()
    bake(owner)
    seconds = time.process_time() - start
    keys = sum(len(curve.keyframe_points) for curve in stage.fcurves(owner.animation_data.action))
    return seconds, keys, owner


def main():
    racers = {"script": spring_script, "add_on": lambda owner: bpy.ops.flounce.bake()}
    results, joints = {}, {"animated": stage.joints(build(), range(FRAMES))}
    for number in range(ROUNDS):
        for name, bake in racers.items():
            seconds, keys, owner = timed(bake)
            results[name] = min(seconds, results.get(name, math.inf))
            if number == 0:
                results[f"{name}_keys"], joints[name] = keys, stage.joints(owner, range(FRAMES))
    print("RESULT", json.dumps({**results,
                                "apart": stage.distance(joints["script"], joints["add_on"]),
                                "swing": stage.distance(joints["script"], joints["animated"])}))
