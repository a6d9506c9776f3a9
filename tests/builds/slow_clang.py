import support
from other_build import build, digests


@support.needs_program("clang")
class Clang(support.Case):
    def test_it_builds_with_no_warning_and_gives_the_same_bytes(self):
        folder = build("clang", ["-DCMAKE_C_COMPILER=clang", "-DFLOUNCE_TESTS=OFF"])
        expected = digests(self.folder, support.PLUGIN, "scalar")
        for isa in ("scalar", "sse2", "avx2", "avx512", "neon"):
            if support.flounce("schema", "--isa", isa, status=None).returncode == 0:
                self.assertEqual(digests(self.folder, folder / "lib/libflounce.so", isa), expected)
