"""What shows only in a process of its own: finding the plugin, Ctrl-C and forks."""
import os
import re
import shutil
import signal
import subprocess
import sys
import unittest

import support
from package import DANCER, FOLDER

SHOW_PLUGIN = "import flounce; print(flounce.Context().api.path)"
ENDLESS = """
import flounce
particles = flounce.Particles({"effects": [{"type": "confetti", "count": 2000000}]})
try:
    print("started", flush=True)
    particles.seek(14000)
except KeyboardInterrupt:
    particles.seek(0)
    print(len(particles.effects[0]))
"""
FORKING = """
import flounce, multiprocessing, sys
dancer = flounce.load(sys.argv[1], context=flounce.Context(threads=3))
def bake(_):
    return len(flounce.bake(dancer, {"chains": [{"root": "Tail_0"}]}))
bake(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(bake, range(2)).get(60))
"""
has_wheel = support.run("/usr/bin/python3", "-c", "import setuptools, wheel, pip",
                        status=None).returncode == 0


class Processes(support.Case):
    def environment(self, folder=FOLDER, **more):
        return {"PYTHONPATH": str(folder), "PATH": str(self.folder / "nothing"),
                "PYTHONDONTWRITEBYTECODE": "1", **more}

    def python(self, script, *words, folder=FOLDER, status=0, **more):
        return support.run(sys.executable, "-S", "-c", script, *words, status=status,
                           cwd=self.folder, env=self.environment(folder, **more))

    def copy_package(self, place):
        shutil.copytree(FOLDER / "flounce", self.folder / place / "flounce")
        return self.folder / place

    def copy_plugin(self, place):
        (self.folder / place).mkdir(parents=True, exist_ok=True)
        return shutil.copy(support.PLUGIN, self.folder / place)

    def assert_finds(self, plugin, folder, **more):
        self.assertEqual(self.python(SHOW_PLUGIN, folder=folder, **more).stdout.strip(), plugin)

    def test_the_variable_comes_before_a_plugin_beside_the_package(self):
        folder, plugin = self.copy_package("zip"), str(support.PLUGIN)
        self.assert_finds(self.copy_plugin("zip/flounce"), folder)
        self.assert_finds(plugin, folder, FLOUNCE_PLUGIN=plugin)

    def test_it_finds_the_plugin_of_its_install(self):
        plugin = self.copy_plugin("prefix/lib")
        for place in ("lib/python3/dist-packages", "share/flounce/python"):
            self.assert_finds(plugin, self.copy_package(f"prefix/{place}"))

    def test_it_finds_the_plugin_of_the_command_on_the_path(self):
        self.assert_finds(str(support.PLUGIN.resolve()), self.copy_package("elsewhere"),
                          PATH=str(support.FLOUNCE.parent))

    def test_a_missing_plugin_says_what_to_do(self):
        result = self.python(SHOW_PLUGIN, status=1, FLOUNCE_PLUGIN=str(self.folder / "absent.so"))
        self.assertRegex(result.stderr, "absent.so.*set FLOUNCE_PLUGIN")

    def test_ctrl_c_cancels_and_leaves_the_object_usable(self):
        with subprocess.Popen(
                [sys.executable, "-c", ENDLESS], text=True, stdout=subprocess.PIPE,
                stderr=subprocess.PIPE, env=self.environment(FLOUNCE_PLUGIN=str(support.PLUGIN)),
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            process.stdout.readline()
            with self.assertRaises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            try:
                self.assertEqual(process.communicate(timeout=60), ("2000000\n", ""))
            finally:
                process.kill()

    def test_a_forked_worker_can_use_what_its_parent_loaded(self):
        result = self.python(FORKING, DANCER, FLOUNCE_PLUGIN=str(support.PLUGIN))
        self.assertEqual(result.stdout, "[5, 5]\n")

    def test_the_examples_of_the_manual_run(self):
        page = (support.ROOT / "docs" / "python.md").read_text()
        os.symlink(support.FIXTURES, self.folder / "fixtures")
        self.python("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)),
                    FLOUNCE_PLUGIN=str(support.PLUGIN))
        self.assertLessEqual({"dancer.glb", "dance.png"}, set(os.listdir(self.folder / "out")))

    @unittest.skipUnless(has_wheel, "needs pip and wheel, which `./run test` installs")
    def test_pip_installs_a_typed_package(self):
        source = shutil.copytree(FOLDER, self.folder / "source")
        support.run("/usr/bin/python3", "-m", "pip", "install", "--no-index", "--no-compile",
                    "--no-build-isolation", "--target", self.folder / "site", source)
        self.assertTrue((self.folder / "site" / "flounce" / "py.typed").exists())
        self.assert_finds(self.copy_plugin("site/flounce"), self.folder / "site")
