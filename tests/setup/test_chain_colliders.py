"""Which colliders a chain meets: its two lists, and a collider added to a recipe from `setup`."""
import json
import math

import support
from setup.figures import Person, Skeleton
from setup.gltf_scene import Scene

LEFT = {"name": "wall_L", "shape": "plane", "offset": [0.1, 0, 0], "normal": [-1, 0, 0]}
FRONT = {"name": "wall_F", "shape": "plane", "offset": [0, 0, 0.1], "normal": [0, 0, -1]}


def still(scene, bone):
    place = scene.json["nodes"][scene.node(bone)].get("translation", (0, 0, 0))
    scene.animate("still", 1, 1, {(bone, "translation"): lambda t: place})
    return scene


def rope():
    """It hangs from the origin, and gravity pulls it past both walls."""
    rig = Skeleton()
    rig.run([f"r{n}" for n in range(3)], rig.add("base", None, (0, 0, 0)), (0, 0, 0), (0, -1, 0), 0)
    return still(rig.scene(skin=False), "base")


class ChainColliders(support.Case):
    def bake(self, scene, recipe, status=0):
        (self.folder / "recipe.json").write_text(json.dumps(recipe))
        self.said = support.flounce(
            "bake", scene.write(self.folder / "in.glb"), "--recipe", self.folder / "recipe.json",
            "--warm-up", 4, "-o", self.folder / "out.glb", status=status).stderr
        return None if status else Scene.read(self.folder / "out.glb").pose("still", 1)

    def walls_met(self, walls=(LEFT, FRONT), effects=(), **lists):
        chain = {"root": "r0", "gravity": [9, -9, 9], "stiffness": 0, "radius": 0, **lists}
        pose = self.bake(rope(), {"chains": [chain], "colliders": walls, "effects": effects})
        x, _, z = pose["r2"][0]
        return "L" * (x < 0.11) + "F" * (z < 0.11)

    def test_lists_take_names_and_patterns(self):
        for lists, met in (({}, "LF"), ({"colliders": []}, ""), ({"colliders": ["wall_F"]}, "F"),
                           ({"colliders": ["wall_?"]}, "LF"), ({"colliders": ["*L"]}, "L"),
                           ({"ignore_colliders": []}, "LF"), ({"ignore_colliders": ["w*"]}, ""),
                           ({"ignore_colliders": ["wall_L"]}, "F"),
                           ({"colliders": ["wall*"], "ignore_colliders": ["*F"]}, "L")):
            with self.subTest(lists):
                self.assertEqual(self.walls_met(**lists), met)

    def test_a_name_with_a_star_in_it_is_no_pattern(self):
        self.assertEqual(self.walls_met([{**LEFT, "name": "wall*"}, FRONT], colliders=["wall*"]),
                         "L")

    def test_a_pattern_that_matches_nothing_is_refused(self):
        self.bake(rope(), {"chains": [{"root": "r0", "colliders": ["leg*"]}], "colliders": [LEFT]},
                  status=1)
        self.assertIn('/chains/0/colliders/0: no collider has the name "leg*"', self.said)

    def test_a_misspelt_name_to_ignore_is_named(self):
        self.assertEqual(self.walls_met(ignore_colliders=["wal_L"]), "LF")
        self.assertIn('did you mean "wall_L"', self.said)

    def test_a_collider_that_nothing_meets_is_named(self):
        self.walls_met(colliders=["wall_L"])
        self.assertIn('/colliders/1: no chain or effect meets the collider "wall_F"', self.said)
        self.assertNotIn("wall_L", self.said)
        self.walls_met(colliders=["wall_L"], effects=[{"type": "confetti"}])
        self.assertNotIn("meets", self.said)

    def assert_meets_added_ball(self, scene, bone):
        source = scene.write(self.folder / "in.glb")
        recipe = json.loads(support.flounce("setup", source).stdout)
        centre = [value + 0.01 for value in self.bake(scene, recipe)[bone][0]]
        self.assertNotIn("warning", self.said)
        recipe["colliders"].append({"shape": "sphere", "offset": centre, "radius": 0.06})
        self.assertGreater(math.dist(self.bake(scene, recipe)[bone][0], centre), 0.059)

    def test_a_collider_added_after_set_up_is_met(self):
        figure = Person("mixamo")
        self.assert_meets_added_ball(still(figure.scene(), figure.parts["hips", 1]),
                                     figure.strands["tail"][0][-1])

    def test_a_collider_added_to_a_vrm_s_springs_is_met(self):
        for groups in ([], [0, 1], [1, 0]):
            scene = rope()
            scene.json["extensions"] = {"VRMC_springBone": {
                "specVersion": "1.0",
                "colliders": [{"node": 0, "shape": {"sphere": {"radius": 0.1, "offset": [x, 0, 0]}}}
                              for x in (1, 2, 3)],
                "colliderGroups": [{"colliders": [index]} for index in range(3)],
                "springs": [{"joints": [{"node": 1}, {"node": 2}], "colliderGroups": [0]},
                            {"joints": [{"node": 2}, {"node": 3}], "colliderGroups": groups}]}}
            with self.subTest(groups):
                self.assert_meets_added_ball(scene, "r2")
