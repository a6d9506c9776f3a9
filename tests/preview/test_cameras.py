"""Cameras from a file or keyed in the recipe, judged by where they put things in the picture."""
import json
import math
from pathlib import Path

import support
from formats.gltf.gltf_file import Maker
from preview.shots import ShotCase

QUARTER_ROLL = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]


def marked(place, **camera):
    """A recipe with one ball that hangs at `place`."""
    return {"effects": [{"type": "spheres", "count": 1, "size": 0.5, "speed": 0, "position": place,
                         "gravity": [0, 0, 0], "life": 9}],
            "preview": {"camera": camera, "ground": {"visible": False}}}


def with_camera(*nodes, **lens):
    maker = Maker(*nodes)
    maker.add("cameras", lens or {"type": "perspective",
                                  "perspective": {"yfov": math.pi / 2, "znear": 0.1}})
    return maker


def fbx_camera(properties, aimed=False):
    """A camera at (0, 0, 4) m that is turned toward -Z, and a null at (1, 0, 0) m."""
    listed = "\n".join(f'P: "{name}", "Number", "", "A",{value}'
                       for name, value in properties.items())
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\nFBXVersion: 7400\n}}
Objects: {{
NodeAttribute: 1, "NodeAttribute::", "Camera" {{\nProperties70: {{\n{listed}\n}}\n}}
Model: 2, "Model::Shot", "Camera" {{\nProperties70: {{
P: "Lcl Translation", "Lcl Translation", "", "A",0,0,400
P: "Lcl Rotation", "Lcl Rotation", "", "A",0,90,0\n}}\n}}
Model: 3, "Model::Aim", "Null" {{\nProperties70: {{
P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0\n}}\n}}
}}
Connections: {{
C: "OO",2,0\nC: "OO",3,0\nC: "OO",1,2
{'C: "OP",3,2, "LookAtProperty"' if aimed else ''}
}}
"""


DAE_CAMERA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_cameras><camera id="lens"><optics><technique_common><perspective>
<xfov>90</xfov><aspect_ratio>1.5</aspect_ratio><znear>1</znear><zfar>999</zfar>
</perspective></technique_common></optics></camera></library_cameras>
<library_visual_scenes><visual_scene id="scene"><node id="Shot" name="Shot">
<translate>0 -400 0</translate><rotate>1 0 0 90</rotate><instance_camera url="#lens"/>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""


class CameraCase(ShotCase):
    def assert_near(self, place, expected):
        self.assertLess(math.dist(place, expected), 0.4, place)


class FromAFile(CameraCase):
    def test_gltf_camera_has_its_place_roll_and_angle(self):
        maker = with_camera({"name": "Shot", "translation": [0, 0, 4], "children": [1]},
                            {"name": "Shot_Orientation", "rotation": QUARTER_ROLL, "camera": 0})
        maker.save(self.folder / "shot.glb")
        for name in None, "Shot", "Shot_Orientation":
            shot = self.shoot(marked([1, 0, 0], file="shot.glb", name=name))
            self.assert_near(shot.place_of(), (32, 40))

    def flying_camera(self):
        """The character's clip runs from 0 to 2 s, and the camera's own from 1 to 3 s."""
        maker = with_camera({"name": "Sail", "mesh": 0},
                            {"name": "Shot", "translation": [9, 9, 9], "camera": 0})
        maker.triangle()
        maker.clip("Wait", (0, "translation", [0, 2], maker.accessor([(0, 0, 50)] * 2)))
        maker.clip("Other", (0, "translation", [0, 2], maker.accessor([(0, 0, 50)] * 2)),
                   (1, "translation", [0, 2], maker.accessor([(0, 1, 4)] * 2)))
        maker.clip("Fly", (1, "translation", [1, 3], maker.accessor([(0, 0, 4), (2, 0, 4)])))
        return maker

    def test_camera_plays_its_own_clip_on_the_timeline_of_the_characters(self):
        words = self.flying_camera().save(self.folder / "a.glb"), "--camera", "Shot"
        for time, x in (0.5, 32), (2, 24), (3, 16):
            self.assert_near(self.shoot(marked([0, 0, 0]), *words, time=time).place_of(1), (x, 32))

    def test_clip_that_keys_the_camera_keeps_it(self):
        words = self.flying_camera().save(self.folder / "a.glb"), "--clip", "Other"
        shot = self.shoot(marked([0, 0, 0], name="Shot"), *words, time=2)
        self.assert_near(shot.place_of(1), (32, 40))

    def test_preview_lasts_until_the_camera_stops(self):
        words = self.flying_camera().save(self.folder / "a.glb"), "--camera", "Shot", "--fps", 2
        self.preview("##.png", {}, *words, size=(8, 8))
        self.assertEqual(len(list(self.folder.glob("*.png"))), 7)

    def test_gltf_zoom_is_played(self):
        maker = with_camera({"translation": [0, 0, 4], "camera": 0})
        maker.clip("Zoom", (0, "pointer", [0, 2], maker.accessor([math.pi / 2, math.pi / 6])))
        maker.json["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": {
            "KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}}
        maker.save(self.folder / "shot.glb")
        shot = self.shoot(marked([1, 0, 0], file="shot.glb"), time=1)
        self.assert_near(shot.place_of(), (32 + 8 / math.tan(math.pi / 6), 32))

    def test_fbx_lens_follows_its_aperture_mode_and_gate_fit(self):
        film = {"FilmWidth": 1, "FilmHeight": 1}
        keeps_height, keeps_width = 64 + 8, 64 + 16
        for properties, x in [
                ({"ApertureMode": 2, "FieldOfView": 90}, keeps_height),
                ({"ApertureMode": 1, "FieldOfView": 90}, keeps_width),
                ({"ApertureMode": 0, "FieldOfViewX": 90, "FieldOfViewY": 30}, keeps_width),
                *(({"ApertureMode": 3, "FocalLength": 12.7, "GateFit": fit}, x) for fit, x in
                  enumerate((keeps_width, keeps_height, keeps_width, keeps_width, keeps_height)))]:
            with self.subTest(properties):
                (self.folder / "shot.fbx").write_text(fbx_camera(film | properties))
                shot = self.shoot(marked([1, 0, 0], file="shot.fbx"), size=(128, 64))
                self.assert_near(shot.place_of(), (x, 32))

    def test_fbx_camera_looks_at_its_target(self):
        (self.folder / "shot.fbx").write_text(fbx_camera({"FieldOfView": 40}, aimed=True))
        self.assert_near(self.shoot(marked([1, 0, 0], file="shot.fbx")).place_of(), (32, 32))

    def test_dae_camera_keeps_its_width_in_any_units_and_axes(self):
        (self.folder / "shot.dae").write_text(DAE_CAMERA)
        shot = self.shoot(marked([1, 0.5, 0], file="shot.dae"), size=(128, 64))
        self.assert_near(shot.place_of(), (64 + 16, 32 - 8))

    @support.needs_blender
    def test_balls_are_where_blenders_camera_sees_them(self):
        support.blender(Path(__file__).with_name("blender_camera.py"), self.folder)
        for name, places in json.loads((self.folder / "seen.json").read_text()).items():
            with self.subTest(name):
                clip = ("--clip", "Ball2Action") if name == "shot.glb" else ()
                shot = self.shoot({"preview": {"ground": {"visible": False}}}, self.folder / name,
                                  "--camera", "Shot", *clip, time=1, size=(256, 144))
                for index, (x, y) in enumerate(places):
                    self.assert_near(shot.place_of(index), (256 * x, 144 * (1 - y)))

    def test_camera_that_cannot_be_used_is_explained(self):
        node = {"name": "Shot", "camera": 0}
        with_camera(node).save(self.folder / "shot.glb")
        with_camera(node, type="orthographic").save(self.folder / "flat.glb")
        with_camera(node, type="perspective").save(self.folder / "blind.glb")
        Maker({"name": "Shot"}).save(self.folder / "none.glb")
        for camera, message in [({"file": "shot.glb", "name": "Shoot"}, 'it has "Shot"'),
                                ({"file": "flat.glb"}, "is orthographic"),
                                ({"file": "blind.glb"}, "has no angle of view"),
                                ({"file": "none.glb"}, "none.glb has no camera"),
                                ({"file": "absent.glb"}, "/preview/camera/file"),
                                ({"name": "Shot"}, "no model to take a camera from")]:
            self.preview("a.png", marked([0, 0, 0], **camera), status=1)
            self.assertIn(message, self.result.stderr)


class Keyed(CameraCase):
    def sliding(self, *keys, **more):
        """A camera that looks along -Z from 4 m, with its x keyed."""
        return marked([0, 0, 0], fov=90, position=[[time, [x, 0, 4]] for time, x in keys],
                      target=[[time, [x, 0, 0]] for time, x in keys], **more)

    def test_keys_ease_in_and_out_unless_they_are_straight(self):
        for smooth, share in (True, 3 / 16 - 2 / 64), (False, 1 / 4):
            shot = self.shoot(self.sliding((1, 0), (3, 2), smooth=smooth), time=1.5)
            self.assert_near(shot.place_of(), (32 - 16 * share, 32))

    def test_smooth_keys_keep_an_even_pace_and_do_not_overshoot_a_stop(self):
        recipe = self.sliding((0, -2), (1, -1), (2, 0), (3, 1), (4, 1))
        for time, x in (1.25, -0.75), (3.3, 1):
            self.assert_near(self.shoot(recipe, time=time).place_of(), (32 - 8 * x, 32))

    def test_cut_is_neither_blurred_nor_a_motion(self):
        recipe = self.sliding((0, -1), ("10f", -1), ("10f", 1))
        recipe["preview"] |= {"shutter": 360, "background": "#00000000"}
        for frame, x in (9, 40), (10, 24):
            shot = self.shoot(recipe, time=frame / 30)
            self.assert_near(shot.centroid(shot["A"]), (x, 32))
            self.assertFalse(any(shot["motion.X"]))

    def test_roll_to_the_left_turns_the_picture_clockwise(self):
        recipe = marked([1, 0, 0], fov=90, position=[0, 0, 4], target=[0, 0, 0],
                        roll=[[0, 0], [2, 180]])
        self.assert_near(self.shoot(recipe, time=1).place_of(), (32, 40))
