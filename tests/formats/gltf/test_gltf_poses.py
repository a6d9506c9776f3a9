"""Loaded glTF files pose as the specification says."""
import base64
import math

import support
from formats.gltf.gltf_file import Maker
from formats.gltf.gltf_reference import Reference
from importer.poses import distance, inspect, plugin_poses, points, size

HALF = math.sqrt(0.5)
# The triangle (0, 0, 0), (1, 0, 0.25), (0, 2, 0), from draco_encoder.
DRACO = base64.b64decode("RFJBQ08CAgEBAAAAAwEAAQAAAQf/AREB/wAAAQAJAwAAAAAAgD8AAAAAAACAPgAAAAAAAABA"
                         "AAAAAAAAAAAAAAAAAAAAAA==")


def two_joints():
    return Maker({"name": "Skin", "translation": [5, 5, 5]},
                 {"name": "Upper", "children": [2], "translation": [0, 1, 0]},
                 {"name": "Lower", "translation": [0.5, 0, 0], "rotation": [0, 0, HALF, HALF]})


def add_skin(maker, weights, node=0, joints=(1, 2)):
    mesh = maker.triangle(JOINTS_0=maker.accessor([(0, 1, 0, 0)] * 3, "B"), WEIGHTS_0=weights)
    maker.json["nodes"][node].update(mesh=mesh, skin=maker.add("skins", {"joints": list(joints)}))


