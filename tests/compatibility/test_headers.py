import re
import shutil
from pathlib import Path

import release
import support
from support import run

STRICT = ("-Wall", "-Wextra", "-Wpadded", "-pedantic", "-Werror", "-fsyntax-only")
PRELUDE = "#include <flounce/flounce.h>\n#include <stddef.h>\n#include <stdio.h>\n"


def declarations(headers):
    text = "".join(path.read_text() for path in sorted(headers.glob("flounce/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def structs(headers):
    """The names of each struct's fields."""
    field = r"\(\*(\w+)\)\(.*|(\w+)(?:\[\d+\])?$"
    bodies = re.findall(r"struct (\w+) \{(.*?)\}", declarations(headers), re.DOTALL)
    return {name: ["".join(re.search(field, line, re.DOTALL).groups(""))
                   for line in body.split(";")[:-1]]
            for name, body in bodies}


def facts(headers):
    """Constant expressions, each with how its later values must compare with today's."""
    found = [(name, "==") for name in re.findall(r"\b(FLN_\w+) =", declarations(headers))]
    for name, fields in structs(headers).items():
        found.append((f"sizeof({name})", ">=" if fields[0] == "size" else "=="))
        found += [(f"offsetof({name}, {field})", "==") for field in fields]
        found += [(f"sizeof((({name} *)0)->{field})", "==") for field in fields]
    return found


class Headers(support.Case):
    def failed_asserts(self, old, new):
        """Asserts on `new` each size, offset and constant that `old` has."""
        lines = "".join(f'printf("_Static_assert({fact} {holds} %d, \\"\\");\\n", (int){fact});\n'
                        for fact, holds in facts(old))
        run("cc", "-I", old, "-xc", "-", "-o", self.folder / "facts",
            input=f"{PRELUDE}int main(void) {{ {lines} }}")
        asserts = run(self.folder / "facts").stdout
        source = self.folder / "asserts.c"
        source.write_text(PRELUDE + asserts)
        return run("cc", "-I", new, "-fsyntax-only", source, status=None).stderr

    def changed_types(self, old, new):
        """What abidiff finds between two libraries that each take every struct of `old`."""
        probe = "".join(f"void take_{name}({name} *value) {{}}\n" for name in structs(old))
        for name, headers in (("old.so", old), ("new.so", new)):
            run("cc", "-g", "-shared", "-fPIC", "-I", headers, "-xc", "-", "-o", self.folder / name,
                input=PRELUDE + probe)
        result = run("abidiff", "--suppressions", Path(__file__).with_name("growth.abignore"),
                     self.folder / "old.so", self.folder / "new.so", status=None)
        return result.stdout + result.stderr if result.returncode else ""

    def edited(self, before, after):
        copy = shutil.copytree(release.HEADERS, self.folder / "edited", dirs_exist_ok=True)
        header = copy / "flounce" / "rig.h"
        self.assertIn(before, header.read_text())
        header.write_text(header.read_text().replace(before, after))
        return copy

    def test_each_compiles_alone_as_c99_and_cpp11_with_no_hidden_padding(self):
        for header in release.HEADERS.glob("flounce/*.h"):
            run("cc", "-std=c99", *STRICT, "-xc", header)
            run("c++", "-std=c++11", *STRICT, "-xc++", header)

    def test_sizes_offsets_and_constants_are_those_released(self):
        for folder in release.RELEASES:
            self.assertEqual(self.failed_asserts(folder / "include", release.HEADERS), "")

    @support.needs_program("abidiff")
    def test_types_are_those_released(self):
        for folder in release.RELEASES:
            self.assertEqual(self.changed_types(folder / "include", release.HEADERS), "")

    @support.needs_program("abidiff")
    def test_the_guards_allow_growth_and_catch_breaks(self):
        old = release.HEADERS
        grown = self.edited("} fln_rig_desc;", "uint64_t more; } fln_rig_desc;")
        self.assertEqual(self.failed_asserts(old, grown) + self.changed_types(old, grown), "")
        moved = self.edited("uint32_t bone_count;", "uint32_t more[2], bone_count;")
        self.assertIn("bone_count", self.failed_asserts(old, moved))
        longer_table = self.edited("} fln_rig_api;", "void (*more)(void); } fln_rig_api;")
        self.assertIn("fln_rig_api", self.failed_asserts(old, longer_table))
        retyped = self.edited("float *matrices", "double *matrices")
        self.assertIn("double", self.changed_types(old, retyped))


class Plugin(support.Case):
    def test_it_has_one_export(self):
        symbols = run("nm", "--dynamic", "--defined-only", support.PLUGIN).stdout.splitlines()
        self.assertEqual([line.split()[-1] for line in symbols], ["flounce_get_interface"])

    def test_it_needs_only_the_libraries_that_the_manual_names(self):
        needs = re.findall(r"NEEDED.*\[([\w-]+)", run("readelf", "-d", support.PLUGIN).stdout)
        self.assertIn("libc", needs)
        self.assertEqual({name for name in needs if not name.startswith("ld-")}
                         - {"libc", "libm", "libdl", "libpthread", "libjansson", "libutf8proc",
                            "libz"}, set())

    def test_it_cannot_print_or_exit(self):
        used = set(re.findall(r"U (\w+)", run("nm", "--dynamic", support.PLUGIN).stdout))
        self.assertIn("memcpy", used)
        self.assertEqual(used & {"stdout", "stderr", "printf", "puts", "perror", "exit", "_exit",
                                 "abort", "__assert_fail", "setlocale", "signal"}, set())
