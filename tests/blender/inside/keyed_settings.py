"""In Blender: settings that are keyed or driven, and wind from force fields."""
import json
import math

import bpy
import numpy
from flounce_blender import animatable
from flounce_blender.scene import actions, force_fields
from mathutils import Vector

import stage
import support

CLOSE = 1e-4


def baked_joints(owner):
    bpy.ops.flounce.bake()
    return stage.joints(owner)


def baked_with(chain=(), **rest):
    """The pendulum, with settings that are written in its recipe."""
    owner = stage.pendulum()
    owner.flounce.recipe = json.dumps({**stage.recipe_of(owner), **rest,
                                       "chains": [{"root": "link0", **dict(chain)}]})
    return baked_joints(owner)


def key(group, name, *keys):
    for frame, value in keys:
        setattr(group, name, value)
        group.keyframe_insert(name, frame=frame)
    for curve in actions.active_curves(group.id_data):
        for point in curve.keyframe_points if curve.data_path == group.path_from_id(name) else ():
            point.interpolation = "LINEAR"


def add_wind(strength, **options):
    """It blows along X."""
    active = bpy.context.object
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.effector_add(type="WIND", rotation=(0, math.pi / 2, 0), **options)
    wind, bpy.context.view_layer.objects.active = bpy.context.object, active
    wind.field.strength = strength
    return wind


class Keys(support.Case):
    def assert_near(self, found, expected, tolerance=CLOSE):
        self.assertLess(stage.distance(found, expected), tolerance)

    def test_every_number_of_a_chain_is_an_animatable_property_that_edits_the_recipe(self):
        owner = stage.pendulum()
        chain = owner.flounce.chains[0]
        self.assertLess({"weight", "damping", "gravity", "radius", "world_damping_location"},
                        animatable.PROPERTIES["chains"].keys())
        bpy.context.scene.flounce.chains_preset = "hair"
        self.assertAlmostEqual(chain.damping, 0.2)
        chain.stiffness, chain.gravity = 0.3, (1, 2, -9)
        written = stage.recipe_of(owner)["chains"][0]
        self.assertEqual((written["stiffness"], written["gravity"]),
                         ({"value": 0.3, "curve": [[0, 1], [1, 0.5]]}, [1, -9, -2]))
        for name in animatable.PROPERTIES["chains"]:
            self.assertTrue(chain.keyframe_insert(name), name)

    def test_keys_bake_and_play_live_as_those_of_a_recipe(self):
        plain = baked_with()
        expected = baked_with({"damping": [[0.2, 0.1], [0.5, 0.6]],
                               "gravity": [[0, [0, 0, 0]], [1, [5, -9, -2]]]})
        self.assertGreater(stage.distance(plain, expected), 0.05)
        owner = stage.pendulum()
        key(owner.flounce.chains[0], "damping", (6, 0.1), (15, 0.6))
        key(owner.flounce.chains[0], "gravity", (0, (0, 0, 0)), (30, (5, 2, -9)))
        owner.flounce.live = True
        self.assert_near(stage.joints(owner), expected, 1e-3)
        for _ in range(2):
            self.assert_near(baked_joints(owner), expected)

    def test_a_recipe_s_own_keys_play_live_at_the_action_s_frames(self):
        owner = stage.pendulum()
        owner.animation_data.action.name = "Run"
        for curve in stage.fcurves(owner.animation_data.action):
            for point in curve.keyframe_points:
                point.co_ui.x += 100
        owner.flounce.recipe = json.dumps({**stage.recipe_of(owner), "clips": [
            {"name": "Run", "set": {"/chains/0/weight": [["110f", 1], [0.5, 0]]}}]})
        owner.flounce.live = True
        live = stage.joints(owner, range(100, 131))
        self.assert_near(live, baked_with({"weight": [["10f", 1], ["15f", 0]]}), 1e-3)

    def test_a_driver_is_followed(self):
        expected = baked_with({"weight": [[0, 1], [1, 0]]})
        owner = stage.pendulum()
        owner.flounce.chains[0].driver_add("weight").driver.expression = "1 - frame / 30"
        self.assert_near(baked_joints(owner), expected)

    def test_keys_belong_to_their_action(self):
        plain, faded = baked_with(), baked_with({"weight": [[0, 1], [0.5, 0]]})
        owner = stage.pendulum()
        other = owner.animation_data.action.copy()
        other.name = "Other"
        key(owner.flounce.chains[0], "weight", (0, 1), (15, 0))
        owner.flounce.scope = "ALL"
        self.assert_near(baked_joints(owner), faded)
        stage.play(owner, bpy.data.actions["Other"])
        bpy.context.view_layer.update()
        self.assertEqual(owner.flounce.chains[0].weight, 1)
        self.assert_near(stage.joints(owner), plain)

    def test_keys_stay_with_their_chain_through_edits(self):
        expected = baked_with({"weight": [[0, 1], [0.5, 0]]})
        owner = stage.pendulum()
        owner.flounce.recipe = json.dumps({**stage.recipe_of(owner), "chains": [
            {"root": "link0", "exclude": ["link2"]}, {"root": "link2"}]})
        key(owner.flounce.chains[0], "damping", (0, 0.9))
        key(owner.flounce.chains[1], "weight", (0, 1), (15, 0))
        bpy.ops.flounce.remove(group="chains")
        bpy.context.scene.flounce.chains_root = "link0"
        self.assertEqual(stage.recipe_of(owner)["chains"], [{"root": "link0", "weight": 1}])
        self.assert_near(baked_joints(owner), expected)

    def test_a_linked_character_is_keyed_through_its_override(self):
        # Beside the chain: one that is pinned to its own root buckles, to no certain side.
        pin = {"bone": "hand", "offset": [0.25, 0, -0.25]}
        expected = baked_with({"damping": 0.3, "weight": [[0, 1], [0.5, 0]], "pins": [
            {**pin, "weight": [[0, 0], [0.2, 1]]}]})
        library, shot = str(self.folder / "library.blend"), str(self.folder / "shot.blend")
        bpy.data.libraries.write(library, {stage.pendulum(animated=False)})
        stage.clear()
        with bpy.data.libraries.load(library, link=True) as (_, linked):
            linked.objects = ["Rig"]
        owner = linked.objects[0].override_create()
        bpy.context.scene.collection.objects.link(owner)
        bpy.context.view_layer.objects.active = owner
        bpy.context.view_layer.update()
        stage.key_circle(owner.pose.bones["hand"])
        owner.flounce.chains[0].damping = 0.3
        key(owner.flounce.chains[0], "weight", (0, 1), (15, 0))
        bpy.context.scene.flounce.chains_pins = json.dumps([pin])
        key(owner.flounce.chains[0].pins[0], "weight", (0, 0), (6, 1))
        bpy.ops.wm.save_as_mainfile(filepath=shot)
        bpy.ops.wm.open_mainfile(filepath=shot)
        self.assert_near(baked_joints(bpy.context.object), expected)


