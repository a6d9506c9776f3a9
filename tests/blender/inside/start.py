"""In Blender: installs the zip, and calls `main` in the module named after "--", or its tests."""
import importlib
import os
import sys
import unittest
from pathlib import Path

import bpy

REPOSITORY = "bl_ext.user_default."
HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE), str(HERE.parents[1])]
if bpy.app.version < (4, 2, 0):
    bpy.ops.preferences.addon_install(filepath=os.environ["FLOUNCE_ZIP"])
    bpy.ops.preferences.addon_enable(module="flounce_blender")
else:
    bpy.ops.extensions.package_install_files(filepath=os.environ["FLOUNCE_ZIP"],
                                             repo="user_default", enable_on_install=True)
    # The tests import it by its short name.
    sys.modules.update({name.removeprefix(REPOSITORY): module
                        for name, module in sys.modules.items() if name.startswith(REPOSITORY)})

name, *words = sys.argv[sys.argv.index("--") + 1:]
module = importlib.import_module(name)
if hasattr(module, "main"):
    module.main(*words)
else:
    result = unittest.main(module, argv=[name, "-v", *words], exit=False).result
    assert result.wasSuccessful() and result.testsRun
