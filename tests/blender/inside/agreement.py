"""In Blender: the add-on's bakes beside those of the command line."""
import json
import math
import struct

import bpy
import numpy
from flounce_blender import baking, flounce
from mathutils import Euler, Matrix

import stage
import support

FOX = support.ASSETS / "glb" / "m2m_fox.glb"
TOLERANCE = 1e-4


def write_under_root(source, target, root):
    """Puts the whole of a GLB's scene under a new node."""
    data = source.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    tree = json.loads(data[20:end])
    tree["nodes"].append({"name": "Stand", "children": tree["scenes"][0]["nodes"], **root})
    tree["scenes"][0]["nodes"] = [len(tree["nodes"]) - 1]
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    rest = struct.pack("<I", len(text)) + b"JSON" + text + data[end:]
    target.write_bytes(data[:8] + struct.pack("<I", 12 + len(rest)) + rest)


def scaled(value, factor, is_length=False):
    """A recipe for a character of another size."""
    if isinstance(value, dict):
        lengths = ("radius", "end_radius", "length", "offset", "tip_length", "gravity")
        return {key: scaled(part, factor, key in lengths or (is_length and key == "value"))
                for key, part in value.items()}
    if isinstance(value, list):
        return [scaled(part, factor, is_length) for part in value]
    return value * factor if is_length else value


class Agreement(support.Case):
    def compare(self, owner, model, recipe, clip, tolerance=TOLERANCE):
        """Blender plays its bake, and the plugin samples the command's file. They are drafts,
        since the clean-up magnifies the two programs' rounding."""
        recipe = self.write_json("draft.json", flounce.Recipe(recipe).edit(
            {"/bake/clean_up": False}).to_dict())
        output = self.folder / "baked.glb"
        support.flounce("bake", model, "--recipe", recipe, "--clip", clip, "-o", output)
        theirs = flounce.load(output, context=flounce.Context(plugin=support.PLUGIN))
        played = theirs.clip(clip)
        times = numpy.arange(round(played.duration * 30) + 1) / 30
        bones = [theirs.rig.find(bone.name) for bone in owner.pose.bones]
        expected = numpy.array([numpy.asarray(theirs.rig.matrices(played.sample(time)))[bones, 3]
                                for time in times])[..., [0, 2, 1]] * (1, -1, 1)
        scene = bpy.context.scene
        frames = owner.animation_data.action.frame_range[0] + times * scene.render.fps
        unit = scene.unit_settings.scale_length
        swing = stage.distance(stage.joints(owner, frames) * unit, expected)
        bpy.ops.flounce.load_recipe(filepath=str(recipe))
        bpy.ops.flounce.bake()
        apart = stage.distance(stage.joints(owner, frames) * unit, expected)
        print(f"{self.id()} {clip}: {apart * 1000:.3g} mm apart; the swing is {swing * 1000:.3g}")
        with self.subTest(clip):
            self.assertGreater(swing, 100 * tolerance)
            self.assertLess(apart, tolerance)

    def compare_clips(self, owner, model, recipe, clips, **options):
        for clip in clips:
            owner.animation_data.action = stage.imported_action(owner, clip)
            self.compare(owner, model, recipe, clip, **options)

    def check_character(self, model, recipe, clips):
        owner = stage.import_character(model, clips[0])
        self.compare_clips(owner, model, recipe, clips)

    def check_centimetres(self, model, recipe, clips):
        """As from Mixamo: the bones are in centimetres and lie down, and the object undoes it."""
        owner = stage.import_character(model, clips[0])
        stand = Matrix.LocRotScale(None, Euler((math.pi / 2, 0, 0)), (0.01, 0.01, 0.01))
        owner.data.transform(stand.inverted())
        owner.matrix_world = owner.matrix_world @ stand
        for curve in (curve for clip in clips
                      for curve in stage.fcurves(stage.imported_action(owner, clip))):
            for key in curve.keyframe_points if curve.data_path.endswith("].location") else ():
                key.co.y *= 100
        self.compare_clips(owner, model, recipe, clips)

    def check_shrunk(self, model, recipe, clips):
        """The character itself is a hundredth of its size, and so is the tolerance."""
        small = self.folder / "small.glb"
        write_under_root(model, small, {"scale": [0.01] * 3,
                                        "rotation": [0, math.sin(0.35), 0, math.cos(0.35)]})
        settings = flounce.Recipe(recipe)
        settings = settings.edit({f"/chains/{index}/gravity": chain["gravity"]
                                  for index, chain in enumerate(settings.get("/chains"))})
        recipe = self.write_json("small.json", scaled(settings.to_dict(), 0.01))
        owner = stage.import_character(model, clips[0])
        owner.matrix_world = Matrix.LocRotScale(None, Euler((0, 0, 0.7)),
                                                (0.01, 0.01, 0.01)) @ owner.matrix_world
        self.compare_clips(owner, small, recipe, clips, tolerance=TOLERANCE / 100)

    def fox_recipe(self):
        support.flounce("setup", FOX, "-o", self.folder / "fox.json")
        return self.folder / "fox.json"

    def test_the_plugin_is_the_one_in_the_zip(self):
        self.assertRegex(flounce.Context.default().api.path,
                         "/(addons|extensions/user_default)/flounce_blender/")

    def test_the_dancer(self):
        self.check_character(stage.DANCER, stage.RECIPE, ["Dance", "Run", "Jump"])

    def test_a_bake_is_cleaned_up_and_connected_bones_only_turn(self):
        def bake(**settings):
            owner.flounce.recipe = json.dumps({"chains": [{"root": "Hair_L_0"}], "bake": settings})
            clipping = baking.bake(owner).report()["clips"][0]["clipping"]["mean"]["body"]
            paths = {curve.data_path for curve in stage.fcurves(owner.animation_data.action)}
            return clipping, 'pose.bones["Hair_L_2"].location' in paths

        owner = stage.import_character(stage.DANCER, "Run")
        owner.flounce.check_quality = True
        draft, cleaned = bake(clean_up=False), bake()
        bpy.ops.object.mode_set(mode="EDIT")
        bone = owner.data.edit_bones["Hair_L_2"]
        bone.parent.tail, bone.use_connect = bone.head, True
        bpy.ops.object.mode_set(mode="OBJECT")
        turned = bake()
        self.assertEqual((draft[1], cleaned[1], turned[1]), (False, True, False))
        self.assertLess(max(cleaned[0], turned[0]), draft[0] / 3)

    def test_the_dancer_in_centimetres(self):
        self.check_centimetres(stage.DANCER, stage.RECIPE, ["Dance", "Run"])

    def test_the_dancer_shrunk_and_turned(self):
        self.check_shrunk(stage.DANCER, stage.RECIPE, ["Dance", "Run"])

    def test_the_dancer_in_a_scene_of_another_rate_and_unit(self):
        owner = stage.import_character(stage.DANCER, "Run", fps=24)
        bpy.context.scene.unit_settings.scale_length = 0.01
        owner.scale *= 100
        self.compare(owner, stage.DANCER, stage.RECIPE, "Run")

    @support.needs_assets
    def test_the_fox(self):
        self.check_character(FOX, self.fox_recipe(), ["Run", "Jump", "Walk", "Bite"])

    @support.needs_assets
    def test_the_fox_in_centimetres(self):
        self.check_centimetres(FOX, self.fox_recipe(), ["Run", "Jump"])

    @support.needs_assets
    def test_the_fox_shrunk_and_turned(self):
        self.check_shrunk(FOX, self.fox_recipe(), ["Run", "Jump"])
