"""Further builds of the checkout, kept under build/ so that a second run is quick."""
import shutil
from pathlib import Path

import support
from support import run

HERE = Path(__file__).resolve().parent
RECIPES = [support.FIXTURES / "dancer.json",
           *sorted(HERE.parent.glob("compatibility/release_1/recipes/*.json"))]


def build(name, options, targets=("all",), **how):
    folder = support.BUILD / name
    cache = ["-DCMAKE_C_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    run("cmake", "-S", support.ROOT, "-B", folder, "-G", "Ninja", "-DFLOUNCE_WERROR=ON", *cache,
        *options, **how)
    run("cmake", "--build", folder, "--target", *targets)
    return folder


def digests(folder, plugin, isa, compiler="cc", emulator=()):
    """Hashes of the tracks, particles and picture of each recipe."""
    sdk = support.ROOT / "hostsdk"
    run(compiler, "-I", sdk / "include", "-I", sdk / "loader", HERE / "digest/digest.c",
        sdk / "loader/flounce_loader.c", "-o", folder / "digest")
    return {recipe.name: run(*emulator, folder / "digest", plugin, isa,
                             support.FIXTURES / "dancer.glb", recipe, "Run").stdout.splitlines()
            for recipe in RECIPES}
