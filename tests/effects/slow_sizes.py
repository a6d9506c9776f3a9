"""The bytes and the memory that caches take."""
from pathlib import Path

import support
from effects import caches
from effects.caches import DANCER

# The finale of 1.0.0, and the bytes that its writers made of 8 s of it.
FINALE = Path(__file__).with_name("first_finale.json")
FIRST_BYTES = {"glb": 127_227_056, "exr": 101_815_070}


class Sizes(caches.Case):
    def write(self, kind, recipe, *words):
        """Returns the bytes that are written, and the peak of memory."""
        folder = self.folder / str(len(list(self.folder.iterdir())))
        result = support.run("/usr/bin/time", "-f", "%M", support.FLOUNCE, "particles", *words,
                             "--recipe", recipe, "-o", folder / f"a.{kind}")
        return (sum(path.stat().st_size for path in folder.iterdir()),
                1024 * int(result.stderr.split()[-1]))

    def test_the_finale_takes_a_third_of_its_first_bytes(self):
        for kind, first in FIRST_BYTES.items():
            self.assertLess(self.write(kind, FINALE, DANCER, "--seconds", 8)[0], first / 3, kind)

    def test_memory_grows_no_faster_than_the_output(self):
        recipe = self.write_json("fx.json", {"effects": [{"type": "confetti", "count": 3000}]})
        for kind in ("glb", "gltf", "usda", "hjson", "exr"):
            short, long = (self.write(kind, recipe, "--seconds", seconds) for seconds in (4, 24))
            self.assertLess(long[1] - short[1], long[0] - short[0] + (2 << 20), kind)
