"""The fuzz seeds are valid inputs, so that their mutations reach the code behind the parsers."""
import json

import support
from fuzz import seeds


class Seeds(support.Case):
    def setUp(self):
        super().setUp()
        seeds.write(self.folder, support.BUILD / "lib/flounce-import")

    def test_the_models_bake(self):
        report = self.folder / "report.json"
        made = [path for name in ("fbx", "gltf", "vrm") for path in self.folder.glob(f"{name}/*")]
        self.assertEqual({path.parent.name for path in made}, {"fbx", "gltf", "vrm"})
        for path in [*made, seeds.KEPT / "fbx/takes.fbx"]:
            with self.subTest(f"{path.parent.name}/{path.name}"):
                output = self.folder / ("out.fbx" if path.parent.name == "fbx" else "out.glb")
                support.flounce("bake", path, "--chain", "#1", "-o", output, "--report", report)
                for clip in json.loads(report.read_text())["clips"]:
                    self.assertGreaterEqual(clip["keys"], clip["frames"])

    def test_the_recipes_fit_the_character(self):
        for path in [*(self.folder / "recipe").iterdir(), *(seeds.KEPT / "recipe").glob("*.json")]:
            with self.subTest(path.name):
                support.flounce("preview", self.folder / "character.glb", "--recipe", path,
                                "--size", "8x8", "-o", self.folder / "out.png")

    def test_the_manifest_comes_to_two_jobs(self):
        result = support.flounce("batch", seeds.KEPT / "manifest/library.json", "--dry-run")
        self.assertEqual(result.stdout.count("flounce bake"), 2)
