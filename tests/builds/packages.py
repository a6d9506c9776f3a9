"""The packages that `./run package` makes, and what is the same in testing each."""
import os
import shutil
import zipfile
from pathlib import Path

import support
from support import FIXTURES, run

PACKAGING = support.ROOT / "hostsdk/packaging"
CACHE = Path(os.environ.get("FLOUNCE_CACHE") or Path.home() / ".cache/flounce")
PYTHON_BAKE = Path(__file__).with_name("bake_with_package.py")
DANCER = FIXTURES / "dancer.glb"
RECIPE = FIXTURES / "dancer.json"
RUN = ("--clip", "Run", "--draft")
SMALL = ("--size", "96x64")
# Commands and their outputs, which later commands may read. They cover each command that writes a
# file, each reader that has a fixture, and each solver.
JOBS = [
    (("bake", DANCER, "--recipe", RECIPE), "demo.glb"),
    (("setup", DANCER), "recipe.json"),
    (("bake", FIXTURES / "dancer.vrm", "--clips-from", DANCER, "--clip", "Run"), "avatar.vrm"),
    (("bake", FIXTURES / "dancer.fbx", "--recipe", RECIPE, "--draft"), "dancer.fbx"),
    (("bake", FIXTURES / "robed/robed.pmx", "--clips-from", FIXTURES / "robed/run.fbx", "--draft"),
     "robed.glb"),
    (("rig", FIXTURES / "boneless.glb"), "rigged.glb"),
    (("bake", DANCER, "--chain", "Tail_0", "--set", "/chains/0/damping=0.3", *RUN), "tail.glb"),
    (("fit", "tail.glb", "--chain", "Tail_0", *RUN), "fitted.json"),
    (("bake", DANCER, "--recipe", RECIPE, *RUN, "--set",
      '/props=[{"file": "robed/robed.pmx", "offset": [0, 0, -0.3]}]'), "with_prop.glb"),
    (("particles", DANCER, "--recipe", FIXTURES / "effects/confetti.json", "--seconds", 0.3),
     "confetti.usda"),
    (("preview", DANCER, "--recipe", RECIPE, *RUN, *SMALL), "run.gif"),
    (("preview", DANCER, "--recipe", FIXTURES / "effects/liquid.json", *RUN, "--time", 0.3, *SMALL),
     "liquid.png"),
    (("preview", DANCER, "--recipe", FIXTURES / "effects/finale.json", *RUN, "--time", 0.5, *SMALL),
     "finale.exr"),
]


def cross_build(system, *targets):
    folder = support.BUILD / system
    run(PACKAGING / "cross_build.sh", system, folder, *targets)
    return folder


class Package:
    """A system's archive and wheel, each unpacked."""

    def __init__(self, system, folder):
        made = folder / "made"
        run(PACKAGING / "package.sh", system, support.BUILD / system, made)
        shutil.unpack_archive(*made.glob(f"flounce-*-{system}-x86_64.*"), folder / "好きな folder")
        [self.root] = (folder / "好きな folder").iterdir()
        [self.wheel] = made.glob("*.whl")
        [self.extension] = made.glob("flounce_blender-*.zip")

    def plugin_of_extension(self, name):
        with zipfile.ZipFile(self.extension) as archive:
            [member] = [path for path in archive.namelist() if path.endswith(f"flounce/{name}")]
            return archive.read(member)


class PackageCase(support.Case):
    def assert_same_file(self, first, second):
        self.assertTrue(first.read_bytes() == second.read_bytes(), f"{first} and {second} differ")

    def assert_jobs_give_the_bytes_of_this_build(self, flounce):
        """`flounce` runs the package's command in `self.folder`."""
        for words, name in JOBS:
            with self.subTest(name):
                ours, theirs = self.folder / name, self.folder / f"their {name}"
                support.flounce(*words, "-o", ours, cwd=self.folder)
                flounce(*words, "-o", theirs)
                self.assert_same_file(ours, theirs)

    def baked_run(self):
        path = self.folder / "expected.glb"
        support.flounce("bake", DANCER, "--recipe", RECIPE, "--clip", "Run", "-o", path)
        return path
