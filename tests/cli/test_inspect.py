import support
from formats.gltf.gltf_file import Maker


class Inspect(support.Case):
    def test_it_shows_the_size_of_the_skeleton_in_metres(self):
        model = Maker({"name": "Root", "scale": [100, 100, 100], "children": [1]},
                      {"name": "Tip", "translation": [-0.25, 1.5, 0]}).save(self.folder / "a.glb")
        self.assertIn("Bones: 2, spanning 25 x 150 x 0 m", support.flounce("inspect", model).stdout)
