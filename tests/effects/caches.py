"""What the cache tests share: a small scene, and readers of PLY and EXR."""
import bisect
import collections
import math
import struct
import subprocess
import zlib

import support
from formats.gltf.gltf_file import Gltf, Maker

DANCER = support.FIXTURES / "dancer.glb"
FPS = 24
FRAMES = 13
TIMING = ("--fps", FPS, "--seconds", 0.5)
CONFETTI = {"type": "confetti", "count": 30, "position": [0, 0.15, 0], "speed": 2, "duration": 0.2}
SPHERES = {"type": "spheres", "name": "1 \"odd\" name", "count": 20, "start": 0.1, "duration": 0.3,
           "life": 0.2, "life_variation": 0.5, "position": [0, 1, 0], "speed": 1, "curl": {},
           "emission": 2, "gradient": ["#ff0000", "#0000ff"]}
DISSOLVE = {"type": "dissolve", "count": 300, "field": {"type": "sweep"}, "life": 0.3,
            "progress": [[0, 0], [0.4, 1]]}
SCENE = {"colliders": [{"shape": "plane"}], "effects": [CONFETTI, SPHERES]}


def read_rows(path):
    """The header's lines and the records of a PLY or pCache file."""
    head, body = path.read_bytes().split(b"end_header\n", 1)
    lines = head.decode().splitlines()
    fields = [line.split()[1:] for line in lines if line.startswith("property")]
    layout = "<" + "".join({"float": "f", "uint": "I", "uchar": "B"}[kind] for kind, _ in fields)
    row = collections.namedtuple("Row", [name.replace(".", "_") for _, name in fields])
    return lines, [row(*values) for values in struct.iter_unpack(layout, body)]


def read_exr(path, width):
    """Rows of RGBA texels, by way of ffmpeg."""
    raw = subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt",
                          "gbrapf32le", "-"], capture_output=True, check=True).stdout
    values = struct.unpack(f"<{len(raw) // 4}f", raw)
    count = len(values) // 4
    green, blue, red, alpha = (values[i * count:(i + 1) * count] for i in range(4))
    texels = list(zip(red, green, blue, alpha))
    return [texels[start:start + width] for start in range(0, count, width)]


def attribute(model: Gltf, name):
    return [row for mesh in model.json["meshes"] for primitive in mesh["primitives"]
            for row in model.accessor(primitive["attributes"][name])]


def write_picture(path):
    """Two pixels by one: red, and then a clear one."""
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))
    path.write_bytes(b"\x89PNG\r\n\x1a\n"
                     + chunk(b"IHDR" + struct.pack(">2I5B", 2, 1, 8, 6, 0, 0, 0))
                     + chunk(b"IDAT" + zlib.compress(bytes([0, 255, 0, 0, 255, 0, 0, 0, 0])))
                     + chunk(b"IEND"))
    return path.name


def joint_tracks(model: Gltf):
    """For each particle's id and each path, the times and values of its keys."""
    tracks = collections.defaultdict(dict)
    for animation in model.json["animations"]:
        for channel in animation["channels"]:
            name = model.json["nodes"][channel["target"]["node"]].get("name", "")
            sampler = animation["samplers"][channel["sampler"]]
            if name.startswith("particle_"):
                tracks[int(name[9:])][channel["target"]["path"]] = (
                    [time for time, in model.accessor(sampler["input"])],
                    model.accessor(sampler["output"]))
    return tracks


def angle_between(first, second):
    """Of two quaternions as vectors, in radians."""
    cosine = sum(a * b for a, b in zip(first, second)) / math.hypot(*first) / math.hypot(*second)
    return math.acos(min(abs(cosine), 1))


def sample(track, time):
    """As glTF defines linear keys."""
    times, values = track
    after = min(bisect.bisect(times, time), len(times) - 1)
    before = max(after - 1, 0)
    share = min(max((time - times[before]) / (times[after] - times[before] or 1), 0), 1)
    weights = (1 - share, share)
    if len(values[0]) == 4 and (angle := angle_between(values[before], values[after])) > 1e-4:
        weights = [math.sin(weight * angle) / math.sin(angle) for weight in weights]
    return [a * weights[0] + b * weights[1] for a, b in zip(values[before], values[after])]


def turned(row, vector):
    x, y, z, w = row.qx, row.qy, row.qz, row.qw
    matrix = [(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
              (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
              (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y))]
    return [sum(a * b for a, b in zip(line, vector)) for line in matrix]


def placed(row, point):
    """Where a point of the unit shape lies on this particle."""
    return [center + row.size * offset for center, offset in zip(row[:3], turned(row, point))]


class Case(support.Case):
    def bake(self, name, *words, recipe=SCENE, **options):
        self.result = support.flounce("particles", "--recipe", self.write_json("fx.json", recipe),
                                      "-o", self.folder / name, *words, **options)
        return self.folder / name

    def shard(self):
        """A model of one triangle."""
        maker = Maker({"mesh": 0})
        maker.triangle()
        maker.json["scenes"] = [{"nodes": [0]}]
        return maker.save(self.folder / "shard.glb")

    def truth(self, *words, recipe=SCENE):
        """For each frame, the PLY's rows by id."""
        self.bake("truth/####.ply", *words, recipe=recipe)
        return [{row.id: row for row in read_rows(path)[1]}
                for path in sorted((self.folder / "truth").iterdir())]

    def assert_joints_follow(self, model, frames, fps):
        """Within 1 mm and 1 degree while a particle lives, and with no size otherwise."""
        tracks = joint_tracks(model)
        self.assertEqual(set(tracks), set().union(*frames))
        for frame, rows in enumerate(frames):
            for number, track in tracks.items():
                scale = sample(track["scale"], frame / fps)[0]
                if not (row := rows.get(number)):
                    self.assertLess(scale, 1e-4)
                    continue
                self.assertTrue(scale > 0 or row.size < 1e-3)
                self.assert_near(sample(track["translation"], frame / fps), row[:3], 1e-3)
                if "rotation" in track:
                    turn = angle_between(sample(track["rotation"], frame / fps), row[9:13])
                    self.assertLess(2 * math.degrees(turn), 1)

    def assert_near(self, first, second, within):
        self.assertLess(math.dist(first, second), within, f"{first} is not {second}")
