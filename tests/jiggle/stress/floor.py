"""Puts a body on the floor so that its chains still have a clear pose."""
from jiggle.stress.skeleton import turned

# Kept between the floor and a chain's root, besides the chain's radius there.
ROOT_MARGIN = 0.005


def supports(recipe):
    """(bone, point on it, least height) for each part of the body that must stay above the floor.

    A linked skirt cannot slide out from under the hips or a thigh, so they leave it just room.
    Everything else may press a chain against the floor.
    """
    skirt = next(chain for chain in recipe["chains"] if chain["root"].startswith("Skirt"))
    room = 2.1 * skirt["radius"]["value"] if "links" in recipe else 0
    found = [(bone + side, (0, 0, 0), 0.02) for bone in ("Toes", "Hand") for side in ("_L", "_R")]
    for chain in recipe["chains"]:
        radius = chain["radius"]["value"] * chain["radius"]["curve"][0][1]
        found.append((chain["root"], (0, 0, 0), radius + ROOT_MARGIN))
    for collider in recipe["colliders"]:
        if "bone" not in collider:
            continue
        height = collider["radius"] + room * collider["name"].startswith(("hips", "thigh"))
        axis = 0 if "rotation" in collider else 1
        for end in -0.5, 0.5:
            point = list(collider["offset"])
            point[axis] += end * collider.get("length", 0)
            found.append((collider["bone"], tuple(point), height))
    return found


def heights_over_hips(skeleton, poses, points):
    """For each pose, the height of each (bone, point) over Hips."""
    heights = []
    for _, turns in poses:
        frames = skeleton.frames_of(((0, 0, 0), turns), [bone for bone, _ in points])
        heights.append([frames[bone][0][1] + turned(frames[bone][1], point)[1]
                        for bone, point in points])
    return heights


def grounded(poses, heights, least_heights):
    """Raises each pose by what its lowest support needs."""
    return [((x, air + max(least - height for least, height in zip(least_heights, row)), z), turns)
            for ((x, air, z), turns), row in zip(poses, heights)]
