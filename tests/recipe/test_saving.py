"""A recipe that is saved in another folder still names the same files."""
import json

import support
from python.package import flounce


def naming(way, absolute):
    return {"props": [{"file": f"{way}sets/chair.glb"}, {"name": "gone", "file": "gone.glb"},
                      {"name": "far", "file": absolute}],
            "effects": [{"type": "confetti", "picture": f"{way}star.png", "note": "star.png"}],
            "clips": [{"name": "Run", "set": {"/props/1/file": f"{way}sets/chair.glb"}}]}


class Saving(support.Case):
    def test_relative_names_are_rewritten_and_come_back(self):
        for name in ("sets/chair.glb", "star.png", "shots/one/star.png"):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).touch()
        absolute = str(self.folder / "sets/chair.glb")
        path = self.write_json("first.json", naming("", absolute))
        for name, way in (("shots/one/second.json", "../../"), ("third.json", "")):
            flounce.Recipe(path).save(self.folder / name)
            path = self.folder / name
            self.assertEqual(json.loads(path.read_text()), naming(way, absolute))
