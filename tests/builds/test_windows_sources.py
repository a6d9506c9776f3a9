"""The files that only Windows builds are compiled in every run, so that they cannot rot."""
import re
from pathlib import Path

import support
from support import ROOT, run

SDK = ROOT / "hostsdk"
CHECK = ("clang", "-fsyntax-only", "-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror",
         "-Wno-missing-field-initializers", "-I", SDK / "include")
MINGW = "--target=x86_64-w64-mingw32"


def glib_folder(variable, below):
    return Path(run("pkg-config", f"--variable={variable}", "glib-2.0").stdout.strip(), below)


@support.needs_program("clang")
class WindowsSources(support.Case):
    def test_the_platform_compiles(self):
        sources = sorted(ROOT.glob("plugin/platform/windows/*.c"))
        self.assertIn("files.c", [path.name for path in sources])
        run(*CHECK, MINGW, "-std=c11", "-D_GNU_SOURCE", "-I", ROOT / "plugin", *sources)

    def test_the_command_s_files_compile(self):
        """GLib's headers serve every system, apart from the one that is adapted here."""
        text = glib_folder("libdir", "glib-2.0/include/glibconfig.h").read_text()
        text = re.sub(r"(typedef (un)?signed long)", r"\1 long", text)
        text = text.replace("#define G_OS_UNIX", "#define G_OS_WIN32\n#define G_PLATFORM_WIN32")
        (self.folder / "glibconfig.h").write_text(text)
        sources = sorted(SDK.glob("*/*_windows.c"))
        self.assertIn("os_windows.c", [path.name for path in sources])
        run(*CHECK, MINGW, "-std=c11", "-D_GNU_SOURCE", "-I", SDK, "-isystem", self.folder,
            "-isystem", glib_folder("includedir", "glib-2.0"), *sources)

    def test_the_headers_and_the_loader_use_no_extension_that_msvc_lacks(self):
        for language in (("-xc", "-std=c99"), ("-xc++", "-std=c++11")):
            plain = (*CHECK, *language, "-pedantic-errors", "-Wgnu")
            run(*plain, MINGW, SDK / "loader/flounce_loader.c")
            run(*plain, "--target=x86_64-pc-windows-msvc", "-ffreestanding", "-",
                input=f'#include "{SDK}/loader/flounce_loader.h"\n')
