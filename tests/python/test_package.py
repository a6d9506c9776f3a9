"""Uses the package as a script would, and compares with the command line."""
import array
import gc
import json
import logging
import math
import pickle
import unittest

import support
from package import DANCER, RECIPE, flounce, hanging_chain

CHAIN = {"chains": [{"root": "bone0"}]}
FALLING = {"effects": [{"type": "spheres", "count": 10, "speed": 0, "position": [0, 5, 0]}]}


def raw_pixels(path, kind):
    output = path.with_suffix(".raw")
    support.run("ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", kind, "-y", output)
    return output.read_bytes()


class Files(support.Case):
    @classmethod
    def setUpClass(cls):
        cls.dancer = flounce.load(DANCER)

    def test_a_bake_has_the_bytes_and_the_report_of_the_command(self):
        support.flounce("bake", DANCER, "--recipe", RECIPE, "--clip", "Run", "-o",
                        self.folder / "theirs.glb", "--report", self.folder / "report.json")
        baked = flounce.bake(self.dancer, RECIPE, "Run", report=True)
        baked.write(self.folder / "ours.glb")
        self.assertEqual((self.folder / "ours.glb").read_bytes(),
                         (self.folder / "theirs.glb").read_bytes())
        self.assertEqual(baked.report(), json.loads((self.folder / "report.json").read_text()))
        self.assertIs(baked["Run"], baked[0])

    def test_setup_gives_the_recipe_of_the_command(self):
        recipe = flounce.setup(self.dancer)
        self.assertEqual(recipe.to_dict(), json.loads(support.flounce("setup", DANCER).stdout))
        self.assertIn("Tail_0", recipe.explanation)
        recipe.save(self.folder / "new" / "recipe.json")
        self.assertEqual(flounce.Recipe(self.folder / "new" / "recipe.json").to_json(),
                         recipe.to_json())

    def test_a_retargeted_clip_moves_the_same_bones(self):
        clip = flounce.retarget(flounce.load(DANCER), self.dancer, "Run", name="Jog")
        rig, foot = self.dancer.rig, self.dancer.rig.find("LowerLeg_L")
        ours, theirs = (rig.matrices(played.sample(0.2)).tolist()[foot][3]
                        for played in (clip, self.dancer.clip("Run")))
        self.assertEqual(clip.name, "Jog")
        for axis in range(3):
            self.assertAlmostEqual(ours[axis], theirs[axis], 4)

    def test_a_bone_map_can_be_found_edited_and_given_back(self):
        bone_map = flounce.find_bone_map(self.dancer, self.dancer)
        self.assertEqual(bone_map["clip"]["leftLowerLeg"], "LowerLeg_L")
        bone_map["bones"] = {"Head": None}
        head = self.dancer.rig.find("Head")
        for given, is_keyed in ((None, True), (bone_map, False),
                                (self.write_json("map.json", bone_map), False)):
            clip = flounce.retarget(self.dancer, self.dancer, "Run", bone_map=given,
                                    root_motion="hips")
            self.assertEqual(any(track.bone == head for track in clip.tracks), is_keyed)

    def test_an_asset_made_of_the_arrays_of_another_deforms_alike(self):
        meshes = [mesh._replace(material=-1) for mesh in self.dancer.meshes]
        clip = flounce.Clip(self.dancer.rig, self.dancer.clip("Run").tracks)
        copy = flounce.Asset(self.dancer.rig, meshes=meshes, clips=[clip])
        moved, rest = copy.deform(0, clip, 0.3).tolist(), copy.deform(0).tolist()
        original = self.dancer.deform(0, "Run", 0.3).tolist()
        # Weights are normalised again, which may round them.
        self.assertLess(max(map(math.dist, moved, original)), 1e-6)
        self.assertGreater(max(map(math.dist, moved, rest)), 0.1)

    @support.needs_program("ffmpeg")
    def test_a_preview_has_the_pixels_of_the_command(self):
        support.flounce("preview", DANCER, "--recipe", RECIPE, "--clip", "Run", "--time", 0.25,
                        "--size", "96x64", "--debug", "-o", self.folder / "theirs.png")
        preview = flounce.Preview(self.dancer, RECIPE, "Run")
        preview.draw(0.25, (96, 64), debug=True).save(self.folder / "ours.png")
        self.assertEqual(raw_pixels(self.folder / "ours.png", "rgba"),
                         raw_pixels(self.folder / "theirs.png", "rgba"))

        normals = preview.draw(0.25, (96, 64), plane="normal")
        normals.save(self.folder / "normal.exr")
        planes = memoryview(raw_pixels(self.folder / "normal.exr", "gbrpf32le")).cast("f")
        self.assertEqual(planes[:96 * 64], normals.pixels.cast("B").cast("f")[1::3])

    def test_a_cache_has_the_bytes_of_the_command(self):
        recipe = self.write_json("falling.json", FALLING)
        support.flounce("particles", "--recipe", recipe, "--seconds", 0.2, "-o",
                        self.folder / "theirs" / "cache.usda")
        particles = flounce.Particles(recipe)
        particles.write(self.folder / "cache.usda", seconds=0.2)
        self.assertEqual((self.folder / "cache.usda").read_bytes(),
                         (self.folder / "theirs" / "cache.usda").read_bytes())
        particles.write(self.folder / "textures" / "cache.exr", seconds=0.2)
        self.assertTrue(list(self.folder.glob("textures/*.exr")))


