"""How a whole bake's cost grows with the joints in each chain."""
import json
import math

import support
from formats.gltf.gltf_file import Maker
from suite_load import best_of

CHAINS = 16
SECONDS = 20
FPS = 30
CAPSULES = [{"shape": "capsule", "bone": leg, "offset": [0, -0.4, 0], "radius": 0.08, "length": 0.8}
            for leg in ("Leg_L", "Leg_R")]
SCENES = {
    "free": {},
    "struck": {"colliders": CAPSULES},
    "linked": {"colliders": CAPSULES, "links": [{"chains": ["Chain*_0"], "ring": True}]},
    "contact_keys": {"colliders": CAPSULES, "bake": {"contact_keys": True}},
}


def make_file(path, joints, length=0.6):
    """A skirt of chains, `length` long, round two legs that swing into it."""
    maker = Maker({"name": "Hips", "translation": [0, 1, 0], "children": [1, 2]},
                  {"name": "Leg_L", "translation": [0.09, 0, 0]},
                  {"name": "Leg_R", "translation": [-0.09, 0, 0]})
    nodes = maker.json["nodes"]
    for chain in range(CHAINS):
        x, z = math.sin(math.tau * chain / CHAINS), math.cos(math.tau * chain / CHAINS)
        step = [part * length / (joints - 1) for part in (0.28 * x, -0.96, 0.28 * z)]
        parent = nodes[0]
        for joint in range(joints):
            parent.setdefault("children", []).append(len(nodes))
            parent = {"name": f"Chain{chain}_{joint}",
                      "translation": step if joint else [0.21 * x, 0, 0.21 * z]}
            nodes.append(parent)
    times = [frame / FPS for frame in range(SECONDS * FPS + 1)]

    def swing(size):
        halves = [size * math.sin(5 * time) / 2 for time in times]
        return maker.accessor([(math.sin(half), 0, 0, math.cos(half)) for half in halves])

    places = [(0.1 * math.sin(2 * time), 1 + 0.03 * math.sin(10 * time), 0) for time in times]
    maker.clip("Walk", (0, "translation", times, maker.accessor(places)),
               (1, "rotation", times, swing(0.6)), (2, "rotation", times, swing(-0.6)))
    return maker.save(path)


def measure(bench):
    files = [make_file(bench.folder / f"{joints}.glb", joints) for joints in (5, 50)]
    chains = [{"root": f"Chain{chain}_0", "preset": "skirt", "radius": 0.015}
              for chain in range(CHAINS)]
    for name, scene in SCENES.items():
        recipe = bench.folder / f"{name}.json"
        recipe.write_text(json.dumps({"chains": chains, **scene}))
        commands = [(support.FLOUNCE, "bake", file, "--recipe", recipe, "--quiet", "--threads", "1",
                     "--report", bench.folder / "report.json", "-o", bench.folder / "baked.glb")
                    for file in files]
        short, long = best_of(bench, 3, *commands)
        bench.ratio(f"bake_time_at_10x_joints_{name}", 1e3 * long.cpu, 1e3 * short.cpu, "ms",
                    at_most=12)
        short, long = (bench.megabytes(*command) for command in commands)
        bench.ratio(f"bake_memory_at_10x_joints_{name}", long, short, "MB", at_most=12)
