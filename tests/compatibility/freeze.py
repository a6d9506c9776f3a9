"""Completes the newest release_N folder from today's build. Run it once, just before that release:
PYTHONPATH=tests python3 -B tests/compatibility/freeze.py"""
import json
import shutil
import tempfile
from pathlib import Path

import release
import support


def write_table(path, table):
    rows = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    path.write_text("{\n" + rows + "\n}\n")


newest = release.RELEASES[-1]
shutil.copytree(release.HEADERS, newest / "include", dirs_exist_ok=True)
shutil.copy(support.FIXTURES / "dancer.glb", newest / "model.glb")
for state in newest.glob("recipes/*.state"):
    state.unlink()
write_table(newest / "command_line.json", release.command_line())
write_table(newest / "recipe_keys.json", release.recipe_keys())
with tempfile.TemporaryDirectory() as folder:
    write_table(newest / "motion.json", release.motion(newest, Path(folder)))
