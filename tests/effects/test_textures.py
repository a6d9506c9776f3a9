"""Vertex animation textures under llvmpipe, and the maps and field of a dissolve."""
import json
import math
import struct
import unittest

import support
from effects import caches
from effects import mesa
from effects.caches import CONFETTI, DANCER, DISSOLVE, FPS, SCENE, SPHERES, TIMING, Gltf, attribute
from formats.gltf.gltf_file import Maker


@support.needs_program("ffmpeg")
@unittest.skipUnless(mesa.LIBRARY, "needs OSMesa")
class Animation(caches.Case):
    def open(self, recipe, timing=TIMING):
        self.about = json.loads(self.bake("fx.exr", *timing, recipe=recipe)
                                .with_suffix(".vat.json").read_text())
        files = {key: self.folder / name for key, name in self.about["files"].items()}
        player = mesa.Player(files["vertex_shader"].read_text(),
                             files["fragment_shader"].read_text())
        self.addCleanup(player.close)
        for unit, name in enumerate(("position", "rotation", "color", "emission")):
            player.set_texture(f"{name}_map", unit,
                               caches.read_exr(files[name], self.about["width"]))
        player.set_texture("runs_map", 4,
                           caches.read_exr(files["runs"], min(self.about["particles"], 1024)))
        player.set("frames", self.about["frames"])
        player.set("fps", float(self.about["fps"]))
        model = Gltf(files["mesh"])
        return player, model, [attribute(model, name)
                               for name in ("POSITION", "NORMAL", "TEXCOORD_0")]

    def test_the_shader_gets_our_positions_back(self):
        pieces = 4200  # more than one row of texels
        recipe = {**SCENE, "effects": [{**CONFETTI, "count": pieces}, SPHERES]}
        frames = self.truth(*TIMING, recipe=recipe)
        player, _, vertices = self.open(recipe)
        self.assertLessEqual(self.about["texels"], sum(map(len, frames)))
        # As Unity keeps them: with V turned over, in half floats.
        halves = [struct.unpack("2e", struct.pack("2e", u, 1 - v)) for u, v in vertices[2]]
        player.set_vertices(*vertices[:2], [(u, 1 - v) for u, v in halves])
        ids = [index // 4 for index in range(4 * pieces)] + [pieces + i // 12 for i in range(240)]
        for frame in (0, 7, 12):
            player.set("time", frame / FPS)
            for seen, own, number in zip(player.positions(), vertices[0], ids, strict=True):
                row = frames[frame].get(number)
                self.assert_near(seen, caches.placed(row, own) if row else (0, 0, 0), 1e-3)
        player.set("time", 7.5 / FPS)
        center = [sum(axis) / 4 for axis in zip(*player.positions()[:4])]
        self.assert_near(center, [(a + b) / 2 for a, b in zip(frames[7][0][:3], frames[8][0])],
                         1e-3)

    def test_a_piece_at_rest_takes_no_more_texels_and_lies_where_it_landed(self):
        recipe = {**SCENE, "effects": [{**CONFETTI, "life": 9}]}
        rows = self.truth("--fps", 1, "--seconds", 8, recipe=recipe)[-1]
        player, _, vertices = self.open(recipe, ("--seconds", 10))
        self.assertLess(self.about["texels"], 30 * 45)
        player.set_vertices(*vertices)
        player.set("time", 8.0)
        for index, (seen, own) in enumerate(zip(player.positions(), vertices[0], strict=True)):
            self.assertAlmostEqual(seen[1], caches.placed(rows[index // 4], own)[1], delta=5e-5)
        player.set("time", 9.5)
        self.assertEqual({tuple(seen) for seen in player.positions()}, {(0, 0, 0)})

    def test_texels_follow_bounces_and_what_changes_over_a_life(self):
        timing = ("--fps", FPS, "--seconds", 1.5)
        fading = {**SPHERES, "life": 1.2, "speed": 6, "bounce": 0.8, "gradient": ["#ff0000"],
                  "alpha": {"value": 1, "curve": [[0, 1], [1, 0]]}, "emission": 300,
                  "size": {"value": 0.4, "curve": [[0, 0], [0.5, 1], [1, 0]]}}
        recipe = {**SCENE, "effects": [fading, {**fading, "name": "dust", "size": 0.001}]}
        frames = self.truth(*timing, recipe=recipe)
        about = json.loads(self.bake("fx.exr", *timing, recipe=recipe)
                           .with_suffix(".vat.json").read_text())
        runs, places, colors, glows = (
            caches.read_exr(self.folder / about["files"][name], about["texels"])[0]
            for name in ("runs", "position", "color", "emission"))
        for frame, rows in enumerate(frames):
            for number, row in rows.items():
                first, count, born, _ = map(int, runs[number])
                texel = first + min(frame - born, count - 1)
                self.assert_near(places[texel][:3], row[:3], 1e-3 if number < 20 else 2.2e-4)
                self.assertAlmostEqual(places[texel][3], row.size, delta=min(5e-4, row.size / 200))
                self.assert_near(colors[texel], (1, 0, 0, row.alpha / 255), 0.005)
                self.assert_near(glows[texel][:3], (300, 0, 0), 0.5)

    def test_the_shaders_draw_a_ball_once_it_is_born(self):
        ball = {"type": "spheres", "count": 1, "start": 0.25, "size": 1, "speed": 0,
                "gravity": [0, 0, 0], "palette": ["#00ff00"], "emission": 1}
        player, model, vertices = self.open({"effects": [ball]})
        order = model.accessor(model.json["meshes"][0]["primitives"][0]["indices"])
        player.set_vertices(*[[rows[index] for index, in order] for rows in vertices])
        player.set("view_projection", [[float(i == j) for i in range(4)] for j in range(4)])
        for time, expected in ((0.1, (0, 0, 0, 0)), (0.3, (0, 255, 0, 255))):
            player.set("time", time)
            self.assertEqual(player.middle_pixel(), expected)


@support.needs_program("ffmpeg")
class Dissolve(caches.Case):
    RECIPE = {"effects": [DISSOLVE]}

    def sliding_triangle(self):
        """(0, 0, 0), (1, 0, 0.25) and (0, 2, 0), moving along Z at 1 m/s."""
        maker = Maker({"name": "sheet", "mesh": 0})
        maker.triangle(TEXCOORD_0=maker.accessor([(0, 0), (1, 0), (0, 1)]))
        maker.clip("slide", (0, "translation", [0, 1], maker.accessor([(0, 0, 0), (0, 0, 1)])))
        maker.json["scenes"] = [{"nodes": [0]}]
        maker.save(self.folder / "sheet.glb")
        return self.folder / "sheet.glb"

    def test_maps_follow_the_posed_surface_and_its_edge(self):
        self.bake("m_####.exr", self.sliding_triangle(), "--maps", "--side", 32, "--fps", 10,
                  recipe=self.RECIPE)
        self.assertEqual(len(list(self.folder.glob("m_*.exr"))), 33)
        maps = [sum(caches.read_exr(self.folder / f"m_0001.{name}.exr", 32), [])
                for name in ("position", "normal", "edge")]
        for (x, y, z, value), normal, edge in zip(*maps):
            self.assert_near((z, value), (0.1 + x / 4, y / 2), 1e-6)
            self.assert_near(normal[:3], (-1 / math.sqrt(17), 0, 4 / math.sqrt(17)), 1e-3)
            self.assert_near((edge[0], edge[3]),
                             (max(1 - abs(value - 0.25) / 0.02, 0), value >= 0.25), 1e-3)
        self.assertAlmostEqual(sum(edge[3] for edge in maps[2]) / 1024, 0.75 ** 2, delta=0.05)

    def test_the_field_is_painted_by_uv_with_a_margin(self):
        rows = caches.read_exr(self.bake("f.exr", self.sliding_triangle(), "--field", "--side", 32,
                                         recipe=self.RECIPE), 32)
        for y, row in enumerate(rows):
            for x, (value, _, _, alpha) in enumerate(row):
                self.assertEqual(alpha, x + y <= 31)
                if x + y <= 35:
                    self.assertAlmostEqual(value, (y + 0.5) / 32, delta=1e-6 if alpha else 0.13)

    def test_the_field_is_the_alpha_of_vertex_colours(self):
        model = Gltf(self.bake("f.glb", DANCER, "--field", recipe=self.RECIPE))
        heights = [y for _, y, _ in attribute(model, "POSITION")]
        low, high = min(heights), max(heights)
        for y, color in zip(heights, attribute(model, "COLOR_0"), strict=True):
            self.assertAlmostEqual(color[3], (y - low) / (high - low), 4)
