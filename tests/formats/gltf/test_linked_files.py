"""An output holds what its source uses of other files, and nothing more of them."""
import struct
from urllib.parse import unquote

import support
from formats.gltf.gltf_file import Gltf
from formats.gltf.test_gltf_writing import bake, tail_rig
from importer.other_formats import textured_dae
from importer.poses import inspect, plugin_poses

SECRET = b"password=hunter2hunter2\n"
TGA = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 1, 1, 24, 0) + b"\1\2\3"
OUTPUTS = ("model/beside.gltf", "model/out.glb", "far/out.gltf", "far/out.glb")


class LinkedFiles(support.Case):
    def setUp(self):
        super().setUp()
        self.maker = tail_rig()
        self.maker.json["buffers"] = [{"uri": "rig.bin", "byteLength": len(self.maker.data)}]
        self.put("model/rig.bin", self.maker.data)

    def put(self, name, data):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(data)

    def bake_to(self, name):
        self.source = self.write_json("model/rig.gltf", self.maker.json)
        bake(self.source, self.folder / name, "Tail")
        return self.folder / name

    def assert_no_leak(self):
        for name in OUTPUTS:
            output = Gltf(self.bake_to(name))
            stored = [data for entry, data in zip(output.json["buffers"], output.buffers)
                      if entry.get("uri", "data:").startswith("data:")]
            self.assertNotIn(b"hunter2", b"".join([output.path.read_bytes(), *stored]), name)
            self.assertEqual(plugin_poses(output.path), plugin_poses(self.folder / OUTPUTS[0]))

    def test_a_file_that_is_no_image_stays_out(self):
        for name, start in (("notes.txt", b""), (".hid/.env", b""), ("bm.png", b"BM"),
                            ("webp.png", b"12345678WEBP")):
            self.put(f"model/{name}", start + SECRET)
            self.maker.add("images", {"uri": name, "mimeType": "image/png"})
        self.assert_no_leak()

    def test_an_unused_buffer_stays_out_even_as_the_first(self):
        self.put("model/notes.txt", SECRET)
        unused = {"uri": "notes.txt", "byteLength": len(SECRET)}
        self.maker.json["buffers"] = [unused, *self.maker.json["buffers"], unused]
        for view in self.maker.json["bufferViews"]:
            view["buffer"] = 1
        self.assert_no_leak()

    def test_only_the_ranges_that_views_use_are_taken(self):
        data = b""
        for view in self.maker.json["bufferViews"]:
            data += SECRET + self.maker.data[view["byteOffset"]:][:view["byteLength"]]
            view["byteOffset"] = len(data) - view["byteLength"]
        last = self.maker.json["bufferViews"][-1]
        self.maker.add("bufferViews", {**last, "byteOffset": last["byteOffset"] + 1,
                                       "byteLength": 2})
        self.put("model/rig.bin", data + SECRET)
        self.maker.json["buffers"][0]["byteLength"] = len(data + SECRET)
        self.assert_no_leak()
        before, after = Gltf(self.source), Gltf(self.folder / "far/out.glb")
        for view in range(len(before.json["bufferViews"])):
            self.assertEqual(after.view(view), before.view(view))

    def test_a_missing_buffer_that_nothing_uses_stops_nothing(self):
        self.maker.json["buffers"].append({"uri": "gone.bin", "byteLength": 4})
        self.assertEqual(len(Gltf(self.bake_to("far/out.glb")).buffers), 1)

    def test_an_image_of_another_format_is_taken_in(self):
        self.put("model/skin.tga", TGA)
        self.maker.add("images", {"uri": "skin.tga"})
        self.assertEqual(Gltf(self.bake_to("far/out.glb")).image(0), TGA)

    def test_a_link_that_may_not_be_read_still_leads_to_its_image(self):
        self.put("maps 1/skin.tga", TGA)
        self.maker.add("images", {"uri": "../maps%201/skin.tga"})
        for name in ("model/out.glb", "out.glb", "new/deep/../er/out.glb"):
            output = self.bake_to(name)
            uri = Gltf(output).json["images"][0]["uri"]
            self.assertEqual((output.parent / unquote(uri)).read_bytes(), TGA)

    def test_a_dae_takes_its_texture_along_unless_that_is_no_image(self):
        self.put("model/ears.dae", textured_dae("maps/skin.tga").encode())
        for data, count in ((TGA, 1), (SECRET, 0)):
            self.put("model/maps/skin.tga", data)
            output = self.folder / "ears.glb"
            bake(self.folder / "model/ears.dae", output)
            self.assertEqual(len(Gltf(output).json.get("images", [])), count)
            self.assertNotIn(SECRET, output.read_bytes())
            self.assertEqual(inspect(output)["warnings"], [])
