"""The work before a bake: a first recipe, and clips made for other skeletons."""
from __future__ import annotations

import json
from ctypes import addressof, c_char_p, c_void_p
from typing import Any, Literal, Mapping, Sequence, Union

from .abi import structs
from .abi.buffers import array_of
from .abi.calls import PathLike, Progress, decode, encode, watching
from .abi.constants import SETUP_IGNORE_SPRINGS, Retarget, RootMotion
from .asset import Asset
from .clip import Clip
from .context import Context
from .recipe import Recipe, RecipeLike
from .rig import Rig

BoneMapLike = Union[Mapping[str, Any], PathLike]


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


def describe_bone_map(context: Context, bone_map: BoneMapLike | None) -> structs.RetargetDesc:
    if bone_map is None:
        return structs.RetargetDesc()
    if isinstance(bone_map, Mapping):
        text, name = json.dumps(dict(bone_map)).encode(), None
    else:
        name = encode(bone_map)
        text = context.fetch(context.api.files.read, context.handle, name)
    return structs.RetargetDesc(bone_map=text, bone_map_size=len(text), bone_map_name=name)


def find_bone_map(target: Asset, sources: Asset | Sequence[Asset] = (), *,
                  bone_map: BoneMapLike | None = None) -> dict[str, Any]:
    """The bone map that `retarget` would use for clips of `sources`, to edit and pass to it."""
    context = target.context
    listed = [sources] if isinstance(sources, Asset) else sources
    handles = array_of(c_void_p, [source.handle for source in listed])
    text = context.fetch(context.api.bone_map.find, target.handle, handles, len(listed),
                         describe_bone_map(context, bone_map))
    return dict(json.loads(text))


def retarget(source: Asset, target: Asset, clip: str | int = 0, *, name: str | None = None,
             method: Literal["auto", "by_name", "humanoid"] = "auto",
             root_motion: Literal["keep", "hips", "strip"] = "keep",
             bone_map: BoneMapLike | None = None, progress: Progress = None) -> Clip:
    """Makes a clip for `target` from one of `source`. Its `explanation` names unmatched bones.

    `bone_map` is a dictionary as from `find_bone_map`, or a file's path.
    """
    context = target.context
    index = source.clips.index(source.clip(clip)) if isinstance(clip, str) else clip
    desc = describe_bone_map(context, bone_map)
    desc.method = Retarget[method.upper()]
    desc.root_motion = RootMotion[root_motion.upper()]
    desc.name = None if name is None else encode(name)
    handle = context.receiver(context.api.clip)
    with watching(progress) as watch:
        text = context.fetch(context.api.setup.retarget, source.handle, index, target.handle, desc,
                             watch, handle)
    result = Clip.adopt(target.rig, handle)
    result.explanation = decode(text)
    return result
