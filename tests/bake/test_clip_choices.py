"""Ranges, overrides and start_from as the command line and a batch take them, and what is said."""
import json
import math
import resource
import unittest

from bake.clip_files import clips_in, write_clip_files
from formats.gltf.gltf_file import Maker
from support import FIXTURES, FLOUNCE, Case, flounce

DANCER = FIXTURES / "dancer.glb"
CHAINS = [{"root": "Tail_0"}]


def tail_keys(path, clip):
    return clips_in(path)[clip]["Tail_2", "rotation"][1:]


def apart(a, b):
    return min(math.dist(a, b), math.dist(a, [-part for part in b]))


class OnTheCommandLine(Case):
    def bake(self, *words, overrides=(), **options):
        recipe = self.folder / "recipe.json"
        recipe.write_text(json.dumps({"chains": CHAINS, "clips": list(overrides)}))
        self.output = self.folder / "out.glb"
        return flounce("bake", DANCER, "--recipe", recipe, "-o", self.output, "--draft", *words,
                       **options).stderr

    def test_every_bake_says_which_clips_were_looped(self):
        said = self.bake()
        self.assertIn("Looped: Dance, Run, Idle\n", said)
        self.assertIn("Played once: Spin, Jump\n", said)

    def test_range_is_simulated_and_the_body_keeps_all_its_keys(self):
        said = self.bake("--clip", "Dance", "--range", "10:33")
        self.assertIn("Played once: Dance (frames 10:33)", said)
        body = ("Hips", "rotation")
        self.assertEqual(clips_in(self.output)["Dance"][body], clips_in(DANCER)["Dance"][body])
        times, keys = tail_keys(self.output, "Dance")
        moved = [round(time * 30) for time, key in zip(times, keys) if apart(key, keys[0]) > 1e-5]
        self.assertEqual(moved, list(range(11, 34)))
        self.assertIn("(frames 0:5)", self.bake("--clip", "Dance", "--range", ":5"))

    def test_malformed_range_is_misuse(self):
        for text in ("10", "40:10", "a:b", "1.5:9", "1:2:3"):
            self.assertIn("as in 10:40", self.bake("--range", text, status=2))

    def test_preview_shows_the_range_alone(self):
        flounce("preview", DANCER, "--chain", "Tail_0", "--clip", "Dance", "--range", "10:14",
                "--size", "32x32", "-o", self.folder / "frame_####.png")
        self.assertEqual(len(list(self.folder.glob("frame_*.png"))), 5)

    def test_override_matches_in_any_case_and_one_that_matches_nothing_is_named(self):
        once = {"/bake/loop": "off"}
        said = self.bake("--clip", "Run", overrides=[{"name": name, "set": once}
                                                     for name in ("run", "Jump", "Jmup")])
        self.assertIn("Played once: Run\n", said)
        self.assertEqual(said.count("matches no clip"), 1)
        self.assertIn('/clips/2: the override "Jmup" matches no clip here; did you mean "Jump"?',
                      said)

    def test_overrides_that_differ_only_in_case_stay_apart(self):
        said = self.bake("--clip", "Run", overrides=[{"name": "Run", "set": {"/bake/fps": 30}},
                                                     {"name": "run", "set": {"/bake/loop": "off"}}])
        self.assertIn("Looped: Run\n", said)

    def test_one_clip_starts_from_another_of_its_folder_as_if_both_were_baked(self):
        write_clip_files(self.folder / "clips", 3, 0.5)
        chain = [{"name": f"clip_000{index}", "set": {"/bake/start_from": f"clip_000{index - 1}"}}
                 for index in (1, 2)]
        self.bake("--clips-from", self.folder / "clips", overrides=chain)
        together = tail_keys(self.output, "clip_0002")
        self.bake("--clips-from", self.folder / "clips", "--clip", "clip_0002", overrides=chain)
        self.assertEqual(tail_keys(self.output, "clip_0002"), together)
        self.assertNotIn("clip_0001", clips_in(self.output))

    @unittest.skipIf(b"san_init" in FLOUNCE.read_bytes(), "a sanitizer needs all address space")
    def test_bake_that_cannot_get_its_memory_is_refused_at_once_with_the_amount(self):
        maker = Maker(*({"name": f"b{bone}", "translation": [0, -0.01, 0],
                         **({"children": [bone + 1]} if bone < 100 else {})}
                        for bone in range(101)))
        maker.json["scenes"] = [{"nodes": [0]}]
        maker.clip("Long", (0, "translation", [0, 14000], maker.accessor([(0, 0, 0), (1, 0, 0)])))
        limit = (4 << 30, 4 << 30)
        said = flounce("bake", maker.save(self.folder / "long.glb"), "--chain", "b0", "--fps", 30,
                       "--loop", "off", "-o", self.folder / "out.glb", status=1,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit)).stderr
        self.assertRegex(said, r"420001 frames of 10\d bones need about 10\.\d GB")


class InABatch(Case):
    def setUp(self):
        super().setUp()
        self.clips = write_clip_files(self.folder / "clips", 3, 0.5)

    def batch(self, **keys):
        manifest = self.folder / "batch.json"
        manifest.write_text(json.dumps({
            "model": str(DANCER), "chains": ["Tail_0"], "clips_from": "clips/*.glb",
            "output": "out/{name}.glb", "sheets": "none", **keys}))
        return flounce("batch", manifest).stderr

    def keys(self, name):
        return tail_keys(self.folder / f"out/{name}.glb", name)[1]

    def test_clip_starts_from_one_of_another_file_which_is_then_an_input(self):
        overrides = [{"name": "clip_0001", "set": {"/bake/start_from": "clip_0000"}}]
        self.batch(overrides=overrides)
        self.assertLess(apart(self.keys("clip_0001")[0], self.keys("clip_0000")[-1]), 1e-5)
        before = self.keys("clip_0001")[0]
        longer = write_clip_files(self.folder / "longer", 1, 0.8)
        self.clips[0].write_bytes(longer[0].read_bytes())
        self.assertIn("2 baked, 1 unchanged", self.batch(overrides=overrides))
        self.assertLess(apart(self.keys("clip_0001")[0], self.keys("clip_0000")[-1]), 1e-5)
        self.assertGreater(apart(self.keys("clip_0001")[0], before), 1e-3)

    def test_override_is_named_only_if_no_job_has_its_clip(self):
        said = self.batch(overrides=[{"name": name, "set": {"/bake/loop": "on"}}
                                     for name in ("CLIP_0002", "Swim")], loop="off")
        self.assertEqual(said.count("matches no clip"), 1)
        self.assertIn('the override "Swim" matches no clip of any job', said)
        self.assertIn("Looped: clip_0002 (out/clip_0002.glb)\n", said)

    def test_range_is_for_all_clips_or_for_one(self):
        self.batch(range=[3, 9], overrides=[{"name": "*2", "set": {"/bake/range": [0, 4]}}])
        jobs = json.loads((self.folder / "batch_report/report.json").read_text())["jobs"]
        self.assertEqual([job["clips"][0]["frames"] for job in jobs], [7, 7, 5])
