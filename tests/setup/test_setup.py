"""`flounce setup` on made-up rigs in each naming habit, on the demo and on real creatures."""
import fnmatch
import json
import math

import support
from retarget.walker import with_outfit
from setup.entries import one_per_root
from setup.figures import HABITS, SKIRT_ORDER, Person, Skeleton, beast
from setup.gltf_scene import Scene, add, dot, minus, mix, product, rotate, turn

PRESETS = {"hair": "ponytail", "ear": "ears", "tail": "tail", "cape": "cape", "ribbon": "hair"}
NAMED_HABITS = [habit for habit in HABITS if habit != "nameless"]


def roots_of(recipe):
    """Those of the chains that swing."""
    return {chain["root"] for chain in recipe.get("chains", []) if "preset" in chain}


def rigid_roots_of(recipe):
    return {chain["root"] for chain in recipe.get("chains", [])} - roots_of(recipe)


def colliders_of(chain, recipe):
    names = {item["name"] for item in recipe["colliders"]}
    return names.difference(*(fnmatch.filter(names, ignored)
                              for ignored in chain.get("ignore_colliders", [])))


def clearance(collider, pose, point):
    if collider["shape"] == "plane":
        return point[1]
    origin, rotation = pose[collider["bone"]]
    centre = add(origin, rotate(rotation, collider["offset"]))
    for axis, angle in zip(((0, 0, 1), (0, 1, 0), (1, 0, 0)),
                           reversed(collider.get("rotation", [0, 0, 0]))):
        rotation = product(rotation, turn(axis, angle))
    along = rotate(rotation, (0, collider.get("length", 0), 0))
    start = mix(centre, minus(centre, along), 0.5)
    share = min(max(dot(minus(point, start), along) / (dot(along, along) or 1), 0), 1)
    radius = collider["radius"]
    radius += share * (collider.get("end_radius", radius) - radius)
    return math.dist(point, mix(start, add(start, along), share)) - radius


