"""Set-up writes one named entry for each garment, and every chain keeps its own settings."""
import json

import support
from python.package import flounce
from setup.entries import one_per_root


class Garments(support.Case):
    def test_an_entry_for_each_garment_moves_as_one_for_each_root_would(self):
        for model, most_lines in (("dancer.glb", 70), ("dancer.vrm", 130)):
            asset = flounce.load(support.FIXTURES / model)
            recipe = flounce.setup(asset)
            written = json.loads(recipe.to_json())
            self.assertCountEqual([entry["name"] for entry in written["chains"]],
                                  ["hair", "skirt", "tail"])
            self.assertLess(recipe.to_json().count("\n"), most_lines)
            apart = one_per_root(written)
            self.assertEqual(len(apart["chains"]), 15)
            poses = []
            for each in (written, apart):
                solver = flounce.Solver(asset.rig, each)
                for step in range(20):
                    pose = asset.rig.rest_pose()
                    solver.step(pose, flounce.Frame(1 / 60, wind=(step / 4, 0, 0)))
                poses.append(bytes(pose))
            self.assertEqual(*poses)
            self.assertNotEqual(poses[0], bytes(asset.rig.rest_pose()))
