"""Rings in the viewport round the places where a bake clips. They add no object to the scene."""
from __future__ import annotations

import json
import math
from typing import Any

import bpy
import gpu
from bpy.types import Action, Object
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from .scene import actions, held, wires
from .scene.skeleton import frame_rate
from .scene.transforms import metres_per_unit

COLOR = (1.0, 0.0, 0.67, 1.0)
# A place's radius is the spread of its crossings. A ring this much wider goes round them.
WIDENING = 1.5

handlers: list[object] = []


def remember(action: Action, measured: dict[str, Any] | None, first_frame: float) -> None:
    """Keeps the places of a clip's report with its bake, which starts on `first_frame`."""
    action.flounce_clipping = ""
    if measured and measured["clipping"]:
        frames = frame_rate(bpy.context.scene) / measured["fps"]
        action.flounce_clipping = json.dumps([
            {"frames": [first_frame + (place["first_frame"] - 0.5) * frames,
                        first_frame + (place["last_frame"] + 0.5) * frames],
             **{key: place[key] for key in ("bone", "centre", "radius")}}
            for place in measured["clipping"]["places"]])


def spheres(owner: Object) -> list[tuple[Vector, float]]:
    """The centre and radius, in the world, of each place that clips on the current frame."""
    action = actions.active_action(owner)
    if not (owner.flounce.shows_clipping and action and held.plays_bake(owner.animation_data)):
        return []
    frame, bones = bpy.context.scene.frame_current_final, owner.pose.bones
    return [(owner.matrix_world @ bones[place["bone"]].matrix @ Vector(place["centre"]),
             WIDENING * place["radius"] / metres_per_unit())
            for place in json.loads(action.flounce_clipping or "[]")
            if place["frames"][0] <= frame <= place["frames"][1] and place["bone"] in bones]


def draw() -> None:
    owners = [item for item in bpy.context.visible_objects if item.type == "ARMATURE"]
    facing = bpy.context.region_data.view_rotation
    ring = [facing @ Vector((*point, 0)) for point in wires.arc(1, 0, math.tau)]
    ends = [centre + point * radius for owner in owners for centre, radius in spheres(owner)
            for pair in zip(ring, ring[1:]) for point in pair]
    if ends and bpy.context.space_data.overlay.show_overlays:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", 2.5)
        shader.uniform_float("color", COLOR)
        batch_for_shader(shader, "LINES", {"pos": ends}).draw(shader)


def register() -> None:
    handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(handlers.pop(), "WINDOW")
