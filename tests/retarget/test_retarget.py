"""Retargeting between made-up figures: limbs, feet, helper bones and root motion."""
import math

from retarget.walker import (SPEED, Playing, ankle_path, between, chibi, reshaped, rooted, walking,
                             with_outfit)
from setup.figures import Person
from setup.gltf_scene import add, degrees_between, dot, inverse, product, rotate, times, turn

SIDES = (1, -1)


def plain():
    return Person("mixamo", [])


def twist_about_x(pose, bone):
    rotation = pose[bone][1]
    return math.degrees(2 * math.atan(rotation[0] / rotation[3]))


class Limbs(Playing):
    def assert_points_as_the_walk_does(self, figure, pose,
                                       parts=(("arm", "elbow"), ("knee", "foot"))):
        source = plain()
        wanted = walking(source).pose("walk", 0.5)
        for side in SIDES:
            for start, end in parts:
                ours = between(pose, figure.parts[start, side], figure.parts[end, side])
                theirs = between(wanted, source.parts[start, side], source.parts[end, side])
                self.assertLess(degrees_between(ours, theirs), 0.1, (start, side))

    def test_a_helper_named_as_the_knee_is_not_the_shin(self):
        figure = plain()
        for side, letter in ((1, "L"), (-1, "R")):
            figure.run([f"J_{letter}_knee", f"J_{letter}_knee_end"], figure.parts["thigh", side],
                       (side * 0.09, 0.5, 0.01), (side * 0.09, 0.5, 0.05), 0.03)
        pose = self.play(walking(Person("unreal", [])), figure.scene()).pose("walk", 0.5)
        self.assert_points_as_the_walk_does(figure, pose)

    def test_equal_names_in_an_a_pose_point_as_the_clip_does(self):
        figure = Person("mixamo", [], arm_drop=45)
        for words in ((), ("--retarget", "name")):
            pose = self.play(walking(plain()), figure.scene(), *words).pose("walk", 0.5)
            self.assert_points_as_the_walk_does(figure, pose)

    def test_equal_names_in_another_hierarchy_keep_the_body_together(self):
        clip = walking(rooted(plain()))
        wanted = clip.pose("walk", 1.5)
        for loose in ([("spine", 1)], [("foot", 1), ("foot", -1)], [("hand", 1), ("hand", -1)],
                      [("head", 1)]):
            with self.subTest(loose=loose):
                figure = rooted(plain())
                for name in map(figure.parts.get, loose):
                    figure.bones[name] = ("Root", *figure.bones[name][1:])
                pose = self.play(clip, figure.scene()).pose("walk", 1.5)
                for name in figure.parts.values():
                    self.assertLess(math.dist(pose[name][0], wanted[name][0]), 0.002, name)

    def test_sides_that_are_named_from_the_front_follow_the_body(self):
        figure = reshaped(plain(), lambda _, place: (-place[0], *place[1:]))
        figure.parts = {(part, -side if (part, -1) in figure.parts else side): name
                        for (part, side), name in figure.parts.items()}
        pose = self.play(walking(plain()), figure.scene()).pose("walk", 0.5)
        self.assert_points_as_the_walk_does(figure, pose)

    def test_a_clip_s_file_may_rest_in_one_of_its_frames(self):
        figure = plain()
        clip = walking(figure)
        wanted = clip.pose("walk", 1.2)
        animation = clip.json["animations"][0]
        for channel in animation["channels"]:
            clip.json["nodes"][channel["target"]["node"]][channel["target"]["path"]] = clip.sample(
                animation["samplers"][channel["sampler"]], 0.5)
        pose = self.play(clip, figure.scene()).pose("walk", 1.2)
        self.assertIn("by name", self.said)
        for name in figure.parts.values():
            self.assertLess(math.dist(pose[name][0], wanted[name][0]), 1e-5, name)

    def test_a_character_that_rests_in_a_stride_is_taken_as_it_was_bound(self):
        figure = Person("unreal", [])
        character = figure.scene()
        for name, degrees in (("thigh_l", -50), ("calf_l", 40), ("spine_02", 25)):
            character.json["nodes"][character.node(name)]["rotation"] = turn((1, 0, 0), degrees)
        pose = self.play(walking(plain()), character).pose("walk", 0.5)
        self.assert_points_as_the_walk_does(figure, pose, [("knee", "foot")])
        self.assertLess(degrees_between(between(pose, "spine_02", "head"), (0, 1, 0)), 0.1)

    def test_an_unbound_ik_target_stays_on_a_foot_that_rests_in_a_stride(self):
        character = Person("unreal", []).scene()
        for name, degrees in (("thigh_l", -50), ("calf_l", 40)):
            character.json["nodes"][character.node(name)]["rotation"] = turn((1, 0, 0), degrees)
        character.json["scenes"][0]["nodes"].append(character.append(
            "nodes", {"name": "LeftFootIK", "translation": character.pose()["foot_l"][0]}))
        pose = self.play(walking(plain()), character).pose("walk", 1.5)
        self.assertLess(math.dist(pose["LeftFootIK"][0], pose["foot_l"][0]), 1e-4)

    def test_a_clip_that_stretches_on_purpose_passes_the_check(self):
        source = plain()
        hand, elbow = source.parts["hand", 1], source.parts["elbow", 1]
        clip = walking(source, tracks={(hand, "translation"): lambda t: (0.25 + 0.2 * t, 0, 0),
                                       (source.parts["head", 1], "scale"): lambda t: (1 + t,) * 3})
        pose = self.play(clip, plain().scene()).pose("walk", 2)
        self.assertAlmostEqual(math.hypot(*between(pose, elbow, hand)), 0.65, delta=1e-4)
        pose = self.play(clip, Person("unreal", [], leg_scale=0.7).scene()).pose("walk", 2)
        self.assertAlmostEqual(math.hypot(*between(pose, "head", "head_end")), 0.6, delta=1e-4)


