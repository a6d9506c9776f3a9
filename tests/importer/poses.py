"""How the plugin poses a file, and how far apart two poses are."""
import json
import math

import support


def plugin_poses(path, times=(0, 0.137, 0.51, 0.93, 1.77, 99), most_clips=9):
    probe = support.BUILD / "tests" / "pose_probe"
    return json.loads(support.run(probe, path, most_clips, *times).stdout)


def inspect(path, *words):
    return json.loads(support.flounce("inspect", path, "--json", *words).stdout)


def points(pose):
    return pose["bones"] + [point for mesh in pose["meshes"] for point in mesh]


def distance(first, second):
    return max(math.dist(a, b) for a, b in zip(first, second, strict=True))


def size(pose):
    return max(1, *(math.hypot(*point) for point in points(pose)))
