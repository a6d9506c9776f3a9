"""A character built as other people build them bakes with no recipe, from each of her formats."""
import math

import support
from formats.mmd.playing import flounce, places

ROBED = support.FIXTURES / "robed"
# Each limb's joints: in the dancer and the FBX, and those that carry the skin in the PMX.
LIMBS = [(("UpperArm_L", "LowerArm_L", "Hand_L"), ("左腕", "左ひじ", "左手首")),
         (("UpperLeg_R", "LowerLeg_R", "Foot_R"), ("右足D", "右ひざD", "右足首D"))]


def offset(pose, start, end):
    return [b - a for a, b in zip(pose[start], pose[end])]


class Robed(support.Case):
    def bake(self, model, output):
        result = support.flounce("bake", ROBED / model, "--clips-from", ROBED / "run.fbx",
                                 "--draft",
                                 *support.STRICT_ON_BONES, "-o", self.folder / output, *(
                                     ("--into", "character") if output.endswith("fbx") else ()))
        self.assertIn("Looped: run (frames 1:21)", result.stderr)
        return next(clip for clip in flounce.load(self.folder / output).clips if clip.name == "run")

    def assert_runs_as_the_dancer(self, clip, naming):
        """Her first frame is the T-pose, and the dancer's run follows it."""
        run = next(clip for clip in flounce.load(support.FIXTURES / "dancer.glb").clips
                   if clip.name == "Run")
        for frame in range(21):
            theirs, hers = places(run, frame), places(clip, frame + 1)
            for limb in LIMBS:
                for joint in range(2):
                    self.assertLess(math.dist(offset(theirs, *limb[0][joint:joint + 2]),
                                              offset(hers, *limb[naming][joint:joint + 2])),
                                    0.01, (frame, limb[0][joint]))
        t_pose = places(clip, 0)
        self.assertLess(math.dist(offset(t_pose, *LIMBS[0][naming][::2]), (0.275, 0, 0)), 0.001)

    def assert_sleeve_swings_on_the_arm(self, clip, elbow, root, tip):
        rest = flounce.Clip(clip.rig, [])
        reach = math.dist(*(places(rest, 0)[name] for name in (elbow, root)))
        spans = []
        for frame in range(1, 22):
            pose = places(clip, frame)
            self.assertAlmostEqual(math.dist(pose[elbow], pose[root]), reach, delta=0.001)
            spans.append(math.dist(pose[elbow], pose[tip]))
        self.assertGreater(max(spans) - min(spans), 0.02)

    def test_fbx_in_an_a_pose_with_helper_bones(self):
        for output in ("run.fbx", "run.glb"):
            with self.subTest(output):
                clip = self.bake("robed.fbx", output)
                self.assert_runs_as_the_dancer(clip, 0)
                self.assert_sleeve_swings_on_the_arm(clip, "LowerArm_L", "SleeveOuter_L_0",
                                                     "SleeveOuter_L_3")

    def test_pmx_whose_legs_and_sleeves_follow_by_inherited_turns(self):
        clip = self.bake("robed.pmx", "run.glb")
        self.assert_runs_as_the_dancer(clip, 1)
        self.assert_sleeve_swings_on_the_arm(clip, "左ひじ", "左袖1_1", "左袖1_4")
