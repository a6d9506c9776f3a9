"""Remembers the values that a bake or the live preview overwrites.

Blender leaves a property that has no keys at whatever was last written to it. Without these
values the original action would show the last simulated pose, and the next bake would start from
it. They are kept as JSON in the file, so that they survive saving and undoing.
"""
import contextlib
import functools
import json
from typing import Any, Container, Iterable

from bpy.types import Object

from . import slots
from .actions import key_of, players_of


def capture(owner: Object, paths: Iterable[str]) -> str:
    values = {path: owner.path_resolve(path) for path in paths}
    return json.dumps({path: value if isinstance(value, float) else value[:]
                       for path, value in values.items()})


def write(owner: Object, path: str, value: Any) -> None:
    holder, _, attribute = path.rpartition(".")
    setattr(owner.path_resolve(holder), attribute, value)


def restore(owner: Object, captured: str) -> None:
    for path, value in json.loads(captured or "{}").items():
        with contextlib.suppress(ValueError):  # The bone has since been renamed or deleted.
            write(owner, path, value)
    owner.update_tag(refresh={"TIME"})


def release_live(owner: Object) -> None:
    if owner.flounce.held_for_live:
        restore(owner, owner.flounce.held_for_live)
        owner.flounce.held_for_live = ""


def is_baked(action: Any) -> bool:
    return bool(action and action.flounce_held)


def baked_slot(bake: Any) -> int:
    """A bake from a Blender without slots gets a single one when its file is opened."""
    return int(bake.flounce_slot or next(iter(slots.handles(bake)), slots.NONE))


def plays_bake(player: Any) -> bool:
    """Of animation data or a strip. The other slots of a baked action do not swing."""
    return bool(player and is_baked(player.action)
                and slots.played_by(player) == baked_slot(player.action))


@functools.lru_cache(maxsize=64)
def joined(captures: tuple[str, ...]) -> str:
    values = {path: value for captured in captures for path, value in json.loads(captured).items()}
    return json.dumps(values) if values else ""


def silence_drivers(owner: Object, paths: Container[str]) -> None:
    """A driver would override the baked keys, which already hold what it did. Those that were muted
    for earlier paths are turned on again."""
    earlier, muted = json.loads(owner.flounce.muted_drivers or "[]"), []
    for curve in owner.animation_data.drivers if owner.animation_data else ():
        is_ours = key_of(curve) in earlier
        if (is_ours or not curve.mute) and not curve.is_property_readonly("mute"):
            if curve.mute != (curve.data_path in paths):
                curve.mute = not curve.mute
            muted += [key_of(curve)] if curve.mute else []
    owner.flounce.muted_drivers = json.dumps(muted) if muted else ""


def follow_action(owner: Object) -> None:
    """Puts the values back once a baked action no longer plays."""
    wanted = joined(tuple(player.action.flounce_held for player in players_of(owner)
                          if plays_bake(player)))
    if wanted != owner.flounce.held_for_bake:
        restore(owner, owner.flounce.held_for_bake)
        silence_drivers(owner, json.loads(wanted or "{}"))
        owner.flounce.held_for_bake = wanted
