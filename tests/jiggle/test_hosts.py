"""The solver as hosts run it: the live example, and the demo's bake."""
import json
import math

import support


def tips(rate):
    lines = support.run(support.BUILD / "examples" / "live_host", rate).stdout.splitlines()
    return [tuple(map(float, line.split()[1:])) for line in lines]


class LiveExample(support.Case):
    def test_the_ponytail_trails_and_comes_back_to_its_shape(self):
        path = tips(60)
        self.assertEqual(len(path), 361)
        self.assertLess(path[90][2], path[0][2] - 0.05)
        self.assertLess(math.dist(path[-1], (0, 1.35 + 0.1 * math.sin(12) ** 2, -0.16)), 0.001)

    def test_a_faster_host_sees_the_same_motion(self):
        self.assertLess(max(map(math.dist, tips(60), tips(240)[::4])), 0.0001)


class Demo(support.Case):
    def test_no_clip_goes_a_millimetre_into_a_collider(self):
        report = self.folder / "report.json"
        support.flounce("bake", support.FIXTURES / "dancer.glb", "--recipe",
                        support.FIXTURES / "dancer.json", "-o", self.folder / "dancer.glb",
                        "--report", report, *support.STRICT_ON_BONES)
        clips = json.loads(report.read_text())["clips"]
        self.assertEqual(len(clips), 5)
        for clip in clips:
            self.assertLess(clip["penetration"]["value"], 0.001, clip["name"])
