"""The solver beside three-vrm, and on crowds, ragged rigs and large ones."""
import math
from pathlib import Path

ROUNDS = 5
UNIT = "ns a joint"


def measure(bench):
    def ours(scene, model, isa="best", threads=1):
        return bench.program("jiggle", scene, model, isa, threads)

    peer = bench.timed("node", Path(__file__).with_name("peer_three_vrm.mjs"))
    for model, target in (("vrm", 80), ("pose", 30)):
        key = f"jiggle_{model}"
        ring = ours("ring", model)
        bench.ratio(f"{key}_vs_three_vrm", peer["cpu"], ring["cpu"], UNIT, at_least=target)
        for isa in bench.isas[1:]:
            bench.ratio(f"{key}_vs_three_vrm_{isa}", peer["cpu"], ours("ring", model, isa)["cpu"],
                        UNIT)
        if model == "vrm":
            apart = max(map(math.dist, peer["tips"], ring["tips"]))
            bench.figure(f"{key}_tips_from_three_vrm", 1000 * apart, "mm", at_most=1)
        bench.ratio(f"{key}_vs_scalar", ours("ring", model, "scalar")["cpu"], ring["cpu"], UNIT,
                    at_least=3)
        for scene, most in (("uneven", 2), ("forked", 2), ("crowd", 1.5)):
            bench.ratio(f"{key}_{scene}_cost", ours(scene, model)["cpu"], ring["cpu"], UNIT,
                        at_most=most)
        bench.ratio(f"{key}_crowd_two_threads", ours("crowd", model)["wall"],
                    ours("crowd", model, threads=2)["wall"], UNIT, at_least=1.7)
        tenfold = ours("tenfold", model)
        bench.ratio(f"{key}_tenfold_time", tenfold["cpu"] * tenfold["joints"],
                    ring["cpu"] * ring["joints"], "ns a step", at_most=12)
        bench.ratio(f"{key}_tenfold_memory", tenfold["megabytes"], ring["megabytes"], "MB",
                    at_most=12)
