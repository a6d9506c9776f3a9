"""Holds the code to the layers of docs/architecture.md."""
import re
import unittest

from support import ROOT

RANKS = {"base": 0, "recipe": 1, "model": 2, "jiggle": 3, "particles": 3, "render": 3,
         "formats": 3, "edit": 3, "bake": 4, "importer": 4, "abi": 5}
SYSTEM_HEADERS = r"unistd|fcntl|dirent|dlfcn|pthread|spawn|signal|poll|sched|time|sys/.*"


def includes(folder):
    found = [(path.relative_to(ROOT), header) for path in (ROOT / folder).rglob("*.[ch]")
             for header in re.findall(r'^#\s*include ["<](.*)[">]', path.read_text(), re.MULTILINE)]
    assert found
    return found


class Layers(unittest.TestCase):
    def assert_none(self, folder, is_wrong):
        self.assertEqual([f"{path} includes {header}" for path, header in includes(folder)
                          if is_wrong(path.parts[1], header)], [])

    def test_includes_point_down(self):
        def points_up(layer, header):
            other = header.split("/")[0]
            return other == ".." or (other != layer and RANKS.get(other, -1) >= RANKS[layer])
        self.assert_none("plugin", points_up)

    def test_only_the_importer_sees_assimp(self):
        self.assert_none("plugin", lambda layer, header:
                         header.startswith("assimp/") and layer != "importer")

    def test_only_the_base_calls_the_system_in_the_plugin(self):
        self.assert_none("plugin", lambda layer, header: layer not in ("base", "importer")
                         and re.fullmatch(rf"({SYSTEM_HEADERS})\.h", header))

    def test_hosts_see_nothing_of_the_plugin(self):
        self.assert_none("hostsdk", lambda _, header:
                         header.split("/")[0] in (*RANKS, "plugin", ".."))

    def test_the_plugin_avoids_what_jansson_gets_wrong_when_memory_runs_out(self):
        unsafe = r'json_(load[sb]|copy|object_update_missing)\(|json_pack\("[^"]*s[*?]'
        users = [path.name for path in (ROOT / "plugin").rglob("*.c")
                 if path.parent.name != "importer" and re.search(unsafe, path.read_text())]
        self.assertEqual(users, ["json_quick.c"])
