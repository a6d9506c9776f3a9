"""Bakes the fixture whose clothes are hard to keep clear, with no recipe."""
import json

import support

IDOL = support.FIXTURES / "idol.glb"
STIFF = ("--draft", "--set", "/chains/*/weight=0")


class IdolCase(support.Case):
    def report(self, clip, *words, status=0):
        path = self.folder / "report.json"
        self.said = support.flounce("bake", IDOL, "--clip", clip, *words, "--report", path,
                                    "-o", self.folder / "out.glb", status=status).stdout
        return json.loads(path.read_text())["clips"][0]

    def assert_mostly_cleared(self, clip, cleaned):
        stiff, left = (found["clipping"]["mean"] for found in (self.report(clip, *STIFF), cleaned))
        self.assertGreater(stiff["body"], 0.25)
        self.assertLess(left["body"], 0.1 * stiff["body"])
        self.assertLess(sum(left.values()), 0.1 * sum(stiff.values()))
