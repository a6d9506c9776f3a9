"""Runs a recipe's effects: through a clip, or live from a host's poses."""
from __future__ import annotations

import itertools
import os
from collections.abc import Sequence
from ctypes import addressof, c_char_p, c_uint32
from typing import Literal

from .abi import structs
from .abi.buffers import Span, Numbers, allocate, borrow
from .abi.calls import PathLike, Progress, Watch, call, decode, encode, watching
from .abi.constants import CACHE_ALONE, Cache, Status
from .asset import Asset
from .clip import Clip
from .context import Context
from .picture import Picture
from .recipe import Recipe, RecipeLike
from .rig import Rig
from .solver import Frame


class Effect:
    """One of the recipe's effects, as it is now. `effect["position"]` reads an attribute."""

    def __init__(self, particles: Particles, index: int) -> None:
        self._particles = particles
        self._table = particles.context.api.particles
        self._index = index
        desc = self._describe()
        self.name = decode(desc.name)
        self.type = decode(desc.type)
        self.total: int = desc.count  # of all that are ever born
        self.capacity: int = desc.capacity  # never more than this many are alive at once
        self.aspect: float = desc.aspect  # a piece's width over its length; 0 for spheres

    @property
    def progress(self) -> float:
        """A dissolve's surface is gone where its field is below this."""
        return float(self._describe().progress)

    def read(self, attribute: str, out: Numbers) -> int:
        """Fills the start of `out` with the living particles' values, and returns their count."""
        span = Span("out", out, "I" if attribute == "id" else "f", written=True)
        return self._read(structs.ParticleArray(name=encode(attribute), values=span.address,
                                                byte_count=span.byte_count))

    def field(self, mesh: int) -> memoryview:
        """A dissolve's field at each vertex of one of the asset's meshes."""
        asset = self._particles.asset
        values = allocate("f", len(asset.meshes[mesh].positions) if asset else 0)
        call(self._table.field, self._particles.handle, self._index, mesh,
             Span("values", values, "f"))
        return values

    def __getitem__(self, attribute: str) -> memoryview:
        """One row for each living particle, in world space and in the order of their ids."""
        values = allocate("I" if attribute == "id" else "f", len(self),
                          self._particles.attributes.get(attribute, 1))
        self.read(attribute, values)
        return values

    def __len__(self) -> int:
        return self._read(None)

    def _read(self, array: structs.ParticleArray | None) -> int:
        count = c_uint32()
        call(self._table.read, self._particles.handle, self._index, array, array is not None, count)
        return count.value

    def _describe(self) -> structs.EffectDesc:
        desc = structs.EffectDesc()
        call(self._table.describe, self._particles.handle, self._index, desc)
        return desc

    def __repr__(self) -> str:
        return f"<Effect {self.name!r}: {len(self)} of {self.total} alive>"


class Particles:
    """A dissolve needs an asset. The recipe's chains are baked onto `clip`.

    It belongs to one thread at a time.
    """

    def __init__(self, recipe: RecipeLike, character: Asset | Rig | None = None,
                 clip: Clip | str | None = None, *, progress: Progress = None) -> None:
        self.asset = character if isinstance(character, Asset) else None
        self._rig = character.rig if isinstance(character, Asset) else character
        if isinstance(clip, str):
            if not self.asset:
                raise TypeError("a clip can be given by name only with an asset")
            clip = self.asset.clip(clip)
        if self._rig is None and clip:
            self._rig = clip.rig
        known = recipe if self._rig is None else self._rig
        self.context = known.context if isinstance(known, (Rig, Recipe)) else Context.default()
        parts = {"recipe": Recipe.of(recipe, self.context), "asset": self.asset, "rig": self._rig,
                 "clip": clip}
        self._parts = {name: part.handle for name, part in parts.items() if part is not None}
        self._desc = structs.ParticlesDesc(**self._parts)
        self._table = self.context.api.particles
        self.attributes = self._list_attributes()
        with watching(progress) as watch:
            self.handle = self.context.create(self._table, self._table.create, self._desc, watch)

    @property
    def effects(self) -> list[Effect]:
        return [Effect(self, index) for index in range(self._table.effect_count(self.handle))]

    def seek(self, time: float, *, progress: Progress = None) -> None:
        """Plays the clip up to `time`. Going back plays again from the start."""
        with watching(progress) as watch:
            call(self._table.seek, self.handle, time, watch)

    def step(self, pose: Numbers, frame: Frame | float, morph_weights: Numbers = None) -> None:
        """Advances to the moment of `pose`, which may be None for the rest pose."""
        frame = Frame.of(frame)
        pose_span = weights_span = None
        if pose is not None and self._rig is not None:
            pose_span = self._rig.span(pose)
        if morph_weights is not None and self.asset:
            weights_span = Span("morph_weights", morph_weights, "f", self.asset.morph_count)
        call(self._table.step, self.handle, frame.desc, pose_span, weights_span)

    def reset(self) -> None:
        self._table.reset(self.handle)

    def teleport(self) -> None:
        """Makes the next step a jump, along which emitters leave no trail."""
        self._table.teleport(self.handle)

    def write(self, path: PathLike, *, seconds: float = 0, fps: float = 0, alone: bool = False,
              content: Literal["particles", "maps", "field"] = "particles", side: int = 0,
              effects: Sequence[str] | str = (), progress: Progress = None) -> None:
        """Plays the named effects, or all, from their start into a cache of docs/caches.md."""
        names = [encode(name) for name in ([effects] if isinstance(effects, str) else effects)]
        chosen = (c_char_p * (len(names) + 1))(*names)
        watch = Watch(progress)

        def store(_user: int, address: int, error: int) -> int:
            watch.attempt(self._store, structs.DataImage.from_address(address))
            structs.Error.from_address(error).code = Status.IO if watch.failure else Status.OK
            return int(structs.Error.from_address(error).code)

        cache = structs.CacheDesc(content=Cache[content.upper()], flags=CACHE_ALONE * alone,
                                  side=side, seconds=seconds, fps=fps, effects=addressof(chosen))
        if os.fsdecode(path).lower().endswith(".png"):
            cache.store_image = structs.ImageStore(store)
        with watch.running() as running:
            call(self._table.write, self._desc, cache, encode(path), running)

    def _store(self, image: structs.DataImage) -> None:
        pixels = borrow(None, image.pixels, "f", image.height, image.width, 4)
        Picture(self.context, image.width, image.height, pixels).save(os.fsdecode(image.path))

    def _list_attributes(self) -> dict[str, int]:
        """The numbers that each has for one particle."""
        width = c_uint32()
        names = (self._table.attribute(index, width) for index in itertools.count())
        return {decode(name): width.value for name in itertools.takewhile(bool, names)}
