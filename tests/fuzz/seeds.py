"""Makes the small, sound inputs that each target starts from, beside those kept in inputs/."""
import base64
import json
import struct
import subprocess
import zlib
from pathlib import Path

import support
from formats.fbx.fbx_records import CODES, File
from formats.gltf.gltf_file import Gltf, Maker
from formats.mmd.mmd_files import Vmd, doll, turn
from importer.other_formats import BVH, pmx, textured_dae

KEPT = Path(__file__).with_name("inputs")
BLOB_VERSION = "blob-4"
EXTENDED = "VRMC_springBone_extended_collider"
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


def character():
    maker = Maker({"name": "Hips", "children": [1, 4], "translation": [0, 1, 0]},
                  {"name": "Tail", "children": [2], "rotation": [0, 0, 0.6, 0.8]},
                  {"name": "Middle", "children": [3], "matrix": IDENTITY[:12] + [0, -0.1, 0, 1]},
                  {"name": "Tip", "translation": [0, -0.1, 0], "scale": [1, 2, 1]},
                  {"name": "Hair", "children": [5], "translation": [0.1, 0.2, 0]},
                  {"name": "Lock", "translation": [0, -0.1, 0]})
    maker.json["scenes"] = [{"nodes": [0]}]
    maker.clip("Slide", (0, "translation", [0, 0.1], maker.accessor([(0, 1, 0), (0.1, 1, 0)])))
    return maker


def skinned_character():
    maker = character()
    mesh = maker.triangle(JOINTS_0=maker.accessor([(0, 1, 0, 0)] * 3, "B"),
                          WEIGHTS_0=maker.accessor([(128, 127, 0, 0)] * 3, "B", normalized=True),
                          TEXCOORD_0=maker.accessor([(0, 0), (1, 0), (0, 1)]))
    skin = maker.add("skins", {"joints": [0, 2],
                               "inverseBindMatrices": maker.accessor([IDENTITY] * 2)})
    maker.json["nodes"][0].update(mesh=mesh, skin=skin)
    return maker