class SetUp(support.Case):
    def set_up(self, model, *words):
        path = model.write(self.folder / "figure.glb") if isinstance(model, Scene) else model
        self.said = support.flounce("setup", path, "-o", self.folder / "recipe.json", *words).stderr
        return one_per_root(json.loads((self.folder / "recipe.json").read_text(encoding="utf-8")))

    def assert_in_ring(self, links, figure):
        ring, = [link["chains"] for link in links if link["ring"]]
        places = dict(zip([names[0] for names in figure.strands["skirt"]], SKIRT_ORDER))
        steps = {(places[b] - places[a]) % 8 for a, b in zip(ring, ring[1:] + ring[:1])}
        self.assertEqual(len(ring), 8)
        self.assertIn(steps, ({1}, {7}))

    def test_each_habit_gives_what_swings_and_nothing_else(self):
        for habit in NAMED_HABITS:
            for skin in (True, False):
                with self.subTest(habit=habit, skin=skin):
                    figure = Person(habit)
                    recipe = self.set_up(figure.scene(skin))
                    self.assertEqual(roots_of(recipe), figure.roots())
                    self.assertEqual(rigid_roots_of(recipe), set())
                    presets = {chain["root"]: chain["preset"] for chain in recipe["chains"]}
                    for kind, preset in PRESETS.items():
                        self.assertEqual({presets[root] for root in figure.roots(kind)}, {preset})
                    self.assert_in_ring(recipe["links"], figure)
                    self.assertIn("thigh_L", [item["name"] for item in recipe["colliders"]])

    def test_a_bare_body_has_no_chain_in_any_habit(self):
        for habit in HABITS:
            for skin in (True, False):
                with self.subTest(habit=habit, skin=skin):
                    self.assertEqual(self.set_up(Person(habit, []).scene(skin)), {"version": 1})
                    self.assertIn("Found no hair", self.said)

    def test_shape_alone_finds_the_parts_of_a_person(self):
        for skin in (True, False):
            for arm_drop in (0, 45):
                with self.subTest(skin=skin, arm_drop=arm_drop):
                    figure = Person("nameless", list(PRESETS)[:4] + ["skirt"], arm_drop)
                    recipe = self.set_up(figure.scene(skin))
                    self.assertEqual(roots_of(recipe), figure.roots())
                    self.assert_in_ring(recipe["links"], figure)
                    self.assertIn("by shape", self.said)

    def test_shape_alone_finds_a_tail_and_takes_no_neck_or_leg_for_one(self):
        for skin in (True, False):
            body, tail = beast()
            self.assertEqual(roots_of(self.set_up(body.scene(skin))), {tail})
            self.assertEqual(roots_of(self.set_up(beast(tail=None)[0].scene(skin))), set())

    def test_a_tail_may_stand_or_hang_or_be_called_spine(self):
        for body, tail in (beast((0, 1.2, -0.65)), beast((0, 0.2, -0.6)),
                           beast(back="spine", leg="thigh")):
            self.assertEqual(roots_of(self.set_up(body.scene())), {tail})

    def test_rigify_s_controls_and_face_are_left_alone(self):
        figure = Person("rigify", [])
        figure.run([f"tail.00{n}" for n in range(4)], figure.parts["hips", 1], (0, 0.97, -0.12),
                   (0, 0.8, -0.7), 0)
        face = figure.add("ORG-face", figure.parts["head", 1], (0, 1.52, 0))
        figure.run(["DEF-hairline", "DEF-hairline_end"], face, (0, 1.7, 0.1), (0, 1.6, 0.1), 0.01)
        self.assertEqual(roots_of(self.set_up(figure.scene())), set())
        self.assertIn("no likely roots", self.said)

    def test_an_outfit_s_skeleton_is_no_garment_whatever_it_is_named_after(self):
        figure = Person("unreal", [])
        figure.add("Crown", figure.parts["head", 1], (0, 1.75, 0), 0.05)
        with_outfit(figure, "Dress_")
        figure.run([f"Dress_Hem{n}" for n in range(4)], "Dress_" + figure.parts["hips", 1],
                   (0, 0.95, 0.2), (0, 0.5, 0.3), 0.01)
        self.assertEqual(roots_of(self.set_up(figure.scene())), {"Dress_Hem0"})

    def test_a_knot_with_two_wings_is_not_offered_as_a_chain(self):
        figure = Person("mixamo", ["tail"])
        knot = figure.add("Knot", figure.parts["chest", 1], (0, 1.3, 0.15), 0.01)
        for name, x in (("KnotA", 0.05), ("KnotB", -0.05)):
            figure.add(name, knot, (x, 1.3, 0.16), 0.01)
        self.set_up(figure.scene())
        self.assertNotIn("Knot", self.said)

    def test_a_clip_s_file_with_only_a_face_is_pointed_to_its_character(self):
        figure = Person("mixamo", ["skirt"])
        figure.bones = {name: (parent, place, radius if name == figure.parts["head", 1] else 0)
                        for name, (parent, place, radius) in figure.bones.items()}
        self.assertEqual(roots_of(self.set_up(figure.scene())), set())
        self.assertIn("give this one to --clips-from", self.said)

    def test_a_gown_may_hang_on_a_control_at_the_feet(self):
        figure = Person("mixamo", [])
        figure.run([f"Dress{n}" for n in range(5)],
                   figure.add("Dress_Ctrl", figure.parts["hips", 1], (0, 0, 0)),
                   (0, 0.97, 0.15), (0, 0.05, 0.3), 0.01)
        self.assertEqual(roots_of(self.set_up(figure.scene())), {"Dress0"})

    def test_names_from_the_wild(self):
        figure = Person("mixamo", [])
        for name in ("ﾈｸﾀｲ", "腰ベルト", "EarRing", "Quiver"):
            figure.run([f"{name}{n}" for n in range(4)], figure.parts["chest", 1], (0, 1.4, -0.15),
                       (0, 1.1, -0.2), 0.01)
        self.assertEqual(roots_of(self.set_up(figure.scene())), {"ﾈｸﾀｲ0", "腰ベルト0", "EarRing0"})
        self.assertNotIn("ear,", self.said)

    def test_cloaks_buns_and_pendants(self):
        figure = Person("mixamo", [])
        chest, head = figure.parts["chest", 1], figure.parts["head", 1]
        figure.run(["後クローク1", "後クローク2"], chest, (0, 1.4, -0.15), (0, 1.2, -0.2), 0.01)
        figure.run(["top_bun.001", "top_bun.002"], head, (0, 1.7, -0.1), (0, 1.8, -0.2), 0.04)
        figure.run(["J_acce_00", "J_acce_01"], chest, (0, 1.4, 0.15), (0, 1.3, 0.16), 0.01)
        figure.run(["Acce_Badge", "Acce_Badge_end"], chest, (0.1, 1.4, 0.1), (0.1, 1.4, 0.2), 0.01)
        chains = self.set_up(figure.scene())["chains"]
        self.assertEqual({chain["root"]: chain["preset"] for chain in chains},
                         {"後クローク1": "skirt", "top_bun.001": "ears", "J_acce_00": "hair"})

    def test_what_is_short_on_a_head_swings_little(self):
        figure = Person("mixamo", [])
        for name, end in (("Ear", (0.1, 1.8, 0)), ("Bang", (0.13, 1.6, 0)),
                          ("Hair", (0.2, 1.4, 0))):
            figure.run([f"{name}{n}" for n in range(4)], figure.parts["head", 1], (0.1, 1.7, 0),
                       end, 0.01)
        chains = self.set_up(figure.scene())["chains"]
        self.assertEqual({chain["root"]: chain.get("limit_angle") for chain in chains},
                         {"Ear0": 15, "Bang0": 15, "Hair0": None})

    def test_a_loose_sleeve_meets_its_own_arm_and_a_fitted_one_stays_on_it(self):
        figure = Person("mixamo", [])
        for side, name in ((1, "LeftForeArmSleeve"), (-1, "joint")):
            figure.run([f"{name}{n}" for n in range(4)], figure.parts["elbow", side],
                       (side * 0.45, 1.41, 0) if side > 0 else (-0.55, 1.36, 0),
                       (side * 0.55, 1.1, 0), 0.01)
        figure.run(["LeftArmSleeve", "LeftElbowSleeve"], figure.parts["shoulder", 1],
                   (0.18, 1.41, 0), (0.45, 1.41, 0), 0.06)
        recipe = self.set_up(figure.scene())
        self.assertEqual(roots_of(recipe), {"LeftForeArmSleeve0", "joint0"})
        self.assertEqual(colliders_of(recipe["chains"][1], recipe), {"forearm_R", "hand_R"})

    def test_a_garment_s_bones_that_do_not_swing_get_a_rigid_chain(self):
        figure = Person("mixamo", [])
        with_outfit(figure, "Dress_")
        figure.add_tail()
        sleeve = figure.parts["shoulder", 1]
        for name, x in (("LeftArmSleeve", 0.18), ("LeftElbowSleeve", 0.45), ("Cuff", 0.7)):
            sleeve = figure.add(name, sleeve, (x, 1.41, 0), 0.06)
        figure.run(["Ribbon", "Ribbon_end"], "mixamorig:Tail2", (0, 0.95, -0.24), (0, 1, -0.24),
                   0.01)
        figure.run(["SwordStrap", "SwordStrap_end"], figure.parts["hand", -1], (-0.7, 1.4, 0),
                   (-0.7, 1.4, 0.01), 0.01)
        scene = figure.scene()
        scene.animate("wave", 1, 30, {(name, "rotation"): lambda t: turn((0, 0, 1), 80 * t * t)
                                      for name in (figure.parts["arm", 1], "LeftArmSleeve")})
        self.assertEqual(rigid_roots_of(self.set_up(scene)), {"LeftArmSleeve", "Ribbon"})
        said = support.flounce("bake", self.folder / "figure.glb", "--recipe",
                               self.folder / "recipe.json", "--set", "/bake/fps=30", "-q",
                               "--draft", "-o", self.folder / "baked.glb").stderr
        self.assertEqual(said, "")
        baked = Scene.read(self.folder / "baked.glb")
        for time in (0.5, 1):
            self.assertLess(math.dist(*(each.pose("wave", time)["Cuff"][0]
                                        for each in (scene, baked))), 1e-4)

    def test_knees_lead_a_skirt_that_a_thigh_could_slip_through(self):
        for count, is_led in ((4, True), (12, False)):
            figure = Person("unreal", [])
            for k in range(count):
                x, z = (wave((k + 0.5) * 2 * math.pi / count) for wave in (math.sin, math.cos))
                figure.run([f"skirt{k}_{n}" for n in range(3)], "pelvis",
                           (0.18 * x, 0.97, 0.18 * z), (0.3 * x, 0.6, 0.3 * z), 0.01)
            chains = self.set_up(figure.scene())["chains"]
            self.assertEqual([[item["bone"] for item in chain.get("sync", [])] for chain in chains],
                             [["calf_l"]] * 2 + [["calf_r"]] * 2 if is_led else [[]] * count)
            for chain, is_in_front in zip(chains, (True, False, False, True) if is_led else ()):
                forward, backward = (chain["sync"][0][way][2] for way in ("positive", "negative"))
                self.assertEqual((forward, backward), (1, 0) if is_in_front else (0, 1))

    def test_the_hips_of_an_mmd_model_are_its_lower_body(self):
        figure = Person("mmd", ["skirt"])
        bones = {"センター": (None, (0, 0.6, 0), 0), "下半身": ("センター", (0, 1.08, 0), 0.13)}
        for name, (parent, *rest) in list(figure.bones.items())[1:]:
            bones[name] = ("下半身" if parent == "センター" and name != "上半身" else parent, *rest)
        figure.bones = bones
        colliders = self.set_up(figure.scene())["colliders"]
        self.assertEqual([item["bone"] for item in colliders if item["name"] == "hips"], ["下半身"])

    def test_a_cape_is_linked_from_side_to_side(self):
        figure = Person("unreal", ["cape"])
        link, = self.set_up(figure.scene())["links"]
        self.assertFalse(link["ring"])
        self.assertEqual(link["chains"][1], figure.strands["cape"][0][0])

    def test_two_layers_make_two_rings_and_an_open_coat_none(self):
        figure = Person("mixamo", [])
        for name, reach, places in (("SkirtA", 0.25, range(8)), ("SkirtB", 0.3, range(8)),
                                    ("Coat", 0.35, range(2, 7))):
            for k in places:
                x, z = math.sin(k * math.pi / 4), math.cos(k * math.pi / 4)
                figure.run([f"{name}{k}_{n}" for n in range(3)], figure.parts["hips", 1],
                           (0.16 * x, 0.97, 0.16 * z), (reach * x, 0.6, reach * z), 0.01)
        links = self.set_up(figure.scene())["links"]
        self.assertCountEqual([(link["chains"], link["ring"]) for link in links], [
            ([f"SkirtA{k}_0" for k in range(8)], True),
            ([f"SkirtB{k}_0" for k in range(8)], True),
            ([f"Coat{k}_0" for k in range(2, 7)], False)])

    def test_nothing_starts_inside_a_collider_at_any_size_or_with_any_axes(self):
        for scale, skin in ((1, True), (0.01, True), (100, True), (1, False)):
            figure = Person("mixamo")
            scene = figure.scene(skin, scale, yaw=90, axes_seed=7)
            recipe = self.set_up(scene)
            self.assertEqual(roots_of(recipe), figure.roots())
            pose = scene.pose()
            colliders = {collider["name"]: collider for collider in recipe["colliders"]}
            strands = {names[0]: names for kind in figure.strands.values() for names in kind}
            for chain in recipe["chains"]:
                joints = [pose[name][0] for name in strands[chain["root"]]]
                points = [mix(a, b, step / 8) for a, b in zip(joints, joints[1:])
                          for step in range(9)]
                for name in colliders_of(chain, recipe):
                    least = min(clearance(colliders[name], pose, point) for point in points)
                    self.assertGreater(least, 0.3 * chain["radius"]["value"], (chain, name))

    def test_gravity_follows_the_size_of_a_character_in_the_wrong_units(self):
        for scale in (0.01, 1, 100):
            chains = self.set_up(Person("mixamo").scene(True, scale))["chains"]
            weighted = {chain["preset"]: chain["gravity"] for chain in chains if "gravity" in chain}
            self.assertEqual(set(weighted),
                             set() if scale == 1 else {"hair", "ponytail", "skirt", "cape"})
            self.assertEqual("gravity is scaled" in self.said, scale != 1)
            for gravity in weighted.values():
                self.assertAlmostEqual(gravity[1] / scale, -9.81, delta=1.5)

    def test_a_skirt_on_the_thighs_does_not_meet_the_hips(self):
        for habit, meets in (("vroid", False), ("mixamo", True)):
            recipe = self.set_up(Person(habit, ["skirt"]).scene())
            self.assertEqual({"hips" in colliders_of(chain, recipe) for chain in recipe["chains"]},
                             {meets})

    def test_capsules_have_the_girth_of_the_skin(self):
        figure = Person("unreal", ["skirt"])
        scene = figure.scene(axes_seed=3)
        shin, = [item for item in self.set_up(scene)["colliders"] if item["name"] == "shin_L"]
        self.assertEqual(shin["bone"], "calf_l")
        for height in (0.45, 0.3, 0.12):
            self.assertAlmostEqual(clearance(shin, scene.pose(), (0.14, height, 0.005)), 0,
                                   delta=0.004)

    def test_a_hub_is_passed_over_and_a_trinket_is_carried(self):
        figure = Person("mixamo", [])
        figure.add("Hair_Root", figure.parts["head", 1], (0, 1.6, 0))
        for x in (-0.1, 0.1):
            figure.run([f"lock{x}_{n}" for n in range(4)], "Hair_Root", (x, 1.65, -0.05),
                       (x, 1.3, -0.15), 0.02)
        figure.add("Bell", "lock0.1_1", (0.13, 1.53, -0.08))
        chains = self.set_up(figure.scene())["chains"]
        self.assertEqual({chain["root"] for chain in chains}, {"lock-0.1_0", "lock0.1_0"})
        self.assertEqual([chain["exclude"] for chain in chains], [["Bell"]] * 2)  # their entry's

    def test_words_inside_other_words_are_not_taken(self):
        figure = Person("mixamo", [])
        for name in ("Spear", "Detail", "Escape", "Chair", "Gear", "BowString"):
            figure.run([f"{name}{n}" for n in range(4)], figure.parts["hand", 1], (0.7, 1.4, 0),
                       (0.7, 1.4, 0.6), 0.02)
        self.assertEqual(roots_of(self.set_up(figure.scene())), set())

    def test_where_nothing_is_found_likely_roots_are_listed(self):
        rope = Skeleton()
        rope.run([f"link{n}" for n in range(5)], None, (0, 1, 0), (0, 0, 0), 0.02)
        self.set_up(rope.scene(), "--quiet")
        self.assertIn("Likely roots, for --chain BONE: link0.", self.said)
        self.assertEqual(roots_of(self.set_up(rope.scene(), "--chain", "link1")), {"link1"})

    def test_a_recipe_that_could_not_be_baked_is_not_written(self):
        model = Person("unreal", ["tail"]).scene().write(self.folder / "figure.glb")
        for bone, cause in (("tail_03", "already in the chain"), ("hed", 'did you mean "head"')):
            result = support.flounce("setup", model, "--chain", bone, status=1)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_the_demo_passes_the_quality_report_with_no_recipe(self):
        model = support.FIXTURES / "dancer.glb"
        skirt = [f"Skirt_{number:02}_0" for number in range(12)]
        recipe = self.set_up(model)
        self.assertEqual(roots_of(recipe), {"Hair_L_0", "Hair_R_0", "Tail_0", *skirt})
        self.assertEqual(sorted(recipe["links"][0]["chains"]), skirt)
        automatic, saved = self.folder / "automatic.glb", self.folder / "saved.glb"
        said = support.flounce("bake", model, "-o", automatic, *support.STRICT_ON_BONES).stderr
        self.assertIn("the set-up is automatic", said)
        support.flounce("bake", model, "-o", saved, "--recipe", self.folder / "recipe.json")
        self.assertEqual(automatic.read_bytes(), saved.read_bytes())

    def test_hair_that_meets_the_arms_does_not_shake(self):
        model = support.FIXTURES / "dancer.fbx"
        self.set_up(model)
        tight = ["--set", "/chains/hair/bend_limit=15"]
        for changes in ([], tight):
            support.flounce("bake", model, "--recipe", self.folder / "recipe.json", *changes,
                            "--clip", "Run", "--loop", "off", *support.STRICT_ON_BONES,
                            "-o", self.folder / "run.glb")

    @support.needs_assets
    def test_real_creatures_get_their_tails_and_ears_and_no_limb(self):
        for name, roots in {
            "glb/m2m_fox.glb": {"Ear_L", "Ear_R", "Tail_Base"},
            "glb/m2m_dragon.glb": {"tail_1"},
            "glb/khronos_fox.glb": {"b_Tail01_012"},
            "fbx/quaternius_rat.fbx": {"Tail1"},
            "fbx/quaternius_velociraptor.fbx": {"Tail1"},
            "glb/kaykit_mage.glb": set(),
            "fbx/quaternius_female_dress.fbx": set(),
            "fbx/maya_kenney_character_7700_binary.fbx": set(),
            "dae/thinmatrix_cowboy.dae": set(),
            "conformance/cesium_man.gltf": set(),
            "bvh/cmu_60_10_salsa.bvh": set(),
        }.items():
            with self.subTest(name):
                self.assertEqual(roots_of(self.set_up(support.ASSETS / name)), roots)

    @support.needs_assets
    def test_real_creatures_pass_the_quality_report_in_all_their_clips(self):
        for name in ("glb/m2m_fox.glb", "glb/m2m_dragon.glb", "glb/khronos_fox.glb",
                     "fbx/quaternius_rat.fbx", "fbx/quaternius_velociraptor.fbx"):
            with self.subTest(name):
                support.flounce("bake", support.ASSETS / name, "-o", self.folder / "baked.glb",
                                *support.STRICT_ON_BONES)
