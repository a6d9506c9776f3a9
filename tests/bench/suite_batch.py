"""`flounce batch` on libraries of three-second clips, each in its own file, for the demo
and for the idol.

The demo's are drafts.
"""
import filecmp
import json
import re
import shutil
import subprocess
import time
from pathlib import Path

from bake.clip_files import write_clip_files
from support import FIXTURES, FLOUNCE


def make_project(folder, count, model=FIXTURES / "dancer.glb", **keys):
    write_clip_files(folder / "clips", count, model=model)
    manifest = folder / "all.json"
    manifest.write_text(json.dumps({
        "version": 1, "model": str(model), "clips_from": "clips/*.glb",
        "recipe": str(FIXTURES / "dancer.json"), "output": "out/{name}.glb", **keys}))
    return manifest


def differing_files(first, second):
    names = {path.relative_to(folder) for folder in (first, second)
             for path in folder.rglob("*") if path.is_file()}
    return len(names) - len(filecmp.cmpfiles(first, second, names, shallow=False)[0])


def own_megabytes(manifest):
    """The peak of the batch's own process. The importer's is higher, and would hide its growth."""
    peaks = []
    with subprocess.Popen([FLOUNCE, "batch", manifest, "--threads", "2", "--quiet",
                           "--draft"]) as process:
        while process.poll() is None:
            peaks += re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            time.sleep(0.01)
    if process.returncode != 0:
        raise RuntimeError(f"the batch ended with {process.returncode}")
    return int(peaks[-1]) / 1024


def measure(bench):
    def batch(manifest, *words):
        return bench.usage(FLOUNCE, "batch", manifest, "--threads", 2, "--quiet", "--draft", *words)

    hard = {"model": FIXTURES / "idol.glb", "recipe": None}
    cleaned = make_project(bench.folder / "cleaned", 200, **hard)
    start = time.perf_counter()
    megabytes = bench.megabytes(FLOUNCE, "batch", cleaned, "--threads", 2, "--quiet")
    bench.figure("batch_200_idol_cleaned", time.perf_counter() - start, "s on two threads",
                 at_most=180)
    bench.figure("batch_200_idol_cleaned_memory", megabytes, "MB", at_most=500)
    drafts = make_project(bench.folder / "drafts", 200, **hard)
    bench.figure("batch_200_idol_drafts", batch(drafts).wall, "s on two threads", at_most=10)

    manifest = make_project(bench.folder / "whole", 200)
    first = batch(manifest)
    bench.figure("batch_200_clips", first.wall, "s on two threads", at_most=10)
    bench.figure("batch_200_clips_cpu", first.cpu, "s of CPU time")
    bench.figure("batch_200_unchanged", batch(manifest).wall, "s", at_most=1)

    sharded = make_project(bench.folder / "sharded", 200)
    for words in (("--shard", "1/3"), ("--shard", "2/3"), ("--shard", "3/3"), ("--merge",)):
        batch(sharded, *words)
    bench.figure("batch_sharded_differences", differing_files(manifest.parent, sharded.parent),
                 "files", at_most=0)

    # A lighter recipe keeps the suite short, and makes any growth with the jobs a larger share.
    light = {"recipe": None, "chains": "Tail_0", "sheets": "none"}
    few, many = (own_megabytes(make_project(bench.folder / str(count), count, **light))
                 for count in (200, 2000))
    bench.ratio("batch_memory_2000_vs_200", many, few, "MB", at_most=1.1)
    shutil.rmtree(bench.folder / "2000")
