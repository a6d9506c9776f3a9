"""Finds the plugin and looks up its tables."""
from __future__ import annotations

import ctypes
import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Iterator, TypeVar

from ..errors import Error
from . import tables
from .constants import Status

FILE_NAME = {"win32": "flounce.dll", "darwin": "libflounce.dylib"}.get(sys.platform,
                                                                       "libflounce.so")
PACKAGE = Path(__file__).resolve().parents[1]

Table = TypeVar("Table", bound=ctypes.Structure)


def install_prefixes() -> Iterator[Path]:
    """The install that holds this package, its checkout's build, and the install on PATH."""
    for folder in PACKAGE.parents:
        if folder.name in ("lib", "lib64", "share"):
            yield folder.parent
            break
    if PACKAGE.parent.match("hostsdk/python"):
        yield PACKAGE.parents[2] / "build"
    command = shutil.which("flounce")
    if command:
        yield Path(command).resolve().parent.parent


def likely_folders() -> Iterator[Path]:
    yield PACKAGE
    for prefix in install_prefixes():
        yield prefix / "lib"
        yield prefix / "lib64"
        yield prefix / "lib" / (sysconfig.get_config_var("MULTIARCH") or "")


def default_path() -> str:
    """With nothing found, the bare name leaves the search to the system."""
    files = (folder / FILE_NAME for folder in likely_folders())
    return os.environ.get("FLOUNCE_PLUGIN") or str(next(filter(Path.is_file, files), FILE_NAME))


class Plugin:
    """The library stays loaded for the life of the process."""

    def __init__(self, path: str | None) -> None:
        self.path = path or default_path()
        try:
            self._entry = ctypes.CDLL(self.path).flounce_get_interface
        except (OSError, AttributeError) as cause:
            raise Error(Status.IO, f"cannot load the plugin: {cause}; install Flounce, or set "
                                   f"FLOUNCE_PLUGIN to the path of {FILE_NAME}") from None
        self._entry.argtypes = [ctypes.c_char_p]
        self._entry.restype = ctypes.c_void_p
        self.context = self._table("flounce.context/1", tables.ContextApi)
        self.files = self._table("flounce.files/1", tables.FilesApi)
        self.recipe = self._table("flounce.recipe/1", tables.RecipeApi)
        self.edit = self._table("flounce.edit/1", tables.EditApi)
        self.rig = self._table("flounce.rig/1", tables.RigApi)
        self.clip = self._table("flounce.clip/1", tables.ClipApi)
        self.asset = self._table("flounce.asset/1", tables.AssetApi)
        self.solver = self._table("flounce.solver/1", tables.SolverApi)
        self.bake = self._table("flounce.bake/1", tables.BakeApi)
        self.props = self._table("flounce.props/1", tables.PropsApi)
        self.playback = self._table("flounce.playback/1", tables.PlaybackApi)
        self.setup = self._table("flounce.setup/1", tables.SetupApi)
        self.bone_map = self._table("flounce.bone_map/1", tables.BoneMapApi)
        self.timing = self._table("flounce.timing/1", tables.TimingApi)
        self.fit = self._table("flounce.fit/1", tables.FitApi)
        self.rigging = self._table("flounce.rigging/1", tables.RiggingApi)
        self.particles = self._table("flounce.particles/1", tables.ParticlesApi)
        self.render = self._table("flounce.render/1", tables.RenderApi)
        self.preview = self._table("flounce.preview/1", tables.PreviewApi)

    def _table(self, name: str, kind: type[Table]) -> Table:
        address = self._entry(name.encode())
        if not address:
            raise Error(Status.UNSUPPORTED, f"{self.path} has no {name}; install a newer Flounce")
        return kind.from_address(address)
