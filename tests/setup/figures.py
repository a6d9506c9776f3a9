"""Made-up characters in the naming habits of common tools. They face +Z, in metres."""
import math
import random

from setup.gltf_scene import (IDENTITY, Scene, add, cross, inverse, minus, mix, product, rotate,
                              times, turn, unit)

# Each part's parent, its place on the left side, and the radius of its flesh.
PARTS = {
    "hips": (None, (0, 0.95, 0), 0.13), "spine": ("hips", (0, 1.08, 0), 0.11),
    "chest": ("spine", (0, 1.25, 0), 0.12), "neck": ("chest", (0, 1.45, 0), 0.04),
    "head": ("neck", (0, 1.52, 0), 0.09), "crown": ("head", (0, 1.72, 0), 0),
    "shoulder": ("chest", (0.04, 1.41, 0), 0.04), "arm": ("shoulder", (0.18, 1.41, 0), 0.045),
    "elbow": ("arm", (0.45, 1.41, 0), 0.035), "hand": ("elbow", (0.7, 1.41, 0), 0.03),
    "finger1": ("hand", (0.78, 1.41, 0), 0.01), "finger2": ("finger1", (0.82, 1.41, 0), 0.01),
    "finger3": ("finger2", (0.85, 1.41, 0), 0),
    "thigh": ("hips", (0.09, 0.9, 0), 0.07), "knee": ("thigh", (0.09, 0.5, 0.01), 0.05),
    "foot": ("knee", (0.09, 0.08, 0), 0.035), "toe": ("foot", (0.09, 0.02, 0.13), 0),
}

# The names of the parts in that order, then of hair, ear, tail, skirt, cape and ribbon.
HABITS = {
    "mixamo": "mixamorig:", "vroid": "J_", "unreal": "", "rigify": "DEF-", "biped": "Bip01 ",
    "mmd": "", "nameless": "",
}
NAMES = {
    "mixamo": "Hips Spine Spine1 Neck Head HeadTop_End {Side}Shoulder {Side}Arm {Side}ForeArm "
              "{Side}Hand {Side}HandIndex1 {Side}HandIndex2 {Side}HandIndex3 {Side}UpLeg "
              "{Side}Leg {Side}Foot {Side}ToeBase "
              "{Side}Hair{n} {Side}Ear{n} Tail{n} Skirt{k}_{n} Cloak{k}_{n} Ribbon{n}",
    "vroid": "Bip_C_Hips Bip_C_Spine Bip_C_Chest Bip_C_Neck Bip_C_Head Bip_C_Head_end "
             "Bip_{S}_Shoulder Bip_{S}_UpperArm Bip_{S}_LowerArm Bip_{S}_Hand Bip_{S}_Index1 "
             "Bip_{S}_Index2 Bip_{S}_Index3 Bip_{S}_UpperLeg Bip_{S}_LowerLeg Bip_{S}_Foot "
             "Bip_{S}_ToeBase Sec_Hair{n}_0{k} Opt_{S}_CatEar{n}_01 Opt_C_FoxTail{n}_01 "
             "Sec_{S}_SkirtSide{n}_0{k} Sec_C_CoatBack{n}_0{k} Sec_C_Ribbon{n}_01",
    "unreal": "pelvis spine_01 spine_02 neck_01 head head_end clavicle_{s} upperarm_{s} "
              "lowerarm_{s} hand_{s} index_01_{s} index_02_{s} index_03_{s} thigh_{s} calf_{s} "
              "foot_{s} ball_{s} ponytail_0{n}_{s} ear_0{n}_{s} tail_0{n} dyn_dress_{k}_0{n} "
              "cape_{k}_0{n} scarf_0{n}",
    "rigify": "spine spine.001 spine.002 spine.004 spine.006 spine.006_end shoulder.{S} "
              "upper_arm.{S} forearm.{S} hand.{S} f_index.01.{S} f_index.02.{S} f_index.03.{S} "
              "thigh.{S} shin.{S} foot.{S} toe.{S} hair.{S}.00{n} ear.{S}.00{n} tail.00{n} "
              "skirt{k}.00{n} cape{k}.00{n} ribbon.00{n}",
    "biped": "Pelvis Spine Spine1 Neck Head HeadNub {S}~Clavicle {S}~UpperArm {S}~Forearm "
             "{S}~Hand {S}~Finger1 {S}~Finger11 {S}~Finger12 {S}~Thigh {S}~Calf {S}~Foot "
             "{S}~Toe0 Ponytail{k}{n} {S}~Ear{n} Tail{n} Robe{k}{n} Mantle{k}{n} Sash{n}",
    "mmd": "センター 上半身 上半身2 首 頭 頭先 {J}肩 {J}腕 {J}ひじ {J}手首 {J}人指１ {J}人指２ "
           "{J}人指３ {J}足 {J}ひざ {J}足首 {J}つま先 "
           "{J}髪{n} {J}ネコ耳{n} しっぽ{n} スカート_{n}_{k} マント{k}_{n} ネクタイ{n}",
    "nameless": " ".join(["Bone.{count:03}"] * 23),
}
KINDS = ["hair", "ear", "tail", "skirt", "cape", "ribbon"]
SIDES = {1: {"Side": "Left", "S": "L", "s": "l", "J": "左"},
         -1: {"Side": "Right", "S": "R", "s": "r", "J": "右"}}
