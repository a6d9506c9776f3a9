"""A fit recovers the bakes of a whole character."""
import json

import support
from python.package import DANCER
from fit_case import FitCase


class Fitting(FitCase):
    def test_each_clip_of_the_dancer_is_recovered_within_5_percent(self):
        recipe = json.loads(support.flounce("setup", DANCER).stdout)
        for seed, clip in enumerate(("Spin", "Dance", "Run", "Jump")):
            with self.subTest(clip):
                errors = self.recover(DANCER, clip, recipe, seed)
                print(clip, *(f"{error:.1%}" for error in errors))
                self.assertLess(max(errors), 0.05)

    def test_layered_garments_are_recovered_through_the_clean_up(self):
        idol = DANCER.with_name("idol.glb")
        recipe = json.loads(support.flounce("setup", idol).stdout)
        for seed in range(3):
            with self.subTest(seed):
                self.assertLess(max(self.recover(idol, "Walk", recipe, seed, each="name")), 0.05)
