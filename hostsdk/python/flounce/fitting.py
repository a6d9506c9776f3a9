"""Finds the settings that reproduce a motion which is already keyed."""
from __future__ import annotations

import json
from ctypes import c_void_p
from dataclasses import dataclass
from typing import Any, Iterable

from .abi import structs
from .abi.buffers import array_of
from .abi.calls import Progress, watching
from .abi.constants import BAKE_DRAFT
from .asset import Asset
from .clip import Clip
from .recipe import Recipe, RecipeLike


@dataclass(frozen=True)
class Fit:
    """`error` is a share of the swing. `report` is that of docs/fitting.md."""

    recipe: Recipe
    error: float
    report: dict[str, Any]


def fit(source: Asset | Clip, recipe: RecipeLike, clips: Iterable[str | Clip] | str | None = None,
        *, draft: bool = False, progress: Progress = None) -> Fit:
    """Fits the chains of `recipe` to one clip, or to those of an asset's `clips` that swing most.

    With `draft`, only the simulation is tried, with no mesh clean-up.
    """
    asset = source if isinstance(source, Asset) else Asset(source.rig, clips=[source])
    wanted = asset.clips if clips is None else [clips] if isinstance(clips, str) else clips
    chosen = [asset.clip(clip) for clip in wanted]
    context = asset.context
    character = source.asset_handle if isinstance(source, Clip) else None
    desc = structs.BakeDesc(flags=BAKE_DRAFT * draft, asset=character or asset.handle)
    fitted = context.receiver(context.api.recipe)
    with watching(progress) as watch:
        report = json.loads(context.fetch(
            context.api.fit.fit, array_of(c_void_p, [clip.handle for clip in chosen]), len(chosen),
            Recipe.of(recipe, context).handle, desc, watch, fitted))
    return Fit(Recipe.adopt(context, fitted, report["text"]), report["error"], report)
