"""Sprites, streaks, liquids and confetti of any shape, against closed forms."""
import math
import struct
import zlib

from formats.gltf.gltf_file import Maker
from preview.shots import ShotCase, ball, on_nothing


def png(rows):
    """From rows of RGBA tuples."""
    def chunk(kind, data):
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    pixels = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">2I5B", len(rows[0]), len(rows), 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))


class Sprites(ShotCase):
    def test_sprites_add_their_light_and_cover_nothing(self):
        one, five = (self.shoot(on_nothing(ball(look="sprite", count=count, emission=2)),
                                size=(65, 65)) for count in (1, 5))
        self.assertAlmostEqual(one.at("G", 32, 32), 0.5 * (1 + 2), 2)
        self.assertAlmostEqual(sum(five["R"]) / sum(one["R"]), 5, 2)
        self.assertFalse(any(five["A"]))
        falling = one.row("R", 32)[32:50]
        self.assertEqual(falling, sorted(falling, reverse=True))
        self.assertEqual(falling[-1], 0)

    def test_sprite_smaller_than_a_pixel_keeps_its_share_of_light_wherever_it_is(self):
        large = sum(self.shoot(on_nothing(ball(look="sprite", size=1)))["R"])
        for x in 0, 0.03, 0.06:
            small = self.shoot(on_nothing(ball(look="sprite", size=0.05, position=[x, 0, 0])))
            self.assertAlmostEqual(sum(small["R"]) / large / 0.05**2, 1, delta=0.08)

    def test_sprite_fades_into_a_surface(self):
        shares = []
        for z in 1, 0, -1:
            shot = self.shoot(on_nothing(ball(look="sprite", size=1, position=[0, 0, z]),
                                         holdout=True), self.wall())
            shares.append(round(shot.at("R", 32, 32) / shot.at("R", 31, 32), 2))
        self.assertEqual(shares, [1, 0.5, 0])

    def test_streak_trails_by_its_time_but_not_past_its_birth(self):
        spark = ball(look="streak", streak=0.2, size=0.25, direction=[1, 0, 0], speed=10,
                     position=[-3, 0, 0])
        for time, tail, head in (0.5, 32, 48), (0.1, 8, 16):
            lit = [x for x, red in enumerate(self.shoot(on_nothing(spark), time=time).row("R", 32))
                   if red > 0]
            self.assertEqual((lit[0], lit[-1] + 1), (tail - 2, head + 2))


class Liquid(ShotCase):
    def slab(self, layers, **more):
        """Particles at random in a box that is 4 m square, as many as fill it."""
        return ball(look="liquid", size=0.25, count=256 * layers, box=[4, 4, 0.25 * layers], **more)

    def test_surface_is_smoother_than_its_spheres(self):
        def tilt(look):
            shot = self.shoot(on_nothing(self.slab(6) | {"look": look}), size=(128, 128))
            middle = [shot.at("normal.Z", x, y) for x in range(48, 80) for y in range(48, 80)]
            return math.degrees(math.acos(sum(middle) / len(middle)))

        self.assertLess(tilt("liquid"), 0.6 * tilt("solid"))

    def test_light_from_behind_is_absorbed_by_beers_law(self):
        dark = {"sun": {"intensity": 0}, "sky": {"intensity": 0, "rim": 0}, "background": [1, 1, 1]}
        for layers in 4, 8:
            shot = self.shoot(on_nothing(self.slab(layers, palette=[[1, 0.5, 1]], clarity=1,
                                                   refraction=1), **dark))
            depths = [math.log2(shot.at("R", x, y) / shot.at("G", x, y))
                      for x in range(26, 38) for y in range(26, 38)]
            self.assertAlmostEqual(sum(depths) / len(depths) / (0.25 * layers), 1, delta=0.12)

    def test_liquid_keeps_its_colour_over_a_transparent_background(self):
        shot = self.shoot(on_nothing(self.slab(4, palette=[[1, 0.1, 0.1]], clarity=1),
                                     sun={"intensity": 0}, sky={"intensity": 0, "rim": 0}))
        self.assertGreater(shot.at("A", 32, 32), 0.7)
        self.assertGreater(shot.at("R", 32, 32), 0.1 + shot.at("G", 32, 32))

    def test_thin_liquid_casts_a_lighter_shadow_than_deep_liquid(self):
        def shadow(layers):
            sheet = self.slab(layers) | {"box": [4, 0.25 * layers, 4], "position": [-9, 9, 0]}
            shot = self.shoot(on_nothing(
                sheet, ground={"height": 0}, sun={"direction": [-1, 1, 0]},
                sky={"intensity": 0, "occlusion": 0},
                camera={"position": [0, 4, 0.01], "target": [0, 0, 0], "fov": 40}))
            return sum(shot["A"]) / 64**2

        # The share of a plane that discs cover when they fall on it at random.
        for layers in 1, 4:
            discs = layers * math.sqrt(2) * math.pi / 16
            self.assertAlmostEqual(shadow(layers), 1 - math.exp(-discs), delta=0.07)

    def test_drop_bends_an_edge_behind_it_unless_its_index_is_one(self):
        def edge(refraction):
            drop = ball(look="liquid", size=1, position=[-0.3, 0, 1], palette=[[1, 1, 1]],
                        clarity=1000, refraction=refraction)
            return next(x for x, alpha in enumerate(
                self.shoot(on_nothing(drop), self.wall(), size=(128, 128)).row("A", 64)[52:], 52)
                if alpha > 0.7)

        self.assertEqual(edge(1), 64)
        self.assertGreater(abs(edge(1.5) - 64), 1)


