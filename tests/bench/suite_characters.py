"""Whole characters: the clean-up, a live step beside Bullet and crossings beside Embree.

Gene and Uka, and the clips that all three then play, are among the public test files. Without
those, the idol plays her own.
"""
import json

from bake.clip_files import write_clip_files
from support import ASSETS, FIXTURES, FLOUNCE

IDOL = FIXTURES / "idol.glb"
if ASSETS.is_dir():
    MODELS = [ASSETS / "pmx/gene/gene.pmx", ASSETS / "pmx/uka/uka.pmx", IDOL]
    CLIP_FILE = ASSETS / "clips/quaternius_ual.gltf"
    CLIPS = ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Dance_Loop", "Sword_Attack",
             "Crouch_Fwd_Loop", "Sitting_Idle_Loop", "Roll", "Death01"]
else:
    MODELS, CLIP_FILE, CLIPS = [IDOL], IDOL, ["Walk", "Sit", "Crouch"]


def recipe_of(bench, model):
    path = bench.folder / f"{model.stem}.json"
    if not path.exists():
        bench.usage(FLOUNCE, "setup", model, "--quiet", "-o", path)
    return path


def bake(bench, model, *words):
    """What the command took, and the seconds of clip that it baked."""
    report = bench.folder / "report.json"
    used = bench.usage(FLOUNCE, "bake", model, "--recipe", recipe_of(bench, model), *words, "--fps",
                       30, "--report", report, "--quiet", "-o", bench.folder / "baked.glb")
    return used, sum(clip["duration"] for clip in json.loads(report.read_text())["clips"])


def measure_clean_up(bench):
    words = [word for clip in CLIPS for word in ("--clip", clip)]
    words += ["--clips-from", CLIP_FILE] if CLIP_FILE != IDOL else []
    runs = [bake(bench, model, *words, "--threads", 1) for model in MODELS]
    for model, (used, seconds) in zip(MODELS, runs):
        bench.figure(f"clean_up_{model.stem}", 1000 * used.cpu / (30 * seconds), "ms a frame",
                     at_most=100)
    bench.ratio("clean_up_vs_playback", sum(seconds for _, seconds in runs),
                sum(used.cpu for used, _ in runs), "s", at_least=2)

    clip, = write_clip_files(bench.folder / "long", 1, seconds=60, model=IDOL)
    one, two = (bake(bench, IDOL, "--clips-from", clip, "--clip", clip.stem,
                     "--threads", threads)[0].wall for threads in (1, 2))
    bench.ratio("clean_up_two_threads", one, two, "s", at_least=1.7)


def beside_peer(bench, mode, key, target):
    results = [bench.program("characters", mode, model, recipe_of(bench, model), CLIP_FILE, *CLIPS)
               for model in MODELS]
    for model, result in zip(MODELS, results):
        bench.ratio(f"{key}_{model.stem}", 1e6 * result["peer"], 1e6 * result["ours"], "µs")
    bench.ratio(key, *(1e6 * sum(result[side] for result in results) for side in ("peer", "ours")),
                "µs", at_least=target)
    return results


def measure(bench):
    measure_clean_up(bench)
    for model, result in zip(MODELS, beside_peer(bench, "steps", "character_vs_bullet", 25)):
        for side, name in (("our", "live"), ("peer", "bullet")):
            bench.figure(f"clipping_{name}_{model.stem}", 100 * result[f"{side}_clipping"], "cm")
    results = beside_peer(bench, "crossings", "crossings_vs_embree", 1.5)
    bench.figure("crossings_difference",
                 max(abs(result["our_length"] / result["peer_length"] - 1) for result in results),
                 "of the peer's length", at_most=1e-4)
