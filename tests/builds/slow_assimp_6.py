import os

import support
from other_build import build
from support import run


@support.needs_program("micromamba")
class Assimp6(support.Case):
    def test_the_suites_of_the_formats_and_the_importer_pass(self):
        prefix = support.BUILD / "assimp_6_root"
        if not (prefix / "lib/libassimp.so.6").exists():
            run("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "assimp=6")
        # Only assimp is taken from there.
        described = prefix / "assimp_alone"
        described.mkdir(exist_ok=True)
        (described / "assimp.pc").write_text((prefix / "lib/pkgconfig/assimp.pc").read_text())
        folder = build("assimp_6", ["-DFLOUNCE_VIEWER=OFF"],
                       ("flounce", "pose_probe", "test_formats", "test_importer"),
                       env={**os.environ, "PKG_CONFIG_PATH": str(described)})
        self.assertIn("libassimp.so.6", run("readelf", "-d", folder / "lib/flounce-import").stdout)
        run("ctest", "--test-dir", folder, "-R", "^(formats|importer)/", "-LE", "slow",
            "--no-tests=error", "--output-on-failure")
