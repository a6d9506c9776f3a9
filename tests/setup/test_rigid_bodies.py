"""Set-up from a PMX's rigid bodies and joints. Places are in the file's units of 8 cm."""
import json
import math
import struct

import support
from formats.mmd.mmd_files import UNIT, Pmx, counted
from setup.entries import one_per_root
from setup.gltf_scene import Scene, degrees_between, rotate

KINEMATIC, DYNAMIC = 0, 1
SPHERE, BOX = 0, 1
STRANDS = "abcd"


class Mobile(Pmx):
    """A base with four strands round it, whose names say nothing, and hair with no bodies."""

    def __init__(self):
        super().__init__()
        self.shapes = {}
        self.bone("base", (0, 20, 0)).material("base", "base")
        self.solid("base", "base", KINEMATIC, size=(1, 0, 0))
        for name, (x, z) in zip([*STRANDS, "髪"], ((2, 0), (0, 2), (-2, 0), (0, -2), (5, 5))):
            for n in range(4):
                self.bone(f"{name}{n}", (x, 20 - 2 * n, z), f"{name}{n - 1}" if n else "base")
            for n in range(3):
                self.material(f"{name}{n}", f"{name}{n}")
                if name in STRANDS:
                    self.solid(f"{name}{n}", f"{name}{n}", DYNAMIC, group=1)
                    self.joint(f"{name}{n - 1}" if n else "base", f"{name}{n}")

    def solid(self, name, bone, motion, shape=SPHERE, size=(0.2, 0, 0), place=None,
              angles=(0, 0, 0), group=0, meets=0xffff):
        self.shapes[name] = (group, meets, shape, *size, *(place or self.bones[bone]["place"]),
                             *angles)
        return self.body(name, bone, motion)

    def physics_bytes(self):
        def records(shapes):
            return counted([self.name(name) + self.index(self.bones, bone)
                            + struct.pack("<BHB14fB", *shapes[name], 1, 0.5, 0.5, 0, 0.5, motion)
                            for name, (bone, motion, _, _) in self.bodies.items()])

        bodies = records(self.shapes)
        return bodies + super().physics_bytes()[len(bodies):]


class RigidBodies(support.Case):
    def set_up(self, model, *words):
        self.path = self.folder / "model.pmx"
        self.path.write_bytes(model.bytes())
        result = support.flounce("setup", self.path, *words)
        self.said = result.stderr
        self.recipe = one_per_root(json.loads(result.stdout))
        return {chain["root"]: chain for chain in self.recipe.get("chains", [])
                if "preset" in chain}

    def met_by(self, chain):
        return ({item["name"] for item in self.recipe["colliders"]}
                - set(chain.get("ignore_colliders", [])))

    def test_dynamic_bodies_say_what_swings_and_names_do_not(self):
        model = Mobile().solid("a0", "a0", KINEMATIC)
        self.assertEqual(set(self.set_up(model)), {"a1", "b0", "c0", "d0"})
        self.assertIn("could swing: 髪0.", self.said)
        self.assertEqual(list(self.set_up(model, "--chain", "髪0"))[-1], "髪0")
        self.assertEqual(set(self.set_up(model, "--ignore-springs")), {"髪0"})

    def test_a_still_bone_that_carries_a_chain_is_not_offered(self):
        model = Mobile().solid("a0", "a0", KINEMATIC).bone("aim", (2, -30, 9), "a0")
        self.assertEqual(set(self.set_up(model)), {"a1", "b0", "c0", "d0"})
        self.assertIn("could swing: 髪0.", self.said)

    def test_a_counterweight_is_no_part_of_its_chain(self):
        model = Mobile().bone("weight", (30, -90, 0), "a1").solid("weight", "weight", DYNAMIC)
        chains = self.set_up(model)
        self.assertEqual((len(chains), chains["a0"]["exclude"]), (4, ["weight"]))

    def test_joints_across_strands_are_links(self):
        for pairs, chains, ring in (([], None, None), (["cb", "ab"], "abc", False),
                                    (["ab", "cd", "da", "cb"], "abcd", True)):
            model = Mobile()
            for first, second in pairs:
                model.joint(f"{first}1", f"{second}1").joint(f"{second}2", f"{first}2")
            self.set_up(model)
            links = self.recipe.get("links", [])
            self.assertEqual([(link["chains"], link["ring"]) for link in links],
                             [([f"{name}0" for name in chains], ring)] if pairs else [])

    def test_both_masks_must_agree_for_a_contact(self):
        model = Mobile()
        model.solid("shy", "base", KINEMATIC, size=(1, 0, 0), place=(0, 18, 0), meets=0xfffd)
        model.solid("other", "base", KINEMATIC, size=(1, 0, 0), place=(0, 17, 0), group=5)
        for n in range(3):
            model.solid(f"b{n}", f"b{n}", DYNAMIC, group=1, meets=0xffdf)
            model.solid(f"c{n}", f"c{n}", DYNAMIC, group=2)
        chains = self.set_up(model)
        self.assertEqual([self.met_by(chains[root]) for root in ("a0", "b0", "c0")],
                         [{"base", "other"}, {"base"}, {"base", "other", "shy"}])

    def test_a_box_keeps_its_place_size_and_turn(self):
        self.set_up(Mobile().solid("box", "base", KINEMATIC, BOX, (0.5, 1, 0.25), (0.25, 17, 0.5),
                                   (math.radians(30), math.radians(60), 0)))
        box, = [item for item in self.recipe["colliders"] if item["name"] == "box"]
        self.assertLess(math.dist(box["offset"], (0.25 * UNIT, -3 * UNIT, -0.5 * UNIT)), 0.001)
        self.assertLess(math.dist(box["size"], (UNIT, 2 * UNIT, 0.5 * UNIT)), 0.001)
        # Mirroring Z reverses the turns about X and Y.
        self.assertLess(math.dist(box["rotation"], (-30, -60, 0)), 0.2)

    def test_bodies_that_begin_overlapping_leave_the_chains_at_rest(self):
        for radius in (1.9, 2.3, 3.5, 9):
            model = Mobile().solid("ball", "base", KINEMATIC, size=(radius, 0, 0), place=(0, 17, 0))
            for first, second in ("ab", "bc", "cd", "da"):
                model.joint(f"{first}1", f"{second}1")
            self.set_up(model)
            clip = Scene({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                          "nodes": [{"name": "base", "translation": (0, 20 * UNIT, 0)}]})
            clip.animate("still", 1, 1, {("base", "rotation"): lambda t: (0, 0, 0, 1)})
            support.flounce("bake", self.path, "--clips-from", clip.write(self.folder / "clip.glb"),
                            "--strict", "-o", self.folder / "out.glb")
            baked = Scene.read(self.folder / "out.glb")
            for time in (0, 0.1, 0.5, 1):
                pose = baked.pose(baked.clip_names()[0], time)
                for name in (f"{strand}{n}" for strand in STRANDS for n in range(3)):
                    up = rotate(pose[name][1], (0, 1, 0))
                    self.assertLess(degrees_between(up, (0, 1, 0)), 0.1)
