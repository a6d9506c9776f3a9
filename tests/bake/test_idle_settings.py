"""A setting that can have no effect is named in a warning."""
import support
from python.package import flounce


class IdleSettings(support.Case):
    def warnings(self, model, line):
        recipe = self.write_json("recipe.json", {
            "chains": [{"name": "hair", "root": "Hair_?_0", "model": model}]})
        return support.flounce("bake", support.FIXTURES / "dancer.glb", "--recipe", recipe,
                               "--set", line, "--clip", "Spin", "--draft", "--quiet", "--force",
                               "-o", self.folder / "out.glb").stderr

    def test_frame_numbers_that_are_read_as_seconds(self):
        self.assertIn('/chains/0: a setting\'s keys all lie outside the 3 s of "Spin"',
                      self.warnings("pose", "/chains/hair/freeze=[[19, 0], [20, 1]]"))
        self.assertEqual(self.warnings("pose", '/chains/hair/freeze=[["19f", 0], ["20f", 1]]'), "")

    def test_a_key_of_the_other_model_once_for_an_entry(self):
        said = self.warnings("vrm", "/chains/hair/damping=0.2")
        self.assertEqual(said.count('"damping" does nothing'), 1)
        self.assertIn('set "drag"', said)
        self.assertEqual(self.warnings("vrm", "/chains/hair/drag=0.2"), "")

    def test_a_null_is_the_default_and_is_named_if_that_is_a_fixed_value(self):
        with self.assertLogs("flounce") as logs:
            recipe = flounce.Recipe({"chains": [{"root": "a", "damping": None, "radius": None}]})
        self.assertEqual(len(logs.output), 1)
        self.assertIn("/chains/0/damping: null", logs.output[0])
        self.assertEqual(recipe.get("/chains/0/damping"), 0.1)

    def test_all_that_a_recipe_gives_out_is_taken_back(self):
        for name in ("directing.json", "effects/finale.json"):
            values = flounce.Recipe(support.FIXTURES / name).get("")
            self.assertIsNone(values["frame_rate"])
            self.assertEqual(flounce.Recipe(values).get(""), values)
