"""The fixtures' skeletons, posed and saved with no mesh. Quaternions are xyzw."""
import math

from formats.gltf.gltf_file import Maker
from formats.gltf.gltf_reference import Reference, slerp

FPS = 30
NO_TURN = (0, 0, 0, 1)


def product(a, b):
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz)


def inverse(turn):
    return (-turn[0], -turn[1], -turn[2], turn[3])


def turned(turn, vector):
    return product(product(turn, (*vector, 0)), inverse(turn))[:3]


def about(axis, degrees):
    """A turn about X (0), Y (1) or Z (2)."""
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (index == axis) for index in range(3)), math.cos(half))


class Skeleton:
    """The bones from Hips down. A pose is (the place of Hips, {bone: local rotation})."""

    def __init__(self, path):
        self.file = Reference(path)
        nodes = self.file.json["nodes"]
        self.parents, self.offsets, self.rest = {}, {}, {}
        for index in self.file.order:
            node = nodes[index]
            parent = nodes[self.file.parents.get(index, index)]["name"]
            if node["name"] == "Hips":
                self.above_hips = nodes[self.file.parents[index]].get("rotation", NO_TURN)
                self.parents["Hips"], self.offsets["Hips"] = None, (0, 0.58, 0)
                self.rest["Hips"] = NO_TURN
            elif parent in self.parents:
                self.parents[node["name"]] = parent
                self.offsets[node["name"]] = node.get("translation", (0, 0, 0))
                self.rest[node["name"]] = node.get("rotation", NO_TURN)

    def frames_of(self, pose, bones):
        """{bone: (place, rotation)} in the world, for `bones` and all above them."""
        hips, turns = pose
        frames = {"Hips": (hips, turns.get("Hips", NO_TURN))}

        def frame(bone):
            if bone not in frames:
                place, turn = frame(self.parents[bone])
                frames[bone] = ([a + b for a, b in zip(place, turned(turn, self.offsets[bone]))],
                                product(turn, turns.get(bone, self.rest[bone])))
            return frames[bone]

        for bone in bones:
            frame(bone)
        return frames

    def clip(self, name, speed):
        """The poses of one of the file's clips, played at `speed`."""
        animation = next(one for one in self.file.json["animations"] if one["name"] == name)
        tracks = {(self.file.json["nodes"][channel["target"]["node"]]["name"],
                   channel["target"]["path"]):
                  self.file.rows(animation["samplers"][channel["sampler"]]["output"])
                  for channel in animation["channels"]}
        places = tracks["Hips", "translation"]
        last = len(places) - 1
        count = round(last / speed)
        poses = []
        for frame in range(count + 1):
            key = min(frame * last // count, last - 1)
            share = frame * last / count - key
            turns = {bone: slerp(rows[key], rows[key + 1], share) if len(rows) > last else rows[0]
                     for (bone, path), rows in tracks.items() if path == "rotation"}
            turns["Hips"] = product(self.above_hips, turns["Hips"])
            place = [a + share * (b - a) for a, b in zip(places[key], places[key + 1])]
            poses.append((turned(self.above_hips, place), turns))
        return poses

    def save(self, path, clips):
        """`clips` maps a name to a pose for each frame."""
        index = {bone: number for number, bone in enumerate(self.parents, 1)}
        maker = Maker({"name": "Root", "children": [1]})
        for bone in self.parents:
            children = [index[child] for child in index if self.parents[child] == bone]
            maker.add("nodes", {"name": bone, "translation": self.offsets[bone],
                                "rotation": self.rest[bone],
                                **({"children": children} if children else {})})
        for name, poses in clips.items():
            times = maker.accessor([frame / FPS for frame in range(len(poses))])
            tracks = {("Hips", "translation"): [hips for hips, _ in poses]}
            for bone in poses[0][1]:
                tracks[bone, "rotation"] = [turns[bone] for _, turns in poses]
            maker.add("animations", {
                "name": name,
                "channels": [{"sampler": number, "target": {"node": index[bone], "path": kind}}
                             for number, (bone, kind) in enumerate(tracks)],
                "samplers": [{"input": times, "output": maker.accessor(rows)}
                             for rows in tracks.values()]})
        return maker.save(path)
