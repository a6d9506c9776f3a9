"""Bakes of models that others made."""
import json
import math
import re

from bake.clip_files import clips_in
from formats.fbx.fbx_records import File, child
from formats.fbx.hosted import Character
from formats.gltf.gltf_reference import Reference
from setup.gltf_scene import Scene
from support import ASSETS, Case, flounce, needs_assets

CHAINS = {
    "glb/m2m_fox.glb": ["Tail_Base", "Ear_L", "Ear_R"],
    "glb/m2m_dragon.glb": ["tail_1", "wing_4_l", "wing_4_r"],
    "glb/khronos_fox.glb": ["b_Tail01_012"],
    "glb/kaykit_mage.glb": ["upperarm.l"],
}
GAME_FILES = {
    "fbx/quaternius_rat.fbx": "Tail1",
    "fbx/quaternius_velociraptor.fbx": "Tail1",
    "fbx/quaternius_female_dress.fbx": "Neck",
}
GAME_FPS = 24
TICKS_PER_SECOND = 46186158000
CYCLES = re.compile(r"Run|Walk|Idle|Sneak|Fly|Survey|(Shoot|Block|Spinn|cast)ing$")
NO_CYCLES = re.compile(r"Death|Death_.|.*_Down|.*_StandUp|Dodge_.*")


def degrees_between(a, b):
    return 4 * math.degrees(math.asin(min(math.dist(a, b), math.dist(a, [-x for x in b])) / 2))


def seam_kick(path, clip, bone, frames):
    """The bone's acceleration at the loop's seam, divided by its peak in the other frames."""
    file = Reference(path)
    clips = [animation["name"] for animation in file.json["animations"]]
    bones = [file.json["nodes"][node]["name"] for node in file.order]
    places = [file.pose(clips.index(clip), frame / 30)["bones"][bones.index(bone)]
              for frame in range(frames)]
    accelerations = [math.hypot(*(a - 2 * b + c for a, b, c in zip(*three)))
                     for three in zip(places[-1:] + places, places, places[1:] + places)]
    return max(accelerations[0], accelerations[-1]) / max(accelerations[1:-1])


def take_lengths(path):
    """Each take's length in seconds, from the FBX file's own records."""
    spans = {take[1][0]: child(take[2], "LocalTime")[1]
             for take in child(File(path).records, "Takes")[2] if take[0] == "Take"}
    return {name: (end - start) / TICKS_PER_SECOND for name, (start, end) in spans.items()}


def bones_below(scene, root):
    """The names of `root` and its descendants, parents first."""
    nodes = [scene.json["nodes"][scene.node(root)]]
    for node in nodes:
        nodes += [scene.json["nodes"][index] for index in node.get("children", [])]
    return [node["name"] for node in nodes]


@needs_assets
class PublicModels(Case):
    def bake(self, name, *words):
        chains = [word for root in CHAINS.get(name, []) for word in ("--chain", root)]
        flounce("bake", ASSETS / name, *chains, "-o", self.folder / "out.glb",
                "--report", self.folder / "report.json", *words)
        report = json.loads((self.folder / "report.json").read_text())
        return clips_in(self.folder / "out.glb"), {clip["name"]: clip for clip in report["clips"]}

    def test_every_clip_bakes_and_every_cycle_closes(self):
        for name, roots in CHAINS.items():
            result, report = self.bake(name, "--draft")
            self.assertCountEqual(report, clips_in(ASSETS / name))
            for clip, measured in report.items():
                with self.subTest(model=name, clip=clip):
                    keys = result[clip][roots[0], "rotation"][2]
                    self.assertEqual(len(keys), measured["frames"])
                    if NO_CYCLES.fullmatch(clip):
                        self.assertIsNone(measured["loop"])
                    elif CYCLES.search(clip):
                        self.assertIsNotNone(measured["loop"])
                    if measured["loop"]:
                        self.assertTrue(measured["seam_kick"]["passed"])
                    if measured["loop"] and measured["loop"]["closing_frame"]:
                        self.assertLess(degrees_between(keys[0], keys[-1]), 0.01)

    def test_cycle_from_frame_one_without_a_closing_frame_has_no_kick(self):
        source = clips_in(ASSETS / "glb/m2m_fox.glb")["Run"]
        times = max((times for _, times, _ in source.values()), key=len)
        kicks = {}
        for loop in ("off", "auto"):
            result, report = self.bake("glb/m2m_fox.glb", "--clip", "Run", "--loop", loop,
                                       "--set", "/chains/*/preset=none", "--draft")
            self.assertEqual([round(time, 5) for time in result["Run"]["Tail_Mid", "rotation"][1]],
                             [round(time, 5) for time in times])
            kicks[loop] = seam_kick(self.folder / "out.glb", "Run", "Tail_Tip", len(times))
        self.assertAlmostEqual(times[0], 1 / 30)
        self.assertAlmostEqual(report["Run"]["loop"]["period"], len(times) / 30, 5)
        self.assertLessEqual(kicks["auto"], 1)
        self.assertGreater(kicks["off"], 3)

    def test_every_take_of_the_game_fbx_files_keeps_its_frames_and_its_body_motion(self):
        for path, root in GAME_FILES.items():
            source = Character(ASSETS / path)
            result, report = self.bake(path, "--chain", root, "--draft")
            baked = Scene.read(self.folder / "out.glb")
            swinging = bones_below(baked, root)
            lengths = take_lengths(ASSETS / path)
            self.assertCountEqual(report, lengths)
            for clip, measured in report.items():
                with self.subTest(model=path, clip=clip):
                    frames = round(lengths[clip] * GAME_FPS) + 1
                    times = result[clip][root, "rotation"][1]
                    self.assertEqual(measured["frames"], frames)
                    self.assertEqual(len(times), frames)
                    self.assertLessEqual(set(range(frames)),
                                         {round(time * GAME_FPS, 3) for time in times})
                    self.assertEqual(measured["keys"], len(times) * sum(
                        "children" in baked.json["nodes"][baked.node(bone)] for bone in swinging))
                    time = frames // 2 / GAME_FPS
                    before, after = source.joints(clip, time), baked.pose(clip, time)
                    for bone in before.keys() - swinging[1:]:
                        self.assertLess(math.dist(after[bone][0], before[bone]), 1e-4, bone)

    def test_a_limp_neck_starts_every_take_in_line_with_gravity(self):
        path, down = "fbx/quaternius_female_dress.fbx", (0.6, -0.8, 0)
        recipe = self.write_json("limp.json", {"chains": [
            {"root": "Neck", "stiffness": 0, "damping": 0.1, "gravity": [50 * x for x in down]}]})
        self.bake(path, "--recipe", recipe, "--loop", "off", "--warm-up", 10, "--draft")
        source, baked = Character(ASSETS / path), Scene.read(self.folder / "out.glb")
        bones = bones_below(baked, "Neck")
        for clip in source.clips:
            with self.subTest(clip):
                before, after = source.joints(clip, 0), baked.pose(clip, 0)
                length = sum(math.dist(before[a], before[b]) for a, b in zip(bones, bones[1:]))
                tip = [start + length * x for start, x in zip(before["Neck"], down)]
                self.assertLess(math.dist(after[bones[-1]][0], tip), 0.001 * length)