def dressed_character():
    """With a morph target in a sparse accessor, a material and each kind of key."""
    maker = skinned_character()
    offsets = maker.add("accessors", {"count": 3, "type": "VEC3", "componentType": 5126, "sparse": {
        "count": 1, "indices": {"bufferView": maker.view(b"\1"), "componentType": 5121},
        "values": {"bufferView": maker.view(struct.pack("<3f", 0, 0, 1))}}})
    mesh = maker.json["meshes"][0]
    mesh.update(weights=[0.5], extras={"targetNames": ["Smile"]})
    mesh["primitives"][0].update(indices=maker.accessor([0, 1, 2], "H"), material=0, mode=4,
                                 targets=[{"POSITION": offsets}])
    maker.json["bufferViews"][2]["byteStride"] = 4
    maker.json["asset"]["extras"] = {"flounce": {"clips": [{"animation": 0, "bones": ["Hair"]}]}}
    texture = {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"rotation": 1}}}
    maker.json.update(
        images=[{"bufferView": 0, "mimeType": "image/png"}, {"uri": "maps\\a%20b.png"}],
        samplers=[{"wrapS": 33071}], textures=[{"source": 0, "sampler": 0}, {"source": 1}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": texture}, "alphaMode": "MASK",
                    "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1]}])
    turns = maker.accessor([(0, 0, 0, 32767)] * 3, "h", normalized=True)
    maker.clip("Other", (1, "rotation", [0], turns, "CUBICSPLINE"),
               (0, "weights", [0, 1], maker.accessor([0, 1]), "STEP"))
    return maker


def as_text(maker):
    uri = "data:application/octet-stream;base64," + base64.b64encode(maker.data).decode()
    return compact({**maker.json, "buffers": [{"byteLength": len(maker.data), "uri": uri}]})


def compact(value):
    return json.dumps(value, separators=(",", ":")).encode()


def avatars():
    """The dancer's springs on the small character, in both versions of VRM, and her skeleton."""
    dancer = Gltf(support.FIXTURES / "dancer.vrm").json
    joint = dancer["extensions"]["VRMC_springBone"]["springs"][0]["joints"][0]
    ball = {"offset": [0, 0, 0.1], "radius": 0.1}
    legacy = {"boneGroups": [{**joint, "stiffiness": 1, "gravityDir": {"x": 0, "y": -1, "z": 0},
                              "center": -1, "bones": [1, 4], "colliderGroups": [0]}],
              "colliderGroups": [{"node": 0, "colliders": [ball]}]}
    modern = {"springs": [{"joints": [{**joint, "node": node} for node in nodes], "center": 0,
                           "colliderGroups": [0]} for nodes in ((1, 2, 3), (4, 5))],
              "colliderGroups": [{"name": "body", "colliders": [0, 1]}],
              "colliders": [{"node": 0, "shape": {"capsule": {**ball, "tail": [0, 1, 0]}}},
                            {"node": 4, "shape": {"sphere": ball}, "extensions": {
                                EXTENDED: {"shape": {"plane": {"normal": [0, 1, 0]}}}}}]}
    old_map = {"humanBones": [{"bone": "hips", "node": 0}]}
    for extensions in ({"VRM": {"secondaryAnimation": legacy, "humanoid": old_map}},
                       {"VRMC_springBone": modern}, {}):
        maker = character() if extensions else skinned_character()
        maker.json["extensions"] = extensions
        yield as_text(maker)
    humanoid = dancer["extensions"]["VRMC_vrm"]["humanoid"]
    kept = sorted({0, *(bone["node"] for bone in humanoid["humanBones"].values())})
    maker = Maker(*({"translation": [round(x, 2) for x in node.get("translation", (0, 0, 0))],
                     "children": [kept.index(i) for i in node.get("children", []) if i in kept]}
                    for node in (dancer["nodes"][i] for i in kept)))
    bones = {name: {"node": kept.index(bone["node"])}
             for name, bone in humanoid["humanBones"].items()}
    maker.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}
    maker.clip("Rise", (1, "translation", [0, 0.1], maker.accessor([(0, 1, 0), (0, 1.1, 0)])))
    yield as_text(maker)


def binary_value(name, value):
    if isinstance(value, tuple):
        code = {"KeyTime": "l", "KeyValueFloat": "f", "Vertices": "d", "Weights": "d",
                "FullWeights": "d", "KeyAttrDataFloat": "f"}.get(name, "i")
        packing = "i" if name == "KeyAttrDataFloat" else code.replace("l", "q")
        data = struct.pack(f"<{len(value)}{packing}", *value)
        packed = name == "KeyValueFloat"
        data = zlib.compress(data) if packed else data
        return code.encode() + struct.pack("<3I", len(value), packed, len(data)) + data
    if isinstance(value, str):
        text = "\0\1".join(reversed(value.split("::"))).encode()
        return b"S" + struct.pack("<I", len(text)) + text
    is_id = name == "C" or name.startswith(("Model", "Geometry", "Deformer", "Anim", "Constraint"))
    code = "D" if value % 1 else "L" if is_id or value >= 2**31 else "I"
    return code.encode() + struct.pack("<" + CODES[code], value)


def binary_block(records, start, header):
    block = b""
    for name, values, children in records:
        data = b"".join(binary_value(name, value) for value in values)
        end = start + len(block) + header.size + len(name) + len(data)
        inner = binary_block(children, end, header) if children else b""
        block += (header.pack(end + len(inner), len(values), len(data), len(name)) + name.encode()
                  + data + inner)
    return block + bytes(header.size)


def binary_fbx(path, version):
    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
    header = struct.Struct("<3QB" if version >= 7500 else "<3IB")
    return head + binary_block(File(path).records, len(head), header) + bytes(176)


def small_effects():
    for path in sorted((support.FIXTURES / "effects").glob("*.json")):
        recipe = json.loads(path.read_text())
        for effect in recipe["effects"]:
            effect.update(count=40, start=0, **({"bone": "Tail"} if "bone" in effect else {}))
            effect.pop("picture", None)  # a seed is one file
        yield compact({"effects": recipe["effects"], "preview": recipe.get("preview", {}),
                       "colliders": [{"shape": "plane", "name": "ground"}]})


def mmd_model():
    return (doll().morph("あ", "vertex", [(0, (0, 1, 0))])
            .morph("肩", "bone", [("左腕", (0, 0, 0), turn((0, 0, 1), 40))])
            .morph("組", "group", [("あ", 0.5), ("肩", 1)])
            .body("腕", "左腕", 0).body("袖", "左袖", 1).joint("腕", "袖").bytes())


def mmd_motion():
    return (Vmd().bone("センター", 0).bone("センター", 4, (0, -3, 0), turn((0, 1, 0), 30))
            .morph("組", 2, 1).camera(0).switch(3, {"左足ＩＫ": False}).bytes())


def constrained_character():
    maker = character()
    for node, constraint in ((1, {"aim": {"source": 4, "aimAxis": "NegativeY"}}),
                             (4, {"roll": {"source": 2, "rollAxis": "X", "weight": 0.5}})):
        maker.json["nodes"][node]["extensions"] = {
            "VRMC_node_constraint": {"constraint": constraint}}
    return maker


def blob_of(importer, model):
    return subprocess.check_output([importer, BLOB_VERSION, "model"], input=model)


def write(folder, importer):
    """Writes the sound files, and each target's seeds in a folder of its name."""
    skinned_character().save(folder / "character.glb")
    dressed = dressed_character().save(folder / "dressed.glb").read_bytes()
    (folder / "model.pmx").write_bytes(mmd_model())
    (folder / "motion.vmd").write_bytes(mmd_motion())
    takes = KEPT / "fbx/takes.fbx"
    seeds = {
        "blob": [blob_of(importer, model)
                 for model in (dressed, takes.read_bytes(), mmd_model(), mmd_motion(), b"glTF")],
        "fbx": [binary_fbx(takes, version) for version in (7400, 7500)],
        "bone_map": [compact({"character": {"root": None, "hips": "#0"}, "clip": [{"hips": "#1"}],
                              "bones": {"#1": "#2", "#0": None}, "follow": {"#2": "#0"}})],
        "gltf": [dressed, as_text(character()), as_text(dressed_character()),
                 as_text(constrained_character()),
                 (support.ROOT / "tests/formats/gltf/packed/khr.glb").read_bytes()],
        "json": [compact({"a": [{"b": [1.5, -2, "é\0\""]}, [{}], 1e-300], "c": None, "d": True})],
        "manifest": ['{"model": "a.glb", /**/ "output": "b.glb",}'.encode("utf-16")],
        "pmx": [pmx([("頭", (0, 10, 0), -1), ("髪", (1, 20, 5), 0)]), BVH.encode(),
                textured_dae("skin.png").encode(), mmd_model(), mmd_motion()],
        "recipe": [*small_effects(), '{"chains": [{"root": "Tail"}]}'.encode("utf-16")],
        "state": [bytes(4096)],
        "vrm": list(avatars()),
    }
    for target, inputs in seeds.items():
        (folder / target).mkdir(exist_ok=True)
        for index, data in enumerate(inputs):
            (folder / target / f"seed-{index}").write_bytes(data)
    return list(seeds)
