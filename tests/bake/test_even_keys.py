"""Where the keys of a bake lie, in each format, read by code that is not Flounce's."""
import support
from formats.fbx.fbx_records import File, child
from formats.gltf.gltf_file import Gltf

FBX_TICKS_A_SECOND = 46186158000


def key_times(path):
    """The times of every curve or sampler in a file."""
    if path.suffix == ".fbx":
        file = File(path)
        return [[tick / FBX_TICKS_A_SECOND for tick in child(record[2], "KeyTime")[1][0]]
                for record in file.objects.values() if record[0] == "AnimationCurve"]
    file = Gltf(path)
    inputs = {sampler["input"] for clip in file.json["animations"] for sampler in clip["samplers"]}
    return [[time for time, in file.accessor(index)] for index in inputs]


def is_on_frames(times, fps):
    return all(abs(time * fps - round(time * fps)) < 1e-3 for time in times)


class EvenKeys(support.Case):
    def bake(self, source, output, *words):
        support.flounce("bake", support.FIXTURES / source, "--recipe",
                        support.FIXTURES / "dancer.json", "--clip", "Run",
                        *words, "-o", self.folder / output)
        return key_times(self.folder / output)

    def test_keys_lie_between_frames_only_when_they_are_asked_for(self):
        for source, output, *words in [("dancer.glb", "a.glb"), ("dancer.vrm", "b.vrm"),
                                       ("dancer.fbx", "c.vrma"),
                                       ("dancer.fbx", "d.fbx", "--animation-only"),
                                       ("dancer.glb", "e.fbx", "--animation-only")]:
            with self.subTest(output):
                self.assertTrue(all(is_on_frames(times, 30)
                                    for times in self.bake(source, output, *words)))
                self.assertFalse(all(is_on_frames(times, 30) for times in
                                     self.bake(source, output, *words, "--contact-keys")))

    def test_a_curve_at_another_rate_has_no_keys_at_the_files(self):
        curves = self.bake("dancer.fbx", "out.fbx", "--animation-only", "--fps", "12")
        self.assertTrue(any(len(times) == 9 and is_on_frames(times, 12) for times in curves))
        self.assertTrue(all(is_on_frames(times, 12) or is_on_frames(times, 30) for times in curves))
