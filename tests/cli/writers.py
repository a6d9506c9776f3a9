"""A small project, and a command line for each kind of file that Flounce writes."""
import shutil

from support import ROOT, Case, flounce

MODEL = "model.fbx --recipe recipe.json"
BRIEFLY = "--seconds 0.1 --fps 10"
PREVIEW = f"preview {MODEL} {BRIEFLY} --size 16x16 -o"
PARTICLES = f"particles {MODEL} {BRIEFLY} -o"
WRITERS = [
    f"bake {MODEL} -o out/a.glb --report out/report.json",
    f"bake {MODEL} -o out/a.gltf",
    f"bake {MODEL} -o out/a.fbx",
    "setup model.fbx --chain Tail -o out/a.json",
    *(f"{PARTICLES} out/a{end}"
      for end in ("##.ply", ".usda", ".glb", ".exr", ".pcache", ".hjson")),
    f"{PARTICLES} out/a##.exr --maps --side 4",
    f"particles {MODEL} --field -o out/a.glb",
    *(f"{PREVIEW} out/a{end}" for end in ("##.png", "##.exr", ".gif", ".mp4")),
    *(f"preview {MODEL} --size 16x16 -o out/a{end}" for end in (".png", ".exr")),
    "batch batch.json",
]


def forced(line):
    return line + (" --overwrite" if line.startswith("batch") else " --force")


class Project(Case):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "tests/fuzz/inputs/fbx/takes.fbx", self.folder / "model.fbx")
        self.write_json("recipe.json", {"chains": [{"root": "Tail"}], "effects": [
            {"type": "confetti", "count": 3}, {"type": "dissolve", "count": 3}]})
        self.write_json("batch.json", {
            "version": 1, "model": "model.fbx", "recipe": "recipe.json", "output": "out/a.glb",
            "report": "out/report", "sheets": "none"})

    def flounce(self, line, **options):
        return flounce(*line.split(), "--threads=1", cwd=self.folder, **options)

    def files(self, folder="."):
        return {path: path.read_bytes() for path in (self.folder / folder).rglob("*")
                if path.is_file()}
