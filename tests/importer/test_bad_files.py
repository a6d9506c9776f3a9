"""A file that cannot be loaded gives one message that names it; odd but sound files load."""
import json
import shutil
import struct

import support
from formats.gltf.gltf_file import Gltf, Maker
from importer.poses import inspect

DANCER = support.FIXTURES / "dancer.glb"
TGA = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 1, 1, 24, 0) + b"\1\2\3"


class Refusals(support.Case):
    def refused(self, path, *words):
        result = support.flounce("inspect", path, status=1)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertNotIn("magic", result.stderr)
        for word in (path.name, *words):
            self.assertIn(word, result.stderr)

    def refused_bytes(self, name, data, *words):
        (self.folder / name).write_bytes(data)
        self.refused(self.folder / name, *words)

    def refused_made(self, maker, *words):
        self.refused(maker.save(self.folder / "made.glb"), *words)

    def test_missing_empty_and_foreign_files(self):
        self.refused(self.folder / "absent.glb", "No such file")
        self.refused(self.folder)
        self.refused_bytes("empty.glb", b"", "empty")
        self.refused_bytes("cube.obj", b"v 0 0 0\n", "unsupported", "FBX")
        self.refused_bytes("recipe.json", b'{"chains": []}', "not glTF")
        self.refused_bytes("old.gltf", b'{"asset": {"version": "1.0"}}', "2.0")
        self.refused_bytes("big.glb", b"version https://git-lfs.github.com/spec/v1\n", "lfs pull")

    def test_a_glb_cut_anywhere(self):
        data = DANCER.read_bytes()
        for size in (4, 11, 19, 20, 5000, len(data) // 2, len(data) - 1):
            self.refused_bytes("cut.glb", data[:size], "cut off")

    @support.needs_assets
    def test_other_formats_cut_short(self):
        for name in ("dae/thinmatrix_cowboy.dae", "bvh/cmu_60_10_salsa.bvh",
                     "pmx/constraint_test.pmx", "conformance/cesium_man.gltf"):
            data = (support.ASSETS / name).read_bytes()
            for share in (0.02, 0.1, 0.3, 0.5, 0.7, 0.9):
                with self.subTest(name, share=share):
                    self.refused_bytes("cut" + name[name.index("."):],
                                       data[:int(share * len(data))], "cut off")

    def test_broken_trees(self):
        self.refused_made(Maker({"children": [1]}, {"children": [0]}), "its own ancestor")
        self.refused_made(Maker({"children": [2]}, {"children": [2]}, {}), "two parents")
        self.refused_made(Maker({"children": [9]}), "does not exist")

    def test_broken_data(self):
        maker = Maker({"mesh": 0})
        maker.triangle()
        maker.json["meshes"][0]["primitives"][0]["indices"] = maker.accessor([0, 1, 3], "H")
        self.refused_made(maker, "vertex that does not exist")
        maker.json["accessors"][0]["count"] = 4
        self.refused_made(maker, "does not fit")
        maker = Maker({"name": "Tail"})
        maker.clip("Wag", (0, "scale", [1, 0], maker.accessor([(1, 1, 1)] * 2)))
        self.refused_made(maker, "Wag", "Tail", "out of order")


class OutsideFiles(support.Case):
    def model(self, buffer="mesh.bin", image=None):
        """A .gltf in a folder of its own, with its buffer's bytes in `self.data`."""
        maker = Maker({"mesh": 0})
        maker.triangle()
        self.data = maker.data
        maker.json["buffers"] = [{"uri": buffer, "byteLength": len(maker.data)}]
        if image:
            maker.json.update(images=[{"uri": image}], textures=[{"source": 0}], materials=[
                {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
            maker.json["meshes"][0]["primitives"][0]["material"] = 0
        (self.folder / "model").mkdir(exist_ok=True)
        (self.folder / "model/mesh.bin").write_bytes(maker.data)
        return self.write_json("model/hero.gltf", maker.json)

    def test_a_file_above_the_model_is_read_only_from_a_named_folder(self):
        absolute = str(self.folder / "other.bin")
        for reference in ("../other.bin", "..%2Fother.bin", absolute, "link.bin"):
            path = self.model(reference)
            (self.folder / "other.bin").write_bytes(self.data)
            if reference == "link.bin":
                (path.parent / reference).symlink_to(self.folder / "other.bin")
            message = support.flounce("inspect", path, status=1).stderr
            self.assertIn("outside the model's folder", message)
            self.assertIn("--search", message)
            self.assertEqual(len(inspect(path, "--search", self.folder)["meshes"]), 1)

    def test_a_url_is_refused(self):
        message = support.flounce("inspect", self.model("scheme://mesh.bin"), status=1).stderr
        self.assertIn("never fetched", message)

    def test_a_missing_buffer_fails_and_a_missing_texture_warns(self):
        self.assertIn('"gone.bin" is missing',
                      support.flounce("inspect", self.model("gone.bin"), status=1).stderr)
        (warning,) = inspect(self.model(image="gone.png"))["warnings"]
        self.assertIn('"gone.png" is missing', warning)

    def test_texture_paths_as_windows_tools_write_them(self):
        for reference in ("maps\\肌 色.tga", "maps/%E8%82%8C%20色.tga", "C:\\art\\hero\\maps\\肌 色.tga",
                          "Maps\\肌 色.TGA"):
            path = self.model(image=reference)
            (path.parent / "maps").mkdir(exist_ok=True)
            (path.parent / "maps/肌 色.tga").write_bytes(TGA)
            self.assertEqual(inspect(path)["warnings"], [], reference)


class UnusedParts(support.Case):
    def test_faults_in_what_is_not_used_stop_nothing(self):
        maker = Maker({"mesh": 0, "camera": 4}, {"mesh": 1, "skin": 0})
        maker.triangle(TANGENT=99)
        maker.json["meshes"][0].update(extras={"targetNames": 3})
        maker.json["meshes"][0]["primitives"][0]["material"] = 0
        maker.add("meshes", {"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]})
        maker.json.update(
            skins=[{"joints": [77]}], extensionsRequired=["ACME_shader"],
            images=[{"bufferView": maker.view(TGA)}, {"bufferView": 99}],
            textures=[{"source": 0, "sampler": -1}, {"source": 5}],
            materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                        "normalTexture": {"index": -1}, "occlusionTexture": {"index": 1},
                        "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 9}}}},
                       None])
        found = inspect(maker.save(self.folder / "odd.glb"))
        self.assertEqual(([mesh["triangles"] for mesh in found["meshes"]], found["warnings"]),
                         ([1], []))


class Inspect(support.Case):
    def test_the_name_of_a_file_does_not_matter(self):
        (self.folder / "踊り 子").mkdir()
        for name in ("踊り 子/My ダンサー.GLB", "really-a-glb.fbx", "no extension"):
            shutil.copy(DANCER, self.folder / name)
            self.assertEqual(inspect(self.folder / name), inspect(DANCER))

    def test_json_has_every_node_with_parents_first(self):
        found, document = inspect(DANCER), Gltf(DANCER).json
        bones, nodes = found["bones"], document["nodes"]
        self.assertTrue(all(bone["parent"] < index for index, bone in enumerate(bones)))
        self.assertCountEqual([bone["name"] for bone in bones], [node["name"] for node in nodes])
        self.assertCountEqual(
            [(bones[bone["parent"]]["name"], bone["name"])
             for bone in bones if bone["parent"] >= 0],
            [(node["name"], nodes[child]["name"]) for node in nodes
             for child in node.get("children", [])])
        self.assertEqual([clip["name"] for clip in found["clips"]],
                         [animation["name"] for animation in document["animations"]])
        self.assertEqual(found["warnings"], [])

    def test_names_stay_text(self):
        name = '尻尾 "\x1b[2J\n'
        path = Maker({"name": name}).save(self.folder / "odd.glb")
        self.assertEqual(inspect(path)["bones"][0]["name"], name)
        self.assertNotIn("\x1b", support.flounce("inspect", path).stdout)

    def test_gltf_text_with_a_byte_order_mark(self):
        path = self.folder / "marked.gltf"
        path.write_text(json.dumps(Maker({"name": "Hips"}).json), encoding="utf-8-sig")
        self.assertEqual(inspect(path)["bones"][0]["name"], "Hips")
