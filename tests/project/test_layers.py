"""Holds the plugin to the rooms of docs/architecture.md."""
import graphlib
import re
import unittest
from pathlib import PurePath

from support import ROOT

SYSTEM_HEADERS = (r"(unistd|fcntl|dirent|dlfcn|pthread|spawn|signal|poll|sched|time|sys/.*"
                  r"|windows|io|process)\.h")
ROWS = {room: int(row) for row, room in re.findall(
    r"^\| (\d+) \| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)}
WHOLE_PROJECT_TESTS = {"bench", "builds", "compatibility", "fuzz", "install", "limits", "lint",
                       "project", "support"}


def includes(folder):
    """Pairs of a file, from `folder`, and a header that it includes."""
    found = [(path.relative_to(ROOT / folder), header) for path in (ROOT / folder).rglob("*.[ch]")
             for header in re.findall(r'^#\s*include ["<](.*)[">]', path.read_text(), re.MULTILINE)]
    assert found
    return found


def room_of(path):
    return PurePath(path).parts[0]


class Layers(unittest.TestCase):
    def assert_none(self, folder, is_wrong):
        self.assertEqual([f"{path} includes {header}" for path, header in includes(folder)
                          if is_wrong(path, header)], [])

    def test_the_manual_lists_every_room(self):
        self.assertEqual(set(ROWS), {room_of(path) for path, _ in includes("plugin")})

    def test_each_folder_of_tests_is_named_after_the_folder_that_it_tests(self):
        tests = ROOT / "tests"
        folders = {path.parent.relative_to(tests) for path in tests.glob("**/test_*.*")
                   if "node_modules" not in path.parts}
        self.assertIn(PurePath("formats/fbx"), folders)
        self.assertEqual([folder for folder in folders if room_of(folder) not in WHOLE_PROJECT_TESTS
                          and not (ROOT / "plugin" / folder).is_dir()
                          and not (ROOT / "hostsdk" / folder).is_dir()], [])

    def test_a_room_includes_only_those_in_earlier_rows(self):
        def points_down(path, header):
            room, other = room_of(path), room_of(header)
            return other == ".." or (other != room and ROWS.get(other, 0) >= ROWS[room])
        self.assert_none("plugin", points_down)

    def test_no_folders_include_each_other_in_a_circle(self):
        folders = graphlib.TopologicalSorter()
        for path, header in includes("plugin"):
            if room_of(header) in ROWS and path.parent != PurePath(header).parent:
                folders.add(path.parent, PurePath(header).parent)
        self.assertIn(PurePath("formats/fbx"), list(folders.static_order()))

    def test_only_the_helper_process_sees_assimp(self):
        self.assert_none("plugin", lambda path, header: header.startswith("assimp/")
                         and not path.is_relative_to("importer/helper"))

    def test_only_the_platform_calls_the_system_in_the_plugin(self):
        self.assert_none("plugin", lambda path, header: path.parent.parent != PurePath("platform")
                         and re.fullmatch(SYSTEM_HEADERS, header))

    def test_hosts_see_nothing_of_the_plugin(self):
        self.assert_none("hostsdk", lambda _, header: room_of(header) in (*ROWS, "plugin", ".."))
