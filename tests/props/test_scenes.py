"""Props and partners from files: in the command, a preview and Python."""
import json
import math
import shutil

from bake.clip_files import clips_in
from python.package import DANCER, RECIPE, flounce as package
from support import FIXTURES, Case, flounce, needs_node, validator_errors

IDOL = FIXTURES / "idol.glb"
CHAIR = {"file": "chair.glb", "offset": [0, 0, -0.25]}
SEAT_HEIGHT = 0.245
TAIL = {"chains": [{"root": "Tail_0", "preset": "tail", "radius": 0.03}]}
SKIRT = {"chains": [{"root": f"Skirt_{index}_0", "preset": "skirt", "radius": 0.01}
                    for index in range(8)]}


class Props(Case):
    def setUp(self):
        super().setUp()
        shutil.copy(FIXTURES / "props" / "chair.glb", self.folder)

    def sit(self, *words, **options):
        recipe = self.write_json("sit.json", {**SKIRT, "props": [CHAIR]})
        report = self.folder / "report.json"
        result = flounce("bake", IDOL, "--clip", "Sit", "--recipe", recipe, "--report", report,
                         "-o", self.folder / "sit.glb", *words, **options)
        return result if result.returncode else json.loads(report.read_text())["clips"][0]

    def lowest_over_seat(self):
        idol = package.load(self.folder / "sit.glb")
        mesh = idol.meshes[0]
        skirt = [idol.rig.names[bone].startswith("Skirt") for bone in mesh.joint_bones]
        return min(y for (x, y, z), joints in zip(idol.deform(0, "Sit", 2.4).tolist(),
                                                  mesh.joints.tolist())
                   if skirt[joints[0]] and abs(x) < 0.24 and -0.43 < z < -0.08)

    def test_a_skirt_lies_on_the_chair_and_unsimulated_the_report_names_the_chair(self):
        stiff = self.sit(*(f"--set=/chains/{index}/weight=0" for index in range(8)))["clipping"]
        self.assertLess(self.lowest_over_seat(), SEAT_HEIGHT - 0.02)
        self.assertIn(("prop", "chair"),
                      {(place["with"], place["other_bone"]) for place in stiff["places"]})
        draft = self.sit("--draft")["clipping"]["mean"]["prop"]
        cleaned = self.sit()["clipping"]["mean"]["prop"]
        self.assertLess(draft, stiff["mean"]["prop"] / 2)
        self.assertLess(cleaned, draft / 4)
        self.assertAlmostEqual(self.lowest_over_seat(), SEAT_HEIGHT, delta=0.01)

    def test_each_mistake_names_its_key(self):
        (self.folder / "run.fbx").write_bytes((FIXTURES / "robed" / "run.fbx").read_bytes())
        for key, value, cause in (
                ("file", "chiar.glb", "chiar.glb"), ("file", "run.fbx", "no mesh"),
                ("bone", "Hipz", 'did you mean "Hips"'), ("clip", "Rock", "Rock")):
            with self.subTest(value):
                message = self.sit(f"--set=/props/0/{key}={value}", status=1).stderr
                self.assertIn(f"/props/0/{key}", message)
                self.assertIn(cause, message)

    def test_a_preview_draws_a_prop_unless_it_is_hidden(self):
        idol = package.load(IDOL)
        camera = package.Camera((0, 2, -1), (0, SEAT_HEIGHT, -1), fov=5, up=(0, 0, 1))
        for shown, height in (True, SEAT_HEIGHT), (False, 0):
            chair = {"file": str(self.folder / "chair.glb"), "offset": [0, 0, -1], "show": shown}
            preview = package.Preview(idol, {"props": [chair]})
            picture = preview.draw(0, (9, 9), camera=camera, plane="depth")
            self.assertAlmostEqual(picture.pixels[4, 4], 2 - height, delta=0.005)


