"""Flounce in Blender. Each character keeps its recipe as JSON, which the panels edit."""
import bpy

from . import clipping_marks, gltf_hooks, handlers
from .ui import operators, panels, settings

bl_info = {
    "name": "Flounce",
    "author": "The Flounce authors",
    "description": "Jiggle bones, confetti and dissolves, live and baked",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Flounce",
    "category": "Animation",
}

# Blender's glTF add-on looks for these names.
glTF2ImportUserExtension = gltf_hooks.Import
glTF2ExportUserExtension = gltf_hooks.Export


def register() -> None:
    settings.register()
    for kind in (*operators.CLASSES, *panels.CLASSES):
        bpy.utils.register_class(kind)
    handlers.register()
    clipping_marks.register()


def unregister() -> None:
    clipping_marks.unregister()
    handlers.unregister()
    for kind in reversed((*operators.CLASSES, *panels.CLASSES)):
        bpy.utils.unregister_class(kind)
    settings.unregister()
