"""The outlines of colliders, as the points of open lines."""
from __future__ import annotations

import math
from typing import Any

from mathutils import Vector

SEGMENTS = 16
Line = list[tuple[float, ...]]


def arc(radius: float, start: float, turn: float) -> list[tuple[float, float]]:
    count = round(SEGMENTS * turn / math.pi)
    angles = (start + turn * step / count for step in range(count + 1))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def capsule(radius: float, end_radius: float, length: float) -> list[Line]:
    top = [(across, up + length / 2) for across, up in arc(end_radius, 0, math.pi)]
    bottom = [(across, up - length / 2) for across, up in arc(radius, math.pi, math.pi)]
    outline = top + bottom + top[:1]
    return [[(across, up, 0) for across, up in outline],
            [(0, up, across) for across, up in outline],
            [(x, -length / 2, z) for x, z in arc(radius, 0, math.tau)],
            [(x, length / 2, z) for x, z in arc(end_radius, 0, math.tau)]]


def box(size: list[float]) -> list[Line]:
    xs, ys, zs = ((-side / 2, side / 2) for side in size)
    corners: Line = [(x, y, z) for x in xs for y in ys for z in zs]
    return [[first, second] for index, first in enumerate(corners) for second in corners[:index]
            if sum(a != b for a, b in zip(first, second)) == 1]


def plane(normal: list[float], side: float) -> list[Line]:
    turn = Vector((0, 1, 0)).rotation_difference(normal)
    lines: list[Line] = [[(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1), (-1, 0, -1)],
                         [(0, 0, 0), (0, 0.25, 0)]]
    return [[(turn @ Vector(point) * side / 2)[:] for point in line] for line in lines]


def outline_of(collider: dict[str, Any], rig_size: float) -> list[Line]:
    """`collider` has all its dimensions."""
    if collider["shape"] == "plane":
        return plane(collider.get("normal", [0, 1, 0]), rig_size)
    if collider["shape"] == "box":
        return box(collider["size"])
    radius = collider["radius"]
    if collider["shape"] == "sphere":
        return capsule(radius, radius, 0)
    return capsule(radius, collider.get("end_radius", radius), collider["length"])