class Live(unittest.TestCase):
    def swing(self, solver, pose, frames=10):
        for frame in range(frames):
            pose[:] = solver.rig.rest_pose()
            pose[0].translation[0] = frame * 0.02
            solver.step(pose, 1 / 60)

    def test_steps_give_the_keys_of_a_bake(self):
        rig = hanging_chain()
        clip = flounce.Clip(rig, [flounce.Track(0, flounce.Channel.TRANSLATION, [0, 0.5],
                                                [(0, 0, 0), (0.5, 0, 0)])])
        baked = flounce.bake(clip, {**CHAIN, "bake": {"fps": 60, "loop": "off"}})[0]
        solver = flounce.Solver(rig, CHAIN)
        for frame in range(20):
            pose = clip.sample(frame / 60)
            solver.step(pose, 1 / 60 if frame else 0)
        track = next(track for track in baked.simulated.tracks if track.bone == 2)
        self.assertEqual(pose[2].rotation[:], track.values.tolist()[19])
        self.assertLess(pose[2].rotation[3], 1)

    def test_a_saved_state_goes_on_alike_in_a_crowd(self):
        rig = hanging_chain()
        first, *crowd = (flounce.Solver(rig, CHAIN) for _ in range(3))
        self.swing(first, rig.rest_pose())
        for solver in crowd:
            solver.load_state(first.save_state())
        poses = [rig.rest_pose() for _ in range(3)]
        first.step(poses[0], 1 / 60)
        flounce.step_many(crowd, poses[1:], 1 / 60)
        self.assertEqual(len({bytes(pose) for pose in poses}), 1)
        self.assertNotEqual(bytes(poses[0]), bytes(rig.rest_pose()))

    def test_a_frame_carries_colliders_and_the_component(self):
        rig = hanging_chain()
        solver, pose = flounce.Solver(rig, CHAIN), rig.rest_pose()
        ball = flounce.Collider(flounce.Shape.SPHERE, (10.02, -0.5, 0), radius=0.1)
        frame = flounce.Frame(1, colliders=[ball], component=flounce.Transform((10, 0, 0)))
        solver.settle(pose, frame)
        solver.step(pose, frame)
        self.assertLess(rig.matrices(pose)[5, 3, 0], -0.03)
        shapes = solver.debug_shapes(rig.rest_pose(), pose)
        self.assertEqual(sum(shape.kind == flounce.DebugKind.BONE for shape in shapes), 5)

    def test_particles_fall_half_g_t_squared_live_and_by_seeking(self):
        sought, stepped = flounce.Particles(FALLING), flounce.Particles(FALLING)
        sought.seek(0.5)
        for frame in range(31):
            stepped.step(None, 1 / 60 if frame else 0)
        for effect in (sought.effects[0], stepped.effects[0]):
            self.assertEqual(effect["position"].shape, (10, 3))
            self.assertAlmostEqual(effect["position"][3, 1], 5 - 9.81 / 8, 3)
            self.assertEqual(effect["id"].tolist(), list(range(10)))
        sought.reset()
        self.assertEqual(len(sought.effects[0]["position"]), 0)


