"""A made-up person, 1.75 m tall and facing +Z, and things for her to wear. No mesh has a name that
says what it is."""
import math
import random

from setup.figures import Person
from setup.gltf_scene import add, cross, minus, rotate, times, turn, unit

PERSON = Person("mixamo", wears=[])


def bone(part, side=1):
    return PERSON.parts[part, side]


def on(part, side=1):
    return lambda point: {bone(part, side): 1}


def on_trunk_and_legs(point):
    """As automatic weights would be."""
    x, y, _ = point
    if y > 0.95:
        chest = min(1, (y - 0.95) / 0.3)
        return {bone("hips"): 1 - chest, bone("chest"): chest}
    legs, left = min(1, (0.95 - y) / 0.25), min(1, max(0, 0.5 + x / 0.1))
    part = "thigh" if y > 0.5 else "knee"
    return {bone("hips"): 1 - legs, bone(part, 1): legs * left, bone(part, -1): legs * (1 - left)}


class Part:
    """Joins rows of points. With `rigid_on` it hangs from that bone, and has no skin."""

    def __init__(self, rows, weigh=on_trunk_and_legs, closed=True, rigid_on=None):
        self.points = [point for row in rows for point in row]
        self.weigh, self.rigid_on = weigh, rigid_on
        width = len(rows[0])
        self.triangles = []
        for start in range(0, len(self.points) - width, width):
            for column in range(width if closed else width - 1):
                a, b = start + column, start + (column + 1) % width
                self.triangles += [(a, a + width, b), (b, a + width, b + width)]

    def split(self):
        """Gives each triangle its own vertices."""
        self.points = [self.points[index] for corners in self.triangles for index in corners]
        self.triangles = [(at, at + 1, at + 2) for at in range(0, len(self.points), 3)]
        return self


def loft(profile, steps=4, around=16, x=0, z=0, depth=0.8, arc=None):
    """Level rings through (height, radius) pairs. `arc` is in degrees from dead ahead."""
    keys = [(a[0] + (b[0] - a[0]) * step / steps, a[1] + (b[1] - a[1]) * step / steps)
            for a, b in zip(profile, profile[1:]) for step in range(steps)] + [profile[-1]]
    angles = [math.radians(arc[0] + (arc[1] - arc[0]) * k / (around - 1) if arc
                           else 360 * k / around) for k in range(around)]
    return [[(x + radius * math.sin(angle), y, z + depth * radius * math.cos(angle))
             for angle in angles] for y, radius in keys]


def tube(line, radii, flat=1, steps=3):
    rows = []
    for index, (start, end) in enumerate(zip(line, line[1:])):
        along = unit(minus(end, start))
        side = unit(cross(along, (0, 0, 1))) if abs(along[0]) > 0.1 else (1, 0, 0)
        for step in range(steps + (index == len(line) - 2)):
            share = step / steps
            radius = radii[index] + (radii[index + 1] - radii[index]) * share
            centre = add(start, times(minus(end, start), share))
            rows.append([add(centre, add(times(side, radius * math.cos(k * math.pi / 4)),
                                         times(cross(along, side),
                                               flat * radius * math.sin(k * math.pi / 4))))
                         for k in range(8)])
    return rows


def dome(radius, lowest=-90):
    return [(1.62 + radius * math.sin(math.radians(angle)),
             radius * math.cos(math.radians(angle)) + 1e-3) for angle in range(90, lowest - 1, -15)]


def hair_cards(count, seed=0):
    """Overlapping strips of ten vertices each, from the back of the head to the waist."""
    chance, cards = random.Random(seed), Part([[(0, 0, 0)]], on("head"))
    cards.points = []
    for _ in range(count):
        start, out, up = chance.uniform(90, 267), chance.uniform(0, 0.02), chance.uniform(0, 0.04)
        card = Part(loft([(1.63 + up, 0.11 + out), (1.13 + up, 0.17 + out)], around=2, depth=1,
                         arc=(start, start + 3)), closed=False)
        cards.triangles += [tuple(len(cards.points) + index for index in corners)
                            for corners in card.triangles]
        cards.points += card.points
    return cards


TRUNK = [(1.56, 0.045), (1.46, 0.05), (1.42, 0.17), (1.25, 0.15), (1.08, 0.125)]
SEAT = [(0.92, 0.17), (0.82, 0.15)]


def legs(profile, x=0.09):
    return [Part(loft(profile, x=side * x, depth=1, around=12)) for side in (1, -1)]


