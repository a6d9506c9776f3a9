"""Chains on the meshes of props, against closed forms and the solver's own box collider."""
import math
import random
import unittest

from props.furniture import (RADIUS, ROPE, STEP, along_bones, box, boxes, distance_to_box,
                             furniture, joints, play, rope, sheet)
from python.package import flounce

TABLE = (-1, -0.5, -1), (0.33, -0.1, 1)


def solver_among(asset, rig=None, chain=None, **prop):
    rig = rig or rope(context=asset.context)
    with flounce.Prop("thing", asset):
        return flounce.Solver(rig, {"chains": [{**ROPE, **(chain or {})}],
                                    "props": [{"file": "thing", **prop}]})


def lowest(history):
    return min(point[1] for points in history for point in points)


class Contacts(unittest.TestCase):
    def test_a_rope_rests_one_radius_above_a_sheet_and_never_dips_into_it(self):
        history = play(solver_among(furniture(sheet(-0.2))), 2)
        self.assertAlmostEqual(history[-1][-1][1], -0.2 + RADIUS, delta=5e-4)
        self.assertGreater(lowest(history), -0.2 + RADIUS - 1e-3)

    def test_a_rope_with_no_thickness_that_falls_a_bone_a_step_stays_above_a_sheet(self):
        falling = {"radius": 0, "gravity": [0, -200, 0]}
        history = play(solver_among(furniture(sheet(-0.3)), chain=falling), 1)
        self.assertGreater(max(a[-1][1] - b[-1][1] for a, b in zip(history, history[1:])), 0.1)
        self.assertGreater(lowest(history), -0.3)

    def test_a_rope_hangs_over_an_edge_as_it_does_on_a_box_collider(self):
        on_mesh = play(solver_among(furniture(box(*TABLE)), friction=0), 4)
        collider = {"shape": "box", "size": [1.33, 0.4, 2], "offset": [-0.335, -0.3, 0]}
        on_box = play(flounce.Solver(rope(), {"chains": [ROPE], "colliders": [collider]}), 4)
        self.assertLess(on_box[-1][-1][1], -0.25)
        self.assertLess(max(map(math.dist, on_mesh[-1], on_box[-1])), 0.003)
        self.assertLess(max(map(math.dist, on_mesh[-1], on_mesh[-2])), 1e-4)
        self.assertGreater(min(distance_to_box(point, *TABLE) for points in on_mesh
                               for point in along_bones(points)), RADIUS - 1e-3)

    def test_a_rail_thinner_than_the_gap_between_joints_holds_the_rope(self):
        rail = (0.244, -0.056, -1), (0.25, -0.05, 1)
        last = play(solver_among(furniture(box(*rail))), 3)[-1]
        self.assertAlmostEqual(min(distance_to_box(point, *rail) for point in along_bones(last)),
                               RADIUS, delta=1e-3)
        self.assertGreater(last[-1][0], 0.24)

    def test_a_rope_that_is_modelled_through_a_prop_starts_on_top_of_it(self):
        for name, mesh in ("sheet", sheet(-0.25)), ("block", box((-2, -2, -2), (2, -0.25, 2))):
            with self.subTest(name):
                history = play(solver_among(furniture(mesh), rope((0.005, -0.1, 0))), 0.2)
                self.assertGreater(lowest(history), -0.25 + RADIUS - 1e-3)

    def test_a_stiff_strand_that_starts_straight_through_a_seat_comes_out(self):
        draw = random.Random(1)
        for case in range(60):
            top, edge = -draw.uniform(0.22, 0.45), -draw.uniform(0.03, 0.25)
            seat = (edge, top - draw.choice((0.02, 0.08, 0.2)), -0.25), (edge + 0.45, top, 0.25)
            step = [draw.choice((0, 0.002, -0.01, 0.03)), -0.1, draw.choice((0, 0.01))]
            chain = {"root": "bone1", "preset": draw.choice(("tail", "hair", "skirt")),
                     "radius": draw.choice((0.01, 0.06))}
            with self.subTest(case), flounce.Prop("seat", furniture(box(*seat))):
                history = play(flounce.Solver(rope(step), {"chains": [chain],
                                                           "props": [{"file": "seat"}]}), 0.25)
                self.assertGreater(min(distance_to_box(point, *seat) for points in history[::15]
                                       for point in along_bones(points, 6)), 0)

    def test_a_thick_strand_between_the_bars_of_a_chair_does_not_rattle(self):
        draw, steps = random.Random(2), []
        for _ in range(12):
            gap = draw.uniform(0.03, 0.09)
            x, z = draw.uniform(0.15, 0.35), draw.uniform(-0.01, 0.01)
            bars = boxes(*(((x, -1, z + bar * gap - 0.01), (x + 0.02, 0.12, z + bar * gap + 0.01))
                           for bar in (-3, -1, 1, 3)))
            with flounce.Prop("bars", furniture(bars)):
                solver = flounce.Solver(rope((0.09, -0.04, 0)), {
                    "chains": [{"root": "bone1", "preset": "ponytail", "radius": 0.09}],
                    "props": [{"file": "bars"}]})
            last = play(solver, 4)[-30:]
            steps.append(max(max(map(math.dist, *pair)) for pair in zip(last, last[1:])))
        self.assertLess(max(steps), 0.01)
        self.assertLess(sorted(steps)[8], 2e-4)

    def test_a_vrm_chain_rests_on_a_prop(self):
        recipe = {"chains": [{"root": "bone1", "model": "vrm", "stiffness_force": 0, "drag": 0.4,
                              "gravity_power": 1, "radius": RADIUS}], "props": [{"file": "thing"}]}
        with flounce.Prop("thing", furniture(sheet(-0.2))):
            history = play(flounce.Solver(rope(), recipe), 3)
        self.assertAlmostEqual(history[-1][-1][1], -0.2 + RADIUS, delta=1e-3)
        self.assertGreater(lowest(history), -0.2)

    def test_a_chain_that_ignores_a_prop_moves_as_with_none(self):
        ignoring = solver_among(furniture(sheet(-0.2)), chain={"ignore_colliders": ["th*"]})
        self.assertEqual(play(ignoring, 1)[-1],
                         play(flounce.Solver(rope(), {"chains": [ROPE]}), 1)[-1])

    def test_a_prop_is_scaled_then_turned_then_moved(self):
        wall = furniture(box((-0.1, -1, -1), (0, 1, 1)))
        last = play(solver_among(wall, scale=2, rotation=[0, 0, -90], offset=[0, -0.35, 0]), 2)[-1]
        self.assertAlmostEqual(last[-1][1], -0.35 + 0.2 + RADIUS, delta=5e-4)


