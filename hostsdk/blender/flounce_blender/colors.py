"""The two ways in which a recipe writes a colour."""
from __future__ import annotations

from mathutils import Color


def linear_color(value: str | list[float]) -> list[float]:
    """RGBA, from "#rrggbb", "#rrggbbaa", or three or four linear numbers."""
    if isinstance(value, str):
        parts = [byte / 255 for byte in bytes.fromhex(value[1:])]
        value = [*Color(parts[:3]).from_srgb_to_scene_linear(), *parts[3:]]
    return [*value, 1][:4]
