"""Comments and notes stay with what they describe, and no save loses a comment for good."""
import json
import random
import re

import support
from python.package import flounce

COMMENTED = """\
// The hero's recipe
{
  "chains": [ // from the top down
    // The long one
    {"root": "Hair_L_0", "damping": 0.2}, // ask before changing
    {
      "root": "Tail_0",
      /* softer
         than hair */
      "damping": 0.3, // 0.4 whips
      "exclude": [
        "Tail_3", // the bow
        "Tail_4" // its knot
      ]
      // "wind": 0
    }
  ],
  "clips": [
    {
      "name": "Run",
      "set": {
        "/chains/1/damping": 0.5 // it trails too far
      }
    }
  ]
}
// The end
"""


def line_with(text, words):
    return next(line.strip() for line in text.splitlines() if words in line)


class Comments(support.Case):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "hero.json"
        self.path.write_text(COMMENTED)
        self.recipe = flounce.Recipe(self.path)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_a_save_changes_only_the_value_that_was_edited(self):
        self.assertIsNone(self.recipe.edit({"/chains/1/damping": 0.35}).save(self.path))
        self.assertEqual(self.path.read_text(), COMMENTED.replace("0.3,", "0.35,"))
        self.assertEqual(self.files(), ["hero.json"])

    def test_comments_follow_their_items_and_overrides(self):
        text = self.recipe.remove("chains", 0).change({"/chains/0/exclude": ["Tail_4"]}).to_text()
        self.assertEqual(line_with(text, "whips"), '"damping": 0.3, // 0.4 whips')
        self.assertEqual(line_with(text, "knot"), '"Tail_4" // its knot')
        self.assertEqual(line_with(text, "too far"),
                         '"/chains/0/damping": 0.5 // it trails too far')
        self.assertNotRegex(text, "long one|ask before|the bow")

    def test_the_comments_of_a_setting_that_is_reset_stay_in_its_object(self):
        text = self.recipe.edit({"/chains/1/damping": None}).to_text()
        self.assertRegex(text, r'(?s)"Tail_0".*softer.*// 0.4 whips\n    }\n  \]')

    def test_a_file_that_loses_a_comment_gets_a_backup_that_is_never_overwritten(self):
        shorter = self.recipe.remove("chains", 0)
        self.assertEqual(shorter.save(self.path), f"{self.path}.bak")
        self.assertIsNone(shorter.save(self.path))
        second = self.path.read_text()
        self.assertEqual(flounce.Recipe({}).save(self.path), f"{self.path}.2.bak")
        self.assertEqual((self.folder / "hero.json.bak").read_text(), COMMENTED)
        self.assertEqual((self.folder / "hero.json.2.bak").read_text(), second)

    def test_a_broken_file_gets_a_backup(self):
        self.path.write_text('{"chains": [" // half done')
        self.recipe.save(self.path)
        self.assertIn("half done", (self.folder / "hero.json.bak").read_text())

    def test_comments_stay_however_the_file_was_saved(self):
        text = COMMENTED.replace("the bow", "le n\xe9ud")
        for encoding, newline in (("utf-16", "\r\n"), ("utf-8-sig", "\n"), ("cp1252", "\r\n")):
            self.path.write_bytes(text.replace("\n", newline).encode(encoding))
            self.assertIsNone(flounce.Recipe(self.path).save(self.path))
            self.assertEqual(self.path.read_text("cp1252" if encoding == "cp1252" else "utf-8"),
                             text)

    def test_comments_between_any_two_tokens_are_kept_and_come_back_the_same(self):
        plain = self.recipe.edit({"/note": 'a "// b" /* c', "/wind": {}}).to_json()
        tokens = re.findall(r'"(?:\\.|[^"\\])*"|[\d.]+|\S', plain)
        generator = random.Random(1)
        for _ in range(200):
            fillers = [generator.choice(["", "", " ", "\n", "/* c{} */", "// c{}\n", "\n// c{}\n"])
                       .format(index) for index in range(len(tokens) + 1)]
            text = "".join(map("".join, zip(fillers, [*tokens, ""])))
            written = flounce.Recipe.from_text(text).to_text()
            self.assertCountEqual(re.findall(r"c\d+", written), re.findall(r"c\d+", text))
            again = flounce.Recipe.from_text(written)
            self.assertEqual((again.to_text(), again.to_dict()), (written, json.loads(plain)))


def objects_in(schema, pointer=""):
    """A pointer to an object of each kind, with item 0 for a list."""
    yield pointer
    for key, row in schema["properties"].items():
        if row["x-kind"] == "object":
            yield from objects_in(row.get("items", row),
                                  f"{pointer}/{key}" + ("/0" if "items" in row else ""))


class Notes(support.Case):
    def test_every_object_takes_a_note(self):
        recipe = flounce.Recipe({
            "chains": [{"root": "A", "joints": [{"bone": "A"}], "sync": [{"bone": "B"}]}],
            "colliders": [{"shape": "box"}], "links": [{"chains": []}],
            "props": [{"file": "chair.glb"}], "partners": [{"file": "friend.glb"}],
            "effects": [{"type": "dissolve", "field": {"layers": [{}]}}],
            "clips": [{"name": "Run", "set": {}}]})
        pointers = [*objects_in(flounce.Recipe.schema()), "/clips/0/set", "/chains/0/damping"]
        self.assertGreater(len(pointers), 20)
        for pointer in pointers:
            noted = recipe.edit({f"{pointer}/note": pointer})
            self.assertEqual(noted.get(f"{pointer}/note"), pointer)
            self.assertEqual(noted.for_clip("Run").get("/chains/0/root"), "A")
            with self.assertRaisesRegex(flounce.RecipeError, "note: expected text"):
                recipe.edit({f"{pointer}/note": 1})

    def test_a_note_on_a_curved_setting_leaves_its_default_in_force(self):
        for chain in ({"root": "A"}, {"root": "A", "preset": "hair"}):
            plain = flounce.Recipe({"chains": [chain]})
            before = plain.get("/chains/0/damping")
            self.assertEqual(plain.edit({"/chains/0/damping/note": "x"}).get("/chains/0/damping"),
                             {**(before if isinstance(before, dict) else {"value": before}),
                              "note": "x"})

    def test_a_note_outlives_the_object_that_is_replaced_or_reset(self):
        recipe = flounce.Recipe({"chains": [{
            "root": "A", "note": "hair", "damping": {"value": 0.2, "note": "soft"},
            "pin": {"note": "clasp"}}]})
        self.assertEqual(recipe.change({"/chains/0/damping": {"value": 0.4}}).get(
            "/chains/0/damping/note"), "soft")
        self.assertEqual(recipe.change({"/chains/0": {"root": "B", "damping": 0.5}}).to_dict(), {
            "chains": [{"root": "B", "damping": 0.5, "note": "hair; damping: soft; pin: clasp"}]})
        self.assertIsNone(recipe.change({"/chains/0/note": None}).get("/chains/0/note"))