class Feet(Playing):
    def assert_planted(self, figure, frames, travel=0):
        for side in SIDES:
            name = figure.parts["foot", side]
            landed = None
            for frame, pose in enumerate(frames):
                place = add(pose[name][0], (0, 0, travel * frame / 30))
                if ankle_path(side, frame / 30)[1] > 0.08 + 1e-9:
                    landed = None
                    continue
                landed = landed or place
                self.assertLess(math.dist(place, landed), 0.002, (side, frame))
                self.assertAlmostEqual(place[1], figure.bones[name][1][1], delta=0.002)

    def knee_bends(self, figure, frames):
        thigh, knee, foot = (figure.parts[part, 1] for part in ("thigh", "knee", "foot"))
        return [degrees_between(between(pose, thigh, knee), between(pose, knee, foot))
                for pose in frames]

    def test_feet_stay_planted_and_legs_keep_their_lengths_at_any_proportions(self):
        source = plain()
        sway = {(source.parts["chest", 1], "rotation"): lambda t: turn((0, 1, 0), 20 * t)}
        long_shins = reshaped(plain(), lambda name, place: add(
            place, (0, 0.15 * name.endswith(("LeftLeg", "RightLeg")), 0)))
        for figure in (Person("mixamo", [], leg_scale=1.2), chibi(), chibi("mmd"), long_shins):
            with self.subTest(hips=figure.bones[figure.parts["hips", 1]][1], habit=figure.habit):
                frames = self.frames(self.play(walking(source, tracks=sway), figure.scene()))
                self.assert_planted(figure, frames)
                knee, foot = figure.parts["knee", 1], figure.parts["foot", 1]
                length = math.dist(figure.bones[knee][1], figure.bones[foot][1])
                self.assertAlmostEqual(math.hypot(*between(frames[9], knee, foot)), length, 5)
                steps = [max(abs(b - a) for a, b in zip(bends, bends[1:])) for bends in (
                    self.knee_bends(figure, frames),
                    self.knee_bends(source, self.frames(walking(source))))]
                self.assertLess(steps[0], 1.3 * steps[1])

    def test_a_walk_in_place_keeps_pace_with_its_floor_and_stays_a_loop(self):
        figure = chibi()
        frames = self.frames(self.play(walking(plain(), in_place=True), figure.scene()))
        joints = [figure.bones[figure.parts[part, 1]][1] for part in ("thigh", "knee", "foot")]
        leg = math.dist(*joints[:2]) + math.dist(*joints[1:])
        self.assert_planted(figure, frames, travel=SPEED * leg / 0.82024)
        for name in figure.parts.values():
            self.assertLess(math.dist(frames[0][name][0], frames[-1][name][0]), 1e-4, name)

    def test_a_body_on_its_back_lies_on_the_floor_with_its_large_head_above_it(self):
        source, figure = plain(), chibi("unreal")
        clip = source.scene()
        hips = source.parts["hips", 1]
        clip.animate("lie", 1, 30, {(hips, "rotation"): lambda t: turn((1, 0, 0), -90),
                                    (hips, "translation"): lambda t: (0, 0.13, 0)})
        pose = self.play(clip, figure.scene()).pose("lie", 0.5)
        self.assertAlmostEqual(pose["pelvis"][0][1], 0.13, delta=0.02)
        self.assertGreater(pose["head"][0][1], 0.23)


