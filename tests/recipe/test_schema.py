import json
from pathlib import Path

import support


def properties(schema, path=""):
    for key, member in schema.get("items", schema).get("properties", {}).items():
        yield f"{path}/{key}", member
        yield from properties(member, f"{path}/{key}")


class Schema(support.Case):
    def setUp(self):
        super().setUp()
        self.text = support.flounce("schema").stdout

    def accepted(self, recipes):
        schema = self.write_json("schema.json", json.loads(self.text))
        script = Path(__file__).with_name("check_schema.mjs")
        return json.loads(support.run("node", script, schema, *recipes).stdout)

    def test_every_key_has_help(self):
        keys = dict(properties(json.loads(self.text)))
        self.assertIn("/effects/curl/scale", keys)
        self.assertEqual([path for path, key in keys.items() if not key.get("description")], [])

    @support.needs_node
    def test_a_validator_accepts_our_recipes(self):
        recipes = [support.FIXTURES / "dancer.json", *support.FIXTURES.glob("effects/*.json")]
        self.assertEqual(self.accepted(recipes), [True] * len(recipes))

    @support.needs_node
    def test_a_validator_refuses_mistakes(self):
        chains = [{}, {"root": "A", "dampng": 0}, {"root": "A", "damping": 2},
                  {"root": "A", "gravity": [0, 1]}, {"root": "A", "preset": "fur"}]
        recipes = [self.write_json(f"{index}.json", {"chains": [chain]})
                   for index, chain in enumerate(chains)]
        self.assertEqual(self.accepted(recipes), [False] * len(recipes))

    def test_the_reference_page_is_that_of_the_table(self):
        page = self.folder / "recipe.md"
        docs = support.ROOT / "docs"
        support.run("python3", "-B", docs / "write_recipe_reference.py", page, input=self.text)
        self.assertEqual(page.read_text(), (docs / "recipe.md").read_text(), "run `./run docs`")
