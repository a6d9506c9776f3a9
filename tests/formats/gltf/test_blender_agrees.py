"""Blender poses the baked dancer as the plugin does."""
import support
from formats.gltf.blender_case import BlenderCase

DANCER_RECIPE = ("--recipe", support.FIXTURES / "dancer.json")


class Dancer(BlenderCase):
    def test_the_dancer_patched_and_converted(self):
        self.compare([self.bake(support.FIXTURES / name, *DANCER_RECIPE)
                      for name in ("dancer.glb", "dancer.fbx")])
