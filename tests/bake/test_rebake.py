"""Baking a baked file gives what baking the original gives, or is refused."""
import json

import support
from formats.gltf.gltf_file import Gltf
from formats.gltf.test_gltf_writing import tail_rig

DANCER = support.FIXTURES / "dancer.glb"


def keys(path):
    """(clip, node, path) -> (times, values), read without the plugin."""
    file = Gltf(path)
    return {(animation["name"], file.json["nodes"][channel["target"]["node"]]["name"],
             channel["target"]["path"]): (file.accessor(sampler["input"]),
                                          file.accessor(sampler["output"]))
            for animation in file.json["animations"] for channel in animation["channels"]
            for sampler in [animation["samplers"][channel["sampler"]]]}


def clip_names(path):
    return [animation["name"] for animation in Gltf(path).json["animations"]]


class Rebaking(support.Case):
    def bake(self, source, name, *words):
        self.result = support.flounce("bake", source, "-o", self.folder / name, *words)
        return self.folder / name

    def rig(self, name="rig.glb"):
        return tail_rig().save(self.folder / name)

    def edited(self, source, name, edit):
        """A copy of a .gltf file, as another tool might leave it."""
        document = json.loads(source.read_text())
        edit(document)
        return self.write_json(name, document)

    def assert_same_keys(self, first, second, tolerance=1e-4):
        first, second = keys(first), keys(second)
        self.assertEqual(first.keys(), second.keys())
        for track, (times, values) in first.items():
            self.assertEqual(times, second[track][0], track)
            self.assertLessEqual(max(abs(a - b) for pair in zip(values, second[track][1])
                                     for a, b in zip(*pair)), tolerance, track)


class SameResult(Rebaking):
    def test_a_patched_file_comes_back_byte_for_byte_with_automatic_set_up(self):
        once = self.bake(DANCER, "once.glb")
        self.assertEqual(self.bake(once, "twice.glb").read_bytes(), once.read_bytes())

    def test_new_settings_start_from_the_keys_of_the_artist(self):
        source, words = self.rig(), ("--chain", "Tail")
        other = self.bake(source, "other.glb", *words, "--fps", 7, "--set", "/chains/0/damping=0.9")
        self.assertEqual(self.bake(other, "again.glb", *words).read_bytes(),
                         self.bake(source, "direct.glb", *words).read_bytes())

    def test_a_converted_file(self):
        words = ("--clip", "Jump", "--recipe", support.FIXTURES / "dancer.json")
        once = self.bake(support.FIXTURES / "dancer.fbx", "once.glb", *words)
        self.assert_same_keys(self.bake(once, "twice.glb", *words), once)

    def test_an_added_clip_and_a_baked_file_as_the_source_of_clips(self):
        still = tail_rig()
        del still.json["animations"]
        character, words = still.save(self.folder / "still.glb"), ("--chain", "Tail")
        once = self.bake(character, "once.glb", *words, "--clips-from", self.rig())
        self.assert_same_keys(self.bake(once, "twice.glb", *words), once)
        self.assert_same_keys(self.bake(character, "lent.glb", *words, "--clips-from", once), once)

    def test_a_clip_starts_from_the_original_of_another(self):
        words = ("--chain", "Tail", "--set", "/bake/start_from=Slide")
        once = self.bake(self.rig(), "once.glb", *words)
        self.assert_same_keys(self.bake(once, "twice.glb", *words, "--clip", "Other"), once, 0)

    def test_baking_one_clip_again_and_again_keeps_the_size(self):
        path = self.bake(self.rig(), "0.glb", "--chain", "Tail")
        first = Gltf(path)
        for number, clip in enumerate(("Slide", "Other", "Slide"), 1):
            path = self.bake(path, f"{number}.glb", "--chain", "Tail", "--clip", clip)
        self.assertEqual(len(Gltf(path).buffers[0]), len(first.buffers[0]))
        self.assertEqual(len(Gltf(path).json["accessors"]), len(first.json["accessors"]))
        self.assert_same_keys(path, first.path, 0)


