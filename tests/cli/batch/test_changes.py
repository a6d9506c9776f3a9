"""A batch notices every change to what a job read or wrote, and loses no one's work."""
import json
import os
import shutil
import subprocess
import time

from cli.batch.library import Library
from importer.other_formats import textured_dae
from support import FIXTURES, FLOUNCE, ROOT, flounce

PICTURES = [ROOT / "docs/images" / name for name in ("speed.png", "sheet.png")]
CONFETTI = {"/effects": [{"type": "confetti", "count": 3}]}


class Changes(Library):
    def assert_runs(self, baked, unchanged, *words):
        self.assertIn(f"{baked} baked, {unchanged} unchanged, 0 failed", self.batch(*words).stderr)

    def outputs(self):
        return {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()}

    def run_and_save(self, path, contents):
        """Saves an input while the second job waits for its clip, which comes through a pipe."""
        clip = self.clips[1].read_bytes()
        self.clips[1].unlink()
        os.mkfifo(self.clips[1])
        self.describe(clips_from=[f"clips/{each.name}" for each in self.clips])
        pipe = os.open(self.clips[1], os.O_RDWR)
        with subprocess.Popen([FLOUNCE, "batch", self.manifest, "-j1", "-q"]) as process:
            with open(pipe, "wb") as writer:
                # Nothing tells a writer that the reader has come, but its descriptors show it.
                while process.poll() is None and not self.has_open(process, self.clips[1]):
                    time.sleep(0.002)
                path.write_bytes(contents)
                writer.write(clip)
        self.assertEqual(process.returncode, 0)
        self.clips[1].unlink()
        self.clips[1].write_bytes(clip)

    @staticmethod
    def has_open(process, path):
        folder = f"/proc/{process.pid}/fd"
        return any(os.path.realpath(f"{folder}/{name}") == str(path.resolve())
                   for name in os.listdir(folder))

    def assert_next_run_catches_up(self):
        stale = self.outputs()
        self.assert_runs(5, 0)
        caught_up = self.outputs()
        self.assertFalse(set(stale.values()) & set(caught_up.values()))
        self.assert_runs(5, 0, "--force")
        self.assertEqual(self.outputs(), caught_up)

    def test_a_recipe_saved_during_a_run_is_noticed_by_the_next(self):
        self.run_and_save(self.folder / "tail.json", b'{"chains": [{"root": "Tail_1"}]}')
        self.assert_next_run_catches_up()

    def test_a_model_saved_during_a_run_is_noticed_by_the_next(self):
        model = self.folder / "dancer.glb"
        self.run_and_save(model, model.read_bytes().replace(b'"Tail_2"', b'"Tail_X"'))
        self.assert_next_run_catches_up()

    def test_a_deleted_frame_or_side_file_is_made_again(self):
        self.describe(clips_from="clips/clip_0000.glb", set=CONFETTI, particles="out/fx.exr",
                      preview="out/##.png", preview_options=["--size", "8x8", "--fps", "6"])
        self.assert_runs(1, 0)
        whole = self.outputs()
        for name in ("02.png", "fx.vat.frag", "fx.color.exr"):
            self.assert_runs(0, 1)
            (self.folder / "out" / name).unlink()
            self.assert_runs(1, 0)
            self.assertEqual(self.outputs(), whole)

    def test_a_shorter_sequence_is_complete_without_its_old_frames(self):
        for seconds in ("0.3", "0.1"):
            self.describe(clips_from="clips/clip_0000.glb", set=CONFETTI, particles="out/##.ply",
                          particles_options=["--seconds", seconds, "--fps", "10"])
            self.assert_runs(1, 0)
        self.assertCountEqual(self.outputs(), ["00.ply", "01.ply", "clip_0000.glb"])
        self.assert_runs(0, 1)

    def test_a_mask_that_a_utf_16_recipe_names_is_an_input(self):
        field = {"type": "texture", "file": "マスク 100%.png"}
        recipe = {"chains": [{"root": "Tail_0"}],
                  "effects": [{"type": "dissolve", "count": 9, "field": field}]}
        (self.folder / "tail.json").write_text(json.dumps(recipe, ensure_ascii=False), "utf-16")
        self.describe(clips_from="clips/clip_0000.glb", particles="out/fx.usda")
        for picture in PICTURES:
            shutil.copy(picture, self.folder / field["file"])
            self.assert_runs(1, 0)
            self.assert_runs(0, 1)

    def test_a_texture_that_appears_in_any_case_or_changes_is_noticed(self):
        (self.folder / "c.dae").write_text(textured_dae("maps/skin.png"))
        self.describe(model="c.dae", clips_from=None, recipe=None, chains=["#1"])
        (self.folder / "Maps").mkdir()
        self.assert_runs(1, 0)
        for picture in PICTURES:
            self.assert_runs(0, 1)
            shutil.copy(picture, self.folder / "Maps/SKIN.png")
            self.assert_runs(1, 0)
        self.assert_runs(0, 1)

    def test_a_copy_of_the_project_looks_at_its_own_files(self):
        self.batch()
        copy = self.folder / "copy"
        shutil.copytree(self.folder, copy, ignore=shutil.ignore_patterns("copy"))
        self.manifest = copy / "all.json"
        self.assert_runs(0, 5)
        (copy / "tail.json").write_text('{"chains": [{"root": "Tail_1"}]}')
        self.assert_runs(5, 0)

    def test_other_work_in_an_output_takes_overwrite_and_not_force(self):
        self.describe(preview="out/{name}.png", preview_options=["--size", "8x8"])
        self.batch()
        whole = self.outputs()
        shutil.copy(FIXTURES / "dancer.glb", self.folder / "out/clip_0001.glb")
        shutil.copy(PICTURES[0], self.folder / "out/clip_0002.png")
        edited = self.outputs()
        for words in ([], ["--force"]):
            told = self.batch(*words, status=1).stderr
            self.assertIn("2 failed", told)
            self.assertEqual(told.count("--overwrite"), 2)
            self.assertEqual(self.outputs(), edited)
        self.assert_runs(2, 3, "--overwrite")
        self.assertEqual(self.outputs(), whole)

    def test_a_page_or_report_that_no_batch_wrote_is_spared(self):
        self.describe(report=".")
        for name in ("index.html", "report.json"):
            (self.folder / name).write_text("{}")
            self.assertIn(name, self.batch("--force", status=1).stderr)
            self.assertEqual((self.folder / name).read_text(), "{}")
            self.batch("--overwrite")

    def test_a_mistyped_option_for_previews_is_refused_before_any_job(self):
        self.describe(preview="out/{name}.png", preview_options=["--sise", "8x8"])
        result = flounce("batch", self.manifest, status=1)
        self.assertIn("--sise is not an option; did you mean --size?", result.stderr)
        self.assertFalse((self.folder / "out").exists())
