"""The work before a bake: a first recipe, and clips made for other skeletons."""
from __future__ import annotations

from typing import Literal

from .abi import structs
from .abi.calls import Progress, decode, encode, watching
from .abi.constants import SETUP_IGNORE_SPRINGS, Retarget
from .asset import Asset
from .clip import Clip
from .recipe import Recipe
from .rig import Rig


def setup(character: Asset | Rig, *, ignore_springs: bool = False,
          progress: Progress = None) -> Recipe:
    """Finds chains, links and colliders. The recipe's `explanation` says what was found."""
    asset = character if isinstance(character, Asset) else Asset(character)
    context = asset.context
    desc = structs.SetupDesc(flags=SETUP_IGNORE_SPRINGS * ignore_springs)
    recipe = context.receiver(context.api.recipe)
    with watching(progress) as watch:
        text = context.fetch(context.api.setup.make_recipe, asset.handle, desc, watch, recipe)
    return Recipe.adopt(context, recipe, decode(text))


def retarget(source: Asset, target: Asset, clip: str | int = 0, *, name: str | None = None,
             method: Literal["auto", "by_name", "humanoid"] = "auto",
             progress: Progress = None) -> Clip:
    """Makes a clip for `target` from one of `source`. Its `explanation` names unmatched bones."""
    context = target.context
    index = source.clips.index(source.clip(clip)) if isinstance(clip, str) else clip
    desc = structs.RetargetDesc(method=Retarget[method.upper()],
                                name=None if name is None else encode(name))
    handle = context.receiver(context.api.clip)
    with watching(progress) as watch:
        text = context.fetch(context.api.setup.retarget, source.handle, index, target.handle, desc,
                             watch, handle)
    result = Clip.adopt(target.rig, handle)
    result.explanation = decode(text)
    return result
