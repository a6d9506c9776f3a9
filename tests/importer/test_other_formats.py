"""DAE, BVH and PMX arrive in metres and Y up."""
import support
from formats.gltf.gltf_file import Gltf
from formats.gltf.test_gltf_writing import convert
from importer.other_formats import BVH, DAE, pmx
from importer.poses import distance, inspect, plugin_poses


class OtherFormats(support.Case):
    def save(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def test_bvh_with_spaces_repeated_names_and_crlf(self):
        path = self.save("Walk.BVH", BVH.replace("\n", "\r\n").encode("utf-8-sig"))
        found = inspect(path)
        self.assertEqual([bone["name"] for bone in found["bones"]],
                         ["Bip01 Pelvis", "尻尾 1", "尻尾 1", "尻尾 1_end"])
        self.assertEqual((found["clips"][0]["name"], found["clips"][0]["fps"]), ("Walk", 30))
        self.assertLess(distance(plugin_poses(path, [1 / 30])[1]["bones"],
                                 [(1, 2, 3), (-1, 2, 3), (-2, 2, 3), (-2, 2, 3.5)]), 1e-5)

    def test_a_bvh_joint_may_have_only_some_position_channels(self):
        text = BVH.replace("3 Zrotation Xrotation Yrotation", "3 Zposition Xposition Yrotation", 1)
        path = self.save("slide.bvh", text.replace("90 0 0 0 0 0", "0 0 0 0.5 0.25 0").encode())
        self.assertLess(distance(plugin_poses(path, [1 / 30])[1]["bones"][:2],
                                 [(1, 2, 3), (1.25, 4, 3.5)]), 1e-5)

    def test_dae_in_centimetres_and_z_up_with_repeated_names(self):
        path = self.save("ears.dae", DAE.encode())
        found = inspect(path)
        self.assertEqual([bone["name"] for bone in found["bones"]], ["Left Ear"] * 2)
        self.assertEqual([(clip["start"], clip["duration"]) for clip in found["clips"]], [(1, 2)])
        self.assertLess(distance(plugin_poses(path, [1])[1]["bones"], [(0, 1, 0), (0.25, 1, -0.2)]),
                        1e-6)

    def test_pmx_becomes_right_handed_at_eight_centimetres_a_unit(self):
        path = self.save("doll.pmx", pmx([("全ての親", (0, 10, 0), -1), ("髪", (1, 20, 5), 0)]))
        places = {bone["name"]: bone["position"] for bone in inspect(path)["bones"]}
        self.assertLess(distance([places["全ての親"], places["髪"]], [(0, 0.8, 0), (0.08, 1.6, -0.4)]),
                        1e-6)
        self.assertLess(distance(sorted(plugin_poses(path)[0]["meshes"][0]),
                                 [(0, 0, 0), (0, 0.8, 0), (0.8, 0, -0.4)]), 1e-6)

    def test_pmx_bones_that_share_a_name_keep_their_own_weights(self):
        path = self.save("doll.pmx", pmx([("髪", (0, 10, 0), -1), ("髪", (1, 20, 5), 0)]))
        bones = [bone for bone in inspect(path)["bones"] if bone["name"] == "髪"]
        self.assertEqual([bone["skinned"] for bone in bones], [False, True])

    def test_pmx_vertex_morphs_reach_the_converted_file(self):
        path, output = self.save("doll.pmx", pmx([("髪", (0, 0, 0), -1)])), self.folder / "doll.glb"
        convert(path, output)
        written = Gltf(output)
        (mesh,) = written.json["meshes"]
        (primitive,) = mesh["primitives"]
        corners, offsets = zip(*sorted(zip(written.accessor(primitive["attributes"]["POSITION"]),
                                           written.accessor(primitive["targets"][0]["POSITION"]))))
        self.assertEqual(mesh["extras"]["targetNames"], ["笑い"])
        self.assertLess(distance([corners[2], *offsets],
                                 [(0.8, 0, -0.4), (0, 0, 0), (0, 0, 0), (0.08, 0.16, -0.24)]), 1e-6)
