"""Clips of any format become takes of an FBX character, with or without its meshes."""
import shutil

import support
from formats.fbx import fbx_rewrite
from formats.fbx.comparing import TENTH_OF_A_MILLIMETRE, blender_gaps, farthest_apart, frames
from formats.fbx.fbx_records import File, child
from formats.fbx.hosted import Character

DANCER = support.FIXTURES / "dancer.fbx"
DANCER_GLB = support.FIXTURES / "dancer.glb"
ROBED = support.FIXTURES / "robed"
ANIMATION = {"AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"}


class Case(support.Case):
    def bake(self, source, name, *options, chain="Hair_L_0"):
        output = self.folder / name
        self.said = support.flounce("bake", source, "--chain", chain, "-o", output, "--draft",
                                    *options).stderr
        return output

    def copy_robed(self):
        return shutil.copytree(ROBED, self.folder / "art") / "robed.fbx"


class NewTakes(Case):
    def assert_only_takes_were_added(self, source, output):
        before, after = File(source), File(output)
        self.assertEqual(list(before.objects.items()),
                         list(after.objects.items())[:len(before.objects)])
        self.assertEqual(before.links, after.links[:len(before.links)])
        added = list(after.objects.values())[len(before.objects):]
        self.assertEqual({record[0] for record in added}, ANIMATION)
        for name in "GlobalSettings", "Documents":
            self.assertEqual(child(before.records, name), child(after.records, name))
        self.assertEqual((before.is_binary, before.miscounted()),
                         (after.is_binary, after.miscounted()))

    def test_a_clip_of_another_file_becomes_a_take_with_the_motion_that_a_glb_gets(self):
        source = self.copy_robed()
        for name, options in (("Jump", [DANCER_GLB, "--clip", "Jump"]),
                              ("run", [ROBED / "run.fbx", "--retarget", "humanoid"]),
                              ("run", [ROBED / "run.fbx", "--into", "character"])):
            with self.subTest(options):
                output = self.bake(source, "art/out.fbx", "--clips-from", *options)
                wanted = Character(self.bake(source, "out.glb", "--clips-from", *options))
                self.assert_only_takes_were_added(source, output)
                self.assertEqual(File(output).take_names(), ([name], [name]))
                self.assertLess(farthest_apart(Character(output), wanted), TENTH_OF_A_MILLIMETRE)

    @support.needs_assets
    def test_a_bvh_goes_into_a_file_of_another_frame_rate_and_a_take_into_an_ascii_file(self):
        files = support.ASSETS / "fbx"
        for source, chain, clip in (
                (files / "quaternius_female_dress.fbx", "Head", support.ASSETS / "bvh"),
                (files / "maya_game_sausage_7500_ascii_combined.fbx", "joint1",
                 files / "maya_game_sausage_7500_binary_wiggle.fbx")):
            with self.subTest(source.name):
                options = "--clips-from", clip, "--into", "character"
                output = self.bake(source, f"{chain}.fbx", *options, chain=chain)
                result = Character(output)
                wanted = Character(self.bake(source, f"{chain}.glb", *options, chain=chain))
                self.assertEqual(File(output).is_binary, "ascii" not in source.name)
                self.assertLess(farthest_apart(result, wanted, list(result.clips)[-1:]),
                                TENTH_OF_A_MILLIMETRE)

    def test_the_baked_take_gets_the_name_and_one_that_a_bake_added_is_replaced(self):
        options = "--clips-from", DANCER_GLB, "--clip", "Run"
        first = self.bake(DANCER, "first.fbx", *options)
        names = [name.replace("Run", "Run (original)") for name in Character(DANCER).clips]
        self.assertEqual(File(first).take_names(), (names + ["Run"],) * 2)
        second = self.bake(first, "second.fbx", *options)
        self.assertEqual(File(second).take_names(), File(first).take_names())
        self.assertEqual(len(File(second).objects), len(File(first).objects))
        self.assertEqual(farthest_apart(Character(first), Character(second)), 0)

    def test_into_clip_is_refused_for_a_clip_with_no_fbx_file(self):
        result = support.flounce("bake", DANCER, "--clips-from", DANCER_GLB, "--into", "clip",
                                 "--chain", "Hair_L_0", "-o", self.folder / "out.fbx", status=1)
        self.assertIn("is not from an FBX file of the character's skeleton", result.stderr)

    def skeletons(self):
        return [(source, self.bake(source, f"{source.suffix[1:]}.fbx", "--animation-only",
                                   "--clip", "Jump")) for source in (DANCER, DANCER_GLB)]

    def test_animation_only_keeps_the_skeleton_and_the_baked_takes_of_any_character(self):
        for source, output in self.skeletons():
            with self.subTest(source.name):
                result = File(output)
                self.assertLessEqual({record[0] for record in result.objects.values()},
                                     ANIMATION | {"Model", "NodeAttribute", "Pose"})
                self.assertEqual(result.take_names(), (["Jump"], ["Jump"]))
                self.assertEqual(len(result.of_class("AnimationLayer")), 1)
                self.assertEqual({key for link in result.links for key in link[1:3]} - {0},
                                 result.objects.keys() - result.of_class("Pose"))
                self.assertLessEqual(result.miscounted().items(), File(DANCER).miscounted().items())
                wanted = Character(self.bake(source, "out.glb", "--clip", "Jump"))
                self.assertEqual(sorted(Character(output).bones), sorted(wanted.bones))
                self.assertLess(farthest_apart(Character(output), wanted), TENTH_OF_A_MILLIMETRE)

    def test_a_skeleton_alone_rests_as_the_skin_had_it_and_not_in_a_stale_bind_pose(self):
        def matrices(path):
            result = File(path)
            entries = result.objects[result.of_class("Pose")[-1]][2]
            return {result.name(child(fields, "Node")[1][0]): child(fields, "Matrix")[1]
                    for name, _, fields in entries if name == "PoseNode"}

        records = fbx_rewrite.read(DANCER)
        pose = child(reversed(child(records, "Objects")[2]), "Pose")
        for name, _, fields in pose[2]:
            if name == "PoseNode":
                child(fields, "Matrix")[1] = [("d", (1, 0, 0, 0, 0) * 3 + (1,))]
        stale = fbx_rewrite.write(self.folder / "stale.fbx", records)
        output = self.bake(stale, "out.fbx", "--animation-only", "--clip", "Run")
        self.assertEqual(matrices(output)["Head"], matrices(DANCER)["Head"])

    def test_every_bone_is_keyed_in_a_new_take(self):
        result = File(self.bake(self.copy_robed(), "art/out.fbx", "--clips-from", DANCER_GLB,
                                "--clip", "Run"))
        bones = {key for key in result.of_class("Model") if "LimbNode" in result.objects[key][1]}
        self.assertGreater(len(bones), 100)
        self.assertLessEqual(bones, {link[2] for link in result.links if "Lcl Rotation" in link})

    def test_a_new_take_keys_every_channel_that_another_take_does(self):
        records = fbx_rewrite.read(DANCER)
        turning = [link[1] for link in child(records, "Connections")[2]
                   if link[1][-1] == ("S", "Lcl Rotation")]
        turning[-1][-1], turning[-2][-1] = fbx_rewrite.text("Lcl Scaling", "Lcl Translation")
        source = fbx_rewrite.write(self.folder / "odd.fbx", records)
        result = File(self.bake(source, "out.fbx", "--clips-from", ROBED / "run.fbx",
                                "--retarget", "humanoid"))
        added = {link[2:] for link in result.links[len(File(source).links):]}
        for link in turning[-2:]:
            self.assertIn((link[2][1], link[3][1]), added)

    @support.needs_blender
    def test_blender_plays_new_takes_and_skeletons(self):
        outputs = [output for _, output in self.skeletons()]
        outputs.append(self.bake(ROBED / "robed.fbx", "robed.fbx", "--clips-from", DANCER_GLB,
                                 "--clip", "Jump"))
        jobs = [(result, {"Jump": frames(result.clips["Jump"])})
                for result in map(Character, outputs)]
        for place, gap in blender_gaps(self.folder, jobs):
            with self.subTest(place):
                self.assertLess(gap, TENTH_OF_A_MILLIMETRE)


