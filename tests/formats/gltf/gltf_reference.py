"""Poses a glTF file as its specification says, in plain double precision."""
import bisect
import functools
import itertools
import math

from formats.gltf.gltf_file import Gltf

IDENTITY = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
TRIANGLES_SHOWN = 24


def multiply(a, b):
    return [sum(a[4 * k + row] * b[4 * column + k] for k in range(4))
            for column in range(4) for row in range(4)]


def move(matrix, point):
    return [sum(matrix[4 * k + row] * point[k] for k in range(3)) + matrix[12 + row]
            for row in range(3)]


def mix(*terms):
    return [sum(share * row[i] for share, row in terms) for i in range(len(terms[0][1]))]


def unit(row):
    return mix((1 / math.hypot(*row), row))


def slerp(a, b, t):
    a, b = unit(a), unit(b)
    dot = sum(x * y for x, y in zip(a, b))
    angle = math.acos(min(abs(dot), 1))
    if angle < 1e-7:
        return a
    return mix((math.sin((1 - t) * angle), a), (math.copysign(math.sin(t * angle), dot), b))


def local_matrix(node):
    if "matrix" in node:
        return node["matrix"]
    x, y, z, w = unit(node.get("rotation", (0, 0, 0, 1)))
    axes = [(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0)]
    scaled = [value * size for axis, size in zip(axes, node.get("scale", (1, 1, 1)))
              for value in axis]
    return [*scaled, *node.get("translation", (0, 0, 0)), 1]


class Reference:
    def __init__(self, path):
        self.file = Gltf(path)
        self.json = self.file.json
        self.rows = functools.cache(self.file.accessor)
        nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(nodes)
                        for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in self.parents]
        scenes = self.json.get("scenes") or [{"nodes": roots}]
        self.shown = list(self._walk(scenes[self.json.get("scene", 0)]["nodes"]))
        self.order = list(dict.fromkeys([*self.shown, *self._walk(roots)]))

    def _walk(self, indices):
        for index in indices:
            yield index
            yield from self._walk(self.json["nodes"][index].get("children", []))

    def _sample(self, sampler, time, turns):
        times = [row[0] for row in self.rows(sampler["input"])]
        kind = sampler.get("interpolation", "LINEAR")
        flat = [value for row in self.rows(sampler["output"]) for value in row]
        per_key = 3 if kind == "CUBICSPLINE" else 1
        width = len(flat) // len(times) // per_key

        def row(key, part=per_key // 2):
            return flat[(key * per_key + part) * width:][:width]

        key = bisect.bisect_right(times, time) - 1
        if key < 0 or key == len(times) - 1 or kind == "STEP":
            return row(max(key, 0))
        span = times[key + 1] - times[key]
        t = (time - times[key]) / span
        if kind == "CUBICSPLINE":
            return mix((2 * t**3 - 3 * t**2 + 1, row(key)),
                       (span * (t**3 - 2 * t**2 + t), row(key, 2)),
                       (3 * t**2 - 2 * t**3, row(key + 1)),
                       (span * (t**3 - t**2), row(key + 1, 0)))
        if turns:
            return slerp(row(key), row(key + 1), t)
        return mix((1 - t, row(key)), (t, row(key + 1)))

    def _nodes_at(self, clip, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        animation = self.json["animations"][clip] if clip >= 0 else {"channels": []}
        driven = [(channel["target"], animation["samplers"][channel["sampler"]])
                  for channel in animation["channels"] if "node" in channel["target"]]
        start = min((self.rows(sampler["input"])[0][0] for _, sampler in driven), default=0)
        for target, sampler in driven:
            nodes[target["node"]][target["path"]] = self._sample(sampler, start + time,
                                                                 target["path"] == "rotation")
        return nodes

    def _corners(self, primitive):
        count = len(self.rows(primitive["attributes"]["POSITION"]))
        at = ([row[0] for row in self.rows(primitive["indices"])] if "indices" in primitive
              else range(count))
        triangles = {
            4: lambda: [at[i:i + 3] for i in range(0, len(at) - 2, 3)],
            5: lambda: [(at[i + i % 2], at[i + 1 - i % 2], at[i + 2]) for i in range(len(at) - 2)],
            6: lambda: [(at[0], at[i + 1], at[i + 2]) for i in range(len(at) - 2)],
        }.get(primitive.get("mode", 4), list)()
        return itertools.chain(*triangles[::1 + len(triangles) // TRIANGLES_SHOWN])

    def _vertex(self, node, world, index, primitive, vertex):
        attributes = primitive["attributes"]
        weights = node.get("weights", self.json["meshes"][node["mesh"]].get("weights", []))
        point = mix((1, self.rows(attributes["POSITION"])[vertex]),
                    *((weight, self.rows(target["POSITION"])[vertex])
                      for weight, target in zip(weights, primitive.get("targets", []))
                      if "POSITION" in target))
        if "skin" not in node:
            return move(world[index], point)
        skin = self.json["skins"][node["skin"]]
        binds = (self.rows(skin["inverseBindMatrices"]) if "inverseBindMatrices" in skin
                 else [IDENTITY] * len(skin["joints"]))
        influences = [pair for name in attributes if name.startswith("JOINTS_")
                      for pair in zip(self.rows(attributes[name])[vertex],
                                      self.rows(attributes["WEIGHTS" + name[6:]])[vertex])]
        # The specification wants a sum of 1, but not every published sample keeps to it.
        total = sum(weight for _, weight in influences)
        return mix(*((weight / total, move(world[skin["joints"][joint]], move(binds[joint], point)))
                     for joint, weight in influences))

    def pose(self, clip, time):
        """In the shape of pose_probe's output. Clip -1 is the rest pose."""
        nodes = self._nodes_at(clip, time)
        world = {None: IDENTITY}
        for index in self.order:
            world[index] = multiply(world[self.parents.get(index)], local_matrix(nodes[index]))
        meshes = [[self._vertex(nodes[index], world, index, primitive, vertex)
                   for vertex in self._corners(primitive)]
                  for index in self.shown if "mesh" in nodes[index]
                  for primitive in self.json["meshes"][nodes[index]["mesh"]]["primitives"]]
        return {"bones": [world[index][12:15] for index in self.order],
                "meshes": [mesh for mesh in meshes if mesh]}
