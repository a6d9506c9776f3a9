"""Hard clips under seeded settings pass the quality checks. `python3 -m jiggle.stress` lists those
that do not."""
from jiggle.stress import cases
from support import FLOUNCE, Case


class Stress(Case):
    def test_under_1_percent_of_all_bakes_fail_and_under_10_percent_of_lying_ones(self):
        bakes = []
        for seed in cases.SEEDS:
            stress = cases.StressSet(FLOUNCE, self.folder, seed)
            bakes += [bake for number in range(cases.RECIPES) for bake in stress.bake(number)]
        lying = [bake for bake in bakes if bake.lying]
        self.assertEqual((len(bakes), len(lying)), (1920, 192))
        for group, share in (bakes, 0.01), (lying, 0.1):
            failed = [(bake.recipe, bake.clip) for bake in group if not bake.report["passed"]]
            self.assertLess(len(failed), share * len(group), failed)
