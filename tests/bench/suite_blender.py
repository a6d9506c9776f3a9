"""The add-on's Bake button beside a Python spring script, on 256 bones over 120 frames.

Each is the least CPU time of five rounds, with Blender on one thread.
"""
import json
import shutil

from blender.add_on import run_inside


def measure(bench):
    if not shutil.which("blender"):
        print("skipped: needs Blender")
        return
    output = run_inside(bench.folder, "race", threads=1).stdout
    result = json.loads(output.partition("RESULT")[2].splitlines()[0])
    assert result["add_on_keys"] == result["script_keys"], result
    bench.ratio("blender_bake_vs_script", result["script"], result["add_on"], "s", at_least=15)
    bench.figure("blender_bake_keys", result["add_on_keys"], "keys written by each")
    bench.figure("blender_bake_swing", 1000 * result["swing"], "mm of swing")
    bench.figure("blender_bake_apart", 1000 * result["apart"], "mm between the two results")
