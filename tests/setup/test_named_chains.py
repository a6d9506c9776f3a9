"""Chains that a user names with --chain, set-up's hints, and bakes in which nothing swings."""
import json
import math
import re
import sys

import support
from bake.clip_files import clips_in
from setup.entries import one_per_root
from setup.figures import Person, Skeleton
from setup.gltf_scene import Scene, add

DANCER = support.FIXTURES / "dancer.glb"


def swaying(body, carrier, skin=True):
    scene = body.scene(skin)
    rest = scene.json["nodes"][scene.node(carrier)]["translation"]
    scene.animate("sway", 1, 30, {(carrier, "translation"): lambda t: add(
        rest, (0.2 * math.sin(6 * t), 0, 0.2 * math.sin(9 * t)))})
    return scene


class NamedChains(support.Case):
    def bake(self, model, *words, status=0, output="out.glb"):
        self.said = support.flounce("bake", model, "-o", self.folder / output, "--draft", *words,
                                    status=status).stderr
        return None if status else Scene.read(self.folder / output)

    def person(self, wears, name="person.glb"):
        figure = Person("mixamo", wears)
        return figure, swaying(figure, figure.parts["hips", 1]).write(self.folder / name)

    def test_named_chains_move_as_found_ones(self):
        for kind in ("tail", "skirt", "hair"):
            figure, model = self.person([kind])
            words = [word for names in figure.strands[kind] for word in ("--chain", names[0])]
            self.assertEqual(self.bake(model, *words).pose("sway", 0.7),
                             self.bake(model).pose("sway", 0.7))

    def test_python_adds_a_fitted_chain_to_a_recipe(self):
        figure, model = self.person(["hair", "tail"])
        root, = figure.roots("tail")
        script = ("import flounce, sys\n"
                  "asset = flounce.load(sys.argv[1])\n"
                  "base = {'bake': {'fps': 24}}\n"
                  "print(flounce.setup(asset, roots=sys.argv[2:], base=base).to_json())")
        recipe = json.loads(support.run(sys.executable, "-B", "-c", script, model, root, env={
            "PYTHONPATH": str(support.FIXTURES.parent / "hostsdk/python"),
            "FLOUNCE_PLUGIN": str(support.FLOUNCE.parents[1] / "lib/libflounce.so")}).stdout)
        self.assertEqual([(chain["root"], chain["preset"]) for chain in recipe["chains"]],
                         [(root, "tail")])
        self.assertEqual(recipe["bake"], {"fps": 24})

    def test_a_manifest_s_chains_are_fitted_too(self):
        figure, model = self.person(["tail"])
        support.flounce("batch", self.write_json("batch.json", {
            "version": 1, "model": model.name, "chains": list(figure.roots()),
            "output": "batch.glb", "jobs": [{}]}))
        self.assertEqual(Scene.read(self.folder / "batch.glb").pose("sway", 0.7),
                         self.bake(model).pose("sway", 0.7))

    def test_only_the_named_chains_swing_and_they_keep_their_order(self):
        figure, model = self.person(["hair", "tail"])
        (left, right), (tail,) = figure.strands["hair"], figure.strands["tail"]
        rest = Scene.read(model).pose("sway", 0.7)
        pose = self.bake(model, "--chain", tail[0], "--chain", left[0],
                         "--set", "/chains/0/weight=0").pose("sway", 0.7)
        self.assertEqual([math.dist(pose[names[-1]][0], rest[names[-1]][0]) > 0.001
                          for names in (tail, left, right)], [False, True, False])

    def test_a_chain_added_to_a_recipe_leaves_the_others_as_they_were(self):
        figure, model = self.person(["hair", "tail"])
        (left, _), (tail,) = figure.strands["hair"], figure.strands["tail"]
        ball = {"name": "ball", "shape": "sphere", "bone": left[2], "radius": 0.01}
        around_tail = {"name": "around", "shape": "sphere", "bone": figure.parts["hips", 1],
                       "radius": 0.4}
        for colliders in ([], [ball, around_tail]):
            recipe = self.write_json("recipe.json", {"chains": [{"root": left[0]}],
                                                     "colliders": colliders})
            before = self.bake(model, "--recipe", recipe)
            after = self.bake(model, "--recipe", recipe, "--chain", tail[0], "--loop", "off")
            self.assertLess(math.dist(after.pose("sway", 0)[tail[-1]][0],
                                      before.pose("sway", 0)[tail[-1]][0]), 1e-4)
            self.assertGreater(math.dist(after.pose("sway", 0.7)[tail[-1]][0],
                                         before.pose("sway", 0.7)[tail[-1]][0]), 0.01)
            after = self.bake(model, "--recipe", recipe, "--chain", tail[0])
            self.assertLess(math.dist(after.pose("sway", 0.7)[left[-1]][0],
                                      before.pose("sway", 0.7)[left[-1]][0]), 1e-4)

    def assert_swings(self, model, root, *words):
        turn = self.bake(model, "--strict", *words).pose("sway", 0.7)[root][1]
        self.assertNotIn("warning", self.said)
        self.assertGreater(math.dist(turn, Scene.read(model).pose("sway", 0.7)[root][1]), 0.01)

    def test_every_root_that_is_left_alone_swings_when_the_hint_is_followed(self):
        figure = Person("mixamo", ["tail"])
        chest = figure.parts["chest", 1]
        figure.run(["Thing0", "Thing1"], chest, (0.1, 1.3, 0.15), (0.1, 1.2, 0.2), 0.01)
        figure.run([f"Pole{n}x" for n in range(3)], chest, (0, 1.4, 0.2), (0, 1.6, 0.4), 0)
        figure.run([f"Stalk{n}" for n in range(4)], chest, (0, 1.4, -0.15), (0, 1.9, -0.3), 0.01)
        figure.run(["Ear.L", "Ear.L_end"], figure.parts["head", 1], (0.1, 1.6, 0), (0.12, 1.62, 0),
                   0.01)
        model = swaying(figure, figure.parts["hips", 1]).write(self.folder / "person.glb")
        roots = re.search(r"could swing: (.*)\. `", support.flounce("setup", model).stderr)[1]
        self.assertEqual(set(roots.split(", ")), {"Thing0", "Stalk0", "Ear.L"})
        for root in roots.split(", "):
            recipe = json.loads(support.flounce("setup", model, "--chain", root).stdout)
            self.assertEqual([chain["root"] for chain in one_per_root(recipe)["chains"]],
                             [*figure.roots(), root])
            self.assert_swings(model, root, "--recipe", self.write_json("recipe.json", recipe))

    def test_a_bake_with_no_chain_fails_and_its_hint_works(self):
        rope = Skeleton()
        rope.run([f"link{n}" for n in range(5)], None, (0, 1, 0), (0, 0, 0), 0.02)
        model = swaying(rope, "link0").write(self.folder / "rope.glb")
        self.bake(model, status=1)
        self.assertIn("set-up found no chain", self.said)
        self.assertFalse((self.folder / "out.glb").exists())
        root = re.search(r"Likely roots, for --chain BONE: (\w+)", self.said)[1]
        self.assert_swings(model, root, "--chain", root)

    def test_a_batch_job_with_no_chain_fails(self):
        _, model = self.person([])
        result = support.flounce("batch", self.write_json("batch.json", {
            "version": 1, "model": model.name, "output": "batch.glb", "jobs": [{}]}), status=1)
        self.assertIn("set-up found no chain", result.stdout + result.stderr)
        self.assertFalse((self.folder / "batch.glb").exists())

    def test_a_saved_set_up_with_no_chain_does_not_pass_as_strict(self):
        _, model = self.person([])
        recipe = self.folder / "found.json"
        support.flounce("setup", model, "-o", recipe)
        self.bake(model, "--recipe", recipe, "--strict", status=1)
        self.assertIn("--chain BONE", self.said)
        self.assertFalse((self.folder / "out.glb").exists())
        self.bake(model, "--recipe", recipe)
        self.assertIn("nothing swings", self.said)

    def test_converting_and_retargeting_need_no_chain(self):
        _, model = self.person([])
        retargeted = self.bake(model, "--clips-from", DANCER, "--clip", "Run")
        self.assertEqual(retargeted.clip_names(), ["sway", "Run"])
        bare = self.bake(model, "--animation-only", output="bare.glb")
        self.assertNotIn("meshes", bare.json)
        pose = bare.pose("sway", 0.7)
        for bone, (place, _) in Scene.read(model).pose("sway", 0.7).items():
            self.assertLess(math.dist(pose[bone][0], place), 1e-6, bone)
        support.flounce("bake", model, "-o", self.folder / "out.gltf")
        self.assertEqual(clips_in(self.folder / "out.gltf"), clips_in(model))