class Helpers(Playing):
    def test_twist_bones_take_their_share(self):
        source, figure = plain(), Person("unreal", [])
        figure.add("lowerarm_twist_01_l", "lowerarm_l", (0.6375, 1.41, 0))
        clip = source.scene(skin=False)
        clip.animate("roll", 1, 30, {
            (source.parts["arm", 1], "rotation"): lambda t: turn((1, 0, 0), 54 * t),
            (source.parts["hand", 1], "rotation"): lambda t: turn((1, 0, 0), 80 * t)})
        pose = self.play(clip, figure.scene()).pose("roll", 1)
        for bone, degrees in (("upperarm_twist_01_l", 54 * 2 / 27), ("hand_l", 134),
                              ("upperarm_twist_02_l", 54 * 13 / 27),
                              ("lowerarm_twist_01_l", 54 + 80 * 0.75)):
            self.assertAlmostEqual(twist_about_x(pose, bone), degrees, delta=0.1, msg=bone)

    def test_a_twist_bone_in_the_arm_s_line_leaves_the_hand_in_its_place(self):
        source, figure = plain(), Person("rigify", [])
        elbow, hand = figure.parts["elbow", 1], figure.parts["hand", 1]
        bones, figure.bones = figure.bones, {}
        for name, (parent, *rest) in bones.items():
            if name == hand:
                parent = figure.add(elbow + ".001", elbow, (0.575, 1.42, 0), 0.03)
            figure.bones[name] = (parent, *rest)
        clip = source.scene(skin=False)
        clip.animate("roll", 1, 30, {
            (source.parts["hand", 1], "rotation"): lambda t: turn((1, 0, 0), 80 * t)})
        pose = self.play(clip, figure.scene()).pose("roll", 1)
        self.assertAlmostEqual(twist_about_x(pose, elbow + ".001"), 40, delta=0.5)
        self.assertLess(math.dist(pose[hand][0], (0.7, 1.41, 0)), 1e-4)

    def test_ik_targets_and_an_outfit_follow_the_body(self):
        for habit, leg_scale in (("unreal", 1), ("unreal", 0.6), ("mixamo", 0.6)):
            with self.subTest(habit=habit, leg_scale=leg_scale):
                source = Person(habit, [])
                source.bones = {name: bone for name, bone in source.bones.items()
                                if not name.startswith("ik_")}
                figure = with_outfit(Person("unreal", [], leg_scale=leg_scale), "Coat:")
                pose = self.play(walking(source), figure.scene(axes_seed=3)).pose("walk", 1.5)
                self.assertGreater(pose["pelvis"][0][2], 0.7)
                for name in figure.parts.values():
                    self.assertLess(math.dist(pose["Coat:" + name][0], pose[name][0]), 1e-4, name)
                self.assertLess(math.dist(pose["ik_foot_l"][0], pose["foot_l"][0]), 1e-4)

    def test_an_outfit_may_be_named_after_its_garment_and_fitted_by_moving_its_joints(self):
        for prefix, size in (("Dress_", 1), ("Coat:", 1.02), ("Outfit_", 1.02)):
            for habit in ("mixamo", "unreal"):
                with self.subTest(prefix=prefix, habit=habit):
                    figure = with_outfit(Person("unreal", []), prefix)
                    reshaped(figure, lambda name, place: times(
                        place, size if name.startswith(prefix) else 1))
                    scene = figure.scene()
                    rest = scene.pose()
                    pose = self.play(walking(Person(habit, [])), scene).pose("walk", 1.5)
                    for name in figure.parts.values():
                        gaps = [math.dist(at[prefix + name][0], at[name][0]) for at in (rest, pose)]
                        self.assertAlmostEqual(*gaps, delta=1e-4, msg=name)

    def test_both_copies_of_an_mmd_leg_move(self):
        figure = Person("mmd", [])
        figure.bones["左ひざD"] = ("左足D", figure.bones["左ひざ"][1], 0.06)
        pose = self.play(walking(plain()), figure.scene()).pose("walk", 0.5)
        self.assertGreater(pose["左足首"][0][1], 0.15)
        self.assertLess(math.dist(pose["左足首D"][0], pose["左足首"][0]), 1e-4)


