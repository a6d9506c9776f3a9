"""The work before a bake: a first recipe, and clips made for other skeletons."""
from __future__ import annotations

from ctypes import addressof, c_char_p
from typing import Literal, Sequence

from .abi import structs
from .abi.buffers import array_of
from .abi.calls import Progress, decode, encode, watching
from .abi.constants import SETUP_IGNORE_SPRINGS, Retarget
from .asset import Asset
from .clip import Clip
from .recipe import Recipe, RecipeLike
from .rig import Rig


def setup(character: Asset | Rig, *, roots: Sequence[str] = (),
          base: RecipeLike | None = None,
          ignore_springs: bool = False, progress: Progress = None) -> Recipe:
    """Finds chains, links and colliders. The recipe's `explanation` says what was found.

    Each of `roots` gets a fitted chain too. With `base`, only those are made, and added to it.
    """
    asset = character if isinstance(character, Asset) else Asset(character)
    context = asset.context
    names = array_of(c_char_p, list(map(encode, [roots] if isinstance(roots, str) else roots)))
    start = None if base is None else Recipe.of(base, context)
    desc = structs.SetupDesc(flags=SETUP_IGNORE_SPRINGS * ignore_springs, root_count=len(names),
                             roots=addressof(names), base=None if start is None else start.handle)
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
