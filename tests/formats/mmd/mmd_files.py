"""Writes small PMX and VMD files. Values are as the files have them: left-handed, 8 cm a unit."""
import math
import struct
import zlib

UNIT = 0.08
NO_TURN = (0, 0, 0, 1)
STRAIGHT = (20, 20, 107, 107)


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(part * math.sin(half) / math.hypot(*axis) for part in axis), math.cos(half))


def counted(items):
    return struct.pack("<i", len(items)) + b"".join(items)


def png(rows):
    """Rows of RGBA tuples."""
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    pixels = b"".join(b"\0" + bytes(part for pixel in row for part in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">II5B", len(rows[0]), len(rows), 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))


class Pmx:
    """A model whose parts name each other. Every material is one triangle."""

    def __init__(self, encoding="utf-16-le", index="h"):
        self.encoding, self.index_code = encoding, index
        self.bones, self.materials, self.morphs, self.bodies, self.joints = {}, {}, {}, {}, []

    def bone(self, name, place, parent=None, **more):
        """`turns` and `moves` are (source, share), and `local` measures them in model space.
        `ik` is (effector, iterations, step, links), a link being a name or (name, least, most)."""
        self.bones[name] = {"place": place, "parent": parent, **more}
        return self

    def material(self, name, bone, diffuse=(1, 1, 1, 1), ambient=(0.5, 0.5, 0.5), texture=None,
                 two_sided=False):
        self.materials[name] = (bone, diffuse, ambient, texture, two_sided)
        return self

    def morph(self, name, kind, offsets):
        """A "group" has (morph, weight), "vertex" (index, move) and "bone" (bone, move, turn)."""
        self.morphs[name] = (kind, offsets)
        return self

    def body(self, name, bone, motion, size=(0.5, 1, 0), angles=(0, 0, 0)):
        self.bodies[name] = (bone, motion, size, angles)
        return self

    def joint(self, first, second, least=(-1, -1, -1), most=(1, 1, 1)):
        self.joints.append((first, second, least, most))
        return self

    def text(self, words):
        data = words.encode(self.encoding)
        return struct.pack("<i", len(data)) + data

    def name(self, words):
        return self.text(words) + self.text("")

    def index(self, parts, name):
        return struct.pack("<" + self.index_code, -1 if name is None else list(parts).index(name))

    def ik_bytes(self, effector, iterations, step, links):
        def link(given):
            if isinstance(given, str):
                return self.index(self.bones, given) + b"\0"
            return self.index(self.bones, given[0]) + struct.pack("<B6f", 1, *given[1], *given[2])

        return (self.index(self.bones, effector) + struct.pack("<if", iterations, step)
                + counted([link(given) for given in links]))

    def bone_bytes(self, name, bone):
        bits = {"ik": 0x20, "local": 0x80, "turns": 0x100, "moves": 0x200}
        flags = 0x1e | sum(bit for key, bit in bits.items() if key in bone)
        inherited = bone.get("turns") or bone.get("moves")
        return (self.name(name) + struct.pack("<3f", *bone["place"])
                + self.index(self.bones, bone["parent"])
                + struct.pack("<iH12x", bone.get("layer", 0), flags)
                + (self.index(self.bones, inherited[0]) + struct.pack("<f", inherited[1])
                   if inherited else b"")
                + (self.ik_bytes(*bone["ik"]) if "ik" in bone else b""))

    def morph_bytes(self, name, kind, offsets):
        def offset(target, *values):
            if kind == "group":
                return self.index(self.morphs, target) + struct.pack("<f", *values)
            if kind == "vertex":
                return struct.pack("<H3f", target, *values[0])
            return self.index(self.bones, target) + struct.pack("<7f", *values[0], *values[1])

        return (self.name(name) + bytes([4, ["group", "vertex", "bone"].index(kind)])
                + counted([offset(*given) for given in offsets]))

    def surface_bytes(self):
        textures = sorted({given[3] for given in self.materials.values() if given[3]})
        vertices, materials = [], []
        for name, (bone, diffuse, ambient, texture, two_sided) in self.materials.items():
            x, y, z = self.bones[bone]["place"]
            vertices += [struct.pack("<8fB", x + u, y + v, z, 0, 0, -1, u, v, 0)
                         + self.index(self.bones, bone) + struct.pack("<f", 1)
                         for u, v in ((0, 0), (0, 1), (1, 0))]
            materials.append(self.name(name) + struct.pack("<4f16x3fB20x", *diffuse, *ambient,
                                                           two_sided)
                             + self.index(textures, texture) + self.index(textures, None)
                             + b"\0\1\0" + self.text("") + struct.pack("<i", 3))
        return (counted(vertices) + counted([struct.pack("<H", at) for at in range(len(vertices))])
                + counted([self.text(path) for path in textures]) + counted(materials))

    def physics_bytes(self):
        bodies = [self.name(name) + self.index(self.bones, bone)
                  + struct.pack("<BHB14fB", 1, 0xfffd, 2, *size, *self.bones[bone]["place"],
                                *angles, 1, 0.5, 0.5, 0, 0.5, motion)
                  for name, (bone, motion, size, angles) in self.bodies.items()]
        joints = [self.name("") + b"\0" + self.index(self.bodies, first)
                  + self.index(self.bodies, second)
                  + struct.pack("<3f36x6f24x", *self.bones[self.bodies[second][0]]["place"],
                                *least, *most)
                  for first, second, least, most in self.joints]
        return counted(bodies) + counted(joints)

    def bytes(self):
        sizes = [2] + [struct.calcsize(self.index_code)] * 5
        return (b"PMX " + struct.pack("<f9B", 2, 8, self.encoding == "utf-8", 0, *sizes)
                + self.name("人形") + self.name("") + self.surface_bytes()
                + counted([self.bone_bytes(*item) for item in self.bones.items()])
                + counted([self.morph_bytes(name, *given) for name, given in self.morphs.items()])
                + counted([]) + self.physics_bytes())


