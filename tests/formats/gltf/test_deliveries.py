"""What a game or a VRM player gets: motion alone, VRMA files, and avatars that play as baked."""
import copy
import json
import math
from pathlib import Path

import support
from bake.test_rebake import DANCER, Rebaking, clip_names, keys
from formats.gltf.gltf_file import Gltf, Maker
from formats.gltf.gltf_reference import Reference
from setup.gltf_scene import inverse, product

AVATAR = support.FIXTURES / "dancer.vrm"


def places(path, clip, time):
    """Each node's position by name, as the glTF specification has it."""
    reference = Reference(path)
    reference.shown = []
    index = clip_names(path).index(clip) if clip else -1
    return {reference.json["nodes"][node].get("name"): place
            for node, place in zip(reference.order, reference.pose(index, time)["bones"])}


def joint_names(file):
    return {file.json["nodes"][joint]["name"]
            for skin in file.json["skins"] for joint in skin["joints"]}


class AnimationOnly(Rebaking):
    def test_it_has_the_skeleton_and_the_keys_of_the_whole_file_and_nothing_else(self):
        outputs = []
        for source, name in ((DANCER, "a.glb"), (support.FIXTURES / "dancer.fbx", "b.gltf"),
                             (AVATAR, "c.glb")):
            words = ("--clip", "Run", "--recipe", support.FIXTURES / "dancer.json")
            whole = self.bake(source, "whole.glb", *words)
            alone = self.bake(source, name, *words, "--animation-only")
            file = Gltf(alone)
            self.assertFalse({"meshes", "materials", "images", "extensions"} & set(file.json))
            self.assertEqual(clip_names(alone), ["Run"])
            self.assertEqual(joint_names(file), joint_names(Gltf(whole)))
            found, expected = places(alone, "Run", 0.31), places(whole, "Run", 0.31)
            self.assertLess(max(math.dist(found[name], expected[name]) for name in found), 1e-6)
            outputs.append(alone)
        if (support.ROOT / "tests/node_modules").is_dir():
            self.assertEqual(support.validator_errors(*outputs), [set()] * 3)

    def test_it_serves_as_a_source_of_clips(self):
        words = ("--clip", "Run", "--recipe", support.FIXTURES / "dancer.json", "--animation-only")
        once = self.bake(DANCER, "once.glb", *words)
        self.assert_same_keys(self.bake(DANCER, "twice.glb", *words, "--clips-from", once), once)

    def test_a_manifest_asks_for_it(self):
        manifest = self.write_json("all.json", {
            "model": str(DANCER), "clips": "Run", "chains": "Tail_0", "animation_only": True,
            "sheets": "none", "output": "run.glb"})
        support.flounce("batch", manifest)
        direct = self.folder / "direct.glb"
        support.flounce("bake", DANCER, "--clip", "Run", "--chain", "Tail_0", "--animation-only",
                        "-o", direct)
        self.assertTrue((self.folder / "run.glb").read_bytes() == direct.read_bytes())


class FalseVrms(Rebaking):
    def test_what_cannot_be_a_vrm_or_a_vrma_is_refused(self):
        for source, name, words, reason in (
                (self.rig(), "out.vrma", (), "no humanoid"),
                (DANCER, "out.vrm", (), "is no VRM avatar"),
                (AVATAR, "out.vrm", ("--animation-only", "--clip", "Run"), "whole avatar")):
            result = support.flounce("bake", source, "-o", self.folder / name, "--chain", "#1",
                                     *words, status=1)
            self.assertIn(reason, result.stderr)
            self.assertFalse((self.folder / name).exists())


