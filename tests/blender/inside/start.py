"""In Blender: installs the zip, and calls `main` in the module named after "--", or its tests."""
import importlib
import os
import sys
import unittest
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer still uses this name

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parents[1])]
bpy.ops.preferences.addon_install(filepath=os.environ["FLOUNCE_ZIP"])
bpy.ops.preferences.addon_enable(module="flounce_blender")

name, *words = sys.argv[sys.argv.index("--") + 1:]
module = importlib.import_module(name)
if hasattr(module, "main"):
    module.main(*words)
else:
    result = unittest.main(module, argv=[name, "-v", *words], exit=False).result
    assert result.wasSuccessful() and result.testsRun
