"""Meshopt-compressed glTF. The files in packed/ are gltfpack 1.3's output for `ribbon()`:
gltfpack -i ribbon.glb -o ext.glb -kn -cc, and the same with -o khr.glb -cz."""
import json
import math
from pathlib import Path

import support
from formats.gltf.gltf_file import Gltf, Maker
from formats.gltf.test_gltf_writing import bake
from importer.poses import distance, inspect, plugin_poses

PACKED = [Path(__file__).with_name("packed") / name for name in ("ext.glb", "khr.glb")]
ROWS = 150


def ribbon():
    """A coloured strip on a swaying base with a tail of two bones."""
    maker = Maker({"name": "Base", "children": [1]},
                  {"name": "Tail", "children": [2], "translation": [0, -0.5, 0]},
                  {"name": "Tip", "translation": [0, -0.5, 0]},
                  {"name": "Ribbon", "mesh": 0, "skin": 0})
    corners = [(side / 10, -row / ROWS, math.sin(row / 9) / 20)
               for row in range(ROWS) for side in (0, 1)]
    attributes = {
        "POSITION": maker.accessor(corners),
        "NORMAL": maker.accessor([(0, math.sin(9 * z), math.cos(9 * z)) for _, _, z in corners]),
        "COLOR_0": maker.accessor([(10 * x, -y, 0.25, 1) for x, y, _ in corners]),
        "JOINTS_0": maker.accessor([(0, 1, 0, 0)] * len(corners), "B"),
        "WEIGHTS_0": maker.accessor([(1 + y, -y, 0, 0) for _, y, _ in corners])}
    indices = [2 * row + corner for row in range(ROWS - 1) for corner in (0, 2, 1, 1, 2, 3)]
    maker.add("meshes", {"primitives": [{"attributes": attributes,
                                         "indices": maker.accessor(indices, "H")}]})
    maker.add("skins", {"joints": [0, 1, 2], "inverseBindMatrices": maker.accessor(
        [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, drop, 0, 1) for drop in (0, 0.5, 1)])})
    maker.add("scenes", {"nodes": [0, 3]})
    times = [frame / 30 for frame in range(31)]
    maker.clip("Sway", (0, "translation", times, maker.accessor([(t * t, 0, t) for t in times])),
               (1, "rotation", times,
                maker.accessor([(0, 0, math.sin(t * t), math.cos(t * t)) for t in times])))
    return maker


class Meshopt(support.Case):
    def test_both_extensions_give_the_bones_and_the_mesh_that_were_packed(self):
        expected = plugin_poses(ribbon().save(self.folder / "ribbon.glb"))
        for path in PACKED:
            for found, pose in zip(plugin_poses(path), expected, strict=True):
                for bone in pose["bones"]:
                    self.assertLess(min(math.dist(bone, other) for other in found["bones"]), 1e-3)
        self.assertEqual(plugin_poses(PACKED[0]), plugin_poses(PACKED[1]))

    def test_vertices_and_colours_come_through(self):
        for path in PACKED:
            output = self.folder / path.name
            support.flounce("particles", path, "--set", '/effects/-={"type": "dissolve"}',
                            "--field", "-o", output)
            file = Gltf(output)
            attributes = file.json["meshes"][0]["primitives"][0]["attributes"]
            colours = [colour[:3] for colour in file.accessor(attributes["COLOR_0"])]
            self.assertEqual(len(colours), 2 * ROWS)
            corners = file.accessor(attributes["POSITION"])
            top = max(y for _, y, _ in corners)
            for (x, y, _), colour in zip(corners, colours):
                self.assertLess(math.dist(colour, (x > 0, 1 - y / top, 0.25)), 0.02)

    @support.needs_node
    def test_a_patched_file_is_valid_and_plays_in_three_js_as_here(self):
        for path in PACKED:
            once, twice = self.folder / "once.glb", self.folder / "twice.glb"
            bake(path, once, "Tail")
            bake(once, twice, "Tail")
            self.assertEqual(twice.read_bytes(), once.read_bytes())
            self.assertEqual(support.validator_errors(once), [set()])
            theirs = json.loads(support.run("node", Path(__file__).with_name("play_gltf.mjs"), once,
                                            "Tip", 0.4, 0.8).stdout)
            tip = [bone["name"] for bone in inspect(once)["bones"]].index("Tip")
            ours, unbaked = ([pose["bones"][tip] for pose in plugin_poses(file, (0.4, 0.8))[1:]]
                             for file in (once, path))
            self.assertLess(distance(ours, theirs), 1e-4)
            self.assertGreater(distance(ours, unbaked), 0.01)

    def test_a_damaged_stream_is_named(self):
        for path in PACKED:
            file, maker = Gltf(path), Maker()
            maker.json, maker.data = file.json, file.buffers[0]
            for view in maker.json["bufferViews"]:
                for extension in view.get("extensions", {}).values():
                    extension["byteLength"] -= 1
            damaged = maker.save(self.folder / "damaged.glb")
            self.assertIn("cannot be decoded", support.flounce("inspect", damaged, status=1).stderr)
