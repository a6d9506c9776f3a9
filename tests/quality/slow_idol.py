"""The clean-up of the idol's longer clips."""
from quality.idol import IdolCase


class Idol(IdolCase):
    def test_sitting_and_crouching_keep_under_a_tenth_of_the_clipping_of_stiff_clothes(self):
        for clip in ("Sit", "Crouch"):
            with self.subTest(clip):
                cleaned = self.report(clip)
                self.assert_mostly_cleared(clip, cleaned)
                self.assertTrue(cleaned["jitter"]["passed"] and cleaned["flip"]["passed"])
