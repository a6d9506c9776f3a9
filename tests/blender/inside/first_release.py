"""In Blender: release_1.blend, which the add-on of Flounce 1.0.0 saved in Blender 3.4.

It has the pendulum with a constraint, a collider's object, a bake and baked confetti. The
armature's property "tip" is where its last bone then was in each frame.
"""
import bpy
import numpy

import stage
import support

RECIPE = {
    "chains": [{"root": "link0", "damping": 0.2}], "bake": {"loop": "off"},
    "colliders": [{"name": "hand", "shape": "sphere", "bone": "hand", "offset": [0, 0.05, 0]}],
    "effects": [{"type": "confetti", "position": [0, 1.5, 0], "speed_variation": 0.7, "count": 5}],
    "wind": {"velocity": [1, 0, 0]}}


def names(kind):
    return sorted(item.name for item in kind)


class FirstRelease(support.Case):
    def setUp(self):
        bpy.ops.wm.open_mainfile(filepath=str(support.ROOT / "tests/blender/release_1.blend"))
        self.owner = bpy.context.view_layer.objects.active = bpy.data.objects["Rig"]
        self.saved = numpy.reshape(self.owner["tip"], (-1, 3))

    def distance_from_saved(self):
        return stage.distance(stage.joints(self.owner)[:, -1], self.saved)

    def test_it_plays_as_it_was_saved_and_its_settings_can_be_keyed(self):
        self.assertLess(self.distance_from_saved(), 1e-5)
        confetti = bpy.data.objects["Flounce confetti"].evaluated_get(
            bpy.context.evaluated_depsgraph_get())
        self.assertEqual(len(confetti.data.polygons), 5)
        self.assertEqual(stage.recipe_of(self.owner), RECIPE)
        self.assertAlmostEqual(self.owner.flounce.chains[0].damping, 0.2)
        self.assertEqual(self.owner.flounce.wind.velocity[:], (1, 0, 0))

    def test_its_original_comes_back_with_its_constraint(self):
        bpy.ops.flounce.show_original()
        self.assertEqual(self.owner.animation_data.action.name, "Run")
        self.assertGreater(self.distance_from_saved(), 0.05)
        self.assertEqual(self.owner.pose.bones["link1"].constraints[0].influence, 1)

    def test_baking_again_keeps_all_that_it_held(self):
        bpy.ops.flounce.bake()
        bpy.ops.flounce.bake_effects()
        self.assertLess(self.distance_from_saved(), 0.02)
        self.assertEqual(names(bpy.data.actions), ["Run", "Run (original)", "Run Flounce"])
        self.assertEqual(names(bpy.data.objects), ["Collider hand", "Flounce confetti",
                                                   "Flounce confetti (edited)", "Rig"])
        self.assertEqual(stage.recipe_of(self.owner), RECIPE)

    def test_its_collider_s_object_still_edits_the_recipe(self):
        bpy.data.objects["Collider hand"].scale *= 2
        bpy.context.view_layer.update()
        self.assertIn("radius", stage.recipe_of(self.owner)["colliders"][0])