class MovingProps(unittest.TestCase):
    LIFT = (0, (0, -0.3, 0)), (1, (0, -0.3, 0)), (2, (0, -0.1, 0))

    def test_a_prop_plays_its_clip_after_its_delay(self):
        history = play(solver_among(furniture(sheet(0), self.LIFT), delay=0.5), 3)
        for time, height in (1.4, -0.3), (2, -0.2), (3, -0.1):
            self.assertAlmostEqual(history[round(time / STEP)][-1][1], height + RADIUS, delta=1e-3)

    def test_a_sheet_that_rises_many_radii_a_step_does_not_pass_the_rope(self):
        path = (1, (0, -0.45, 0)), (1 + 6 * STEP, (0, -0.05, 0))
        history = play(solver_among(furniture(sheet(0), path)), 1 + 6 * STEP)
        self.assertGreater(lowest(history[-1:]), -0.05)

    def test_friction_carries_a_rope_along(self):
        belt = furniture(sheet(-0.1), ((1, (0, 0, 0)), (2, (0, 0, 0.1))))
        slipped, held = (play(solver_among(belt, friction=share), 2)[-1][-1][2] for share in (0, 1))
        self.assertAlmostEqual(slipped, 0, delta=1e-3)
        self.assertAlmostEqual(held, 0.1, delta=0.02)

    def test_a_host_moves_a_prop_by_its_place_its_pose_or_its_vertices(self):
        flat = sheet(0)
        soft = flat._replace(morph_positions=[[[0, 0, 0]] * 4])
        ways = {"place": (flat, lambda y: {"place": flounce.Transform((0, y, 0))}),
                "pose": (flat, lambda y: {"pose": [flounce.Transform((0, y, 0))]}),
                "vertices": (soft, lambda y: {"positions": [sheet(y).positions]})}
        for name, (mesh, state) in ways.items():
            with self.subTest(name):
                solver = solver_among(furniture(mesh, self.LIFT if name == "pose" else ()))
                last = play(solver, 2, lambda time: solver.move_prop(0, **state(time / 20 - 0.25)))
                self.assertAlmostEqual(last[-1][-1][1], -0.15 + RADIUS, delta=1e-3)

    def test_a_bone_that_no_chain_hangs_from_carries_a_prop(self):
        level = rope()
        rig = flounce.Rig([*level.names, "hand"], [*level.parents, -1],
                          [flounce.Transform()] * 2 + [flounce.Transform((0.1, 0, 0))] * 6
                          + [flounce.Transform()])
        solver = solver_among(furniture(sheet(0)), rig, bone="hand", offset=[0, -0.05, 0])
        for _ in range(120):
            pose = rig.rest_pose()
            pose[8].translation[1] = -0.2
            solver.step(pose, STEP)
        self.assertAlmostEqual(joints(rig, pose)[-2][1], -0.25 + RADIUS, delta=5e-4)

    def test_a_prop_stands_in_the_world_when_the_host_places_the_character(self):
        solver = solver_among(furniture(sheet(5)))
        frame = flounce.Frame(1 / 50, component=flounce.Transform((1, 5.2, 0)))
        for _ in range(100):
            pose = solver.rig.rest_pose()
            solver.step(pose, frame)
        self.assertAlmostEqual(joints(solver.rig, pose)[-1][1], -0.2 + RADIUS, delta=5e-4)


