"""`flounce particles` and the formats that need no other program to read."""
import json

import support
from effects import caches
from effects.caches import CONFETTI, DANCER, DISSOLVE, FPS, FRAMES, SPHERES, TIMING
from formats.gltf.gltf_file import Maker


class Ply(caches.Case):
    def test_frame_n_is_at_n_over_fps_and_holds_the_stated_properties(self):
        ball = {"type": "spheres", "count": 3, "duration": 1.5, "speed": 0, "size": 0.25,
                "palette": ["#0380fe40"]}
        self.bake("out/f_####.ply", "--seconds", 1, "--fps", 10, recipe={"effects": [ball]})
        self.assertEqual(len(list((self.folder / "out").iterdir())), 11)
        lines, rows = caches.read_rows(self.folder / "out/f_0010.ply")
        self.assertEqual(lines[:3], ["ply", "format binary_little_endian 1.0", "element vertex 3"])
        self.assertEqual(" ".join(rows[0]._fields),
                         "x y z vx vy vz id age size qx qy qz qw red green blue alpha")
        for index, (row, age) in enumerate(zip(rows, (1, 0.5, 0))):
            self.assert_near(row, (0, -4.905 * age ** 2, 0, 0, -9.81 * age, 0, index, age, 0.25,
                                   0, 0, 0, 1, 3, 128, 254, 64), 1e-4)

    def test_a_frame_includes_the_births_of_its_instant_at_any_rate(self):
        for fps in (7, 13, 24):
            stream = {"type": "spheres", "count": fps, "duration": 1}
            self.bake(f"{fps}/#.ply", "--seconds", 1, "--fps", fps, recipe={"effects": [stream]})
            counts = [len(caches.read_rows(self.folder / f"{fps}/{frame}.ply")[1])
                      for frame in range(fps)]
            self.assertEqual(counts, list(range(1, fps + 1)))

    def test_a_helper_bone_far_from_the_body_does_not_enlarge_the_defaults(self):
        for reach, height in (4, 4), (30, 2):
            maker = Maker({"mesh": 0, "skin": 0, "children": [2]},
                          {"name": "target", "translation": [0, reach, 0]},
                          {"name": "head", "translation": [0, 2, 0]})
            maker.add("skins", {"joints": [2, 1]})
            maker.triangle(JOINTS_0=maker.accessor([(0, 1, 0, 0)] * 3, "B"),
                           WEIGHTS_0=maker.accessor([(1, 0, 0, 0)] * 3))
            maker.json["scenes"] = [{"nodes": [0, 1]}]
            rows = self.truth(maker.save(self.folder / "a.glb"), "--seconds", 0,
                              recipe={"effects": [{"type": "spheres", "count": 1}]})[0]
            self.assertAlmostEqual(rows[0].size, 0.02 * height / 1.7, places=6)

    def test_a_dissolve_adds_its_edge_and_plays_the_whole_clip(self):
        frames = self.truth(DANCER, "--clip", "Run", recipe={"effects": [CONFETTI, DISSOLVE]})
        self.assertEqual(len(frames), 21)
        self.assertEqual(set().union(*frames), set(range(330)))
        for row in frames[8].values():
            self.assertTrue(row.edge == 0 if row.id < 30 else 0.49 < row.edge <= 1)

    def test_a_loop_that_travels_goes_on_from_where_it_arrives(self):
        maker = Maker({"name": "cart"})
        maker.clip("Roll", (0, "translation", [0, 0.7], maker.accessor([(0, 0, 0), (0, 0, 7)])))
        rider = {"type": "spheres", "count": 1, "bone": "cart", "space": "local", "speed": 0,
                 "gravity": [0, 0, 0]}
        frames = self.truth(maker.save(self.folder / "cart.glb"), "--fps", 10, "--seconds", 2.3,
                            recipe={"effects": [rider]})
        self.assert_near([frame[0].z for frame in frames], range(24), 1e-4)

    def test_a_clip_that_ends_before_the_births_do_is_a_warning(self):
        self.bake("#.ply", DANCER, "--clip", "Run",
                  recipe={"effects": [{**CONFETTI, "duration": 2}]})
        self.assertIn("only 11 of 30 particles are born by the last frame", self.result.stderr)

    def test_an_export_replaces_the_picture_that_it_put_beside_a_layer_but_no_other(self):
        picture = self.folder / caches.write_picture(self.folder / "p.png")
        recipe = {"effects": [{**CONFETTI, "name": "star", "picture": picture.name}]}
        copy = self.bake("out/a.usda", "--seconds", 0, recipe=recipe).with_suffix(".star.png")
        first = copy.read_bytes()
        picture.write_bytes((support.FIXTURES / "robed/dancer.png").read_bytes())
        for _ in range(2):
            self.bake("out/a.usda", "--seconds", 0, recipe=recipe)
        self.assertNotEqual(copy.read_bytes(), first)
        caches.write_picture(copy)
        self.bake("out/a.usda", "--seconds", 0, recipe=recipe, status=1)
        self.assertIn("would be lost", self.result.stderr)

    def test_every_format_has_the_same_bytes_for_any_isa_and_thread_count(self):
        recipe = {"effects": [{**CONFETTI, "count": 4200}, SPHERES, DISSOLVE]}
        for name in ("#.ply", "a.usda", "a.glb", "a.exr", "a.pcache", "a.hjson"):
            for folder, words in (("one", ("--isa", "scalar", "--threads", 1)),
                                  ("other", ("--threads", 3))):
                self.bake(f"{folder}/{name}", DANCER, "--seconds", 0.2, "--fps", 10, *words,
                          recipe=recipe)
        for path in (self.folder / "one").iterdir():
            same = path.read_bytes() == (self.folder / "other" / path.name).read_bytes()
            self.assertTrue(same, path.name)


