"""A VMD on a PMX poses the bones as three.js's MMD player does."""
import json
import math
import random
from pathlib import Path

import support
from formats.mmd.mmd_files import Vmd, doll, turn
from formats.mmd.playing import Case, places

LAST_FRAME = 60


def random_dance(seed, names):
    """Uneven keys in no order, each with curves of its own."""
    chance = random.Random(seed)
    reach = {"センター": ((-2, 2), (-3, -0.5), (-2, 2)), "左足ＩＫ": ((-1, 2), (0, 3), (-2, 2))}
    keys = [(name, frame) for name in names
            for frame in (0, *chance.sample(range(1, LAST_FRAME), 4), LAST_FRAME + 1)]
    chance.shuffle(keys)
    dance = Vmd()
    for name, frame in keys:
        dance.bone(name, frame, [chance.uniform(*span) for span in reach.get(name, [(0, 0)] * 3)],
                   turn([chance.gauss(0, 1) for _ in range(3)], chance.uniform(0, 50)),
                   [[chance.randint(10, 117) for _ in range(4)] for _ in range(4)])
    return dance


@support.needs_node
class Three(Case):
    def check(self, model, seed):
        clip = self.play(model, random_dance(seed, ["センター", "上半身", "下半身", "左腕", "左腕捩",
                                                    "左ひじ", "左足", "左足ＩＫ"]))
        frames = range(LAST_FRAME + 1)
        theirs = json.loads(support.run("node", Path(__file__).with_name("three_mmd.mjs"),
                                        self.folder / "doll.pmx", self.folder / "dance.vmd",
                                        *frames).stdout)
        height = max(place[1] for place in places(clip, 0).values())
        for frame, pose in zip(frames, theirs["poses"], strict=True):
            ours = places(clip, frame)
            gap, name = max((math.dist(ours[name], place), name)
                            for name, place in zip(theirs["names"], pose["bones"], strict=True))
            self.assertLess(gap, 0.002 * height, f"{name} at frame {frame}")

    def test_curves_ik_and_inherited_turns_agree_on_a_doll(self):
        for seed in range(3):
            with self.subTest(seed=seed):
                self.check(doll(), seed)

    def test_they_agree_on_the_robed_dancer(self):
        self.check((support.FIXTURES / "robed" / "robed.pmx").read_bytes(), 3)