@support.needs_node
class Vrma(Rebaking):
    def check(self, character, avatar, clip, words=(), tolerance=1e-4):
        """On `avatar`, three-vrm puts the human bones where the character's bake has them."""
        motion = self.bake(character, "out.vrma", "--clip", clip, *words)
        self.assertIn("ignore the swing", self.result.stderr)
        self.assertEqual(support.validator_errors(motion), [set()])
        baked, moments = self.bake(character, "out.glb", "--clip", clip, *words), (0.2, 0.5)
        played = json.loads(support.run("node", Path(__file__).with_name("play_vrma.mjs"), avatar,
                                        motion, *moments).stdout)
        self.assertEqual(played["complaints"], [])
        for moment, pose in zip(moments, played["poses"], strict=True):
            expected = places(baked, clip, moment)
            self.assertLess(max(math.dist(pose[name], expected[name]) for name in pose), tolerance)
        return motion

    def test_an_avatar_s_clip_plays_on_it_and_the_swing_is_in_the_file(self):
        motion = self.check(AVATAR, AVATAR, "Jump")
        found, expected = places(motion, "Jump", 0.5), places(self.folder / "out.glb", "Jump", 0.5)
        self.assertLess(math.dist(found["Tail_5"], expected["Tail_5"]), 1e-4)

    def test_a_character_in_an_a_pose_that_faces_sideways(self):
        file = Gltf(AVATAR)
        maker = Maker()
        maker.json, maker.data = copy.deepcopy(file.json), file.buffers[0]
        del maker.json["extensions"], maker.json["extensionsUsed"]
        nodes, (scene,) = maker.json["nodes"], maker.json["scenes"]
        run = maker.json["animations"][clip_names(AVATAR).index("Run")]
        keyed = {channel["target"]["node"] for channel in run["channels"]}
        bones = file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
        for side in ("left", "right"):
            arm = bones[f"{side}UpperArm"]["node"]
            self.assertIn(arm, keyed)
            nodes[arm]["rotation"] = self.lowered(nodes[arm], arm, side)
        scene["nodes"] = [maker.add("nodes", {"name": "Turned", "children": scene["nodes"],
                                              "rotation": [0, 0.5**0.5, 0, 0.5**0.5]})]
        character = maker.save(self.folder / "a_pose.glb")
        rest = places(character, None, 0)
        reach = math.dist(rest["UpperArm_L"], rest["Hand_L"])
        self.assertAlmostEqual(rest["UpperArm_L"][1] - rest["Hand_L"][1], reach * 0.5**0.5, 2)
        motion = self.bake(character, "out.vrma", "--clip", "Run", "--chain", "Tail_0")
        rest = places(motion, None, 0)
        self.assertLess(math.dist(rest["Hand_L"][1:], rest["UpperArm_L"][1:]), 1e-5)
        self.assertAlmostEqual(rest["Hand_L"][0] - rest["UpperArm_L"][0], reach, 2)
        pose, = json.loads(support.run("node", Path(__file__).with_name("play_vrma.mjs"), AVATAR,
                                       motion, 0.2).stdout)["poses"]
        expected = places(AVATAR, "Run", 0.2)
        self.assertLess(max(math.dist(pose[name], expected[name]) for name in pose), 0.005)

    def lowered(self, node, index, side):
        """The node's rotation, after a turn of 45° about the scene's Z axis."""
        reference, above = Reference(AVATAR), (0, 0, 0, 1)
        while (index := reference.parents.get(index)) is not None:
            above = product(reference.json["nodes"][index].get("rotation", (0, 0, 0, 1)), above)
        half = math.radians(-22.5 if side == "left" else 22.5)
        world = product((0, 0, math.sin(half), math.cos(half)),
                        product(above, node.get("rotation", (0, 0, 0, 1))))
        return product(inverse(above), world)

    @support.needs_assets
    def test_a_vrm_0_avatar_which_faces_the_other_way(self):
        avatar = support.ASSETS / "vrm/godette.vrm"
        self.check(avatar, avatar, "Run", ("--clips-from", DANCER), 1e-3)


def strand_rig(extension):
    """A swaying base, with a0 to a4 (nodes 1 to 5) and b0 to b2 (6 to 8), and c0, c1 on a0."""
    def bone(name, *children):
        return {"name": name, "translation": [0.01, -0.1, 0], "children": list(children)}
    maker = Maker(bone("base", 1, 6), bone("a0", 2, 9), *(bone(f"a{n}", n + 2) for n in (1, 2, 3)),
                  bone("a4"), bone("b0", 7), bone("b1", 8), bone("b2"), bone("c0", 10), bone("c1"))
    maker.json.update(extensions=extension, extensionsUsed=list(extension))
    maker.clip("Sway", (0, "translation", [0, 0.5, 1],
                        maker.accessor([(0, 0, 0), (0.3, 0, 0), (0.1, 0, 0.2)])))
    return maker


def path(*nodes):
    return {"joints": [{"node": node, "stiffness": 0.1 * node} for node in nodes]}


class Springs(Rebaking):
    def springs(self, output):
        extensions = Gltf(output).json["extensions"]
        if "VRM" in extensions:
            return extensions["VRM"]["secondaryAnimation"]["boneGroups"]
        return extensions["VRMC_springBone"].get("springs")

    def check(self, extension, after_a2):
        source = strand_rig(extension).save(self.folder / "rig.glb")
        part = self.bake(source, "part.glb", "--chain", "a2", "--set", "/chains/0/tip_length=0")
        self.assertEqual(self.springs(part), after_a2)
        once = self.bake(source, "once.glb")
        self.assertFalse(self.springs(once))
        self.assertEqual(self.bake(once, "twice.glb").read_bytes(), once.read_bytes())
        self.assertEqual(keys(self.bake(part, "whole.glb")), keys(once))
        for start in (source, part, once):
            kept = self.bake(start, "kept.glb", "--set", "/bake/keep_springs=true")
            self.assertEqual(self.springs(kept), self.springs(source))

    def test_vrm_1_keeps_the_joints_that_were_not_baked(self):
        springs = [path(1, 2, 3, 4, 5), path(6, 7, 8)]
        self.check({"VRMC_springBone": {"specVersion": "1.0", "springs": springs}},
                   [path(1, 2, 3), path(6, 7, 8)])

    def test_vrm_0_keeps_the_branches_that_were_not_baked(self):
        group = {"stiffiness": 0.5, "bones": [1, 6]}
        self.check({"VRM": {"secondaryAnimation": {"boneGroups": [group]}}},
                   [{**group, "bones": [9, 6]}])

    def test_an_avatar_bakes_again_to_the_same_file(self):
        once = self.bake(AVATAR, "once.vrm")
        self.assertIsNone(self.springs(once))
        self.assertEqual(self.bake(once, "twice.vrm").read_bytes(), once.read_bytes())
