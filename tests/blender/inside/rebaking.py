"""In Blender: the artist's edits when baking again, and the clips of exported files."""
import json

import bpy
import numpy
from flounce_blender import flounce

import stage
import support

operators = bpy.ops.flounce
HAND, LINK = 'pose.bones["hand"].location', 'pose.bones["link1"].rotation_quaternion'
CLOSE = 2e-5


def running_pendulum():
    owner = stage.pendulum()
    owner.animation_data.action.name = "Run"
    return owner


def raise_key(action, path, index=1):
    curve = stage.fcurves(action).find(path, index=index)
    curve.keyframe_points[3].co_ui.y += 0.2
    curve.update()


def baked_joints(owner):
    operators.bake()
    return stage.joints(owner)


def read(path):
    return flounce.load(path, context=flounce.Context(plugin=support.PLUGIN))


def tip_path(asset, clip, bone):
    played, index = asset.clip(clip), asset.rig.find(bone)
    return numpy.array([numpy.asarray(asset.rig.matrices(played.sample(frame / 30)))[index, 3, :3]
                        for frame in range(round(played.duration * 30) + 1)])[:, [0, 2, 1]] * (
                            1, -1, 1)


class BakingAgain(support.Case):
    def setUp(self):
        super().setUp()
        self.owner = running_pendulum()
        self.original = self.owner.animation_data.action
        self.first = baked_joints(self.owner)
        self.bake = self.owner.animation_data.action

    def assert_actions(self, *names):
        self.assertCountEqual(bpy.data.actions.keys(), names)
        self.assertEqual(self.owner.animation_data.action.name, "Run")

    def test_an_untouched_bake_is_replaced_also_in_a_later_session(self):
        stage.fcurves(self.bake)[0].keyframe_points[0].select_control_point = False
        self.owner.name = "Hero"
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "shot.blend"))
        self.owner = bpy.context.object
        self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assert_actions("Run", "Run (original)")

    def test_a_bake_with_edited_swing_is_kept_for_good(self):
        raise_key(self.bake, LINK)
        edited = stage.curves_of(self.bake)
        with self.assertLogs("flounce") as logs:
            operators.bake()
        self.assertIn('"Run (edited)"', logs.output[0])
        self.owner.animation_data.action = self.bake
        self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assert_actions("Run", "Run (original)", "Run (edited)")
        self.assertEqual((stage.curves_of(self.bake), self.bake.use_fake_user), (edited, True))

    def test_a_marker_or_a_modifier_is_an_edit_too(self):
        self.bake.pose_markers.new("Step")
        operators.bake()
        stage.fcurves(self.owner.animation_data.action).find(LINK, index=1).modifiers.new("NOISE")
        operators.bake()
        self.assert_actions("Run", "Run (original)", "Run (edited)", "Run (edited).001")

    def test_edits_to_the_body_go_into_every_later_bake_and_are_felt(self):
        def edit(action):
            raise_key(action, HAND, 0)
            stage.fcurves(action).find(HAND, index=1).modifiers.new("NOISE").strength = 0.05

        before = stage.curves_of(self.original)
        edit(self.bake)
        operators.bake()
        carried = baked_joints(self.owner)
        self.assert_actions("Run", "Run (original)")
        self.assertEqual(stage.curves_of(self.original), before)
        self.owner = running_pendulum()
        edit(self.owner.animation_data.action)
        self.assertLess(stage.distance(baked_joints(self.owner), carried), CLOSE)
        self.assertGreater(stage.distance(carried, self.first), 0.1)

    def test_a_curve_edited_in_both_follows_the_original_and_the_bake_is_kept(self):
        raise_key(self.bake, HAND)
        operators.show_original()
        self.assert_actions("Run", "Run (baked)")
        stage.fcurves(self.original).find(HAND, index=1).keyframe_points[1].co_ui.y -= 0.1
        operators.bake()
        self.assert_actions("Run", "Run (original)", "Run (edited)")
        self.assertEqual(stage.curves_of(self.owner.animation_data.action)[HAND, 1],
                         stage.curves_of(self.original)[HAND, 1])

    def test_a_bake_of_the_first_release_is_kept_and_adds_no_swing(self):
        self.bake.name, self.original.name = "Run Flounce", "Run"
        for name in ("flounce_record", "flounce_state", "flounce_slot"):
            self.bake.property_unset(name)
        for _ in range(2):
            self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assert_actions("Run", "Run (original)", "Run Flounce")

    def test_a_copy_of_a_bake_is_a_clip_of_its_own(self):
        self.bake.copy().name = "Sprint"
        raise_key(bpy.data.actions["Sprint"], HAND)
        self.owner.flounce.scope = "ALL"
        self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assert_actions("Run", "Run (original)", "Sprint")
        self.owner.animation_data.action = bpy.data.actions["Sprint"]
        self.assertGreater(stage.distance(stage.joints(self.owner), self.first), 0.1)

    def test_a_bake_whose_original_is_deleted_adds_no_swing(self):
        bpy.data.actions.remove(self.original)
        for _ in range(2):
            self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assert_actions("Run")

    def test_it_is_refused_if_that_original_keyed_the_chain(self):
        operators.show_original()
        for frame, turn in ((0, 0), (30, 0.3)):
            self.owner.pose.bones["link1"].rotation_quaternion.x = turn
            self.owner.keyframe_insert(LINK, frame=frame)
        operators.bake()
        bpy.data.actions.remove(self.original)
        with self.assertRaisesRegex(RuntimeError, "its original .* is gone"):
            operators.bake()

    def test_a_bake_in_the_nla_adds_no_swing(self):
        animation = self.owner.animation_data
        animation.nla_tracks.new().strips.new("Run", 0, self.bake)
        animation.action = None
        self.owner.flounce.scope = "SCENE"
        self.assertLess(stage.distance(baked_joints(self.owner), self.first), CLOSE)
        self.assertEqual(animation.nla_tracks[0].strips[0].action, self.bake)

    def test_two_characters_share_an_original(self):
        other = self.owner.copy()
        other.name, other.animation_data.action = "Twin", self.original
        bpy.context.scene.collection.objects.link(other)
        bpy.context.view_layer.objects.active = other
        self.assertLess(stage.distance(baked_joints(other), self.first), CLOSE)
        self.assert_actions("Run", "Run (original)", "Run_Twin")