class BakingAgain(Case):
    def test_a_second_bake_gives_the_same_file(self):
        for options in [], ["--range", "5:15"]:
            first = self.bake(DANCER, "first.fbx", "--clip", "Run", *options)
            second = self.bake(first, "second.fbx", "--clip", "Run", *options)
            self.assertTrue(first.read_bytes() == second.read_bytes())

    def test_other_settings_give_what_they_would_on_the_original(self):
        first = self.bake(DANCER, "first.fbx", "--clip", "Run", "--fps", "50",
                          "--set", "/chains/0/gravity=[0,-9,0]")
        self.assertTrue(self.bake(first, "second.fbx", "--clip", "Run").read_bytes() ==
                        self.bake(DANCER, "direct.fbx", "--clip", "Run").read_bytes())

    def test_bones_that_are_not_simulated_again_keep_their_baked_keys(self):
        first = self.bake(DANCER, "first.fbx", "--clip", "Run")
        second = self.bake(first, "second.fbx", "--clip", "Run", "--chain", "Tail_0",
                           "--set", "/chains/0/weight=0")
        before, after = File(first).baked_curves(), File(second).baked_curves()
        self.assertGreater(len(after), len(before))
        self.assertTrue(all(curve in after for curve in before))
        first, second = Character(first), Character(second)
        for time in frames(first.clips["Run"]):
            self.assertEqual(second.joints("Run", time)["Hair_L_4"],
                             first.joints("Run", time)["Hair_L_4"])

    def test_an_added_take_is_baked_again_from_its_unbaked_keys(self):
        first = self.bake(self.copy_robed(), "art/first.fbx", "--clips-from", DANCER_GLB,
                          "--clip", "Jump")
        second = self.bake(first, "art/second.fbx")
        self.assertLess(farthest_apart(Character(first), Character(second)), 0.002)

    def test_a_file_that_has_lost_its_original_keys_is_refused_for_those_bones_alone(self):
        records = fbx_rewrite.read(self.bake(DANCER, "first.fbx", "--clip", "Run"))
        for record in child(records, "Objects")[2]:
            record[2] = [field for field in record[2] if not field[0].startswith("Flounce")]
        lost = fbx_rewrite.write(self.folder / "lost.fbx", records)
        result = support.flounce("bake", lost, "--chain", "Hair_L_0", "-o", self.folder / "a.fbx",
                                 status=1)
        self.assertIn("Hair_L_0", result.stderr)
        self.bake(lost, "b.fbx", chain="Tail_0")