class OtherBones(Rebaking):
    def test_bones_that_are_left_out_keep_their_keys_and_their_originals(self):
        run = ("--clip", "Run")
        tail = self.bake(DANCER, "tail.glb", "--chain", "Tail_0", *run)
        hair = self.bake(tail, "hair.glb", "--chain", "Hair_L_0", *run)
        track = ("Run", "Tail_2", "rotation")
        self.assertEqual(keys(hair)[track], keys(tail)[track])
        self.assert_same_keys(self.bake(hair, "again.glb", "--chain", "Tail_0", *run), hair, 0)

    def test_bones_at_weight_0_keep_their_keys(self):
        source = self.rig()
        for path in (source, self.bake(source, "once.glb", "--chain", "Tail")):
            idle = self.bake(path, "idle.glb", "--chain", "Tail", "--set", "/chains/0/weight=0")
            self.assert_same_keys(idle, path, 0)


class LostOriginals(Rebaking):
    def baked(self):
        return self.bake(self.rig(), "once.gltf", "--chain", "Tail")

    def assert_refused(self, *words):
        output = self.folder / "refused.glb"
        message = support.flounce("bake", *words, "--chain", "Tail", "-o", output, status=1).stderr
        self.assertIn("bake from the original file", message)
        self.assertFalse(output.exists())

    def test_a_record_without_originals_is_refused_but_previewed_as_baked(self):
        def forget(document):
            for record in document["asset"]["extras"]["flounce"]["clips"]:
                del record["originals"], record["fps"]
        old = self.edited(self.baked(), "old.gltf", forget)
        self.assert_refused(old)
        self.assert_refused(self.rig(), "--clips-from", old)
        idle = self.bake(old, "idle.glb", "--chain", "Tail", "--set", "/chains/0/weight=0")
        self.assert_refused(idle)
        self.assertEqual(self.picture(old, 1), self.picture(old, 0))

    def picture(self, path, weight, *words):
        output = self.folder / f"{path.stem}_{weight}.png"
        support.flounce("preview", path, "--chain", "Tail", "--set", f"/chains/0/weight={weight}",
                        "--clip", "Slide", "--size", "160x120", "-o", output, *words)
        return output.read_bytes()

    def test_a_preview_of_a_baked_file_is_that_of_the_original(self):
        self.assertEqual(self.picture(self.baked(), 1, "--compare"),
                         self.picture(self.rig(), 1, "--compare"))

    def test_a_tool_that_drops_unused_samplers_is_noticed(self):
        def drop(document):
            for animation in document["animations"]:
                used = [animation["samplers"][entry["sampler"]] for entry in animation["channels"]]
                animation["samplers"] = used
                for index, entry in enumerate(animation["channels"]):
                    entry["sampler"] = index
        self.assert_refused(self.edited(self.baked(), "pruned.gltf", drop))

    def test_a_tool_that_reorders_animations_loses_nothing(self):
        once = self.baked()
        turned = self.edited(once, "turned.gltf", lambda document: document["animations"].reverse())
        self.assert_same_keys(self.bake(turned, "twice.glb", "--chain", "Tail"), once, 0)


class Names(Rebaking):
    def test_the_baked_clip_gets_the_name_and_the_own_clip_stays(self):
        source, words = self.rig(), ("--chain", "Tail", "--clip", "Slide")
        once = self.bake(source, "once.glb", *words, "--clips-from", self.rig("clips.glb"))
        self.assertIn('"Slide (original)"', self.result.stderr)
        self.assertEqual(clip_names(once), ["Slide (original)", "Other", "Slide"])
        direct = keys(self.bake(source, "direct.glb", *words))
        for bone in "Tail", "Middle":
            _, turns = keys(once)["Slide", bone, "rotation"]
            self.assertEqual(turns, direct["Slide", bone, "rotation"][1])
        self.assertEqual(keys(once)["Slide (original)", "Tail", "rotation"],
                         keys(source)["Slide", "Tail", "rotation"])
        twice = self.bake(once, "twice.glb", *words, "--clips-from", self.folder / "clips.glb")
        self.assertEqual(twice.read_bytes(), once.read_bytes())

    def test_namesakes_in_the_source_are_numbered(self):
        maker = tail_rig()
        first = maker.json["animations"][0]
        maker.json["animations"] += [first, {**first, "name": "Slide 2"}]
        output = self.bake(maker.save(self.folder / "rig.glb"), "out.glb", "--chain", "Tail")
        self.assertEqual(clip_names(output), ["Slide", "Other", "Slide 3", "Slide 2"])
