"""What the tests of `flounce fit` share."""
import json
import math
import random

import support
from python.package import flounce


def places(clip, bones):
    return [place[3][:3] for frame in range(round(clip.duration * clip.fps) + 1)
            for bone, place in enumerate(clip.rig.matrices(clip.sample(frame / clip.fps)).tolist())
            if bone in bones]


def share_of_swing(found, wanted, still):
    """Takes three lists of places."""
    return math.sqrt(sum(math.dist(*pair) ** 2 for pair in zip(found, wanted, strict=True))
                     / sum(math.dist(*pair) ** 2 for pair in zip(still, wanted, strict=True)))


class FitCase(support.Case):
    def recover(self, model, clip, recipe, seed, each="preset"):
        """Bakes with a damping and stiffness drawn at random for each preset or name, and fits
        `recipe` to it. Returns the error that is stated, and that of a bake of the written recipe.
        """
        dice, drawn = random.Random(seed), {}
        secret = {**recipe, "chains": [{**chain, **drawn.setdefault(chain.get(each), {
            "damping": round(dice.uniform(0.1, 0.35), 2),
            "stiffness": round(dice.uniform(0.04, 0.2), 3)})} for chain in recipe["chains"]]}
        shot, fitted = self.folder / f"shot{seed}.glb", self.folder / f"fitted{seed}.json"
        support.flounce("bake", model, "--clip", clip, "-o", shot,
                        "--recipe", self.write_json("secret.json", secret))
        report = json.loads(support.flounce(
            "fit", shot, "--clip", clip, "--json", "-o", fitted,
            "--recipe", self.write_json("start.json", recipe)).stdout)
        self.assertGreater(report["error_before"], 0.1)
        character = flounce.load(model)
        chains = flounce.Recipe(fitted).bone_chains(character.rig)
        bones = {bone for bone, chain in enumerate(chains) if chain >= 0}
        return report["error"], share_of_swing(*(places(one, bones) for one in (
            flounce.bake(character, fitted, clip)[0].clip, flounce.load(shot).clip(clip),
            character.clip(clip))))
