"""`flounce bake`, run as a user would."""
import json

from bake.clip_files import clips_in, editable
from support import BUILD, FIXTURES, PLUGIN, STRICT_ON_BONES, Case, flounce, run

DANCER = FIXTURES / "dancer.glb"
RECIPE = FIXTURES / "dancer.json"
BURIED = {"chains": [{"root": "Tail_0", "weight": 0}],
          "colliders": [{"shape": "sphere", "name": "ball", "bone": "Tail_3", "radius": 0.05}]}


class Baking(Case):
    def setUp(self):
        super().setUp()
        self.output = self.folder / "out.glb"

    def bake(self, *words, source=DANCER, **options):
        return flounce("bake", source, "-o", self.output, *words, **options)

    def tail_times(self, clip):
        return clips_in(self.output)[clip]["Tail_1", "rotation"][1]

    def test_demo_passes_the_quality_check_in_every_clip(self):
        report = self.folder / "report.json"
        table = self.bake("--recipe", RECIPE, "--strict", "--report", report).stdout
        clips = json.loads(report.read_text())["clips"]
        self.assertCountEqual([clip["name"] for clip in clips],
                              ["Dance", "Run", "Spin", "Jump", "Idle"])
        self.assertLess(max(clip["penetration"]["value"] for clip in clips), 0.001)
        self.assertEqual([line.split()[0] for line in table.splitlines()[2:]],
                         [clip["name"] for clip in clips])

    def test_hair_that_whips_round_an_arm_stays_clear_between_keys(self):
        for fall in (0, 0.7):
            self.bake("--clip", "Run", "--draft", "--contact-keys", *STRICT_ON_BONES,
                      "--set", f"/chains/*/gravity=[0, {-fall}, 0]")

    def test_bytes_are_the_same_for_every_instruction_set_and_thread_count(self):
        results = set()
        for isa, threads in (("scalar", 1), ("sse2", 2), ("avx2", 8), ("avx512", 3), ("neon", 8)):
            if flounce("schema", "--isa", isa, status=None).returncode == 0:
                self.bake("--recipe", RECIPE, "--clip", "Run", "--clip", "Jump", "--isa", isa,
                          "--threads", threads, "--report", self.folder / "report.json",
                          "--set", '/wind={"velocity": [1, 0, 0], "gust": 1}')
                results.add((self.output.read_bytes(), (self.folder / "report.json").read_text()))
        self.assertEqual(len(results), 1)

    def test_tracks_that_are_not_simulated_keep_their_keys(self):
        source = editable(DANCER)
        turns = [(0, 0.1, 0, 0), (0, 0.6, 0, 0.8), (0.3, 0, 0, 0)] * 3
        source.clip("Curved", (1, "rotation", [0, 0.37, 1], source.accessor(turns), "CUBICSPLINE"),
                    (1, "scale", [0, 0.5], source.accessor([(1, 1, 1), (1.1, 1, 1)]), "STEP"))
        self.bake("--chain", "Tail_0", "--fps", "24", source=source.save(self.folder / "in.glb"))
        self.assertEqual(editable(self.output).json["nodes"], source.json["nodes"])
        tail = {(f"Tail_{index}", "rotation") for index in range(6)}
        shifts = {(bone, "translation") for bone, _ in tail}
        after = clips_in(self.output)
        for clip, before in clips_in(self.folder / "in.glb").items():
            self.assertEqual(set(after[clip]) - shifts, set(before) | tail)
            self.assertEqual({key: after[clip][key] for key in before}, before)
        self.assertIn(("Dancer", "weights"), after["Dance"])

    def test_options_pick_the_clips_and_the_frames(self):
        self.bake("--chain", "Tail_0", "--clip", "Run", "--fps", "7.5")
        self.assertEqual([round(time * 15, 4) for time in self.tail_times("Run")],
                         [0, 2, 4, 6, 8, 10])
        self.assertRaises(KeyError, self.tail_times, "Dance")
        self.bake("--chain", "Tail_0", "--clip", "Idle", "--reduce", ".002")
        self.assertLess(len(self.tail_times("Idle")), 60)

    def test_strict_exits_with_3_and_names_the_fault(self):
        recipe = self.write_json("buried.json", BURIED)
        self.bake("--recipe", recipe, "--clip", "Run", "--report", self.folder / "report.json")
        lenient = self.output.read_bytes()
        self.output.unlink()
        result = self.bake("--recipe", recipe, "--clip", "Run", "--strict", status=3)
        self.assertRegex(result.stdout, r'penetration .* on "Tail_[23]", in /colliders/0 "ball"')
        self.assertIn('the worst is "Run"', result.stderr)
        self.assertTrue(self.output.read_bytes() == lenient)
        self.bake("--recipe", recipe, "--clip", "Run", "--strict",
                  "--set", "/quality/penetration=1")

    def test_chain_with_nothing_to_simulate_warns_and_bakes(self):
        self.assertIn("Tail_6", self.bake("--chain", "Tail_6", "--strict").stderr)
        self.assertEqual(len(clips_in(self.output)), 5)
        self.assertTrue(clips_in(self.output) == clips_in(DANCER))

    def test_excluding_a_bone_outside_the_chain_warns(self):
        words = ["--chain", "Tail_0", "--clip", "Run", "--set"]
        self.assertIn('"Hair_L_2" is not below "Tail_0"',
                      self.bake(*words, '/chains/0/exclude=["Hair_L_2"]').stderr)
        self.assertNotIn("warning", self.bake(*words, '/chains/0/exclude=["Tail_4"]').stderr)

    def test_a_name_that_two_clips_have_warns(self):
        source = editable(DANCER)
        source.json["animations"][0]["name"] = "Run"
        result = self.bake("--chain", "Tail_0", "--clip", "Run",
                           source=source.save(self.folder / "in.glb"))
        self.assertIn('2 clips are named "Run"', result.stderr)

    def test_failure_gives_one_message_and_leaves_the_output(self):
        cut_off = self.folder / "cut.glb"
        cut_off.write_bytes(DANCER.read_bytes()[:300000])
        notes = self.folder / "notes.txt"
        notes.write_text("no model")
        misspelt = self.write_json("misspelt.json", {"chains": [{"root": "Tail_0", "dampng": 1}]})
        self.output.write_text("earlier")
        for source, words, named in (
                (self.folder / "absent.glb", [], "absent.glb"),
                (cut_off, [], "cut.glb"),
                (notes, [], "notes.txt"),
                (DANCER, ["--recipe", misspelt], "misspelt.json: /chains/0/dampng"),
                (DANCER, ["--recipe", notes], "notes.txt"),
                (DANCER, ["--chain", "Tial_0"], 'did you mean "Tail_0"'),
                (DANCER, ["--chain", "Tail_0", "--clip", "Rnu"], 'did you mean "Run"')):
            with self.subTest(named):
                message = self.bake(*words, source=source, status=1).stderr
                self.assertEqual(message.count("\n"), 1, message)
                self.assertIn(named, message)
                self.assertEqual(self.output.read_text(), "earlier")

    def test_format_that_cannot_be_written_names_those_that_can(self):
        for name in ("out.obj", "out.fbx"):
            self.output = self.folder / name
            self.assertIn(".glb", self.bake("--chain", "Tail_0", status=1).stderr)
            self.assertFalse(self.output.exists())

    def test_wrong_usage_exits_with_2(self):
        for words in (["--fps", "0"], ["--loop", "yes"], ["--report", self.output]):
            self.assertIn(words[0], self.bake(*words, status=2).stderr)
        flounce("bake", DANCER, status=2)

    def test_example_host_writes_the_same_file(self):
        self.bake("--recipe", RECIPE)
        result = run(BUILD / "examples" / "bake_file", DANCER, RECIPE, self.folder / "example.glb",
                     env={"FLOUNCE_PLUGIN": str(PLUGIN)})
        self.assertEqual(len(json.loads(result.stdout)["clips"]), 5)
        self.assertEqual((self.folder / "example.glb").read_bytes(), self.output.read_bytes())
