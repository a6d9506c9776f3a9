"""Runs Windows programs under Wine."""
import os
import subprocess
from pathlib import Path

from packages import CACHE
from support import run

# That of Blender 4. Under later ones, pip asks Wine 8 for a function that it lacks.
PYTHON_VERSION = "3.11"
ENVIRONMENT = {**os.environ, "WINEPREFIX": str(CACHE / "wine"), "WINEDEBUG": "-all",
               "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "LC_ALL": "C.UTF-8"}


def prepare():
    """Starts Wine's services, which stay until ten seconds after the last program. Were a test to
    start them, they would hold its output open, and it would seem to run for as long as they do."""
    quiet = {"env": ENVIRONMENT, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (CACHE / "wine").mkdir(parents=True, exist_ok=True)
    subprocess.run(["wineserver", "-p10"], **quiet)  # fails if it is running
    subprocess.run(["winecfg", "-v", "win10"], check=True, **quiet)


def spelled(word):
    """A path as Windows has it, with a drive and backslashes."""
    if isinstance(word, Path) and word.is_absolute():
        return "Z:" + str(word).replace("/", "\\")
    return str(word)


def command(program, *words):
    return ["wine", str(program), *map(spelled, words)]


def start(program, *words, env=None, **options):
    return run(*command(program, *words), env={**ENVIRONMENT, **(env or {})}, **options)


def python():
    """conda-forge's CPython for Windows."""
    folder = CACHE / f"tools/windows-python-{PYTHON_VERSION}"
    if not (folder / "python.exe").exists():
        run("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", "--platform", "win-64",
            f"python={PYTHON_VERSION}")
    return folder / "python.exe"


def pip():
    """micromamba puts it where Linux would have it, so Python does not find it by name."""
    return python().parent / f"lib/python{PYTHON_VERSION}/site-packages/pip"
