"""What is past a limit is refused before memory or time is spent on it.

The command and its importer run under caps that the claimed work would break many times over."""
import resource
import struct
import unittest
import zlib

import support
from formats.gltf.gltf_file import Maker

MEMORY_CAP = 256 << 20
CPU_SECONDS_CAP = 5
DANCER = support.FIXTURES / "dancer.glb"
TAKES = support.ROOT / "tests/fuzz/inputs/fbx/takes.fbx"
TICKS_PER_SECOND = 46186158000


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def capped(*words, status):
    return support.flounce(*words, "--threads", 1, status=status, preexec_fn=cap).stderr


def chain(length):
    return Maker(*({"children": [i + 1], "translation": [0, 0.1, 0]} for i in range(length)), {})


def slide(maker, seconds):
    maker.clip("Vast", (0, "translation", [0, seconds], maker.accessor([(0, 0, 0), (1, 0, 0)])))
    return maker


def empty_png(side):
    header = b"IHDR" + struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, b"IDAT" + zlib.compress(b""), b"IEND"))


@unittest.skipIf(b"__asan_init" in support.FLOUNCE.read_bytes(), "ASan reserves terabytes")
class Refusals(support.Case):
    def refused(self, *words, saying, status=1):
        message = capped(*words, status=status)
        self.assertEqual(message.count("flounce:"), 1, message)
        for part in saying:
            self.assertIn(part, message)
        self.assertFalse(list(self.folder.glob("out*")))

    def refused_model(self, maker, *saying):
        self.refused("inspect", maker.save(self.folder / "made.glb"), saying=("made.glb", *saying))

    def refused_fbx(self, old, new, *saying):
        path = self.folder / "made.fbx"
        path.write_text(TAKES.read_text().replace(old, new))
        self.refused("inspect", path, saying=("made.fbx", *saying))

    def effect(self, **keys):
        recipe = {"effects": [{"type": "spheres", **keys}]}
        return "--recipe", self.write_json("effect.json", recipe)

    def test_real_work_fits_under_the_caps(self):
        words = "bake", DANCER, "--chain", "Tail_0", "-o"
        capped(*words, self.folder / "capped.glb", status=0)
        support.flounce(*words, self.folder / "free.glb")
        self.assertTrue((self.folder / "capped.glb").read_bytes() ==
                        (self.folder / "free.glb").read_bytes())

    def test_file_size(self):
        huge = self.folder / "huge"
        with open(huge, "wb") as file:
            file.truncate(3 << 30)
        self.refused("inspect", huge, saying=("huge", "limit of 2047 MiB"))
        self.refused("bake", DANCER, "--recipe", huge, "-o", self.folder / "out.glb",
                     saying=("huge", "limit of 16 MiB"))
        self.refused("batch", huge, saying=("huge", "16 MiB"))

    def test_bones(self):
        self.refused_model(Maker(*[{}] * 100_001), "100001 nodes", "limit of 100000")

    def test_depth(self):
        self.refused_model(chain(5000), "4096 levels deep")
        self.refused_fbx("Takes: {", "Takes: {\n" + "Take: {\n" * 100_000, "limit of 64")

    def test_vertices(self):
        maker = Maker({"mesh": 0})
        maker.triangle()
        maker.json["accessors"][0] = {"count": 50_000_001, "type": "VEC3", "componentType": 5126}
        self.refused_model(maker, "limit of 50000000 vertices")

    def test_keys_that_a_file_claims(self):
        maker = slide(Maker({}), 1)
        for accessor in maker.json["accessors"]:
            del accessor["bufferView"]
            accessor["count"] = 100_000_001
        self.refused_model(maker, "Vast", "limit of 100000000 keys")

    def test_keys_that_a_bake_would_make(self):
        path = slide(chain(200), 14_000).save(self.folder / "long.glb")
        self.refused("bake", path, "--chain", "#1", "-o", self.folder / "out.glb",
                     saying=("Vast", "limit of 100000000 keys"))

    def test_duration(self):
        self.refused_model(slide(Maker({}), 14_401), "Vast", "limit is 14400 s")
        self.refused_fbx("4618615800", str(14_401 * TICKS_PER_SECOND), "Take", "limit is 14400 s")
        self.refused("particles", *self.effect(), "--seconds", 14_401, "-o",
                     self.folder / "out.usda", saying=("--seconds", "14400"), status=2)

    def test_particles(self):
        self.refused("particles", *self.effect(count=20_000_001), "-o", self.folder / "out.usda",
                     saying=("/effects/0/count", "limit of 20000000"))
        self.refused("particles", *self.effect(count=20_000_000), "-o", self.folder / "out.glb",
                     saying=("limit of 65535", ".usda"))
        self.refused("particles", *self.effect(count=200_000), "--seconds", 10, "-o",
                     self.folder / "out.hjson", saying=("limit of 10000000", ".usda"))

    def test_pixels(self):
        self.refused("preview", DANCER, "--size", "8193x8192", "-o", self.folder / "out.png",
                     saying=("--size", "8192"), status=2)
        (self.folder / "mask.png").write_bytes(empty_png(16_000))
        mask = {"type": "texture", "file": "mask.png"}
        self.refused("particles", DANCER, *self.effect(type="dissolve", field=mask), "-o",
                     self.folder / "out.usda", saying=("mask.png", "16000x16000", "8192"))