class Vmd:
    def __init__(self):
        self.bones, self.morphs, self.cameras, self.switches = [], [], [], []

    @staticmethod
    def name(words, size=15):
        """As MMD writes it: cut anywhere, and with left-over memory after its end."""
        return (words.encode("cp932") + b"\0" + b"\xfd" * size)[:size]

    def bone(self, name, frame, move=(0, 0, 0), rotation=NO_TURN, curves=(STRAIGHT,) * 4,
             physics_switch=None):
        """`curves` are (x1, y1, x2, y2) for the move in X, Y and Z and for the turn."""
        row = bytes(curve[part] for part in range(4) for curve in curves)
        first = row if physics_switch is None else row[:2] + physics_switch + row[4:]
        rest = b"".join(row[shift:] + bytes(shift) for shift in (1, 2, 3))
        self.bones.append(self.name(name) + struct.pack("<I7f", frame, *move, *rotation)
                          + first + rest)
        return self

    def morph(self, name, frame, weight):
        self.morphs.append(self.name(name) + struct.pack("<If", frame, weight))
        return self

    def camera(self, frame):
        self.cameras.append(struct.pack("<I57x", frame))
        return self

    def switch(self, frame, states):
        self.switches.append(struct.pack("<IB", frame, 1) + counted(
            [self.name(name, 20) + bytes([is_on]) for name, is_on in states.items()]))
        return self

    def bytes(self):
        return (b"Vocaloid Motion Data 0002".ljust(30, b"\0") + self.name("人形", 20)
                + b"".join(map(counted, (self.bones, self.morphs, self.cameras, [], [],
                                         self.switches))))


def doll():
    """A trunk, an arm with a twist helper and a sleeve on IK, and a leg on IK with its D bones."""
    knee = ("左ひざ", (-math.pi, 0, 0), (-0.01, 0, 0))
    return (Pmx().bone("センター", (0, 8, 0)).bone("上半身", (0, 13, 0), "センター")
            .bone("左腕", (1, 16, 0), "上半身").bone("左腕捩", (2, 15, 0), "左腕")
            .bone("左ひじ", (3, 14, 0), "左腕捩").bone("左手首", (5, 12, 0), "左ひじ")
            .bone("左腕捩1", (2, 15, 0), "左腕", turns=("左腕捩", 0.5))
            .bone("左腕捩1先", (2, 15, 3), "左腕捩1")
            .bone("左袖", (1, 16, 0), "上半身").bone("左袖先", (3, 14, 0), "左袖")
            .bone("左袖IK", (3, 14, 0), "左ひじ", ik=("左袖先", 15, 1, ["左袖"]))
            .bone("左足D", (1, 11, 0), "下半身", turns=("左足", 1), layer=1)
            .bone("左ひざD", (1, 6, -0.3), "左足D", turns=("左ひざ", 1), layer=1)
            .bone("左足首D", (1, 1, 0), "左ひざD", turns=("左足首", 1), layer=1)
            .bone("下半身", (0, 13, 0), "センター").bone("左足", (1, 11, 0), "下半身")
            .bone("左ひざ", (1, 6, -0.3), "左足").bone("左足首", (1, 1, 0), "左ひざ")
            .bone("左つま先", (1, 0, -2), "左足首")
            .bone("左足ＩＫ", (1, 1, 0), ik=("左足首", 40, 2, [knee, "左足"]))
            .bone("左つま先ＩＫ", (1, 0, -2), "左足ＩＫ", ik=("左つま先", 3, 4, ["左足首"]))
            .material("肌", "左足首D"))
