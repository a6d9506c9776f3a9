"""A take with no keys beside the real one, as Mixamo writes it."""
import math

from python.package import flounce as package
from setup.gltf_scene import Scene
from support import Case, flounce

SECOND = 46186158000
MIXAMO_LIKE = f"""; FBX 7.4.0 project file
FBXHeaderExtension:  {{
    FBXVersion: 7400
}}
Objects:  {{
    Model: 1, "Model::Hips", "LimbNode" {{
    }}
    Model: 2, "Model::Tail", "LimbNode" {{
    }}
    Model: 3, "Model::Tip", "LimbNode" {{
        Properties70:  {{
            P: "Lcl Translation", "Lcl Translation", "", "A",0,-50,0
        }}
    }}
    AnimationStack: 10, "AnimStack::Take 001", "" {{
        Properties70:  {{
            P: "LocalStop", "KTime", "Time", "",{3 * SECOND}
        }}
    }}
    AnimationLayer: 11, "AnimLayer::Base Layer", "" {{
    }}
    AnimationStack: 20, "AnimStack::mixamo.com", "" {{
    }}
    AnimationLayer: 21, "AnimLayer::Layer0", "" {{
    }}
    AnimationCurveNode: 22, "AnimCurveNode::T", "" {{
    }}
    AnimationCurve: 23, "AnimCurve::", "" {{
        KeyTime: *3 {{
            a: 0,{SECOND // 2},{SECOND}
        }}
        KeyValueFloat: *3 {{
            a: 0,30,30
        }}
        KeyAttrFlags: *1 {{
            a: 4
        }}
        KeyAttrDataFloat: *4 {{
            a: 0,0,0,0
        }}
        KeyAttrRefCount: *1 {{
            a: 3
        }}
    }}
}}
Connections:  {{
    C: "OO",1,0
    C: "OO",2,1
    C: "OO",3,2
    C: "OO",11,10
    C: "OO",21,20
    C: "OO",22,21
    C: "OP",22,1, "Lcl Translation"
    C: "OP",23,22, "d|X"
}}
"""


class EmptyTakes(Case):
    def setUp(self):
        super().setUp()
        self.source = self.folder / "Step Aside.fbx"
        self.source.write_text(MIXAMO_LIKE)

    def bake(self, *words):
        return flounce("bake", self.source, "--chain", "Tail", "-o", self.folder / "out.glb",
                       *words).stderr

    def assert_steps_aside(self, clip):
        """The hips move 30 cm in the first half second, and the 50 cm tail trails behind them."""
        baked = Scene.read(self.folder / "out.glb")
        for time, x in (0, 0), (0.25, 0.15), (0.5, 0.3), (1, 0.3):
            pose = baked.pose(clip, time)
            self.assertLess(math.dist(pose["Hips"][0], (x, 0, 0)), 1e-6)
            self.assertAlmostEqual(math.dist(pose["Hips"][0], pose["Tip"][0]), 0.5, 5)
        self.assertLess(baked.pose(clip, 0.1)["Tip"][0][0], 0.06 - 0.01)

    def test_the_characters_own_is_passed_over(self):
        self.assertIn("Played once: mixamo.com\nBaked 1 clip ", self.bake())
        self.assert_steps_aside("mixamo.com")

    def test_a_character_with_no_keyed_take_has_its_empty_ones_baked(self):
        self.source.write_text(MIXAMO_LIKE.replace('C: "OO",22,21', ""))
        self.assertIn("Baked 2 clips ", self.bake())
        baked = package.bake(package.load(self.source), {"chains": [{"root": "Tail"}]})
        self.assertEqual([each.clip.name for each in baked], ["Take 001", "mixamo.com"])

    def test_the_real_take_gets_the_name_of_its_file(self):
        self.assertIn("Baked 1 clip ", self.bake("--clips-from", self.source))
        self.assert_steps_aside("Step Aside")

    def test_python_passes_it_over_and_says_what_was_played(self):
        recipe = {"chains": [{"root": "Tail"}], "bake": {"fps": 30}}
        baked = package.bake(package.load(self.source), recipe)
        self.assertEqual([each.clip.name for each in baked], ["mixamo.com"])
        self.assertEqual((baked.loops, baked[0].period), ([], 0))
        recipe["bake"] = {"loop": "on", "range": [2, 12]}
        baked = package.bake(package.load(self.source), recipe)
        self.assertEqual((baked.loops, baked[0].frames), (["mixamo.com"], (2, 12)))
