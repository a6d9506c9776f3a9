"""Checks that Blender, reading a baked file, puts the joints where the plugin does."""
import json
import math
from pathlib import Path

import support
from formats.gltf.gltf_file import Gltf
from importer.poses import inspect, plugin_poses


def key_times(path):
    """Blender does not turn between keys as glTF says, so this picks three times at which
    the first clip's moving tracks all have a key."""
    file = Gltf(path)
    tracks = [[time for (time,) in file.accessor(sampler["input"])]
              for sampler in file.json["animations"][0]["samplers"]]
    times = sorted(set.intersection(*(set(track) for track in tracks if len(track) > 2)))
    start = min(track[0] for track in tracks)
    return [times[len(times) * third // 3] - start for third in range(3)]


@support.needs_blender
class BlenderCase(support.Case):
    def bake(self, source, *words):
        output = self.folder / f"{source.name}.glb"
        support.flounce("bake", source, "-o", output, *words)
        return output

    def compare(self, outputs):
        cases = []
        for path in outputs:
            found = inspect(path)
            clip = found["clips"][0]
            poses = plugin_poses(path, key_times(path), 1)[1:]
            cases.append((path, clip, [bone["name"] for bone in found["bones"]], poses))
        request = self.write_json("request.json", [
            (str(path), clip["name"], [clip["start"] + pose["time"] for pose in poses])
            for path, clip, _, poses in cases])
        reply = self.folder / "reply.json"
        support.blender(Path(__file__).with_name("blender_joints.py"), request, reply)
        worst = {}
        for (path, _, names, poses), answer in zip(
                cases, json.loads(reply.read_text()), strict=True):
            distances = [math.dist(place, theirs[name])
                         for pose, theirs in zip(poses, answer, strict=True)
                         for name, place in zip(names, pose["bones"])
                         if name in theirs and names.count(name) == 1]
            self.assertGreater(len(distances), len(poses) * len(names) / 2, path.name)
            worst[path.name] = max(distances)
        print(worst)
        self.assertLess(max(worst.values()), 1e-4, worst)
