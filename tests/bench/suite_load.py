"""A whole `flounce bake` beside a bare assimp import, and how its cost grows with the file."""
import math

import support
from formats.gltf.gltf_file import Maker

FOX_CHAINS = ("--chain", "Tail_Base", "--chain", "Ear_L", "--chain", "Ear_R")
BONES = 20


def best_of(bench, rounds, *commands):
    """The run of each command that took the least CPU time; they take turns."""
    runs = [[bench.usage(*command) for command in commands] for _ in range(rounds)]
    return [min(column, key=lambda usage: usage.cpu) for column in zip(*runs)]


def bake(bench, source, *words):
    return (support.FLOUNCE, "bake", source, "-o", bench.folder / "baked.glb", "--quiet",
            "--threads", "1", *words)


def make_file(path, triangles=1000, keys=30, clips=1):
    """A skinned strip on a swaying chain."""
    maker = Maker(*({"name": f"Bone{i}", "translation": [0, -0.1, 0], "children": [i + 1]}
                    for i in range(BONES)), {"name": "Tip", "translation": [0, -0.1, 0]},
                  {"mesh": 0, "skin": 0})
    vertices = range(triangles + 2)
    maker.add("skins", {"joints": list(range(BONES))})
    maker.add("meshes", {"primitives": [{"mode": 5, "attributes": {
        "POSITION": maker.accessor([(i % 2, -i / triangles, 0) for i in vertices]),
        "JOINTS_0": maker.accessor([(i % BONES, (i + 1) % BONES, 0, 0) for i in vertices], "B"),
        "WEIGHTS_0": maker.accessor([(0.5, 0.5, 0, 0)] * len(vertices))}}]})
    times = [key / 30 for key in range(keys)]
    turns = [(0, 0, math.sin(math.sin(3 * t) / 20), math.cos(math.sin(3 * t) / 20)) for t in times]
    for clip in range(clips):
        maker.clip(f"Clip{clip}", *((bone, "rotation", times, maker.accessor(turns))
                                    for bone in range(BONES)))
    return maker.save(path)


def measure(bench):
    fox = support.ASSETS / "glb" / "m2m_fox.glb"
    peer = support.BUILD / "bench" / "bench_assimp_import"
    if fox.exists():
        ours, theirs = best_of(bench, 20, bake(bench, fox, *FOX_CHAINS), (peer, fox))
        bench.ratio("bake_vs_assimp_import", 1e3 * ours.cpu, 1e3 * theirs.cpu, "ms", at_most=2)
    for name, count in (("triangles", 30000), ("keys", 1000), ("clips", 20)):
        files = [make_file(bench.folder / f"{size}.glb", **{name: size})
                 for size in (count, 10 * count)]
        commands = [bake(bench, file, "--chain", "Bone10") for file in files]
        small, large = best_of(bench, 3, *commands)
        bench.ratio(f"bake_time_at_10x_{name}", 1e3 * large.cpu, 1e3 * small.cpu, "ms", at_most=12)
        small, large = (bench.megabytes(*command) for command in commands)
        bench.ratio(f"bake_memory_at_10x_{name}", large, small, "MB", at_most=12)
