"""Runs the stress set on any build. From tests/: python3 -m jiggle.stress FLOUNCE [options]."""
import argparse
import collections
import tempfile
from pathlib import Path

from jiggle.stress import cases, motions


def describe(name, check):
    value = check["value"]
    size = f"{1000 * value:.1f} mm" if name.startswith("penetration") else f"{value:.3g}"
    parts = [check[key] for key in ("bone", "linked_bone", "collider_name") if key in check]
    return f"{name} {size} at frame {check.get('frame')} ({', '.join(parts)})"


def share(bakes):
    failed = sum(not bake.report["passed"] for bake in bakes)
    return f"{failed} of {len(bakes)} ({100 * failed / max(len(bakes), 1):.1f}%)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flounce", type=Path, help="the program to measure")
    parser.add_argument("--recipes", type=int, nargs="+", metavar="N", help="only these recipes")
    parser.add_argument("--first", type=int, default=cases.RECIPES, metavar="N",
                        help="only the first N recipes")
    parser.add_argument("--motions", nargs="+", metavar="NAME",
                        help='only these motions; "lying" is all that end or start on the floor')
    parser.add_argument("--seed", type=int, default=1, help="another set of the same kind")
    parser.add_argument("--set", action="append", default=[], metavar="/POINTER=VALUE",
                        help="change a setting of every recipe")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="leave each NN.glb, NN.json, NN_baked.glb and NN_report.json here")
    parser.add_argument("--quiet", action="store_true", help="do not list the failing bakes")
    asked = parser.parse_args()

    def wanted(name):
        return (not asked.motions or name in asked.motions
                or ("lying" in asked.motions and name in motions.LYING))

    with tempfile.TemporaryDirectory(prefix="flounce-stress-") as temporary:
        folder = asked.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        stress = cases.StressSet(asked.flounce, folder, asked.seed)
        options = [word for setting in asked.set for word in ("--set", setting)]
        bakes = [bake for number in asked.recipes or range(asked.first)
                 for bake in stress.bake(number, wanted, options)]
    for bake in [] if asked.quiet else bakes:
        if checks := bake.failed_checks:
            print(f'{bake.recipe:02} "{bake.clip}":',
                  "; ".join(describe(*check) for check in checks.items()))
    by_check = collections.Counter(name for bake in bakes for name in bake.failed_checks)
    by_motion = collections.Counter(bake.clip.split()[0] for bake in bakes if bake.failed_checks)
    for title, counts in ("By check", by_check), ("By motion", by_motion):
        print(f"{title}:", ", ".join(f"{name} {count}" for name, count in counts.most_common()))
    print(f"Failed: {share(bakes)}; lying: {share([bake for bake in bakes if bake.lying])}")


if __name__ == "__main__":
    main()
