"""The renderer beside Mesa's llvmpipe, on two threads, and at ten times the work."""
ROUNDS = 4
SCENES = {"spheres": ("spheres", 100_000, 10), "scene": ("knot", 50_000, 2)}


def mean_difference(first, second):
    """Over the colour channels of two RGBA files, in levels of 255."""
    a, b = first.read_bytes(), second.read_bytes()
    return sum(abs(x - y) for x, y in zip(a, b, strict=True)) / (len(a) * 3 / 4)


def measure(bench):
    ours, theirs = bench.folder / "ours.rgba", bench.folder / "theirs.rgba"

    def draw(scene, count, isa="best", threads=1, height=720, look="plain"):
        return bench.program("render", scene, count, height, look, isa, threads, ours)

    for key, (scene, count, target) in SCENES.items():
        peer = bench.program("llvmpipe", scene, count, theirs)
        one = draw(scene, count)
        bench.ratio(f"{key}_vs_llvmpipe", peer["cpu"] * 1e3, one["cpu"] * 1e3, "ms",
                    at_least=target)
        bench.figure(f"{key}_difference_from_llvmpipe", mean_difference(ours, theirs),
                     "levels of 255", at_most=1.5)
        for isa in bench.isas[1:]:
            bench.ratio(f"{key}_vs_llvmpipe_{isa}", peer["cpu"] * 1e3,
                        draw(scene, count, isa)["cpu"] * 1e3, "ms")
        bench.ratio(f"render_{key}_two_threads", one["wall"] * 1e3,
                    draw(scene, count, threads=2)["wall"] * 1e3, "ms", at_least=1.7)
        large = draw(scene, 10 * count)
        bench.ratio(f"render_{key}_tenfold_time", large["cpu"] * 1e3, one["cpu"] * 1e3, "ms",
                    at_most=12)
        bench.ratio(f"render_{key}_tenfold_memory", large["megabytes"], one["megabytes"], "MB",
                    at_most=12)

    million = draw("spheres", 1_000_000, threads=2, height=1080, look="full")
    bench.figure("render_million_spheres_memory", million["megabytes"], "MB", at_most=512)
    for samples in (5, 13):
        seconds = draw("dancer", samples, threads=2, look="full")["wall"]
        bench.figure(f"preview_720p_{samples}_samples", 1 / seconds,
                     "frames a second on two threads", at_least=30)
