"""A BVH's unit and up axis come from its skeleton and its motion."""
import math

import support
from retarget.walker import Playing
from setup.figures import Person
from setup.gltf_scene import Scene, minus, rotate, times, turn


def bvh(figure, unit=1, rest_tilt=0, tilt=0, offsets=True, height=0.95):
    """The figure glides a metre ahead. The tilts, about X, are those of its rest and its world."""
    lines, row = ["HIERARCHY"], []

    def write(name):
        parent, place, _ = figure.bones[name]
        offset = times(minus(place, figure.bones[parent][1]), 1 / unit) if parent else (0, 0, 0)
        offset = rotate(turn((1, 0, 0), rest_tilt), offset)
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {name}", "{",
                      "OFFSET %f %f %f" % times(offset, offsets),
                      "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"])
        row.extend([*offset, 0, 0, 0])
        for child in [child for child, bone in figure.bones.items() if bone[0] == name]:
            write(child)
        lines.append("}")
    write(figure.parts["hips", 1])
    lines += ["MOTION", "Frames: 11", "Frame Time: 0.1"]
    for frame in range(11):
        place = rotate(turn((1, 0, 0), tilt), times((0, height, frame / 10), 1 / unit))
        lean = tilt - rest_tilt + (90 if height < 0.5 else 0)
        lines.append(" ".join(f"{value:f}" for value in [*place, 0, lean, 0, *row[6:]]))
    return "\n".join(lines)


class BvhSpace(Playing):
    def bake_alone(self, **options):
        path = self.folder / "glide.bvh"
        path.write_text(bvh(Person("mixamo", []), **options))
        support.flounce("bake", path, "--recipe", self.write_json("none.json", {}),
                        "-o", self.folder / "alone.glb")
        return Scene.read(self.folder / "alone.glb").pose("glide", 1)

    def test_any_unit_and_up_axis_give_one_person_alone_and_on_a_character(self):
        for options in ({}, {"unit": 0.01}, {"unit": 0.0254}, {"unit": 0.01, "offsets": False},
                        {"unit": 0.001, "rest_tilt": 90, "tilt": 90}, {"tilt": 90},
                        {"unit": 0.01, "rest_tilt": 90},
                        {"unit": 0.01, "rest_tilt": 90, "tilt": 90, "offsets": False}):
            with self.subTest(**options):
                pose = self.bake_alone(**options)
                self.assertLess(math.dist(pose["mixamorig:Head"][0], (0, 1.52, 1)), 1e-3)
                played = self.play(self.folder / "glide.bvh", Person("unreal", []).scene())
                self.assertLess(math.dist(played.pose("glide", 1)["head"][0], (0, 1.52, 1)), 1e-3)

    def test_a_person_who_lies_along_z_is_not_stood_up(self):
        pose = self.bake_alone(unit=0.01, height=0.15)
        self.assertLess(math.dist(pose["mixamorig:Head"][0], (0, 0.15, 1.57)), 1e-3)

    def test_a_skeleton_in_no_known_unit_gets_a_usual_size(self):
        self.assertAlmostEqual(self.bake_alone(unit=1.7)["mixamorig:Head"][0][1], 1.5, delta=0.1)
