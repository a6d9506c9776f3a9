"""In Blender: what the panels do to the recipe."""
import json
import math

import bpy
from flounce_blender import colliders, flounce
from flounce_blender.ui import curve_editor, fields, panels
from mathutils import Vector

import stage
import support

operators = bpy.ops.flounce


class Editing(support.Case):
    def setUp(self):
        super().setUp()
        self.owner = stage.pendulum()
        self.settings = bpy.context.scene.flounce

    def chains(self):
        return stage.recipe_of(self.owner)["chains"]

    def test_chains_and_exclusions_are_marked_from_the_selection(self):
        operators.remove(group="chains")
        stage.select(self.owner, "link1", "link2")
        operators.add_chain(preset="tail")
        self.assertEqual(self.chains(), [{"root": "link1", "preset": "tail", "tip_length": 0.1,
                                          "tip_direction": [0, 1, 0]}])
        stage.select(self.owner, "link4")
        operators.exclude()
        operators.select_chain()
        self.assertEqual([bone.name for bone in bpy.context.selected_pose_bones],
                         ["link1", "link2", "link3"])
        stage.select(self.owner, "link3")
        operators.add_chain(preset="rope")
        self.assertEqual([chain["exclude"] for chain in self.chains()], [["link3"], ["link4"]])
        self.assertEqual(panels.mirror_rows(self.owner, "chains").chains.keys(), ["link1", "link3"])
        self.assertEqual(operators.bake(), {"FINISHED"})

    def test_settings_show_their_presets_and_keep_their_curves(self):
        self.settings.chains_preset = "hair"
        preset = flounce.Recipe(stage.recipe_of(self.owner)).get("/chains/0/stiffness")
        self.assertAlmostEqual(self.settings.chains_stiffness, preset["value"])
        self.settings.chains_stiffness = 0.3
        self.assertEqual(self.chains()[0]["stiffness"], {**preset, "value": 0.3})
        operators.toggle(pointer="/chains/0/stiffness")
        self.assertNotIn("stiffness", self.chains()[0])

    def test_world_vectors_are_shown_with_z_up(self):
        self.settings.chains_gravity = (1, 2, -9)
        self.assertEqual(self.chains()[0]["gravity"], [1, -9, -2])
        self.assertEqual(self.settings.chains_gravity[:], (1, 2, -9))

    def test_every_field_takes_back_what_it_shows(self):
        operators.load_recipe(filepath=str(stage.RECIPE))
        operators.add_effect(type="dissolve")
        for field in (leaf for group in fields.GROUPS.values() for leaf in group.leaves()):
            shown = getattr(self.settings, field.identifier)
            if field.value(self.owner) is not None and field.kind not in ("json", "list"):
                setattr(self.settings, field.identifier, shown)
                self.assertEqual(self.owner.flounce.problem, "", field.identifier)

    def test_a_bad_value_is_explained_and_not_kept(self):
        operators.add_effect(type="confetti")
        before = self.owner.flounce.recipe
        self.settings.effects_palette = "#ff0000, reddish"
        self.assertIn("/effects/0/palette", self.owner.flounce.problem)
        self.assertEqual(self.owner.flounce.recipe, before)

    def test_a_curve_is_edited_in_the_widget(self):
        operators.edit_curve(pointer="/chains/0/damping")
        curve_editor.node().mapping.curves[0].points.new(0.5, 0.25)
        curve_editor.flush()
        self.assertEqual(self.chains()[0]["damping"],
                         {"value": 0.1, "curve": [[0, 1], [0.5, 0.25], [1, 1]]})
        operators.toggle(pointer="/chains/0/damping")
        curve_editor.close()
        self.assertNotIn("damping", self.chains()[0])

    def test_a_moved_and_scaled_collider_pushes_the_chain(self):
        self.owner.animation_data_clear()
        self.owner.pose.bones["hand"].location = (0, 0, 0)
        self.owner.scale = (2, 2, 2)
        stage.select(self.owner, "hand")
        bpy.context.view_layer.update()
        operators.add_collider(shape="sphere")
        self.settings.colliders_radius = 0.1
        (ball,) = colliders.objects_of(self.owner)
        bpy.context.view_layer.update()
        ball.matrix_world.translation = (0.05, 0, 1.2)
        ball.scale *= 2
        bpy.context.view_layer.update()
        self.assertAlmostEqual(self.settings.colliders_radius, 0.2, 5)
        operators.bake()
        joints = stage.joints(self.owner, [30])[0]
        nearest = min((Vector(joint) - ball.matrix_world.translation).length for joint in joints)
        self.assertTrue(0.2 < nearest < 0.26, nearest)

    def load(self, text):
        path = self.folder / "hero.json"
        path.write_text(text)
        operators.load_recipe(filepath=str(path))
        return path

    def test_removing_a_chain_leaves_the_overrides_on_their_own_chains(self):
        self.load(json.dumps({
            "chains": [{"root": "link0", "exclude": ["link3"]}, {"root": "link3"}],
            "clips": [{"name": "Run", "set": {"/chains/0/wind": 2, "/chains/1/damping": 0.5}}]}))
        operators.remove(group="chains")
        self.assertEqual(stage.recipe_of(self.owner)["clips"][0]["set"], {"/chains/0/damping": 0.5})

    def test_lists_and_overrides_follow_colliders_that_are_renamed_deleted_and_copied(self):
        self.load(json.dumps({
            "chains": [{"root": "link0", "ignore_colliders": ["a", "c"]}],
            "colliders": [{"name": name, "shape": "sphere", "note": name * 2} for name in "abc"],
            "clips": [{"name": "Run", "set": {"/colliders/0/radius": 1, "/colliders/2/radius": 3}}]
        }))
        operators.show_colliders()
        first, second, third = colliders.objects_of(self.owner)
        bpy.data.objects.remove(first)
        bpy.context.scene.collection.objects.link(second.copy())
        third.location.x += 1
        bpy.context.view_layer.update()
        self.owner.flounce.colliders_index = 2
        self.settings.colliders_name = "d"
        recipe = stage.recipe_of(self.owner)
        self.assertEqual([(found["name"], found["note"]) for found in recipe["colliders"]],
                         [("b", "bb"), ("b", "bb"), ("d", "cc")])
        self.assertEqual(recipe["chains"][0]["ignore_colliders"], ["d"])
        self.assertEqual(recipe["clips"][0]["set"], {"/colliders/2/radius": 3})
        self.assertEqual(colliders.objects_of(self.owner)[2], third)

    def test_comments_and_notes_come_back_from_the_blend_file(self):
        text = ('// Hero\n{\n  "chains": [\n    {\n      "root": "link0",\n      "note": "髪",\n'
                '      "damping": 0.2 // not more\n    }\n  ]\n}\n')
        path = self.load(text)
        self.settings.chains_damping = 0.25
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "shot.blend"))
        self.assertEqual(bpy.context.scene.flounce.chains_note, "髪")
        operators.save_recipe(filepath=str(path))
        self.assertEqual(path.read_text(), text.replace("0.2", "0.25"))
        self.assertFalse(list(self.folder.glob("*.bak")))

    def test_a_recipe_that_is_saved_in_another_folder_goes_on_with_the_same_files(self):
        (self.folder / "star.png").touch()
        self.load('{"effects": [{"type": "confetti", "picture": "star.png"}]}')
        operators.save_recipe(filepath=str(self.folder / "shots" / "moved.json"))
        self.assertEqual(stage.recipe_of(self.owner)["effects"][0]["picture"], "../star.png")

    def test_saving_over_comments_that_the_recipe_lacks_makes_a_backup(self):
        path = self.folder / "hero.json"
        path.write_text("{} // mine")
        with self.assertLogs("flounce") as logs:
            operators.save_recipe(filepath=str(path))
        self.assertIn("hero.json.bak", logs.output[0])
        self.assertEqual((self.folder / "hero.json.bak").read_text(), "{} // mine")

    def test_the_add_on_can_be_disabled_and_enabled(self):
        bpy.ops.preferences.addon_disable(module=stage.ADD_ON)
        self.assertFalse(hasattr(self.owner, "flounce") or bpy.app.handlers.frame_change_post)
        bpy.ops.preferences.addon_enable(module=stage.ADD_ON)
        self.assertEqual(self.chains(), [{"root": "link0"}])


