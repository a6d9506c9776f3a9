"""What Blender makes of patched glTF and FBX files."""
import json
import math
from pathlib import Path

import support
from rigging import doll
from rigging.skins import Case, corners, farthest, flounce

EXCHANGE = Path(__file__).with_name("blender_exchange.py")


@support.needs_blender
class Importing(Case):
    def test_blender_finds_the_rest_shape_unchanged_and_the_garments_on_their_bones(self):
        parts = doll.GARMENTS["skirt"][2]() + doll.GARMENTS["rigid cape"][2]()
        paths = [doll.dressed(parts).write(self.folder / "doll.glb"), self.folder / "rigged.glb",
                 self.folder / "doll.fbx", self.folder / "rigged.fbx"]
        support.blender(EXCHANGE, "export", *paths[::2])
        for source, output in (paths[:2], paths[2:]):
            support.flounce("rig", source, "-o", output)
            self.assertLess(farthest(*(corners(flounce.load(path)) for path in (source, output))),
                            1e-5)
        printed = support.blender(EXCHANGE, "read", *paths).stdout
        read = json.loads(printed.split("RESULT")[1].splitlines()[0])
        for before, after in (read[:2], read[2:]):
            for name, points in before["rest"].items():
                for state in ("rest", "posed"):
                    self.assertLess(farthest(points, after[state][name]), 1e-5, (name, state))
                # A turn of 30 degrees moves a hem by 2 sin 15 of its distance from the root.
                moved = farthest(points, after["turned"][name])
                length = {"worn0": 0.53, "worn1": 0.9}.get(name, 0)
                self.assertAlmostEqual(moved, 2 * math.sin(math.radians(15)) * length,
                                       delta=0.1 * length + 1e-5, msg=name)