class RootMotion(Playing):
    def test_travel_goes_where_it_is_asked_to(self):
        clip = walking(rooted(plain()), root="Root")
        for figure, scale in ((rooted(plain()), 1),
                              (rooted(Person("unreal", [], leg_scale=1.2), "root_jnt"), 1.2)):
            root, hips = next(iter(figure.bones)), figure.parts["hips", 1]
            for choice, shares in (("keep", (1, 1)), ("hips", (0, 1)), ("strip", (0, 0))):
                with self.subTest(choice=choice, root=root):
                    pose = self.play(clip, figure.scene(), "--root-motion", choice).pose("walk", 2)
                    for name, share in zip((root, hips), shares):
                        self.assertAlmostEqual(pose[name][0][2], share * 2 * SPEED * scale, 3)

    def test_a_helper_far_from_the_body_does_not_hide_the_root(self):
        figure = rooted(Person("unreal", []))
        figure.add("weight", "spine_02", (0, -20, 0))
        pose = self.play(walking(rooted(plain()), root="Root"), figure.scene()).pose("walk", 2)
        self.assertAlmostEqual(pose["Root"][0][2], 2 * SPEED, 3)

    def test_a_turning_root_is_stripped_of_its_turn_too(self):
        source, figure = rooted(plain()), rooted(chibi("unreal"))
        clip = walking(source, root="Root",
                       tracks={("Root", "rotation"): lambda t: turn((0, 1, 0), 45 * t)})
        for choice, facing in (("keep", (1, 0, 0)), ("strip", (0, 0, 1))):
            pose = self.play(clip, figure.scene(), "--root-motion", choice).pose("walk", 2)
            self.assertGreater(dot(rotate(pose["pelvis"][1], (0, 0, 1)), facing), 0.9999)
            self.assertLess(abs(product(inverse(pose["Root"][1]), pose["pelvis"][1])[1]), 1e-4)

    def test_a_character_s_own_clip_loses_its_travel_and_keeps_its_sway(self):
        figure = plain()
        hips = figure.parts["hips", 1]

        def place(time):
            return add((0.03 * math.sin(4 * math.pi * time), 0.9, 0), times((0, 0, SPEED), time))
        character = walking(figure, tracks={(hips, "translation"): place})
        frames = self.frames(self.play(None, character, "--root-motion", "strip"))
        self.assertLess(max(abs(pose[hips][0][2]) for pose in frames), 1e-4)
        self.assertAlmostEqual(max(pose[hips][0][0] for pose in frames), 0.03, delta=0.002)
