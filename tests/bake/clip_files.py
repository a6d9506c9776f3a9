"""Reads a GLB's tracks, and makes libraries of clip files for a fixture."""
from formats.gltf.gltf_file import Gltf, Maker
from support import FIXTURES

FPS = 30


def clips_in(path):
    """For each clip's name: interpolation, times and values, by node name and channel."""
    file = Gltf(path)
    clips = {}
    for animation in file.json["animations"]:
        tracks = clips[animation["name"]] = {}
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            tracks[file.json["nodes"][target["node"]]["name"], target["path"]] = (
                sampler.get("interpolation", "LINEAR"),
                [time for time, in file.accessor(sampler["input"])],
                file.accessor(sampler["output"]))
    return clips


def editable(path):
    file, maker = Gltf(path), Maker()
    maker.json, maker.data = file.json, file.buffers[0]
    return maker


def write_clip_files(folder, count, seconds=3.0, model=FIXTURES / "dancer.glb"):
    """As a studio has them: no mesh and one clip, each another stretch of one of the model's."""
    character = Gltf(model).json
    nodes = [{key: value for key, value in node.items() if key not in ("mesh", "skin")}
             for node in character["nodes"]]
    names = [node["name"] for node in nodes]
    clips = list(clips_in(model).values())
    frames = range(round(seconds * FPS) + 1)
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"clip_{index:04}.glb" for index in range(count)]
    for index, path in enumerate(paths):
        maker = Maker(*nodes)
        maker.json["scenes"] = character["scenes"]
        skipped, clip = divmod(index, len(clips))
        maker.clip(path.stem, *(
            (names.index(bone), channel, [frame / FPS for frame in frames],
             maker.accessor([keys[(skipped + frame) % (len(keys) - 1)] for frame in frames]))
            for (bone, channel), (_, _, keys) in clips[clip].items() if channel != "weights"))
        maker.save(path)
    return paths