class Engines(caches.Case):
    def test_hjson_counts_agree_with_its_samples(self):
        frames = self.truth(*TIMING)
        cache = json.loads(self.bake("a.hjson", *TIMING).read_text())
        header = cache["header"]
        self.assertEqual((header["num_frames"], header["num_points"], header["num_samples"]),
                         (FRAMES, 50, sum(map(len, frames))))
        self.assertEqual(header["num_attrib"], len(header["attrib_name"]))
        self.assertEqual(len(header["attrib_data_type"]), sum(header["attrib_size"]))
        self.assertFalse([name for name in header["attrib_name"] if "time" in name.lower()])
        for number, (frame, rows) in enumerate(zip(cache["cache_data"]["frames"], frames)):
            self.assertAlmostEqual(frame["time"], number / FPS)
            self.assertEqual(frame["num_points"], len(rows))
            self.assertEqual([sample[0] for sample in frame["frame_data"]], list(rows))
            for sample in frame["frame_data"]:
                row = rows[sample[0]]
                self.assertEqual(len(sample), sum(header["attrib_size"]))
                self.assert_near(sample[1:10], [*row[:6], *caches.turned(row, (0, 1, 0))], 3e-6)
                self.assert_near(sample[-3:], (row.size, row.age, row.id >= 30), 1e-6)

    def test_pcache_lists_births_left_handed(self):
        stream = {"type": "spheres", "count": 10, "duration": 1, "life": 0.05, "speed": 2,
                  "spread": 0, "direction": [1, 0, 0], "position": [1, 2, 3]}
        path = self.bake("a.pCache", "--seconds", 0.5, recipe={"effects": [stream]})
        lines, rows = caches.read_rows(path)
        self.assertEqual(lines[:3], ["pcache", "format binary 1.0", "elements 6"])
        self.assertEqual(len(rows), 6)
        for index, row in enumerate(rows):
            self.assert_near((*row[:6], row.birth, row.lifetime),
                             (-1, 2, 3, -2, 0, 0, index / 10, 0.05), 1e-5)

    def test_pcache_counts_the_children_that_are_born_and_names_their_effect(self):
        rain = {"type": "spheres", "name": "rain", "count": 10, "duration": 1, "speed": 0,
                "position": [0, 1, 0]}
        splash = {"type": "spheres", "born_from": {"effect": "rain", "on": "collision", "count": 3}}
        lines, rows = caches.read_rows(self.bake("a.pcache", "--seconds", 0.7, recipe={
            **caches.SCENE, "effects": [rain, splash]}))
        self.assertEqual([row.effect for row in rows], [0] * 8 + [1] * 9)
        self.assertIn("elements 17", lines)

    def test_chosen_effects_are_written_as_they_are_among_the_others(self):
        recipe = {"effects": [{**CONFETTI, "count": 70000, "start": 9}, CONFETTI, SPHERES]}
        whole = self.truth(*TIMING, recipe=recipe)
        for name in (SPHERES["name"], "1*"):
            self.assertEqual(self.truth("--effect", name, *TIMING, recipe=recipe),
                             [{key: row for key, row in rows.items() if key >= 70030}
                              for rows in whole])
        model = caches.Gltf(self.bake("a.glb", "--effect", "1*", *TIMING, recipe=recipe))
        self.assertEqual(set(caches.joint_tracks(model)), set(range(70030, 70050)))
        path = self.bake("a.hjson", "--effect", "1*", *TIMING, recipe=recipe)
        cache = json.loads(path.read_text())
        self.assertEqual(cache["header"]["num_points"], 20)
        self.assertEqual({row[-1] for row in cache["cache_data"]["frames"][6]["frame_data"]}, {2})


