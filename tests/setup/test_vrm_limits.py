"""VRMC_springBone_limit, beside a plain version of the specification's equations."""
import json
import math

import support
from setup.gltf_scene import (IDENTITY, Scene, add, cross, dot, inverse, minus, product, rotate,
                              times, turn, unit)
from setup.test_vrm import joints, mobile, shake

LIMIT = "VRMC_springBone_limit"
TILT = turn((1, 2, 0.5), 25)
SHAPES = [
    {"cone": {"angle": 0.17}},
    {"cone": {"angle": 0.3, "rotation": TILT}},
    {"hinge": {"angle": 0.25}},
    {"hinge": {"angle": 7, "rotation": turn((0, 1, 0), 90)}},
    {"spherical": {"pitch": 0.3, "yaw": 0.1, "rotation": TILT}},
]


def limited(shape, direction):
    (kind, limit), = shape.items()
    x, y, z = direction
    if kind == "cone":
        swing, around = min(math.acos(min(y, 1)), limit["angle"]), math.atan2(z, x)
        return (math.sin(swing) * math.cos(around), math.cos(swing),
                math.sin(swing) * math.sin(around))
    most_pitch, most_yaw = limit.get("pitch", limit.get("angle")), limit.get("yaw", 0)
    pitch = max(-most_pitch, min(math.atan2(z, y), most_pitch))
    yaw = max(-most_yaw, min(math.asin(x), most_yaw))
    return math.sin(yaw), math.cos(yaw) * math.cos(pitch), math.cos(yaw) * math.sin(pitch)


def limit_space(shape, axis):
    to_axis = (1, 0, 0, 0) if axis[1] == -1 else unit((*cross((0, 1, 0), axis), axis[1] + 1))
    return product(to_axis, next(iter(shape.values())).get("rotation", IDENTITY))


class Limits(support.Case):
    def bake(self, shape, nodes, colliders=(), straight_down=False):
        spring = [{**joint, "extensions": {LIMIT: {"specVersion": "1.0-draft", "limit": shape}}}
                  for joint in joints(*nodes)]
        scene = mobile([{"joints": spring, "colliderGroups": [0]}], colliders)
        scene.json["extensionsUsed"].append(LIMIT)
        if straight_down:
            scene.json["nodes"][3]["translation"] = [0, -0.1, 0]
        scene.animate("shake", 2, 60, shake(scene, "arm", 0.4, 60))
        source, baked = scene.write(self.folder / "source.glb"), self.folder / "baked.glb"
        support.flounce("bake", source, "-o", baked, "--fps", 60, "--loop", "off")
        return scene, Scene.read(baked), spring[0]

    def test_a_joint_moves_as_the_specification_has_it(self):
        for shape, straight_down in [(shape, False) for shape in SHAPES] + [(SHAPES[4], True)]:
            with self.subTest(shape, straight_down=straight_down):
                scene, baked, joint = self.bake(shape, (2, 3), straight_down=straight_down)
                offset = scene.json["nodes"][3]["translation"]
                tail = before = None
                held = 0
                for step in range(121):
                    head, rest = scene.pose("shake", step / 60)["a0"]
                    way = rotate(rest, unit(offset))
                    if tail:
                        push = add(times(way, joint["stiffness"]),
                                   times(joint["gravityDir"], joint["gravityPower"]))
                        coast = times(minus(tail, before), 1 - joint["dragForce"])
                        way = unit(minus(add(add(tail, coast), times(push, 1 / 60)), head))
                    space = product(rest, limit_space(shape, unit(offset)))
                    allowed = rotate(space, limited(shape, rotate(inverse(space), way)))
                    held += dot(allowed, way) < 0.9999
                    moved = add(head, times(allowed, math.hypot(*offset)))
                    before, tail = tail or moved, moved
                    self.assertLess(math.dist(baked.pose("shake", step / 60)["a1"][0], tail), 1e-4)
                self.assertGreater(held, 10)

    def test_a_collider_does_not_push_a_chain_out_of_its_cone(self):
        ball = {"node": 0, "shape": {"sphere": {"radius": 0.3, "offset": [0.3, 0.7, 0.2]}}}
        scene, baked, _ = self.bake(SHAPES[0], (2, 3, 4, 5), [ball])
        swings = []
        for step in range(0, 121, 2):
            pose = baked.pose("shake", step / 60)
            for node, parent in ((2, "arm"), (3, "a0"), (4, "a1")):
                bone, child = scene.json["nodes"][node:node + 2]
                rest = rotate(product(pose[parent][1], bone["rotation"]), child["translation"])
                way = minus(pose[child["name"]][0], pose[bone["name"]][0])
                swings.append(math.acos(min(dot(unit(rest), unit(way)), 1)))
        self.assertAlmostEqual(max(swings), 0.17, places=3)

    def test_vrm_0_gravity_is_in_unitys_space(self):
        scene = mobile([], legacy={"boneGroups": [
            {"bones": [2], "gravityPower": 1, "gravityDir": {"x": 0.6, "y": 0, "z": 0.8}}]})
        recipe = json.loads(support.flounce("setup", scene.write(self.folder / "old.vrm")).stdout)
        self.assertEqual(recipe["chains"][0]["gravity_direction"], [0.6, 0, -0.8])
