"""In Blender: draws each panel into a layout that checks what a window would."""
from types import SimpleNamespace
from unittest import mock

import bpy
from flounce_blender import document
from flounce_blender.ui import form, panels

import stage
import support

FUNCTIONS = bpy.types.UILayout.bl_rna.functions
ICONS = FUNCTIONS["label"].parameters["icon"].enum_items.keys()


class Layout:
    def __init__(self):
        self.shown = set()

    def __getattr__(self, name):
        def draw(*arguments, **options):
            assert set(options) <= set(FUNCTIONS[name].parameters.keys()), (name, options)
            assert options.get("icon", "NONE") in ICONS, options
            if name.startswith("prop"):
                getattr(*arguments[:2])
                self.shown.add(arguments[1])
            if name.startswith("operator"):
                getattr(bpy.ops.flounce, arguments[0].removeprefix("flounce.")).get_rna_type()
                self.shown.add(arguments[0])
            return self
        return draw


def draw_all():
    layout = Layout()
    window = SimpleNamespace(context=SimpleNamespace(region=SimpleNamespace(width=280),
                                                     preferences=bpy.context.preferences,
                                                     scene=bpy.context.scene))
    with mock.patch.object(form, "bpy", window):
        for kind in panels.Sidebar.__subclasses__():
            if kind.poll(bpy.context):
                kind.fill(kind, layout, panels.owner_in(bpy.context))
    return layout.shown


class Panels(support.Case):
    def test_only_the_settings_that_apply_are_shown(self):
        owner = stage.pendulum()
        bpy.ops.flounce.add_collider(shape="box")
        bpy.ops.flounce.add_effect(type="dissolve")
        bpy.ops.flounce.edit_curve(pointer="/effects/0/progress", is_timed=True)
        bpy.context.scene.flounce.chains_pins = '[{"point": [0, 1, 0]}, {"weight": [[0, 1]]}]'
        owner.flounce.problem = "Something to wrap"
        shown = draw_all()
        self.assertLess({"damping", "colliders_size", "effects_curl_scale", "gust",
                         "bake_loop", "flounce.bake", "point"}, shown)
        self.assertFalse({"drag", "colliders_radius", "effects_turbulence_scale",
                          "flounce.show_original"} & shown)
        bpy.ops.flounce.bake()
        self.assertIn("flounce.show_original", draw_all())

    def test_attractors_are_added_set_and_removed_one_by_one(self):
        owner = stage.pendulum()
        settings = bpy.context.scene.flounce
        bpy.ops.flounce.add_effect(type="spheres")
        self.assertNotIn("effects_attractors_strength", draw_all())
        for strength in 3, 5:
            bpy.ops.flounce.add_to_effect(key="attractors")
            settings.effects_attractors_strength = strength
        self.assertLess({"effects_attractors", "effects_attractors_bone"}, draw_all())
        settings.effects_attractors_position = (1, 2, 3)
        settings.effects_attractors = 1
        self.assertEqual(settings.effects_attractors_strength, 3)
        bpy.ops.flounce.toggle(pointer="/effects/0/attractors/0")
        bpy.ops.flounce.add_to_effect(key="vortices")
        self.assertEqual(settings.effects_vortices_axis[:], (0, 0, 1))
        self.assertEqual(document.written_at(owner, "/effects/0/attractors"),
                         [{"strength": 5, "position": [1, 3, -2]}])

    def test_a_mesh_has_effects_and_no_chains(self):
        stage.clear()
        self.assertEqual(draw_all(), set())
        bpy.ops.mesh.primitive_cube_add()
        shown = draw_all()
        self.assertIn("flounce.add_effect", shown)
        self.assertNotIn("flounce.add_chain", shown)
