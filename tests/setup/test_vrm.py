"""VRM springs: as a recipe, and in motion beside three-vrm."""
import json
import math
from pathlib import Path

import support
from setup.entries import one_per_root
from setup.figures import Skeleton
from setup.gltf_scene import IDENTITY, Scene, add, product, turn

EXTENDED = "VRMC_springBone_extended_collider"


def shake(scene, name, reach, degrees):
    """Tracks that carry a node about and turn it, from rest."""
    node = scene.json["nodes"][scene.node(name)]
    return {
        (name, "translation"): lambda t: add(node.get("translation", (0, 0, 0)), (
            reach * math.sin(3.1 * t), 0.3 * reach * math.sin(5.3 * t), reach * math.sin(1.7 * t))),
        (name, "rotation"): lambda t: product(node.get("rotation", IDENTITY),
                                              turn((0.3, 1, 0.2), degrees * math.sin(2.3 * t))),
    }


def mobile(springs, colliders=(), legacy=None):
    """Five hanging bones a0 to a4 (nodes 2 to 6), with b0 to b2 (7 to 9) branching from a1."""
    rig = Skeleton()
    rig.add("base", None, (0, 0, 0))
    rig.add("arm", "base", (0, 1, 0))
    rig.run([f"a{n}" for n in range(5)], "arm", (0.05, 1, 0), (0.1, 0.6, 0), 0)
    rig.run([f"b{n}" for n in range(3)], "a1", (0.1, 0.9, 0.05), (0.3, 0.8, 0.1), 0)
    scene = rig.scene(skin=False, axes_seed=5)
    scene.json["extensions"] = {"VRM": {"secondaryAnimation": legacy}} if legacy else {
        "VRMC_springBone": {"specVersion": "1.0", "springs": springs, "colliders": list(colliders),
                            "colliderGroups": [{"colliders": list(range(len(colliders)))}]}}
    scene.json["extensionsUsed"] = [*scene.json["extensions"], EXTENDED]
    return scene


def joints(*nodes):
    return [{"node": node, "stiffness": 0.4 + 0.1 * node, "dragForce": 0.3 + 0.02 * node,
             "gravityPower": 0.05 * node, "gravityDir": [0.6, -0.8, 0], "hitRadius": 0.004 * node}
            for node in nodes]


def extended(**shape):
    return {"node": 1, "shape": {"sphere": {"radius": 0, "offset": [0, -1000, 0]}},
            "extensions": {EXTENDED: {"specVersion": "1.0", "shape": shape}}}


@support.needs_node
class BesideThreeVrm(support.Case):
    def assert_follows(self, scene, tracks):
        scene.animate("shake", 10, 60, tracks)
        source, baked = scene.write(self.folder / "source.glb"), self.folder / "baked.glb"
        support.flounce("bake", source, "-o", baked, "--clip", "shake", "--fps", 60,
                        "--loop", "off", "--set", "/bake/keep_springs=true")
        result = json.loads(support.run("node", Path(__file__).with_name("three_vrm.mjs"), source,
                                        baked, "shake").stdout)
        self.assertGreater(result["swing"], 0.02)
        self.assertLess(result["distance"], 0.001)

    def test_our_avatar(self):
        scene = Scene.read(support.FIXTURES / "dancer.vrm")
        self.assert_follows(scene, {**shake(scene, "Hips", 0.15, 50),
                                    **shake(scene, "Head", 0, 25),
                                    **shake(scene, "UpperLeg_L", 0, 60)})

    @support.needs_assets
    def test_a_vrm_0_avatar(self):
        scene = Scene.read(support.ASSETS / "vrm/godette.vrm")
        self.assert_follows(scene, {**shake(scene, "pelvis_Armature", 0.4, 70),
                                    **shake(scene, "head_Armature", 0, 40)})

    @support.needs_assets
    def test_a_sphere_that_sweeps_through_a_chain(self):
        scene = Scene.read(support.ASSETS / "springbone/sphere-collider.gltf")
        self.assert_follows(scene, shake(scene, "Collider", 1, 0))

    @support.needs_assets
    def test_a_sphere_that_holds_a_chain_inside(self):
        scene = Scene.read(support.ASSETS / "springbone/inside-collider.gltf")
        self.assert_follows(scene, shake(scene, "Collider", 0.7, 0))

    def test_a_centre_with_a_nested_spring(self):
        scene = mobile([{"joints": joints(2, 3, 4, 5, 6), "center": 0},
                        {"joints": joints(7, 8, 9)}])
        self.assert_follows(scene, {**shake(scene, "base", 0.5, 40),
                                    **shake(scene, "arm", 0.1, 30)})

    def test_a_plane_and_capsules(self):
        for collider in (
            extended(plane={"offset": [0.1, 0, 0], "normal": [-0.6, 0, 0.8]}),
            extended(capsule={"offset": [0, 0.1, 0], "tail": [0.1, -0.1, 0.05], "radius": 0.35,
                              "inside": True}),
        ):
            scene = mobile([{"joints": joints(2, 3, 4, 5, 6), "colliderGroups": [0]}], [collider])
            self.assert_follows(scene, shake(scene, "arm", 0.2, 30))

    def test_a_vrm_0_tree(self):
        scene = mobile([], legacy={"colliderGroups": [], "boneGroups": [{
            "bones": [2], "center": -1, "stiffiness": 0.7, "dragForce": 0.3, "gravityPower": 0.2,
            "gravityDir": {"x": 0, "y": -1, "z": 0}, "hitRadius": 0.02, "colliderGroups": []}]})
        self.assert_follows(scene, shake(scene, "arm", 0.2, 30))


class AsARecipe(support.Case):
    def set_up(self, scene, *words):
        result = support.flounce("setup", scene.write(self.folder / "avatar.vrm"), *words)
        self.said = result.stderr
        return one_per_root(json.loads(result.stdout))

    def test_a_bone_between_two_joints_is_carried(self):
        chain, = self.set_up(mobile([{"joints": joints(2, 4, 5)}]))["chains"]
        first, between = chain["joints"][:2]
        self.assertAlmostEqual(math.hypot(*first["tail"]), math.hypot(0.025, 0.2), places=5)
        self.assertEqual(between, {"bone": "a1", "rigid": True})
        self.assertEqual(sorted(chain["exclude"]), ["a4", "b0"])

    def test_broken_springs_are_left_out_and_counted(self):
        recipe = self.set_up(mobile([{"joints": joints(2, 3, 99)}, {"joints": joints(2, 3)},
                                     {"joints": joints(9, 8), "colliderGroups": [7]}, {}]))
        self.assertEqual([chain["root"] for chain in recipe["chains"]], ["a0"])
        self.assertIn("out of order: 3", self.said)

    def test_springs_can_be_ignored(self):
        scene = Scene.read(support.FIXTURES / "dancer.vrm")
        self.assertEqual({chain["model"] for chain in self.set_up(scene)["chains"]}, {"vrm"})
        self.assertIn("links", self.set_up(scene, "--ignore-springs"))
