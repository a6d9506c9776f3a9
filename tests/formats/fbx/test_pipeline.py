"""Bakes real FBX files as a user would, and opens the results in other programs."""
import ctypes.util
import json
import re

import support
from formats.fbx.comparing import TENTH_OF_A_MILLIMETRE, blender_gaps, farthest_apart, frames
from formats.fbx.fbx_records import File
from formats.fbx.hosted import Character

FILES = support.ASSETS / "fbx"
DANCER = support.FIXTURES / "dancer.fbx"
SAUSAGE = FILES / "maya_game_sausage_7500_binary.fbx"
WIGGLE = FILES / "maya_game_sausage_7500_binary_wiggle.fbx"
CHAINS = {DANCER: "Hair_L_0"}
if FILES.is_dir():
    CHAINS |= {FILES / f"{name}.fbx": root for name, root in {
        "quaternius_rat": "Tail1",
        "quaternius_velociraptor": "Tail1",
        "quaternius_female_dress": "UpperArm.L",
        "maya_game_sausage_7500_binary_combined": "joint1",
        "maya_game_sausage_7500_ascii_combined": "joint1",
        "maya_kenney_character_7700_binary": "LeftArm",
        "max_transformed_skin_7500_binary": "Bone001",
        "max_transformed_skin_7500_ascii": "Bone001",
        "maya_advanced_skinned_pivot_7700_binary": "joint1",
        "maya_child_pivots_7700_ascii": "pCube1",
        "maya_mixed_inherit_mode_7700_ascii": "Mid",
    }.items()}
# Blender reads no ASCII, and misreads these sources: cubic keys, and uneven scale compensation.
MISREAD_BY_BLENDER = {("max_transformed_skin_7500_binary", "Take 001"),
                      ("maya_game_sausage_7500_binary_combined", "deform")}


def chain_of(source, root):
    bones = json.loads(support.flounce("inspect", source, "--json").stdout)["bones"]
    chain = {root}
    for bone in bones:
        if bone["parent"] >= 0 and bones[bone["parent"]]["name"] in chain:
            chain.add(bone["name"])
    return chain


