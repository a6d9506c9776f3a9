import os
import shutil

import support
from other_build import build, digests
from support import run

COMPILER = "aarch64-linux-gnu-gcc"


def unpack_libraries(root):
    """Fetches Debian's arm64 packages with lists of their own, which leaves the system alone."""
    (root / "lists/partial").mkdir(parents=True, exist_ok=True)
    settings = ("APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={root}",
                f"Dir::State::Lists={root}/lists", "Dir::State::status=/dev/null")
    apt = ["apt-get", *(f"-o{setting}" for setting in settings)]
    run(*apt, "update")
    run(*apt, "download", "libjansson4", "libjansson-dev", "libutf8proc2", "libutf8proc-dev",
        "zlib1g", "zlib1g-dev", cwd=root)
    for package in root.glob("*.deb"):
        run("dpkg-deb", "--extract", package, root)
    # zlib lies in /lib, and its link for the linker is absolute.
    libraries = root / "usr/lib/aarch64-linux-gnu"
    (libraries / "libz.so").unlink()
    for name in ("libz.so", "libz.so.1"):
        shutil.copy(root / "lib/aarch64-linux-gnu/libz.so.1", libraries / name)


@support.needs_program(COMPILER)
@support.needs_program("qemu-aarch64")
class Aarch64(support.Case):
    def test_neon_gives_the_bytes_of_the_scalar_path(self):
        root = support.BUILD / "aarch64_root"
        libraries = root / "usr/lib/aarch64-linux-gnu"
        if not (libraries / "libz.so.1").exists():
            unpack_libraries(root)
        for headers in ("cglm", "stb"):
            shutil.copytree(f"/usr/include/{headers}", root / "usr/include" / headers,
                            dirs_exist_ok=True)
        shutil.copy("/usr/include/xxhash.h", root / "usr/include")
        folder = build("aarch64", [
            "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            f"-DCMAKE_C_COMPILER={COMPILER}", f"-DCMAKE_FIND_ROOT_PATH={root}",
            "-DFLOUNCE_HOST=OFF", "-DFLOUNCE_IMPORTER=OFF"
        ], env={**os.environ, "PKG_CONFIG_LIBDIR": str(libraries / "pkgconfig"),
                "PKG_CONFIG_SYSROOT_DIR": str(root)})
        # The emulated plugin can start this machine's own importer.
        shutil.copy(support.PLUGIN.with_name("flounce-import"), folder / "lib")
        emulator = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu",
                    "-E", f"LD_LIBRARY_PATH={libraries}")
        scalar, neon = (digests(self.folder, folder / "lib/libflounce.so", isa, COMPILER, emulator)
                        for isa in ("scalar", "neon"))
        self.assertGreater(len(scalar["dancer.json"]), 50)
        self.assertEqual(neon, scalar)