def body(trunk=TRUNK + SEAT):
    return [Part(loft(trunk)), Part(loft(dome(0.1), steps=1, depth=1), on("head")),
            *legs([(0.9, 0.078), (0.5, 0.052), (0, 0.035)]),
            *(Part(tube([(side * 0.16, 1.41, 0), (side * 0.85, 1.41, 0)], [0.045, 0.025], steps=8),
                   on("arm", side)) for side in (1, -1))]


FLARED = [(1.06, 0.135), (0.92, 0.2), (0.55, 0.32)]
CAPE = [(1.44, 0.17), (1.3, 0.21), (0.5, 0.33)]
HIP_SWORD = [(0.19, 1.05, 0.1), (0.22, 0.35, -0.3)]

# What hangs loose: its kind, whether that is a ring, and its parts.
GARMENTS = {
    "skirt": ("Skirt", True, lambda: [Part(loft(FLARED))]),
    "skirt on the hips alone": ("Skirt", True, lambda: [Part(loft(FLARED), on("hips"))]),
    "skirt of split faces": ("Skirt", True, lambda: [Part(loft(FLARED)).split()]),
    "coarse skirt": ("Skirt", True, lambda: [Part(loft(FLARED, steps=1, around=8))]),
    "thick skirt": ("Skirt", True, lambda: [Part(loft(
        FLARED + [(y, radius - 0.015) for y, radius in reversed(FLARED)]))]),
    "rigid skirt": ("Skirt", True, lambda: [Part(loft(FLARED), rigid_on=bone("hips"))]),
    "miniskirt": ("Skirt", True, lambda: [Part(loft([(1.04, 0.14), (0.92, 0.19), (0.76, 0.23)]))]),
    "pencil skirt": ("Skirt", True, lambda: [Part(loft([*FLARED[:2], (0.55, 0.185)]))]),
    "gown to the floor": ("Skirt", True, lambda: [Part(loft(
        [(y, radius + 0.01) for y, radius in TRUNK[2:]] + [(0.92, 0.2), (0, 0.4)]))]),
    "open coat": ("Skirt", False, lambda: [Part(loft(
        [(1.42, 0.18), (1.08, 0.14), (0.92, 0.2), (0.45, 0.27)], arc=(30, 330)), closed=False)]),
    "coat tails": ("Skirt", False, lambda: [
        Part(loft([(1.05, 0.14), (0.92, 0.19), (0.5, 0.23)], around=5, arc=arc), closed=False)
        for arc in ((110, 175), (185, 250))]),
    "cape": ("Cape", False, lambda: [Part(loft(CAPE, arc=(115, 245)), on("chest"), False)]),
    "rigid cape": ("Cape", False, lambda: [Part(loft(CAPE, arc=(115, 245)), closed=False,
                                                rigid_on=bone("chest"))]),
    "cape that is drawn twice": ("Cape", False, lambda: 2 * [
        Part(loft(CAPE, arc=(115, 245)), on("chest"), False)]),
    "flat cape": ("Cape", False, lambda: [Part(
        [[(x / 20, y / 10, -0.16) for x in range(-5, 6)] for y in range(14, 5, -1)],
        closed=False)]),
    "cloak": ("Cape", False, lambda: [Part(loft(
        [(1.47, 0.07), (1.43, 0.22), (0.4, 0.36)], arc=(50, 310)), on("chest"), False)]),
    "long hair": ("HairSheet", False, lambda: [Part(loft(
        dome(0.112, 0) + [(1.45, 0.14), (1.15, 0.17)], steps=2, depth=1, arc=(90, 270)), on("head"),
        False)]),
    "ponytail": ("Hair", False, lambda: [Part(tube(
        [(0, 1.67, -0.08), (0, 1.66, -0.17), (0, 1.5, -0.21), (0, 1.25, -0.2)],
        [0.02, 0.035, 0.035, 0.005]), on("head"))]),
    "tail": ("Tail", False, lambda: [Part(tube(
        [(0, 0.93, -0.11), (0, 0.85, -0.3), (0, 0.6, -0.45), (0, 0.55, -0.65)],
        [0.025, 0.03, 0.025, 0.005]), on("hips"))]),
}

