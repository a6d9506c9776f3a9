"""VRMC_node_constraint is solved as three-vrm solves it, and before the swing."""
import json
import math
import random
from pathlib import Path

import support
from formats.gltf.gltf_file import Gltf, Maker
from formats.mmd.mmd_files import turn
from formats.mmd.playing import Case, flounce, places

EXTENSION = "VRMC_node_constraint"
HANGING = {"chains": [{"root": "Cuff", "stiffness": 0, "damping": 0.2, "gravity": [0, -9.81, 0]}],
           "bake": {"loop": "off"}}


def node(name, place, children=(), rest=(0, 0, 0, 1), **constraint):
    entry = {"name": name, "translation": place, "rotation": rest}
    if children:
        entry["children"] = list(children)
    if constraint:
        entry["extensions"] = {EXTENSION: {"specVersion": "1.0", "constraint": constraint}}
    return entry


def document(*nodes):
    maker = Maker(*nodes)
    maker.json.update(scenes=[{"nodes": [0]}], extensionsUsed=[EXTENSION])
    return maker


def sleeve():
    """The sleeve copies the arm, which rises by 70 degrees. A tag copies the cuff that hangs."""
    maker = document(node("Base", (0, 1, 0), [1, 2, 6]), node("Arm", (0.1, 0, 0)),
                     node("Sleeve", (0.1, 0, 0), [3], rotation={"source": 1}),
                     node("Cuff", (0.25, 0, 0), [4]), node("Fold", (0, -0.1, 0), [5]),
                     node("Hem", (0, -0.1, 0)),
                     node("Tag", (0, 0, 0), [7], rotation={"source": 3}),
                     node("TagEnd", (0, -0.1, 0)))
    raised = turn((0, 0, 1), 70)
    maker.clip("Raise", (1, "rotation", [0, 0.5, 5],
                         maker.accessor([(0, 0, 0, 1), raised, raised])))
    return maker


def random_rig(seed):
    """Each constraint reads a later node, so the file's order is the wrong one to solve in."""
    chance = random.Random(seed)

    def any_turn():
        return turn([chance.gauss(0, 1) for _ in range(3)], chance.uniform(0, 80))

    def any_place():
        return [chance.uniform(-1, 1) for _ in range(3)]

    axis = chance.choice("XYZ")
    constraints = [
        {"aim": {"source": 4, "aimAxis": chance.choice(["Positive", "Negative"]) + axis,
                 "weight": 0.8}},
        {"roll": {"source": 5, "rollAxis": axis, "weight": 0.5}},
        {"rotation": {"source": 7, "weight": 0.7}}, {}]
    nodes = [node("Base", (0, 1, 0), [1, 3, 5, 7], any_turn())]
    for index, constraint in enumerate(constraints):
        nodes += [node(f"Bone{index}", any_place(), [2 * index + 2], any_turn(), **constraint),
                  node(f"End{index}", any_place())]
    maker = document(*nodes)
    maker.clip("Move", *((index, "rotation", [0, 0.4, 1],
                          maker.accessor([any_turn() for _ in range(3)])) for index in (0, 7)))
    return maker


def three_vrm_places(path, frames):
    return json.loads(support.run("node", Path(__file__).with_name("three_constraints.mjs"), path,
                                  *frames).stdout)


class Constraints(Case):
    def bake(self, maker, recipe):
        output = self.folder / "baked.glb"
        flounce.bake(flounce.load(maker.save(self.folder / "rig.glb")), recipe).write(output)
        return output

    def assert_plays_the_same_in_three_vrm(self, path, frames):
        (clip,) = flounce.load(path).clips
        for frame, theirs in zip(frames, three_vrm_places(path, frames), strict=True):
            for name, place in places(clip, frame).items():
                self.assert_near(place, theirs[name])

    @support.needs_node
    def test_roll_aim_and_rotation_agree_with_three_vrm(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                path = random_rig(seed).save(self.folder / "rig.glb")
                self.assert_plays_the_same_in_three_vrm(path, range(0, 30, 4))

    @support.needs_node
    def test_a_chain_below_a_constraint_hangs_plumb_in_a_player(self):
        (pose,) = three_vrm_places(self.bake(sleeve(), HANGING), [149])
        self.assertAlmostEqual(pose["Cuff"][1], 1 + 0.25 * math.sin(math.radians(70)), 4)
        across, down, _ = (a - b for a, b in zip(pose["Cuff"], pose["Hem"], strict=True))
        self.assertLess(abs(math.degrees(math.atan2(across, down))), 1)

    def test_a_patch_keeps_the_constraints_and_keys_only_those_that_follow_the_swing(self):
        maker = sleeve()
        written = Gltf(self.bake(maker, HANGING)).json
        self.assertEqual([it.get("extensions") for it in written["nodes"]],
                         [it.get("extensions") for it in maker.json["nodes"]])
        keyed = {written["nodes"][it["target"]["node"]]["name"]
                 for it in written["animations"][0]["channels"]}
        self.assertEqual(keyed, {"Arm", "Cuff", "Fold", "Tag"})

    def test_a_constraint_on_a_swinging_source_follows_it(self):
        (baked,) = flounce.bake(flounce.load(sleeve().save(self.folder / "rig.glb")), HANGING)
        self.assert_turned(baked.clip, "Tag", 149, turn((0, 0, 1), -70), 1)

    @support.needs_node
    def test_a_constraint_on_a_swinging_bone_is_set_aside_until_the_next_bake(self):
        recipe = {**HANGING, "chains": [{**HANGING["chains"][0], "root": "Sleeve"}]}
        once, twice = self.bake(sleeve(), recipe), self.folder / "twice.glb"
        self.assert_plays_the_same_in_three_vrm(once, (10, 149))
        flounce.bake(flounce.load(once), recipe).write(twice)
        first, second = (places(flounce.load(path).clips[0], 10) for path in (once, twice))
        self.assertLess(first["Cuff"][1], 1)
        self.assert_near(first["Hem"], second["Hem"])
        recipe["bake"] = {"keep_springs": True}
        flounce.bake(flounce.load(once), recipe).write(twice)
        self.assertIn(EXTENSION, Gltf(twice).json["nodes"][2]["extensions"])

    def test_a_ring_loads_and_a_broken_constraint_is_named(self):
        maker = document(node("Base", (0, 0, 0), [1, 2, 3]),
                         node("A", (1, 0, 0), aim={"source": 2, "aimAxis": "PositiveX"}),
                         node("B", (0, 0, 0), [4], roll={"source": 4, "rollAxis": "X"}),
                         node("C", (0, 0, 0), roll={"source": 9, "rollAxis": "X"}),
                         node("D", (0, 0, 0), roll={"source": 2, "rollAxis": "X"}))
        maker.clip("Still", (0, "translation", [0], maker.accessor([(0, 0, 0)])))
        result = support.flounce("inspect", maker.save(self.folder / "rig.glb"))
        self.assertEqual(result.stderr.count(EXTENSION), 1)
        self.assertIn('of "C" is ignored', result.stderr)