class Files(support.Case):
    def export(self, name):
        bpy.ops.object.mode_set(mode="OBJECT")
        path = self.folder / name
        if name.endswith(".fbx"):
            bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False,
                                     bake_anim_simplify_factor=0)
        else:
            bpy.ops.export_scene.gltf(filepath=str(path))
        return path

    def test_run_is_the_baked_clip_in_both_formats(self):
        owner = running_pendulum()
        animated = stage.joints(owner)[:, 5]
        swinging = baked_joints(owner)[:, 5]
        for name, clips in (("out.glb", {"Run": swinging}),
                            ("out.fbx", {"Rig|Run": swinging, "Rig|Run (original)": animated})):
            asset = read(self.export(name))
            self.assertCountEqual([clip.name for clip in asset.clips], clips)
            for clip, expected in clips.items():
                self.assertLess(stage.distance(tip_path(asset, clip, "link4"), expected), 1e-4)
        operators.show_original()
        asset = read(self.export("back.glb"))
        self.assertEqual([clip.name for clip in asset.clips], ["Run"])
        self.assertLess(stage.distance(tip_path(asset, "Run", "link4"), animated), 1e-4)

    def test_the_command_does_not_take_an_export_for_its_own_bake(self):
        baked_joints(running_pendulum())
        path, patched = self.export("out.glb"), self.folder / "patched.glb"
        exported = path.read_bytes()
        self.assertIn("--force", support.flounce("bake", stage.DANCER, "--clip", "Run", "-o", path,
                                                 status=1).stderr)
        self.assertEqual(path.read_bytes(), exported)
        for rate in ("24", "30"):
            support.flounce("bake", path, "--recipe", self.write_json("none.json", {}), "--fps",
                            rate, "--clips-from", path, "-o", patched)

    def import_file(self, path, recipe):
        stage.clear()
        bpy.ops.import_scene.gltf(filepath=str(path), bone_heuristic="BLENDER",
                                  guess_original_bind_pose=False)
        owner = next(item for item in bpy.data.objects if item.type == "ARMATURE")
        bpy.context.view_layer.objects.active = owner
        owner.animation_data.action = stage.imported_action(owner, "Run")
        owner.flounce.recipe = json.dumps(recipe)
        return owner

    def test_an_imported_clip_is_exported_baked_under_its_own_name_and_known_as_baked(self):
        owner = self.import_file(stage.DANCER, {"chains": [{"root": "Tail_0"}]})
        bpy.data.batch_remove([action for action in bpy.data.actions
                               if not action.name.startswith(("Run", "Jump"))])
        operators.bake()
        path = self.export("dancer.glb")
        self.assertEqual(support.validator_errors(path), [set()])
        asset = read(path)
        self.assertCountEqual([clip.name for clip in asset.clips], ["Run", "Jump"])
        exported = tip_path(asset, "Run", "Tail_4")
        played = stage.joints(owner, range(len(exported)))[:, owner.pose.bones.find("Tail_4")]
        self.assertLess(stage.distance(exported, played), 1e-4)
        self.assertGreater(stage.distance(exported, tip_path(read(stage.DANCER), "Run", "Tail_4")),
                           0.02)

        self.assertIn("already baked", support.flounce(
            "bake", path, "--chain", "Tail_0", "-o", self.folder / "twice.glb", status=1).stderr)
        self.import_file(path, {"chains": [{"root": "Tail_0"}]})
        with self.assertRaisesRegex(RuntimeError, 'already baked in "Run"'):
            operators.bake()

    def test_a_baked_file_bakes_as_its_original_and_keeps_the_swing_of_other_bones(self):
        tail, hair = {"root": "Tail_0"}, {"root": "Hair_L_0"}
        draft = {"bake": {"clean_up": False}}
        source = self.import_file(stage.DANCER, {"chains": [tail, hair], **draft})
        actions, tracks = bpy.data.actions.keys(), source.animation_data.nla_tracks.keys()
        expected = baked_joints(source)
        baked = self.folder / "baked.glb"
        flounce.bake(read(stage.DANCER), {"chains": [{**tail, "damping": 0.02}, hair], **draft},
                     "Run").write(baked)
        owner = self.import_file(baked, {"chains": [tail, {**hair, "weight": 0}], **draft})
        self.assertEqual((bpy.data.actions.keys(), owner.animation_data.nla_tracks.keys()),
                         (actions, tracks))
        self.assertGreater(stage.distance(stage.joints(owner), expected), 0.01)
        for _ in range(2):
            self.assertLess(stage.distance(baked_joints(owner), expected), 1e-3)
        self.assertEqual(len(bpy.data.actions), len(actions) + 1)
