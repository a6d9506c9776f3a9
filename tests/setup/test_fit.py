"""A fit finds the settings behind a motion, and states its error truly."""
import json
import math

import support
from python.package import DANCER, flounce, hanging_chain
from fit_case import FitCase, places, share_of_swing

TAIL = {"chains": [{"root": "Tail_0", "preset": "tail"}]}
TIMES = [frame / 30 for frame in range(61)]


def hand_x(time):
    return 0.1 * math.sin(min(time, 1) * 2 * math.pi) ** 3


def shaken(rig, *tracks):
    hand = flounce.Track(0, flounce.Channel.TRANSLATION, TIMES,
                         [(hand_x(time), 0, 0) for time in TIMES])
    return flounce.Clip(rig, [hand, *tracks], fps=30, name="Shake")


def recipe_with(**settings):
    return {"chains": [{"root": "bone1", **settings}], "bake": {"loop": "off"}}


def pendulum_track():
    """Another tool's motion: the whole chain turns as a damped spring at its root."""
    angle = speed = 0
    rotations = []
    for step in range(100 * len(TIMES)):
        time, interval = step / 3000, 1 / 3000
        if step % 100 == 0:
            rotations.append((0, 0, math.sin(angle / 2), math.cos(angle / 2)))
        push = (hand_x(time + interval) - 2 * hand_x(time) + hand_x(time - interval)) * 3000 ** 2
        speed += interval * (-150 * angle - 8 * speed - push / 0.3 * math.cos(angle))
        angle += interval * speed
    return flounce.Track(1, flounce.Channel.ROTATION, TIMES, rotations)


