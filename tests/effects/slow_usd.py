"""USD caches, as OpenUSD reads them."""
import json
import unittest
from pathlib import Path

import support
from effects import caches
from effects.caches import CONFETTI, DANCER, DISSOLVE, FPS, FRAMES, SCENE, SPHERES, TIMING

OPENUSD = support.BUILD / "openusd" / "bin"


def srgb_byte(linear):
    return 255 * (linear * 12.92 if linear <= 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055)


@unittest.skipUnless(OPENUSD.is_dir(), "needs OpenUSD; `./run test --full` gets it by micromamba")
class Usd(caches.Case):
    def test_openusd_gets_our_particles_back(self):
        recipe = {**SCENE, "effects": [
            CONFETTI, {**SPHERES, "emission": {"value": 2, "curve": [[0, 1], [1, 0]]},
                       "life_variation": 0},
            DISSOLVE, {**CONFETTI, "palette": ["#ff000080"], "emission": 3}]}
        frames = self.truth(DANCER, *TIMING, recipe=recipe)
        path = self.bake("a.usda", DANCER, *TIMING, recipe=recipe)
        support.run(OPENUSD / "usdchecker", path)
        seen = json.loads(support.run(OPENUSD / "python", "-B",
                                      Path(__file__).with_name("usd_particles.py"), path,
                                      *range(FRAMES), 4.5).stdout)
        self.assertEqual(seen["stage"], ["Y", 1, FPS, FRAMES - 1])
        *whole, between = seen["frames"]
        for particles, rows in zip(whole, frames, strict=True):
            self.assertEqual([int(number) for number in particles], list(rows))
            for values, row in zip(particles.values(), rows.values()):
                position, tip, color, opacity, glow = values
                self.assert_near(position, row[:3], 2e-6)
                self.assert_near(tip, caches.placed(row, (0, 0, 1)), 1e-4)
                self.assert_near(list(map(srgb_byte, color)), (row.red, row.green, row.blue), 1)
                self.assertAlmostEqual(255 * opacity, row.alpha, delta=0.6)
                if not 50 <= row.id < 350:
                    strength = 0 if row.id < 30 else 2 - 10 * row.age if row.id < 50 else 3
                    self.assert_near(glow, [strength * part for part in color], 1e-4)
        for number, row in frames[4].items():
            self.assert_near(between[str(number)][0],
                             [at + speed / FPS / 2 for at, speed in zip(row[:3], row[3:6])], 2e-6)

    def test_a_picture_lies_beside_the_layer_and_is_found(self):
        recipe = {"effects": [{**CONFETTI, "picture": caches.write_picture(self.folder / "p.png")},
                              {**CONFETTI, "name": "toy", "mesh": str(self.shard())}]}
        path = self.bake("out/a@b c.usda", *TIMING, recipe=recipe)
        support.run(OPENUSD / "usdchecker", path)
        path.with_suffix(".confetti.png").unlink()
        support.run(OPENUSD / "usdchecker", path, status=1)
