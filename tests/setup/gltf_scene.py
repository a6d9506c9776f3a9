"""A small glTF reader and writer with its own maths, so that the tests share none with Flounce."""
import bisect
import json
import math
import struct

IDENTITY = (0, 0, 0, 1)
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def add(a, b):
    return tuple(x + y for x, y in zip(a, b))


def times(a, factor):
    return tuple(x * factor for x in a)


def minus(a, b):
    return add(a, times(b, -1))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a):
    return times(a, 1 / math.hypot(*a))


def mix(a, b, share):
    return add(a, times(minus(b, a), share))


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*times(unit(axis), math.sin(half)), math.cos(half))


def inverse(q):
    return (-q[0], -q[1], -q[2], q[3])


def product(a, b):
    vector = add(add(times(b[:3], a[3]), times(a[:3], b[3])), cross(a, b))
    return (*vector, a[3] * b[3] - dot(a[:3], b[:3]))


def rotate(q, v):
    return product(product(q, (*v, 0)), inverse(q))[:3]


def degrees_between(a, b):
    return math.degrees(math.atan2(math.hypot(*cross(a, b)), dot(a, b)))


class Scene:
    def __init__(self, document, binary=b""):
        self.json = document
        self.binary = binary

    @classmethod
    def read(cls, path):
        data = path.read_bytes()
        if data[:4] != b"glTF":
            document = json.loads(data)
            return cls(document, (path.parent / document["buffers"][0]["uri"]).read_bytes())
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        return cls(json.loads(data[20:end]), data[end + 8:])

    def write(self, path):
        self.binary += bytes(-len(self.binary) % 4)
        chunks = b""
        if self.binary:
            self.json["buffers"] = [{"byteLength": len(self.binary)}]
            chunks = struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + chunks
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path

    def append(self, key, item):
        self.json.setdefault(key, []).append(item)
        return len(self.json[key]) - 1

    def store(self, rows, kind, code="f"):
        self.binary += bytes(-len(self.binary) % 4)
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view = self.append("bufferViews", {"buffer": 0, "byteOffset": len(self.binary),
                                           "byteLength": len(data)})
        self.binary += data
        return self.append("accessors", {
            "bufferView": view, "count": len(rows), "type": kind,
            "componentType": 5126 if code == "f" else 5123,
            "min": [min(column) for column in zip(*rows)],
            "max": [max(column) for column in zip(*rows)]})

    def rows(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        width = WIDTHS[accessor["type"]]
        data = self.binary[start:start + 4 * width * accessor["count"]]
        return list(struct.iter_unpack(f"<{width}f", data))

    def node(self, name):
        return [node.get("name") for node in self.json["nodes"]].index(name)

    def animate(self, name, seconds, fps, tracks):
        """`tracks` maps a node's name and a path to a function of time."""
        moments = [key / fps for key in range(round(seconds * fps) + 1)]
        keys = self.store([(moment,) for moment in moments], "SCALAR")
        clip = {"name": name, "channels": [], "samplers": []}
        for (node, path), value in tracks.items():
            clip["channels"].append({"sampler": len(clip["samplers"]),
                                     "target": {"node": self.node(node), "path": path}})
            values = self.store([value(moment) for moment in moments],
                                "VEC4" if path == "rotation" else "VEC3")
            clip["samplers"].append({"input": keys, "output": values})
        self.append("animations", clip)

    def clip_names(self):
        return [clip.get("name") for clip in self.json.get("animations", [])]

    def sample(self, sampler, time):
        moments = [row[0] for row in self.rows(sampler["input"])]
        values = self.rows(sampler["output"])
        after = bisect.bisect(moments, time)
        if after in (0, len(moments)):
            return values[-1 if after else 0]
        a, b = values[after - 1:after + 1]
        share = (time - moments[after - 1]) / (moments[after] - moments[after - 1])
        if len(a) != 4:
            return mix(a, b, share)
        return unit(mix(a, times(b, math.copysign(1, dot(a, b))), share))

    def pose(self, clip=None, time=0):
        """Each node's position and rotation in the scene, by name. Scales must be uniform."""
        nodes = [dict(node) for node in self.json["nodes"]]
        if clip:
            animation = self.json["animations"][self.clip_names().index(clip)]
            for channel in animation["channels"]:
                value = self.sample(animation["samplers"][channel["sampler"]], time)
                nodes[channel["target"]["node"]][channel["target"]["path"]] = value
        placed = {}
        waiting = [(root, (0, 0, 0), IDENTITY, 1) for root in self.json["scenes"][0]["nodes"]]
        for index, position, rotation, scale in waiting:
            node = nodes[index]
            position = add(position, rotate(rotation, times(node.get("translation", (0, 0, 0)),
                                                            scale)))
            rotation = product(rotation, node.get("rotation", IDENTITY))
            scale *= node.get("scale", [1])[0]
            placed[node.get("name")] = (position, rotation)
            waiting += [(child, position, rotation, scale) for child in node.get("children", [])]
        return placed
