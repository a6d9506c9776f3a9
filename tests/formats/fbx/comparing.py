"""How far apart joints are in two files, or in Flounce and in Blender."""
import json
import math
from pathlib import Path

import support

TENTH_OF_A_MILLIMETRE = 1e-4


def frames(clip):
    return [frame / clip.fps for frame in range(0, int(clip.duration * clip.fps + 1e-6) + 1, 3)]


def distance(ours, theirs):
    shared = ours.keys() & theirs.keys()
    assert len(shared) >= 3, (list(ours), list(theirs))
    return max(math.dist(ours[name], theirs[name]) for name in shared)


def farthest_apart(first, second, names=None):
    return max(distance(first.joints(name, time), second.joints(name, time))
               for name in names or first.clips for time in frames(first.clips[name]))


def blender_gaps(folder, jobs, as_imported=()):
    """For pairs of a Character and {clip: times}: each clip, and its greatest distance.

    Bones that Blender connects are freed, except in the files of `as_imported`."""
    request, answer = folder / "jobs.json", folder / "joints.json"
    request.write_text(json.dumps([
        {"path": str(character.path), "disconnect": character.path not in as_imported,
         "clips": {name: [character.clips[name].start + time for time in times]
                   for name, times in clips.items()}}
        for character, clips in jobs]))
    support.blender(Path(__file__).with_name("blender_joints.py"), request, answer)
    return [(f"{character.path.name}: {name}",
             max(distance(character.joints(name, time), theirs)
                 for time, theirs in zip(times, poses[name])))
            for (character, clips), poses in zip(jobs, json.loads(answer.read_text()))
            for name, times in clips.items()]
