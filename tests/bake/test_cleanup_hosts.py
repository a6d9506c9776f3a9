"""The clean-up is on in the command, a batch and Python, and each can ask for a draft."""
import json

import support
from python.package import flounce

DANCER = support.FIXTURES / "dancer.glb"
RECIPE = {"chains": [{"root": "Hair_L_0"}, {"root": "Hair_R_0"}]}


def clipping(report):
    return report["clips"][0]["clipping"]["mean"]["body"]


class Hosts(support.Case):
    def bake(self, *words):
        support.flounce("bake", DANCER, "--clip", "Run", "--recipe",
                        self.write_json("recipe.json", RECIPE), "-o", self.folder / "out.glb",
                        "--report", self.folder / "report.json", *words)
        return (json.loads((self.folder / "report.json").read_text()),
                (self.folder / "out.glb").read_bytes())

    def test_the_command_cleans_up_and_the_report_judges_stretch_before_that(self):
        (draft, _), (cleaned, _) = self.bake("--draft"), self.bake()
        self.assertLess(clipping(cleaned), clipping(draft) / 5)
        self.assertEqual(cleaned["clips"][0]["stretch"], draft["clips"][0]["stretch"])

    def test_the_bytes_are_the_same_on_any_threads_and_instruction_set(self):
        self.assertTrue(self.bake("--threads", 1, "--isa", "scalar") == self.bake("--threads", 3))

    def test_a_batch_bakes_as_the_command_does(self):
        manifest = self.write_json("manifest.json", {
            "model": str(DANCER), "recipe": "recipe.json", "clips": ["Run"], "output": "batch.glb"})
        for words in ((), ("--draft",)):
            expected = self.bake(*words)[1]
            support.flounce("batch", manifest, *words)
            self.assertTrue((self.folder / "batch.glb").read_bytes() == expected, words)

    def test_python_cleans_up_a_lone_clip_of_an_asset(self):
        clip = flounce.load(DANCER).clip("Run")
        draft, cleaned = (flounce.bake(clip, RECIPE, report=True, draft=draft).report()
                          for draft in (True, False))
        self.assertLess(clipping(cleaned), clipping(draft) / 5)
