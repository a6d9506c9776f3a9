"""`flounce rig`, and the files that it writes."""
import json
import math

import support
from rigging import doll
from rigging.skins import BONELESS, Case, corners, farthest, flounce, new_share, weights
from setup.gltf_scene import Scene


def rig(source, output, *words, **options):
    return support.flounce("rig", source, "-o", output, *words, **options).stderr


def view_bytes(scene, view):
    start = view.get("byteOffset", 0)
    return scene.binary[start:start + view["byteLength"]]


class Command(Case):
    def test_a_gltf_keeps_all_but_its_weights_and_still_plays(self):
        output = self.folder / "rigged.glb"
        self.assertIn("skirt: a ring of", rig(BONELESS, output))
        old, new = Scene.read(BONELESS), Scene.read(output)
        patched = {"asset", "nodes", "skins", "meshes", "buffers", "bufferViews"}
        for key in old.json.keys() - patched:
            kept = new.json[key][:len(old.json[key])] if key == "accessors" else new.json[key]
            self.assertEqual(kept, old.json[key], key)
        for views in zip(old.json["bufferViews"], new.json["bufferViews"]):
            self.assertEqual(*map(view_bytes, (old, new), views))
        before, after = flounce.load(BONELESS), flounce.load(output)
        self.assertLess(farthest(corners(before), corners(after)), 1e-5)
        self.assertLess(farthest(corners(before, "Run", 0.2), corners(after, "Run", 0.2)), 0.01)

    def test_the_dancer_comes_back_to_within_3_cm_of_her_own_baked_motion(self):
        rig(BONELESS, self.folder / "rigged.glb")
        baked = []
        for source in (support.FIXTURES / "dancer.glb", self.folder / "rigged.glb"):
            support.flounce("bake", source, "--clip", "Dance", "--draft",
                            "-o", self.folder / "b.glb")
            baked.append(flounce.load(self.folder / "b.glb"))
        loose = [vertex for vertex, row in enumerate(weights(baked[0], baked[0].meshes[0]))
                 if any(name.startswith(("Hair", "Skirt", "Tail")) for name in row)][::5]

        def mean_distance(other):
            pairs = [[asset.deform(0, "Dance", frame / 30).tolist() for asset in (baked[0], other)]
                     for frame in range(0, 120, 7)]
            return sum(math.dist(hers[vertex], its[vertex]) for hers, its in pairs
                       for vertex in loose) / len(pairs) / len(loose)

        self.assertLess(mean_distance(baked[1]), 0.03)
        self.assertGreater(mean_distance(flounce.load(BONELESS)), 0.05)

    def test_set_up_links_a_skirt_in_a_ring_and_a_cape_or_loose_hair_in_a_sheet(self):
        asset = self.wearing([doll.GARMENTS[name][2]()[0]
                              for name in ("skirt", "cape", "long hair")])
        rigged = flounce.rig_garments(asset).asset
        links = flounce.setup(rigged.rig).to_dict()["links"]
        roots = [name for name in rigged.rig.names
                 if name.startswith("Flounce") and name[-1] == "0"]
        self.assertEqual({(link["chains"][0].split("_")[1], link.get("ring", False))
                          for link in links},
                         {("Skirt", True), ("Cape", False), ("HairSheet", False)})
        self.assertCountEqual([root for link in links for root in link["chains"]], roots)

    @support.needs_node
    def test_a_rigid_cape_becomes_skinned_and_its_other_instance_stays_rigid(self):
        scene = doll.dressed(doll.GARMENTS["rigid cape"][2]() + doll.GARMENTS["skirt"][2]())
        cape = scene.json["nodes"][scene.node("worn0")]
        scene.json["scenes"][0]["nodes"].append(scene.append("nodes", {
            "name": "spare", "mesh": cape["mesh"], "translation": [3, 0, 0]}))
        source, output = scene.write(self.folder / "doll.glb"), self.folder / "rigged.gltf"
        self.assertIn("worn0 (which was rigid)", rig(source, output))
        after = flounce.load(output)
        skinned = {after.rig.names[mesh.bone]: mesh.joint_bones is not None
                   for mesh in after.meshes}
        self.assertEqual((skinned["worn0"], skinned["spare"]), (True, False))
        self.assertLess(farthest(corners(flounce.load(source)), corners(after)), 1e-5)
        rig(BONELESS, self.folder / "dancer.glb")
        self.assertEqual(support.validator_errors(output, self.folder / "dancer.glb"), [set()] * 2)

    def test_a_rigid_cape_is_bound_with_the_body_and_keeps_its_normals_and_morphs(self):
        scene = doll.dressed(doll.GARMENTS["rigid cape"][2]())
        node = scene.json["nodes"][scene.node("worn0")]
        mesh = scene.json["meshes"][node["mesh"]]
        attributes = mesh["primitives"][0]["attributes"]
        points = [(-z / 2, y / 2, x / 2) for x, y, z in scene.rows(attributes["POSITION"])]
        node.update(rotation=doll.turn((0, 1, 0), 90), scale=[2, 2, 2])
        along_x = scene.store([(1, 0, 0)] * len(points), "VEC3")
        attributes.update(POSITION=scene.store(points, "VEC3"), NORMAL=along_x)
        mesh["primitives"][0]["targets"] = [{"POSITION": along_x}]
        source, output = scene.write(self.folder / "doll.glb"), self.folder / "rigged.glb"
        rig(source, output)
        self.assertLess(farthest(*(corners(flounce.load(path)) for path in (source, output))), 1e-5)
        new = Scene.read(output)
        primitive = new.json["meshes"][node["mesh"]]["primitives"][0]
        for accessor, expected in (
                (primitive["attributes"]["POSITION"], doll.GARMENTS["rigid cape"][2]()[0].points),
                (primitive["attributes"]["NORMAL"], [(0, 0, -1)] * len(points)),
                (primitive["targets"][0]["POSITION"], [(0, 0, -2)] * len(points))):
            self.assertLess(farthest(new.rows(accessor), expected), 1e-5)

    def test_a_vrm_keeps_its_springs_and_set_up_adds_the_new_chains_to_them(self):
        scene = Scene.read(BONELESS)
        avatar = Scene.read(support.FIXTURES / "dancer.vrm").json
        scene.json["extensionsUsed"] = ["VRMC_vrm", "VRMC_springBone"]
        scene.json["extensions"] = extensions = {
            "VRMC_vrm": {key: avatar["extensions"]["VRMC_vrm"][key]
                         for key in ("specVersion", "meta", "humanoid")},
            "VRMC_springBone": {"specVersion": "1.0", "springs": [
                {"joints": [{"node": scene.node(name)} for name in ("Foot_L", "Toes_L")]}]}}
        output = self.folder / "rigged.vrm"
        rig(scene.write(self.folder / "avatar.vrm"), output, "--bones", "14")
        self.assertEqual(Scene.read(output).json["extensions"], extensions)
        chains = json.loads(support.flounce("setup", output).stdout)["chains"]
        self.assertEqual([(chain["name"], chain["root"]) for chain in chains],
                         [("other", "Foot_L"), ("hair", "Flounce_Hair_00_0"),
                          ("skirt", "Flounce_Skirt_00_0"), ("tail", "Flounce_Tail_00_0")])

    def test_a_character_can_be_rigged_in_steps(self):
        scene = doll.dressed(doll.GARMENTS["coat tails"][2]())
        rig(scene.write(self.folder / "0.glb"), self.folder / "1.glb", "--mesh", "worn0")
        rig(self.folder / "1.glb", self.folder / "2.glb")
        asset = flounce.load(self.folder / "2.glb")
        self.assertEqual(len(set(asset.rig.names)), len(asset.rig))
        for mesh in asset.meshes[-2:]:
            self.assertGreater(max(map(new_share, weights(asset, mesh))), 0.99)
        first = flounce.load(self.folder / "1.glb").rig
        roots = [name for name in asset.rig.names if name[-2:] == "_0" and name not in first.names]
        recipe = flounce.setup(asset.rig, roots=roots, base=flounce.setup(first)).to_dict()
        self.assertEqual([chain["name"] for chain in recipe["chains"]], ["skirt", "skirt_2"])

    def test_it_replaces_only_its_own_output(self):
        source, output = self.folder / "own.glb", self.folder / "rigged.glb"
        source.write_bytes(BONELESS.read_bytes())
        self.assertIn("that it is made from", rig(source, source, "--force", status=1))
        self.assertIn("would be lost", rig(BONELESS, source, status=1))
        self.assertEqual(source.read_bytes(), BONELESS.read_bytes())
        rig(source, output)
        rig(source, output, "--bones", "20")
        self.assertIn("would be lost", support.flounce(
            "bake", support.FIXTURES / "idol.glb", "--chain", "Hair_L_0", "-o", output,
            status=1).stderr)

    def test_the_bytes_are_the_same_on_any_processor(self):
        rig(BONELESS, self.folder / "a.glb", "--isa", "scalar", "--threads", "1")
        rig(BONELESS, self.folder / "b.glb", "--threads", "3")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.glb", "b.glb")))

    def test_each_refusal_says_why(self):
        statue = doll.dressed([])
        statue.json["nodes"] = [{"mesh": 0}]
        statue.json["scenes"] = [{"nodes": [0]}]
        del statue.json["skins"]
        skirted = doll.dressed(doll.GARMENTS["skirt"][2]()).write(self.folder / "skirted.glb")
        for source, words, cause in (
                (statue.write(self.folder / "statue.glb"), (), "has no skin"),
                (support.FIXTURES / "robed/run.fbx", (), "has no mesh"),
                (doll.dressed([]).write(self.folder / "bare.glb"), (), "nothing that hangs loose"),
                (BONELESS, ("--mesh", "Dancr"), 'did you mean "Dancer"'),
                (BONELESS, ("--material", "Silk"), 'no material "Silk"'),
                (skirted, ("--bones", "7"), "allow at least 8")):
            self.assertIn(cause, rig(source, self.folder / "out.glb", *words, status=1))
        self.assertIn("end the name in .glb", rig(skirted, self.folder / "out.fbx", status=1))
        self.assertEqual(list(self.folder.glob("out.*")), [])

    def test_a_bake_with_nothing_to_swing_offers_it(self):
        result = support.flounce("bake", BONELESS, "-o", self.folder / "out.glb", status=1)
        self.assertIn("`flounce rig ", result.stderr)