class Poses(support.Case):
    def check(self, path, most_clips=9):
        reference = Reference(path)
        for ours in plugin_poses(path, most_clips=most_clips):
            expected = reference.pose(ours["clip"], ours["time"])
            self.assertLess(distance(points(ours), points(expected)), 1e-5 * size(expected),
                            f"{path.name}, clip {ours['clip']} at {ours['time']}")

    def check_made(self, maker):
        self.check(maker.save(self.folder / "made.glb"))

    def test_the_dancer(self):
        self.check(support.FIXTURES / "dancer.glb")
        self.check(support.FIXTURES / "dancer.vrm", most_clips=1)

    @support.needs_assets
    def test_every_conformance_file(self):
        paths = list((support.ASSETS / "conformance").rglob("*.gl[tb]*"))
        self.assertGreater(len(paths), 10)
        for path in paths:
            with self.subTest(path.name):
                self.check(path)

    @support.needs_assets
    def test_real_characters(self):
        for pattern in ("glb/*.glb", "vrm/*.vrm", "vrma/*.vrma", "springbone/*.gltf"):
            for path in support.ASSETS.glob(pattern):
                with self.subTest(path.name):
                    self.check(path, most_clips=2)

    def test_skin_without_inverse_binds(self):
        maker = two_joints()
        add_skin(maker, maker.accessor([(0.25, 0.75, 0, 0)] * 3))
        self.check_made(maker)

    def test_quantised_rotations_weights_and_positions(self):
        maker = two_joints()
        add_skin(maker, maker.accessor([(55, 200, 0, 0)] * 3, "B", normalized=True))
        corners = maker.accessor([(0, 0, 0), (-32768, 100, 0), (0, 32767, 9)], "h", normalized=True)
        maker.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = corners
        turns = maker.accessor([(0, 0, 0, 32767), (-23170, 0, 0, 23170)], "h", normalized=True)
        maker.clip("Turn", (1, "rotation", [0, 1], turns))
        self.check_made(maker)

    def test_twelve_weights_on_a_vertex(self):
        maker = Maker({"skin": 0, "mesh": 0}, *({"translation": [i, i * i, 0]} for i in range(12)))
        maker.add("skins", {"joints": list(range(1, 13))})
        attributes = {}
        for group in range(3):
            joints = range(4 * group, 4 * group + 4)
            attributes[f"JOINTS_{group}"] = maker.accessor([tuple(joints)] * 3, "H")
            attributes[f"WEIGHTS_{group}"] = maker.accessor([[(j + 1) / 78 for j in joints]] * 3)
        maker.triangle(**attributes)
        self.check_made(maker)

    def test_one_mesh_under_two_skins_and_none(self):
        maker = two_joints()
        add_skin(maker, maker.accessor([(0.25, 0.75, 0, 0)] * 3))
        maker.add("nodes", {"mesh": 0, "skin": maker.add("skins", {"joints": [2, 1]})})
        maker.add("nodes", {"mesh": 0, "scale": [1, -2, 3]})
        self.check_made(maker)

    def test_channels_bind_by_index_when_names_repeat(self):
        maker = Maker({"name": "Bone", "children": [1]}, {"name": "Bone", "children": [2]},
                      {"name": "Bone", "translation": [0, 1, 0]})
        maker.clip("Slide", (1, "translation", [0, 1], maker.accessor([(0, 0, 0), (1, 2, 3)])))
        self.check_made(maker)

    def test_step_and_cubic_keys_that_start_late(self):
        maker = two_joints()
        cubic = [(0, 0, 0), (0, 0, 0), (3, 0, 1), (0, -4, 0), (1, 1, 1), (0, 0, 0)]
        maker.clip("Late", (1, "translation", [2, 3], maker.accessor(cubic), "CUBICSPLINE"),
                   (1, "scale", [2.25, 2.75], maker.accessor([(1, 1, 1), (2, 3, 4)]), "STEP"))
        self.check_made(maker)
        clip = inspect(self.folder / "made.glb")["clips"][0]
        self.assertEqual((clip["start"], clip["duration"], clip["fps"]), (2, 1, None))

    def test_sparse_morph_targets_and_a_node_s_own_weights(self):
        maker = Maker({"mesh": 0, "weights": [0.5, 0.25]}, {"mesh": 0})
        maker.triangle()
        mesh = maker.json["meshes"][0]
        sparse = maker.add("accessors", {
            "count": 3, "type": "VEC3", "componentType": 5126,
            "sparse": {"count": 1,
                       "indices": {"bufferView": maker.view(b"\2"), "componentType": 5121},
                       "values": {"bufferView": maker.view(b"\0\0\x80\x3f" * 3)}}})
        mesh["primitives"][0]["targets"] = [{"POSITION": sparse},
                                            {"POSITION": maker.accessor([(0, 0, 4)] * 3)}]
        mesh["weights"] = [1, 0]
        maker.clip("Smile", (1, "weights", [0, 1], maker.accessor([0, 1, 1, 0.5])))
        self.check_made(maker)

    def test_strips_and_fans_but_no_lines(self):
        maker = Maker({"mesh": 0})
        corners = maker.accessor([(i, i % 2, i * i) for i in range(6)])
        maker.add("meshes", {"primitives": [{"attributes": {"POSITION": corners}, "mode": mode}
                                            for mode in (1, 5, 6)]})
        self.check_made(maker)

    def test_primitives_that_share_vertices_keep_only_their_own(self):
        maker = Maker({"mesh": 0, "weights": [0.5, 1]})
        shared = {"attributes": {"POSITION": maker.accessor([(i, i % 2, i * i) for i in range(9)])},
                  "targets": [{"POSITION": maker.accessor([(0, i, 0) for i in range(9)])},
                              {"NORMAL": maker.accessor([(0, 1, 0)] * 9)}]}
        maker.add("meshes", {"primitives": [{**shared, "indices": maker.accessor(corners, "B")}
                                            for corners in ([8, 2, 5], [1, 0, 7, 7, 0, 3])]})
        self.check_made(maker)
        meshes = inspect(self.folder / "made.glb")["meshes"]
        self.assertEqual([mesh["vertices"] for mesh in meshes], [3, 4])

    def test_a_texture_that_only_an_extension_supplies(self):
        maker = Maker({"mesh": 0})
        maker.triangle()
        maker.json["meshes"][0]["primitives"][0]["material"] = 0
        maker.json.update(
            images=[{"bufferView": maker.view(b"RIFF0000WEBP"), "mimeType": "image/webp"}],
            textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}],
            materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            extensionsUsed=["EXT_texture_webp"], extensionsRequired=["EXT_texture_webp"])
        self.check_made(maker)

    def test_only_the_chosen_scene_has_meshes(self):
        maker = Maker({"mesh": 0}, {"mesh": 0, "translation": [1, 2, 3]})
        maker.triangle()
        maker.json.update(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}])
        self.check_made(maker)

    def test_draco_is_read_or_named(self):
        name = "KHR_draco_mesh_compression"
        maker = Maker({"mesh": 0})
        maker.triangle()
        primitive = maker.json["meshes"][0]["primitives"][0]
        primitive.update(indices=maker.accessor([0, 1, 2], "H"), extensions={
            name: {"bufferView": maker.view(DRACO), "attributes": {"POSITION": 0}}})
        for accessor in maker.json["accessors"]:
            del accessor["bufferView"]
        maker.json.update(extensionsUsed=[name], extensionsRequired=[name])
        path = maker.save(self.folder / "packed.glb")
        result = support.flounce("inspect", path, status=None)
        if result.returncode != 0:
            self.assertIn(name, result.stderr)
            self.skipTest("this assimp has no Draco")
        self.assertEqual(sorted(plugin_poses(path)[0]["meshes"][0]),
                         [[0, 0, 0], [0, 2, 0], [1, 0, 0.25]])

    def test_frame_rate_is_found_from_dense_keys(self):
        maker = Maker({})
        for fps in (24, 60):
            times = [frame / fps for frame in range(1, 30)]
            maker.clip(str(fps), (0, "scale", times, maker.accessor([(1, 1, 1)] * len(times))))
        clips = inspect(maker.save(self.folder / "rates.glb"))["clips"]
        self.assertEqual([clip["fps"] for clip in clips], [24, 60])
