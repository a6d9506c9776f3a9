"""The new bones and weights."""
import math

from rigging import doll
from rigging.skins import BONELESS, Case, corners, farthest, flounce, new_share, weights


def difference(first, second):
    """The share of a vertex's weight that is on other bones than its neighbour's."""
    return sum(abs(first.get(name, 0) - second.get(name, 0)) for name in {*first, *second}) / 2


class Weights(Case):
    def rigged_rows(self, part, **options):
        asset = flounce.rig_garments(self.wearing([part]), **options).asset
        mesh = next(mesh for mesh in asset.meshes if asset.rig.names[mesh.bone] == "worn0")
        return mesh, weights(asset, mesh)

    def test_any_budget_is_kept_and_the_rest_shape_with_it(self):
        dancer = flounce.load(BONELESS)
        before = corners(dancer)
        for budget in (2, 9, 20, 48, 200):
            with self.subTest(budget):
                rigged = flounce.rig_garments(dancer, bones=budget)
                self.assertTrue(budget / 2 < len(rigged.bones) <= budget)
                self.assertEqual("left out" in rigged.explanation, budget < 14)
                self.assertLess(farthest(before, corners(rigged.asset)), 1e-5)

    def test_a_coarse_garment_gets_no_more_bones_than_it_has_vertices(self):
        for name in ("coarse skirt", "flat cape"):
            part = doll.GARMENTS[name][2]()[0]
            count = len(part.points)
            rigged = flounce.rig_garments(self.wearing([part.split()]), bones=1024)
            self.assertTrue(count / 2 < len(rigged.bones) <= count, name)

    def test_a_vertex_has_at_most_four_weights_and_they_sum_to_one(self):
        _, rows = self.rigged_rows(doll.Part(doll.loft(doll.FLARED, steps=12, around=40)))
        self.assertEqual(max(map(len, rows)), 4)
        self.assertLess(max(abs(sum(row.values()) - 1) for row in rows), 1e-6)

    def test_weights_fade_in_with_no_step(self):
        """No edge is longer than 2 cm, and a bone is 12 cm long or more."""
        part = doll.Part(doll.loft(doll.FLARED, steps=30, around=120))
        mesh, rows = self.rigged_rows(part)
        edges = [(rows[a], rows[b]) for a, b, _ in mesh.indices.tolist()]
        self.assertLess(max(abs(new_share(a) - new_share(b)) for a, b in edges), 0.15)
        self.assertLess(max(difference(a, b) for a, b in edges), 0.25)
        self.assertEqual((min(map(new_share, rows)), round(max(map(new_share, rows)), 5)), (0, 1))

    def test_the_two_faces_of_a_thick_skirt_have_like_weights(self):
        mesh, rows = self.rigged_rows(doll.GARMENTS["thick skirt"][2]()[0])
        points = mesh.positions.tolist()
        pairs = [(rows[a], rows[b]) for a in range(len(points)) for b in range(a)
                 if math.dist(points[a], points[b]) < 0.0151 and points[a][1] == points[b][1]]
        self.assertGreaterEqual(len(pairs), 9 * 16)
        self.assertLess(max(difference(*pair) for pair in pairs), 0.1)

    def test_the_sides_of_a_split_seam_have_the_same_weights(self):
        mesh, rows = self.rigged_rows(doll.Part(doll.loft(doll.FLARED)).split())
        by_place = {}
        for point, row in zip(mesh.positions.tolist(), rows):
            self.assertEqual(by_place.setdefault(tuple(point), row), row)

    def test_joints_lie_on_the_cloth(self):
        rigged = flounce.rig_garments(self.wearing([doll.Part(doll.loft(
            [(1.05, 0.2), (0.55, 0.35)], around=48, depth=1))]))
        matrices = rigged.asset.rig.matrices(rigged.asset.rig.rest_pose())
        for bone in rigged.bones:
            x, y, z = (matrices[bone, 3, axis] for axis in range(3))
            self.assertAlmostEqual(math.hypot(x, z), 0.2 + 0.3 * (1.05 - y), delta=0.01)

    def test_a_character_that_is_saved_in_a_stride_is_rigged_as_it_was_bound(self):
        scene = doll.dressed(doll.GARMENTS["skirt"][2]())
        standing = flounce.rig_garments(flounce.load(scene.write(self.folder / "a.glb"))).asset
        scene.json["nodes"][scene.node(doll.bone("thigh"))]["rotation"] = doll.turn((1, 0, 0), -70)
        striding = flounce.rig_garments(flounce.load(scene.write(self.folder / "b.glb")))
        self.assertIn("bind pose", striding.explanation)
        for rows in zip(*(weights(asset, asset.meshes[-1])
                          for asset in (standing, striding.asset))):
            self.assertLess(difference(*rows), 0.02)
        hems = (asset.deform(len(asset.meshes) - 1).tolist()[-16:]
                for asset in (standing, striding.asset))
        self.assertLess(farthest(*hems), 1e-5)