class Fitting(FitCase):
    def test_typed_settings_come_back_as_they_were_typed(self):
        for typed in ({"damping": 0.23, "stiffness": 0.11},
                      {"damping": 0.07, "stiffness": 0.03, "gravity": [0, -9.81, 0]}):
            found = flounce.fit(flounce.bake(shaken(hanging_chain()), recipe_with(**typed))[0].clip,
                                recipe_with())
            self.assertEqual(found.recipe.to_dict()["chains"], recipe_with(**typed)["chains"])
            self.assertLess(found.error, 0.01)

    def test_a_vrm_chain_is_fitted_by_its_own_settings(self):
        typed = recipe_with(model="vrm", drag=0.35, stiffness_force=1.8)
        found = flounce.fit(flounce.bake(shaken(hanging_chain()), typed)[0].clip,
                            recipe_with(model="vrm"))
        self.assertEqual(found.recipe.to_dict()["chains"], typed["chains"])

    def test_another_tool_s_motion_is_neared_and_the_stated_error_is_that_of_a_bake(self):
        rig = hanging_chain()
        given, plain = shaken(rig, pendulum_track()), shaken(rig)
        found = flounce.fit(given, recipe_with())
        measured = share_of_swing(*(places(clip, range(6)) for clip in (
            flounce.bake(plain, found.recipe)[0].clip, given, plain)))
        self.assertAlmostEqual(found.error, measured, delta=0.002)
        self.assertLess(found.error, min(0.4, found.report["error_before"] / 2))

    def test_a_pose_that_the_animator_holds_is_not_taken_for_swing(self):
        rig, typed = hanging_chain(), recipe_with(damping=0.2, stiffness=0.1)
        raised = flounce.Track(1, flounce.Channel.ROTATION, [0], [(0.6, 0, 0, 0.8)])
        swung = flounce.bake(shaken(rig, raised), typed)[0].simulated.tracks
        found = flounce.fit(shaken(rig, *swung), recipe_with())
        self.assertTrue(found.report["posed"])
        self.assertLess(found.error, 0.1)
        self.assertAlmostEqual(found.recipe.get("/chains/0/damping"), 0.2, delta=0.02)
        with self.assertRaisesRegex(flounce.NotFoundError, "do not swing"):
            flounce.fit(shaken(rig, raised), recipe_with())

    def test_chains_that_start_alike_come_apart_if_they_move_apart(self):
        rest = [flounce.Transform()] + [flounce.Transform((0, -0.1, 0))] * 6
        rig = flounce.Rig(list("habcxyz"), [-1, 0, 1, 2, 0, 4, 5], rest)
        typed = [{"root": "a", "damping": 0.3}, {"root": "x", "stiffness": 0.2}]
        shot = flounce.bake(shaken(rig), {**recipe_with(), "chains": typed})[0].clip
        found = flounce.fit(shot, {**recipe_with(), "chains": [{"root": "a"}, {"root": "x"}]})
        self.assertEqual(found.recipe.to_dict()["chains"], typed)

    def test_the_roots_of_an_entry_state_only_what_they_do_not_inherit(self):
        rest = [flounce.Transform()] + [flounce.Transform((0, -0.1, 0))] * 12
        rig = flounce.Rig(list("habcdefijkxyz"), [-1, 0, 1, 2, 0, 4, 5, 0, 7, 8, 0, 10, 11], rest)

        def entry(*own, **shared):
            roots = [{"root": root, **settings} for root, settings in zip("dix", own)]
            return recipe_with(name="hair", root="a", more_roots=roots, **shared)

        thick, stiff = {"radius": 0.01}, {"stiffness": 0.2}
        typed = entry(thick, {**stiff, "damping": 0.1}, {"stiffness": 0.15}, damping=0.3)
        found = flounce.fit(flounce.bake(shaken(rig), typed)[0].clip,
                            entry(thick, stiff, {"stiffness": 0.08, "damping": 0.5}))
        self.assertEqual(found.recipe.to_dict()["chains"], typed["chains"])
        self.assertEqual([chain["name"] for chain in found.report["chains"]], ["hair", "i", "x"])

    def test_an_exaggerated_swing_is_recovered(self):
        typed = recipe_with(weight=1.5)
        found = flounce.fit(flounce.bake(shaken(hanging_chain()), typed)[0].clip, recipe_with())
        self.assertEqual(found.recipe.to_dict()["chains"], typed["chains"])

    def test_a_curve_that_starts_low_does_not_push_its_value_out_of_range(self):
        typed = recipe_with(damping=0.6)
        start = recipe_with(damping={"value": 0.9, "curve": [[0, 0.1], [0.25, 0.2], [1, 0.2]]})
        found = flounce.fit(flounce.bake(shaken(hanging_chain()), typed)[0].clip, start)
        self.assertEqual(found.recipe.to_dict()["chains"], typed["chains"])

    def test_a_keyed_setting_keeps_its_keys(self):
        keyed = {"weight": [[0, 1], [2, 0.5]], "gravity": [[0, [0, 0, 0]], [2, [0, -5, 0]]]}
        typed = recipe_with(damping=0.3, **keyed)
        found = flounce.fit(flounce.bake(shaken(hanging_chain()), typed)[0].clip,
                            recipe_with(**keyed))
        self.assertEqual(found.recipe.to_dict()["chains"], typed["chains"])

    def test_the_command_recovers_a_cleaned_bake_within_5_percent(self):
        self.assertLess(max(self.recover(DANCER, "Jump", TAIL, seed=1)), 0.05)

    def test_a_range_picks_the_frames_and_is_not_written(self):
        shot, fitted = self.folder / "shot.glb", self.folder / "fitted.json"
        typed = {"chains": [{**TAIL["chains"][0], "damping": 0.3}]}
        support.flounce("bake", DANCER, "--recipe", self.write_json("typed.json", typed), "--clip",
                        "Spin", "--range", "0:30", "--draft", "-o", shot)
        for own in ({}, {"range": [5, 50]}):
            start = self.write_json("start.json", {**TAIL, "bake": own})
            support.flounce("fit", shot, "--recipe", start, "--clip", "Spin", "--range", "0:30",
                            "--draft", "-o", fitted)
            found = json.loads(fitted.read_text())
            self.assertEqual((found["chains"], found["bake"]), (typed["chains"], own))

    def test_a_chain_that_is_not_animated_is_left_as_it_was(self):
        dancer, hair = flounce.load(DANCER), {"root": "Hair_L_0", "damping": 0.3}
        found = flounce.fit(flounce.bake(dancer, TAIL, "Jump", draft=True)[0].clip,
                            {"chains": [hair, *TAIL["chains"]]}, draft=True)
        self.assertEqual(found.recipe.to_dict()["chains"][0], hair)
        self.assertEqual([chain["animated"] for chain in found.report["chains"]], [False, True])

    def test_a_clip_with_no_swing_is_refused_and_nothing_is_written(self):
        result = support.flounce("fit", DANCER, "--clip", "Jump", "--chain", "Hair_L_0", "-o",
                                 self.folder / "fitted.json", status=1)
        self.assertIn('do not swing in clip "Jump"', result.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_tuned_recipe_is_not_replaced(self):
        tuned = self.write_json("tuned.json", TAIL)
        result = support.flounce("fit", DANCER, "--chain", "Tail_0", "-o", tuned, status=1)
        self.assertIn("--force", result.stderr)
        self.assertEqual(json.loads(tuned.read_text()), TAIL)
