"""In Blender: the Rig Garments button."""
import bpy
import numpy

import stage
import support
from rigging import doll


def vertices(name):
    item = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return numpy.array([item.matrix_world @ vertex.co for vertex in item.data.vertices])


def armature():
    return next(item for item in bpy.data.objects if item.type == "ARMATURE")


def kinds_of_new_bones():
    return {name.split("_")[1] for name in armature().data.bones.keys() if "Flounce" in name}


class Garments(support.Case):
    def dress(self, *names):
        parts = [part for name in names for part in doll.GARMENTS[name][2]()]
        stage.clear()
        bpy.ops.import_scene.gltf(filepath=str(doll.dressed(parts).write(self.folder / "doll.glb")))
        bpy.context.view_layer.objects.active = armature()
        return armature()

    def test_one_press_makes_a_skirt_and_a_rigid_cape_swing_and_one_undo_takes_it_back(self):
        owner = self.dress("skirt", "rigid cape")
        owner.location, owner.scale = (1, 2, 0), (1.5, 1.5, 1.5)
        bpy.data.objects["worn0"].modifiers.new("Smooth", "SUBSURF")
        before = [vertices(name) for name in ("worn0", "worn1")]
        bpy.ops.ed.undo_push()
        bpy.ops.flounce.rig_garments("EXEC_DEFAULT", True, bones=40)
        self.assertEqual(kinds_of_new_bones(), {"Skirt", "Cape"})
        self.assertEqual(len(stage.recipe_of(owner)["links"]), 2)
        for bone in owner.pose.bones:
            self.assertLess(bone.length if "Flounce" in bone.name else 0, 0.4)
        for name, points in zip(("worn0", "worn1"), before):
            self.assertLess(stage.distance(vertices(name), points), 1e-5)
            self.assertLessEqual(max(len(vertex.groups)
                                     for vertex in bpy.data.objects[name].data.vertices), 4)
        for chain in stage.recipe_of(owner)["chains"]:
            owner.pose.bones[chain["root"]].rotation_quaternion = (0.966, 0.259, 0, 0)
        for name, points in zip(("worn0", "worn1"), before):
            self.assertGreater(stage.distance(vertices(name), points), 0.3)
        bpy.ops.ed.undo()
        self.assertEqual(kinds_of_new_bones(), set())
        self.assertEqual(bpy.data.objects["worn1"].parent_type, "BONE")
        self.assertFalse([name for name in bpy.data.objects["worn0"].vertex_groups.keys()
                          if "Flounce" in name])

    def test_a_selection_says_what_to_rig_and_earlier_chains_stay(self):
        owner = self.dress("skirt", "ponytail")
        for name, kinds in (("worn1", {"Hair"}), ("worn0", {"Hair", "Skirt"})):
            bpy.ops.object.select_all(action="DESELECT")
            bpy.context.view_layer.objects.active = bpy.data.objects[name]
            bpy.ops.object.mode_set(mode="EDIT")
            bpy.ops.mesh.select_all(action="SELECT")
            bpy.ops.flounce.rig_garments(bones=16)
            self.assertEqual(kinds_of_new_bones(), kinds)
            self.assertEqual(stage.recipe_of(owner)["chains"][0]["root"], "Flounce_Hair_00_0")
        self.assertEqual([chain["name"] for chain in stage.recipe_of(owner)["chains"]],
                         ["hair", "skirt"])

    def test_a_mirrored_garment_is_refused_before_anything_changes(self):
        self.dress("cape")
        bpy.data.objects["worn0"].modifiers.new("Mirror", "MIRROR")
        with self.assertRaisesRegex(RuntimeError, "Apply the Mirror"):
            bpy.ops.flounce.rig_garments()
        self.assertEqual(kinds_of_new_bones(), set())
