"""Chains whose bones run from the free end to the body, as Rigify generates a tail's."""
import json
import math

import support
from setup.figures import Person, Skeleton, beast
from setup.gltf_scene import Scene, add, inverse, minus, rotate, turn

JOINTS = [(0, 1, -0.1), (0, 0.98, -0.25), (0.02, 0.9, -0.35), (0.05, 0.85, -0.55),
          (0.05, 0.9, -0.7)]
TIMES = [frame / 30 for frame in range(0, 61, 4)]
SETTINGS = {"preset": "ponytail", "radius": {"value": 0.03, "curve": [[0, 0.3], [1, 1]]}}
BALL = {"shape": "sphere", "offset": [0.2, 0.85, -0.5], "radius": 0.08}


def wagging(joints, axes_seed):
    rig = Skeleton()
    parent = rig.add("hips", rig.add("base", None, (0, 0, 0)), (0, 1, 0))
    for index, place in enumerate(joints):
        parent = rig.add(f"t{index}", parent, place)
    scene = rig.scene(skin=False, axes_seed=axes_seed)
    rest = scene.json["nodes"][scene.node("base")]["rotation"]
    scene.animate("wag", 2, 30, {
        ("base", "translation"): lambda t: (0.2 * math.sin(6 * t), 0.1 * math.sin(9 * t), 0),
        ("base", "rotation"): lambda t: rest})
    return scene


class ReversedChains(support.Case):
    def bake(self, scene, recipe, *words, status=0):
        words += ("--recipe", self.write_json("recipe.json", recipe)) if recipe else ()
        self.said = support.flounce("bake", scene.write(self.folder / "in.glb"), "--loop", "off",
                                    "-o", self.folder / "out.glb", *words, status=status).stderr
        return None if status else Scene.read(self.folder / "out.glb")

    def test_it_moves_as_the_same_chain_the_right_way_round(self):
        names = [f"t{index}" for index in range(5)]
        forward = self.bake(wagging(JOINTS, 3),
                            {"chains": [{"root": "t0", **SETTINGS}], "colliders": [BALL]})
        still = wagging(JOINTS, 3)
        self.assertGreater(max(math.dist(forward.pose("wag", t)["t4"][0],
                                         still.pose("wag", t)["t4"][0]) for t in TIMES), 0.05)
        for count in (5, 4):
            scene = wagging(JOINTS[::-1][:count], 8)
            chain = {"root": "t0", "reversed": True, **SETTINGS}
            if count == 4:
                way = rotate(inverse(scene.pose()["t3"][1]), minus(JOINTS[0], JOINTS[1]))
                chain.update(tip_length=math.hypot(*way), tip_direction=way)
            backward = self.bake(scene, {"chains": [chain], "colliders": [BALL]})
            for time in TIMES:
                ours, theirs = backward.pose("wag", time), forward.pose("wag", time)
                for name, other in zip(names[:count], reversed(names)):
                    self.assertLess(math.dist(ours[name][0], theirs[other][0]), 0.001)

    def test_its_base_stays_on_the_body_at_any_weight(self):
        scene = wagging(JOINTS[::-1], 8)
        for weight in (0.5, 1):
            chain = {"root": "t0", "reversed": True, "weight": weight, **SETTINGS}
            baked = self.bake(scene, {"chains": [chain]}, "--strict")
            for time in TIMES:
                self.assertLess(math.dist(baked.pose("wag", time)["t4"][0],
                                          scene.pose("wag", time)["t4"][0]), 1e-5)

    def test_what_cannot_be_reversed_is_refused(self):
        for chain, cause in (({"root": "t4"}, "tip_length"),
                             ({"root": "t0", "model": "vrm"}, "pose")):
            self.bake(wagging(JOINTS, 3), {"chains": [{**chain, "reversed": True}]}, status=1)
            self.assertIn(cause, self.said)

    def assert_wags(self, body, carrier, names):
        scene = body.scene()
        rest = scene.json["nodes"][scene.node(carrier)]["translation"]
        scene.animate("wag", 1, 30, {
            (carrier, "translation"): lambda t: add(rest, (0.2 * math.sin(6 * t), 0, 0)),
            (carrier, "rotation"): lambda t: turn((0, 1, 0), 30 * math.sin(5 * t))})
        baked = self.bake(scene, None)
        chain, = json.loads(support.flounce("setup", self.folder / "in.glb").stdout)["chains"]
        self.assertEqual((chain["root"], chain["reversed"]), (names[0], True))
        tip, base = ([math.dist(baked.pose("wag", t)[name][0], scene.pose("wag", t)[name][0])
                      for t in TIMES[:8]] for name in (names[0], names[-1]))
        self.assertGreater(max(tip), 0.03)
        self.assertLess(max(base), 1e-5)

    def test_set_up_finds_one_under_its_controls(self):
        figure = Person("rigify", [])
        controls = figure.run([f"tail.00{n}" for n in range(4)], figure.parts["hips", 1],
                              (0, 0.97, -0.12), (0, 0.8, -0.7), 0)
        names = figure.run([f"DEF-tail.00{n}" for n in range(5)], controls[-1], (0, 0.8, -0.8),
                           (0, 0.97, -0.12), 0.03)
        self.assert_wags(figure, figure.parts["hips", 1], names)

    def test_set_up_finds_one_that_is_called_spine_and_has_no_controls(self):
        body, _ = beast(tail=None, back="DEF-spine.1", leg="DEF-thigh")
        body.bones = {"rig": (None, (0, 0, 0), 0),
                      **{name: (parent or "rig", *rest)
                         for name, (parent, *rest) in body.bones.items()}}
        names = body.run([f"DEF-spine.00{n}" for n in range(5)], "rig", (0, 0.5, -1.1),
                         (0, 0.62, -0.55), 0.03)
        self.assert_wags(body, "rig", names)
