"""Chains that stretch, squash, twist and bounce reach every format, through every stage."""
import math

import support
from bake.test_rebake import DANCER, Rebaking, keys
from formats.fbx.comparing import blender_gaps, farthest_apart
from formats.fbx.hosted import Character
from formats.gltf.gltf_reference import Reference
from python.package import flounce

SOFT = {"preset": "ponytail", "stretch": 0.5, "squash": 1}
RECIPE = {"chains": [{"root": "Hair_L_0", **SOFT, "twist": 0.5},
                     {"root": "Tail_0", **SOFT, "bounce": True}],
          "bake": {"clean_up": False}}
JOINTS = [f"{chain}_{joint}" for chain in ("Hair_L", "Tail") for joint in range(7)]
RUN_TIMES = [frame / 30 for frame in range(21)]


def joints_of(path, clip="Run", times=RUN_TIMES):
    """By time and joint, read without the plugin."""
    file = Reference(path)
    file.shown = []
    names = [file.json["nodes"][index].get("name") for index in file.order]
    index = [one["name"] for one in file.json["animations"]].index(clip)
    poses = [file.pose(index, time)["bones"] for time in times]
    return [[pose[names.index(joint)] for joint in JOINTS] for pose in poses]


def apart(first, second):
    return max(math.dist(*pair) for poses in zip(first, second) for pair in zip(*poses))


class ScaleKeys(Rebaking):
    def soft(self, name, *words, source=DANCER, clip="Run"):
        return self.bake(source, name, "--recipe", self.write_json("soft.json", RECIPE),
                         "--clip", clip, *words)

    def test_the_file_has_the_joints_of_a_live_solver_and_bones_keep_their_volume(self):
        baked = self.soft("soft.glb", "--loop", "off", "--strict", "--set", "/quality/clipping=1e9")
        dancer = flounce.load(DANCER)
        solver = flounce.Solver(dancer.rig, flounce.Recipe(RECIPE))
        live = []
        for step in range(41):
            pose = dancer.clip("Run").sample(step / 60)
            solver.step(pose, 1 / 60 if step else 0)
            matrices = memoryview(dancer.rig.matrices(pose)).cast("B").cast("f")
            live.append([matrices[16 * dancer.rig.find(joint) + 12:][:3] for joint in JOINTS])
        played = joints_of(baked)
        self.assertLess(apart(played, live[::2]), 1e-5)
        lengths = [math.dist(*pose[:2]) for pose in played]
        self.assertGreater(max(lengths) / min(lengths), 1.05)
        for (x, y, z), length in zip(keys(baked)["Run", "Hair_L_0", "scale"][1], lengths):
            self.assertAlmostEqual(y, length / lengths[0], 3)
            self.assertAlmostEqual(x * y * z, 1, 3)

    def test_every_format_has_the_same_joints(self):
        for kind, name in (("vrm", "a.vrm"), ("glb", "a.vrma"), ("fbx", "a.fbx"),
                           ("glb", "skeleton.fbx")):
            with self.subTest(name):
                words = ["--animation-only"] * (name == "skeleton.fbx")
                source = DANCER.with_suffix(f".{kind}")
                expected = joints_of(self.soft(f"{kind}.glb", source=source))
                baked = Character(self.soft(name, *words, source=source))
                clip = next(clip for clip in baked.clips if clip.endswith("Run"))
                poses = [baked.joints(clip, time) for time in RUN_TIMES]
                self.assertLess(apart(expected, [[pose[joint] for joint in JOINTS]
                                                 for pose in poses]), 1e-4)

    @support.needs_blender
    def test_blender_plays_the_fbx_alike(self):
        baked = Character(self.soft("soft.fbx", source=DANCER.with_suffix(".fbx")))
        clip = next(clip for clip in baked.clips if clip.endswith("Run"))
        (_, gap), = blender_gaps(self.folder, [(baked, {clip: RUN_TIMES[::4]})])
        self.assertLess(gap, 1e-4)

    def test_a_loop_ends_at_the_scales_that_it_starts_with(self):
        scales = [values for (clip, _, path), (_, values) in keys(self.soft("soft.glb")).items()
                  if (clip, path) == ("Run", "scale")]
        self.assertEqual(len(scales), len(JOINTS))
        for values in scales:
            self.assertLess(math.dist(values[0], values[-1]), 1e-6)

    def test_the_frame_rate_changes_where_the_keys_fall_and_not_the_motion(self):
        fine = self.soft("fine.glb", "--fps", 60, "--loop", "off")
        odd = self.soft("odd.glb", "--fps", 45, "--loop", "off")
        times = [frame / 45 for frame in range(31)]
        self.assertLess(apart(joints_of(fine, times=times), joints_of(odd, times=times)), 1e-4)

    def test_reduced_keys_stay_within_their_tolerance(self):
        whole = self.soft("whole.glb", clip="Idle")
        reduced = self.soft("reduced.glb", "--reduce", 0.002, clip="Idle")
        counts = [len(keys(path)["Idle", "Tail_2", "scale"][0]) for path in (whole, reduced)]
        self.assertLess(counts[1], 0.7 * counts[0])
        times = [frame / 30 for frame in range(0, 121, 2)]
        self.assertLess(apart(joints_of(whole, "Idle", times), joints_of(reduced, "Idle", times)),
                        0.002)

    def test_a_weight_scales_the_stretch(self):
        """Played once, since a loop may stop after another number of passes at each weight."""
        whole, half = (keys(self.soft(f"{weight}.glb", "--loop", "off",
                                      "--set", f"/chains/*/weight={weight}"))
                       ["Run", "Hair_L_0", "scale"][1] for weight in (1, 0.5))
        for (_, full, _), (_, faded, _) in zip(whole, half):
            self.assertAlmostEqual(faded - 1, (full - 1) / 2, 4)

    def test_baking_again_starts_from_the_original_scales(self):
        for kind in "glb", "fbx":
            source = DANCER.with_suffix(f".{kind}")
            once = self.soft(f"once.{kind}", source=source)
            twice = self.soft(f"twice.{kind}", source=once)
            self.assertEqual(twice.read_bytes(), once.read_bytes())
            rigid = ("--set", "/chains/*/stretch=0")
            again = Character(self.soft(f"again.{kind}", *rigid, source=once))
            direct = Character(self.soft(f"direct.{kind}", *rigid, source=source))
            self.assertLess(farthest_apart(again, direct, ["Run"]), 1e-6)
