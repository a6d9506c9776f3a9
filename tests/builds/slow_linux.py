"""The Linux packages run on an old glibc, with nothing else installed."""
import re
import tempfile
from pathlib import Path

import support
from packages import DANCER, PYTHON_BAKE, RECIPE, Package, PackageCase
from support import run

GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1",
         "ld-linux-x86-64.so.2"}


class InstallCase(PackageCase):
    def assert_pip_install_bakes(self, source):
        site = self.folder / "site"
        run("/usr/bin/python3", "-m", "pip", "install", "--no-index", "--no-build-isolation",
            "--target", site, source)
        run("/usr/bin/python3", PYTHON_BAKE, DANCER, RECIPE, self.folder / "baked.glb", "Run",
            env={"PYTHONPATH": str(site)})
        self.assert_same_file(self.folder / "baked.glb", self.baked_run())


@support.needs_program("micromamba")
class Linux(InstallCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="flounce-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.package = Package("linux", Path(folder.name))

    def test_the_binaries_need_only_glibc_2_28(self):
        for name in ("bin/flounce", "lib/flounce-import", "lib/libflounce.so"):
            needs = run("objdump", "-p", self.package.root / name).stdout
            self.assertLessEqual(set(re.findall(r"NEEDED +(\S+)", needs)), GLIBC, name)
            self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))), 28, name)
            self.assertNotRegex(needs, "RPATH|RUNPATH", name)

    def test_the_libraries_inside_the_plugin_cannot_clash_with_a_host_s(self):
        symbols = run("nm", "-D", "--defined-only", "-j", self.package.root / "lib/libflounce.so")
        self.assertEqual(symbols.stdout.split(), ["flounce_get_interface"])

    def test_it_gives_the_bytes_of_this_build(self):
        self.assert_jobs_give_the_bytes_of_this_build(
            lambda *words: run(self.package.root / "bin/flounce", *words, env={}, cwd=self.folder))

    def test_the_wheel_is_enough_to_bake(self):
        self.assertTrue(self.package.wheel.name.endswith("-py3-none-manylinux_2_28_x86_64.whl"))
        self.assert_pip_install_bakes(self.package.wheel)

    def test_the_blender_extension_holds_that_plugin(self):
        self.assertTrue(self.package.plugin_of_extension("libflounce.so")
                        == (self.package.root / "lib/libflounce.so").read_bytes())


@support.needs_program("git")
class GitUrl(InstallCase):
    def test_pip_builds_the_plugin_of_the_last_commit(self):
        self.assert_pip_install_bakes(f"git+{support.ROOT.as_uri()}#subdirectory=hostsdk/python")
