"""`--bone-map`, `inspect --map`, and the check for torn limbs."""
import json
import math

import support
from retarget.walker import Playing, between, walking
from setup.figures import Person, Skeleton
from setup.gltf_scene import Scene, degrees_between, turn


def with_kneecap():
    figure = Person("unreal", [], leg_scale=0.8)
    figure.run(["kneecap", "kneecap_end"], "thigh_l", figure.bones["calf_l"][1], (0.09, 0.4, 0.05),
               0.02)
    return figure


class BoneMap(Playing):
    def play_with(self, bone_map, status=0, clip=None, figure=None):
        return self.play(clip or walking(Person("mixamo", [])), (figure or with_kneecap()).scene(),
                         "--bone-map", self.write_json("map.json", bone_map), status=status)

    def inspect(self, *words):
        return json.loads(support.flounce("inspect", *words, "--map").stdout)

    def test_the_printed_map_changes_nothing_when_given_back(self):
        clips = self.folder / "clips"
        clips.mkdir()
        for habit in ("mixamo", "unreal", "biped"):
            walking(Person(habit, [])).write(clips / f"{habit}.glb")
        figure = Person("unreal", [])
        wanted = self.play(clips, figure.scene()).binary
        found = self.inspect(self.folder / "character.glb", "--clips-from", clips)
        self.assertEqual(found["character"]["leftLowerLeg"], "calf_l")
        self.assertEqual(len(found["clip"]), 3)
        self.assertEqual(self.play_with(found, clip=clips, figure=figure).binary, wanted)
        self.assertEqual(list(self.inspect(clips / "biped.glb")), ["clip"])

    def test_either_side_of_the_map_overrides_what_was_found(self):
        source = Person("mixamo", [])
        clip = walking(source, tracks={
            (source.parts["arm", 1], "rotation"): lambda t: turn((0, 0, 1), 60)})
        swapped = {f"{side}{part}": f"mixamorig2:{other}{name}"
                   for side, other in (("left", "Right"), ("right", "Left"))
                   for part, name in (("Hand", "Hand"), ("IndexProximal", "HandIndex1"))}
        pose = self.play_with({"character": {"head": None, "neck": None}, "clip": swapped},
                              clip=clip).pose("walk", 1)
        self.assertIn("in the clip from the bone map", self.said)
        self.assertGreater(between(pose, "upperarm_l", "lowerarm_l")[1], 0.2)
        self.assertLess(between(pose, "hand_l", "index_01_l")[1], -0.07)

    def test_other_bones_can_be_paired_held_or_made_to_follow(self):
        rope, whip = Skeleton(), Skeleton()
        rope.run(["a", "b", "c", "d"], None, (0, 1, 0), (0, 0.1, 0), 0)
        whip.run(["one", "b", "three", "four"], None, (0, 1, 0), (0, 0.1, 0), 0.01)
        whip.add("tag", None, (0, 0.1, 0))
        clip = rope.scene(skin=False)
        clip.animate("sway", 1, 30, {(name, "rotation"): lambda t: turn((0, 0, 1), 40 * t)
                                     for name in "ab"})
        pose = self.play_with({"bones": {"one": "a", "b": None}, "follow": {"tag": "four"}},
                              clip=clip, figure=whip).pose("sway", 1)
        self.assertAlmostEqual(degrees_between(between(pose, "b", "four"), (0, -1, 0)), 40, 2)
        self.assertLess(math.dist(pose["tag"][0], pose["four"][0]), 1e-5)

    def test_a_torn_limb_is_refused_with_its_bones_and_the_way_out(self):
        self.play_with({"character": {"leftLowerLeg": "kneecap"}}, status=1)
        for words in ('"foot_l"', '"calf_l"', "--bone-map"):
            self.assertIn(words, self.said)
        self.assertFalse((self.folder / "baked.glb").exists())

    def test_a_mistake_is_named_with_its_place(self):
        for bone_map, words in (
                ({"character": {"leftLowerLeg": "calf_1"}}, '/character/leftLowerLeg: no bone "'),
                ({"character": {"leftLowerLag": "calf_l"}}, 'did you mean "leftLowerLeg"?'),
                ({"character": {"leftLowerLeg": None}}, "/leftLowerLeg: a humanoid needs"),
                ({"character": {"neck": "head", "head": "head"}}, 'is already "neck"'),
                ({"character": {"root": "head"}}, "is not above the hips"),
                ({"clip": [{"hips": 3}]}, "/clip/0/hips: expected a bone's name"),
                ({"follow": {"calf_l": "foot_l"}}, "cannot follow itself or a bone below it"),
                ({"hips": "pelvis"}, 'goes under "character" or "clip"'),
                ([], "a bone map is a JSON object")):
            with self.subTest(bone_map):
                self.play_with(bone_map, status=1)
                self.assertIn("map.json: ", self.said)
                self.assertIn(words, self.said)

    def test_a_batch_bakes_again_when_its_map_changes(self):
        with_kneecap().scene().write(self.folder / "hero.glb")
        walking(Person("mixamo", [])).write(self.folder / "walk.glb")
        self.write_json("none.json", {})
        manifest = self.write_json("jobs.json", {
            "model": "hero.glb", "clips_from": "walk.glb", "recipe": "none.json", "sheets": "none",
            "bone_map": "map.json", "root_motion": "strip", "output": "out.glb"})
        outputs = []
        for bone_map in ({}, {"bones": {"upperarm_l": None}}):
            self.write_json("map.json", bone_map)
            support.flounce("batch", manifest)
            outputs.append(Scene.read(self.folder / "out.glb").pose("walk", 2))
        self.assertAlmostEqual(outputs[0]["pelvis"][0][2], 0, 3)
        heights = [between(pose, "upperarm_l", "lowerarm_l")[1] for pose in outputs]
        self.assertLess(heights[0], -0.2)
        self.assertAlmostEqual(heights[1], 0, 3)
