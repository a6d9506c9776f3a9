import os
import shlex
import tarfile

import support
from outside import MODEL, RECIPE, OutsideCase
from support import run


class MovedInstall(OutsideCase):
    def setUp(self):
        super().setUp()
        run("cmake", "--install", support.BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")

    def test_the_command_bakes_with_the_plugin_beside_it(self):
        command = self.folder / "link"
        command.symlink_to(self.prefix / "bin/flounce")
        self.assert_bakes(command, "bake", MODEL, "--recipe", RECIPE, "-o")
        (self.prefix / "lib/flounce-import").unlink()
        self.assertIn(str(self.prefix), run(command, "inspect", MODEL, status=1).stderr)

    def test_find_package(self):
        self.assert_builds_and_bakes(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_pkg_config(self):
        environment = {**os.environ, "PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        flags = run("pkg-config", "--cflags", "--libs", "flounce", env=environment).stdout
        for compiler, source in (("cc", "bake.c"), ("c++", "bake.cpp")):
            run(compiler, source, *shlex.split(flags), "-o", "bake", cwd=self.project)
            self.assert_bakes(self.project / "bake", MODEL, RECIPE)

    def test_the_man_page_formats_cleanly_and_has_the_options(self):
        page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou",
                   self.prefix / "share/man/man1/flounce.1")
        self.assertEqual(page.stderr, "")
        for words in ("flounce bake FILE", "--clips-from", "--shard K/N", "--threads N"):
            self.assertIn(words, page.stdout)

    def completed(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_flounce "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, self.prefix / "share/bash-completion/completions/flounce",
                   self.prefix / "bin/flounce", *words).stdout.split()

    def test_completion_offers_commands_options_and_values(self):
        self.assertEqual(self.completed("ba"), ["bake", "batch"])
        self.assertEqual(self.completed("bake", "--ou"), ["--output"])
        self.assertEqual(self.completed("bake", "--loop", "o"), ["on", "off"])
        self.assertEqual(self.completed("bake", "her"), [])


class Packages(OutsideCase):
    def packed(self, generator, pattern):
        run("cpack", "-G", generator, "-B", self.folder, cwd=support.BUILD)
        return next(self.folder.glob(pattern))

    def test_the_archive_runs_where_it_is_unpacked(self):
        with tarfile.open(self.packed("TGZ", "*.tar.gz")) as archive:
            archive.extractall(self.folder / "here")
        command = next(self.folder.glob("here/*/bin/flounce"))
        self.assert_bakes(command, "bake", MODEL, "--recipe", RECIPE, "-o")

    @support.needs_program("dpkg-shlibdeps")
    def test_the_debian_package_names_its_needs_and_runs(self):
        package = self.packed("DEB", "*.deb")
        needs = run("dpkg-deb", "--field", package, "Depends").stdout
        self.assertIn("libassimp", needs)
        self.assertIn("libjansson", needs)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_bakes(self.folder / "root/usr/bin/flounce", "bake", MODEL, "--recipe", RECIPE,
                          "-o")
