"""Fits the chains' settings to the motion that their bones have in the active action."""
from __future__ import annotations

import contextlib

from bpy.types import Object

from . import bakes, baking, document, editing, flounce
from .scene import actions
from .scene.surfaces import Surfaces


def fit(owner: Object, progress: flounce.Progress = None) -> flounce.Fit:
    recipe, lineage = editing.current(owner), bakes.active_lineage(owner)
    baking.check(owner, recipe)
    run = baking.plan_run(actions.active_action(owner), actions.active_slot(owner),
                          owner.flounce.scope == "SCENE")
    with baking.borrowing_the_timeline(owner), contextlib.ExitStack() as cleanup:
        skeleton, clips, played = baking.record(owner, [(bakes.clip_name(owner, lineage), run)],
                                                recipe, cleanup)
        with Surfaces(skeleton) as surfaces:
            found = flounce.fit(surfaces.asset, baking.fitted_recipe(played, skeleton), clips,
                                progress=progress)
    editing.change(owner, {f"/chains/{index}": chain for index, (chain, old) in enumerate(
        zip(found.recipe.to_dict()["chains"], document.items(owner, "chains"))) if chain != old})
    return found
