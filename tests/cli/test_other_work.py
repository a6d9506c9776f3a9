"""A command replaces its own earlier output, and nothing else unless it is told to."""
import json
import re
import shutil

from cli.writers import MODEL, PARTICLES, PREVIEW, WRITERS, Project, forced
from importer.other_formats import textured_dae
from support import FIXTURES, ROOT, needs_program, run

DANCER = FIXTURES / "dancer.glb"
OTHERWISE = " --set /chains/0/damping=0.5 --set /effects/0/count=5"


def released_outputs(line):
    """The folder of what one of WRITERS wrote with Flounce 1.0.0."""
    words = [line.split()[0], *re.findall(r"-o out/a(\S*)", line), *re.findall("maps|field", line)]
    return ROOT / "tests/compatibility/outputs_1" / re.sub(r"\W+", "_", " ".join(words).replace(
        "##", " frames"))


class Guarded(Project):
    def assert_refused(self, line, advice="--force"):
        before = self.files()
        result = self.flounce(line, status=None)
        self.assertIn(result.returncode, (1, 2), line)
        self.assertIn(advice, result.stderr)
        self.assertEqual(self.files(), before, line)

    def names(self, folder="out"):
        return sorted(path.name for path in (self.folder / folder).iterdir())


class Replacing(Guarded):
    def test_each_command_replaces_its_own_output_and_that_of_the_release(self):
        for line in WRITERS:
            if line.startswith("setup"):
                continue
            with self.subTest(line):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                shutil.copytree(released_outputs(line), self.folder / "out")
                self.flounce(line)
                self.flounce(line + OTHERWISE)
                replaced = self.files("out")
                shutil.rmtree(self.folder / "out")
                self.flounce(line + OTHERWISE)
                for path, contents in self.files("out").items():
                    if "report" not in path.parent.parts:  # A batch's report holds timings.
                        self.assertTrue(replaced[path] == contents, path.name)

    def test_every_file_of_every_command_is_spared_if_it_holds_something_else(self):
        for line in WRITERS:
            if line.startswith("batch"):
                continue
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.flounce(line)
            own = self.files("out")
            for path, contents in own.items():
                with self.subTest(line=line, file=path.name):
                    path.write_bytes(b"a day's work")
                    self.assert_refused(line + OTHERWISE * (not line.startswith("setup")))
                    path.write_bytes(contents)
            for path in own:
                path.write_bytes(b"a day's work")
            self.flounce(forced(line))
            self.assertEqual({path: path.read_bytes() for path in own}, own)

    def test_a_character_that_is_not_a_bake_is_spared(self):
        shutil.copy(DANCER, self.folder / "other.glb")
        shutil.copy(self.folder / "model.fbx", self.folder / "copy.fbx")
        self.assert_refused(f"bake {MODEL} -o other.glb")
        self.assert_refused(f"bake {MODEL} -o copy.fbx")
        self.assert_refused(f"{PARTICLES} other.glb")

    def test_a_bake_that_changes_nothing_may_be_repeated(self):
        line = f"bake {MODEL} --set /chains/0/weight=0 -o same.fbx"
        self.flounce(line)
        first = self.files()
        self.flounce(line)
        self.assertEqual(self.files(), first)

    def test_one_command_spares_the_output_of_another(self):
        self.flounce(f"bake {MODEL} -o baked.glb --report report.json")
        self.flounce(f"{PREVIEW} shot.exr --time 0")
        self.flounce("setup model.fbx --chain Tail -o made.json")
        self.assert_refused(f"{PARTICLES} baked.glb")
        self.assert_refused(f"{PARTICLES} shot.exr")
        self.assert_refused(f"bake {MODEL} -o new.glb --report baked.glb")
        self.assert_refused(f"bake {MODEL} -o new.glb --report made.json")
        self.assert_refused("setup model.fbx --chain Tail -o report.json")

    def test_a_cache_with_no_particle_born_is_replaced(self):
        line = f"{PARTICLES} fx.glb --set /effects/*/start=5"
        self.assertIn("only 0 of", self.flounce(line).stderr)
        self.flounce(line)

    def test_an_edited_shader_is_spared(self):
        self.flounce(f"{PARTICLES} fx.exr")
        with open(self.folder / "fx.vat.frag", "a") as shader:
            shader.write("// warmer\n")
        self.assert_refused(f"{PARTICLES} fx.exr")

    @needs_program("convert")
    @needs_program("ffmpeg")
    def test_a_preview_that_another_program_saved_is_spared(self):
        ffmpeg = ["ffmpeg", "-loglevel", "error", "-i"]
        for end, program in ((".png", ["convert"]), (".png", ffmpeg), (".gif", ["convert"]),
                             (".gif", ffmpeg), (".exr", ffmpeg), (".mp4", ffmpeg)):
            with self.subTest(end=end, program=program[0]):
                self.flounce(f"preview {MODEL} --size 16x16 -o ours{end}")
                (self.folder / f"theirs{end}").unlink(missing_ok=True)
                run(*program, f"ours{end}", f"theirs{end}", cwd=self.folder)
                self.assert_refused(f"preview {MODEL} --size 16x16 -o theirs{end}")


