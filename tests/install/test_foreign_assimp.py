"""A host may have an assimp of its own. Each function of the one here ends the process."""
import os
import re

import support
from outside import MODEL, RECIPE, OutsideCase
from support import run

IMPORTER = support.PLUGIN.with_name("flounce-import")


class ForeignAssimp(OutsideCase):
    def setUp(self):
        super().setUp()
        name = re.search(r"libassimp\.so[.\d]*", run("readelf", "-d", IMPORTER).stdout)[0]
        functions = re.findall(r"\bU (ai\w+)", run("nm", "-D", IMPORTER).stdout)
        self.assertTrue(functions)
        source = "".join(f"void {function}(void) {{ __builtin_trap(); }}" for function in functions)
        self.library = self.folder / name
        run("cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-xc", "-", "-o", self.library,
            input=source)

    def assert_bakes_with(self, **variables):
        self.assert_bakes(support.FLOUNCE, "bake", MODEL, "--recipe", RECIPE, "-o",
                          env={**os.environ, **variables})

    def test_loaded_in_the_host(self):
        self.assert_bakes_with(LD_PRELOAD=str(self.library))

    def test_on_the_hosts_library_path(self):
        self.assert_bakes_with(LD_LIBRARY_PATH=str(self.folder))
