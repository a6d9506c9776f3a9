"""Builds and runs a project that lives outside the checkout."""
import shutil
from pathlib import Path

import support

MODEL = support.FIXTURES / "dancer.glb"
RECIPE = Path(__file__).with_name("recipe.json")


class OutsideCase(support.Case):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "project"
        shutil.copytree(Path(__file__).with_name("consumer"), self.project)
        shutil.copy(support.ROOT / "hostsdk/examples/bake_file.c", self.project / "bake.c")

    def baked_by(self, *command, **options):
        """The bytes that a command writes to the path that is added to it."""
        output = self.folder / "baked.glb"
        output.unlink(missing_ok=True)
        support.run(*command, output, **options)
        return output.read_bytes()

    def assert_bakes(self, *command, **options):
        expected = self.baked_by(support.FLOUNCE, "bake", MODEL, "--recipe", RECIPE, "-o")
        self.assertTrue(self.baked_by(*command, **options) == expected, "the bakes differ")

    def assert_builds_and_bakes(self, *options):
        build = self.folder / "build"
        support.run("cmake", "-S", self.project, "-B", build, "-G", "Ninja", *options)
        support.run("cmake", "--build", build)
        for program in ("bake_c", "bake_cpp"):
            self.assert_bakes(build / program, MODEL, RECIPE)
