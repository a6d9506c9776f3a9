"""A PMX model's inherited turns and moves and its IK, before and after the swing."""
import math

import support
from formats.gltf.gltf_file import Gltf
from formats.mmd.mmd_files import NO_TURN, UNIT, Pmx, Vmd, doll, turn
from formats.mmd.playing import Case, degrees_between, flounce, places, rotation

ROBED = support.FIXTURES / "robed" / "robed.pmx"
Z = (0, 0, 1)


def arm(iterations, step, link="腕"):
    """One link along X, and a goal that starts at its tip."""
    return (Pmx().bone("腕", (0, 0, 0)).bone("先", (1, 0, 0), "腕")
            .bone("的", (1, 0, 0), ik=("先", iterations, step, [link])))


def tail():
    """A tail, a bone that inherits from it, and a pointer that IK keeps on its tip."""
    return (Pmx().bone("センター", (0, 10, 0)).bone("尾1", (0, 10, 1), "センター")
            .bone("尾2", (0, 7, 1), "尾1").bone("尾3", (0, 4, 1), "尾2")
            .bone("飾り", (0, 10, 0), "センター", turns=("尾1", -0.5))
            .bone("針", (5, 4, 1), "センター").bone("針先", (4, 4, 1), "針")
            .bone("針IK", (0, 4, 1), "尾3", ik=("針先", 5, 2, ["針"])).material("毛", "尾2"))


def sidestep():
    return (Vmd().bone("センター", 0).bone("センター", 8, (6, 0, 0)).bone("センター", 20, (6, 0, 0))
            .bone("尾1", 0, rotation=turn((1, 0, 0), 10)).bone("飾り", 0, rotation=turn(Z, 30)))


class Inheriting(Case):
    def test_shares_add_to_a_bones_own_keys_and_pass_on(self):
        model = (Pmx().bone("元", (0, 0, 0)).bone("半", (1, 0, 0), turns=("元", 0.5))
                 .bone("逆", (2, 0, 0), turns=("半", -2)).bone("移", (3, 0, 0), moves=("元", -0.5)))
        motion = (Vmd().bone("元", 0, (2, 4, 6), turn(Z, 40)).bone("半", 0, rotation=turn(Z, 10))
                  .bone("移", 0, (1, 0, 0)))
        clip = self.play(model, motion)
        self.assert_turned(clip, "半", 0, turn(Z, 30))
        self.assert_turned(clip, "逆", 0, turn(Z, -60))
        self.assert_turned(clip, "移", 0, NO_TURN)
        self.assert_near(places(clip, 0)["移"], (3 * UNIT, -2 * UNIT, 3 * UNIT))

    def test_a_local_share_takes_in_the_sources_parents(self):
        model = (Pmx().bone("親", (0, 0, 0)).bone("元", (1, 0, 0), "親")
                 .bone("子", (0, 0, 0), turns=("元", 0.5), moves=("元", 0.5), local=True))
        clip = self.play(model, Vmd().bone("親", 0, rotation=turn(Z, 90)))
        self.assert_turned(clip, "子", 0, turn(Z, 45))
        self.assert_near(places(clip, 0)["子"], (-0.5 * UNIT, 0.5 * UNIT, 0))

    def test_only_a_later_layer_sees_the_ik(self):
        model = Pmx().bone("後", (0, 0, 0), turns=("腕", 1), layer=1)
        model.bone("前", (0, 0, 0), turns=("腕", 1)).bones.update(arm(9, 2).bones)
        clip = self.play(model, Vmd().bone("的", 0, (-1, 1, 0)))
        self.assert_turned(clip, "後", 0, turn(Z, 90))
        self.assert_turned(clip, "前", 0, NO_TURN)


class Ik(Case):
    def test_a_link_turns_by_its_step_in_each_iteration(self):
        clip = self.play(arm(3, 0.1), Vmd().bone("的", 0, (-1, 1, 0)))
        self.assert_turned(clip, "腕", 0, turn(Z, math.degrees(0.3)))

    def test_limits_keep_their_side_in_right_handed_space(self):
        model = arm(9, 2, ("腕", (0, -0.2, 0), (0, 0.5, 0)))
        clip = self.play(model, Vmd().bone("的", 0, (-1, 0, -1)).bone("的", 1, (-1, 0, 1)))
        for frame, angle in ((0, 0.5), (1, -0.2)):
            self.assert_near(places(clip, frame)["先"],
                             (math.cos(angle) * UNIT, 0, math.sin(angle) * UNIT))

    def test_a_knee_bends_forward_and_the_d_bones_follow(self):
        pose = places(self.play(doll(), Vmd().bone("センター", 0, (0, -4, 0))), 0)
        self.assert_near(pose["左ひざD"], (UNIT, 4 * UNIT, math.sqrt(25.09 - 9) * UNIT), 1e-3)
        self.assert_near(pose["左足首D"], (UNIT, UNIT, 0), 1e-3)


