"""A small project for batch tests: the demo character and a folder of short clips."""
import json
import shutil

from bake.clip_files import write_clip_files
from support import FIXTURES, Case, flounce

MANIFEST = {"version": 1, "model": "dancer.glb", "recipe": "tail.json", "clips_from": "clips/*.glb",
            "output": "out/{name}.glb", "sheets": "none"}


class Library(Case):
    def setUp(self):
        super().setUp()
        shutil.copy(FIXTURES / "dancer.glb", self.folder)
        self.write_json("tail.json", {"chains": [{"root": "Tail_0"}]})
        self.clips = write_clip_files(self.folder / "clips", 5, seconds=0.5)
        self.manifest = self.folder / "all.json"
        self.report = self.folder / "all_report"
        self.describe()

    def describe(self, **keys):
        self.write_json(self.manifest.name, {**MANIFEST, **keys})

    def batch(self, *words, **options):
        return flounce("batch", self.manifest, *words, **options)

    def jobs(self):
        return json.loads((self.report / "report.json").read_text())["jobs"]

    def take_results(self):
        """Every file that the batch made, which it then removes."""
        results = {}
        for folder in (self.folder / "out", self.report):
            results.update({str(path.relative_to(self.folder)): path.read_bytes()
                            for path in folder.rglob("*") if path.is_file()})
            shutil.rmtree(folder)
        return results
