"""A patched file keeps all else, and a converted one is whole."""
import copy
import math

import support
from formats.gltf.gltf_file import Gltf, Maker
from formats.gltf.gltf_reference import Reference
from importer.poses import distance, inspect, plugin_poses, size

GROWING_LISTS = ("accessors", "bufferViews")


def bake(source, output, *chains, more=()):
    words = [word for chain in chains for word in ("--chain", chain)]
    if not chains:
        words = ["--recipe", output.with_name("no chains.json")]
        words[1].write_text("{}")
    return support.flounce("bake", source, "-o", output, "--draft", *words, *more)


def convert(source, output):
    """A bake needs a clip, so a source with none is lent one that holds its last bone still."""
    found, more = inspect(source), ()
    if not any(clip["tracks"] for clip in found["clips"]):
        maker = Maker(*({"name": bone["name"]} for bone in found["bones"]))
        maker.clip("Still", (len(found["bones"]) - 1, "scale", [0], maker.accessor([(1, 1, 1)])))
        more = ("--clips-from", maker.save(output.with_name("still.glb")))
    bake(source, output, more=more)


def tail_rig():
    """A sliding body with a tail, whose middle bone has a matrix."""
    maker = Maker({"name": "Body", "children": [1, 4], "extras": {"note": "é\0\"", "big": 2**60}},
                  {"name": "Tail", "children": [2], "translation": [0, 1, 0]},
                  {"name": "Middle", "children": [3],
                   "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.1, 0, 1]},
                  {"name": "Tip", "translation": [0, -0.1, 0]},
                  {"name": "Arm", "extensions": {"ACME_tag": {"tiny": 1e-300, "third": 1 / 3}}})
    maker.json.update(extensionsUsed=["ACME_tag"], scenes=[{"nodes": [0]}])
    maker.json["asset"]["extras"] = {"artist": "kept"}
    turns = maker.accessor([(0, 0, 0, 1), (0, 0, math.sin(0.2), math.cos(0.2))])
    maker.clip("Slide", (0, "translation", [0.5, 1.5], maker.accessor([(0, 0, 0), (2, 0, 0)])),
               (1, "rotation", [0.5, 1.5], turns))
    maker.json["animations"][0]["channels"].append(
        {"sampler": 1, "target": {"node": 4, "path": "rotation"}})
    maker.clip("Other", (4, "rotation", [0, 1], turns, "STEP"))
    return maker


def tracks(animation):
    return {(channel["target"]["node"], channel["target"]["path"]):
            animation["samplers"][channel["sampler"]] for channel in animation["channels"]}


class Patching(support.Case):
    def check_survival(self, source, output):
        before, after = Gltf(source), Gltf(output)
        old, new = copy.deepcopy(before.json), copy.deepcopy(after.json)
        record = new["asset"]["extras"].pop("flounce")
        self.assertEqual(new["asset"].pop("extras"), old["asset"].pop("extras", {}))
        baked = {clip["animation"]: clip["bones"] for clip in record["clips"]}
        for index, pair in enumerate(zip(old["animations"], new["animations"], strict=True)):
            kept, now = tracks(pair[0]), tracks(pair[1])
            for (node, path), sampler in kept.items():
                if old["nodes"][node].get("name") not in baked.get(index, []) or path == "scale":
                    self.assertEqual(now[node, path], sampler)
            for animation in pair:
                del animation["channels"], animation["samplers"]
        for name in GROWING_LISTS:
            del new[name][len(old[name]):]
        for first, second in zip(old["nodes"], new["nodes"]):
            if "matrix" in first and "matrix" not in second:
                for key in ("matrix", "translation", "rotation", "scale"):
                    first.pop(key, None), second.pop(key, None)
        del old["buffers"], new["buffers"]
        self.assertEqual(new, old)
        self.assertTrue(after.buffers[0].startswith(before.buffers[0]))
        return baked

    def test_all_else_survives_in_glb_gltf_and_vrm(self):
        for source, name in (("dancer.glb", "out.glb"), ("dancer.glb", "OUT.GLTF"),
                             ("dancer.vrm", "out.vrm")):
            source = support.FIXTURES / source
            support.flounce("bake", source, "-o", self.folder / name, "--clip", "Run", "--recipe",
                            support.FIXTURES / "dancer.json", "--set", "/bake/keep_springs=true")
            self.assertEqual(len(self.check_survival(source, self.folder / name)), 1)

    def test_shared_samplers_matrices_extras_and_unknown_chunks(self):
        source = tail_rig().save(self.folder / "rig.glb", b"\4\0\0\0ACMEdata")
        output = self.folder / "out.glb"
        bake(source, output, "Tail", more=("--clip", "Slide"))
        self.assertEqual(self.check_survival(source, output), {0: ["Tail", "Middle"]})
        written = Gltf(output)
        self.assertEqual(written.chunks[2], (b"ACME", b"data"))
        self.assertEqual(written.json["nodes"][2]["translation"], [0, -0.1, 0])
        sampler = tracks(written.json["animations"][0])[2, "rotation"]
        times = written.accessor(sampler["input"])
        self.assertEqual((times[0], times[-1], len(times)), ((0.5,), (1.5,), 31))

    def test_extras_that_strict_json_forbids_do_not_stop_a_bake_and_are_kept(self):
        maker = tail_rig()
        extras = {"id": 2 ** 64 - 1, "limit": float("inf"), "label": "\ud800"}
        mesh = maker.triangle()
        maker.json["nodes"][0]["mesh"] = mesh
        for owner in (maker.json, maker.json["nodes"][0], maker.json["meshes"][mesh]):
            owner["extras"] = extras
        bake(maker.save(self.folder / "rig.glb"), self.folder / "out.glb", "Tail")
        written = Gltf(self.folder / "out.glb").json
        for owner in (written, written["nodes"][0], written["meshes"][mesh]):
            self.assertEqual(owner["extras"], extras)

    def test_linked_files_are_taken_in_unless_the_output_lies_beside_them(self):
        maker = tail_rig()
        picture = Gltf(support.FIXTURES / "dancer.glb").image(0)
        (self.folder / "skin map.png").write_bytes(picture)
        (self.folder / "rig.bin").write_bytes(maker.data)
        maker.json.update(images=[{"uri": "skin%20map.png"}],
                          buffers=[{"uri": "rig.bin", "byteLength": len(maker.data)}] * 2)
        maker.json["accessors"][0]["bufferView"] = maker.add(
            "bufferViews", {**maker.json["bufferViews"][0], "buffer": 1})
        source = self.write_json("rig.gltf", maker.json)
        bake(source, self.folder / "beside.gltf", "Tail")
        self.check_survival(source, self.folder / "beside.gltf")
        for name in ("far/out.gltf", "far/out.glb"):
            bake(source, self.folder / name, "Tail")
            self.assertEqual(Gltf(self.folder / name).image(0), picture)
            self.assertEqual(plugin_poses(self.folder / name),
                             plugin_poses(self.folder / "beside.gltf"))

    @support.needs_node
    def test_the_validator_finds_no_error(self):
        outputs = [self.folder / name for name in ("rig.gltf", "dancer.glb", "converted.glb")]
        bake(tail_rig().save(self.folder / "rig.glb"), outputs[0], "Tail")
        for source, output in zip(("dancer.glb", "dancer.fbx"), outputs[1:]):
            support.flounce("bake", support.FIXTURES / source, "-o", output, "--clip", "Jump",
                            "--recipe", support.FIXTURES / "dancer.json")
        self.assertEqual(support.validator_errors(*outputs), [set()] * 3)


class Converting(support.Case):
    def check(self, source):
        """Returns the converted file, which poses as its source does by the specification."""
        output = self.folder / f"{source.stem}.glb"
        convert(source, output)
        found, reference = inspect(source), Reference(output)
        self.assertEqual([(clip["name"], 0, round(clip["duration"], 4)) for clip in found["clips"]],
                         [(clip["name"], clip["start"], round(clip["duration"], 4))
                          for clip in inspect(output)["clips"] if clip["name"] != "Still"])
        for ours in plugin_poses(source, (0.137, 0.93), most_clips=2):
            expected = reference.pose(ours["clip"], ours["time"])
            by_node = dict(zip(reference.order, expected["bones"]))
            pairs = [(ours["bones"], [by_node[node] for node in range(len(ours["bones"]))]),
                     *zip(ours["meshes"], expected["meshes"], strict=True)]
            for first, second in pairs:
                self.assertLess(distance(first, second), 1e-5 * size(expected))
        return output

    def test_the_dancer_s_fbx_keeps_its_pose_and_texture(self):
        written = Gltf(self.check(support.FIXTURES / "dancer.fbx"))
        self.assertEqual(written.image(0)[:4], b"\x89PNG")

    @support.needs_assets
    @support.needs_node
    def test_every_other_format(self):
        outputs = []
        for source in sorted(support.ASSETS.glob("*/*")):
            if source.suffix in (".fbx", ".dae", ".bvh", ".pmx"):
                with self.subTest(source.name):
                    outputs.append(self.check(source))
        errors = dict(zip(outputs, support.validator_errors(*outputs)))
        self.assertEqual({path.name: found for path, found in errors.items() if found}, {})