class Pieces(ShotCase):
    def covered(self, **more):
        """The area that 300 far-flung pieces cover, and the picture."""
        paper = {"type": "confetti", "count": 300, "size": 0.5, "aspect": 1, "box": [7, 7, 0],
                 "speed": 0, "palette": [[1, 1, 1]], "size_variation": 0, "metallic": 0}
        shot = self.shoot(on_nothing(paper | more), size=(128, 128))
        return sum(shot["A"]), shot

    def test_picture_is_cut_out_by_its_alpha_and_shows_its_colours(self):
        clear, red = (0, 0, 255, 0), (255, 0, 0, 255)
        (self.folder / "half.png").write_bytes(png([[clear] * 32 + [red] * 32] * 64))
        area, shot = self.covered(picture="half.png", size=0.25)
        self.assertAlmostEqual(area / self.covered(size=0.25)[0], 0.5, delta=0.06)
        self.assertGreater(sum(shot["albedo.R"]), 10 * sum(shot["albedo.B"]))

    def test_mesh_is_scaled_to_the_size_and_keeps_its_colour(self):
        maker = Maker({"mesh": 0})
        corners = maker.accessor([(0, 0, 0), (70, 0, 0), (0, 70, 0)])
        maker.add("meshes", {"primitives": [{"attributes": {"POSITION": corners}, "material": 0}]})
        maker.add("materials", {"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}})
        maker.save(self.folder / "sail.glb")
        area, shot = self.covered(mesh="sail.glb", size=0.25)
        self.assertAlmostEqual(area / self.covered(size=0.25)[0], 0.5, delta=0.06)
        self.assertEqual((max(shot["albedo.R"]), max(shot["albedo.G"])), (0, 1))

    def test_thick_mesh_rests_on_the_floor_and_not_in_it(self):
        maker = Maker({"mesh": 0})
        corners = [(x, y, z) for y in (0, 4) for x, z in ((0, 0), (0, 10), (6, 0))]
        maker.add("meshes", {"primitives": [{"attributes": {"POSITION": maker.accessor(corners)}}]})
        maker.save(self.folder / "wedge.glb")
        recipe = on_nothing({"type": "confetti", "mesh": "wedge.glb", "count": 1, "size": 1,
                             "size_variation": 0, "position": [0, 1, 0], "speed": 0},
                            camera={"position": [0, 9, 0.01], "target": [0, 0, 0], "fov": 60})
        shot = self.shoot(recipe | {"colliders": [{"shape": "plane"}]}, time=4)
        self.assertAlmostEqual(9 - min(shot["depth.Z"]), 0.4, delta=0.04)

    def test_file_that_is_no_piece_is_explained(self):
        (self.folder / "text.png").write_text("petal")
        for keys, message in [({"picture": "absent.png"}, "/effects/0/picture"),
                              ({"picture": "text.png"}, "text.png"),
                              ({"picture": "a.png", "mesh": "a.glb"}, "leave one out")]:
            self.preview("out.png", {"effects": [{"type": "confetti", **keys}]}, status=1)
            self.assertIn(message, self.result.stderr)
