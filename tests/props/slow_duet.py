"""Two characters spin through each other's skirts."""
import math
import unittest

from props.test_scenes import IDOL
from python.package import DANCER, RECIPE, flounce


class Spin(unittest.TestCase):
    def last_skirt(self, dancer, x, z):
        recipe = flounce.Recipe(RECIPE).edit({"/partners": [{"file": IDOL, "offset": [x, 0, z]}]})
        self.baked = flounce.bake(dancer, recipe, "Spin", draft=True)  # keeps the set-up
        idol = self.baked.partners["idol"]
        rig = idol.asset.rig
        matrices = rig.matrices(idol[0].clip.sample(3)).tolist()
        return [matrix[3] for name, matrix in zip(rig.names, matrices) if name.startswith("Skirt")]

    def test_the_partners_skirt_mostly_ends_as_it_does_alone(self):
        dancer = flounce.load(DANCER)
        alone = self.last_skirt(dancer, -5, 0)
        moved = [max(map(math.dist, self.last_skirt(dancer, x, z), alone))
                 for x in (-0.54, -0.58, -0.62, -0.66) for z in (-0.1, 0, 0.1, 0.2)]
        self.assertLess(sum(moved) / len(moved), 0.08, moved)
