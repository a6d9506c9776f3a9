"""Jiggle bones and particles for animation pipelines.

    dancer = flounce.load("dancer.glb")
    flounce.bake(dancer, flounce.setup(dancer)).write("out/dancer.glb")

Units are metres, seconds and degrees. Space is right-handed with Y up, quaternions are xyzw and
matrices are column-major.
"""
from .abi.calls import Progress
from .abi.constants import Channel, DebugKind, FileUse, Interpolation, Shape, Status
from .abi.structs import Camera, Collider, DebugShape, Transform
from .asset import Asset, load
from .baking import Bake, BakedClip, bake
from .clip import Clip, Track
from .context import Context, logger
from .errors import Cancelled, Error, NotFoundError, RecipeError
from .files import File
from .fitting import Fit, fit
from .mesh import Material, Mesh, Texture
from .particles import Effect, Particles
from .picture import Picture
from .preparation import find_bone_map, retarget, setup
from .preview import Preview
from .props import Prop
from .recipe import Recipe
from .rig import Rig
from .rigging import Rigged, rig_garments
from .solver import Frame, Solver, step_many

__version__ = "1.0.0"

__all__ = [
    "Asset", "Bake", "BakedClip", "Camera", "Cancelled", "Channel", "Clip", "Collider", "Context",
    "DebugKind", "DebugShape", "Effect", "Error", "File", "FileUse", "Fit", "Frame",
    "Interpolation", "Material", "Mesh", "NotFoundError", "Particles", "Picture", "Preview", "Prop",
    "Progress", "Recipe", "RecipeError", "Rig", "Shape", "Solver", "Status", "Texture", "Track",
    "Transform", "bake", "load", "logger", "find_bone_map", "fit", "retarget", "setup", "step_many",
    "Rigged", "rig_garments",
]
