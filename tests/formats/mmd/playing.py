"""Plays generated MMD files through the Python package."""
import math

import support
from python.package import flounce


def places(clip, frame):
    """Each bone's place by its name, in metres."""
    matrices = clip.rig.matrices(clip.sample(frame / 30)).cast("B").cast("f")
    return {name: tuple(matrices[16 * bone + 12:16 * bone + 15])
            for bone, name in enumerate(clip.rig.names)}


def rotation(clip, name, frame):
    return tuple(clip.sample(frame / 30)[clip.rig.find(name)].rotation)


def degrees_between(first, second):
    apart = min(math.dist(first, second), math.dist(first, [-part for part in second]))
    return math.degrees(4 * math.asin(apart / 2))


class Case(support.Case):
    def save(self, name, file):
        path = self.folder / name
        path.write_bytes(file if isinstance(file, bytes) else file.bytes())
        return path

    def play(self, model, motion):
        """Leaves the model in `self.model`."""
        self.model = flounce.load(self.save("doll.pmx", model))
        return flounce.retarget(flounce.load(self.save("dance.vmd", motion)), self.model)

    def assert_near(self, first, second, metres=1e-4):
        self.assertLess(math.dist(first, second), metres, f"{first} is not {second}")

    def assert_turned(self, clip, name, frame, expected, degrees=0.02):
        found = rotation(clip, name, frame)
        self.assertLess(degrees_between(found, expected), degrees, f"{found} is not {expected}")
