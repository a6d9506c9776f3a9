"""What the Python tests share: where things are, and running programs as a user would."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLOUNCE_BUILD", ROOT / "build"))
FIXTURES = ROOT / "fixtures"
ASSETS = Path(os.environ.get("FLOUNCE_ASSETS", ROOT.parent / "shared" / "assets"))
FLOUNCE = BUILD / "bin" / "flounce"
PLUGIN = BUILD / "lib" / "libflounce.so"

# `--strict`, for tests of the solver and its colliders: every check but that of the meshes.
STRICT_ON_BONES = ("--strict", "--set", "/quality/clipping=1e9")

needs_assets = unittest.skipUnless(ASSETS.is_dir(), "needs the public test files")


def needs_program(name):
    return unittest.skipUnless(shutil.which(name), f"needs {name}, which `./run test` installs")


needs_blender = needs_program("blender")
needs_node = unittest.skipUnless((ROOT / "tests" / "node_modules").is_dir(),
                                 "needs the npm packages that `./run test` installs")


def run(*words, status=0, **options):
    """Runs a program, checks its exit status unless that is None, and returns the result."""
    result = subprocess.run([str(word) for word in words], capture_output=True, encoding="utf-8",
                            errors="replace", **options)
    if status is not None and result.returncode != status:
        raise AssertionError(f"{' '.join(map(str, words))} ended with {result.returncode}, not "
                             f"{status}:\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}")
    return result


def flounce(*words, **options):
    return run(FLOUNCE, *words, **options)


def blender(script, *words, program="blender", threads=0, **options):
    """Runs a script in Blender; it finds `words` after "--" in sys.argv."""
    # Debian's Blender takes its Python from the first one on PATH.
    environment = {**os.environ, "PATH": "/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": "1",
                   **options.pop("env", {})}
    # Blender 3.4's glTF importer uses a name that NumPy lacks from 1.24 until 2.
    mend_numpy = "import numpy; vars(numpy).setdefault('bool', bool)"
    return run(shutil.which(program), "-b", "--factory-startup", "--python-exit-code", "1",
               "--threads", threads, "--python-expr", mend_numpy, "-P", script, "--", *words,
               env=environment, **options)


def validator_errors(*paths):
    """For each glTF file, the set of errors that the Khronos validator finds."""
    found = json.loads(run("node", ROOT / "tests/support/validate_gltf.mjs", *paths).stdout)
    return [set(found[str(path)]) for path in paths]


class Case(unittest.TestCase):
    """A test with an empty `self.folder` of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="flounce-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write_json(self, name, value):
        path = self.folder / name
        path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
        return path
