"""The stress set: seeded recipes, each with clips at several speeds, and how their bakes do."""
import functools
import json
import random
from dataclasses import dataclass

from jiggle.stress import floor, motions, recipes
from jiggle.stress.skeleton import Skeleton
from support import FIXTURES, run

# One seed has too few failures to tell a rate of 1% from one of half that.
SEEDS = (1, 2, 3)
RECIPES = 64  # for each seed
UPRIGHT_CLIPS = 9  # for each recipe, beside one lying clip
FIXTURE_CLIPS = ("Dance", "Run", "Spin", "Jump", "Idle")
SPEEDS = (0.7, 1, 1.3, 1.6)


@dataclass
class Bake:
    recipe: int
    clip: str
    lying: bool
    report: dict  # the clip's part of the quality report

    @property
    def failed_checks(self):
        return {name: check for name, check in self.report.items()
                if isinstance(check, dict) and check.get("passed") is False}


def case(number, seed):
    """Whether recipe `number` is for the robed dancer, the recipe, and its (motion, speed)s.

    The first few are the demo at each bend limit, with its own clips at their own speed.
    """
    chance = random.Random(1000 * seed + number)
    is_demo = number < len(recipes.BEND_LIMITS)
    robed = not is_demo and number % 2 == 1
    recipe = (recipes.demo_recipe(recipes.BEND_LIMITS[number]) if is_demo
              else recipes.random_recipe(chance, robed))
    clips = [(name, 1) for name in FIXTURE_CLIPS] if is_demo else []
    names = [*motions.UPRIGHT] if is_demo else [*motions.UPRIGHT, *FIXTURE_CLIPS[:-1]]
    names = chance.sample(names, UPRIGHT_CLIPS - len(clips))
    names.append(list(motions.LYING)[(number + number // len(motions.LYING)) % len(motions.LYING)])
    return robed, recipe, clips + [(name, chance.choice(SPEEDS)) for name in names]


class StressSet:
    """Makes the cases in `folder`, as NN.glb and NN.json, and bakes them with `flounce`."""

    def __init__(self, flounce, folder, seed=1):
        self.flounce, self.folder, self.seed = flounce, folder, seed
        self.dancer = Skeleton(FIXTURES / "dancer.glb")
        converted = folder / "robed.glb"
        run(flounce, "bake", FIXTURES / "robed/robed.fbx", "--clips-from",
            FIXTURES / "robed/run.fbx", "--chain", "Tail_0", "--animation-only", "--force", "-o",
            converted)
        self.robed = Skeleton(converted)

    @functools.cache
    def _poses(self, name, speed):
        if name in FIXTURE_CLIPS:
            return self.dancer.clip(name, speed)
        return motions.poses_of((motions.UPRIGHT | motions.LYING)[name], speed, self.dancer)

    @functools.cache
    def _heights(self, skeleton, name, speed, points):
        return floor.heights_over_hips(skeleton, self._poses(name, speed), points)

    def _clip(self, skeleton, recipe, name, speed):
        if name in FIXTURE_CLIPS:
            return self._poses(name, speed)
        supports = floor.supports(recipe)
        heights = self._heights(skeleton, name, speed, tuple(one[:2] for one in supports))
        return floor.grounded(self._poses(name, speed), heights, [one[2] for one in supports])

    def bake(self, number, wanted=lambda name: True, options=()):
        """Bakes the clips of one recipe whose motions are `wanted`."""
        robed, recipe, clips = case(number, self.seed)
        skeleton = self.robed if robed else self.dancer
        clips = {f"{name} {speed}": self._clip(skeleton, recipe, name, speed)
                 for name, speed in clips if wanted(name)}
        if not clips:
            return []
        stem = self.folder / f"{number:02}"
        skeleton.save(stem.with_suffix(".glb"), clips)
        stem.with_suffix(".json").write_text(json.dumps(recipe, indent=1))
        run(self.flounce, "bake", f"{stem}.glb", "--recipe", f"{stem}.json", "--threads", 1,
            "--report", f"{stem}_report.json", "--force", "-o", f"{stem}_baked.glb", *options)
        report = json.loads(stem.with_name(f"{stem.name}_report.json").read_text())
        return [Bake(number, clip["name"], clip["name"].split()[0] in motions.LYING, clip)
                for clip in report["clips"]]
