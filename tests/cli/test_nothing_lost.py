"""A full disk, a kill or a careless output name never damages a file that exists."""
import itertools
import os
import shlex
import shutil
import signal
import subprocess

from cli.writers import BRIEFLY, MODEL, PREVIEW, WRITERS, Project, forced
from support import BUILD, FLOUNCE, run

OLD = b"yesterday's work"


class Interrupted(Project):
    """The old files are not Flounce's, so each command is told to replace them."""

    def flounce(self, line, **options):
        return super().flounce(forced(line), **options)

    def new_files(self, line):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.flounce(line)
        return self.files("out")

    def age(self, paths):
        for path in self.files("out"):
            path.unlink()
        for path in paths:
            path.write_bytes(OLD)

    def strike_each_step(self, status, **variables):
        """Injects a fault at each disk call in turn. Yields each failed run's result and the
        extra files that it left, not counting intact backups."""
        variables = {**os.environ, **variables, "LD_PRELOAD": BUILD / "tests/libdisk_faults.so"}
        for line in WRITERS:
            new = self.new_files(line)
            for step in itertools.count():
                self.age(new)
                result = self.flounce(line, status=None,
                                      env={**variables, "DISK_FAULT_STEP": str(step)})
                found = {path: contents for path, contents in self.files("out").items()
                         if (path.suffix, contents) != (".bak", OLD)}
                if result.returncode == 0:
                    self.assertEqual(found, new, line)
                    self.assertGreater(step, 2, line)
                    break
                self.assertEqual(result.returncode, status, f"{line}: {result.stderr}")
                for path, contents in new.items():
                    self.assertIn(found.get(path), (OLD, contents), f"{line}: step {step}: {path}")
                yield result, found.keys() - new.keys()

    def test_full_disk_at_each_step_is_told_and_leaves_whole_files(self):
        for result, added in self.strike_each_step(1):
            self.assertIn("No space left", result.stderr)
            self.assertEqual(added, set())

    def test_kill_at_each_step_leaves_whole_files(self):
        for _, added in self.strike_each_step(-signal.SIGKILL, DISK_FAULT_KILLS="1"):
            self.assertEqual([path for path in added if not path.name.startswith(".")], [])

    def test_disk_that_is_really_full(self):
        own_mounts = ["unshare", "--map-root-user", "--mount"]
        if subprocess.run([*own_mounts, "true"], capture_output=True).returncode != 0:
            self.skipTest("needs the right to mount a small disk in a namespace of its own")
        for line in WRITERS:
            with self.subTest(line):
                new = self.new_files(line)
                self.age(new)
                result = run(*own_mounts, "sh", "-ec", f"""
                    rm -rf old; cp -r out old; mount -t tmpfs -o size=256k small out
                    cp -r old/. out; cat /dev/zero >out/filling 2>/dev/null || true
                    "$0" {shlex.join(forced(line).split())} && exit 1
                    rm out/filling; diff -r old out""", FLOUNCE, cwd=self.folder)
                self.assertIn("No space left", result.stderr)

    def test_film_is_written_through_a_link(self):
        (self.folder / "kept.mp4").write_bytes(OLD)
        (self.folder / "link.mp4").symlink_to("kept.mp4")
        self.flounce(f"{PREVIEW} link.mp4")
        self.flounce(f"{PREVIEW} direct.mp4")
        film = (self.folder / "kept.mp4").read_bytes()
        self.assertEqual(film[4:8], b"ftyp")
        self.assertEqual(film, (self.folder / "direct.mp4").read_bytes())
        self.assertEqual(os.readlink(self.folder / "link.mp4"), "kept.mp4")


class OutputIsInput(Project):
    def assert_refused(self, *lines):
        before = self.files()
        for line in (*lines, *map(forced, lines)):
            with self.subTest(line):
                result = self.flounce(line, status=None)
                self.assertEqual(self.files(), before)
                self.assertIn(result.returncode, (1, 2))
                self.assertRegex(result.stderr, "would overwrite|both read and written")

    def test_model_and_recipe_are_spared_by_any_name(self):
        self.flounce(f"bake {MODEL} -o clips/hero.mesh.glb")
        shutil.copy(self.folder / "recipe.json", self.folder / "fx.vat.json")
        (self.folder / "link.png").symlink_to("model.fbx")
        self.assert_refused(
            f"bake {MODEL} -o model.fbx",
            f"bake {MODEL} -o clips/../model.fbx",
            f"bake {MODEL} -o a.glb --report recipe.json",
            f"bake {MODEL} -o a.glb --report model.fbx",
            f"bake {MODEL} -o a.glb --report a.glb",
            f"bake {MODEL} --clips-from clips -o clips/hero.mesh.glb",
            "setup model.fbx -o model.fbx",
            "particles clips/hero.mesh.glb --recipe recipe.json -o clips/hero.mesh.glb",
            f"particles clips/hero.mesh.glb --recipe recipe.json --set /chains=[] {BRIEFLY} "
            "-o clips/hero.exr",
            f"particles model.fbx --recipe fx.vat.json {BRIEFLY} -o fx.exr",
            f"preview {MODEL} -o link.png")

    def test_pictures_that_the_inputs_name_are_spared(self):
        self.flounce(f"preview {MODEL} --size 4x4 -o skin.png")
        self.write_json("plain.gltf", {"asset": {"version": "2.0"}, "nodes": [{}],
                                       "images": [{"uri": "skin.png"}]})
        self.write_json("field.json", {"effects": [
            {"type": "dissolve", "field": {"type": "texture", "file": "skin.png"}}]})
        self.assert_refused("preview plain.gltf -o skin.png",
                            "particles model.fbx --recipe field.json --field -o skin.png")

    def test_batch_spares_a_model_behind_a_linked_folder(self):
        (self.folder / "out").symlink_to(".")
        self.write_json("batch.json", {"version": 1, "model": "model.fbx", "recipe": "recipe.json",
                                       "output": "out/model.fbx"})
        self.assert_refused("batch batch.json")

    def test_batch_spares_a_manifest_or_recipe_with_the_name_of_its_report(self):
        keys = {"version": 1, "model": "model.fbx", "output": "out/a.glb", "report": "."}
        (self.folder / "out").mkdir()
        self.write_json("out/report.json", {**keys, "model": "../model.fbx"})
        self.write_json("report.json", {"chains": [{"root": "Tail"}]})
        self.write_json("batch.json", {**keys, "recipe": "report.json"})
        self.assert_refused("batch out/report.json", "batch batch.json")
