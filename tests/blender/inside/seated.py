"""In Blender: the clean-up and the quality check with a mesh collider."""
import json

import bpy
from flounce_blender import baking

import stage
import support
from mesh_colliders import RADIUS, add


class Seated(support.Case):
    def test_the_idols_skirt_lies_on_an_imported_chair_and_the_check_sees_it(self):
        owner = stage.import_character(support.FIXTURES / "idol.glb", "Sit")
        bpy.ops.import_scene.gltf(filepath=str(support.FIXTURES / "props" / "chair.glb"))
        bpy.data.objects["Chair"].location.y = 0.25
        bpy.context.view_layer.objects.active = owner
        add(owner, bpy.data.objects["Chair"])
        owner.flounce.check_quality = True
        for weight, clips in (0, True), (1, False):
            owner.flounce.recipe = json.dumps({"chains": [
                {"root": "Skirt_?_0", "preset": "skirt", "radius": RADIUS, "weight": weight}]})
            found = baking.bake(owner).report()["clips"][0]["clipping"]
            self.assertEqual(found["mean"]["prop"] > 0.05, clips, found["mean"])
