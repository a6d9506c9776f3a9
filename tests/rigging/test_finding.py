"""Garments are found by their shape alone, and nothing else ever gets a chain."""
import math
import random

import support
from rigging import doll
from rigging.skins import Case, flounce, new_share, weights


def shares(asset, label):
    """The height of each vertex of the meshes with that label, and its share on new bones."""
    return [(point[1], new_share(row)) for index, mesh in enumerate(asset.meshes)
            if asset.rig.names[mesh.bone].startswith(label)
            for point, row in zip(asset.deform(index).tolist(), weights(asset, mesh))]


def everything(asset):
    return {index: range(len(mesh.positions)) for index, mesh in enumerate(asset.meshes)}


class Finding(Case):
    def assert_found(self, rigged, kind, is_ring):
        asset = rigged.asset
        self.assertEqual({asset.rig.names[bone].split("_")[1] for bone in rigged.bones}, {kind})
        self.assertEqual("a ring" in rigged.explanation, is_ring)
        self.assertEqual(max(share for _, share in shares(asset, "body")), 0)
        worn = shares(asset, "worn")
        self.assertGreater(min(share for y, share in worn if y < min(worn)[0] + 1e-3), 0.99)
        self.assertLess(max(share for y, share in worn if y > max(worn)[0] - 1e-3), 0.5)

    def test_each_garment_is_found_and_swings_from_its_top_to_its_hem(self):
        for name, (kind, is_ring, parts) in doll.GARMENTS.items():
            with self.subTest(name):
                self.assert_found(flounce.rig_garments(self.wearing(parts())), kind, is_ring)

    def test_trousers_sleeves_weapons_and_helmets_get_no_chain(self):
        for name, parts in doll.GEAR.items():
            with self.subTest(name), self.assertRaisesRegex(flounce.NotFoundError, "nothing that"):
                flounce.rig_garments(self.wearing(parts()))

    def test_gear_stays_still_beside_garments(self):
        garments = [part for name in ("skirt", "cape", "ponytail")
                    for part in doll.GARMENTS[name][2]()]
        gear = [part for name in ("trousers", "wide sleeves", "sword at the hip", "hat",
                                  "sword on the back") for part in doll.GEAR[name]()]
        rigged = flounce.rig_garments(self.wearing(garments, under=doll.body() + gear))
        self.assertEqual(max(share for _, share in shares(rigged.asset, "body")), 0)
        for worn in ("worn0", "worn1", "worn2"):
            self.assertGreater(min(shares(rigged.asset, worn))[1], 0.99)

    def test_a_skirt_that_is_welded_to_the_waist_leaves_the_seat_under_it_alone(self):
        skirt = doll.Part(doll.loft([doll.TRUNK[-1], *doll.FLARED[1:]]))
        self.assert_found(flounce.rig_garments(self.wearing([skirt])), "Skirt", True)

    def test_the_hem_of_a_blouse_moves_with_the_skirt_under_it(self):
        blouse = doll.Part(doll.loft([(1.42, 0.18), (1.06, 0.145), (0.95, 0.2)]))
        worn = [doll.Part(doll.loft(doll.FLARED)), blouse]
        asset = flounce.rig_garments(self.wearing(worn)).asset
        self.assertGreater(min(shares(asset, "worn1"))[1], 0.8)
        self.assertEqual(max(share for y, share in shares(asset, "worn1") if y > 1.06), 0)
        self.assertEqual(max(share for _, share in shares(asset, "body")), 0)

    def test_an_arm_that_is_welded_to_hair_is_no_part_of_it(self):
        hair, body = doll.GARMENTS["long hair"][2]()[0], doll.body()
        pairs = ((a, b) for a in hair.points for b in body[4].points)
        on_hair, on_arm = min(pairs, key=lambda pair: math.dist(*pair))
        hair.points[hair.points.index(on_hair)] = on_arm
        body[4].points = [(x, y - 0.5 * max(0, x - on_arm[0]), z) for x, y, z in body[4].points]
        rigged = flounce.rig_garments(self.wearing([hair], under=body))
        self.assert_found(rigged, "HairSheet", False)

    def test_hundreds_of_hair_cards_are_found_with_their_triangles_in_any_order(self):
        cards = doll.hair_cards(400)
        random.Random(1).shuffle(cards.triangles)
        rigged = flounce.rig_garments(self.wearing([cards]))
        self.assert_found(rigged, "HairSheet", False)
        self.assertGreater(min(share for y, share in shares(rigged.asset, "worn") if y < 1.2), 0.5)

    def test_size_and_facing_do_not_matter(self):
        for options in ({"yaw": 130}, {"scale": 100}, {"scale": 0.01, "yaw": 180}):
            with self.subTest(options):
                asset = self.wearing(doll.GARMENTS["cape"][2](), **options)
                self.assertIn("cape: a sheet", flounce.rig_garments(asset).explanation)

    def test_garments_that_have_bones_get_no_more(self):
        for name in ("dancer.glb", "idol.glb", "robed/robed.pmx"):
            asset = flounce.load(support.FIXTURES / name)
            for choice in ({}, {"meshes": "*"}, {"selection": everything(asset)}):
                with self.subTest(name, by=list(choice)), \
                        self.assertRaisesRegex(flounce.NotFoundError, "bones (already|of its own)"):
                    flounce.rig_garments(asset, **choice)

    def test_a_chosen_garment_keeps_its_bones_and_the_rest_of_the_body_is_still_searched(self):
        for name in ("skirt", "cape", "ponytail", "tail"):
            other = "ponytail" if name == "skirt" else "skirt"
            asset = self.wearing(doll.GARMENTS[name][2]() + doll.GARMENTS[other][2]())
            first = flounce.rig_garments(asset, meshes="worn0").asset
            with self.subTest(name):
                with self.assertRaisesRegex(flounce.NotFoundError, 'already, such as "Flounce_'):
                    flounce.rig_garments(first, meshes="worn0")
                second = flounce.rig_garments(first, meshes="*").asset
                for old, new in zip(*(weights(each, each.meshes[-2]) for each in (first, second))):
                    self.assertEqual(old.keys(), new.keys())
                    self.assertLess(max(abs(old[bone] - new[bone]) for bone in old), 1e-6)
                self.assertGreater(min(shares(second, "worn1"))[1], 0.99)

    def test_a_layer_under_a_garment_with_bones_is_left_unless_it_is_chosen(self):
        lining = doll.Part(doll.loft([(y, radius - 0.02) for y, radius in doll.FLARED]))
        asset = self.wearing([doll.Part(doll.loft(doll.FLARED)), lining])
        first = flounce.rig_garments(asset, meshes="worn0")
        for choice in ({}, {"meshes": "*"}):
            with self.subTest(choice), self.assertRaises(flounce.NotFoundError):
                flounce.rig_garments(first.asset, **choice)
        self.assertIn("a ring", flounce.rig_garments(first.asset, meshes="worn1").explanation)

    def test_a_cape_under_hair_that_has_bones_is_still_found(self):
        hair = doll.Part(doll.loft(doll.dome(0.112, 0) + [(1.44, 0.15), (1.3, 0.18), (0.6, 0.26)],
                                   steps=2, depth=1, arc=(110, 250)), doll.on("head"), False)
        asset = self.wearing([hair, *doll.GARMENTS["cape"][2]()])
        first = flounce.rig_garments(asset, meshes="worn0")
        self.assertIn("hair: ", first.explanation)
        self.assertIn("cape: a sheet", flounce.rig_garments(first.asset).explanation)

    def test_a_choice_is_rigged_whatever_its_shape_and_nothing_else_is(self):
        asset = self.wearing([*doll.GEAR["sword at the hip"](), *doll.GARMENTS["cape"][2]()])
        index = [asset.rig.names[mesh.bone] for mesh in asset.meshes].index("worn0")
        for choice in ({"meshes": "w*0"},
                       {"selection": {index: range(len(asset.meshes[index].positions))}}):
            rigged = flounce.rig_garments(asset, **choice).asset
            self.assertGreater(min(shares(rigged, "worn0"))[1], 0.99)
            self.assertEqual(max(share for _, share in shares(rigged, "worn1")), 0)

    def test_a_helmet_stays_still_over_long_hair(self):
        under = doll.body() + doll.GEAR["helmet with a neck guard"]()
        rigged = flounce.rig_garments(self.wearing(doll.GARMENTS["long hair"][2](), under=under))
        self.assert_found(rigged, "HairSheet", False)

    def test_cloth_on_what_is_no_person_gets_a_grid_when_it_is_chosen(self):
        for name, grid in (("skirt", "a ring"), ("flat cape", "a sheet")):
            scene = doll.dressed(doll.GARMENTS[name][2]())
            scene.json["nodes"][0]["rotation"] = doll.turn((0, 1, 0), 90)
            for node in scene.json["nodes"]:
                if "Arm" in node["name"] or "Hand" in node["name"] or "Shoulder" in node["name"]:
                    node.update(name="stub", translation=(0, 0, 0))
            scene.json["meshes"] = scene.json["meshes"][-1:]
            for node in scene.json["nodes"]:
                if node.pop("mesh", None) is not None and node["name"] == "worn0":
                    node["mesh"] = 0
            asset = flounce.load(scene.write(self.folder / "stand.glb"))
            self.assertNotIn("leftUpperArm", flounce.find_bone_map(asset)["character"])
            self.assertIn(grid, flounce.rig_garments(asset, meshes="worn0").explanation)

    def test_a_choice_of_the_whole_body_is_only_searched(self):
        asset = self.wearing(doll.GEAR["backpack"]())
        for choice in ({"meshes": "*"}, {"selection": everything(asset)}):
            with self.assertRaisesRegex(flounce.NotFoundError, "without the body"):
                flounce.rig_garments(asset, **choice)

    def test_a_chosen_limb_still_gets_none(self):
        asset = self.wearing([])
        for limb in ("body2", "body4"):
            with self.subTest(limb), self.assertRaisesRegex(flounce.Error, "an arm or a leg"):
                flounce.rig_garments(asset, meshes=[limb])