class Partners(Case):
    def recipe(self, *partners, **more):
        self.write_json("tail.json", TAIL)
        return self.write_json("duet.json", {
            **TAIL, "bake": {"clean_up": False}, **more,
            "partners": [{"file": str(DANCER), "name": "twin", "recipe": "tail.json", **partner}
                         for partner in partners]})

    def bake(self, recipe, *words, output="duet.glb", **options):
        return flounce("bake", DANCER, "--recipe", recipe, "-o", self.folder / output,
                       *(words or ("--clip", "Jump")), **options)

    def apart(self, *names):
        first, second = (clips_in(self.folder / name)["Jump"]["Tail_3", "rotation"][2]
                         for name in names)
        return max(map(math.dist, first, second))

    def test_back_to_back_each_meets_the_others_body_and_the_partner_the_tail_too(self):
        self.bake(self.recipe({"offset": [0, 0, -0.45], "rotation": [0, 180, 0]}))
        self.bake(self.recipe({"offset": [0, 0, -1.05], "rotation": [0, 180, 0]}),
                  output="tails.glb")
        self.bake(self.recipe({"offset": [0, 0, -5]}), output="far.glb")
        self.bake(self.recipe(), output="alone.glb")
        self.assertEqual(self.apart("far.glb", "alone.glb"), 0)
        self.assertEqual(self.apart("far.twin.glb", "alone.glb"), 0)
        self.assertGreater(self.apart("duet.glb", "alone.glb"), 0.05)
        self.assertGreater(self.apart("duet.twin.glb", "alone.glb"), 0.05)
        self.assertEqual(self.apart("tails.glb", "alone.glb"), 0)
        self.assertGreater(self.apart("tails.twin.glb", "alone.glb"), 0.05)

    def test_a_second_partner_meets_the_tail_of_the_first(self):
        self.bake(self.recipe({"offset": [5, 0, 0]},
                              {"name": "third", "offset": [5, 0, -1.05], "rotation": [0, 180, 0]}))
        self.assertEqual(self.apart("duet.twin.glb", "duet.glb"), 0)
        self.assertGreater(self.apart("duet.third.glb", "duet.glb"), 0.05)

    @needs_node
    def test_a_clip_that_a_partner_plays_beside_two_clips_is_written_twice(self):
        self.bake(self.recipe({"offset": [1, 0, 0], "clip": "Run"}), "--clip=Jump", "--clip=Run")
        self.assertEqual({name for name, tracks in clips_in(self.folder / "duet.twin.glb").items()
                          if ("Tail_3", "rotation") in tracks} - {"Run"}, {"Run with Run"})
        self.assertEqual(validator_errors(self.folder / "duet.twin.glb"), [set()])

    def test_a_partner_with_no_such_clip_follows_the_character_in_a_format_that_it_can_have(self):
        robed = {"file": str(FIXTURES / "robed" / "robed.pmx"), "offset": [2, 0, 0],
                 "recipe": self.write_json("empty.json", {}).name}
        flounce("bake", FIXTURES / "dancer.fbx", "--recipe", self.recipe(robed), "--clip", "Run",
                "-o", self.folder / "duet.fbx")
        self.assertEqual(list(clips_in(self.folder / "duet.twin.glb")), ["Run"])

    def test_strict_fails_for_a_partner(self):
        self.write_json("exact.json", {**TAIL, "quality": {"flip": 0.001}})
        recipe = self.recipe({"offset": [2, 0, 0], "recipe": "exact.json"},
                             quality={"clipping": 1e9})
        report = self.folder / "report.json"
        table = self.bake(recipe, "--clip=Run", "--strict", "--report", report, status=3).stdout
        clip = json.loads(report.read_text())["clips"][0]
        self.assertEqual(clip["failures"], [])
        self.assertEqual([(each["partner"], each["passed"]) for each in clip["partners"]],
                         [("twin", False)])
        self.assertRegex(table, r"\+ twin .* FAILS")

    def test_a_partners_output_replaces_neither_its_source_nor_other_work(self):
        taken = self.folder / "duet.twin.glb"
        shutil.copy(DANCER, taken)
        for file in str(DANCER), taken.name:
            result = self.bake(self.recipe({"file": file, "offset": [2, 0, 0]}), status=None)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(taken.name, result.stderr)
            self.assertTrue(taken.read_bytes() == DANCER.read_bytes())

    def test_a_partner_is_simulated_over_the_same_seconds_at_any_rate_and_start(self):
        dancer = package.load(DANCER)
        run, mesh = dancer.clip("Spin"), dancer.meshes[0]._replace(material=-1)
        late = package.Clip(dancer.rig, run.tracks, name="Spin", fps=24, start=50)
        recipe = {**TAIL, "bake": {"loop": "off"}, "partners": [
            {"file": "twin", "recipe": self.write_json("tail.json", TAIL), "offset": [3, 0, 0]}]}
        with package.Prop("twin", package.Asset(dancer.rig, meshes=[mesh], clips=[late])):
            baked = package.bake(dancer, package.Recipe(recipe).edit({"/bake/range": [30, 60]}),
                                 "Spin", draft=True)
        tip = dancer.rig.find("Tail_3")
        for clip in baked[0].clip, baked.partners["twin"][0].clip:
            self.assertEqual([math.dist(*(each.sample(time)[tip].rotation
                                          for each in (clip, run))) > 1e-3
                              for time in (0.9, 1.25, 1.9, 2.1)], [False, True, True, False])

    def test_a_partner_that_is_turned_stands_in_the_same_wind(self):
        def gust(velocity):
            return {"velocity": [["5f", [0, 0, 0]], ["15f", velocity]]}

        self.bake(self.recipe({"offset": [5, 0, 0], "rotation": [0, 90, 0]}, wind=gust([8, 0, 0])))
        self.bake(self.recipe(wind=gust([0, 0, 8])), output="alone.glb")
        self.assertLess(self.apart("duet.twin.glb", "alone.glb"), 1e-3)
        self.assertGreater(self.apart("duet.twin.glb", "duet.glb"), 0.05)

    def test_a_name_must_give_a_file_of_its_own(self):
        for partners in ({}, {"name": "Twin"}), ({"name": "../twin"},):
            self.assertIn("/name", self.bake(self.recipe(*partners), status=1).stderr)

    def test_python_gives_each_partners_bake(self):
        recipe = package.Recipe(RECIPE).edit({"/partners": [
            {"file": "dancer.glb", "recipe": "dancer.json", "offset": [3, 0, 0]}]})
        baked = package.bake(package.load(DANCER), recipe, "Run", draft=True)
        self.assertEqual(bytes(baked.partners["dancer"]["Run"].clip.sample(0.3)),
                         bytes(baked["Run"].clip.sample(0.3)))
