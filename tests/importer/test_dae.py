"""COLLADA's curves, against closed forms, and the files that exporters really write."""
import json
import math
from pathlib import Path

import support
from formats.gltf.gltf_file import Gltf
from formats.gltf.test_gltf_writing import bake
from importer.other_formats import BVH, textured_dae
from importer.poses import distance, inspect, plugin_poses

TIMES = (0.1, 0.25, 0.4, 0.499, 0.5, 0.6, 0.75, 0.9, 1)
IDENTITY = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"


def source(name, numbers, count):
    words = numbers.split()
    array = "Name_array" if words[0].isalpha() else "float_array"
    return (f'<source id="{name}"><{array} id="{name}-array" count="{len(words)}">{numbers}'
            f'</{array}><technique_common><accessor source="#{name}-array" count="{count}" '
            f'stride="{len(words) // count}"/></technique_common></source>')


def animation(name, target, times, values, kinds="", arriving="", leaving=""):
    inputs = {"INPUT": times, "OUTPUT": values, "INTERPOLATION": kinds, "IN_TANGENT": arriving,
              "OUT_TANGENT": leaving}
    inputs = {semantic: numbers for semantic, numbers in inputs.items() if numbers}
    return (f'<animation id="{name}">'
            + "".join(source(name + semantic, numbers, len(times.split()))
                      for semantic, numbers in inputs.items())
            + f'<sampler id="{name}-sampler">'
            + "".join(f'<input semantic="{key}" source="#{name}{key}"/>' for key in inputs)
            + f'</sampler><channel source="#{name}-sampler" target="{target}"/></animation>')


def arm(animations, tool="", more=""):
    """A base that can move, turn about Z and take a matrix, with a tip 1 m along X."""
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><contributor><authoring_tool>{tool}</authoring_tool></contributor></asset>
<library_animations><animation>{animations}</animation></library_animations>{more}
<library_visual_scenes><visual_scene id="scene">
  <node id="Base" name="Base"><translate sid="move">0 0 0</translate>
    <rotate sid="turn">0 0 1 0</rotate><matrix sid="matrix">{IDENTITY}</matrix>
    <node id="Tip" name="尻尾"><translate>1 0 0</translate></node></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""


def turned(degrees, x=0):
    return (x + math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0)


def eased(t):
    return t * t * (3 - 2 * t)


