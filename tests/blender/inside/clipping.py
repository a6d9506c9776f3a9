"""In Blender: the rings round the places where a bake clips."""
import json

import bpy
from flounce_blender import clipping_marks
from mathutils.geometry import intersect_point_line

import stage
import support


class Marks(support.Case):
    def test_a_stiff_skirt_is_ringed_on_the_thighs_while_she_sits(self):
        owner = stage.import_character(support.FIXTURES / "idol.glb", "Sit")
        owner.location, owner.scale = (3, 1, 0), (2, 2, 2)
        owner.flounce.recipe = json.dumps({
            "chains": [{"root": f"Skirt_{index}_0", "stiffness": 1} for index in range(8)],
            "bake": {"clean_up": False}, "quality": {"clipping": 0.5}})
        owner.flounce.check_quality = True
        bpy.ops.flounce.bake()
        self.assertRegex(owner.flounce.findings, r"clipping of .* on Skirt_\w+ through \w+Leg_")
        bpy.context.scene.frame_set(0)
        self.assertEqual(clipping_marks.spheres(owner), [])
        bpy.context.scene.frame_set(38)
        for name in ("UpperLeg_L", "UpperLeg_R"):
            thigh = owner.pose.bones[name]
            ends = owner.matrix_world @ thigh.head, owner.matrix_world @ thigh.tail
            self.assertTrue(any(
                (intersect_point_line(centre, *ends)[0] - centre).length < 2 * 0.05 < radius < 0.4
                for centre, radius in clipping_marks.spheres(owner)), name)
        owner.flounce.check_quality = False
        bpy.ops.flounce.bake()
        self.assertEqual(clipping_marks.spheres(owner), [])
