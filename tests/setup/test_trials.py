"""Set-up fits its colliders to the outer skin, and keeps the settings that measure best on it."""
import json

import support
from setup.entries import one_per_root
from setup.figures import Person
from setup.gltf_scene import IDENTITY, Scene, degrees_between, rotate
from setup.test_setup import clearance, colliders_of

IDOL = support.FIXTURES / "idol.glb"


class Trials(support.Case):
    def set_up(self, model, *words):
        path = model.write(self.folder / "figure.glb") if isinstance(model, Scene) else model
        support.flounce("setup", path, "-o", self.folder / "recipe.json", *words)
        return one_per_root(json.loads((self.folder / "recipe.json").read_text(encoding="utf-8")))

    def draft(self, model, recipe, *words):
        """Bakes without the clean-up, and returns the report."""
        recipe.pop("checksum", None)
        (self.folder / "given.json").write_text(json.dumps(recipe), encoding="utf-8")
        support.flounce("bake", model, "--recipe", self.folder / "given.json", "--draft", *words,
                        "--report", self.folder / "report.json", "-o", self.folder / "baked.glb")
        return json.loads((self.folder / "report.json").read_text(encoding="utf-8"))

    def test_a_limb_s_capsule_has_the_girth_of_its_outer_layer(self):
        figure = Person("unreal", ["skirt"])
        for layer, radius in enumerate((0.05, 0.05, 0.08)):
            figure.run([f"calf_twist_{layer}{n}_l" for n in range(2)], "calf_l", (0.09, 0.5, 0.01),
                       (0.09, 0.08, 0), radius)
        scene = figure.scene()
        shin, = [item for item in self.set_up(scene)["colliders"] if item["name"] == "shin_L"]
        self.assertAlmostEqual(clearance(shin, scene.pose(), (0.17, 0.3, 0.005)), 0, delta=0.004)

    def test_a_capsule_gives_way_only_where_a_chain_lies_in_it(self):
        figure = Person("unreal", [])
        figure.run([f"skirt_{n}" for n in range(3)], "pelvis", (0.09, 0.9, 0.07), (0.09, 0.6, 0.3),
                   0.01)
        scene = figure.scene(skin=False)
        thigh, = [item for item in self.set_up(scene)["colliders"] if item["name"] == "thigh_L"]
        girth = 0.19 * 0.4
        self.assertGreater(clearance(thigh, scene.pose(), (0.09, 0.9, 0.07)), 0)
        for point in ((0.09, 0.9, -girth), (0.09, 0.5, 0.01 + 0.75 * girth)):
            self.assertAlmostEqual(clearance(thigh, scene.pose(), point), 0, delta=0.002)

    def test_a_gown_meets_the_feet(self):
        figure = Person("unreal", [])
        figure.bones["foot_l"] = (*figure.bones["foot_l"][:2], 0.04)
        figure.run([f"dress_{n}" for n in range(5)], "pelvis", (0.1, 0.97, -0.18),
                   (0.1, 0.1, -0.3), 0.01)
        recipe = self.set_up(figure.scene())
        self.assertIn("foot_L", colliders_of(recipe["chains"][0], recipe))

    def test_hair_that_falls_through_a_cape_meets_it(self):
        figure = Person("unreal", [])
        for k, x in enumerate((-0.1, 0, 0.1)):
            figure.run([f"cape_{k}_{n}" for n in range(5)], "spine_02", (x, 1.4, -0.17),
                       (1.5 * x, 0.7, -0.3), 0.03)
        figure.run([f"ponytail_{n}" for n in range(5)], "head", (0, 1.66, -0.2), (0, 1, -0.34),
                   0.03)
        chains = self.set_up(figure.scene())["chains"]
        self.assertEqual({chain["root"]: chain["meets"] for chain in chains if "meets" in chain},
                         {"ponytail_0": ["cape_*"]})

    def test_the_idol_s_recipe_is_the_same_on_any_threads_and_leaves_her_at_rest(self):
        recipe = self.set_up(IDOL, "--threads", "1")
        self.assertEqual(self.set_up(IDOL, "--threads", "3"), recipe)
        scene = Scene.read(IDOL)
        hips = scene.json["nodes"][scene.node("Hips")].get("rotation", IDENTITY)
        scene.animate("still", 1, 1, {("Hips", "rotation"): lambda t: hips})
        self.draft(scene.write(self.folder / "still.glb"), recipe, "--clip", "still")
        rest, baked = scene.pose(), Scene.read(self.folder / "baked.glb").pose("still", 1)
        for name, (_, rotation) in rest.items():
            self.assertLess(degrees_between(rotate(rotation, (0, 1, 0)),
                                            rotate(baked[name][1], (0, 1, 0))), 0.5, name)

    def test_the_idol_s_draft_clips_less_than_with_stiff_clothes(self):
        recipe = self.set_up(IDOL)
        stiff = {"chains": [{**chain, "stiffness": 1, "colliders": [], "sync": []}
                            for chain in recipe["chains"]]}
        swinging, unswung = (sum(clip["clipping"]["mean"]["body"]
                                 for clip in self.draft(IDOL, each)["clips"])
                             for each in (recipe, stiff))
        self.assertLess(swinging, 0.55 * unswung)
