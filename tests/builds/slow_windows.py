"""The Windows packages, unpacked and used under Wine."""
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import support
import wine
from packages import CACHE, DANCER, PYTHON_BAKE, RECIPE, Package, PackageCase, cross_build
from support import run

COMPILER = "x86_64-w64-mingw32-gcc-win32"
SYSTEM_LIBRARIES = {"advapi32", "kernel32", "msvcrt", "ole32", "shell32", "user32", "ws2_32"}
QUICK_BAKE = ("--recipe", RECIPE, "--clip", "Run", "--draft")
STAND_IN = Path(__file__).with_name("stand_in_importer_windows.c")
HOLD_OPEN = "import sys; file = open(sys.argv[1]); print('open', flush=True); sys.stdin.read()"


@support.needs_program("wine")
class Suites(support.Case):
    def test_the_c_suites_pass(self):
        folder = cross_build("windows", "c_suites")
        wine.prepare()
        run("ctest", "--test-dir", folder, "-LE", "slow", "--no-tests=error", "--output-on-failure",
            "--parallel", os.cpu_count(), env=wine.ENVIRONMENT)


@support.needs_program(COMPILER)
class Viewer(support.Case):
    def test_its_sources_compile(self):
        """There is no GTK for Windows here, so this takes Linux's headers and links nothing."""
        cross_build("windows", "flounce_loader")
        gtk = run("pkg-config", "--cflags-only-I", "gtk4").stdout.replace("-I", "-idirafter ")
        sdk = support.ROOT / "hostsdk"
        folders = (sdk, sdk / "include", sdk / "loader", support.BUILD / "hostsdk/viewer")
        run(COMPILER, "-fsyntax-only", "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wformat=0",
            "-Werror", *(f"-I{folder}" for folder in folders), "-isystem",
            CACHE / "windows/libraries/include", *gtk.split(), *sdk.glob("viewer/**/*.c"))