class Pipeline(support.Case):
    def bake(self, source, root, extension, *options):
        output = self.folder / f"{source.stem}.{extension}"
        recipe = self.write_json("recipe.json", {"chains": [{"root": root, "gravity": [2, -9, 1]}]})
        support.flounce("bake", source, "--recipe", recipe, "-o", output, "--draft", *options)
        return output

    def assert_only_animation_changed(self, source, output, bones):
        before, after = File(source), File(output)
        old, new = before.animation_of(bones), after.animation_of(bones)
        self.assertEqual(before.is_binary, after.is_binary)
        self.assertTrue(after.baked_curves())
        self.assertEqual([record for key, record in before.objects.items() if key not in old],
                         [record for key, record in after.objects.items() if key not in new])
        self.assertEqual([link for link in before.links if link[1] not in old],
                         [link for link in after.links if link[1] not in new])
        edited = ("Objects", "Connections", "Definitions")
        self.assertEqual([record for record in before.records if record[0] not in edited],
                         [record for record in after.records if record[0] not in edited])
        self.assertEqual(after.miscounted(), before.miscounted())

    def assert_assimp_opens(self, path, clip_count):
        assimp = ctypes.CDLL(ctypes.util.find_library("assimp"))
        assimp.aiImportFile.restype = ctypes.POINTER(ctypes.c_uint32)
        scene = assimp.aiImportFile(bytes(path), 0)
        self.assertTrue(scene)
        self.assertEqual(scene[12], clip_count, "aiScene.mNumAnimations")
        assimp.aiReleaseImport(scene)

    def test_a_patch_holds_the_bake_and_changes_nothing_else(self):
        for source, root in CHAINS.items():
            with self.subTest(source.name):
                output = self.bake(source, root, "fbx")
                patched = Character(output)
                self.assert_only_animation_changed(source, output, chain_of(source, root))
                self.assert_assimp_opens(output, len(patched.clips))
                self.assertLess(farthest_apart(patched, Character(self.bake(source, root, "glb"))),
                                TENTH_OF_A_MILLIMETRE)
                self.assertGreater(farthest_apart(patched, Character(source)),
                                   10 * TENTH_OF_A_MILLIMETRE)
                for _, values in File(output).baked_curves():
                    self.assertLess(max(abs(b - a) for a, b in zip(values, values[1:])), 180)

    def bake_into_a_clip_without_hair(self):
        clip = self.folder / "bald.fbx"
        clip.write_bytes(DANCER.read_bytes().replace(b"Hair_L_", b"Gone_L_"))
        output = self.folder / "grafted.fbx"
        support.flounce("bake", DANCER, "--clips-from", clip, "--chain", "Hair_L_0", "-o", output,
                        "--draft", "--into", "clip")
        return output

    @support.needs_blender
    def test_blender_agrees_with_the_bake(self):
        baked = [(Character(source), Character(self.bake(source, root, extension)))
                 for source, root in CHAINS.items() if File(source).is_binary
                 for extension in (("fbx", "glb") if "quaternius" in source.name else ("fbx",))]
        baked.append((Character(DANCER), Character(self.bake_into_a_clip_without_hair())))
        cleaned = self.folder / "cleaned.fbx"
        support.flounce("bake", DANCER, "--chain", "Hair_L_0", "--clip", "Spin", "-o", cleaned)
        baked.append((Character(DANCER), Character(cleaned)))
        jobs = [(result, {name: frames(clip) for name, clip in source.clips.items()
                          if (source.path.stem, name) not in MISREAD_BY_BLENDER})
                for source, result in baked]
        for place, gap in blender_gaps(self.folder, jobs, as_imported=[cleaned]):
            with self.subTest(place):
                self.assertLess(gap, TENTH_OF_A_MILLIMETRE)

    @support.needs_node
    def test_every_conversion_to_glb_is_valid(self):
        outputs = [self.bake(source, root, "glb") for source, root in CHAINS.items()]
        self.assertEqual(support.validator_errors(*outputs), [set()] * len(outputs))

    def test_a_clips_file_gains_the_jiggle_bones_that_it_lacks(self):
        grafted = Character(self.bake_into_a_clip_without_hair())
        whole = self.folder / "whole.fbx"
        support.flounce("bake", DANCER, "--chain", "Hair_L_0", "-o", whole, "--draft")
        self.assertIn("Hair_L_6", grafted.bones)
        self.assertLess(farthest_apart(grafted, Character(whole)), TENTH_OF_A_MILLIMETRE)
        self.assert_assimp_opens(grafted.path, len(grafted.clips))

    @support.needs_assets
    def test_helper_bones_change_no_motion_and_raise_no_warning(self):
        uneven = FILES / "maya_game_sausage_7500_ascii_combined.fbx"
        even = self.folder / "even.fbx"
        even.write_bytes(re.sub(rb'AnimationStack(: \d+, "AnimStack::deform)', rb"Unused\1",
                                uneven.read_bytes()))
        recipe = self.write_json("recipe.json", {"chains": [
            {"root": "joint1", "limit_angle": 30, "exclude": ["joint4"], "tip_length": 0.02}]})
        results = []
        for source in even, uneven:
            output = self.folder / "out.fbx"
            result = support.flounce("bake", source, "--recipe", recipe, "-o", output, "--draft")
            self.assertNotIn("warning", result.stderr)
            results.append(Character(output))
        self.assertEqual(["joint2_unscale" in each.bones for each in results], [False, True])
        self.assertLess(farthest_apart(*results), 1e-6)

    def test_keys_lie_on_the_files_frames(self):
        output = self.bake(DANCER, "Hair_L_0", "fbx", "--clip", "Idle")
        for ticks, _ in File(output).baked_curves():
            self.assertEqual(ticks, tuple(frame * 46186158000 // 30 for frame in range(121)))

    def test_a_bake_that_simulates_nothing_gives_back_the_same_file(self):
        output = self.folder / "same.fbx"
        support.flounce("bake", DANCER, "--chain", "Hair_L_6", "-o", output)
        self.assertEqual(output.read_bytes(), DANCER.read_bytes())

    @support.needs_assets
    def test_a_clips_own_file_is_patched(self):
        output = self.bake(SAUSAGE, "joint1", "fbx", "--clips-from", WIGGLE)
        self.assert_only_animation_changed(WIGGLE, output, chain_of(WIGGLE, "joint1"))
        patched = Character(output)
        converted = Character(self.bake(SAUSAGE, "joint1", "glb", "--clips-from", WIGGLE))
        converted.clips = dict(zip(patched.clips, converted.clips.values()))
        self.assertLess(farthest_apart(patched, converted), TENTH_OF_A_MILLIMETRE)

    def test_a_glb_character_can_patch_an_fbx_clip(self):
        own = Character(self.bake(DANCER, "Hair_L_0", "fbx").rename(self.folder / "own.fbx"))
        lent = self.bake(DANCER.with_suffix(".glb"), "Hair_L_0", "fbx", "--clips-from", DANCER)
        self.assertLess(farthest_apart(own, Character(lent)), 0.01)

    def test_fbx_from_another_format_is_refused_with_the_way_out(self):
        output = self.folder / "out.fbx"
        result = support.flounce("bake", DANCER.with_suffix(".glb"), "--chain", "Hair_L_0",
                                 "--draft", "-o", output, status=1)
        self.assertIn("dancer.glb is not FBX; write a .glb", result.stderr)
        self.assertFalse(output.exists())
