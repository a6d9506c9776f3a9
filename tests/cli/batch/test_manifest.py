"""How a manifest is read, and the jobs that it comes to."""
import codecs
import json
import shlex

from cli.batch.library import MANIFEST
from support import Case, flounce


class Manifest(Case):
    def setUp(self):
        super().setUp()
        for name in ("a.glb", "B.GLB", ".hidden.glb", "notes.txt",
                     "歩き [1]/c.glb", "歩き [1]/deep/d.fbx"):
            path = self.folder / "clips" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    def batch(self, manifest, *words, **options):
        path = self.folder / "all.json"
        path.write_bytes(manifest if isinstance(manifest, bytes) else json.dumps(manifest).encode())
        return flounce("batch", path, "--dry-run", *words, **options)

    def commands(self, *words, **keys):
        lines = self.batch({**MANIFEST, **keys}, *words).stdout.splitlines()
        return [shlex.split(line) for line in lines]

    def outputs(self, **keys):
        return [words[words.index("-o") + 1] for words in self.commands(**keys)]

    def test_patterns_find_files_in_a_fixed_order(self):
        for pattern, names in (
                ("clips/*.glb", ["B.GLB", "a.glb"]),
                ("clips", ["B.GLB", "a.glb"]),
                (".\\clips\\?.glb", ["B.GLB", "a.glb"]),
                ("clips/**/*.glb", ["B.GLB", "a.glb", "歩き [1]/c.glb"]),
                ("clips/**", ["B.GLB", "a.glb", "歩き [1]/c.glb", "歩き [1]/deep/d.fbx"]),
                ("clips/歩き [1]/c.glb", ["c.glb"]),
                (["clips/*/*/*", "clips/a.glb"], ["歩き [1]/deep/d.fbx", "a.glb"])):
            with self.subTest(pattern):
                outputs = self.outputs(clips_from=pattern, output="out/{folder}/{name}.{ext}")
                self.assertEqual(outputs, [f"out/{name}" for name in names])

    def test_every_model_meets_every_clip_file(self):
        self.assertEqual(self.outputs(model=["x.vrm", "y.vrm"], output="{model}/{name}.vrm"),
                         ["x/B.vrm", "x/a.vrm", "y/B.vrm", "y/a.vrm"])

    def test_jobs_share_the_keys_at_the_top(self):
        first, second = self.commands(
            "--set", "/c=5", clips_from=None, set={"/a": 1, "/b": "x"},
            jobs=[{"output": "1.glb"}, {"output": "2.glb", "recipe": None, "set": {"/a": 0.1}}])
        self.assertEqual(first[3:], shlex.split(
            """--recipe tail.json --set /a=1 --set '/b="x"' --set /c=5 -o 1.glb"""))
        self.assertEqual(second[3:], shlex.split(
            """--set '/b="x"' --set /a=0.1 --set /c=5 -o 2.glb"""))

    def test_files_as_people_save_them_read_like_clean_ones(self):
        text = ('// 毎晩\n{\n"model": "dancer.glb", /* hero */\n"clips_from": ["clips/歩き*/*.glb",],\n'
                '"output": "out/{name}.glb",\n}\n').replace("\n", "\r\n")
        for saved in (text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"),
                      codecs.BOM_UTF16_BE + text.encode("utf-16-be")):
            self.assertEqual(
                self.batch(saved).stdout,
                "flounce bake dancer.glb --clips-from 'clips/歩き [1]/c.glb' -o out/c.glb\n")

    def test_mistake_names_its_place_and_the_way_out(self):
        for keys, message in (
                ({"version": 2, "new": 1}, "/version: this Flounce reads version 1"),
                ({"jobs": [{}, {"recipie": "x"}]},
                 '/jobs/1/recipie: no such key; did you mean "recipe"?'),
                ({"jobs": [{"report": "x"}]}, "/jobs/0/report: belongs at the top"),
                ({"jobs": []}, "/jobs: is empty"),
                ({"model": None}, "/model: is missing"),
                ({"output": None}, "/output: is missing"),
                ({"output": "out\new.glb"}, "/output: must be a path with /"),
                ({"version": "1"}, "/version: must be a number"),
                ({"loop": "yes"}, '/loop: must be "auto", "on" or "off"'),
                ({"set": {"damping": 1}}, "/set: must be values by JSON pointer"),
                ({"output": "{clip}.glb"}, "/output: cannot fill in {clip}"),
                ({"output": "one.glb"}, "would both write one.glb"),
                ({"output": "out/../clips/{name}.{ext}"}, "is both read and written")):
            with self.subTest(message):
                result = self.batch({**MANIFEST, **keys}, status=1)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stderr.count("\n"), 1)
        self.assertIn("all.json", self.batch(b'{"model": ', status=1).stderr)
        self.assertIn("must be a JSON object", self.batch(b"[]", status=1).stderr)
        self.assertIn("absent.json", flounce("batch", self.folder / "absent.json", status=1).stderr)