class Refusals(caches.Case):
    def test_what_cannot_be_written_is_refused_with_the_way_out_and_leaves_nothing(self):
        for name, count, words, message in (
                ("a.glb", 65536, (), "past the limit of 65535 for .glb"),
                ("a.glb", 60000, ("--seconds", 600), "write .usda or a .ply sequence"),
                ("a.exr", 200000, (), "for animation textures; lower `count`"),
                ("a.usda", 1, ("--effect", "confeti"), 'did you mean "confetti"'),
                ("a.hjson", 1000000, (), "lower `count`, the seconds or the frame rate"),
                ("a.pcache", 17000000, (), "past the limit"),
                ("#.ply", 4000000000, (), "/effects/0/count: 4000000000 particles"),
                ("a.ply", 1, (), "put #### in the name"),
                ("####.usda", 1, (), "leave the #### out"),
                ("a.abc", 1, (), ".usda, .glb"),
                ("####.exr", 1, ("--maps",), "there is no dissolve")):
            with self.subTest(name=name, count=count):
                self.bake(f"out/{name}", *words, status=1,
                          recipe={"effects": [{"type": "confetti", "count": count}]})
                self.assertIn(message, self.result.stderr)
                self.assertFalse((self.folder / "out").exists())

    def test_wrong_usage_exits_with_2(self):
        for words in (("--clip", "Run"), ("--fps", "0"), ("--maps", "--field"), ("--field",),
                      ("--side", 8), ("--seconds", -1)):
            self.bake("a.usda", *words, status=2)
            self.assertIn(words[0].lstrip("-"), self.result.stderr.splitlines()[0])

    def test_a_recipe_with_no_effect_says_how_to_add_one(self):
        self.bake("a.usda", recipe={}, status=1)
        self.assertIn('{"type": "confetti"}', self.result.stderr)


class Fixtures(support.Case):
    def test_each_effect_recipe_bakes_without_a_warning(self):
        recipes = sorted((support.FIXTURES / "effects").glob("*.json"))
        self.assertGreaterEqual(len(recipes), 6)
        for recipe in recipes:
            path = self.folder / "births.pcache"
            result = support.flounce("particles", DANCER, "--recipe", recipe, "--seconds", 8,
                                     "--quiet", "-o", path)
            self.assertEqual(result.stderr, "")
            counts = {}
            for effect in json.loads(recipe.read_text())["effects"]:
                parent = effect.get("born_from")
                counts[effect["name"]] = (counts[parent["effect"]] * parent["count"] if parent
                                          else effect["count"] * effect.get("bursts", 1))
            wanted = sum(counts.values())
            self.assertIn(f"elements {wanted}\n".encode(), path.read_bytes()[:100])
