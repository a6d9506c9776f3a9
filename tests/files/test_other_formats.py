"""DAE, BVH and PMX arrive in metres and Y up."""
import struct

import support
from gltf_file import Gltf
from poses import distance, inspect, plugin_poses
from test_gltf_writing import convert

BVH = """HIERARCHY
ROOT Bip01 Pelvis
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT 尻尾 1
  {
    OFFSET 0 2 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT 尻尾 1
    {
      OFFSET 0 1 0
      CHANNELS 3 Zrotation Xrotation Yrotation
      End Site
      {
        OFFSET 0 0.5 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
0 0 0 0 0 0 0 0 0 0 0 0
1 2 3 90 0 0 0 0 0 0 90 0"""

DAE = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_animations><animation>
  <source id="in"><float_array id="ina" count="2">1 3</float_array><technique_common>
    <accessor source="#ina" count="2"><param name="TIME" type="float"/></accessor>
  </technique_common></source>
  <source id="out"><float_array id="outa" count="2">0 50</float_array><technique_common>
    <accessor source="#outa" count="2"><param name="X" type="float"/></accessor>
  </technique_common></source>
  <sampler id="slide"><input semantic="INPUT" source="#in"/>
    <input semantic="OUTPUT" source="#out"/></sampler>
  <channel source="#slide" target="second/place.X"/>
</animation></library_animations>
<library_visual_scenes><visual_scene id="scene">
  <node id="first" name="Left Ear"><translate>0 0 100</translate>
    <node id="second" name="Left Ear"><translate sid="place">0 20 0</translate></node>
  </node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>"""


def pmx(bones):
    """One triangle on the last of `bones`, each (name, position, parent); one morph."""
    def text(words):
        return struct.pack("<i", len(words.encode("utf-16-le"))) + words.encode("utf-16-le")

    def counted(items):
        return struct.pack("<i", len(items)) + b"".join(items)

    vertices = [struct.pack("<8fBbf", *corner, 0, 0, -1, 0, 0, 0, len(bones) - 1, 1)
                for corner in ((0, 0, 0), (0, 10, 0), (10, 0, 5))]
    material = (text("肌") + text("") + struct.pack("<11fB5f", *[1] * 11, 0, *[1] * 5)
                + struct.pack("<bbBBb", -1, -1, 0, 1, 0) + text("") + struct.pack("<i", 3))
    return (b"PMX " + struct.pack("<f9B", 2, 8, 0, 0, 1, 1, 1, 1, 1, 1) + text("人形") + text("") * 3
            + counted(vertices) + counted([b"\0", b"\1", b"\2"]) + counted([]) + counted([material])
            + counted([text(name) + text("") + struct.pack("<3fb18x", *place, parent)
                       for name, place, parent in bones])
            + counted([text("笑い") + text("") + struct.pack("<BBiB3f", 0, 1, 1, 2, 1, 2, 3)])
            + counted([]) * 3)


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
