"""In Blender: the buttons that hold a chain still, pin it, and fit it to a motion."""
import json

import bpy
import numpy
from flounce_blender.scene import actions

import stage
import support


def with_hook():
    """The pendulum, beside a bone that stands still."""
    owner = stage.pendulum()
    bpy.ops.object.mode_set(mode="EDIT")
    hook = owner.data.edit_bones.new("hook")
    hook.head, hook.tail = (-0.1, 0.2, 0.8), (-0.1, 0.3, 0.8)
    bpy.ops.object.mode_set(mode="POSE")
    return owner


def apart(owner, first, second):
    """At each frame."""
    joints, find = stage.joints(owner), owner.pose.bones.find
    return joints[:, find(first)] - joints[:, find(second)]


class Notes(support.Case):
    def test_a_chain_is_held_still_live_and_baked_and_the_action_does_not_grow(self):
        owner = stage.pendulum()
        bpy.ops.flounce.hold_still(first=8, last=16)
        bpy.ops.flounce.hold_still(first=29, last=30)
        self.assertEqual(actions.frame_range(owner.animation_data.action,
                                             actions.active_slot(owner)), (0, 30))
        self.assertEqual(stage.recipe_of(owner)["chains"], [{"root": "link0"}])
        owner.flounce.live = True
        for step in (lambda: None, bpy.ops.flounce.bake):
            step()
            tip = apart(owner, "link4", "hand")
            self.assertLess(stage.distance(tip[9:17], tip[9]), 1e-3)
            self.assertGreater(min(stage.distance(tip[frame], tip[9]) for frame in (2, 25)), 0.02)

    def test_the_live_preview_meets_a_recipe_s_keys_when_it_starts_late(self):
        owner = stage.pendulum()
        owner.flounce.recipe = json.dumps(
            {"chains": [{"root": "link0", "weight": [["15f", 1], ["15f", 0]]}]})
        plain = stage.joints(owner, range(10, 20))
        owner.flounce.live = True
        live = stage.joints(owner, range(10, 20))
        self.assertGreater(stage.distance(live[4], plain[4]), 0.01)
        self.assertLess(stage.distance(live[6:], plain[6:]), 1e-5)

    def test_a_joint_is_pinned_over_some_frames_and_keeps_its_keys_when_another_pin_goes(self):
        owner = with_hook()
        for joint, frames in (("link2", (2, 4)), ("link4", (18, 22))):
            stage.select(owner, "hook", joint)
            bpy.ops.flounce.pin(first=frames[0], last=frames[1])
        bpy.ops.flounce.toggle(pointer="/chains/0/pins/0")
        self.assertEqual(stage.recipe_of(owner)["chains"][0]["pins"],
                         [{"joint": "link4", "bone": "hook", "weight": 0}])
        bpy.ops.flounce.bake()
        gaps = numpy.linalg.norm(apart(owner, "link4", "hook"), axis=1)
        self.assertLess(gaps[19:23].max(), 0.01)
        self.assertGreater(min(gaps[3], gaps[30]), 0.1)

    def test_a_pin_needs_a_joint_and_a_holder(self):
        stage.select(with_hook(), "hook", "hand")
        with self.assertRaisesRegex(RuntimeError, "Select a joint"):
            bpy.ops.flounce.pin(first=1, last=2)

    def test_a_fit_finds_the_settings_behind_the_action_s_keys(self):
        owner = stage.pendulum()
        owner.flounce.chains[0].damping = 0.25
        bpy.ops.flounce.bake()
        bpy.ops.flounce.toggle(pointer="/chains/0/damping")
        shot = owner.animation_data.action
        bpy.ops.flounce.fit()
        self.assertEqual(stage.recipe_of(owner)["chains"], [{"root": "link0", "damping": 0.25}])
        self.assertEqual(owner.animation_data.action, shot)
