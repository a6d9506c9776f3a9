"""`--clips-from` between made-up skeletons, checked on the file that `flounce bake` writes."""
import math

import support
from setup.figures import HABITS, PARTS, Person, Skeleton
from setup.gltf_scene import (Scene, add, degrees_between, inverse, minus, product, rotate, times,
                              turn)

LIMBS = [("thigh", "knee"), ("knee", "foot"), ("arm", "elbow"), ("elbow", "hand")]
TURNS = {("hips", 1): ((0, 1, 0), 80), ("chest", 1): ((1, 0, 0), 20),
         ("thigh", 1): ((-1, 0, 0), 60), ("knee", 1): ((1, 0, 0), 70),
         ("arm", -1): ((0, 1, 1), 50), ("elbow", 1): ((0, -1, 0), 80)}


def dancing(figure, name="dance", scale=1, **options):
    """In one second the figure turns, bends, and travels a metre ahead."""
    scene = figure.scene(skin=False, scale=scale, **options)
    rest = scene.pose()
    facing = turn((0, 1, 0), options.get("yaw", 0))
    tracks = {}
    for part, (axis, degrees) in TURNS.items():
        bone = figure.parts[part]
        local = rotate(product(inverse(rest[bone][1]), facing), axis)
        own = scene.json["nodes"][scene.node(bone)]["rotation"]
        tracks[bone, "rotation"] = lambda t, o=own, a=local, d=degrees: product(o, turn(a, d * t))
    hips = figure.parts["hips", 1]
    tracks[hips, "translation"] = lambda t: add(rest[hips][0], rotate(facing, (0, 0, scale * t)))
    scene.animate(name, 1, 30, tracks)
    return scene


