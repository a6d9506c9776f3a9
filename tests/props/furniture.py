"""Small props, and a rope to drop on them."""
import itertools
import math

from python.package import flounce

RADIUS = 0.01
STEP = 1 / 60
ROPE = {"root": "bone1", "radius": RADIUS, "stiffness": 0, "damping": 0.1, "gravity": [0, -9.8, 0],
        "limit_angle": 0, "bend_limit": 0}


def box_arrays(low, high):
    corners = [list(corner) for corner in itertools.product(*zip(low, high))]
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return corners, [[a, b, c] for a, b, c, _ in quads] + [[a, c, d] for a, _, c, d in quads]


def box(low, high):
    return flounce.Mesh(*box_arrays(low, high))


def boxes(*corners):
    arrays = [box_arrays(*each) for each in corners]
    return flounce.Mesh([point for points, _ in arrays for point in points],
                        [[8 * number + vertex for vertex in triangle]
                         for number, (_, triangles) in enumerate(arrays) for triangle in triangles])


def sheet(height, reach=2):
    return flounce.Mesh([[x, height, z] for x in (-reach, reach) for z in (-reach, reach)],
                        [[0, 1, 3], [0, 3, 2]])


def furniture(mesh, path=(), **options):
    """A prop, whose clip moves it through the (time, position) of `path`."""
    rig = flounce.Rig(["thing"], [-1], [flounce.Transform()], **options)
    clips = [flounce.Clip(rig, [flounce.Track(0, flounce.Channel.TRANSLATION, *zip(*path))])
             ] if path else []
    return flounce.Asset(rig, meshes=[mesh], clips=clips)


def rope(step=(0.1, 0, 0), **options):
    """Six bones from the origin; by default it starts level, along X."""
    rest = [flounce.Transform()] * 2 + [flounce.Transform(step)] * 6
    return flounce.Rig([f"bone{index}" for index in range(8)], range(-1, 7), rest, **options)


def joints(rig, pose):
    matrices = rig.matrices(pose)
    return [[matrices[bone, 3, axis] for axis in range(3)] for bone in range(1, len(rig))]


def play(solver, seconds, before_step=lambda time: None):
    """The joints after each step."""
    history = []
    for step in range(round(seconds / STEP) + 1):
        before_step(step * STEP)
        pose = solver.rig.rest_pose()
        solver.step(pose, STEP)
        history.append(joints(solver.rig, pose))
    return history


def distance_to_box(point, low, high):
    return math.hypot(*(max(a - x, x - b, 0) for x, a, b in zip(point, low, high)))


def along_bones(points, parts=20):
    return [[a + (b - a) * part / parts for a, b in zip(start, end)]
            for start, end in zip(points, points[1:]) for part in range(parts + 1)]
