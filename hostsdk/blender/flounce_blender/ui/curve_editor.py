"""Edits one curve of a recipe at a time, in Blender's own curve widget.

Only a node can own such a curve, and it sends no change events, so a timer watches it.
"""
from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Node, Object

from .. import animated_settings, document, editing, flounce
from ..scene.skeleton import frame_rate

TREE_NAME = ".Flounce curve"
WATCH_SECONDS = 0.15
Points = list[list[float]]


class Session:
    def __init__(self, owner: Object, pointer: str, is_timed: bool) -> None:
        self.owner_name: str = owner.name
        self.pointer = pointer
        self.is_timed = is_timed
        self.value: Any = None
        self.points: Points = []

    def load(self, owner: Object) -> None:
        """A timed setting is a list of keys. Any other is a value times a curve."""
        value = self.value = document.value_at(owner, self.pointer)
        if self.is_timed:
            scene = bpy.context.scene
            rate = document.value_at(owner, "/frame_rate") or frame_rate(scene)
            points = animated_settings.in_seconds(document.keys_of(value), rate,
                                                  scene.frame_start / rate) or [[0, value]]
        else:
            points = (value.get("curve") if isinstance(value, dict) else None) or [[0, 1]]
        points = points if len(points) > 1 else [[0, points[0][1]], [1, points[0][1]]]
        mapping = node().mapping
        across, up = zip(*points)
        mapping.clip_min_x, mapping.clip_min_y = min(0, *across), min(0, *up)
        mapping.clip_max_x = max(1, *across) * (2 if self.is_timed else 1)
        mapping.clip_max_y = max(1, *up)
        mapping.extend = "HORIZONTAL"
        shown = mapping.curves[0].points
        while len(shown) > 2:
            shown.remove(shown[1])
        shown[0].location, shown[1].location = points[0], points[-1]
        for point in points[1:-1]:
            shown.new(*point)
        mapping.reset_view()
        self.points = straightened_points()

    def synchronise(self, owner: Object) -> None:
        if document.value_at(owner, self.pointer) != self.value:
            self.load(owner)
        elif straightened_points() != self.points:
            self.points = straightened_points()
            editing.change(owner, {self.pointer: self._edited_value()})
            self.value = document.value_at(owner, self.pointer)

    def _edited_value(self) -> Any:
        if self.is_timed:
            return self.points
        value = self.value.get("value") if isinstance(self.value, dict) else self.value
        return {"curve": self.points, **({} if value is None else {"value": value})}


sessions: list[Session] = []


def node() -> Node:
    tree = bpy.data.node_groups.get(TREE_NAME)
    if not tree:
        tree = bpy.data.node_groups.new(TREE_NAME, "ShaderNodeTree")
        tree.nodes.new("ShaderNodeFloatCurve")
    return tree.nodes[0]


def straightened_points() -> Points:
    """A recipe's curves are straight between their points, so the widget's are made so too."""
    mapping = node().mapping
    points = mapping.curves[0].points
    if any(point.handle_type != "VECTOR" for point in points):
        for point in points:
            point.handle_type = "VECTOR"
        mapping.update()
    return [[round(part, 4) for part in point.location] for point in points]


def is_open(owner: Object, pointer: str) -> bool:
    return TREE_NAME in bpy.data.node_groups and any(
        (session.owner_name, session.pointer) == (owner.name, pointer) for session in sessions)


def flush() -> float | None:
    """Returns the seconds until the timer is to call it again."""
    for session in sessions:
        owner = bpy.data.objects.get(session.owner_name)
        if owner and is_open(owner, session.pointer):
            try:
                session.synchronise(owner)
            except flounce.Error as error:
                owner.flounce.problem = str(error)
            return WATCH_SECONDS
    sessions.clear()
    return None


def open_for(owner: Object, pointer: str, is_timed: bool) -> None:
    close()
    sessions.append(Session(owner, pointer, is_timed))
    sessions[0].load(owner)
    bpy.app.timers.register(flush)


def close() -> None:
    flush()
    sessions.clear()
    if bpy.app.timers.is_registered(flush):
        bpy.app.timers.unregister(flush)