class ClipsFrom(support.Case):
    def bake(self, character, *words, status=0):
        model = character.write(self.folder / "character.glb")
        output = self.folder / "baked.glb"
        self.said = support.flounce("bake", model, "-o", output, *words, status=status).stderr
        return status or Scene.read(output)

    def play(self, clip, character, *words):
        return self.bake(character, "--clips-from", clip.write(self.folder / "clip.glb"), *words)

    def test_a_warning_that_several_clip_files_share_is_said_once(self):
        figure = Person("mixamo", ["tail"])
        (self.folder / "clips").mkdir()
        for name, image in (("a", "skin.png"), ("b", "skin.png"), ("c", "hat.png")):
            clip = figure.scene()
            clip.animate(name, 1, 30, {(figure.parts["chest", 1], "rotation"):
                                       lambda t: turn((1, 0, 0), 20 * t)})
            clip.json.update(images=[{"uri": image}], textures=[{"source": 0}], materials=[
                {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
            clip.json["meshes"][0]["primitives"][0]["material"] = 0
            clip.write(self.folder / f"clips/{name}.glb")
        self.bake(figure.scene(), "--clips-from", self.folder / "clips")
        self.assertEqual(self.said.count("a texture is left out"), 2)
        self.assertIn('a.glb and 1 more: a texture is left out: "skin.png"', self.said)
        self.assertIn('c.glb: a texture is left out: "hat.png"', self.said)

    def test_a_pattern_takes_the_files_that_a_shell_would(self):
        figure = Person("mixamo", ["tail"])
        clips = self.folder / "clips"
        clips.mkdir()
        for name in ("Run1", "run2", "runs", "走り", ".run3", "[x"):
            dancing(figure, name).write(clips / f"{name}.GLB")
        for pattern, names in (("r*n[0-9].glb", ["Run1", "run2"]), ("*[!0-9りx].GLB", ["runs"]),
                               ("??.GLB", ["[x", "走り"]), ("[*", ["[x"]), (".*", [".run3"])):
            baked = self.bake(figure.scene(), "--draft", "--clips-from", clips / pattern)
            self.assertEqual([clip["name"] for clip in baked.json["animations"]], names)
        self.bake(figure.scene(), "--clips-from", clips / "walk*", status=1)
        self.assertIn("walk*: no file matches", self.said)
        refused = support.flounce("inspect", clips / "run*", status=2)
        self.assertIn("matches 3 files", refused.stderr)

    def test_limbs_point_as_the_source_s_do_between_any_habits(self):
        plain = Person("mixamo", [])
        wanted = dancing(plain).pose("dance", 1)
        habits = list(HABITS)
        for source, target in zip(habits, habits[1:] + habits[:1]):
            with self.subTest(source=source, target=target):
                figure = Person(target, ["tail"], arm_drop=40)
                clip = dancing(Person(source, []), scale=100, yaw=180, axes_seed=1)
                pose = self.play(clip, figure.scene(axes_seed=2)).pose("dance", 1)
                for side in (1, -1):
                    for start, end in LIMBS:
                        ours, theirs = (
                            minus(placed[body.parts[end, side]][0],
                                  placed[body.parts[start, side]][0])
                            for placed, body in ((pose, figure), (wanted, plain)))
                        self.assertLess(degrees_between(ours, theirs), 0.1, (start, side))

    def test_short_legs_take_short_steps_and_stay_on_the_floor(self):
        figure = Person("unreal", ["tail"], leg_scale=0.5)
        pose = self.play(dancing(Person("mixamo", [])), figure.scene()).pose("dance", 1)
        self.assertAlmostEqual(pose["pelvis"][0][2], 0.5, delta=0.005)
        self.assertAlmostEqual(pose["foot_r"][0][1], 0.5 * PARTS["foot"][1][1], delta=0.002)

    def test_hair_on_a_mechanism_s_copy_of_the_head_stays_on_the_head(self):
        figure = Person("rigify", ["tail"])
        figure.add("ORG-spine.006", None, PARTS["head"][1])
        figure.run(["DEF-bun", "DEF-bun_end"], "ORG-spine.006", PARTS["crown"][1], (0, 2, 0), 0.02)
        pose = self.play(dancing(Person("mixamo", [])), figure.scene(axes_seed=2)).pose("dance", 1)
        self.assertLess(math.dist(pose["DEF-bun"][0], pose[figure.parts["crown", 1]][0]), 1e-4)

    def test_a_tail_keeps_its_motion_between_people_of_other_builds(self):
        source, figure = Person("unreal", ["tail"]), Person("unreal", ["tail"], 40, leg_scale=0.5)
        clip = source.scene(skin=False)
        clip.animate("wag", 1, 30, {("tail_02", "rotation"): lambda t: turn((0, 1, 0), 40 * t)})
        character = figure.scene(axes_seed=6)
        ours = self.play(clip, character, "--set", "/chains/*/weight=0").pose("wag", 1)
        theirs = clip.pose("wag", 1)
        self.assertIn("Retargeted", self.said)
        self.assertLess(degrees_between(minus(ours["tail_06"][0], ours["tail_02"][0]),
                                        minus(theirs["tail_06"][0], theirs["tail_02"][0])), 0.1)

    def test_one_skeleton_binds_by_name_whatever_its_namespace_units_and_axes(self):
        figure = Person("mixamo", ["tail"])
        wanted = dancing(figure).pose("dance", 0.5)
        for options in ({}, {"scale": 100}, {"axes_seed": 4}, {"yaw": 90, "scale": 0.01}):
            with self.subTest(**options):
                clip = dancing(figure, **options)
                for node in clip.json["nodes"]:
                    node["name"] = node["name"].replace("mixamorig:", "take2:")
                pose = self.play(clip, figure.scene()).pose("dance", 0.5)
                self.assertIn("by name", self.said.split("dance:")[1].splitlines()[0])
                for name in figure.parts.values():
                    self.assertLess(math.dist(pose[name][0], wanted[name][0]), 1e-4, name)

    def test_animated_bones_with_no_match_are_reported(self):
        source = Person("mixamo", [])
        source.add("Sword", source.parts["hand", 1], (0.7, 1.4, 0.1))
        clip = source.scene(skin=False)
        clip.animate("wave", 1, 30, {
            ("Sword", "translation"): lambda t: times((0, 0, 1), t),
            (source.parts["arm", 1], "rotation"): lambda t: turn((0, 0, 1), 40 * t)})
        self.play(clip, Person("mixamo", ["tail"]).scene())
        self.assertIn("Unmatched bones: Sword.", self.said)

    def test_a_folder_s_clips_get_names_that_tell_them_apart(self):
        figure = Person("mixamo", ["tail"])
        folder = self.folder / "clips"
        folder.mkdir()
        (folder / "notes.txt").write_text("no clip")
        for stem, name in (("a", "walk"), ("b", "walk"), ("run", "mixamo.com"), ("z", "Take 001")):
            dancing(figure, name).write(folder / f"{stem}.glb")
        baked = self.bake(figure.scene(), "--clips-from", folder)
        self.assertEqual(baked.clip_names(), ["walk", "b walk", "run", "z"])
        baked = self.bake(figure.scene(), "--clips-from", folder, "--clip", "z", "--clip", "z")
        self.assertEqual(baked.clip_names(), ["z"])
        self.bake(figure.scene(), "--clips-from", folder, "--clip", "jog", status=1)
        self.assertIn('"run"', self.said)

    def test_a_clip_that_fits_no_bone_is_refused(self):
        rope = Skeleton()
        rope.run(["one", "two"], None, (0, 1, 0), (0, 0, 0), 0)
        clip = rope.scene(skin=False)
        clip.animate("sway", 1, 30, {("one", "rotation"): lambda t: turn((0, 0, 1), 40 * t)})
        self.bake(Person("mmd", ["tail"]).scene(), "--clips-from",
                  clip.write(self.folder / "sway.glb"), status=1)
        self.assertIn("sway.glb: none of its animated bones", self.said)

    @support.needs_assets
    def test_an_avatar_plays_motion_capture_and_vrma_upright_with_swinging_hair(self):
        baked = self.bake(Scene.read(support.ASSETS / "vrm/godette.vrm"),
                          "--clips-from", support.ASSETS / "bvh/cmu_60_10_salsa.bvh",
                          "--clips-from", support.ASSETS / "vrma/idle_loop.vrma", "--fps", 30)
        standing = baked.pose()["foot.l_Armature"][0][1]
        for clip, least_swing in (("cmu_60_10_salsa", 5), ("idle_loop", 0.05)):
            hair = []
            for second in range(1, 10):
                pose = baked.pose(clip, second)
                trunk = minus(pose["head_Armature"][0], pose["pelvis_Armature"][0])
                self.assertLess(degrees_between(trunk, (0, 1, 0)), 30)
                ankle = min(pose[f"foot.{side}_Armature"][0][1] for side in "lr")
                self.assertAlmostEqual(ankle, standing, delta=0.08)
                lock = minus(pose["HairBall_L_End"][0], pose["HairBall_L"][0])
                hair.append(rotate(inverse(pose["head_Armature"][1]), lock))
            self.assertGreater(max(degrees_between(hair[0], other) for other in hair), least_swing)
