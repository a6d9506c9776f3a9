"""Runs `flounce preview` on small scenes, and measures what it drew."""
import support
from formats.gltf.gltf_file import Maker
from preview.pictures import exr_channels

FIRST_MESH = 2
# At z = 0, a metre is 8 pixels of a picture that is 64 high.
CAMERA = {"position": [0, 0, 4], "target": [0, 0, 0], "fov": 90}


def ball(**more):
    return {"type": "spheres", "count": 1, "size": 2, "speed": 0, "gravity": [0, 0, 0],
            "resistance": 0, "life": 9, "palette": [[1, 0.5, 0.25]], "spread": 0,
            "speed_variation": 0, "size_variation": 0, **more}


def on_nothing(*effects, **look):
    return {"effects": effects, "preview": {"background": "#00000000", "camera": CAMERA,
                                            "ground": {"visible": False}, "bloom": 0, **look}}


class Shot:
    """The layers of an EXR. Places are in pixels from the top left corner."""

    def __init__(self, path, width):
        self.layers, self.width = exr_channels(path), width

    def __getitem__(self, name):
        return self.layers[name]

    def at(self, name, x, y):
        return self.layers[name][y * self.width + x]

    def row(self, name, y):
        return self.layers[name][y * self.width:(y + 1) * self.width]

    def centroid(self, weights):
        total = sum(weights)
        return (sum(w * (at % self.width + 0.5) for at, w in enumerate(weights)) / total,
                sum(w * (at // self.width + 0.5) for at, w in enumerate(weights)) / total)

    def place_of(self, index=0):
        """Of a mesh or, past the meshes, a particle."""
        return self.centroid([value == FIRST_MESH + index for value in self["id.V"]])


class ShotCase(support.Case):
    def preview(self, name, recipe, *words, size=(64, 64), **options):
        self.result = support.flounce(
            "preview", *words, "--recipe", self.write_json("recipe.json", recipe), "--draft",
            "--size", "%dx%d" % size, "-o", self.folder / name, **options)
        return self.folder / name

    def shoot(self, recipe, *words, time=0, size=(64, 64)):
        return Shot(self.preview("shot.exr", recipe, *words, "--time", time, size=size), size[0])

    def wall(self, *path, alpha=1):
        """Covers the picture's right half, at z = 0. It slides along `path` in a second."""
        maker = Maker({"mesh": 0})
        corners = maker.accessor([(0, -50, 0), (50, 0, 0), (0, 50, 0)])
        maker.add("meshes", {"primitives": [{"attributes": {"POSITION": corners}, "material": 0}]})
        maker.add("materials", {"alphaMode": "BLEND",
                                "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, alpha]}})
        if path:
            maker.clip("Slide", (0, "translation", [0, 1], maker.accessor(path)))
        return maker.save(self.folder / "wall.glb")
