"""The fixture whose clothes are hard to keep clear, as the report and the pictures show her."""
import support
from preview.pictures import decoded
from quality.idol import IDOL, STIFF, IdolCase


def marked_pixels(path):
    """Nothing else on her is magenta."""
    data = decoded(path)
    return sum(red > 230 and green < 60 and 140 < blue < 200
               for red, green, blue in zip(data[::3], data[1::3], data[2::3]))


class Idol(IdolCase):
    def test_strict_fails_a_stiff_skirt_and_names_the_thighs_and_the_seated_frames(self):
        found = self.report("Sit", *STIFF, "--strict", status=3)["clipping"]
        self.assertRegex(self.said,
                         r'clipping .* on "\w+", through "\w+"; frames (\d+-\d+, )?\d+-75')
        thighs = [place for place in found["places"]
                  if place["bone"].startswith("Skirt") and "UpperLeg" in place["other_bone"]]
        self.assertEqual({place["other_bone"] for place in thighs}, {"UpperLeg_L", "UpperLeg_R"})
        # She starts to sit down on frame 3.
        self.assertTrue(all(place["first_frame"] > 3 for place in thighs))

    def test_clipping_judges_the_cleaned_walk_and_penetration_its_draft(self):
        draft, cleaned = self.report("Walk", "--draft"), self.report("Walk")
        self.assert_mostly_cleared("Walk", cleaned)
        for check in ("penetration", "penetration_between", "stretch"):
            self.assertEqual(cleaned[check], draft[check])

    @support.needs_program("ffmpeg")
    def test_pictures_mark_clipping_when_asked_and_past_the_limit(self):
        def marks(*words):
            support.flounce("preview", IDOL, "--clip", "Crouch", "--time", 1.5, *STIFF, *words,
                            "--size", "160x160", "-o", self.folder / "out.png")
            return marked_pixels(self.folder / "out.png")

        self.assertEqual(marks(), 0)
        self.assertGreater(marks("--clipping"), 20)
        self.assertGreater(marks("--debug"), 20)
        self.assertEqual(marks("--clipping", "--set", "/quality/clipping=100"), 0)

    @support.needs_program("ffmpeg")
    def test_a_batchs_sheet_shows_a_clip_that_fails_on_its_worst_pose_alone(self):
        limit = 0.999 * self.report("Walk", *STIFF)["clipping"]["value"]
        support.flounce("batch", self.write_json("all.json", {
            "version": 1, "model": str(IDOL), "clips": ["Walk"], "output": "batch.glb",
            "set": {"/bake/clean_up": False, "/chains/*/weight": 0, "/quality/clipping": limit}}))
        sheet, = (self.folder / "all_report").rglob("*.png")
        self.assertGreater(marked_pixels(sheet), 20)