class Dancer(support.Case):
    def setUp(self):
        super().setUp()
        self.owner = stage.import_character(stage.DANCER, "Run")

    def saved(self):
        operators.save_recipe(filepath=str(self.folder / "saved.json"))
        return json.loads((self.folder / "saved.json").read_text())

    def test_set_up_finds_what_the_command_finds(self):
        operators.set_up()
        ours, theirs = self.saved(), json.loads(support.flounce("setup", stage.DANCER).stdout)
        self.assertEqual({chain["root"]: chain["preset"] for chain in ours["chains"]},
                         {chain["root"]: chain["preset"] for chain in theirs["chains"]})
        radii = {collider["name"]: collider.get("radius", 0) for collider in ours["colliders"]}
        for collider in theirs["colliders"]:
            self.assertAlmostEqual(radii[collider["name"]], collider.get("radius", 0), delta=0.005)

    def test_a_recipe_survives_loading_showing_and_saving(self):
        operators.load_recipe(filepath=str(stage.RECIPE))
        operators.show_colliders()
        bpy.context.scene.frame_set(7)
        self.assertEqual(self.saved(), flounce.Recipe(stage.RECIPE).to_dict())

    def test_collider_objects_stand_where_the_solver_has_its_shapes(self):
        operators.load_recipe(filepath=str(stage.RECIPE))
        operators.show_colliders()
        bpy.context.scene.frame_set(6)
        dancer = flounce.load(stage.DANCER, context=flounce.Context(plugin=support.PLUGIN))
        pose = dancer.clip("Run").sample(0.2)
        shapes = [shape for shape in flounce.Solver(dancer.rig, stage.RECIPE).debug_shapes(
            pose, pose) if shape.kind == flounce.DebugKind.COLLIDER]
        objects = colliders.objects_of(self.owner)
        self.assertEqual(len(objects), len(shapes))
        for shape in shapes:
            x, y, z = shape.shape.position
            self.assertLess(math.dist(objects[shape.index].matrix_world.translation, (x, -z, y)),
                            1e-4)

    def test_deleting_and_copying_objects_changes_the_colliders(self):
        operators.load_recipe(filepath=str(stage.RECIPE))
        names = [collider["name"] for collider in self.saved()["colliders"]]
        operators.show_colliders()
        first, second, *_ = colliders.objects_of(self.owner)
        bpy.context.view_layer.objects.active = second
        second.update_tag()
        bpy.context.view_layer.update()
        self.assertEqual(bpy.context.scene.flounce.colliders_name, names[1])
        bpy.data.objects.remove(first)
        bpy.context.scene.collection.objects.link(second.copy())
        self.assertEqual([collider["name"] for collider in self.saved()["colliders"]],
                         [names[1], *names[1:]])
        self.assertEqual(operators.bake(), {"FINISHED"})
