"""What a batch makes, skips and survives."""
import os
import shutil
import subprocess
import time
from html.parser import HTMLParser
from urllib.parse import unquote

from bake.clip_files import editable, write_clip_files
from cli.batch.library import Library
from support import ASSETS, FLOUNCE, ROOT, flounce, needs_assets, run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.headings = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [unquote(value) for key, value in attrs if key in ("href", "src")]

    def handle_data(self, data):
        if self.tags[-1:] == ["h2"] and data.strip():
            self.headings.append(data)


class Batch(Library):
    def assert_runs(self, baked, unchanged, *words):
        self.assertIn(f"{baked} baked, {unchanged} unchanged, 0 failed", self.batch(*words).stderr)

    def rename_clip(self, path, name):
        clip = editable(path)
        clip.json["animations"][0]["name"] = name
        clip.save(path)

    def test_each_output_is_what_bake_writes_and_its_command_repeats_it(self):
        self.describe(fps=24, set={"/chains/0/damping": 0.3},
                      overrides=[{"name": "*_0001", "set": {"/bake/fps": 60}}])
        self.batch()
        self.assertEqual([job["clips"][0]["fps"] for job in self.jobs()], [24, 60, 24, 24, 24])
        made = [(self.folder / job["output"]).read_bytes() for job in self.jobs()]
        flounce("bake", "dancer.glb", "--recipe", "tail.json", "--fps", "24", "-o", "one.glb",
                "--clips-from", "clips/clip_0000.glb", "--set", "/chains/0/damping=0.3",
                cwd=self.folder)
        self.assertEqual((self.folder / "one.glb").read_bytes(), made[0])
        shutil.rmtree(self.folder / "out")
        run("sh", "-c", self.jobs()[1]["command"], cwd=self.folder,
            env={**os.environ, "PATH": f"{FLOUNCE.parent}:{os.environ['PATH']}"})
        self.assertEqual((self.folder / "out/clip_0001.glb").read_bytes(), made[1])

    def test_only_jobs_whose_contents_changed_run_again(self):
        self.assert_runs(5, 0)
        os.utime(self.clips[0], (1, 1))
        self.assert_runs(0, 5)
        self.rename_clip(self.clips[1], "Other")
        (self.folder / "out/clip_0002.glb").unlink()
        cut_off = self.folder / "out/clip_0003.glb"
        cut_off.write_bytes(cut_off.read_bytes()[:-100])
        self.assertEqual(self.batch("--dry-run").stdout.count("flounce bake"), 3)
        self.assert_runs(3, 2)
        self.write_json("tail.json", {"chains": [{"root": "Tail_1"}]})
        self.assert_runs(5, 0)
        self.assert_runs(5, 0, "--set", "/chains/0/damping=0.2")
        self.assert_runs(5, 0, "--set", "/chains/0/damping=0.2", "--force")

    def test_buffer_beside_a_gltf_counts_as_an_input(self):
        clip = editable(self.clips[0])
        clip.json["buffers"][0]["uri"] = "the%20keys.bin"
        self.write_json("clips/apart.gltf", clip.json)
        (self.folder / "clips/the keys.bin").write_bytes(clip.data)
        self.describe(clips_from="clips/*.gltf")
        self.assert_runs(1, 0)
        self.assert_runs(0, 1)
        (self.folder / "clips/the keys.bin").write_bytes(editable(self.clips[4]).data)
        self.assert_runs(1, 0)

    @needs_assets
    def test_texture_beside_a_collada_file_counts_as_an_input(self):
        shutil.copy(ASSETS / "dae/thinmatrix_cowboy.dae", self.folder / "cowboy.DAE")
        self.describe(model="cowboy.DAE", clips_from=None, recipe=None, chains=["Neck"])
        self.assert_runs(1, 0)
        for picture in ("speed.png", "sheet.png"):
            self.assert_runs(0, 1)
            shutil.copy(ROOT / "docs/images" / picture, self.folder / "character Texture.png")
            self.assert_runs(1, 0)

    def test_failure_does_not_stop_the_rest_and_is_listed_first(self):
        sound = self.clips[2].read_bytes()
        self.clips[2].write_bytes(sound[:1000])
        self.assertIn("clips/clip_0002.glb", self.batch(status=1).stderr)
        self.assertEqual(len(list((self.folder / "out").iterdir())), 4)
        self.assertEqual([bool(job["error"]) for job in self.jobs()],
                         [False, False, True, False, False])
        self.assertEqual(Page(self.report / "index.html").headings[0], "out/clip_0002.glb")
        self.clips[2].write_bytes(sound)
        self.assert_runs(1, 4)

    def test_killed_run_resumes(self):
        write_clip_files(self.folder / "clips", 20, seconds=0.5)
        with subprocess.Popen([FLOUNCE, "batch", self.manifest, "-j", "1", "--quiet"]) as process:
            while process.poll() is None and not list(self.report.glob("jobs/*.json")):
                time.sleep(0.002)
            process.kill()
        finished = len(list(self.report.glob("jobs/*.json")))
        self.assertGreater(finished, 0)
        self.assert_runs(20 - finished, finished)
        resumed = self.take_results()
        self.batch()
        self.assertEqual(resumed, self.take_results())

    def test_shards_and_a_merge_give_the_bytes_of_one_run(self):
        self.describe(sheets="all")
        self.batch("--jobs", "3")
        whole = self.take_results()
        for first in (0, 1):
            for shard in range(first, first + 3):
                self.assertIn("0 unchanged", self.batch("--shard", f"{shard}/3").stderr)
            self.assertFalse((self.report / "index.html").exists())
            flounce("batch", self.manifest.name, "--merge", cwd=self.folder)
            self.assertEqual(self.take_results(), whole)

    def test_merge_tells_of_a_shard_that_did_not_run(self):
        self.batch("--shard", "1/2")
        self.assertIn("2 have no result", self.batch("--merge", status=1).stderr)
        self.assertEqual([bool(job["error"]) for job in self.jobs()],
                         [False, True, False, True, False])
        for shard in ("3/2", "1/0", "2", "1/2x"):
            self.batch("--shard", shard, status=2)

    def test_page_lists_the_worst_first_with_sheets_and_keeps_names_as_text(self):
        name = '../<script>alert("&amp;")</script>'
        self.rename_clip(self.clips[3], name)
        self.clips[0].rename(self.folder / "clips" / 'a "b" <i>#%.glb')
        self.describe(sheets="all",
                      overrides=[{"name": "*script*", "set": {"/quality/flip": 0.001}}])
        self.batch()
        page = Page(self.report / "index.html")
        self.assertEqual(page.headings[0], name)
        self.assertFalse({"script", "i"} & set(page.tags))
        self.assertEqual(page.tags.count("img"), 5)
        self.assertFalse([path for path in page.addresses if not (self.report / path).is_file()])
        self.assertIn("0 baked", self.batch("--strict", status=3).stderr)

    def test_previews_and_particle_caches_are_those_of_their_own_commands(self):
        self.rename_clip(self.clips[0], "../Armature|Run")
        self.describe(clips_from="clips/clip_000[01].glb", preview="out/{name}/{clip}.png",
                      preview_options=["--size", "64x48"], particles="out/{name}.usda",
                      set={"/effects": [{"type": "confetti", "count": 20}]})
        self.batch()
        made = self.take_results()
        for command, clip, name, *options in (
                ("preview", self.clips[0], "out/clip_0000/_._Armature_Run.png", "--size", "64x48"),
                ("particles", self.clips[1], "out/clip_0001.usda")):
            flounce(command, "dancer.glb", "--recipe", "tail.json", "--clips-from", clip, *options,
                    "--set", '/effects=[{"type": "confetti", "count": 20}]', "-o", name,
                    cwd=self.folder)
            self.assertTrue(made[name] == (self.folder / name).read_bytes(), name)

    def test_one_preview_for_many_clips_is_refused(self):
        self.describe(clips_from=None, preview="out/all.png")
        self.assertIn("put {clip} in", self.batch(status=1).stderr)

    def test_models_bake_their_own_clips_and_outputs_are_not_taken_for_models(self):
        self.describe(model="*.glb", clips_from=None, clips=["Run", "Jump"],
                      output="{name}_baked.{ext}")
        self.assert_runs(1, 0)
        self.assert_runs(0, 1)
        self.assertCountEqual([clip["name"] for clip in self.jobs()[0]["clips"]], ["Run", "Jump"])
