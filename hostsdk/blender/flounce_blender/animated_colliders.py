"""Animated collider objects. Each gets a bone of its own in the rig, which carries its collider."""
from __future__ import annotations

import contextlib
import functools
import json
from typing import Iterator

import bpy
from bpy.types import Object

from . import colliders, document, flounce
from .scene.skeleton import Skeleton, prop_bone_name
from .scene.transforms import SCALE


def objects_of(owner: Object) -> list[Object]:
    return [item for item in colliders.objects_of(owner) if colliders.is_animated(owner, item)]


@contextlib.contextmanager
def evaluating(objects: list[Object]) -> Iterator[None]:
    """Blender does not move an object that is disabled in viewports, or whose collection is."""
    scene_objects = bpy.context.scene.collection.objects
    with contextlib.ExitStack() as stack:
        for item in objects:
            if item.hide_viewport:
                item.hide_viewport = False
                stack.callback(setattr, item, "hide_viewport", True)
            if item not in scene_objects.values():
                scene_objects.link(item)
                stack.callback(scene_objects.unlink, item)
        yield


@functools.lru_cache(maxsize=16)
def changed(recipe: flounce.Recipe, changes: str) -> flounce.Recipe:
    """The live preview tells that nothing has changed by getting the same object."""
    return recipe.change(json.loads(changes))


def carried(recipe: flounce.Recipe, skeleton: Skeleton) -> flounce.Recipe:
    """The recipe with each prop's collider on its bone, in the size that the object has now."""
    changes = {}
    for index, item in enumerate(skeleton.props, len(skeleton.bones)):
        sized = colliders.built_from(item)["sized"]
        if sized.get("mirror"):
            raise document.Refusal(f'"{item.name}" is animated, so it can have no twin; turn its '
                                   "Mirror off, and duplicate the object")
        settings = {**colliders.scaled_sizes(sized, skeleton.rest[index, SCALE].tolist()),
                    "bone": prop_bone_name(item), "offset": None, "rotation": None}
        changes.update({f"/colliders/{item.flounce.place}/{key}": value
                        for key, value in settings.items()})
    return changed(recipe, json.dumps(changes)) if changes else recipe
