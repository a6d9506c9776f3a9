"""Particles in glTF, as the Khronos validator and Blender see them."""
import json
import math
import struct
import zlib
from pathlib import Path

import support
from effects import caches
from effects.caches import CONFETTI, DANCER, DISSOLVE, FPS, FRAMES, SCENE, SPHERES, TIMING

ALL = {"chains": [{"root": "Tail_0"}], "effects": [CONFETTI, SPHERES, DISSOLVE]}


def document(path):
    return caches.Gltf(path).json


def moved_nodes(contents, animation):
    return {contents["nodes"][channel["target"]["node"]]["name"]
            for channel in animation["channels"]}


class Gltf(caches.Case):
    @support.needs_node
    def test_the_validator_finds_no_error(self):
        paths = [self.bake("alone.glb", *TIMING),
                 self.bake("alone.gltf", "--seconds", 0),
                 self.bake("empty.glb", "--seconds", 0, recipe={"effects": [SPHERES]}),
                 self.bake("with.glb", DANCER, *TIMING, recipe=ALL),
                 self.bake("repeated.glb", DANCER, "--clip", "Run", "--seconds", 1.5, recipe=ALL),
                 self.bake("from_fbx.glb", DANCER.with_suffix(".fbx"), *TIMING, recipe=ALL),
                 self.bake("field.glb", DANCER, "--field", recipe=ALL),
                 self.bake("textures.exr", *TIMING).with_suffix(".mesh.glb")]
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
                        self.assert_near(point, caches.placed(row, corner), 1e-5)
                else:
                    for point in shape:
                        self.assertAlmostEqual(math.dist(point, row[:3]), row.size / 2, 5)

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
