"""Holds the C hosts to the layers of docs/architecture.md."""
import graphlib
import re
import unittest
from collections import defaultdict

from support import ROOT

HOSTS = ROOT / "hostsdk"
SOURCES = {path.relative_to(HOSTS): path.read_text()
           for folder in ("cli", "media", "png", "viewer")
           for path in sorted((HOSTS / folder).rglob("*.[ch]"))}
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
# A function or a constant that is not static, as clang-format lays it out.
DEFINITION = re.compile(r"^(?!static|typedef)\w[\w *]*?\b(\w+)(?:\([^;{]*\)\n\{|(?:\[\w*\])? = )",
                        re.MULTILINE)
STANDARD_HEADERS = ("ctype|errno|float|inttypes|limits|locale|math|signal|stdarg|stdatomic|stdbool"
                    "|stddef|stdint|stdio|stdlib|string")
PORTABLE_LIBRARIES = ("flounce.*|glib|glib/gstdio|gtk/gtk|cairo|cglm/.*|jansson|xxhash|getopt|zlib"
                      "|cgif|libimagequant|tinyexr")
# These come with the standard headers under _GNU_SOURCE, but Windows lacks them.
POSIX_CALLS = (r"\b(v?asprintf|realpath|open_memstream|strndup|strn?casecmp|strcasestr|memrchr"
               r"|memmem|sigaction|kill|setenv|mkstemp|getline)\(")


def includes(text):
    return re.findall(r'^#\s*include ["<](.*)[">]', text, re.MULTILINE)


def dependencies():
    """Pairs of files. The first includes the second, or uses a name that the second defines."""
    code = {path: COMMENT_OR_STRING.sub("", text) for path, text in SOURCES.items()
            if path.suffix == ".c"}
    homes = {name: path for path, text in code.items() for name in DEFINITION.findall(text)
             if name != "main"}
    for path, text in SOURCES.items():
        for header in includes(text):
            yield from ((path, other) for other in SOURCES
                        if other.as_posix() == header or other == path.parent / header)
    for path, text in code.items():
        statics = re.findall(r"^static [^=(]*?(\w+)\(", text, re.MULTILINE)
        for name in set(re.findall(r"(?<![\w.>])\w+", text)).difference(statics) & homes.keys():
            yield path, homes[name]


class HostLayers(unittest.TestCase):
    def assert_no_cycle(self, group_of):
        graph = defaultdict(set)
        for user, used in dependencies():
            if group_of(user) != group_of(used):
                graph[group_of(used)].add(group_of(user))
        self.assertTrue(graph)
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            self.fail(" uses ".join(map(str, reversed(error.args[1]))))

    def test_a_call_through_a_shared_header_counts_as_a_dependency(self):
        self.assertIn(("main_window", "timeline"),
                      {(user.stem, used.stem) for user, used in dependencies()})

    def test_modules_form_no_cycle(self):
        self.assert_no_cycle(lambda path: path.with_suffix(""))

    def test_folders_form_no_cycle(self):
        self.assert_no_cycle(lambda path: path.parent)

    def test_only_the_files_named_after_a_system_call_it(self):
        portable = re.compile(rf"({STANDARD_HEADERS}|{PORTABLE_LIBRARIES})\.h")
        callers = [path.as_posix() for path, text in SOURCES.items()
                   if re.search(POSIX_CALLS, text)
                   or not all(map(portable.fullmatch, re.findall(r"#\s*include <(.*)>", text)))]
        self.assertEqual(callers, ["cli/os_posix.c", "cli/os_windows.c", "media/encoder_posix.c",
                                   "media/encoder_windows.c"])