class Clips(unittest.TestCase):
    def test_a_still_clip_loops_only_if_its_props_come_round(self):
        away, back = (0.5, (1, -1, 0)), (1, (0, -1, 0))
        for path, loop, loops in (((), "auto", True), (((0, back[1]), away, back), "auto", True),
                                  (((0, back[1]), away), "auto", False),
                                  (((0, back[1]), away), "on", True)):
            with self.subTest((path, loop)), flounce.Prop("thing", furniture(sheet(-1), path)):
                baked = flounce.bake(flounce.Clip(rope(), [], duration=1, fps=30), {
                    "chains": [ROPE], "props": [{"file": "thing"}], "bake": {"loop": loop}})
                self.assertEqual(baked[0].period > 0, loops)

    def test_a_live_prop_plays_the_clip_that_is_named_as_the_characters(self):
        rig = flounce.Rig(["thing"], [-1], [flounce.Transform()])
        clips = [flounce.Clip(rig, [flounce.Track(0, flounce.Channel.TRANSLATION, [0], [place])],
                              name=name)
                 for name, place in (("Low", [0, -0.3, 0]), ("High", [0, -0.1, 0]))]
        asset = flounce.Asset(rig, meshes=[sheet(0)], clips=clips)
        solver = solver_among(asset)
        with flounce.Prop("thing", asset):
            solver.accompany(flounce.Clip(solver.rig, [], name="High"))
        self.assertAlmostEqual(play(solver, 2)[-1][-1][1], -0.1 + RADIUS, delta=1e-3)


class Editing(unittest.TestCase):
    def test_a_chain_goes_on_ignoring_a_prop_that_is_renamed_and_forgets_one_that_is_removed(self):
        recipe = flounce.Recipe({"chains": [{**ROPE, "ignore_colliders": ["chair", "t*"]}],
                                 "colliders": [{"shape": "plane", "name": "top"}],
                                 "props": [{"file": "set/chair.glb"}, {"file": "table.glb"}]})
        for edited, names in ((recipe.change({"/props/0/file": "sofa.glb"}), ["sofa", "t*"]),
                              (recipe.remove("props", 0), ["t*"]),
                              (recipe.remove("colliders", 0), ["chair", "t*"])):
            self.assertEqual(edited.get("/chains/0/ignore_colliders"), names)


class SameBytes(unittest.TestCase):
    PATH = (0, (0, -0.1, 0)), (1, (0.1, 0.05, 0.1))

    def solver(self, **options):
        return solver_among(furniture(box(*TABLE), self.PATH, context=flounce.Context(**options)))

    def test_on_the_scalar_build(self):
        self.assertEqual(play(self.solver(isa="scalar"), 1)[-1], play(self.solver(), 1)[-1])

    def test_after_loading_a_state(self):
        first, second = self.solver(), self.solver()
        play(first, 0.5)
        second.load_state(first.save_state())
        self.assertEqual(play(first, 0.5)[-1], play(second, 0.5)[-1])

    def test_in_a_crowd_whose_members_are_at_different_times(self):
        rig = rope()
        with flounce.Prop("thing", furniture(box(*TABLE), self.PATH)):
            recipe = flounce.Recipe({"chains": [ROPE], "props": [{"file": "thing"}]})
            crowd, alone = ([flounce.Solver(rig, recipe) for _ in range(9)] for _ in range(2))
        frames = [flounce.Frame(STEP * (1 + index / 7)) for index in range(9)]
        for _ in range(30):
            together, apart = ([rig.rest_pose() for _ in crowd] for _ in range(2))
            flounce.step_many(crowd, together, frames)
            for solver, pose, frame in zip(alone, apart, frames):
                solver.step(pose, frame)
            self.assertTrue(list(map(bytes, together)) == list(map(bytes, apart)))

    def test_in_a_bake_and_live(self):
        rig = rope()
        recipe = {"chains": [ROPE], "props": [{"file": "thing"}],
                  "bake": {"fps": 60, "loop": "off", "warm_up": 0}}
        with flounce.Prop("thing", furniture(box(*TABLE), self.PATH)):
            baked = flounce.bake(flounce.Clip(rig, [], duration=1), recipe)[0].clip
            live = play(flounce.Solver(rig, recipe), 1)
        self.assertLess(max(map(math.dist, joints(rig, baked.sample(1)), live[-1])), 1e-5)
