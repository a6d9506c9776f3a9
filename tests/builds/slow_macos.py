"""Nothing for macOS can be run here, so this only builds the plugin and reads it."""
import re

import support
from packages import cross_build
from support import run


@support.needs_program("micromamba")
@support.needs_program("llvm-objdump")
class MacOs(support.Case):
    def test_the_plugin_links_for_arm64_against_the_system_alone(self):
        plugin = cross_build("macos") / "lib/libflounce.dylib"

        def show(part):
            return run("llvm-objdump", "--macho", part, plugin).stdout
        self.assertRegex(show("--private-header"), "ARM64 .* DYLIB .*NOUNDEFS")
        self.assertEqual(set(re.findall(r"^\t(\S+)", show("--dylibs-used"), re.MULTILINE)),
                         {str(plugin), "/usr/lib/libSystem.B.dylib", "/usr/lib/libiconv.2.dylib"})
        exports = set(re.findall(r"^0x\w+ +_(\w+)", show("--exports-trie"), re.MULTILINE))
        self.assertIn("flounce_get_interface", exports)
        self.assertEqual(exports & {"sinf", "qsort", "arena_allocate"}, set())