class Textures(Case):
    def bake_to(self, source, name, *options):
        return self.bake(source, name, "--clips-from", DANCER_GLB, "--clip", "Run", *options)

    def outputs(self):
        source = self.copy_robed()
        return [self.bake_to(source, name) for name in ("above.fbx", "game/run/beside.fbx")]

    def test_flounce_finds_them_from_another_folder_and_no_absolute_path_is_written(self):
        above, beside = self.outputs()
        picture = (ROBED / "dancer.png").read_bytes()
        for output in above, beside:
            self.assertNotIn("texture", support.flounce("inspect", output).stderr)
            self.assertNotIn(bytes(self.folder), output.read_bytes())
            self.assertEqual(output.read_bytes().count(picture), output == beside)

    @support.needs_blender
    def test_blender_finds_them_too(self):
        script = support.ROOT / "tests/formats/fbx/blender_images.py"
        width = int.from_bytes((ROBED / "dancer.png").read_bytes()[16:20], "big")
        printed = support.blender(script, *self.outputs()).stdout
        self.assertEqual(printed.count(f"widths [{width}]"), 2)

    def test_a_file_that_is_no_image_is_linked_and_never_embedded(self):
        source = self.copy_robed()
        source.with_name("dancer.png").write_text("the password is swordfish")
        written = self.bake_to(source, "game/out.fbx").read_bytes()
        self.assertNotIn(b"swordfish", written)
        self.assertIn(b"../art/dancer.png", written)

    def test_a_texture_that_flounce_may_not_read_is_linked_for_other_programs(self):
        source = self.copy_robed()
        source.with_name("dancer.png").rename(self.folder / "cer.png")
        source.write_bytes(source.read_bytes().replace(b"dancer.png", b"../cer.png"))
        result = File(self.bake_to(source, "game/run/out.fbx"))
        for key in result.of_class("Texture") + result.of_class("Video"):
            fields = result.objects[key][2]
            self.assertEqual(child(fields, "RelativeFilename")[1], ["../../cer.png"])
            self.assertNotIn("Content", [field[0] for field in fields])
