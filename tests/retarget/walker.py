"""Clips whose feet are planted by construction, and figures to play them on."""
import math

import support
from setup.figures import Person, Skeleton
from setup.gltf_scene import Scene, add, minus, turn

SPEED = 0.8
STANCE = 0.6  # of a cycle, which lasts a second


def ankle_path(side, time):
    """How far ahead and how high the ankle is."""
    cycle, phase = divmod(time + (0.3 if side == 1 else 0.8), 1)
    swing = max(0, (phase - STANCE) / (1 - STANCE))
    start = SPEED * (cycle - (0 if side == 1 else 0.5))
    return (start + SPEED * swing * swing * (3 - 2 * swing),
            0.08 + 0.12 * math.sin(math.pi * swing) ** 2)


def leg_angles(side, time):
    """The thigh's and the shin's turn from rest about X, by the law of cosines."""
    ahead, height = ankle_path(side, time)
    ahead, down = ahead - SPEED * time, 0.85 - height
    thigh, shin, reach = math.hypot(0.4, 0.01), math.hypot(0.42, 0.01), math.hypot(ahead, down)
    line = math.atan2(ahead, down)
    upper = line + math.acos((reach ** 2 + thigh ** 2 - shin ** 2) / (2 * reach * thigh))
    lower = line - math.acos((reach ** 2 + shin ** 2 - thigh ** 2) / (2 * reach * shin))
    return (-math.degrees(upper - math.atan2(0.01, 0.4)),
            -math.degrees(lower + math.atan2(0.01, 0.42)))


def walking(figure, root=None, in_place=False, tracks=None):
    """Two seconds of a usual Person's walk. `root` names the bone that travels, if not the hips."""
    scene = figure.scene(skin=False)
    hips = figure.parts["hips", 1]
    keys = {(node["name"], "translation"): lambda t, resting=node["translation"]: resting
            for node in scene.json["nodes"] if node["name"] in figure.parts.values()}
    keys[hips, "translation"] = lambda t: (0, 0.9, 0 if root or in_place else SPEED * t)
    if root:
        keys[root, "translation"] = lambda t: (0, 0, SPEED * t)
    for side in (1, -1):
        for part, (upper, lower) in (("thigh", (1, 0)), ("knee", (-1, 1)), ("foot", (0, -1))):
            keys[figure.parts[part, side], "rotation"] = lambda t, s=side, u=upper, w=lower: turn(
                (1, 0, 0), u * leg_angles(s, t)[0] + w * leg_angles(s, t)[1])
        keys[figure.parts["arm", side], "rotation"] = lambda t, s=side: turn((0, 0, -s), 70)
    scene.animate("walk", 2, 30, {**keys, **(tracks or {})})
    return scene


def reshaped(figure, move):
    """The figure with `move(name, place)` for the place of each bone."""
    figure.bones = {name: (parent, move(name, place), radius)
                    for name, (parent, place, radius) in figure.bones.items()}
    return figure


def chibi(habit="mixamo"):
    """Short thighs, wide hips and a head as large as its trunk."""
    figure = Person(habit, [], leg_scale=0.4)
    knees = [figure.parts["knee", side] for side in (1, -1)]
    reshaped(figure, lambda name, place: add(place, (0, 0.04 * (name in knees), 0)))
    head = figure.parts["head", 1]
    figure.bones[head] = (*figure.bones[head][:2], 0.25)
    return figure


def rooted(figure, name="Root"):
    figure.bones = {name: (None, (0, 0, 0), 0),
                    **{bone: (parent or name, *rest)
                       for bone, (parent, *rest) in figure.bones.items()}}
    return figure


def with_outfit(figure, prefix="Coat_"):
    """Adds a second, skinned copy of the skeleton."""
    for name, (parent, place, radius) in list(figure.bones.items()):
        Skeleton.add(figure, prefix + name, parent and prefix + parent, place, radius)
    return figure


def between(pose, start, end):
    return minus(pose[end][0], pose[start][0])


class Playing(support.Case):
    def play(self, clip, character, *words, status=0):
        """Bakes with nothing to swing. `clip` may be a scene, a path or None."""
        if isinstance(clip, Scene):
            clip = clip.write(self.folder / "clip.glb")
        output = self.folder / "baked.glb"
        self.said = support.flounce(
            "bake", character.write(self.folder / "character.glb"), "-o", output,
            *(("--clips-from", clip) if clip else ()), "--recipe", self.write_json("none.json", {}),
            *words, status=status).stderr
        return status or Scene.read(output)

    def frames(self, scene, clip="walk", seconds=2):
        return [scene.pose(clip, frame / 30) for frame in range(round(30 * seconds) + 1)]
