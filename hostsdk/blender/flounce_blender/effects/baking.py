"""Plays the effects over the scene's frames, and puts their objects in the scene."""
from __future__ import annotations

import contextlib
from typing import Iterator

import bpy
from bpy.types import Object

from .. import animated_colliders, bakes, document, editing, flounce, mesh_colliders
from ..baking import borrowing_the_timeline, plan_run, record_run
from ..colliders import own_collection
from ..scene import fingerprints, slots
from ..scene.actions import active_action
from ..scene.shape_keys import ShapeKeys
from ..scene.skeleton import Skeleton, set_frame
from ..scene.surfaces import Surfaces, skins_of
from .cloud import Recording
from .dissolve import dissolving_copies

# Geometry nodes count in floats, which are exact up to here.
MOST_POINTS = 1 << 24


def objects_of(owner: Object) -> list[Object]:
    return [item for item in bpy.data.objects
            if item.flounce.owner == owner and not item.flounce.collider
            and not item.flounce.is_kept]


def set_hidden(item: Object, hidden: bool) -> None:
    item.hide_render = item.hide_viewport = hidden


def remove(item: Object) -> None:
    """Removes the object with all that was made for it."""
    materials = [slot.material for slot in item.material_slots if slot.material]
    groups = [modifier.node_group for modifier in item.modifiers
              if modifier.type == "NODES" and modifier.node_group]
    keys = [active_action(tree) for tree in groups + [found.node_tree for found in materials]
            if tree]
    if item.data.shape_keys and item.data.users == 1:
        bpy.data.batch_remove([item.data.shape_keys])  # They would outlive their mesh.
    for layer in ([item], [item.data], groups, materials, keys):
        bpy.data.batch_remove({found for found in layer
                               if found and (found == item or not found.users)})


def skins_behind(owner: Object) -> list[Object]:
    return [item.flounce.stands_for for item in objects_of(owner) if item.flounce.stands_for]


def clear(owner: Object) -> None:
    """Removes the objects, and shows the skins again."""
    for skin in skins_behind(owner):
        set_hidden(skin, False)
    for item in objects_of(owner):
        remove(item)


def keep_edited(owner: Object) -> None:
    """Hides the objects that the artist has edited, and takes them out of the bake. Those of
    Flounce 1.0.0 have no fingerprint, and so count as edited."""
    for item in objects_of(owner):
        if item.flounce.fingerprint != fingerprints.of_object(item):
            item.flounce.is_kept = True
            item.name += bakes.EDITED
            set_hidden(item, True)
            flounce.logger.warning("An object of the earlier bake may have been edited, so it is "
                                   f'kept, hidden, as "{item.name}"')


@contextlib.contextmanager
def showing_skins(owner: Object) -> Iterator[None]:
    """Those that the earlier bake hides. They are hidden again only after a failure."""
    with contextlib.ExitStack() as undo:
        for skin in skins_behind(owner):
            set_hidden(skin, False)
            undo.callback(set_hidden, skin, True)
        yield
        undo.pop_all()


def play(particles: flounce.Particles, recipe: flounce.Recipe, times: list[float],
         progress: flounce.Progress) -> list[Recording]:
    recordings = [Recording(effect, recipe.get(f"/effects/{index}"))
                  for index, effect in enumerate(particles.effects)]
    for number, time in enumerate(times):
        particles.seek(time)
        for recording in recordings:
            recording.add_frame()
            if sum(recording.counts) > MOST_POINTS:
                raise document.Refusal(
                    f'"{recording.effect.name}" has over {MOST_POINTS:,} particles in all its '
                    "frames; lower its count or life, or shorten the scene")
        if progress:
            progress("particles", number / len(times))
    return recordings


def bake(owner: Object, progress: flounce.Progress = None) -> list[Object]:
    """The effects follow the character as it plays now, so bake its chains first."""
    name = bakes.clip_name(owner, bakes.active_lineage(owner))
    recipe = mesh_colliders.without_files(editing.current(owner)).for_clip(name).edit(
        {"/clips": None, "/chains": None, "/links": None, "/bake": {"loop": "off"}})
    if not recipe.get("/effects"):
        raise document.Refusal("There are no effects; add one first")
    scene = bpy.context.scene
    run = plan_run(None, slots.NONE, use_scene_range=True)
    animated = animated_colliders.objects_of(owner)
    with borrowing_the_timeline(owner):
        with animated_colliders.evaluating(animated):
            set_frame(scene, scene.frame_start)
            skeleton = Skeleton(owner, animated)
            clip, edits = record_run(skeleton, name, run, recipe)
        wind = {pointer: value for pointer, value in edits.items() if pointer.startswith("/wind/")}
        recipe = animated_colliders.carried(recipe.edit(wind), skeleton)
        times = [index / run.fps for index in range(len(run.frames))]
        with showing_skins(owner):
            shapes = ShapeKeys(skins_of(owner), run.frames)
            with Surfaces(skeleton, shapes) as surfaces:
                particles = flounce.Particles(recipe, surfaces.asset, shapes.added_to(clip))
                recordings = play(particles, recipe, times, progress)
                keep_edited(owner)
                clear(owner)
                dissolves = [found for found in recordings if found.effect.type == "dissolve"]
                copies = dissolving_copies(surfaces, dissolves, scene.frame_start)
        made = [recording.to_object(scene.frame_start) for recording in recordings]
        for item in (*made, *copies.values()):
            item.flounce.owner = owner
            own_collection(owner).objects.link(item)
        for skin, copy in copies.items():
            copy.flounce.stands_for = skin
            set_hidden(skin, True)
    for item in (*made, *copies.values()):
        item.flounce.fingerprint = fingerprints.of_object(item)
    return made
