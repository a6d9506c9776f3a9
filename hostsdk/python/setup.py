"""Puts the plugin and its importer into the package.

They are those that FLOUNCE_PLUGIN names, or else they are built from the checkout that holds this
file. The copy of this folder in an install has neither, and gives a package that looks for them.
"""
from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

CHECKOUT = Path(__file__).resolve().parent.parent.parent
IS_IN_CHECKOUT = (CHECKOUT / "plugin" / "CMakeLists.txt").is_file()
GIVEN_PLUGIN = os.environ.get("FLOUNCE_PLUGIN")
PLUGIN_FILES = ("libflounce.so", "libflounce.dylib", "flounce.dll", "flounce-import",
                "flounce-import.exe", "flounce-notices.txt")


def build_plugin(folder: str) -> None:
    try:
        subprocess.run(["cmake", "-S", str(CHECKOUT), "-B", folder, "-DFLOUNCE_HOST=OFF"],
                       check=True)
        subprocess.run(["cmake", "--build", folder, "--parallel", str(os.cpu_count())], check=True)
    except (OSError, subprocess.CalledProcessError) as cause:
        raise SystemExit(f"cannot build the plugin: {cause}. Install CMake, a C compiler and the "
                         "libraries that docs/install.md lists, or install a wheel.") from None


class BuildWithPlugin(build_py):  # type: ignore[misc]
    def copy_plugin(self, folder: Path) -> None:
        found = [folder / name for name in PLUGIN_FILES if (folder / name).is_file()]
        if len(found) < 2:
            raise SystemExit(f"{folder} lacks the plugin or flounce-import; check FLOUNCE_PLUGIN")
        for path in found:
            shutil.copy(path, Path(self.build_lib, "flounce"))

    def run(self) -> None:
        super().run()
        if getattr(self, "editable_mode", False):
            return
        if GIVEN_PLUGIN:
            self.copy_plugin(Path(GIVEN_PLUGIN).parent)
        elif IS_IN_CHECKOUT:
            with tempfile.TemporaryDirectory() as folder:
                build_plugin(folder)
                self.copy_plugin(Path(folder, "lib"))


# ctypes needs no build for each version of Python, so the wheel names only its platform.
PLATFORM = os.environ.get("FLOUNCE_WHEEL_PLATFORM") or sysconfig.get_platform()
setup(cmdclass={"build_py": BuildWithPlugin},
      options={"bdist_wheel": {"plat_name": PLATFORM}} if GIVEN_PLUGIN or IS_IN_CHECKOUT else {})
