"""Bakes of models that others made."""
import json
import math
import re

from clip_files import clips_in
from files.gltf_reference import Reference
from support import ASSETS, Case, flounce, needs_assets

CHAINS = {
    "glb/m2m_fox.glb": ["Tail_Base", "Ear_L", "Ear_R"],
    "glb/m2m_dragon.glb": ["tail_1", "wing_4_l", "wing_4_r"],
    "glb/khronos_fox.glb": ["b_Tail01_012"],
    "glb/kaykit_mage.glb": ["upperarm.l"],
}
CYCLES = re.compile(r"Run|Walk|Idle|Sneak|Fly|Survey|(Shoot|Block|Spinn|cast)ing$")
NO_CYCLES = re.compile(r"Death|Death_.|.*_Down|.*_StandUp|Dodge_.*")


def degrees_between(a, b):
    return 4 * math.degrees(math.asin(min(math.dist(a, b), math.dist(a, [-x for x in b])) / 2))


def seam_kick(path, clip, bone, frames):
    """The bone's acceleration where those frames repeat, over its greatest between them."""
    file = Reference(path)
    clips = [animation["name"] for animation in file.json["animations"]]
    bones = [file.json["nodes"][node]["name"] for node in file.order]
    places = [file.pose(clips.index(clip), frame / 30)["bones"][bones.index(bone)]
              for frame in range(frames)]
    accelerations = [math.hypot(*(a - 2 * b + c for a, b, c in zip(*three)))
                     for three in zip(places[-1:] + places, places, places[1:] + places)]
    return max(accelerations[0], accelerations[-1]) / max(accelerations[1:-1])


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
            result, report = self.bake(name)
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
                                       "--set", "/chains/*/preset=none")
            self.assertEqual([round(time, 5) for time in result["Run"]["Tail_Mid", "rotation"][1]],
                             [round(time, 5) for time in times])
            kicks[loop] = seam_kick(self.folder / "out.glb", "Run", "Tail_Tip", len(times))
        self.assertAlmostEqual(times[0], 1 / 30)
        self.assertAlmostEqual(report["Run"]["loop"]["period"], len(times) / 30, 5)
        self.assertLessEqual(kicks["auto"], 1)
        self.assertGreater(kicks["off"], 3)

    def test_every_take_of_the_game_fbx_files_bakes(self):
        for name, root in (("rat", "Tail1"), ("velociraptor", "Tail1"), ("female_dress", "Neck")):
            path = f"fbx/quaternius_{name}.fbx"
            takes = json.loads(flounce("inspect", ASSETS / path, "--json").stdout)["clips"]
            result, report = self.bake(path, "--chain", root)
            self.assertCountEqual(report, [take["name"] for take in takes])
            for clip, measured in report.items():
                self.assertGreater(measured["keys"], 0)
                self.assertIn((root, "rotation"), result[clip])
