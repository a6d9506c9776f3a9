"""Small BVH, DAE and PMX files."""
import struct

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
