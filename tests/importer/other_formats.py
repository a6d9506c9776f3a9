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


def textured_dae(texture):
    """DAE, with a triangle on its first node."""
    return DAE.replace("<library_visual_scenes>", f"""
<library_images><image id="picture"><init_from>{texture}</init_from></image></library_images>
<library_effects><effect id="look"><profile_COMMON><technique sid="common"><lambert>
  <diffuse><texture texture="picture" texcoord="uv"/></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="skin"><instance_effect url="#look"/></material></library_materials>
<library_geometries><geometry id="shape"><mesh>
  <source id="xyz"><float_array id="xyza" count="9">0 0 0 9 0 0 0 9 0</float_array>
    <technique_common><accessor source="#xyza" count="3" stride="3"><param name="X" type="float"/>
      <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common>
  </source>
  <vertices id="corners"><input semantic="POSITION" source="#xyz"/></vertices>
  <triangles count="1" material="slot"><input semantic="VERTEX" source="#corners" offset="0"/>
    <p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes>""").replace("</translate>", """</translate>
  <instance_geometry url="#shape"><bind_material><technique_common>
    <instance_material symbol="slot" target="#skin"/>
  </technique_common></bind_material></instance_geometry>""", 1)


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
