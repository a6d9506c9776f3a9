"""In Blender: baking and the live preview, on a small rig."""
import json

import bpy
import numpy
from flounce_blender.ui.operators import Bake

import stage
import support

CLOSE = 2e-5


def baked_joints(owner):
    bpy.ops.flounce.bake()
    return stage.joints(owner)


class Baking(support.Case):
    @classmethod
    def setUpClass(cls):
        owner = stage.pendulum()
        cls.animated = stage.joints(owner)
        cls.expected = baked_joints(owner)
        assert stage.distance(cls.animated, cls.expected) > 0.1

    def assert_swings(self, joints):
        self.assertLess(stage.distance(joints[:, :6], self.expected), CLOSE)

    def test_the_original_is_left_alone_and_comes_back(self):
        owner = stage.pendulum()
        original = owner.animation_data.action
        name, before = original.name, stage.curves_of(original)
        baked_joints(owner)
        baked = owner.animation_data.action
        self.assertEqual((baked.name, original.name), (name, f"{name} (original)"))
        self.assertEqual(stage.curves_of(original), before)
        self.assertLess(before.items(), stage.curves_of(baked).items())
        for _ in range(2):
            owner.animation_data.action = original
            self.assertLess(stage.distance(stage.joints(owner), self.animated), 1e-9)
            owner.animation_data.action = baked
            self.assert_swings(stage.joints(owner))

    def test_baking_again_replaces_the_bake_and_adds_no_swing(self):
        owner = stage.pendulum()
        baked_joints(owner)
        self.assert_swings(baked_joints(owner))
        self.assertEqual((len(bpy.data.actions), bpy.context.scene.frame_current), (2, 30))

    def test_a_linked_character_is_tuned_and_baked_through_its_override(self):
        library, shot = str(self.folder / "library.blend"), str(self.folder / "shot.blend")
        bpy.data.libraries.write(library, {stage.pendulum()})
        stage.clear()
        with bpy.data.libraries.load(library, link=True) as (_, linked):
            linked.objects = ["Rig"]
        owner = linked.objects[0].override_create()
        bpy.context.scene.collection.objects.link(owner)
        bpy.context.view_layer.objects.active = owner
        bpy.context.scene.flounce.chains_weight = 1
        bpy.ops.flounce.add_effect(type="confetti")
        bpy.ops.flounce.bake()
        recipe = stage.recipe_of(owner)
        bpy.ops.wm.save_as_mainfile(filepath=shot)
        bpy.ops.wm.open_mainfile(filepath=shot)
        self.assertEqual(stage.recipe_of(bpy.context.object), recipe)
        self.assertEqual(recipe["chains"][0]["weight"], 1)
        self.assert_swings(stage.joints(bpy.context.object))

    def test_a_bone_whose_own_keys_are_muted_swings(self):
        owner = stage.pendulum()
        owner.pose.bones["link0"].keyframe_insert("scale", group="link0")
        owner.animation_data.action.groups["link0"].mute = True
        self.assert_swings(baked_joints(owner))

    def test_a_bake_can_be_undone(self):
        stage.pendulum()
        bpy.ops.ed.undo_push()
        bpy.ops.flounce.bake("EXEC_DEFAULT", True)
        self.assertEqual(len(bpy.data.actions), 2)
        bpy.ops.ed.undo()
        self.assertEqual(len(bpy.data.actions), 1)
        self.assertLess(stage.distance(stage.joints(bpy.data.objects["Rig"]), self.animated), 1e-9)

    def test_each_bone_is_keyed_in_its_own_rotation_mode(self):
        owner = stage.pendulum()
        modes = {"link0": "ZXY", "link1": "AXIS_ANGLE", "link2": "QUATERNION", "link3": "YZX"}
        for name, mode in modes.items():
            owner.pose.bones[name].rotation_mode = mode
        self.assert_swings(baked_joints(owner))
        self.assertEqual({name: owner.pose.bones[name].rotation_mode for name in modes}, modes)
        self.assertEqual(
            {path for path, _ in stage.curves_of(owner.animation_data.action) if "link" in path},
            {'pose.bones["link0"].rotation_euler', 'pose.bones["link1"].rotation_axis_angle',
             'pose.bones["link2"].rotation_quaternion', 'pose.bones["link3"].rotation_euler'})

    def test_bones_that_inherit_nothing_swing_alike(self):
        owner = stage.pendulum()
        owner.data.bones["link1"].use_inherit_rotation = False
        owner.data.bones["link2"].inherit_scale = "NONE"
        self.assert_swings(baked_joints(owner))

    def test_a_parent_that_was_added_last_changes_nothing(self):
        owner = stage.pendulum()
        bpy.ops.object.mode_set(mode="EDIT")
        root = owner.data.edit_bones.new("root")
        root.tail = (0.1, 0.2, 0.3)
        owner.data.edit_bones["hand"].parent = root
        bpy.ops.object.mode_set(mode="POSE")
        order = [owner.pose.bones.find(name) for name in ("hand", *(f"link{n}" for n in range(5)))]
        self.assert_swings(baked_joints(owner)[:, order])

    def test_motion_from_a_constraint_is_felt(self):
        owner = stage.pendulum(animated=False)
        target = bpy.data.objects.new("Target", None)
        bpy.context.scene.collection.objects.link(target)
        target.location = (0, 0, 0)
        stage.key_circle(target)
        follow = owner.pose.bones["hand"].constraints.new("COPY_LOCATION")
        follow.target, follow.use_offset = target, True
        by_constraint = baked_joints(owner)

        owner = stage.pendulum(animated=False)
        stage.key_circle(owner)
        self.assertLess(stage.distance(baked_joints(owner), by_constraint), CLOSE)
        self.assertGreater(abs(by_constraint[:, 5, 0] - by_constraint[:, 0, 0]).max(), 0.1)

    def test_a_driver_on_a_swinging_bone_shapes_the_bake_and_comes_back(self):
        owner = stage.pendulum()
        owner.pose.bones["link1"].rotation_quaternion.x = 0.3
        posed, by_hand = stage.joints(owner), baked_joints(owner)

        owner = stage.pendulum()
        owner.pose.bones["link1"].driver_add("rotation_quaternion", 1).driver.expression = "0.3"
        for _ in range(2):
            self.assertLess(stage.distance(baked_joints(owner), by_hand), CLOSE)
        bpy.ops.flounce.show_original()
        self.assertFalse(owner.animation_data.drivers[0].mute)
        self.assertLess(stage.distance(stage.joints(owner), posed), CLOSE)

    def test_a_chain_posed_by_ik_swings_as_one_posed_by_hand(self):
        owner = stage.pendulum()
        target = bpy.data.objects.new("Target", None)
        bpy.context.scene.collection.objects.link(target)
        target.parent, target.parent_type, target.parent_bone = owner, "BONE", "hand"
        target.location = (0.25, 0, -0.3)
        reach = owner.pose.bones["link4"].constraints.new("IK")
        reach.target, reach.chain_count = target, 5
        posed = stage.joints(owner, [0])
        matrices = [bone.matrix.copy() for bone in owner.pose.bones]
        with_ik = baked_joints(owner)
        bpy.ops.flounce.show_original()
        self.assertEqual(reach.influence, 1)
        self.assertGreater(stage.distance(posed, self.animated[:1]), 0.1)

        owner = stage.pendulum()
        for bone, matrix in zip(owner.pose.bones, matrices):
            bpy.context.view_layer.update()
            bone.matrix = matrix
        self.assertLess(stage.distance(baked_joints(owner), with_ik), 1e-4)

    def test_all_actions_are_baked_at_once(self):
        owner = stage.pendulum()
        owner.animation_data.action.copy().name = "Second"
        owner.flounce.scope = "ALL"
        owner.flounce.check_quality = True
        self.assert_swings(baked_joints(owner))
        self.assertEqual(owner.flounce.findings, "All checks passed")
        owner.animation_data.action = bpy.data.actions["Second"]
        self.assert_swings(stage.joints(owner))

    def test_a_bake_names_its_loops_and_the_overrides_that_match_no_action(self):
        owner = stage.pendulum()
        owner.animation_data.action.name = "Run"
        owner.animation_data.action.copy().name = "Jump"
        owner.flounce.recipe = json.dumps({**stage.recipe_of(owner), "clips": [
            {"name": name, "set": {"/bake/loop": "on"}} for name in ("jump", "Rnu")]})
        with self.assertLogs("flounce") as logs:
            self.assertEqual(Bake.run(None, bpy.context, owner), "Baked. Played once: Run.")
        self.assertEqual(logs.output,
                         ['WARNING:flounce:The override "Rnu" matches no action of Rig'])
        owner.flounce.scope = "ALL"
        self.assertEqual(Bake.run(None, bpy.context, owner),
                         "Baked. Looped: Jump. Played once: Run.")

    def test_a_range_is_in_the_frames_of_the_action(self):
        owner = stage.pendulum()
        for curve in stage.fcurves(owner.animation_data.action):
            for key in curve.keyframe_points:
                key.co_ui.x += 100
        bpy.context.scene.flounce.bake_range = "[110, 120]"
        bpy.ops.flounce.bake()
        swing = numpy.linalg.norm(stage.joints(owner, range(100, 131)) - self.animated, axis=2)
        self.assertEqual(numpy.flatnonzero(swing.max(axis=1) > 1e-4).tolist(), [*range(11, 21)])

    def test_a_failed_bake_says_why_and_changes_nothing(self):
        owner = stage.pendulum()
        baked_joints(owner)
        bpy.context.scene.flounce.chains_root = "lnik0"
        with self.assertRaisesRegex(RuntimeError, 'did you mean "link0"'):
            bpy.ops.flounce.bake()
        self.assert_swings(stage.joints(owner))

    def test_the_live_preview_swings_as_a_bake_and_leaves_no_trace(self):
        owner = stage.pendulum()
        owner.pose.bones["link1"].rotation_mode = "XYZ"
        owner.data.bones["link2"].use_inherit_rotation = False
        owner.flounce.live = True
        for _ in range(2):
            self.assertLess(stage.distance(stage.joints(owner), self.expected), 1e-4)
        owner.flounce.live = False
        self.assertLess(stage.distance(stage.joints(owner), self.animated), 1e-9)
        self.assertEqual(len(bpy.data.actions), 1)

    def test_the_live_preview_gets_into_neither_bakes_nor_files(self):
        owner = stage.pendulum()
        owner.flounce.live = True
        stage.joints(owner, range(10))
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "saved.blend"), copy=True)
        stage.joints(owner, range(10))
        self.assert_swings(baked_joints(owner))
        with bpy.data.libraries.load(str(self.folder / "saved.blend")) as (_, loaded):
            loaded.objects = ["Rig"]
        self.assertTrue(numpy.array_equal(
            [bone.rotation_quaternion for bone in loaded.objects[0].pose.bones],
            [(1, 0, 0, 0)] * 6))
