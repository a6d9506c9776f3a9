"""A fit recovers the bakes of a whole character."""
import json

import support
from python.package import DANCER, flounce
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

    def test_changed_settings_come_back_alone_and_curves_are_kept(self):
        idol = flounce.load(DANCER.with_name("idol.glb"))
        start = flounce.setup(idol)
        for changes in ({"/chains/hair/damping": 0.27, "/chains/skirt/stiffness": 0.07},
                        {"/chains/hair/gravity": [0, -20, 0]},
                        {"/chains/hair/damping": 0.2, "/chains/skirt/limit_angle": 30}):
            with self.subTest(changes):
                typed = start.edit(changes)
                found = flounce.fit(flounce.bake(idol, typed, "Walk")[0].clip, start)
                self.assertEqual(found.recipe.to_dict()["chains"], typed.to_dict()["chains"])
                self.assertLess(found.error, 0.05)
