"""`flounce preview`, run as a user would."""
import json
import math
import os
import struct
from pathlib import Path

import support
from formats.gltf.gltf_file import Maker
from preview.pictures import decoded, exr_channels, mean_difference

DANCER = (support.FIXTURES / "dancer.glb", "--recipe", support.FIXTURES / "dancer.json")
FIRST_MESH = 2
needs_ffmpeg = support.needs_program("ffmpeg")


class Preview(support.Case):
    def preview(self, name, *words, size="96x64", **options):
        self.result = support.flounce("preview", *words, "--size", size, "-o", self.folder / name,
                                      "--draft", **options)
        return self.folder / name

    def covered(self, *words, **options):
        ids = exr_channels(self.preview("ids.exr", *words, **options))["id.V"]
        return [value >= FIRST_MESH for value in ids]


class Formats(Preview):
    def test_sequence_has_a_frame_at_each_step_and_each_is_the_still_at_that_time(self):
        self.preview("frames/f_####.png", *DANCER, "--fps", 10, "--seconds", 0.5)
        frames = sorted((self.folder / "frames").iterdir())
        self.assertEqual([path.name for path in frames], [f"f_000{n}.png" for n in range(6)])
        still = self.preview("still.png", *DANCER, "--fps", 10, "--seconds", 0.2, "--time", 0.3)
        self.assertEqual(still.read_bytes(), frames[3].read_bytes())

    @needs_ffmpeg
    def test_films_hold_the_frames_of_the_sequence(self):
        words = (*DANCER, "--fps", 10, "--seconds", 0.5)
        self.preview("##.png", *words, size="256x144")
        frames = decoded(self.folder / "%02d.png")
        self.assertEqual(len(frames), 6 * 256 * 144 * 3)
        for name in ("film.gif", "film.mp4"):
            with self.subTest(name):
                film = decoded(self.preview(name, *words, size="256x144"))
                self.assertLess(mean_difference(film, frames), 3)

    @needs_ffmpeg
    def test_film_of_a_loop_does_not_show_its_first_frame_twice(self):
        film = self.preview("dance.gif", *DANCER, "--clip", "Dance", "--fps", 3, "--loop", "on")
        self.assertEqual(len(decoded(film)), 4 * 3 * 96 * 64 * 3)

    def test_files_are_the_same_for_any_number_of_threads(self):
        for name in ("a.gif", "##.png", "##.exr"):
            for threads in (1, 3):
                self.preview(f"{threads}/{name}", *DANCER, "--seconds", 0.2, "--threads", threads)
        one, three = ({path.name: path.read_bytes() for path in (self.folder / name).iterdir()}
                      for name in "13")
        self.assertEqual(len(one), 15)
        self.assertTrue(one == three)

    def test_mp4_without_ffmpeg_says_what_to_do(self):
        film = self.preview("a.mp4", *DANCER, status=1, env={**os.environ, "PATH": "/nowhere"})
        self.assertIn("MP4 needs ffmpeg", self.result.stderr)
        self.assertFalse(film.exists())

    def test_exr_layers_describe_the_same_sphere(self):
        recipe = self.write_json("ball.json", {
            "effects": [{"type": "spheres", "count": 1, "size": 2, "speed": 0, "emission": 3,
                         "palette": [[0.5, 0.25, 1]], "smoothness": 0.75}],
            "preview": {"camera": {"position": [0, 0, 5], "target": [0, 0, 0]}}})
        layers = exr_channels(self.preview("ball.exr", "--recipe", recipe, "--time", 0,
                                           size="33x33"))
        middle = {name: values[33 * 33 // 2] for name, values in layers.items()}
        for name, value in {"depth.Z": 4, "normal.Z": 1, "normal.X": 0, "albedo.G": 0.25,
                            "emission.R": 1.5, "specular.smoothness": 0.75, "id.V": 2}.items():
            self.assertAlmostEqual(middle[name], value, 3, name)
        self.assertGreater(middle["B"], 3)
        self.assertEqual(layers["depth.Z"][0], math.inf)


class Views(Preview):
    @needs_ffmpeg
    def test_debug_view_is_a_stop_darker_and_draws_a_collider_at_its_size(self):
        recipe = self.write_json("ball.json", {
            "colliders": [{"shape": "sphere", "radius": 0.6}],
            "effects": [{"type": "spheres", "count": 0}],
            "preview": {"background": [0.2, 0.2, 0.2], "ground": {"visible": False},
                        "camera": {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 90}}})
        plain, debug = (decoded(self.preview("a.png", "--recipe", recipe, *words, size="400x400"))
                        for words in ((), ("--debug",)))
        light = [((picture[0] / 255 + 0.055) / 1.055) ** 2.4 for picture in (plain, debug)]
        self.assertAlmostEqual(light[1] / light[0], 0.5, delta=0.03)
        row = debug[3 * 400 * 170:3 * 400 * 171]
        blue = [x for x in range(400) if row[3 * x + 2] > row[3 * x] + 30]
        # The outline's radius is 200 * 0.6 / 0.8 pixels, and this row is 29.5 above its centre.
        self.assertAlmostEqual(blue[-1] - blue[0], 2 * math.sqrt(150**2 - 29.5**2), delta=2)

    def test_followed_bone_stays_in_the_same_pixels(self):
        maker = Maker({"name": "Sail", "mesh": 0})
        maker.triangle()
        maker.clip("Slide", (0, "translation", [0, 1], maker.accessor([(0, 0, 0), (4, 0, 0)])))
        words = maker.save(self.folder / "a.glb"), "--recipe", self.write_json("empty.json", {})
        first, last = (self.covered(*words, "--follow", "Sail", "--time", time) for time in (0, 1))
        self.assertGreater(sum(first), 30)
        self.assertEqual(first, last)

    def camera_place(self, *words, time=0):
        """Where the camera is, from the normal and depth of a unit ball at the picture's centre."""
        recipe = self.write_json("ball.json", {
            "effects": [{"type": "spheres", "count": 1, "size": 2, "speed": 0,
                         "gravity": [0, 0, 0]}],
            "preview": {"camera": {"target": [0, 0, 0]}, "ground": {"visible": False}}})
        layers = exr_channels(self.preview("ball.exr", "--recipe", recipe, "--time", time, *words,
                                           size="33x33"))
        middle = {name: values[33 * 33 // 2] for name, values in layers.items()}
        return [(1 + middle["depth.Z"]) * middle[f"normal.{axis}"] for axis in "XYZ"]

    def test_orbit_elevation_and_zoom_place_the_camera(self):
        for orbit, elevation in (0, 0), (120, 30), (-90, 60):
            words = "--orbit", orbit, "--elevation", elevation
            place = self.camera_place(*words)
            around, up, distance = math.radians(orbit), math.radians(elevation), math.hypot(*place)
            direction = (math.sin(around) * math.cos(up), math.sin(up),
                         math.cos(around) * math.cos(up))
            self.assertLess(math.dist([x / distance for x in place], direction), 0.002)
        self.assertLess(math.dist(self.camera_place(*words, "--zoom", 2), [x / 2 for x in place]),
                        0.002 * distance)

    def test_turntable_makes_a_quarter_turn_in_a_quarter_of_the_preview(self):
        x, _, z = self.camera_place("--orbit", 0, "--turntable", "--seconds", 3, time=1)
        self.assertAlmostEqual(math.degrees(math.atan2(x, z)), 90, delta=0.2)

    def test_compare_shows_the_input_on_the_left_and_the_bake_on_the_right(self):
        camera = '/preview/camera={"position": [0, 1, 4], "target": [0, 1, 0]}'
        words = *DANCER, "--time", 1.1, "--set", camera
        both = self.covered(*words, "--compare", size="128x64")
        left, right = ([covered for at, covered in enumerate(both) if at // 64 % 2 == side]
                       for side in (0, 1))
        self.assertEqual(left, self.covered(*words, "--input", size="64x64"))
        self.assertEqual(right, self.covered(*words, size="64x64"))
        self.assertNotEqual(left, right)

    def titled_sheet(self, name, **options):
        maker = Maker({"mesh": 0})
        maker.triangle()
        maker.json["animations"] = [{
            "name": name, "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
            "samplers": [{"input": maker.accessor([0, 1]),
                          "output": maker.accessor([(1, 1, 1), (2, 2, 2)])}]}]
        model = maker.save(self.folder / "a.glb")
        return self.preview("a.png", model, "--sheet", size="320x180", **options).read_bytes()

    def test_each_japanese_name_has_a_label_of_its_own(self):
        # A font that lacks them draws the same box for every character.
        self.assertEqual(len({self.titled_sheet(name) for name in ("走る", "歩く", "ダン")}), 3)
        self.assertNotIn("font", self.result.stderr)

    def test_without_a_font_the_picture_is_drawn_and_a_warning_says_why_it_has_no_labels(self):
        bare = {"env": {**os.environ, "PATH": "/nowhere"}}
        self.assertEqual(self.titled_sheet("Run", **bare), self.titled_sheet("Walk", **bare))
        self.assertIn("no font was found", self.result.stderr)

    @needs_ffmpeg
    def test_debug_view_of_effects_alone_shows_their_colliders(self):
        side, distance, line_width = 128, 3, 1
        camera = {"position": [0, 0, distance], "target": [0, 0, 0], "fov": 90}
        for radius in 0.5, 1:
            recipe = self.write_json("a.json", {
                "effects": [{"type": "confetti", "count": 50, "collide": False,
                             "palette": [[1, 0, 0]]}],
                "colliders": [{"shape": "sphere", "radius": radius}],
                "preview": {"camera": camera}})
            pixels = decoded(self.preview("a.png", "--recipe", recipe, "--debug",
                                          size=f"{side}x{side}"))
            blue = [at % side for at in range(side * side)
                    if pixels[3 * at + 2] > pixels[3 * at] + 50]
            diameter = side * math.tan(math.asin(radius / distance))
            self.assertAlmostEqual(max(blue) + 1 - min(blue), diameter + line_width, delta=2)

    @support.needs_blender
    def test_fbx_texture_is_see_through_only_if_it_is_wired_to_the_transparency(self):
        support.blender(Path(__file__).with_name("blender_veil.py"), self.folder)
        self.assertTrue(any(self.covered(self.folder / "opaque.fbx")))
        self.assertFalse(any(self.covered(self.folder / "blended.fbx")))

    def test_mirrored_texture_turns_back_at_its_edge(self):
        self.preview("texture.png", *DANCER, size="16x16")

        def albedo(start, end, wrap):
            maker = Maker({"mesh": 0})
            maker.triangle(TEXCOORD_0=maker.accessor([(start, start), (end, start), (start, end)]))
            maker.json["meshes"][0]["primitives"][0]["material"] = 0
            maker.json.update(
                materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                textures=[{"source": 0, "sampler": 0}], images=[{"uri": "texture.png"}],
                samplers=[{"wrapS": wrap, "wrapT": wrap}])
            model = maker.save(self.folder / "a.glb")
            return exr_channels(self.preview("a.exr", model))["albedo.R"]

        repeat, mirror = 10497, 33648
        expected = albedo(0.9, 0.3, repeat)
        self.assertLess(math.dist(albedo(1.1, 1.7, mirror), expected), 0.01)
        self.assertGreater(math.dist(albedo(1.1, 1.7, repeat), expected), 0.1)

    @support.needs_blender
    def test_silhouette_matches_blenders_with_the_same_camera(self):
        camera = {"position": [1.1, 1.3, 2.0], "target": [0.15, 0.7, 0], "fov": 42}
        recipe = self.write_json("camera.json", {"preview": {"camera": camera,
                                                             "ground": {"visible": False}}})
        ours = self.covered(DANCER[0], "--recipe", recipe, "--time", 1.2, size="320x240")
        job = {"model": str(DANCER[0]), "time": 1.2, "camera": camera, "size": [320, 240],
               "output": str(self.folder / "mask")}
        support.blender(Path(__file__).with_name("blender_silhouette.py"), json.dumps(job))
        pairs = list(zip(ours, (self.folder / "mask").read_bytes(), strict=True))
        overlap = sum(a and b for a, b in pairs) / sum(a or b for a, b in pairs)
        self.assertGreater(sum(ours), 5000)
        self.assertGreater(overlap, 0.98)

    @support.needs_assets
    def test_every_public_model_shows_and_stays_in_the_picture(self):
        endings = {".glb", ".gltf", ".fbx", ".dae", ".vrm", ".vrma", ".bvh", ".pmx"}
        recipe = self.write_json("empty.json", {})
        for path in sorted(path for path in support.ASSETS.rglob("*") if path.suffix in endings):
            with self.subTest(path.name):
                covered = self.covered(path, "--recipe", recipe, size="64x64")
                self.assertGreater(sum(covered), 30)
                self.assertFalse(any(covered[:64] + covered[-64:] + covered[::64]
                                     + covered[63::64]))


class Mistakes(Preview):
    def test_wrong_usage_is_explained_before_any_file_is_read(self):
        for name, size, words, message in [
                ("a.png", "0x0", (), "each from 1 to 8192"),
                ("a.png", "99999999999x10", (), "each from 1 to 8192"),
                ("a.png", "640", (), "WIDTHxHEIGHT"),
                ("a.jpg", "8x8", (), ".png, .exr, .gif or .mp4"),
                ("a_####.gif", "8x8", (), "a film is one file"),
                ("a.gif", "8x8", ("--sheet",), "--sheet is one picture"),
                ("a.png", "8x8", ("--time", "nan"), "--time")]:
            with self.subTest(message):
                self.preview(name, "absent.glb", *words, size=size, status=2)
                self.assertIn(message, self.result.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_frame_that_cannot_be_written_fails_the_run(self):
        (self.folder / "03.png").mkdir()
        self.preview("##.png", *DANCER, "--threads", 3, status=1)
        self.assertIn("03.png", self.result.stderr)

    def test_nothing_to_show_is_explained(self):
        self.preview("a.png", status=2)
        self.assertIn("nothing to show", self.result.stderr)

    def test_picture_in_which_nothing_can_be_seen_says_why(self):
        bare = Maker({"name": "locator"}).save(self.folder / "bare.glb")
        for words, effects, message in [
                ((bare,), [], "bare.glb has no triangles or bones"),
                ((), [{"type": "confetti", "count": 0}], "no particle"),
                ((), [{"type": "spheres"}], "smaller than a pixel")]:
            self.preview("a.png", *words, "--recipe",
                         self.write_json("a.json", {"effects": effects}))
            self.assertIn(message, self.result.stderr)
        self.preview("a.png", "--recipe", support.FIXTURES / "effects" / "confetti.json")
        self.assertNotIn("warning", self.result.stderr)

    def test_unknown_bone_to_follow_suggests_the_nearest(self):
        self.preview("a.png", *DANCER, "--follow", "Hipz", status=1)
        self.assertIn('did you mean "Hips"', self.result.stderr)

    def test_time_past_the_end_warns(self):
        self.preview("a.png", *DANCER, "--loop", "off", "--time", 60)
        self.assertIn("past the end", self.result.stderr)

    def test_smallest_picture_is_drawn(self):
        picture = self.preview("a.png", *DANCER, "--compare", "--debug", size="1x1").read_bytes()
        self.assertEqual(struct.unpack_from(">4s2I", picture, 12), (b"IHDR", 1, 1))
