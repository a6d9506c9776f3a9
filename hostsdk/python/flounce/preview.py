"""Draws a clip with its simulated motion and effects, on the CPU."""
from __future__ import annotations

from ctypes import addressof

from .abi import structs
from .abi.buffers import Span, Numbers, allocate, shaped
from .abi.calls import Progress, call, encode, watching
from .abi.constants import Shot
from .asset import Asset
from .clip import Clip
from .context import Context
from .picture import Picture
from .recipe import Recipe, RecipeLike

PLANES = {"color": ("B", 4), "radiance": ("f", 3), "albedo": ("f", 4), "specular": ("f", 4),
          "normal": ("f", 3), "emission": ("f", 3), "depth": ("f", 1), "id": ("I", 1),
          "alpha": ("f", 1), "motion": ("f", 2)}


class Preview:
    """`clip` is by default the asset's first. It belongs to one thread at a time."""

    def __init__(self, asset: Asset | None, recipe: RecipeLike, clip: Clip | str | None = None, *,
                 duration: float = 0, progress: Progress = None) -> None:
        known = asset or recipe
        context = known.context if isinstance(known, (Asset, Recipe)) else Context.default()
        recipe = Recipe.of(recipe, context)
        desc = structs.PreviewDesc(recipe=recipe.handle, duration=duration)
        if clip is not None and not asset:
            raise TypeError("a clip can be previewed only with its asset")
        if asset and (clip is not None or asset.clips):
            desc.clip = asset.clip(asset.clips[0] if clip is None else clip).handle
        self.context = context
        self._sources = asset.files if asset else ()
        self._table = context.api.preview
        renderer = context.create(context.api.render, context.api.render.create, context.handle,
                                  asset.handle if asset else None)
        with watching(progress) as watch:
            self.handle = context.create(self._table, self._table.create, renderer, desc, watch)
        info = structs.PreviewInfo()
        call(self._table.describe, self.handle, info)
        self.duration: float = info.duration
        self.fps: float = info.fps

    def camera(self, time: float = 0, aspect: float = 16 / 9) -> structs.Camera:
        """The recipe's camera, for a picture of that width over height."""
        camera = structs.Camera((0, 0, 0), (0, 0, 0))
        call(self._table.camera, self.handle, time, aspect, camera)
        return camera

    def draw(self, time: float = 0, size: tuple[int, int] = (960, 540), *, plane: str = "color",
             camera: structs.Camera | None = None, debug: bool = False, compare: bool = False,
             sheet: bool = False, samples: int = 0, out: Numbers = None,
             clipping: bool = False, progress: Progress = None) -> Picture:
        """Draws one plane of flounce/render.h, into `out` if that is given.

        `debug` adds bones and colliders, `clipping` marks where garments pass through other things,
        `compare` shows the input beside the result, and `sheet` shows the whole clip as a grid.
        """
        if plane not in PLANES:
            raise ValueError(f"no plane {plane!r}; there are {', '.join(PLANES)}")
        (width, height), (code, depth) = size, PLANES[plane]
        pixels = allocate(code, height, width, depth) if out is None else out
        span = Span("out", pixels, code, height * width * depth, written=True)
        target = structs.Plane(name=encode(plane), pixels=span.address, byte_count=span.byte_count)
        image = structs.Image(width=width, height=height, samples=samples, plane_count=1,
                              planes=addressof(target))
        shot = structs.Shot(time=time, camera=addressof(camera) if camera else None,
                            flags=Shot.DEBUG * debug | Shot.COMPARE * compare | Shot.SHEET * sheet
                            | Shot.CLIPPING * clipping)
        with watching(progress) as watch:
            call(self._table.draw, self.handle, shot, image, watch)
        return Picture(self.context, width, height, shaped(pixels, code, (height, width, depth)),
                       self._sources)