# Numbered out of order, so that only their places can put them in a ring.
SKIRT_ORDER = [3, 7, 0, 5, 1, 6, 2, 4]


class Skeleton:
    def __init__(self):
        self.bones = {}

    def add(self, name, parent, position, radius=0):
        assert name not in self.bones, name
        self.bones[name] = (parent, position, radius)
        return name

    def run(self, names, parent, start, end, radius):
        for index, name in enumerate(names):
            place = mix(start, end, index / (len(names) - 1))
            parent = self.add(name, parent, place, radius if index < len(names) - 1 else 0)
        return names

    def scene(self, skin=True, scale=1, yaw=0, axes_seed=None):
        """With a seed, each bone's axes point a random way."""
        facing = turn((0, 1, 0), yaw)
        places = {name: rotate(facing, times(bone[1], scale)) for name, bone in self.bones.items()}
        draw = random.Random(axes_seed)
        turns = {name: unit([draw.gauss(0, 1) for _ in range(4)]) if axes_seed else IDENTITY
                 for name in self.bones}
        scene = Scene({"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "scene": 0})
        for name, (parent, _, _) in self.bones.items():
            back = inverse(turns.get(parent, IDENTITY))
            index = scene.append("nodes", {
                "name": name, "rotation": product(back, turns[name]),
                "translation": rotate(back, minus(places[name], places.get(parent, (0, 0, 0))))})
            if parent:
                scene.json["nodes"][scene.node(parent)].setdefault("children", []).append(index)
            else:
                scene.json["scenes"][0]["nodes"].append(index)
        if skin:
            self.add_skin(scene, places, turns, scale)
        return scene

    def add_skin(self, scene, places, turns, scale):
        """A tube from each bone that has a radius to its first child."""
        points, joints, triangles, binds = [], [], [], []
        for index, (name, (_, _, radius)) in enumerate(self.bones.items()):
            back = inverse(turns[name])
            binds.append([value for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
                          for value in (*rotate(back, axis), 0)]
                         + [*rotate(back, times(places[name], -1)), 1])
            children = [child for child, bone in self.bones.items() if bone[0] == name]
            if not radius or not children:
                continue
            start, end = places[name], places[children[0]]
            along = unit(minus(end, start))
            side = unit(cross(along, (1, 0, 0) if abs(along[0]) < 0.9 else (0, 1, 0)))
            for corner in range(24):
                first = len(points)
                out = rotate(turn(along, 45 * corner), times(side, radius * scale))
                points.append(add(mix(start, end, corner // 8 / 2), out))
                joints.append((index, 0, 0, 0))
                if corner < 15:
                    triangles += [(first,), (first + 1,), (first + 8,)]
        attributes = {"POSITION": scene.store(points, "VEC3"),
                      "JOINTS_0": scene.store(joints, "VEC4", "H"),
                      "WEIGHTS_0": scene.store([(1, 0, 0, 0)] * len(points), "VEC4")}
        mesh = scene.append("meshes", {"primitives": [
            {"attributes": attributes, "indices": scene.store(triangles, "SCALAR", "H")}]})
        skin = scene.append("skins", {"joints": list(range(len(binds))),
                                      "inverseBindMatrices": scene.store(binds, "MAT4")})
        scene.json["scenes"][0]["nodes"].append(
            scene.append("nodes", {"name": "Hair and body", "mesh": mesh, "skin": skin}))


class Person(Skeleton):
    """`parts` maps (part, side) to a name, and `strands` a kind to the names in each strand."""

    def __init__(self, habit, wears=KINDS, arm_drop=0, leg_scale=1):
        super().__init__()
        self.habit = habit
        self.parts = {}
        self.strands = {}
        for part, (parent, place, radius) in PARTS.items():
            if place[0] > 0.18:
                shoulder = PARTS["arm"][1]
                place = add(shoulder, rotate(turn((0, 0, -1), arm_drop), minus(place, shoulder)))
            height = place[1] + (leg_scale - 1) * min(place[1], 0.9)
            for side in (1, -1) if place[0] else (1,):
                above = self.parts.get((parent, side), self.parts.get((parent, 1)))
                self.parts[part, side] = self.add(self.name(part, side), above,
                                                  (side * place[0], height, place[2]), radius)
        for kind in wears:
            getattr(self, f"add_{kind}")()
        self.add_helpers()

    def name(self, part, side=1, n=0, k=0):
        pattern = NAMES[self.habit].split()[[*PARTS, *KINDS].index(part)].replace("~", " ")
        return HABITS[self.habit] + pattern.format(n=n, k=k, count=len(self.bones) + n,
                                                   **SIDES[side])

    def strand(self, kind, parent, start, end, count, radius, side=1, k=0):
        names = [self.name(kind, side, n, k) for n in range(1, count + 1)]
        self.strands.setdefault(kind, []).append(self.run(names, parent, start, end, radius))

    def add_hair(self):
        for side in SIDES:
            self.strand("hair", self.parts["head", 1], (side * 0.08, 1.66, -0.05),
                        (side * 0.14, 1.15, -0.2), 5, 0.025, side, 1 + side)

    def add_ear(self):
        for side in SIDES:
            self.strand("ear", self.parts["head", 1], (side * 0.06, 1.7, 0),
                        (side * 0.1, 1.88, 0), 3, 0.02, side)

    def add_tail(self):
        self.strand("tail", self.parts["hips", 1], (0, 0.97, -0.12), (0, 0.8, -0.7), 6, 0.03)

    def add_skirt(self):
        for k, place in enumerate(SKIRT_ORDER):
            x, z = math.sin(place * math.pi / 4), math.cos(place * math.pi / 4)
            side = 1 if x >= 0 else -1
            parent = self.parts[("thigh", side) if self.habit == "vroid" else ("hips", 1)]
            self.strand("skirt", parent, (0.16 * x, 0.97, 0.14 * z), (0.3 * x, 0.6, 0.28 * z), 4,
                        0.01, side, k)

    def add_cape(self):
        for k, x in enumerate((0, -1, 1)):
            self.strand("cape", self.parts["chest", 1], (0.1 * x, 1.4, -0.12),
                        (0.2 * x, 0.65, -0.4), 5, 0.01, k=k)

    def add_ribbon(self):
        self.strand("ribbon", self.parts["chest", 1], (0, 1.4, 0.12), (0, 1.15, 0.17), 3, 0.01)

    def add_helpers(self):
        """The bones that each tool adds, none of which may swing."""
        for side, words in SIDES.items():
            foot, knee = (self.bones[self.parts[part, side]][1] for part in ("foot", "knee"))
            arm = self.parts["arm", side]
            if self.habit == "unreal":
                self.run([f"upperarm_twist_0{n}_{words['s']}" for n in (1, 2, 3)], arm,
                         (side * 0.2, 1.41, 0), (side * 0.42, 1.41, 0), 0.04)
                self.run([f"ik_foot_root_{words['s']}", f"ik_foot_{words['s']}"], None, (0, 0, 0),
                         foot, 0)
            if self.habit == "mmd":
                self.run([words["J"] + name for name in ("足D", "ひざD", "足首D")],
                         self.parts["hips", 1], self.bones[self.parts["thigh", side]][1], foot,
                         0.06)
                self.run([words["J"] + name for name in ("髪ＩＫ", "髪ＩＫ先")],
                         self.parts["head", 1], (side * 0.14, 1.15, -0.2), knee, 0)
            if self.habit == "rigify":
                for prefix in ("ORG-", "MCH-", ""):
                    self.run([f"{prefix}hair.{words['S']}.00{n}" for n in (1, 2, 3)],
                             self.parts["head", 1], (0, 1.66, -0.05), (0, 1.15, -0.2), 0)

    def roots(self, *kinds):
        return {names[0] for kind in kinds or self.strands for names in self.strands[kind]}


def beast(tail=(0, 0.5, -1.1), back="joint", leg="joint"):
    """A four-legged creature whose tail ends at `tail`. Returns it and that tail's root."""
    body = Skeleton()

    def run(word, count, *rest):
        return body.run([f"{word}{len(body.bones) + n}" for n in range(count)], *rest)

    spine = run(back, 7, None, (0, 0.6, -0.4), (0, 0.8, 0.8), 0.12)
    for parent, z in ((spine[0], -0.4), (spine[3], 0.2)):
        for x in (0.1, -0.1):
            run(leg, 4, parent, (x, 0.55, z), (x, 0, z - 0.1), 0.04)
    return body, tail and run(back, 5, spine[0], (0, 0.62, -0.55), tail, 0.03)[0]
