"""Files and names as people save them give what clean ones do."""
import codecs
import json
import unicodedata

import support
from formats.gltf.gltf_file import Gltf, Maker
from support import flounce

NAME = "しっぽ 1"
RECIPE = {"chains": [{"root": NAME, "damping": 0.3}]}
UNTIDY = '// 尻尾\n{"chains": [\n  {"root": "しっぽ 1", /* soft */ "damping": 0.3,},\n],}\n'
MARKUP = '"</b>\\\n\x1b[2J@x@ {#'


class SavedFiles(support.Case):
    def model(self, name="hero.glb", tail=NAME, other="Ear", clip="Slide"):
        maker = Maker({"name": "Hips", "children": [1, 3]}, {"name": tail, "children": [2]},
                      {"name": "Tip", "translation": [0, -0.2, 0]},
                      {"name": "Head", "children": [4], "translation": [0, 1, 0]},
                      {"name": other, "children": [5]}, {"translation": [0, 0.1, 0]})
        maker.clip(clip, (0, "translation", [0, 0.5], maker.accessor([(0, 0, 0), (1, 0, 0)])))
        (self.folder / name).parent.mkdir(exist_ok=True)
        return maker.save(self.folder / name)

    def baked(self, model, *words, output="out.glb"):
        flounce("bake", model, *words, "-o", self.folder / output)
        return (self.folder / output).read_bytes()

    def baked_nodes(self, model, *words):
        self.baked(model, *words)
        channels = Gltf(self.folder / "out.glb").json["animations"][0]["channels"]
        return {channel["target"]["node"] for channel in channels} - {0}

    def test_a_recipe_in_any_encoding_with_comments_and_trailing_commas(self):
        model, path = self.model(), self.folder / "saved.json"
        clean = self.baked(model, "--recipe", self.write_json("clean.json", RECIPE))
        self.assertNotEqual(clean, self.baked(model, "--chain", NAME))
        text = UNTIDY.replace("\n", "\r\n")
        for saved in (UNTIDY.encode(), text.encode("utf-8-sig"), text.encode("utf-16"),
                      codecs.BOM_UTF16_BE + text.encode("utf-16-be")):
            path.write_bytes(saved)
            self.assertEqual(self.baked(model, "--recipe", path), clean)

    def test_a_recipe_in_utf_16_with_no_mark_is_refused_with_the_way_out(self):
        path = self.folder / "saved.json"
        for encoding in ("utf-16-le", "utf-16-be"):
            path.write_bytes(UNTIDY.encode(encoding))
            result = flounce("bake", self.model(), "--recipe", path, "-o", self.folder / "out.glb",
                             status=1)
            self.assertRegex(result.stderr, "saved.json: .*no byte order mark.*file as UTF-8")

    def test_a_recipe_in_shift_jis_is_refused_with_the_way_out(self):
        path = self.folder / "saved.json"
        path.write_bytes(UNTIDY.encode("shift_jis"))
        result = flounce("bake", self.model(), "--recipe", path, "-o", self.folder / "out.glb",
                         status=1)
        self.assertRegex(result.stderr, "saved.json: line 3.*save the file as UTF-8")

    def test_spaces_japanese_and_upper_case_in_every_path(self):
        clean = self.baked(self.model(), "--recipe", self.write_json("clean.json", RECIPE))
        model = self.model("踊り 子/My ダンサー.GLB")
        recipe = self.write_json("踊り 子/揺れ もの.JSON", {**RECIPE, "effects": [{"type": "spheres"}]})
        self.assertEqual(self.baked(model, "--recipe", recipe, output="出 力/結果.GLB"), clean)
        for command, name, start, *words in (
                ("bake", "a.GLTF", b"{"), ("particles", "a.USDA", b"#usda"),
                ("particles", "a.PCache", b"pcache"), ("particles", "b.GLB", b"glTF"),
                ("preview", "a.PNG", b"\x89PNG", "--size", "32x32"),
                ("preview", "a.GIF", b"GIF", "--size", "32x32", "--fps", 4)):
            with self.subTest(name):
                output = self.folder / "出 力" / name
                flounce(command, model, "--recipe", recipe, *words, "-o", output)
                self.assertTrue(output.read_bytes().startswith(start))

    def test_backslashes_in_the_path_of_a_recipe_s_texture(self):
        flounce("preview", self.model(), "--size", "8x8", "-o", self.folder / "地 図/mask.png")
        caches = []
        for file in ("地 図/mask.png", ".\\地 図\\mask.png"):
            recipe = self.write_json("effect.json", {"effects": [
                {"type": "dissolve", "count": 9, "field": {"type": "texture", "file": file}}]})
            flounce("particles", support.FIXTURES / "dancer.glb", "--recipe", recipe, "-o",
                    self.folder / "out.pcache")
            caches.append((self.folder / "out.pcache").read_bytes())
        self.assertEqual(*caches)

    def test_an_ambiguous_name_lists_choices_that_work(self):
        model = self.model(other=NAME)
        message = flounce("bake", model, "--chain", NAME, "-o", self.folder / "out.glb",
                          status=1).stderr
        for choice, nodes in ((f"Hips/{NAME}", {1}), (f"Head/{NAME}", {4, 5})):
            self.assertIn(choice, message)
            self.assertEqual(self.baked_nodes(model, "--chain", choice), nodes)

    def test_a_name_with_its_marks_apart_as_macos_writes_them_is_suggested(self):
        apart = unicodedata.normalize("NFD", NAME)
        result = flounce("bake", self.model(tail=apart), "--chain", NAME, "-o",
                         self.folder / "out.glb", status=1)
        self.assertIn(f'did you mean "{apart}"', result.stderr)

    def test_names_stay_text_in_a_report_and_on_the_terminal(self):
        model, report = self.model(tail=MARKUP, clip=MARKUP), self.folder / "report.json"
        result = flounce("bake", model, "--chain", MARKUP, "--report", report, "--strict", "--set",
                         '/colliders/-={"shape": "sphere", "radius": 9}', "-o",
                         self.folder / "out.glb", status=3)
        self.assertEqual(json.loads(report.read_text())["clips"][0]["name"], MARKUP)
        self.assertIn("</b>", result.stdout + result.stderr)
        self.assertNotIn("\x1b", result.stdout + result.stderr)

    def test_names_do_not_change_the_structure_of_usd(self):
        def lines(name):
            recipe = self.write_json("effect.json", {"effects": [
                {"type": "spheres", "name": name, "count": 2}]})
            flounce("particles", self.model(clip=name), "--recipe", recipe, "-o",
                    self.folder / "out.usda")
            return (self.folder / "out.usda").read_text()

        identifier = "____b_____2J_x____"
        self.assertEqual(lines(MARKUP).replace(identifier, "plain"), lines("plain"))