# What must never get a chain.
GEAR = {
    "nothing": lambda: [],
    "trousers": lambda: [Part(loft([(1.05, 0.14), (0.92, 0.18), (0.8, 0.175)])),
                         *legs([(0.88, 0.088), (0.08, 0.07)])],
    "bell-bottoms that overlap": lambda: legs([(0.92, 0.085), (0.5, 0.08), (0.03, 0.14)]),
    "baggy trousers that are one with a tail": lambda: [Part([
        [(x, y, z * {0: 0.6, 8: 1.5}.get(k, 1)) for k, (x, y, z) in enumerate(row)]
        for row in loft([(1.05, 0.14), (0.92, 0.2), (0.2, 0.2)])])],
    "wide shorts": lambda: legs([(0.95, 0.085), (0.6, 0.125)], x=0.11),
    "wide sleeves": lambda: [Part(tube([(side * 0.18, 1.41, 0), (side * 0.7, 1.33, 0)],
                                       [0.06, 0.16]), on("arm", side)) for side in (1, -1)],
    "sword at the hip": lambda: [Part(tube(HIP_SWORD, [0.03, 0.025], 0.2), on("hips"))],
    "sword on the back": lambda: [Part(tube([(0.2, 1.65, -0.16), (-0.2, 0.5, -0.17)],
                                            [0.05, 0.04], 0.15), rigid_on=bone("chest"))],
    "broadsword on the back": lambda: [Part(tube([(0, 1.6, -0.17), (0, 0.4, -0.17)],
                                                 [0.1, 0.08], 0.1), rigid_on=bone("chest"))],
    "staff in the hand": lambda: [Part(tube([(0.75, 1.9, 0), (0.75, 0.1, 0)], [0.02, 0.02]),
                                       rigid_on=bone("hand"))],
    "shield on the back": lambda: [Part(tube([(0, 1.1, -0.15), (0, 1.1, -0.18), (0, 1.1, -0.2)],
                                             [0.33, 0.3, 0.001]), on("chest"))],
    "backpack": lambda: [Part(loft([(1.45, 0.01), (1.44, 0.17), (0.85, 0.17), (0.84, 0.01)],
                                   z=-0.24), on("chest"))],
    "helmet with a neck guard": lambda: [
        Part(loft(dome(0.125, 0), steps=1, depth=1), on("head")),
        Part(loft([(1.62, 0.126), (1.46, 0.19)], depth=1, arc=(67.5, 292.5), around=11), on("head"),
             False)],
    "great helm": lambda: [Part(loft(dome(0.13, 0) + [(1.43, 0.14)], steps=2, depth=1),
                                rigid_on=bone("head"))],
    "hat": lambda: [Part(loft([(1.95, 0.001), (1.7, 0.11), (1.64, 0.35)], depth=1), on("head"))],
    "thigh plates": lambda: [Part(loft([(0.92, 0.09), (0.55, 0.068)], x=side * 0.09, depth=1,
                                       arc=(-70, 70)), on("thigh", side), False)
                             for side in (1, -1)],
}


def dressed(parts, under=None, yaw=0, scale=1):
    """A glTF scene in which the parts are the meshes `worn0`, `worn1` and so on."""
    scene = PERSON.scene(skin=False, yaw=yaw, scale=scale)
    names = list(PERSON.bones)

    def placed(point):
        return rotate(turn((0, 1, 0), yaw), times(point, scale)) if yaw or scale != 1 else point

    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *times(placed(PERSON.bones[name][1]), -1), 1)
             for name in names]
    scene.append("skins", {"joints": list(range(len(names))),
                           "inverseBindMatrices": scene.store(binds, "MAT4")})
    for label, listed in (("body", under or body()), ("worn", parts)):
        for number, part in enumerate(listed):
            node = {"name": f"{label}{number}"}
            origin = PERSON.bones[part.rigid_on][1] if part.rigid_on else (0, 0, 0)
            attributes = {"POSITION": scene.store(
                [placed(minus(point, origin)) for point in part.points], "VEC3")}
            if part.rigid_on:
                siblings = scene.json["nodes"][scene.node(part.rigid_on)].setdefault("children", [])
            else:
                rows = [[(names.index(name), weight) for name, weight in part.weigh(point).items()
                         if weight] for point in part.points]
                joints, weights = zip(*(zip(*row, *[(0, 0)] * (4 - len(row))) for row in rows))
                attributes.update(JOINTS_0=scene.store(joints, "VEC4", "H"),
                                  WEIGHTS_0=scene.store(weights, "VEC4"))
                del scene.json["accessors"][-1]["min"], scene.json["accessors"][-1]["max"]
                node["skin"] = 0
                siblings = scene.json["scenes"][0]["nodes"]
            indices = scene.store([(index,) for corners in part.triangles for index in corners],
                                  "SCALAR", "H")
            node["mesh"] = scene.append("meshes", {"primitives": [
                {"attributes": attributes, "indices": indices}]})
            siblings.append(scene.append("nodes", node))
    return scene