class Wind(support.Case):
    def test_a_keyed_field_blows_on_top_of_the_recipe_s_wind(self):
        expected = baked_with(wind={"velocity": [[0, [0, 0, 1]], [1, [6, 0, 1]]]})
        self.assertGreater(stage.distance(baked_with(wind={"velocity": [0, 0, 1]}), expected), 0.02)
        owner = stage.pendulum()
        owner.flounce.wind.velocity, owner.flounce.force_fields = (0, -1, 0), 2
        key(add_wind(0).field, "strength", (0, 0), (30, 3))
        owner.flounce.live = True
        self.assertLess(stage.distance(stage.joints(owner), expected), 1e-3)
        self.assertLess(stage.distance(baked_joints(owner), expected), CLOSE)

    def test_a_field_blows_confetti(self):
        stage.clear()
        bpy.ops.object.empty_add()
        bpy.context.object.flounce.recipe = json.dumps(
            {"effects": [{"type": "confetti", "count": 20, "speed": 0, "position": [0, 9, 0]}]})
        add_wind(5)
        bpy.ops.flounce.bake_effects()
        bpy.context.scene.frame_set(30)
        shown = bpy.data.objects["Flounce confetti"].evaluated_get(
            bpy.context.evaluated_depsgraph_get())
        self.assertGreater(numpy.mean([vertex.co.x for vertex in shown.data.vertices]), 1)

    def test_a_field_falls_off_as_for_blender_s_own_particles(self):
        def pushed(settings):
            stage.clear()
            scene, mesh = bpy.context.scene, bpy.data.meshes.new("Point")
            mesh.from_pydata([place], [], [])
            source = bpy.data.objects.new("Point", mesh)
            scene.collection.objects.link(source)
            bpy.context.view_layer.objects.active = source
            particles = source.modifiers.new("Dust", "PARTICLE_SYSTEM").particle_system.settings
            particles.count, particles.emit_from, particles.normal_factor = 1, "VERT", 0
            particles.frame_end, particles.effector_weights.gravity = 1, 0
            wind = add_wind(0.01)
            for name, value in {"flow": 0, **settings}.items():
                setattr(wind.field, name, value)
            for frame in range(1, 4):
                scene.frame_set(frame)
            depsgraph = bpy.context.evaluated_depsgraph_get()
            return (source.evaluated_get(depsgraph).particle_systems[0].particles[0].velocity.x,
                    force_fields.velocity_at(place, [wind], depsgraph).x)

        place = Vector((2, 1, 0.5))
        theirs_in_full, ours_in_full = pushed({})
        for settings in ({"falloff_power": 2}, {"falloff_power": 1, "shape": "POINT"},
                         {"falloff_power": 1, "use_min_distance": True, "distance_min": 1.5},
                         {"use_max_distance": True, "distance_max": 1.5},
                         {"z_direction": "NEGATIVE"}, {"z_direction": "POSITIVE"},
                         {"falloff_type": "TUBE", "falloff_power": 1, "radial_falloff": 2},
                         {"falloff_type": "CONE", "radial_falloff": 0.5}):
            theirs, ours = pushed(settings)
            self.assertAlmostEqual(ours / ours_in_full, theirs / theirs_in_full, 3, settings)
