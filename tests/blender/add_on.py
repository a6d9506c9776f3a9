"""Runs scripts of inside/ in a Blender that has only the add-on's zip, freshly installed."""
import sys
from pathlib import Path

import support

INSIDE = Path(__file__).with_name("inside")


def prepare(folder, *options):
    """Builds the zip, and returns the environment of a Blender with a home of its own."""
    support.run(sys.executable, "-B", support.ROOT / "hostsdk" / "blender" / "build_zip.py",
                "--plugin", support.PLUGIN, "-o", folder / "flounce_blender.zip", *options)
    return {"BLENDER_USER_SCRIPTS": str(folder / "scripts"), "FLOUNCE_PLUGIN": "",
            "BLENDER_USER_EXTENSIONS": str(folder / "extensions"),
            "BLENDER_USER_CONFIG": str(folder / "config"),
            "FLOUNCE_ZIP": str(folder / "flounce_blender.zip")}


def run_inside(folder, name, **options):
    result = support.blender(INSIDE / "start.py", name, env=prepare(folder), **options)
    # Blender prints what goes wrong in a handler or a property, and carries on.
    assert "Traceback" not in result.stdout + result.stderr, result.stdout + result.stderr
    return result
