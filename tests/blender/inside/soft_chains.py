"""In Blender: chains that fork, stretch, bounce or are scaled away; links between two bones."""
import json

import bpy
import numpy
from flounce_blender import baking

import stage
import support


class SoftChains(support.Case):
    def test_a_connected_fork_needs_no_locations_and_a_connected_root_cannot_bounce(self):
        owner = stage.pendulum()
        bpy.ops.object.mode_set(mode="EDIT")
        bones = owner.data.edit_bones
        bones["link4"].parent = bones["link2"]
        for name in ("link1", "link2", "link3"):
            bones[name].use_connect = True
        bpy.ops.object.mode_set(mode="POSE")
        bpy.ops.flounce.bake()
        self.assertFalse([path for path, _ in stage.curves_of(owner.animation_data.action)
                          if "link" in path and path.endswith("location")])
        owner.flounce.recipe = json.dumps({"chains": [{"root": "link1", "bounce": True}]})
        with self.assertLogs("flounce") as logs:
            bpy.ops.flounce.bake()
        self.assertIn("select link1 in Edit Mode", logs.output[0])

    def test_connected_bones_stretch_as_the_plugin_has_them_baked_or_live(self):
        for inherit_scale in "FULL", "NONE", "ALIGNED":
            owner = stage.pendulum()
            bpy.ops.object.mode_set(mode="EDIT")
            for bone in owner.data.edit_bones[2:]:
                bone.use_connect, bone.inherit_scale = True, inherit_scale
            bpy.ops.object.mode_set(mode="POSE")
            owner.flounce.recipe = json.dumps({
                "chains": [{"root": "link0", "stretch": 0.4, "squash": 1}],
                "bake": {"loop": "off"}})
            owner.flounce.live = True
            live = stage.joints(owner)
            owner.flounce.live = False
            clip = baking.bake(owner)[0].clip
            expected = numpy.array([numpy.asarray(clip.rig.matrices(clip.sample(frame / 30)))[1:, 3]
                                    for frame in range(31)])[..., [0, 2, 1]] * (1, -1, 1)
            with self.subTest(inherit_scale):
                lengths = numpy.linalg.norm(expected[:, 2] - expected[:, 1], axis=1)
                self.assertGreater(numpy.ptp(lengths), 0.005)
                self.assertLess(stage.distance(stage.joints(owner), expected), 1e-4)
                self.assertLess(stage.distance(live, expected), 1e-3)

    def test_two_selected_bones_are_linked(self):
        owner = stage.pendulum()
        stage.select(owner, "hand", "link3")
        bpy.ops.flounce.link_bones()
        self.assertEqual(stage.recipe_of(owner)["links"], [{"bones": ["hand", "link3"]}])

    def test_a_chain_hangs_still_while_a_bone_is_scaled_to_nothing_and_back(self):
        for name in "hand", "link0":
            owner = stage.pendulum(animated=False)
            bone = owner.pose.bones[name]
            for frame, scale in (2, 1), (6, 0), (9, 0), (12, 1):
                bone.scale = (scale,) * 3
                bone.keyframe_insert("scale", frame=frame)
            animated = stage.joints(owner)
            bpy.ops.flounce.bake()
            with self.subTest(name):
                self.assertLess(stage.distance(stage.joints(owner), animated), 1e-4)
