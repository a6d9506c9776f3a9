"""The checkout's Python package, on the plugin that was built."""
import importlib
import os
import sys

import support

FOLDER = support.ROOT / "hostsdk" / "python"

os.environ["FLOUNCE_PLUGIN"] = str(support.PLUGIN)
sys.path.insert(0, str(FOLDER))
flounce = importlib.import_module("flounce")
sys.path.remove(str(FOLDER))  # or its setup.py would hide tests/setup

DANCER = support.FIXTURES / "dancer.glb"
RECIPE = support.FIXTURES / "dancer.json"


def hanging_chain(**options):
    """Five bones of 10 cm below a root."""
    rest = [flounce.Transform()] + [flounce.Transform((0, -0.1, 0))] * 5
    return flounce.Rig([f"bone{index}" for index in range(6)], range(-1, 5), rest, **options)