class Retargeted(Case):
    def check_robed(self, clip):
        """Every bone that inherits a whole turn has it, and the legs really run."""
        for frame in range(0, 20, 3):
            pose = places(clip, frame)
            for name in ("左ひざ", "左足首", "右足首"):
                self.assert_near(pose[name + "D"], pose[name], 1e-3)
        self.assertGreater(max(degrees_between(rotation(clip, "左ひざ", frame), NO_TURN)
                               for frame in range(20)), 45)

    def test_logic_runs_after_the_retarget_and_only_once(self):
        robed = flounce.load(ROBED)
        clip = flounce.retarget(flounce.load(support.FIXTURES / "dancer.glb"), robed, "Run")
        self.check_robed(clip)
        flounce.bake(robed, {}, [clip]).write(self.folder / "run.glb")
        written = flounce.load(self.folder / "run.glb")
        self.check_robed(written.clips[0])
        self.check_robed(flounce.retarget(written, robed))

    def test_a_converted_model_keeps_its_logic_and_its_physics(self):
        converted = self.folder / "robed.glb"
        flounce.bake(flounce.load(ROBED), {}, []).write(converted)
        self.check_robed(flounce.retarget(flounce.load(support.FIXTURES / "dancer.glb"),
                                          flounce.load(converted), "Run"))
        recipes = [flounce.setup(flounce.load(path)).get("/chains") for path in (ROBED, converted)]
        self.assertEqual(*([chain["root"] for chain in recipe] for recipe in recipes))

    def test_a_converted_model_plays_a_vmd_as_the_pmx_does(self):
        model = doll().morph("肩", "bone", [("左腕", (0, 0, 0), turn(Z, 40))])
        clip = self.play(model, Vmd().bone("センター", 0, (1, -3, 0)).morph("肩", 0, 1))
        flounce.bake(self.model, {}, []).write(self.folder / "doll.glb")
        again = flounce.retarget(flounce.load(self.folder / "dance.vmd"),
                                 flounce.load(self.folder / "doll.glb"))
        for name, place in places(clip, 0).items():
            self.assert_near(places(again, 0)[name], place)

    def test_logic_is_dropped_with_a_warning_once_the_nodes_change(self):
        path = self.folder / "doll.glb"
        flounce.bake(flounce.load(self.save("doll.pmx", doll())), {}, []).write(path)
        self.assertIn("mmd", Gltf(path).json["asset"]["extras"]["flounce"])
        path.write_bytes(path.read_bytes().replace('"name":"左腕"'.encode(), '"name":"右腕"'.encode()))
        self.assertIn("no longer apply", support.flounce("inspect", path).stderr)


class Swing(Case):
    RECIPE = {"chains": [{"root": "尾1", "exclude": ["針IK"]}], "bake": {"loop": "off"}}

    def check_followers(self, clip):
        swings = []
        for frame in range(21):
            *axis, cosine = rotation(clip, "尾1", frame)
            swings.append(math.degrees(2 * math.atan2(math.hypot(*axis), cosine)))
            x, y, z, w = turn(axis, -swings[-1] / 2)
            _, _, s, c = turn(Z, 30)
            self.assert_turned(clip, "飾り", frame,
                               (c * x - s * y, c * y + s * x, c * z + s * w, c * w - s * z))
            pose = places(clip, frame)
            self.assertAlmostEqual(math.dist(pose["針"], pose["尾3"]),
                                   UNIT + math.dist(pose["針先"], pose["尾3"]), delta=1e-5)
        self.assertGreater(max(swings), 20)

    def test_logic_that_reads_a_swinging_bone_follows_it_in_every_bake(self):
        clip = self.play(tail(), sidestep())
        asset, clips = self.model, [clip]
        for name in ("once.glb", "twice.glb"):
            flounce.bake(asset, self.RECIPE, clips).write(self.folder / name)
            asset, clips = flounce.load(self.folder / name), None
            self.check_followers(asset.clips[0])

    def test_an_ik_under_physics_holds_only_while_its_links_do_not_swing(self):
        model = (tail().bone("尾IK", (0, 4, 1), ik=("尾3", 40, 1, ["尾2", "尾1"]))
                 .body("一", "尾1", 1).body("二", "尾2", 1))
        clip = self.play(model, Vmd().bone("センター", 0).bone("尾IK", 0, (6, 6, 0)))
        self.assert_near(places(clip, 0)["尾3"], places(clip, 0)["尾IK"], 0.01)
        (baked,) = flounce.bake(self.model, self.RECIPE, [clip])
        self.assert_near(places(baked.clip, 0)["尾3"], (0, 4 * UNIT, -UNIT), 0.01)
