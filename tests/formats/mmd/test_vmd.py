"""Reading VMD files, and playing them on MMD models and on other characters."""
import json
import math
import struct

import support
from formats.gltf.gltf_file import Gltf
from formats.mmd.mmd_files import STRAIGHT, UNIT, Pmx, Vmd, doll, turn
from formats.mmd.playing import Case, flounce, places

DANCER = support.FIXTURES / "dancer.glb"
# With x1 and x2 at the thirds, x is t; y is then 3t² - 2t³.
SMOOTH = (42, 0, 85, 127)


def squat():
    return Vmd().bone("センター", 0).bone("センター", 20, (0, -3, 0))


def face():
    return (Pmx().bone("頭", (0, 0, 0)).bone("耳", (0, 2, 0), "頭")
            .material("口", "頭").material("服", "頭").material("眉", "頭")
            .morph("耳立て", "bone", [("耳", (0, 1, 0), turn((0, 0, 1), 40))])
            .morph("あ", "vertex", [(0, (0, -1, 0))]).morph("上", "vertex", [(6, (0, 1, 0))])
            .morph("驚き", "group", [("あ", 0.5), ("上", 1), ("耳立て", 0.5)]))


class Keys(Case):
    def test_each_axis_follows_the_curve_of_the_later_key(self):
        motion = (Vmd().bone("センター", 20, (10, 10, 10), turn((0, 0, 1), 80),
                             (SMOOTH, STRAIGHT, SMOOTH, SMOOTH)).bone("センター", 0))
        clip = self.play(doll(), motion)
        eased = 3 / 16 - 2 / 64
        self.assert_near(places(clip, 5)["センター"],
                         (10 * eased * UNIT, 10.5 * UNIT, -10 * eased * UNIT), 2e-3)
        self.assert_turned(clip, "センター", 5, turn((0, 0, 1), 80 * eased), 0.2)
        self.assertEqual((clip.name, clip.fps), ("dance", 30))
        self.assertAlmostEqual(clip.duration, 20 / 30)

    def test_the_physics_switch_in_a_key_does_not_bend_its_curves(self):
        motion = Vmd().bone("センター", 0).bone("センター", 20, (0, 0, 10), turn((0, 0, 1), 80),
                                            physics_switch=bytes([99, 15]))
        clip = self.play(doll(), motion)
        self.assert_near(places(clip, 5)["センター"], (0, 8 * UNIT, -2.5 * UNIT))
        self.assert_turned(clip, "センター", 5, turn((0, 0, 1), 20))

    def test_the_later_of_two_keys_on_a_frame_counts(self):
        clip = self.play(doll(), Vmd().bone("センター", 0, (1, 0, 0)).bone("センター", 0, (2, 0, 0)))
        self.assert_near(places(clip, 0)["センター"], (2 * UNIT, 8 * UNIT, 0))

    def test_names_that_are_cut_find_their_bones_and_short_ones_only_their_own(self):
        # The first is cut inside a character, the second between two.
        names = ["とても長い名前のボーン", "Aとても長い名前のボーン", "髪①", "髪①先"]
        model, motion = Pmx().bone("尻尾の先", (0, 0, 0)), Vmd().bone("尻尾", 0, (9, 0, 0))
        for index, name in enumerate(names):
            model.bone(name, (0, 0, 0))
            motion.bone(name, 0, (index + 1, 0, 0))
        clip = self.play(model, motion)
        self.assertEqual([round(places(clip, 0)[name][0] / UNIT) for name in ["尻尾の先", *names]],
                         [0, 1, 2, 3, 4])
        self.assertIn("Unmatched bones: 尻尾.", clip.explanation)

    def test_an_ik_is_off_between_its_switches(self):
        motion = squat().switch(10, {"左足ＩＫ": False}).switch(15, {"左足ＩＫ": True})
        clip = self.play(doll(), motion)
        for frame, drop in ((9, 0), (10, 1.5), (14, 2.1), (15, 0)):
            self.assert_near(places(clip, frame)["左足首"], (UNIT, (1 - drop) * UNIT, 0), 2e-3)

    def test_old_and_short_files_give_the_same_clip(self):
        whole = squat().bytes()
        old = b"Vocaloid Motion Data file".ljust(40, b"\0") + whole[50:]
        expected = places(self.play(doll(), whole), 13)
        for data in (old, whole[:-4], whole[:-12], whole[:-20]):
            self.assertEqual(places(self.play(doll(), data), 13), expected)


