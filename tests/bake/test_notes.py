"""Each row of the table in docs/directing.md does what its note asks, by the baked file."""
import json
import math
import runpy

import support
from python.package import flounce
from setup.gltf_scene import Scene, add, minus, rotate

FILMS = runpy.run_path(str(support.ROOT / "docs/film_notes.py"))
NOTES = {note.film.stem: note for note in FILMS["notes"]()}
DANCER = support.FIXTURES / "dancer.glb"


def seen_from(pose, bone, other):
    origin, (x, y, z, w) = pose[bone]
    return rotate((-x, -y, -z, w), minus(pose[other][0], origin))


class Notes(support.Case):
    def bake(self, name, **changes):
        """The pose at a frame. Fails if a bone is in a collider."""
        note, path = NOTES[name]._replace(**changes), self.folder / f"{name}.glb"
        report = self.folder / "report.json"
        support.flounce("bake", *note.arguments(), "--draft", "--report", report, "-o", path,
                        cwd=support.ROOT)
        self.assertTrue(json.loads(report.read_text())["clips"][0]["penetration"]["passed"], name)
        scene = Scene.read(path)
        return lambda frame: scene.pose(note.clip, frame / 30)

    def test_heavier_hair_flies_lower_and_exaggerated_hair_farther(self):
        source = Scene.read(DANCER)
        frames = range(20, 70, 5)

        def swing(poses):
            return sum(math.dist(poses(frame)["Hair_L_3"][0],
                                 source.pose("Spin", frame / 30)["Hair_L_3"][0])
                       for frame in frames)

        plain, heavier, exaggerated = map(self.bake, ("plain", "heavier", "exaggerated"))
        self.assertLess(swing(heavier), 0.8 * swing(plain))
        self.assertAlmostEqual(swing(exaggerated) / swing(plain), 1.45, delta=0.15)
        self.assertLess(math.dist(heavier(40)["Tail_5"][0], plain(40)["Tail_5"][0]), 1e-4)

    def test_held_hair_keeps_its_shape_between_its_frames(self):
        poses = self.bake("held")
        tips = {frame: seen_from(poses(frame), "Head", "Hair_L_6")
                for frame in (30, 40, 55, 70, 85)}
        for frame, is_held in ((30, False), (55, True), (70, True), (85, False)):
            self.assertEqual(math.dist(tips[frame], tips[40]) < 1e-3, is_held, frame)

    def test_the_ponytail_is_in_the_hand_between_its_frames(self):
        poses = self.bake("grabbed")
        for frame, is_held in ((5, False), (25, True), (40, True), (55, True), (90, False)):
            apart = math.hypot(*seen_from(poses(frame), "Hand_L", "Hair_L_5"))
            self.assertEqual(apart < 0.1, is_held, f"{apart} m at {frame}")

    def test_the_clean_up_leaves_held_hair_in_the_hand(self):
        poses = []
        for name, words in (("draft.glb", ["--draft"]), ("clean.glb", [])):
            support.flounce("bake", *NOTES["grabbed"].arguments(), "--range", "22:40", *words,
                            "-o", self.folder / name, cwd=support.ROOT)
            scene = Scene.read(self.folder / name)
            poses.append([scene.pose("Dance", frame / 30) for frame in range(24, 40, 3)])
        for draft, clean in zip(*poses):
            self.assertLess(math.dist(draft["Hair_L_3"][0], clean["Hair_L_3"][0]), 1e-5)

    def test_the_gust_turns(self):
        poses = self.bake("gust")
        left, behind = (minus(poses(frame)["Hair_R_6"][0], poses(0)["Hair_R_6"][0])
                        for frame in (45, 95))
        self.assertGreater(-left[0], max(0.1, 2 * abs(left[2])))
        self.assertGreater(behind[2], max(0.1, 2 * abs(behind[0])))

    def test_a_fit_finds_the_lines_behind_a_shot(self):
        note, shot = NOTES["fitted"]._replace(clip="Jump"), self.folder / "shot.glb"
        recipe, fitted = support.FIXTURES / "directing.json", self.folder / "fitted.json"
        support.flounce("bake", *note.arguments(), "--draft", "-o", shot, cwd=support.ROOT)
        support.flounce("fit", shot, "--clip", "Jump", "--recipe", recipe, "--draft", "-o", fitted)
        typed = {pointer: json.loads(value)
                 for pointer, value in (line.split("=") for line in note.lines)}
        self.assertEqual(flounce.Recipe(fitted).get("/chains"),
                         flounce.Recipe(recipe).edit(typed).get("/chains"))

    def test_the_skirt_lies_on_the_seat_that_it_would_hang_through(self):
        def lowest_over_seat(poses):
            places = (place for frame in range(36, 75, 6)
                      for bone, (place, _) in poses(frame).items() if bone.startswith("Skirt"))
            return min(y for x, y, z in places if abs(x) < 0.25 and abs(z + 0.25) < 0.19)

        seat = 0.245
        self.assertGreater(lowest_over_seat(self.bake("chair")), seat - 0.005)
        self.assertLess(lowest_over_seat(self.bake("chair", lines=[])), seat - 0.02)

    def test_hair_stays_out_of_the_partners_head_and_she_has_a_file_of_her_own(self):
        duet, solo = self.bake("duet"), self.bake("plain")
        partner = Scene.read(self.folder / "duet.idol.glb")
        heads = {frame: partner.pose("Spin", frame / 30)["Head"] for frame in range(24, 66, 3)}

        def nearest(poses):
            return min(math.dist(add(place, add(rotate(turn, (0, 0.2, 0)), (-0.8, 0, 0))), own[0])
                       for frame, (place, turn) in heads.items()
                       for bone, own in poses(frame).items() if bone.startswith("Hair"))

        touching = 0.21 + 0.06  # the radii of the head and of the hair
        self.assertGreater(nearest(duet), touching)
        self.assertLess(nearest(solo), touching)

    def test_every_row_is_tested_and_every_film_is_small(self):
        self.assertEqual(list(NOTES), ["plain", "heavier", "exaggerated", "held", "grabbed", "gust",
                                       "chair", "duet", "fitted"])
        for note in NOTES.values():
            self.assertLess(note.film.stat().st_size, 600_000)

    def test_frames_are_the_clips_own_in_a_bake_and_live(self):
        rig = flounce.Rig(["Root", "Tail"], [-1, 0], [[0, 0, 0, 0, 0, 0, 1, 1, 1, 1]] * 2)
        still = flounce.Track(0, flounce.Channel.TRANSLATION, [0, 1], [[0, 0, 0], [0, 0, 0]])
        clip = flounce.Clip(rig, [still], start=1001 / 24, fps=24)
        recipe = flounce.Recipe({"bake": {"loop": "off"}, "chains": [{
            "root": "Tail", "tip_length": 0.1, "tip_direction": [0, -1, 0],
            "gravity": [["1013f", [0, 0, 0]], ["1013f", [50, 0, 0]]]}]})
        baked = flounce.bake(clip, recipe)[0].clip
        self.assertEqual([abs(baked.sample(frame / 24)[1].rotation[2]) > 0.01
                          for frame in (11, 13)], [False, True])
        for start, has_swung in ((0.3, False), (0.5, True)):
            solver, pose = flounce.Solver(rig, recipe.for_clip(clip)), rig.rest_pose()
            solver.set_time(start)
            solver.step(pose, 0)
            solver.step(pose, 0.1)
            self.assertEqual(abs(pose[1].rotation[2]) > 0.01, has_swung)
