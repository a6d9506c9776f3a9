"""In Blender: meshes of the scene as colliders. Distances are measured by Blender's own trees."""
import json
import math

import bpy
import numpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from flounce_blender.ui.command import collecting_warnings

import stage
import support

RADIUS = 0.01
FRAMES = range(0, 31, 2)
# A wall whose face starts 10 cm from the chain, and pushes it 15 cm aside.
WALL = [(x, y, z) for x in (-0.3, -0.1) for y in (-0.3, 0.3) for z in (0.3, 0.8)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
PUSH = 0.25


def new_object(name, data=None):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def new_wall():
    mesh = bpy.data.meshes.new("Wall")
    mesh.from_pydata(WALL, [], FACES)
    return new_object("Wall", mesh)


def key(item, name, last, index=-1):
    item.keyframe_insert(name, index=index, frame=0)
    setattr(item, name, last)
    item.keyframe_insert(name, index=index, frame=20)


def keyed(wall):
    key(wall, "location", (PUSH, 0, 0))
    return wall


def disabled(wall):
    keyed(wall).hide_viewport = True
    return wall


def under_an_empty(wall):
    wall.parent = keyed(new_object("Set"))
    return wall.parent


def instanced(wall):
    collection = bpy.data.collections.new("Walls")
    bpy.context.scene.collection.objects.unlink(wall)
    collection.objects.link(wall)
    empty = keyed(new_object("Set"))
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def by_shape_key(wall):
    wall.shape_key_add()
    shape = wall.shape_key_add()
    for point in shape.data:
        point.co.x += PUSH
    key(shape, "value", 1)
    return wall


def by_modifier(wall):
    modifier = wall.modifiers.new("Push", "DISPLACE")
    modifier.direction, modifier.mid_level, modifier.strength = "X", 0, 0
    key(modifier, "strength", PUSH)
    return wall


def by_armature(wall):
    owner, other = bpy.context.object, new_object("Other", bpy.data.armatures.new("Other"))
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.objects.active = other
    bpy.ops.object.mode_set(mode="EDIT")
    bone = other.data.edit_bones.new("arm")
    bone.head, bone.tail = (0, 0, 0.5), (1, 0, 0.5)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.objects.active = owner
    wall.vertex_groups.new(name="arm").add(range(8), 1, "REPLACE")
    wall.modifiers.new("Skin", "ARMATURE").object = other
    key(other.pose.bones["arm"], "location", (0, PUSH, 0))
    return other


def with_changing_faces(wall):
    modifier = keyed(wall).modifiers.new("Cut", "SUBSURF")
    modifier.subdivision_type, modifier.levels = "SIMPLE", 1
    key(modifier, "levels", 3)
    return wall


WAYS = keyed, under_an_empty, instanced, by_shape_key, by_modifier, by_armature


def add(owner, *objects):
    bpy.context.view_layer.update()
    for item in bpy.context.view_layer.objects:
        item.select_set(item in objects or item == owner)
    bpy.ops.flounce.add_meshes()


def scene_with_wall(move, **recipe):
    owner = stage.pendulum(animated=False)
    owner.flounce.recipe = json.dumps({"chains": [{"root": "link0", "radius": RADIUS}], **recipe})
    wall = new_wall()
    added = move(wall)
    was_disabled, added.hide_viewport = added.hide_viewport, False
    add(owner, added)
    added.hide_viewport = was_disabled
    return owner, wall


def baked_joints(owner):
    bpy.ops.flounce.bake()
    return stage.joints(owner, FRAMES)


def gap_to(item, joints):
    """The least distance from the chain's bones to the object, as it is now."""
    mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    tree = BVHTree.FromPolygons([item.matrix_world @ vertex.co for vertex in mesh.vertices],
                                [face.vertices for face in mesh.polygons])
    points = numpy.linspace(joints[1:-1], joints[2:], 20).reshape(-1, 3)
    outward = item.matrix_world.determinant()
    return min(math.copysign(far, outward * (Vector(point) - near).dot(normal) + 1e-6)
               for point in points for near, normal, _, far in [tree.find_nearest(point)])


class MeshColliders(support.Case):
    def assert_pushed(self, joints):
        """It hangs still until the wall comes, and ends beyond the wall's face."""
        self.assertLess(stage.distance(joints[:3], joints[:1]), 1e-5)
        self.assertGreater(joints[-1, -1, 0], PUSH - 0.1)

    def test_a_wall_pushes_the_chain_alike_however_it_is_moved(self):
        owner, wall = scene_with_wall(keyed)
        expected = baked_joints(owner)
        self.assert_pushed(expected)
        self.assertAlmostEqual(gap_to(wall, expected[-1]), RADIUS, delta=1e-3)
        for move in (*WAYS[1:], disabled):
            with self.subTest(move.__name__):
                owner, _ = scene_with_wall(move)
                bpy.context.scene.frame_set(15)
                self.assertLess(stage.distance(baked_joints(owner), expected), 0.002)

    def test_the_live_preview_feels_each(self):
        for move in (*WAYS, with_changing_faces):
            with self.subTest(move.__name__):
                owner, _ = scene_with_wall(move)
                owner.flounce.live = True
                self.assert_pushed(stage.joints(owner)[::2])
                self.assertEqual(owner.flounce.problem, "")

    def test_a_mesh_whose_faces_change(self):
        owner, wall = scene_with_wall(with_changing_faces)
        joints = baked_joints(owner)
        self.assert_pushed(joints)
        self.assertAlmostEqual(gap_to(wall, joints[-1]), RADIUS, delta=1e-3)

    def test_a_mesh_that_a_parent_mirrors_and_shears_in_a_scene_of_other_units(self):
        def shear(wall):
            wall.parent = new_object("Set")
            wall.rotation_euler, wall.location = (0, 0.5, 0), (-0.15, 0, 0)
            wall.parent.scale = (-2, 1, 1)
            return wall

        owner, wall = scene_with_wall(shear)
        bpy.context.scene.unit_settings.scale_length = 2
        self.assertLess(gap_to(wall, stage.joints(owner, [0])[0]), 0)
        self.assertAlmostEqual(gap_to(wall, baked_joints(owner)[-1]), RADIUS / 2, delta=1e-3)

    def test_the_live_preview_follows_an_edit_of_the_mesh(self):
        owner, wall = scene_with_wall(lambda wall: wall)
        owner.flounce.live = True
        self.assertAlmostEqual(gap_to(wall, stage.joints(owner, range(5))[-1]), 0.1, delta=1e-3)
        for vertex in wall.data.vertices:
            vertex.co.x += 0.12
        bpy.context.view_layer.update()
        self.assertAlmostEqual(gap_to(wall, stage.joints(owner)[-1]), RADIUS, delta=1e-3)

    def test_another_characters_garments_are_an_obstacle_only_once_it_is_baked(self):
        owner, wall = scene_with_wall(by_armature)
        other = wall.find_armature()
        other.flounce.recipe = json.dumps({"chains": [{"root": "arm", "tip_length": 1}]})
        with collecting_warnings() as warnings:
            joints = baked_joints(owner)
        self.assertLess(stage.distance(joints, joints[:1]), 1e-5)
        self.assertIn('"Other" has no faces', warnings[0])
        for character in other, owner:
            bpy.context.view_layer.objects.active = character
            bpy.ops.flounce.bake()
        self.assert_pushed(stage.joints(owner, FRAMES))

    def test_a_chain_ignores_an_object_by_name_and_a_removed_or_deleted_one_is_gone(self):
        def ignore(owner, wall):
            bpy.context.scene.flounce.chains_ignore_colliders = "Wall"

        for leave in (ignore, lambda *_: bpy.ops.flounce.remove_mesh(index=0),
                      lambda _, wall: bpy.context.scene.collection.objects.unlink(wall)):
            owner, wall = scene_with_wall(keyed)
            leave(owner, wall)
            joints = baked_joints(owner)
            self.assertLess(stage.distance(joints, joints[:1]), 1e-5)

    def test_each_object_is_added_once_and_nothing_is_refused(self):
        owner, wall = scene_with_wall(under_an_empty)
        add(owner, wall, wall.parent)
        self.assertEqual([entry.object for entry in owner.flounce.meshes], [wall.parent])
        with self.assertRaisesRegex(RuntimeError, "Select a mesh"):
            add(owner)

    def test_a_recipes_files_are_left_to_the_objects_that_have_their_names(self):
        owner, _ = scene_with_wall(
            keyed, props=[{"file": "sets/wall.glb"}, {"file": "chair.glb"}],
            clips=[{"name": "*", "set": {"/props/1/offset": [0, 1, 0]}}])
        with collecting_warnings() as warnings:
            self.assert_pushed(baked_joints(owner))
        self.assertEqual(["chair.glb" in warning for warning in warnings], [True])
        self.assertEqual(len(stage.recipe_of(owner)["props"]), 2)
