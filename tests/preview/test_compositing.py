"""Alpha, shadows on nothing, hold-outs, motion vectors and motion blur, against closed forms."""
import math

import support
from preview.pictures import decoded
from preview.shots import CAMERA, ShotCase, ball, on_nothing


class Alpha(ShotCase):
    def test_alpha_sums_to_the_area_of_a_ball_and_nothing_else_has_light(self):
        shot = self.shoot(on_nothing(ball()))
        self.assertAlmostEqual(sum(shot["A"]), math.pi * 32**2 / 15, delta=1)
        self.assertTrue(any(0.3 < alpha < 0.7 for alpha in shot["A"]))
        self.assertFalse(any(red for red, alpha in zip(shot["R"], shot["A"]) if alpha == 0))

    def test_picture_laid_over_a_background_is_the_one_drawn_on_it(self):
        veil = self.wall(alpha=0.4)
        effects = ball(position=[0, 0, -2]), ball(look="sprite", position=[-1, 1, 0])
        clear = self.shoot(on_nothing(*effects), veil)
        drawn = self.shoot(on_nothing(*effects, background=[0.2, 0.3, 0.4]), veil)
        empty = self.shoot(on_nothing(ball(count=0), background=[0.2, 0.3, 0.4]))
        for name in "RGB":
            laid = [light + (1 - alpha) * behind
                    for light, alpha, behind in zip(clear[name], clear["A"], empty[name])]
            self.assertLess(max(abs(a - b) for a, b in zip(laid, drawn[name])), 0.003)
        self.assertAlmostEqual(clear.at("A", 60, 60), 0.4, 2)

    def test_shadow_takes_the_suns_share_of_the_light(self):
        shot = self.shoot(on_nothing(
            ball(position=[-3, 3, 0], size=3.2), ground={"height": 0},
            camera={"position": [0, 6, 0.01], "target": [0, 0, 0], "fov": 90},
            sun={"direction": [-1, 1, 0], "color": [1, 1, 1], "intensity": math.sqrt(2)},
            sky={"color": [1, 1, 1], "intensity": 0.25, "occlusion": 0}))
        self.assertAlmostEqual(shot.at("A", 32, 32), 1 / 1.25, 2)
        self.assertEqual([shot.at("R", 32, 32), shot.at("A", 60, 60)], [0, 0])

    def test_held_out_character_is_a_hole_that_hides_only_what_is_behind_it(self):
        effects = ball(position=[0, 2, -2]), ball(position=[0, -1, 2], size=1)
        shot = self.shoot(on_nothing(*effects, holdout=True), self.wall())
        self.assertEqual([shot.at("A", x, y) for y in (21, 48) for x in (30, 34, 60)],
                         [1, 0, 0, 1, 1, 0])
        self.assertEqual(shot.at("R", 34, 21), 0)

    @support.needs_program("ffmpeg")
    def test_png_has_straight_alpha_and_a_film_lies_on_black(self):
        def pixel(name, alpha):
            recipe = on_nothing(sun={"intensity": 0.2}, sky={"intensity": 0.2})
            picture = decoded(self.preview(name, recipe, self.wall(alpha=alpha)), "rgba")
            return picture[4 * (64 * 32 + 48):][:4]

        solid, half, film = pixel("a.png", 1), pixel("a.png", 0.5), pixel("a.gif", 0.5)
        self.assertEqual([solid[3], half[3], film[3]], [255, 128, 255])
        self.assertAlmostEqual(half[0], solid[0], delta=1)
        self.assertAlmostEqual(film[0], solid[0] * 0.5 ** (1 / 2.2), delta=5)


class Motion(ShotCase):
    def test_vectors_are_the_pixels_to_the_next_frame(self):
        rising = ball(position=[-2, -3, -1], direction=[0, 1, 0], speed=6)
        shot = self.shoot(on_nothing(rising), self.wall((0, 0, 0), (3, 0, 0)), "--fps", 10,
                          time=0.5)
        self.assertAlmostEqual(shot.at("motion.X", 60, 32), 0.3 * 8, 2)
        self.assertAlmostEqual(shot.at("motion.Y", 60, 32), 0, 2)
        depth = shot.at("depth.Z", 19, 32)
        self.assertAlmostEqual(shot.at("motion.Y", 19, 32), 0.6 * 32 / depth, 2)
        self.assertEqual(shot.at("motion.X", 2, 2), 0)

    def test_turning_camera_moves_the_backdrop(self):
        recipe = on_nothing(ball(count=0), camera=CAMERA | {"turntable": 1})
        shot = self.shoot(recipe, "--fps", 10, "--seconds", 6, size=(65, 65))
        self.assertAlmostEqual(shot.at("motion.X", 32, 32), 32.5 * math.tan(math.tau / 60), 2)

    def test_edge_is_blurred_over_the_shutters_share_of_a_frame(self):
        wall = self.wall((-20, 0, 0), (20, 0, 0))
        for shutter, width in (90, 8), (180, 16):
            shot = self.shoot(on_nothing(shutter=shutter), wall, "--fps", 10, time=0.5)
            for x, alpha in enumerate(shot.row("A", 32)):
                ramp = (x + 0.5 - 32) / width + 0.5
                self.assertAlmostEqual(alpha, min(max(ramp, 0), 1), delta=0.07)
            self.assertEqual(shot.row("id.V", 32), [0] * 32 + [2] * 32)

    def test_blur_spreads_a_particles_light_and_keeps_its_sum(self):
        for look in "solid", "sprite":
            flying = ball(look=look, size=0.6, position=[-10, 0, 0], direction=[1, 0, 0], speed=20)
            sharp, blurred = (self.shoot(on_nothing(flying, shutter=shutter), "--fps", 10, time=0.5)
                              for shutter in (0, 180))
            self.assertAlmostEqual(sum(blurred["R"]) / sum(sharp["R"]), 1, delta=0.05)
            middles = [shot.centroid(shot["R"]) for shot in (sharp, blurred)]
            self.assertLess(math.dist(*middles), 0.3)
            lit = [sum(red > 0 for red in shot.row("R", 32)) for shot in (sharp, blurred)]
            self.assertAlmostEqual(lit[1] - lit[0], 8, delta=2)
