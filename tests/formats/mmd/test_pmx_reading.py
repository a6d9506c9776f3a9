"""A PMX file's bones, materials and physics, as the written GLB has them."""
import math

import support
from formats.gltf.gltf_file import Gltf
from formats.mmd.mmd_files import UNIT, Pmx, doll, png
from formats.mmd.playing import Case, flounce


class Reading(Case):
    def convert(self, model):
        output = self.folder / "doll.glb"
        flounce.bake(flounce.load(self.save("doll.pmx", model)), {}, []).write(output)
        return Gltf(output).json

    def test_bones_are_listed_depth_first_after_the_holder_of_the_meshes(self):
        for encoding, index in (("utf-16-le", "b"), ("utf-8", "h"), ("utf-16-le", "i")):
            model = (Pmx(encoding, index).bone("子", (0, 2, 0), "親").bone("他", (0, 0, 0))
                     .bone("親", (0, 1, 0)).bone("弟", (0, 3, 0), "親").bone("孫", (0, 4, 0), "子"))
            rig = flounce.load(self.save("doll.pmx", model)).rig
            self.assertEqual(list(zip(rig.names, rig.parents, strict=True)),
                             [("人形_mesh", -1), ("他", -1), ("親", -1), ("子", 2), ("孫", 3), ("弟", 2)])

    def test_a_ring_of_parents_is_opened(self):
        model = Pmx().bone("甲", (0, 1, 0), "乙").bone("乙", (0, 2, 0), "甲")
        result = support.flounce("inspect", self.save("ring.pmx", model))
        self.assertIn('"甲" form a ring', result.stderr)

    def test_alpha_hides_cuts_out_or_blends(self):
        for name, alphas in (("solid", (255, 255)), ("holes", (0, 255)), ("soft", (0, 100))):
            self.save(name + ".png", png([[(9, 9, 9, alpha) for alpha in alphas]] * 2))
        model = (Pmx().bone("頭", (0, 0, 0)).material("肌", "頭", texture="solid.png")
                 .material("髪", "頭", texture="holes.png", two_sided=True)
                 .material("頬", "頭", texture="soft.png").material("硝子", "頭", (1, 1, 1, 0.5))
                 .material("仮面", "頭", (1, 1, 1, 0), texture="solid.png"))
        found = [(it.get("alphaMode", "OPAQUE"), it["pbrMetallicRoughness"]["baseColorFactor"][3],
                  it.get("doubleSided", False)) for it in self.convert(model)["materials"]]
        self.assertEqual(found, [("OPAQUE", 1, False), ("MASK", 1, True), ("BLEND", 1, False),
                                 ("BLEND", 0.5, False), ("MASK", 0, False)])

    def test_the_colour_is_ambient_plus_lit_diffuse_in_linear_light(self):
        model = Pmx().bone("頭", (0, 0, 0)).material("肌", "頭", (1, 0.5, 0, 1), (0.5, 0.2, 0))
        (material,) = self.convert(model)["materials"]
        self.assert_near(material["pbrMetallicRoughness"]["baseColorFactor"], (1, 0.21404, 0, 1))

    def test_triangles_face_the_way_of_their_normals(self):
        asset = flounce.load(self.save("doll.pmx", Pmx().bone("頭", (0, 0, 0)).material("肌", "頭")))
        (mesh,) = asset.meshes
        points = mesh.positions.cast("B").cast("f")
        a, b, c = (points[3 * at:3 * at + 3] for at in mesh.indices.cast("B").cast("I"))
        self.assertGreater((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 0)
        self.assertEqual(mesh.normals.cast("B").cast("f")[2], 1)

    def test_bodies_and_joints_are_right_handed_and_in_metres(self):
        model = (Pmx().bone("頭", (0, 9, 0)).bone("髪", (1, 8, 2), "頭").body("頭", "頭", 0)
                 .body("髪", "髪", 1, (0.5, 2, 0), (math.pi / 2, math.pi / 2, 0))
                 .joint("頭", "髪", (-0.1, -0.2, -0.3), (1, 2, 3)).joint("髪", "髪"))
        kept = self.convert(model)["asset"]["extras"]["flounce"]["mmd"]
        body, (joint,) = kept["bodies"][1], kept["joints"]
        self.assertEqual([body[key] for key in ("bone", "shape", "motion", "group", "meets")],
                         [2, 2, 1, 1, 0xfffd])
        self.assert_near(body["size"] + body["position"],
                         [part * UNIT for part in (0.5, 2, 0, 1, 8, -2)])
        # In the file, the turn about X takes Y to Z, and the one about Y takes that to X.
        x, y, z, w = body["rotation"]
        self.assert_near((2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
                         (1, 0, 0))
        self.assert_near(joint["least_turn"] + joint["most_turn"], (-1, -2, -0.3, 0.1, 0.2, 3))

    def test_a_file_cut_anywhere_is_refused(self):
        whole = doll().morph("あ", "vertex", [(0, (0, 1, 0))]).body("腕", "左腕", 0).bytes()
        for size in range(4, len(whole), 53):
            with self.subTest(size), self.assertRaisesRegex(flounce.Error, "cut off"):
                flounce.load(self.save("cut.pmx", whole[:size]))

    @support.needs_node
    def test_the_validator_accepts_the_converted_robed_dancer(self):
        self.convert((support.FIXTURES / "robed" / "robed.pmx").read_bytes())
        self.assertEqual(support.validator_errors(self.folder / "doll.glb"), [set()])
