"""Particles in glTF, as the Khronos validator and Blender see them."""
import json
import math
import struct
import subprocess
import zlib
from pathlib import Path

import support
from effects import caches
from effects.caches import CONFETTI, DANCER, DISSOLVE, FPS, FRAMES, SCENE, SPHERES, TIMING
from formats.gltf.gltf_file import Maker

ALL = {"chains": [{"root": "Tail_0"}], "effects": [CONFETTI, SPHERES, DISSOLVE]}


def document(path):
    return caches.Gltf(path).json


def moved_nodes(contents, animation):
    return {contents["nodes"][channel["target"]["node"]].get("name")
            for channel in animation["channels"]}


class Gltf(caches.Case):
    def with_shapes(self):
        return {"effects": [{**CONFETTI, "picture": caches.write_picture(self.folder / "p.png")},
                            {**CONFETTI, "mesh": self.shard().name},
                            {**DISSOLVE, "count": 600, "gradient": ["#ff0000", "#0000ff"]}]}

    def test_confetti_keeps_its_picture_or_its_mesh(self):
        model = caches.Gltf(self.bake("a.glb", DANCER, "--alone", *TIMING,
                                      recipe=self.with_shapes()))
        printed, shard = (mesh["primitives"][0] for mesh in model.json["meshes"][:2])
        self.assertEqual(model.json["materials"][printed["material"]]["alphaMode"], "MASK")
        self.assertEqual(struct.unpack_from(">2I", model.image(0), 16), (2, 1))
        self.assertEqual(model.accessor(printed["attributes"]["TEXCOORD_0"])[:4],
                         [(0, 0), (0, 1), (1, 1), (1, 0)])
        self.assertEqual(len(model.accessor(shard["indices"])), 3 * 30)

    @support.needs_program("ffmpeg")
    def test_batches_share_their_shapes_and_keep_each_colour(self):
        recipe = {"effects": [{**DISSOLVE, "count": 900, "life": 0, "palette": [
            f"#{level:02x}80{255 - level:02x}" for level in range(0, 256, 2)]}]}
        rows = self.truth(DANCER, *TIMING, recipe=recipe)[-1]
        model = caches.Gltf(self.bake("a.glb", DANCER, "--alone", *TIMING, recipe=recipe))
        self.assertEqual([len(skin["joints"]) for skin in model.json["skins"]], [256] * 3 + [132])
        primitives = [mesh["primitives"][0] for mesh in model.json["meshes"]]
        self.assertEqual(primitives[0]["attributes"], primitives[2]["attributes"])
        colors = []
        for primitive in primitives:
            look = model.json["materials"][primitive["material"]]["pbrMetallicRoughness"]
            png = model.image(model.json["textures"][look["baseColorTexture"]["index"]]["source"])
            texels = subprocess.run("ffmpeg -v error -i - -f rawvideo -pix_fmt rgb24 -".split(),
                                    input=png, capture_output=True, check=True).stdout
            colors += [texels[3 * int(u * len(texels) / 3):][:3]
                       for u, _ in model.accessor(primitive["attributes"]["TEXCOORD_0"])[::12]]
        for color, row in zip(colors, rows.values(), strict=True):
            self.assert_near(color, (row.red, row.green, row.blue), 2)

    def test_reduced_keys_stay_within_a_millimetre_and_a_degree(self):
        timing = ("--fps", 60, "--seconds", 2)
        recipe = {**SCENE, "effects": [
            {**CONFETTI, "speed": 6}, {**SPHERES, "life": 1.5, "gravity": [0, -3, 0]}]}
        frames = self.truth(*timing, recipe=recipe)
        model = caches.Gltf(self.bake("a.glb", *timing, recipe=recipe))
        self.assert_joints_follow(model, frames, 60)
        tracks = caches.joint_tracks(model)
        for number in range(30):
            self.assertAlmostEqual(tracks[number]["translation"][1][-1][1], frames[-1][number].y,
                                   delta=2e-5, msg="a piece must rest where it landed")
        keys = sum(len(track["translation"][0]) for track in tracks.values())
        self.assertLess(keys, sum(map(len, frames)) / 2)

    def test_what_has_landed_costs_next_to_nothing(self):
        short, long = (self.bake(f"{seconds}.glb", "--seconds", seconds).stat().st_size
                       for seconds in (2, 20))
        self.assertLess(long - short, 18 * 30 * 4 + 100)

    def shown(self, path, clip, *times):
        return json.loads(support.run("node", Path(__file__).with_name("three_particles.mjs"),
                                      path, clip, *times).stdout)

    @support.needs_node
    def test_in_three_js_the_character_goes_as_the_edge_passes(self):
        sweep = {**DISSOLVE, "count": 1, "progress": [[0.1, 0], [0.4, 1]]}
        words = ("--clip", "Jump", "--fps", 20, "--seconds", 0.5)
        for source in (DANCER, DANCER.with_suffix(".fbx")):
            plain = self.bake("plain.glb", source, *words, recipe={**ALL, "effects": [CONFETTI]})
            path = self.bake("a.glb", source, *words, recipe={**ALL, "effects": [sweep]})
            whole, = self.shown(plain, "Jump", 0.25)
            before, half, after = self.shown(path, "Jump", 0.05, 0.25, 0.45)
            self.assertAlmostEqual(len(before), len(whole), delta=10)
            self.assertEqual(after, [])
            self.assertTrue(0.2 * len(whole) < len(half) < 0.8 * len(whole))
            places = {(round(x, 4), round(y, 4), round(z, 4), name) for x, y, z, name in whole}
            known = sum((round(x, 4), round(y, 4), round(z, 4), name) in places
                        for x, y, z, name in half)
            self.assertGreater(known, 0.99 * len(half))
            self.assertGreater(min(row[1] for row in half), min(row[1] for row in whole) + 0.3)
        self.assertAlmostEqual(len(self.shown(path, "Run", 0.45)[0]), len(whole), delta=10)

    @support.needs_node
    def test_a_still_model_is_built_and_dissolved_again_triangle_by_triangle(self):
        maker = Maker(*({"mesh": 0, "translation": [2 * x, 0, 0]} for x in range(4)))
        maker.triangle()
        maker.json["scenes"] = [{"nodes": [0, 1, 2, 3]}]
        sweep = {**DISSOLVE, "count": 1, "field": {"type": "sweep", "direction": [1, 0, 0]},
                 "progress": [[0, 1], [1, 0], [2, 1]]}
        path = self.bake("a.glb", maker.save(self.folder / "row.glb"), "--seconds", 2, "--fps", 4,
                         recipe={"effects": [sweep]})
        seen = self.shown(path, "Particles", *(frame / 4 for frame in range(9)))
        self.assertEqual([sorted(int(row[0] / 2) for row in rows) for rows in seen],
                         [[0, 1, 2, 3][gone:] for gone in (4, 3, 2, 1, 0, 1, 2, 3, 4)])

    @support.needs_node
    def test_the_validator_finds_no_error(self):
        paths = [self.bake("alone.glb", *TIMING),
                 self.bake("alone.gltf", "--seconds", 0),
                 self.bake("empty.glb", "--seconds", 0, recipe={"effects": [SPHERES]}),
                 self.bake("with.glb", DANCER, *TIMING, recipe=ALL),
                 self.bake("repeated.glb", DANCER, "--clip", "Run", "--seconds", 1.5, recipe=ALL),
                 self.bake("from_fbx.glb", DANCER.with_suffix(".fbx"), *TIMING, recipe=ALL),
                 self.bake("field.glb", DANCER, "--field", recipe=ALL),
                 self.bake("many.gltf", DANCER, *TIMING, recipe=self.with_shapes()),
                 self.bake("textures.exr", DANCER, *TIMING, recipe=self.with_shapes())
                 .with_suffix(".mesh.glb")]
        self.assertEqual(support.validator_errors(*paths), [set()] * len(paths))

    def test_confetti_is_one_skinned_mesh_with_a_palette(self):
        recipe = {"effects": [CONFETTI]}
        model = caches.Gltf(self.bake("a.glb", *TIMING, recipe=recipe))
        self.assertEqual([len(skin["joints"]) for skin in model.json["skins"]], [30])
        self.assertEqual(len(model.json["meshes"]), 1)
        self.assertIn("baseColorTexture", model.json["materials"][0]["pbrMetallicRoughness"])
        png = model.image(0)
        self.assertEqual(struct.unpack_from(">2I2B", png, 16), (7, 1, 8, 2), "not 7x1, RGB")
        texels = zlib.decompress(png[png.index(b"IDAT") + 4:])[1:]
        rows = self.truth(*TIMING, recipe=recipe)[-1]
        for number, (u, _) in enumerate(caches.attribute(model, "TEXCOORD_0")[::4]):
            self.assertAlmostEqual(u * 7 % 1, 0.5, 5)
            self.assertEqual((*texels[3 * int(u * 7):][:3], 255), rows[number][-4:])

    def test_particles_join_the_clip_of_the_character_unless_alone(self):
        for source, words, name in ((DANCER, (), "Jump"), (DANCER.with_suffix(".fbx"), (), "Jump"),
                                    (DANCER, ("--seconds", 5), "Dance with particles")):
            contents = document(self.bake("a.glb", source, "--clip", name.split()[0], *words,
                                          recipe=ALL))
            joined = {animation["name"]: moved_nodes(contents, animation)
                      for animation in contents["animations"]
                      if "particle_0" in moved_nodes(contents, animation)}
            self.assertEqual(list(joined), [name])
            self.assertLessEqual({"Hips", "Tail_1"}, joined[name])
        contents = document(self.bake("a.glb", DANCER, "--alone", *TIMING, recipe=ALL))
        self.assertNotIn("Hips", [node["name"] for node in contents["nodes"]])

    def assert_shows(self, meshes, rows):
        corners = [(-0.3, 0, -0.5), (-0.3, 0, 0.5), (0.3, 0, 0.5), (0.3, 0, -0.5)]
        for name, first_id, each in (("confetti", 0, 4), (SPHERES["name"], 30, 12)):
            points = meshes[name]
            self.assertEqual(len(points), 120 if each == 4 else 240)
            for start in range(0, len(points), each):
                shape = points[start:start + each]
                row = rows.get(first_id + start // each)
                if row is None:
                    self.assertLess(max(math.dist(point, shape[0]) for point in shape), 1e-5)
                elif each == 4:
                    for point, corner in zip(shape, corners):
                        self.assert_near(point, caches.placed(row, corner), 1e-3 + 0.02 * row.size)
                else:
                    for point in shape:
                        self.assertAlmostEqual(math.dist(point, row[:3]), row.size / 2,
                                               delta=1.3e-3)

    @support.needs_blender
    def test_blender_gets_our_positions_back(self):
        sized = {**SCENE, "effects": [{**CONFETTI, "size": 0.03}, {**SPHERES, "size": 0.02}]}
        frames = self.truth(*TIMING, recipe=sized)
        support.blender(Path(__file__).with_name("blender_particles.py"), self.folder / "seen.json",
                        FPS, FRAMES, self.folder / "truth/0007.ply",
                        self.bake("alone.glb", *TIMING, recipe=sized),
                        self.bake("with.glb", DANCER, *TIMING, recipe=sized))
        points, *films = json.loads((self.folder / "seen.json").read_text())
        self.assertEqual(points, [list(row[:3]) for row in frames[7].values()])
        for film in films:
            for meshes, rows in zip(film, frames, strict=True):
                self.assert_shows(meshes, rows)
