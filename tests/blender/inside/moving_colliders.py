"""In Blender: collider objects that are keyed, parented, constrained or driven."""
import json

import bpy
import numpy
from flounce_blender import colliders

import stage
import support

RADIUS = 0.1
# The ball crosses the hanging chain at this height, 2 cm to its side.
PATH = numpy.array([(-0.6 + frame * 0.04, 0.02, 0.65) for frame in range(31)])


def key_path(item):
    for frame, place in enumerate(PATH):
        item.location = place
        item.keyframe_insert("location", frame=frame)


def keyed_empty():
    empty = bpy.data.objects.new("Empty", None)
    bpy.context.scene.collection.objects.link(empty)
    key_path(empty)
    return empty


def drive(ball):
    ball.location = PATH[0]
    ball.driver_add("location", 0).driver.expression = "-0.6 + frame * 0.04"


def key_and_disable(ball):
    key_path(ball)
    ball.hide_viewport = True


WAYS = {"keyed": key_path, "driven": drive, "disabled": key_and_disable,
        "parented": lambda ball: setattr(ball, "parent", keyed_empty()),
        "constrained": lambda ball: setattr(ball.constraints.new("COPY_LOCATION"), "target",
                                            keyed_empty())}


def scene_with_ball(move, **settings):
    owner = stage.pendulum(animated=False)
    owner.flounce.recipe = json.dumps({
        "chains": [{"root": "link0"}], "bake": {"loop": "off"},
        "colliders": [{"name": "floor", "shape": "plane"},
                      {"name": "ball", "shape": "sphere", "radius": RADIUS}], **settings})
    bpy.ops.flounce.show_colliders()
    ball = colliders.objects_of(owner)[1]
    move(ball)
    bpy.context.view_layer.update()
    return owner, ball


def baked_joints(owner):
    bpy.ops.flounce.bake()
    return stage.joints(owner)


class AnimatedColliders(support.Case):
    def assert_pushed(self, joints, radius=RADIUS):
        """The chain's default radius is 1% of the rig's 1 m, wherever the ball starts."""
        nearest = numpy.linalg.norm(joints - PATH[:, None], axis=2).min()
        self.assertTrue(radius + 0.009 < nearest < radius + 0.02, nearest)
        self.assertLess(stage.distance(joints[:6], joints[:1]), 1e-5)

    def test_a_ball_pushes_the_chain_aside_however_it_is_moved(self):
        expected = baked_joints(scene_with_ball(key_path)[0])
        self.assert_pushed(expected)
        for name, move in WAYS.items():
            with self.subTest(name):
                owner, _ = scene_with_ball(move)
                bpy.context.scene.frame_set(15)
                self.assertLess(stage.distance(baked_joints(owner), expected), 1e-4)

    def test_a_far_collider_leaves_the_default_sizes_alone(self):
        def key_far_away(item):
            item.location = (50, 0, 0)
            item.keyframe_insert("location")

        owner, _ = scene_with_ball(key_path)
        expected = baked_joints(owner)
        bpy.ops.flounce.add_collider(shape="box")
        box = colliders.objects_of(owner)[2]
        box.parent = None
        key_far_away(box)
        self.assertLess(stage.distance(baked_joints(owner), expected), 1e-5)

    def test_a_ball_follows_its_keyed_scale_even_from_nothing(self):
        for first in 0, 0.5:
            owner, ball = scene_with_ball(key_path)
            for frame, scale in (0, first), (4, 1.5):
                ball.scale = (scale,) * 3
                ball.keyframe_insert("scale", frame=frame)
            self.assert_pushed(baked_joints(owner), 1.5 * RADIUS)

    def test_the_live_preview_feels_it(self):
        owner, _ = scene_with_ball(WAYS["parented"])
        owner.flounce.live = True
        self.assert_pushed(stage.joints(owner))

    def test_particles_feel_it(self):
        owner, _ = scene_with_ball(key_path, effects=[{
            "type": "spheres", "count": 1, "position": [0, 0.65, -0.02], "speed": 0, "life": 9,
            "gravity": [0, 0, 0], "size": 0.01}])
        bpy.ops.flounce.bake_effects()
        places = [vertex.co.x for vertex in bpy.data.objects["Flounce spheres"].data.vertices]
        self.assertAlmostEqual(places[10], 0, 3)
        self.assertGreater(places[30], PATH[30, 0] + RADIUS)

    def test_its_motion_outlasts_edits_to_it_and_to_the_others(self):
        for name in ("keyed", "parented"):
            owner, ball = scene_with_ball(WAYS[name])
            ball.scale = (2, 2, 2)
            bpy.context.view_layer.update()
            bpy.ops.flounce.remove(group="colliders")
            bpy.context.scene.flounce.colliders_radius = 0.12
            bpy.context.scene.flounce.colliders_name = "fist"
            bpy.ops.flounce.show_colliders()
            self.assertEqual((colliders.objects_of(owner), ball.visible_get()), ([ball], False))
            self.assert_pushed(baked_joints(owner), 0.12)