@support.needs_program("wine")
class Windows(PackageCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="flounce-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.package = Package("windows", Path(folder.name))
        cls.program = cls.package.root / "bin/flounce.exe"
        wine.prepare()

    def flounce(self, *words, **options):
        return wine.start(self.program, *words, cwd=self.folder, **options)

    def assert_is_quick_bake(self, path):
        expected = self.folder / "expected.glb"
        support.flounce("bake", DANCER, *QUICK_BAKE, "-o", expected)
        self.assert_same_file(path, expected)

    def write_manifest(self, folder, names, **keys):
        for name in names:
            (folder / "models" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(DANCER, folder / "models" / name)
        path = folder / "jobs.json"
        path.write_text(json.dumps({"model": "models\\**\\*.glb", "recipe": wine.spelled(RECIPE),
                                    "output": "out\\{name}.glb", "clips": ["Run"], **keys}))
        return path

    def with_stand_in(self, act, *words):
        """The messages of a command whose plugin has the stand-in for its importer."""
        plugin = Path(shutil.copy(self.package.root / "lib/flounce.dll", self.folder))
        run(COMPILER, STAND_IN, "-o", self.folder / "flounce-import.exe")
        return self.flounce(*words, "--plugin", plugin, env={"STAND_IN": act}, status=1).stderr

    def test_the_binaries_need_only_windows(self):
        for name in ("bin/flounce.exe", "lib/flounce-import.exe", "lib/flounce.dll"):
            needs = run("x86_64-w64-mingw32-objdump", "-p", self.package.root / name).stdout
            libraries = set(re.findall(r"dll name: (\S+)\.dll", needs.lower()))
            self.assertIn("kernel32", libraries)
            self.assertLessEqual(libraries, SYSTEM_LIBRARIES, name)

    def test_it_gives_the_bytes_of_linux(self):
        self.assert_jobs_give_the_bytes_of_this_build(self.flounce)

    def test_what_it_prints_has_the_bytes_of_linux(self):
        printed = subprocess.check_output(wine.command(self.program, "schema"),
                                          env=wine.ENVIRONMENT)
        self.assertTrue(printed == subprocess.check_output([support.FLOUNCE, "schema"]))

    def test_long_japanese_paths_work_in_arguments_and_recipes(self):
        deep = Path(*["衣装 and a long name " * 3 + "x"] * 6)
        self.assertGreater(len(str(deep)), 300)
        (self.folder / deep / "clips").mkdir(parents=True)
        model = Path(shutil.copy(DANCER, self.folder / deep / "踊り 子.glb"))
        shutil.copy(RECIPE, self.folder / deep / "髪.json")
        relative = str(deep).replace("/", "\\")
        for _ in ("new", "replaced"):
            self.flounce("bake", f"{relative}\\踊*.glb", "--recipe", f"{relative}\\髪.json",
                         *QUICK_BAKE[2:], "-o", self.folder / deep / "新しい/out.glb")
            self.assert_is_quick_bake(self.folder / deep / "新しい/out.glb")
        mask = Path(shutil.copy(support.FIXTURES / "robed/dancer.png", model.with_name("面.png")))
        for name in (wine.spelled(mask), f"{relative}\\面.png"):
            field = {"type": "texture", "file": name}
            recipe = self.write_json("mask.json", {"effects": [
                {"type": "dissolve", "count": 10, "field": field}]})
            self.flounce("particles", model, "--recipe", recipe, "--seconds", 0.1, "-o", "a.usda")
        shutil.copy(support.FIXTURES / "robed/run.fbx", self.folder / deep / "clips/走り.fbx")
        for clips in ("clips", "clips\\*.FBX"):
            self.flounce("bake", model, "--recipe", RECIPE, "--draft", "--clips-from",
                         f"{relative}\\{clips}", "-o", "clips.glb")
        said = self.flounce("bake", model, *QUICK_BAKE, "-o", wine.spelled(model).upper(),
                            status=2).stderr
        self.assertIn("踊り 子.GLB: the output would overwrite", said)

    def test_recipes_saved_by_notepad_and_powershell_open(self):
        text = "\ufeff" + RECIPE.read_text().replace("\n", "\r\n")
        for encoding in ("utf-8", "utf-16-le"):
            (self.folder / "saved.json").write_bytes(text.encode(encoding))
            self.flounce("bake", DANCER, "--recipe", "saved.json", *QUICK_BAKE[2:], "-o", "out.glb")
            self.assert_is_quick_bake(self.folder / "out.glb")

    def test_the_jobs_of_a_batch_run_at_the_same_time(self):
        manifest = self.write_manifest(self.folder, ["a.glb", "b.glb"])
        said = self.with_stand_in("meet", "batch", manifest, "--jobs", 2)
        self.assertIn("met another", said)
        self.assertNotIn("ran alone", said)

    def test_a_batch_bakes_every_model_and_remembers_its_work(self):
        manifest = self.write_manifest(self.folder / "a shot", ["一.glb", "b.glb", "more/c.glb"])
        self.flounce("batch", manifest, "--jobs", 3, "--draft")
        for name in ("一", "b", "c"):
            self.assert_is_quick_bake(self.folder / f"a shot/out/{name}.glb")
        self.assertIn("一", (self.folder / "a shot/jobs_report/index.html").read_text())
        self.assertIn("3 unchanged", self.flounce("batch", manifest, "--draft").stderr)

    def test_a_batch_s_page_links_to_outputs_on_a_drive(self):
        manifest = self.write_manifest(self.folder, ["a.glb"],
                                       output=wine.spelled(self.folder / "{name}.glb"))
        self.flounce("batch", manifest, "--draft")
        self.assertIn(f'href="/Z:{self.folder}/a.glb"',
                      (self.folder / "jobs_report/index.html").read_text())

    def test_outputs_that_differ_only_in_case_are_refused(self):
        manifest = self.write_manifest(self.folder, ["a/Run.glb", "b/run.glb"])
        self.assertIn("would both write", self.flounce("batch", manifest, status=1).stderr)

    def test_ctrl_c_stops_a_batch_and_leaves_only_whole_files(self):
        """Wine turns SIGINT into Ctrl-C, and Linux keeps the low byte of the exit status."""
        manifest = self.write_manifest(self.folder, [f"{number}.glb" for number in range(200)])
        with subprocess.Popen(
                wine.command(self.program, "batch", manifest, "--jobs", 2, "--draft"),
                env=wine.ENVIRONMENT, stderr=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as batch:
            while batch.poll() is None and not any(self.folder.glob("out/*.glb")):
                time.sleep(0.1)
            batch.send_signal(signal.SIGINT)
            self.assertEqual(batch.wait(), 0xC000013A & 0xFF)
        outputs = list((self.folder / "out").iterdir())
        self.assertLess(len(outputs), 200)
        for path in outputs:
            self.assert_is_quick_bake(path)

    def test_a_crash_of_the_importer_is_an_error_message(self):
        self.assertIn("dancer.glb: the importer crashed (Access violation)",
                      self.with_stand_in("crash", "inspect", DANCER))

    def test_the_importer_gets_no_console_to_flash(self):
        self.assertIn("has no console", self.with_stand_in("console", "inspect", DANCER))

    def test_a_name_that_windows_keeps_for_a_device_is_refused(self):
        said = self.flounce("bake", DANCER, *QUICK_BAKE, "-o", "nul.glb", status=1).stderr
        self.assertIn("keeps this name for a device", said)

    @support.needs_program("micromamba")
    def test_a_file_that_another_program_holds_open_is_named_and_kept(self):
        held = self.folder / "held.glb"
        held.write_bytes(b"old")
        with subprocess.Popen(wine.command(wine.python(), "-c", HOLD_OPEN, held),
                              env=wine.ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT) as holder:
            self.assertEqual(holder.stdout.readline().strip(), b"open")
            said = self.flounce("bake", DANCER, *QUICK_BAKE, "--force", "-o", held, status=1).stderr
        self.assertRegex(said, "held.glb: .*another program has this file open")
        self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()},
                         {"held.glb": b"old"})

    @support.needs_program("micromamba")
    def test_the_wheel_is_enough_to_bake_under_windows_python(self):
        self.assertTrue(self.package.wheel.name.endswith("-py3-none-win_amd64.whl"))
        wine.start(wine.python(), wine.pip(), "install", "--no-index", "--target",
                   self.folder / "置き場", self.package.wheel, input="")
        wine.start(wine.python(), PYTHON_BAKE, DANCER, RECIPE, self.folder / "焼いた.glb", "Run",
                   env={"PYTHONPATH": wine.spelled(self.folder / "置き場")}, input="")
        self.assert_same_file(self.folder / "焼いた.glb", self.baked_run())

    def test_the_blender_extension_holds_that_plugin(self):
        self.assertTrue(self.package.plugin_of_extension("flounce.dll")
                        == (self.package.root / "lib/flounce.dll").read_bytes())

    @support.needs_program("micromamba")
    def test_the_blender_extension_finds_its_plugin_under_windows_python(self):
        shutil.unpack_archive(self.package.extension, self.folder)
        script = ("from flounce import Rig, Transform; "
                  "print(len(Rig(['hips', 'tail'], [-1, 0], [Transform()] * 2).rest_pose()))")
        result = wine.start(wine.python(), "-c", script, cwd=self.folder / "flounce_blender",
                            input="")
        self.assertEqual(result.stdout.strip(), "2")
