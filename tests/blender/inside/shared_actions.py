"""In Blender 4.4 and later: actions with several slots."""
import unittest

import bpy
from flounce_blender.scene import actions, slots

import stage
import support

CLOSE = 2e-5


def keys_in(action, slot):
    return {key: [point.co[:] for point in curve.keyframe_points]
            for key, curve in actions.curves_by_key(action, slot).items()}


@unittest.skipIf(bpy.app.version < (4, 4, 0), "needs a Blender with slots")
class Slots(support.Case):
    def setUp(self):
        """The first slot is a chair's, with keys far past the pendulum's."""
        super().setUp()
        alone = stage.pendulum()
        bpy.ops.flounce.bake()
        self.expected = stage.joints(alone)
        self.owner = stage.pendulum(animated=False)
        self.chair = bpy.data.objects.new("Chair", None)
        bpy.context.scene.collection.objects.link(self.chair)
        self.chair.keyframe_insert("location", frame=500)
        self.action = self.chair.animation_data.action
        self.action.name = "Shot"
        self.slot = self.add_slot("Take")

    def add_slot(self, name):
        slot = slots.ensure(self.action, slots.NONE, name)
        actions.assign(self.owner, self.action, slot)
        stage.key_circle(self.owner.pose.bones["hand"])
        return slot

    def test_only_the_owner_s_slot_is_read_and_written(self):
        self.owner.animation_data.action = None
        self.owner.flounce.scope = "ALL"
        bpy.ops.flounce.bake()
        bake, chair = bpy.data.actions["Shot"], actions.active_slot(self.chair)
        self.assertEqual(keys_in(bake, chair), keys_in(self.action, chair))
        self.assertEqual(actions.frame_range(bake, self.slot), (0, 30))
        self.assertEqual(self.chair.animation_data.action, self.action)
        actions.assign(self.owner, bake, self.slot)
        self.assertLess(stage.distance(stage.joints(self.owner), self.expected), CLOSE)

    def test_baking_a_second_slot_keeps_the_bake_of_the_first(self):
        second = self.add_slot("Tired")
        for slot in (self.slot, second, self.slot):
            actions.assign(self.owner, self.action, slot)
            bpy.ops.flounce.bake()
        self.assertCountEqual(bpy.data.actions.keys(), ["Shot", "Shot (original)", "Shot_Tired"])
        for name, slot in (("Shot", self.slot), ("Shot_Tired", second)):
            actions.assign(self.owner, bpy.data.actions[name], slot)
            self.assertLess(stage.distance(stage.joints(self.owner), self.expected), CLOSE)
