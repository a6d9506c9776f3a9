"""A whole `flounce rig` beside a bare assimp import, and how its cost grows with the mesh."""
import support
from rigging import doll
from suite_load import best_of


def make_file(path, skirts):
    """Layers of 25,000 vertices each, as a mesh of the tests' has at most 65,536."""
    layers = [doll.Part(doll.loft([(y, radius + layer * 1e-3) for y, radius in doll.FLARED],
                                  steps=62, around=200)) for layer in range(skirts)]
    return doll.dressed(layers).write(path)


def make_hair(path, meshes):
    """2,500 cards a mesh, which is 25,000 vertices too."""
    return doll.dressed([doll.hair_cards(2500, seed) for seed in range(meshes)]).write(path)


def measure(bench):
    files = [make(bench.folder / f"{make.__name__}_{count}.glb", count)
             for make in (make_file, make_hair) for count in (4, 40)]
    small, large, some_hair, much_hair, peer = best_of(bench, 3, *(
        (support.FLOUNCE, "rig", file, "-o", bench.folder / "rigged.glb", "--quiet", "--threads",
         "1") for file in files), (support.BUILD / "bench" / "bench_assimp_import", files[0]))
    bench.ratio("rig_vs_assimp_import", 1e3 * small.cpu, 1e3 * peer.cpu, "ms", at_most=20)
    bench.ratio("rig_time_at_10x_vertices", 1e3 * large.cpu, 1e3 * small.cpu, "ms", at_most=12)
    bench.ratio("rig_time_at_10x_hair_cards", 1e3 * much_hair.cpu, 1e3 * some_hair.cpu, "ms",
                at_most=12)