class Arrays(unittest.TestCase):
    def test_a_step_writes_into_the_callers_own_array(self):
        rig = hanging_chain()
        solver = flounce.Solver(rig, CHAIN)
        pose = array.array("f", bytes(rig.rest_pose()))
        solver.step(pose, 0)
        pose[0] = 0.05
        solver.step(pose, 1 / 60)
        self.assertLess(pose[6], 1)

    def test_read_only_arrays_can_be_read_but_not_stepped(self):
        rig = hanging_chain()
        pose = memoryview(bytes(rig.rest_pose())).cast("f")
        self.assertAlmostEqual(rig.matrices(pose)[5, 3, 1], -0.5, 6)
        with self.assertRaisesRegex(ValueError, "writable"):
            flounce.Solver(rig, CHAIN).step(pose, 0)

    def test_wrong_arrays_are_refused(self):
        solver = flounce.Solver(hanging_chain(), CHAIN)
        for pose, kind, text in (
                (array.array("f", [0] * 59), ValueError, "59 numbers, and must hold 60"),
                (array.array("d", [0] * 60), TypeError, "float32, not float64"),
                (memoryview(array.array("f", [0] * 120))[::2], ValueError, "contiguous"),
                ([0.0] * 60, TypeError, "not list")):
            with self.assertRaisesRegex(kind, text):
                solver.step(pose, 0)
        with self.assertRaisesRegex(ValueError, "`uvs` holds 2 numbers, and must hold 6"):
            flounce.Asset(solver.rig, meshes=[flounce.Mesh([0] * 9, [0, 1, 2], uvs=[0, 0])])

    def test_an_effect_with_none_alive_keeps_its_columns(self):
        effect = flounce.Particles({"effects": [{"type": "confetti"}]}).effects[0]
        self.assertEqual([effect[name].shape for name in ("position", "id")], [(0, 3), (0,)])
        self.assertEqual(effect["position"].tolist(), [])

    def test_a_recipe_takes_a_scalar_of_numpy_as_what_it_holds(self):
        class Truth:
            def tolist(self):
                return False

        recipe = flounce.Recipe({"effects": [{"type": "confetti", "collide": Truth()}]})
        self.assertIs(recipe.get("/effects/0/collide"), False)

    def test_a_view_keeps_its_asset_alive(self):
        view = flounce.load(DANCER).meshes[0].positions
        before = view.tobytes()
        gc.collect()
        flounce.load(support.FIXTURES / "dancer.fbx")
        self.assertEqual(view.tobytes(), before)
        self.assertTrue(view.readonly)


class Errors(unittest.TestCase):
    def test_an_exception_carries_the_message_and_the_setting(self):
        with self.assertRaisesRegex(flounce.RecipeError, 'did you mean "bone0"') as caught:
            flounce.Solver(hanging_chain(), {"chains": [{"root": "bnoe0"}]})
        sent = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((sent.path, str(sent)), ("/chains/0/root", str(caught.exception)))

    def test_a_missing_file_is_named(self):
        with self.assertRaisesRegex(flounce.Error, "absent.glb") as caught:
            flounce.load("absent.glb")
        self.assertEqual(caught.exception.status, flounce.Status.IO)

    def test_an_edit_leaves_the_recipe_as_it_was(self):
        recipe = flounce.Recipe(CHAIN)
        edited = recipe.edit({"/chains/*/damping": 0.25, "/chains/0/root": "12"})
        self.assertEqual(edited.to_dict()["chains"], [{"root": "12", "damping": 0.25}])
        self.assertEqual(edited.edit({"/chains/0/damping": None}).get("/chains/0/damping"), 0.1)
        self.assertEqual(recipe.to_dict()["chains"], CHAIN["chains"])

    def test_warnings_go_to_the_logger(self):
        with self.assertLogs("flounce", logging.WARNING) as logs:
            flounce.Solver(hanging_chain(), {"chains": [{"root": "bone5"}]})
        self.assertIn("bone5", logs.output[0])


class Progress(unittest.TestCase):
    def bake(self, progress):
        return flounce.bake(flounce.Clip(hanging_chain(), [], duration=60), CHAIN,
                            progress=progress)

    def test_fractions_rise(self):
        fractions = []
        self.bake(lambda stage, fraction: fractions.append(fraction))
        self.assertGreater(len(fractions), 2)
        self.assertEqual(fractions, sorted(fractions))

    def test_true_cancels(self):
        with self.assertRaises(flounce.Cancelled):
            self.bake(lambda stage, fraction: True)

    def test_an_exception_in_the_callback_reaches_the_caller(self):
        with self.assertRaises(ZeroDivisionError):
            self.bake(lambda stage, fraction: 1 / 0)