class Recipes(Guarded):
    SETUP = "setup model.fbx --chain Tail -o hero.json"

    def setUp(self):
        super().setUp()
        self.flounce(self.SETUP)
        self.recipe = self.folder / "hero.json"
        self.text = self.recipe.read_text()

    def test_an_untouched_recipe_is_replaced_whatever_its_line_endings(self):
        self.flounce(self.SETUP + " --set /chains/0/damping=0.123")
        self.recipe.write_bytes(self.recipe.read_bytes().replace(b"\n", b"\r\n"))
        self.flounce(self.SETUP)
        self.assertEqual(self.recipe.read_text(), self.text)

    def test_the_same_settings_need_no_checksum(self):
        self.recipe.write_text(self.flounce(self.SETUP.partition(" -o")[0]).stdout)
        self.assertNotIn("checksum", self.recipe.read_text())
        self.flounce(self.SETUP)
        self.assertEqual(self.recipe.read_text(), self.text)

    def test_any_edit_is_spared(self):
        tuned = json.loads(self.text)
        tuned["chains"][0]["damping"] = 0.123
        for text in (json.dumps(tuned), "// ask about the tail\n" + self.text, self.text[:-3],
                     json.dumps({**json.loads(self.text), "note": "approved"})):
            with self.subTest(text):
                self.recipe.write_text(text)
                self.assert_refused(self.SETUP)
                self.assert_refused(f"bake {MODEL} -o a.glb --report hero.json")
                self.flounce(forced(self.SETUP))
                self.assertEqual(self.recipe.read_text(), self.text)


class Inputs(Guarded):
    """The pictures are previews, so that only their being inputs protects them."""

    def picture(self, name):
        self.flounce(f"preview {MODEL} --size 4x4 -o {name}")

    def assert_spared(self, line):
        self.assert_refused(line, "would overwrite")
        self.assert_refused(forced(line), "would overwrite")

    def test_a_texture_is_spared_as_a_still_and_as_a_frame(self):
        self.picture("maps/SKIN_01.png")
        (self.folder / "c.dae").write_text(textured_dae("C:\\art\\maps\\skin_01.png"))
        self.assert_spared("preview c.dae --size 4x4 -o maps/SKIN_01.png")
        self.assert_spared("preview c.dae --size 4x4 --fps 2 -o maps/SKIN_##.png")

    def test_a_texture_that_is_not_drawn_is_spared(self):
        self.picture("gloss.png")
        (self.folder / "c.dae").write_text(
            textured_dae("gloss.png").replace("diffuse", "specular").replace("lambert", "phong"))
        self.assert_spared("preview c.dae --size 4x4 -o gloss.png")

    def test_a_preview_does_not_become_a_missing_texture(self):
        (self.folder / "c.dae").write_text(textured_dae("c.png"))
        self.assert_refused("preview c.dae --size 4x4 -o c.png", "looks for a file here")

    def test_a_mask_is_spared_in_any_encoding_and_for_any_clip(self):
        self.picture("マスク.png")
        field = {"type": "blend", "layers": [{"type": "texture", "file": "マスク.png"}]}
        recipe = {"effects": [{"type": "dissolve", "count": 3}],
                  "clips": [{"name": "Other", "set": {"/effects/0/field": field}}]}
        (self.folder / "wide.json").write_text(json.dumps(recipe, ensure_ascii=False), "utf-16")
        self.assert_spared("preview model.fbx --recipe wide.json --size 4x4 -o マスク.png")

    def test_a_texture_is_not_removed_as_a_later_frame(self):
        self.picture("skin_50.png")
        (self.folder / "c.dae").write_text(textured_dae("skin_50.png"))
        texture = (self.folder / "skin_50.png").read_bytes()
        result = self.flounce("preview c.dae --size 4x4 --fps 1 -o skin_##.png", status=1)
        self.assertIn("skin_50.png", result.stderr)
        self.assertEqual((self.folder / "skin_50.png").read_bytes(), texture)


class Sequences(Guarded):
    KINDS = [(f"preview {MODEL} --size 8x8 --fps 10 -o out/a_##.png", [".png"]),
             (f"preview {MODEL} --size 8x8 --fps 10 -o out/a_##.exr", [".exr"]),
             (f"particles {MODEL} --fps 10 -o out/a_##.ply", [".ply"]),
             (f"particles {MODEL} --fps 10 --maps --side 2 -o out/a_##.exr",
              [".edge.exr", ".normal.exr", ".position.exr"])]

    def test_a_shorter_run_leaves_only_its_own_frames(self):
        for line, endings in self.KINDS:
            with self.subTest(line):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.flounce(line + " --seconds 0.6")
                (self.folder / f"out/a_04{endings[0]}").unlink()
                self.flounce(line + " --seconds 0.2")
                self.assertEqual(self.names(), [f"a_0{frame}{ending}" for frame in range(3)
                                                for ending in endings])

    def test_files_that_are_not_its_frames_stay(self):
        for line, (ending, *_) in self.KINDS:
            with self.subTest(line):
                shutil.rmtree(self.folder / "out", ignore_errors=True)
                self.flounce(line + " --seconds 0.6")
                out = self.folder / "out"
                (out / f"a_05{ending}").write_text("painted over")
                (out / f"a_09{ending}").symlink_to(f"a_00{ending}")
                # The last is frame 0 of "a_2##".
                others = [f"{stem}{ending}" for stem in ("a_7", "a_007", "b_07", "a_07b", "a_200")]
                for name in others:
                    shutil.copy(out / f"a_00{ending}", out / name)
                self.assertIn("did not write number 5",
                              self.flounce(line + " --seconds 0.1").stderr)
                self.assertCountEqual(
                    [name for name in self.names() if name.endswith(ending)],
                    [*others, *(f"a_0{frame}{ending}" for frame in (0, 1, 5, 9))])

    def test_numbers_that_outgrew_the_marks_go_too(self):
        line = f"particles {MODEL} --fps 10 -o out/a#.ply --seconds "
        self.flounce(line + "1.2")
        self.flounce(line + "0.1")
        self.assertEqual(self.names(), ["a0.ply", "a1.ply"])