class Morphs(Case):
    MOTION = (Vmd().morph("驚き", 0, 0).morph("驚き", 20, 1).morph("あ", 0, 0.25)
              .morph("無い", 0, 1))

    def test_a_group_adds_to_its_vertex_and_bone_morphs(self):
        clip = self.play(face(), self.MOTION)
        mouth, _, brow = (self.model.deform(mesh, clip, 10 / 30).cast("B").cast("f")
                          for mesh in range(3))
        self.assert_near(mouth[:3], (0, -0.5 * UNIT, 0))
        self.assert_near(brow[:3], (0, 0.5 * UNIT, 0))
        self.assert_near(places(clip, 10)["耳"], (0, 2.25 * UNIT, 0))
        self.assert_turned(clip, "耳", 10, turn((0, 0, 1), 10))
        self.assertIn("Unmatched morphs: 無い.", clip.explanation)

    def test_every_morphing_part_is_keyed_in_the_written_file(self):
        output = self.folder / "face.glb"
        support.flounce("bake", self.save("face.pmx", face()), "--clips-from",
                        self.save("talk.vmd", self.MOTION), "-o", output)
        written = Gltf(output)
        (animation,) = written.json["animations"]
        (channel,) = [it for it in animation["channels"] if it["target"]["path"] == "weights"]
        mesh = written.json["meshes"][written.json["nodes"][channel["target"]["node"]]["mesh"]]
        self.assertEqual([written.json["materials"][it["material"]]["name"]
                          for it in mesh["primitives"]], ["口", "眉"])
        weights = written.accessor(animation["samplers"][channel["sampler"]]["output"])
        self.assertEqual([weight for (weight,) in weights], [0.25, 0, 0.75, 1])

    def test_morphs_alone_are_refused_for_another_character(self):
        with self.assertRaisesRegex(flounce.Error, "talk.vmd: it has only morphs"):
            flounce.retarget(flounce.load(self.save("talk.vmd", self.MOTION)), flounce.load(DANCER))


class OtherCharacters(Case):
    def test_alone_it_plays_on_the_standard_skeleton_with_its_feet_planted(self):
        (clip,) = flounce.load(self.save("squat.vmd", squat())).clips
        standing = places(clip, 0)
        for frame in range(21):
            for name in ("左足首", "右足首", "左つま先", "右つま先"):
                self.assert_near(places(clip, frame)[name], standing[name], 2e-3)
        self.assertGreater(places(clip, 20)["右ひざ"][2], 0.2)

    def test_a_humanoid_squats_and_raises_the_same_arm(self):
        motion = squat().bone("左腕", 0).bone("左腕", 20, rotation=turn((0, 0, 1), 125))
        clip = flounce.retarget(flounce.load(self.save("squat.vmd", motion)), flounce.load(DANCER))
        before, after = places(clip, 0), places(clip, 20)
        self.assertLess(after["Hips"][1], 0.85 * before["Hips"][1])
        self.assert_near(after["Foot_R"], before["Foot_R"], 0.01)
        self.assertGreater(after["LowerLeg_R"][2], before["LowerLeg_R"][2] + 0.1)
        for side, rise in (("L", 1), ("R", -math.sin(math.radians(35)))):
            shoulder, elbow = after["UpperArm_" + side], after["LowerArm_" + side]
            self.assertAlmostEqual((elbow[1] - shoulder[1]) / math.dist(elbow, shoulder), rise,
                                   delta=0.03)


class Command(Case):
    def test_a_folder_gives_its_dances_and_names_its_camera(self):
        (self.folder / "moves").mkdir()
        self.save("moves/squat.VMD", squat())
        self.save("moves/shot.vmd", Vmd().camera(0).camera(30))
        output = self.folder / "out.glb"
        result = support.flounce("bake", self.save("doll.pmx", doll()), "--clips-from",
                                 self.folder / "moves", "-o", output)
        self.assertIn("shot.vmd: this VMD file moves only a camera", result.stderr)
        self.assertEqual([it["name"] for it in Gltf(output).json["animations"]], ["squat"])

    def test_in_a_batch_a_folders_dances_are_clips_and_no_models(self):
        (self.folder / "doll").mkdir()
        self.save("doll/doll.pmx", doll())
        self.save("doll/squat.vmd", squat())
        (self.folder / "moves").mkdir()
        self.save("moves/sink.vmd", squat())
        support.flounce("batch", self.write_json("all.json", {
            "model": "doll", "clips_from": "moves", "output": "out/{model}_{name}.glb"}))
        self.assertEqual([path.name for path in (self.folder / "out").iterdir()], ["doll_sink.glb"])

    def test_a_camera_alone_fails_and_says_why(self):
        result = support.flounce("bake", DANCER, "--clips-from",
                                 self.save("shot.vmd", Vmd().camera(0)),
                                 "-o", self.folder / "out.glb", status=1)
        self.assertIn("moves only a camera", result.stderr)

    def test_inspect_lists_the_clip(self):
        listed = json.loads(support.flounce("inspect", self.save("squat.vmd", squat()),
                                            "--json").stdout)
        self.assertEqual([clip["name"] for clip in listed["clips"]], ["squat"])

    def test_bad_files_are_refused_with_their_cause(self):
        whole = squat().bytes()
        for data, cause in (
                (whole[:25], "cut off"), (whole[:100], "cut off"), (whole[:-2], "cut off"),
                (whole[:50] + struct.pack("<I", 1 << 31) + whole[54:], "cut off"),
                (Vmd().bone("頭", 0, (math.nan, 0, 0)).bytes(), 'key of "頭" is damaged'),
                (squat().bone("頭", 2 ** 32 - 1).bytes(), "frame 4294967295, past the limit")):
            with self.subTest(cause), self.assertRaisesRegex(flounce.Error, cause):
                flounce.load(self.save("bad.vmd", data))
