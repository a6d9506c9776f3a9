"""Plays clips through the solver and keeps the result as keys."""
from __future__ import annotations

import json
from ctypes import c_void_p
from typing import Any, Iterable, Iterator, Sequence

from .abi import structs
from .abi.buffers import array_of
from .abi.calls import PathLike, Progress, Reference, call, decode, encode, watching
from .abi.constants import BAKE_DRAFT, BAKE_REPORT, BAKE_SHARED_RECIPE
from .asset import Asset
from .clip import Clip
from .recipe import Recipe, RecipeLike
from .rig import Rig


class BakedClip:
    """`clip` is the whole motion, and `simulated` holds the simulated tracks alone.

    `period` is the length of a loop in seconds, and 0 for a clip that was played once; `travels`
    says whether a loop ends somewhere else. `frames` is the first and last that were simulated.
    """

    def __init__(self, rig: Rig, handle: Reference) -> None:
        table = rig.context.api.bake
        self.handle = handle
        self.clip = Clip.adopt(rig, Reference(None, handle, address=table.clip(handle)))
        self.simulated = Clip.adopt(rig, Reference(None, handle, address=table.simulated(handle)))
        info = structs.PlaybackInfo()
        call(rig.context.api.playback.describe, handle, info)
        self.period: float = info.period
        self.travels = bool(info.travels)
        self.frames = (int(info.first_frame), int(info.last_frame))


class Bake:
    """The baked clips, by index or by name."""

    def __init__(self, asset: Asset, clips: Sequence[BakedClip]) -> None:
        self.asset = asset
        self._clips = clips
        self._handles = array_of(c_void_p, [baked.handle for baked in clips])

    @property
    def loops(self) -> list[str]:
        """The names of the clips that were closed as loops."""
        return [baked.clip.name for baked in self._clips if baked.period > 0]

    @property
    def partners(self) -> dict[str, Bake]:
        """The bakes of the recipe's partners, by name. Each is in the partner's own space."""
        context = self.asset.context
        found: dict[str, tuple[Asset, list[BakedClip]]] = {}
        for baked in self._clips:
            for index in range(context.api.props.partner_count(baked.handle)):
                partner = structs.Partner()
                call(context.api.props.partner, baked.handle, index, partner)
                if partner.baked:
                    asset, clips = found.setdefault(decode(partner.name), (Asset.adopt(
                        context, Reference(None, baked.handle, address=partner.asset)), []))
                    clips.append(BakedClip(asset.rig,
                                           Reference(None, baked.handle, address=partner.baked)))
        return {name: Bake(*parts) for name, parts in found.items()}

    def write(self, path: PathLike, *, progress: Progress = None) -> None:
        """Writes the character with these clips. glTF, VRM and FBX sources are patched.

        Each partner is written beside it: "duet.glb" gives "duet.NAME.glb".
        """
        with watching(progress) as watch:
            call(self.asset.context.api.bake.write, self.asset.handle, self._handles, len(self),
                 encode(path), watch)

    def report(self) -> dict[str, Any]:
        """The quality report of docs/report.md, for a bake made with `report=True`."""
        context = self.asset.context
        return dict(json.loads(context.fetch(context.api.bake.report, self._handles, len(self))))

    def __getitem__(self, key: int | str) -> BakedClip:
        if isinstance(key, str):
            return {baked.clip.name: baked for baked in reversed(self._clips)}[key]
        return self._clips[key]

    def __iter__(self) -> Iterator[BakedClip]:
        return iter(self._clips)

    def __len__(self) -> int:
        return len(self._clips)


def bake(source: Asset | Clip, recipe: RecipeLike, clips: Iterable[str | Clip] | str | None = None,
         *, report: bool = False, shared_recipe: bool = False, draft: bool = False,
         progress: Progress = None) -> Bake:
    """Bakes one clip, or an asset's `clips`, by default all.

    A file's empty takes are passed over if it has a keyed one.
    With `shared_recipe`, an override that matches none of the asset's clips gets no warning.
    With `draft`, the meshes are not cleaned up.
    """
    asset = source if isinstance(source, Asset) else Asset(source.rig, clips=[source])
    if clips is None:
        clips = [clip for clip in asset.clips if clip.tracks or not asset.files] or asset.clips
    wanted = [clips] if isinstance(clips, str) else clips
    chosen = [asset.clip(clip) for clip in wanted]
    context = asset.context
    table = context.api.bake
    flags = BAKE_REPORT * report | BAKE_SHARED_RECIPE * shared_recipe | BAKE_DRAFT * draft
    character = source.asset_handle if isinstance(source, Clip) else None
    desc = structs.BakeDesc(flags=flags, asset=character or asset.handle)
    addresses = (c_void_p * len(chosen))()
    with watching(progress) as watch:
        call(table.bake, array_of(c_void_p, [clip.handle for clip in chosen]), len(chosen),
             Recipe.of(recipe, context).handle, desc, watch, addresses)
        handles = [Reference(table.release, context.handle, address=address)
                   for address in addresses[:]]
    baked = [BakedClip(asset.rig, handle) for handle in handles]
    for each in baked:
        each.clip.asset_handle = character or asset.handle
    return Bake(asset, baked)
