"""The idol lowers an arm until her hand is in her skirt, and holds it there."""
import math

import support
from bake.clip_files import editable
from formats.gltf.gltf_file import Gltf
from python.package import flounce

IDOL = support.FIXTURES / "idol.glb"


def covered_share(path):
    """Of her left hand, as seen from her left."""
    file = Gltf(path)
    primitive, = file.json["meshes"][0]["primitives"]
    joints, weights = (file.accessor(primitive["attributes"][name])
                       for name in ("JOINTS_0", "WEIGHTS_0"))
    names = [file.json["nodes"][joint]["name"] for joint in file.json["skins"][0]["joints"]]
    bones = [names[max(zip(shares, row))[1]] for row, shares in zip(joints, weights)]
    corners = [index for index, in file.accessor(primitive["indices"])]
    points = flounce.load(path).deform(0, "Rest").tolist()
    skirt = [[points[index] for index in face] for face in zip(*[iter(corners)] * 3)
             if bones[face[0]].startswith("Skirt") and points[face[0]][0] > 0]

    def covers(face, x, y, z):
        turns = {(a[1] - y) * (b[2] - z) > (a[2] - z) * (b[1] - y)
                 for a, b in zip(face, face[1:] + face[:1])}
        return len(turns) == 1 and sum(corner[0] for corner in face) / 3 > x

    hand = [point for point, bone in zip(points, bones) if bone == "Hand_L"][::4]
    return sum(any(covers(face, *point) for face in skirt) for point in hand) / len(hand)


class Skirt(support.Case):
    def bake(self, *words):
        maker = editable(IDOL)
        names = [node["name"] for node in maker.json["nodes"]]
        half = math.radians(84) / 2
        turn = maker.accessor([(0, 0, -math.sin(half), math.cos(half))] * 2)
        maker.clip("Rest", (names.index("UpperArm_L"), "rotation", [0, 0.1], turn))
        roots = [name for name in names if name.startswith("Skirt") and name.endswith("_0")]
        recipe = self.write_json("recipe.json", {"chains": [{"root": root} for root in roots]})
        support.flounce("bake", maker.save(self.folder / "in.glb"), "--clip", "Rest", "--recipe",
                        recipe, *words, "-o", self.folder / "out.glb")
        return self.folder / "out.glb"

    def test_the_clean_up_presses_it_under_the_hand_rather_than_lift_it_over(self):
        self.assertGreater(covered_share(self.bake("--draft")), 0.6)
        self.assertLess(covered_share(self.bake()), 0.25)
