"""Confetti and curl noise beside plain C, a liquid beside the clock, and how particles scale."""
import json

import support

ROUNDS = 4
MILLION = 1_000_000


def beside_peer(bench, work, count, key, target):
    peer = bench.program("particles", f"{work}_peer", "best", 1, count)
    for isa in bench.isas or ["scalar"]:
        ours = bench.program("particles", work, isa, 1, count)
        best = isa == (bench.isas or ["scalar"])[0]
        bench.ratio(key if best else f"{key}_{isa}", peer["cpu"], ours["cpu"],
                    "ns a particle a step", at_least=target if best else None)
    one, two = (bench.program("particles", work, "best", threads, MILLION) for threads in (1, 2))
    bench.ratio(f"{work}_two_threads", one["wall"], two["wall"], "ns of wall time", at_least=1.7)
    return peer


def bake_a_million(bench):
    """600 frames of PLY, into links to the null device so as to spare the disk 32 GB."""
    recipe = bench.folder / "million.json"
    recipe.write_text(json.dumps({"effects": [{"type": "confetti", "count": MILLION}]}))
    for frame in range(600):
        (bench.folder / f"million_{frame:04}.ply").symlink_to("/dev/null")
    peak = bench.megabytes(support.FLOUNCE, "particles", "--quiet", "--recipe", recipe, "--fps", 60,
                           "--seconds", 599 / 60, "-o", bench.folder / "million_####.ply")
    bench.figure("million_particles_600_frames_memory", peak, "MB", at_most=256)


def measure(bench):
    peer = beside_peer(bench, "confetti", MILLION, "confetti_vs_scalar", 15)
    # One step a call waits for memory. These two show the arithmetic's share.
    for key, work, count in (("at_30_fps", "confetti_30_fps", MILLION),
                             ("in_cache", "confetti", 16_000)):
        bench.ratio(f"confetti_vs_scalar_{key}", peer["cpu"],
                    bench.program("particles", work, "best", 1, count)["cpu"],
                    "ns a particle a step")
    # And these the memory's: a loop that only reads and writes as many bytes.
    one, two = (bench.program("particles", "memory", "best", threads, MILLION)
                for threads in (1, 2))
    bench.ratio("memory_loop_vs_scalar", peer["cpu"], one["cpu"], "ns a particle a step")
    bench.ratio("memory_loop_two_threads", one["wall"], two["wall"], "ns of wall time")
    bench.figure("confetti_farthest_from_peer", peer["farthest"] * 1000, "mm", at_most=0.1)
    peer = beside_peer(bench, "curl", 100_000, "curl_vs_stb", 25)
    bench.figure("curl_travel_unlike_peer", abs(peer["our_travel"] / peer["peer_travel"] - 1),
                 "of its mean", at_most=0.1)

    coarse, fine = (bench.program("particles", "dissolve", "best", 1, side) for side in (23, 225))
    bench.ratio("dissolve_100x_triangles", fine["cpu"], coarse["cpu"], "ns a birth", at_most=2)

    one, two = (bench.program("particles", "liquid", "best", threads, 20_000) for threads in (1, 2))
    bench.ratio("liquid_vs_real_time", 1, two["wall"], "s for a second of 20,000", at_least=1)
    bench.ratio("liquid_two_threads", one["wall"], two["wall"], "s of wall time")

    few, many = (bench.program("particles", "whole", "best", 1, count)
                 for count in (MILLION // 10, MILLION))
    bench.ratio("particles_10x_time", many["cpu"], few["cpu"], "ms", at_most=12)
    bench.ratio("particles_10x_memory", many["megabytes"], few["megabytes"], "MB", at_most=12)
    if bench.is_last_round:
        # A tenth of a million pieces fit in the cache. Neither of these two sizes does.
        most = bench.program("particles", "whole", "best", 1, 10 * MILLION)
        bench.ratio("particles_10x_time_past_the_cache", most["cpu"], many["cpu"], "ms", at_most=12)
        bake_a_million(bench)
