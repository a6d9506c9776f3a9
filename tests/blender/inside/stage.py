"""In Blender: builds and reads the scenes of the tests."""
import json
import math
from pathlib import Path

import bpy
import numpy
import flounce_blender
from flounce_blender.scene import actions, slots

import support

ADD_ON = flounce_blender.__name__
DANCER = support.FIXTURES / "dancer.glb"
RECIPE = support.FIXTURES / "dancer.json"


def clear():
    if bpy.context.object and bpy.context.object.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    for kind in ("objects", "actions", "meshes", "armatures", "materials", "node_groups", "images"):
        bpy.data.batch_remove(list(getattr(bpy.data, kind)))
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 30, 0, 30
    scene.unit_settings.scale_length = 1
    scene.frame_set(0)


def import_character(path, clip, fps=30):
    """Blender's own heuristic keeps the bones' axes, along which recipes place colliders."""
    saved = Path(bpy.app.tempdir) / f"{path.stem}_{fps}.blend"
    if saved.exists():
        bpy.ops.wm.open_mainfile(filepath=str(saved))
    else:
        clear()
        bpy.context.scene.render.fps = fps
        bpy.ops.import_scene.gltf(filepath=str(path), bone_heuristic="BLENDER",
                                  guess_original_bind_pose=False)
        bpy.ops.wm.save_as_mainfile(filepath=str(saved), copy=True)
    owner = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    bpy.context.view_layer.objects.active = owner
    play(owner, imported_action(owner, clip))
    return owner


def imported_action(owner, clip):
    """Before Blender 4.4 the importer adds the object's name."""
    return bpy.data.actions.get(f"{clip}_{owner.name}") or bpy.data.actions[clip]


def play(owner, action):
    actions.assign(owner, action, actions.slot_for(owner, action))


def fcurves(action):
    """Those of its first slot."""
    return slots.holder_of(action, next(iter(slots.handles(action)), slots.NONE)).fcurves


def new_armature(bones):
    """Takes the name, parent, head and tail of each bone."""
    clear()
    owner = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(owner)
    bpy.context.view_layer.objects.active = owner
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail in bones:
        bone = owner.data.edit_bones.new(name)
        bone.head, bone.tail, bone.roll = head, tail, 0.3
        bone.parent = owner.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="POSE")
    return owner


def pendulum(animated=True):
    """Five bones of 10 cm hang from a hand that goes round and comes to a stop."""
    owner = new_armature([("hand", "", (0, 0, 1), (0, 0.1, 1))] + [
        (f"link{index}", f"link{index - 1}" if index else "hand", (0, 0, 1 - index / 10),
         (0, 0, 0.9 - index / 10)) for index in range(5)])
    if animated:
        key_circle(owner.pose.bones["hand"])
    owner.flounce.recipe = json.dumps({"chains": [{"root": "link0"}], "bake": {"loop": "off"}})
    return owner


def key_circle(item):
    for frame in range(0, 31, 5):
        angle = min(frame, 20) / 4
        item.location = (0.3 * math.sin(angle), 0.2 * (1 - math.cos(angle)), 0)
        item.keyframe_insert("location", frame=frame)


def joints(owner, frames=range(31)):
    """The world positions of the bones' heads, by [frame, bone, axis]."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        heads = numpy.empty((len(owner.pose.bones), 3), "f")
        owner.pose.bones.foreach_get("head", heads.reshape(-1))
        world = numpy.array(owner.matrix_world)
        found.append(heads @ world[:3, :3].T + world[:3, 3])
    return numpy.array(found)


def distance(first, second):
    return float(numpy.linalg.norm(first - second, axis=-1).max())


def curves_of(action):
    return {(curve.data_path, curve.array_index): [key.co[:] for key in curve.keyframe_points]
            for curve in fcurves(action)}


def select(owner, *names):
    for bone in owner.pose.bones:
        (bone if hasattr(bone, "select") else bone.bone).select = bone.name in names
    owner.data.bones.active = owner.data.bones[names[0]]


def recipe_of(owner):
    return json.loads(owner.flounce.recipe)