class Dae(support.Case):
    def save(self, text, encoding="utf-8", name="arm.dae"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def assert_tip_follows(self, text, place):
        found = [pose["bones"][1] for pose in plugin_poses(self.save(text), TIMES)[1:]]
        self.assertLess(distance(found, list(map(place, TIMES))), 3e-4)


class Curves(Dae):
    def test_an_eased_turn_in_each_way_of_writing_its_tangents(self):
        for kinds, arriving, leaving, tool in (
                ("BEZIER BEZIER", f"-1 0 {2 / 3} 90", f"{1 / 3} 0 2 90", ""),
                ("BEZIER BEZIER", "0 90", "0 90", ""),
                ("BEZIER BEZIER", "0 0", "0 0", "ColladaMaya v2.03"),
                ("HERMITE HERMITE", "1 0 1 0", "1 0 1 0", "")):
            with self.subTest(kinds=kinds, arriving=arriving):
                keys = animation("a", "Base/turn.ANGLE", "0 1", "0 90", kinds, arriving, leaving)
                self.assert_tip_follows(arm(keys, tool), lambda t: turned(90 * eased(t)))

    def test_handles_that_are_uneven_in_time(self):
        """Both handles lie at time 0, so time is the cube of the curve's parameter."""
        keys = animation("a", "Base/move.X", "0 1", "0 3", "BEZIER BEZIER", "0 0 0 2", "0 1 1 3")
        self.assert_tip_follows(arm(keys), lambda t: turned(0, 3 * t ** (1 / 3)))

    def test_steps_hold_their_values(self):
        keys = animation("a", "Base/turn.ANGLE", "0 0.5 1", "0 90 30", "STEP STEP STEP")
        self.assert_tip_follows(arm(keys), lambda t: turned(0 if t < 0.5 else 90 if t < 1 else 30))

    def test_mixed_spans_and_channels_with_keys_of_their_own(self):
        keys = (animation("a", "Base/turn(3)", "0 0.5 1", "0 90 30", "STEP LINEAR STEP")
                + animation("b", "Base/move", "0 1", "0 0 0 2 0 0", "BEZIER BEZIER",
                            "0 0 0 2 0 0", "0 0 0 2 0 0"))
        self.assert_tip_follows(
            arm(keys), lambda t: turned(0 if t < 0.5 else 150 - 120 * t, 2 * eased(t)))

    def test_a_linear_angle_makes_all_its_turns(self):
        self.assert_tip_follows(arm(animation("a", "Base/turn.ANGLE", "0 1", "0 1440")),
                                lambda t: turned(1440 * t))

    def test_matrix_keys_turn_without_shrinking(self):
        keys = animation("a", "Base/matrix", "0 1", IDENTITY + " 0 -1 0 0 1 0 0 0 0 0 1 0 0 0 0 1",
                         "BEZIER BEZIER")
        self.assert_tip_follows(arm(keys), lambda t: turned(90 * t))
        self.assert_tip_follows(arm(animation("a", "Base/matrix(3)(0)", "0 1", "0 2,5")),
                                lambda t: turned(0, 2.5 * t))

    def test_named_clips_take_their_ranges_and_the_rate_of_the_file_s_own_keys(self):
        keys = animation("a", "Base/turn.ANGLE", "0 0.04 1 2", "0 1 400 0")
        clips = "".join(f'<animation_clip name="{name}" start="{start}" end="{end}">'
                        '<instance_animation url="#a"/></animation_clip>'
                        for name, start, end in (("Out", 0, 1), ("Back", 1.5, 2)))
        path = self.save(arm(keys, more=f"<library_animation_clips>{clips}"
                                        "</library_animation_clips>"))
        self.assertEqual([(clip["name"], clip["start"], clip["duration"], clip["fps"])
                          for clip in inspect(path)["clips"]],
                         [("Out", 0, 1, 25), ("Back", 1.5, 0.5, None)])
        self.assertLess(math.dist(plugin_poses(path, [0])[2]["bones"][1], turned(200)), 1e-5)

    def test_keys_out_of_order_are_named(self):
        path = self.save(arm(animation("a", "Base/move.X", "1 0", "0 1")))
        self.assertIn('"a-sampler"', support.flounce("inspect", path, status=1).stderr)


class RealFiles(Dae):
    KEYS = animation("a", "Base/turn.ANGLE", "0 1", "0 90")

    def test_any_encoding_that_is_marked_or_declared(self):
        text = arm(self.KEYS)
        expected = inspect(self.save(text))
        self.assertEqual(expected["bones"][1]["name"], "尻尾")
        for mark, declared, encoding in (("\ufeff", "utf-16", "utf-16-le"),
                                         ("\ufeff", "utf-8", "utf-16-be"),
                                         ("\ufeff\r\n", "utf-16", "utf-8"),
                                         ("", "Shift_JIS", "shift_jis")):
            self.assertEqual(inspect(self.save(mark + text.replace("utf-8", declared), encoding)),
                             expected, encoding)
        self.assertEqual(inspect(self.save(BVH, "utf-16", "walk.bvh")),
                         inspect(self.save(BVH, "utf-8", "walk.bvh")))

    def test_what_is_not_used_stops_nothing(self):
        text = arm(self.KEYS + animation("b", "lamp/color.R", "1 0", "0 1")
                   + animation("c", "Base/visibility", "0 1", "1 0"), more="""
            <library_lights><light id="lamp"><technique_common><point><color>x</color></point>
              </technique_common></light></library_lights>
            <library_geometries><geometry id="lost"><mesh><triangles count="1"><p>9</p></triangles>
              </mesh></geometry></library_geometries>
            <library_controllers><controller id="c"><skin source="#gone"/></controller>
              </library_controllers>
            <extra>R & D \x01</extra>""")
        text = text.replace("</translate></node>", '</translate><instance_camera url="no.dae#c"/>'
                                                   "<skew>0 1 0 0 0 1 0</skew></node>")
        self.assert_tip_follows(text, lambda t: turned(90 * t))

    @support.needs_blender
    def test_blender_s_exports_move_as_its_scene_does(self):
        support.blender(Path(__file__).with_name("blender_dae.py"), self.folder)
        expected = json.loads((self.folder / "places.json").read_text())
        for path in (self.folder / "matrices.dae", self.folder / "curves.dae"):
            poses = plugin_poses(path, [frame / 24 for frame in range(49)])[1:]
            self.assertLess(distance([pose["bones"][1] for pose in poses], expected), 1e-3)
            self.assertEqual(inspect(path)["meshes"][0]["morph_targets"], ["Stretch"])

    def test_morph_targets_and_their_keys(self):
        text = textured_dae("gone.png")
        shape = text[text.index("<geometry"):text.index("</library_geometries>")]
        for name in ("shape", "xyz", "corners"):
            shape = shape.replace(f'"{name}', f'"tall_{name}').replace(f"#{name}", f"#tall_{name}")
        text = text.replace("</library_geometries>", shape.replace("0 9 0<", "0 9 100<") + f"""
            </library_geometries><library_controllers><controller id="morph"><morph source="#shape">
              <source id="shapes"><IDREF_array count="1">tall_shape</IDREF_array></source>
              {source("weights", "0", 1)}<targets><input semantic="MORPH_TARGET" source="#shapes"/>
              <input semantic="MORPH_WEIGHT" source="#weights"/></targets>
            </morph></controller></library_controllers><library_animations>
            {animation("b", "weights(0)", "1 3", "0 1")}</library_animations>""")
        as_controller = text.replace("instance_geometry", "instance_controller").replace(
            'url="#shape"', 'url="#morph"')
        for path in (self.save(text), self.save(as_controller, name="other.dae")):
            self.assertEqual(len(inspect(path)["bones"]), 2)
            (corners,) = plugin_poses(path, [1])[1]["meshes"]
            self.assertAlmostEqual(max(corner[1] for corner in corners), 1.5, 5)
        bake(path, self.folder / "out.glb")
        self.assertEqual(Gltf(self.folder / "out.glb").json["meshes"][0]["extras"]["targetNames"],
                         ["tall_shape"])
