"""Follows the scene: frames for the live preview, and edits to colliders and actions."""
from __future__ import annotations

from typing import Any

import bpy
from bpy.app import handlers
from bpy.types import Depsgraph, Object, Scene

from . import animatable, colliders, document, flounce, live
from .scene import held
from .ui import curve_editor


def before_frame(scene: Scene, *_: object) -> None:
    for owner in scene.objects:
        if owner.type == "ARMATURE":
            held.release_live(owner)
            held.follow_action(owner)


def after_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    """A render has a thread and a copy of the scene of its own, so only bakes show in it."""
    if depsgraph.mode != "VIEWPORT":
        return
    for owner in scene.objects:
        if owner.type == "ARMATURE" and live.is_playing(owner) and not owner.flounce.held_for_live:
            try:
                live.advance(owner, depsgraph)
            except (flounce.Error, document.Refusal) as error:
                owner.flounce.problem = str(error)


def follow_selection(active: Object | None) -> None:
    """Clicking a collider's object shows its settings."""
    owner = active.flounce.owner if active and active.flounce.collider else None
    if active and owner and owner.flounce.last_clicked != active.name:
        owner.flounce.last_clicked = active.name
        shown = colliders.objects_of(owner)
        owner.flounce.colliders_index = shown.index(active) if active in shown else 0


def after_edit(_scene: Scene, depsgraph: Depsgraph) -> None:
    changed = [update.id.original for update in depsgraph.updates if isinstance(update.id, Object)]
    for owner in {item.flounce.owner for item in changed if item.flounce.collider} - {None}:
        colliders.absorb(owner)
    live.follow_edits([update.id.original for update in depsgraph.updates
                       if isinstance(update.id, Object) and update.is_updated_geometry])
    follow_selection(bpy.context.view_layer.objects.active)
    for owner in changed:
        if owner.type == "ARMATURE" and owner.flounce.recipe:
            held.follow_action(owner)
        if owner.flounce.recipe:
            animatable.mirror(owner)


def after_load(*_: object) -> None:
    """A file of Flounce 1.0.0 has only the recipes."""
    for owner in bpy.data.objects:
        if owner.flounce.recipe:
            animatable.mirror(owner)


def stop_all(*_: object) -> None:
    """So that a saved file holds the artist's pose."""
    for owner in bpy.data.objects:
        live.stop(owner)


HANDLERS: list[tuple[Any, Any]] = [
    (handlers.frame_change_pre, before_frame), (handlers.frame_change_post, after_frame),
    (handlers.depsgraph_update_post, after_edit), (handlers.save_pre, stop_all),
    (handlers.load_pre, stop_all), (handlers.load_post, after_load)]


def register() -> None:
    for listeners, listener in HANDLERS:
        listeners.append(handlers.persistent(listener))


def unregister() -> None:
    stop_all()
    curve_editor.close()
    for listeners, listener in HANDLERS:
        listeners.remove(listener)
