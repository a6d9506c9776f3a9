"""In Blender: baked effects, read back from the evaluated scene and from renders."""
import json

import bpy
import numpy
from flounce_blender import flounce

import stage
import support

CONFETTI = {"effects": [{"type": "confetti", "count": 50, "position": [0, 2, 0], "speed": 5,
                         "size": 0.1, "duration": 0.5}]}
SWEEP = {"effects": [{"type": "dissolve", "count": 500, "size": 0.001, "gravity": [0, 0, 0],
                      "field": {"type": "sweep"}, "progress": [[0, 0], [1, 1]]}]}


def evaluated(item, frame):
    bpy.context.scene.frame_set(frame)
    return item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def cube(recipe):
    stage.clear()
    bpy.ops.mesh.primitive_cube_add(size=1)
    bpy.context.object.flounce.recipe = json.dumps(recipe)
    return bpy.context.object


class Effects(support.Case):
    def render(self, frame):
        """A front view of the unit cube, bottom row first."""
        scene = bpy.context.scene
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
        scene.camera.location, scene.camera.rotation_euler = (0, -3, 0), (numpy.pi / 2, 0, 0)
        scene.collection.objects.link(scene.camera)
        scene.render.engine, scene.render.film_transparent = "CYCLES", True
        scene.view_settings.view_transform = "Standard"
        scene.cycles.samples, scene.cycles.use_denoising = 2, False
        scene.render.resolution_x = scene.render.resolution_y = 20
        scene.render.filepath = str(self.folder / f"{frame}.png")
        scene.frame_set(frame)
        bpy.ops.render.render(write_still=True)
        pixels = numpy.array(bpy.data.images.load(scene.render.filepath).pixels)
        return pixels.reshape(20, 20, 4)

    def coverage(self, frame):
        return self.render(frame)[..., 3].mean(axis=1).round().tolist()

    def test_a_particle_is_rendered_in_its_colour(self):
        cube({"effects": [{"type": "spheres", "count": 1, "size": 0.8, "palette": ["#00ff00"],
                           "emission": 1}]}).hide_render = True
        bpy.ops.flounce.bake_effects()
        red, green, blue, _ = self.render(0)[10, 10]
        self.assertGreater(green, 2 * max(red, blue, 0.25))

    def test_confetti_plays_as_the_plugin_has_it(self):
        cube(CONFETTI)
        bpy.ops.flounce.bake_effects()
        item, particles = bpy.data.objects["Flounce confetti"], flounce.Particles(CONFETTI)
        for frame in (20, 4):
            particles.seek(frame / 30)
            mesh, effect = evaluated(item, frame), particles.effects[0]
            for ours, name in (([face.center for face in mesh.polygons], "position"),
                               ([corner.color for corner in
                                 mesh.attributes["particle_color"].data][::4], "color")):
                numpy.testing.assert_allclose(ours, effect[name], atol=1e-5)
            facing = numpy.array([face.normal for face in mesh.polygons]) * effect["normal"]
            numpy.testing.assert_allclose(abs(facing.sum(axis=1)), 1, atol=1e-4)
        self.assertEqual((item.matrix_world @ mesh.vertices[0].co).z, mesh.vertices[0].co.y)
        self.assertEqual(len(evaluated(item, -1).polygons), 0)

    def test_a_dissolve_sweeps_the_surface_away_without_the_add_on(self):
        cube(SWEEP)
        bpy.ops.flounce.bake_effects()
        bpy.ops.preferences.addon_disable(module=stage.ADD_ON)
        self.addCleanup(bpy.ops.preferences.addon_enable, module=stage.ADD_ON)
        self.assertEqual([self.coverage(frame) for frame in (0, 15, 30)],
                         [[1] * 20, [0] * 10 + [1] * 10, [0] * 20])
        sparks = evaluated(bpy.data.objects["Flounce dissolve"], 15).vertices
        self.assertAlmostEqual(max(vertex.co.y for vertex in sparks), 0, delta=0.03)

    def test_particles_are_born_where_keyed_shapes_have_moved_the_surface(self):
        """The cube slides 3 m along X in a second, while the sweep climbs its 1 m."""
        item = cube({"effects": [{**SWEEP["effects"][0], "speed": 0, "inherit_velocity": 0}]})
        item.shape_key_add()
        slide = item.shape_key_add()
        for point in slide.data:
            point.co.x += 6
        group = item.vertex_groups.new()
        group.add(range(8), 0.5, "REPLACE")
        slide.vertex_group = group.name
        for frame in range(31):
            slide.value = frame / 30
            slide.keyframe_insert("value", frame=frame)
        for _ in range(2):
            bpy.ops.flounce.bake_effects()
            x, y, z = numpy.transpose([vertex.co for vertex in evaluated(
                bpy.data.objects["Flounce dissolve"], 29).vertices])
            on_side = abs(y) < 0.49
            off_middle = numpy.maximum(abs(x - 3 * (y + 0.5)), abs(z))[on_side]
            self.assertGreater(len(off_middle), 100)
            numpy.testing.assert_allclose(off_middle, 0.5, atol=0.03)
        self.assertEqual(len(bpy.data.objects), 3)

    def test_baking_again_replaces_untouched_objects_also_in_a_later_session(self):
        cube({"effects": SWEEP["effects"] + CONFETTI["effects"]})
        bpy.ops.flounce.bake_effects()
        names = bpy.data.objects.keys()
        bpy.context.scene.frame_set(17)
        bpy.data.objects["Flounce confetti"].select_set(True)
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.context.scene.frame_set(9)
        bpy.ops.flounce.bake_effects()
        self.assertEqual(bpy.data.objects.keys(), names)

    def test_baking_again_keeps_an_object_that_was_edited_in_any_way(self):
        def shader(item):
            return item.material_slots[0].material.node_tree.nodes["Principled BSDF"]

        edits = [lambda item: setattr(item.location, "z", 1),
                 lambda item: setattr(shader(item).inputs["IOR"], "default_value", 0.1),
                 lambda item: item.modifiers[0].node_group.nodes.new("GeometryNodeTransform"),
                 lambda item: item.modifiers.new("Thick", "SOLIDIFY"),
                 lambda item: item.keyframe_insert("hide_render"),
                 lambda item: setattr(item.data.vertices[0].co, "x", 7),
                 lambda item: item.flounce.property_unset("fingerprint")]  # as from Flounce 1.0.0
        for number, edit in enumerate(edits):
            cube(CONFETTI)
            bpy.ops.flounce.bake_effects()
            edit(bpy.data.objects["Flounce confetti"])
            with self.subTest(number), self.assertLogs("flounce"):
                for _ in range(2):
                    bpy.ops.flounce.bake_effects()
                self.assertEqual({item.name: item.hide_viewport for item in bpy.data.objects},
                                 {"Cube": False, "Flounce confetti": False,
                                  "Flounce confetti (edited)": True})

    def test_a_failed_bake_leaves_the_earlier_one(self):
        item = cube(SWEEP)
        bpy.ops.flounce.bake_effects()
        names = bpy.data.objects.keys()
        bpy.context.scene.flounce.effects_bone = "Nowhere"
        with self.assertRaisesRegex(RuntimeError, "Nowhere"):
            bpy.ops.flounce.bake_effects()
        self.assertEqual((bpy.data.objects.keys(), item.hide_render), (names, True))

    def test_clearing_leaves_the_file_as_it_was(self):
        def contents():
            return [sorted(getattr(bpy.data, kind).keys())
                    for kind in ("objects", "meshes", "materials", "node_groups", "actions",
                                 "shape_keys")]

        item = cube({"effects": SWEEP["effects"] + CONFETTI["effects"]})
        item.shape_key_add()
        before = contents()
        for _ in range(2):
            bpy.ops.flounce.bake_effects()
        self.assertEqual((len(bpy.data.objects), item.hide_render), (4, True))
        bpy.ops.flounce.clear_effects()
        self.assertEqual((contents(), item.hide_render), (before, False))
