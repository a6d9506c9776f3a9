"""With any one value of its JSON wrong, a file bakes or is refused, and nothing crashes."""
import copy

import support
from formats.gltf.test_gltf_writing import tail_rig

WRONG_VALUES = (-1, 3, 2**31 - 1, "text", [], {}, None)


def places(value, path=()):
    members = (value.items() if isinstance(value, dict)
               else enumerate(value[:2]) if isinstance(value, list) else ())
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


def skinned_rig():
    maker = tail_rig()
    maker.triangle(JOINTS_0=maker.accessor([(0, 1, 0, 0)] * 3, "B"),
                   WEIGHTS_0=maker.accessor([(0.5, 0.5, 0, 0)] * 3))
    maker.json["meshes"][0]["primitives"][0].update(
        indices=maker.accessor([0, 1, 2], "H"), material=0,
        targets=[{"POSITION": maker.accessor([(0, 0, 1)] * 3)}])
    maker.json["nodes"][0].update(mesh=0, skin=maker.add("skins", {"joints": [1, 2]}), weights=[1])
    maker.json["asset"]["extras"]["flounce"] = {"clips": [{"animation": 0, "bones": ["Arm"]}]}
    maker.json.update(
        images=[{"bufferView": 0, "mimeType": "image/png"}], samplers=[{"wrapS": 33071}],
        textures=[{"source": 0, "sampler": 0}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
    return maker


class Damage(support.Case):
    def test_each_value_in_turn(self):
        maker = skinned_rig()
        sound = maker.json
        statuses = set()
        for *path, last in places(sound):
            for wrong in WRONG_VALUES:
                maker.json = owner = copy.deepcopy(sound)
                for key in path:
                    owner = owner[key]
                owner[last] = wrong
                result = support.flounce("bake", maker.save(self.folder / "damaged.glb"), "--chain",
                                         "Tail", "-o", self.folder / "out.glb", status=None)
                statuses.add(result.returncode)
                with self.subTest(path=(*path, last), wrong=wrong):
                    self.assertIn(result.returncode, (0, 1))
                    self.assertNotRegex(result.stderr,
                                        "crashed|out of memory|importer failed|Sanitizer")
        self.assertEqual(statuses, {0, 1})
