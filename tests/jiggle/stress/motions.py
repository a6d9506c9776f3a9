"""Hard motions for the dancer's skeleton, as key poses in seconds.

A key pose gives controls, in degrees or metres; those that it leaves out are as in STANDING.
`pitch` leans the whole body forward, `bank` to its right, `twist` turns it about its spine and
`turn` about the vertical. A limb's control serves both sides, unless it ends in _L or _R. The body
rests on the floor by its lowest part, or is `air` above that.
"""
import bisect
import functools

from jiggle.stress.skeleton import FPS, NO_TURN, about, inverse, product

STANDING = {"drop": 50, "elbow": 18}
ON_BACK = {"pitch": -85, "twist": 6, "nod": 22, "thigh": -14, "spread": 6, "drop": 25,
           "reach": -22}
ON_FRONT = {"pitch": 85, "twist": -5, "nod": -25, "thigh": 12, "spread": 6, "drop": 15, "reach": 5}
ON_SIDE = {"pitch": -80, "twist": 75, "nod": 10, "thigh": 35, "knee": 50, "reach": 60, "drop": 15}
CROUCHED = {"pitch": 25, "bow": 10, "nod": -20, "thigh": 95, "knee": 105, "reach": 40}
SEATED = {"thigh": 85, "knee": 85, "air": 0.02, "reach": 25}
ON_FLOOR = {"pitch": -15, "thigh": 66, "knee": 8, "spread": 12, "bow": 10, "reach": -20}

UPRIGHT = {
    "Kick": {0: {}, 0.35: {"thigh_L": -30, "knee_L": 70, "turn": 20},
             0.7: {"thigh_L": 95, "pitch": -12, "turn": -25, "drop": 10}, 1.2: {},
             1.6: {"spread_R": 70, "bank": -20, "drop": 15}, 2.1: {}, 2.4: {}},
    "Crouch": {0: {}, 0.5: CROUCHED, 1.2: {**CROUCHED, "turn": 40}, 1.7: {}, 2: {}},
    "Bow": {0: {}, 0.5: {"pitch": 55, "thigh": 55, "bow": 25, "nod": 20, "reach": -20},
            1: {"pitch": 50, "thigh": 50, "bow": 25, "nod": 15},
            1.5: {"pitch": -12, "thigh": -12, "bow": -15, "nod": -20, "drop": 0}, 2.2: {}},
    "HeadLoop": {0: {"nod": -20, "bow": -5}, 0.35: {"nod": 30, "bow": 20, "look": 25},
                 0.7: {"nod": -20, "bow": -5}, 1.05: {"nod": 30, "bow": 20, "look": -25},
                 1.4: {"nod": -20, "bow": -5}},
    "ArmsLoop": {0: {"drop": 45, "reach": 40}, 0.4: {"drop": -25, "reach": -10, "wring": 25},
                 0.8: {"drop": 20, "reach": -50}, 1.2: {"drop": -20, "reach": 30, "wring": -25},
                 1.6: {"drop": 45, "reach": 40}},
    "Dash": {0: {}, 0.2: {"pitch": 15, "thigh": 30, "knee": 40},
             0.55: {"z": 0.7, "pitch": 25, "thigh_L": 65, "thigh_R": -15, "knee": 40, "air": 0.06},
             0.9: {"z": 1.4, "pitch": -10, "thigh": 25, "knee": 45},
             1.4: {"z": 1.4, "x": 0.8, "turn": 90, "spread": 20}, 2.1: {"z": 1.4, "x": 0.8}},
    "Flip": {0: {}, 0.5: CROUCHED, 0.95: {"pitch": -50, "air": 0.3, "drop": -10},
             1.45: {"pitch": -190, "air": 0.5, "thigh": 70, "knee": 80},
             1.95: {"pitch": -320, "air": 0.2, "thigh": 40, "knee": 30},
             2.35: {**CROUCHED, "pitch": -335}, 3: {"pitch": -360}},
    "Seated": {0: SEATED, 0.6: {**SEATED, "thigh_L": 100, "knee_L": 40, "look": 30},
               1.2: {**SEATED, "spread": 20, "bow": 20}, 1.8: {}, 2.1: {}},
}

LYING = {
    "FallBack": {0: {}, 0.4: {"pitch": -20, "thigh": 15, "knee": 40, "drop": 10},
                 1.15: ON_BACK, 2.4: ON_BACK},
    "FallForward": {0: {}, 0.45: {"pitch": 25, "thigh": 40, "knee": 70, "reach": 60},
                    1.2: ON_FRONT, 2.4: ON_FRONT},
    "FallSide": {0: {}, 0.45: {"pitch": -15, "twist": 40, "thigh": 35, "knee": 70},
                 1.2: ON_SIDE, 2.4: ON_SIDE},
    "LieLoop": {0: ON_BACK, 1: {**ON_BACK, "thigh_L": 40, "knee_L": 90, "look": 20}, 2: ON_BACK},
    "Roll": {0: {**ON_BACK, "drop": 60, "reach": 0},
             0.8: {"pitch": -85, "twist": 90, "drop": 65, "x": 0.25},
             1.6: {**ON_FRONT, "pitch": -85, "twist": 180, "x": 0.5},
             2.4: {**ON_FRONT, "pitch": -85, "twist": 180, "x": 0.5}},
    "GetUp": {0: ON_BACK, 0.4: ON_BACK, 1.1: ON_FLOOR, 1.7: CROUCHED, 2.3: {}},
    "SitOnFloor": {0: {}, 0.5: CROUCHED, 1: ON_FLOOR, 2.4: ON_FLOOR},
    "Slide": {0: {}, 0.3: {"pitch": -15, "thigh": 30, "knee": 50, "z": 0.3},
              1: {**ON_BACK, "z": 1.2}, 1.6: {**ON_BACK, "z": 1.7}, 2.4: {**ON_BACK, "z": 1.7}},
}


def value_in(key_pose, control):
    both = control.removesuffix("_L").removesuffix("_R")
    return key_pose.get(control, key_pose.get(both, STANDING.get(both, 0)))


def value_at(motion, time, control):
    """A cubic Hermite curve through the keys that is flat at the ends and never overshoots."""
    times = list(motion)
    values = [value_in(key_pose, control) for key_pose in motion.values()]

    def slope(key):
        if key in (0, len(times) - 1):
            return 0
        before, after = ((values[at + 1] - values[at]) / (times[at + 1] - times[at])
                         for at in (key - 1, key))
        return 2 * before * after / (before + after) if before * after > 0 else 0

    key = min(bisect.bisect_right(times, time), len(times) - 1) - 1
    span = times[key + 1] - times[key]
    t = (time - times[key]) / span
    return (values[key] + t * t * (3 - 2 * t) * (values[key + 1] - values[key])
            + span * t * (1 - t) * ((1 - t) * slope(key) - t * slope(key + 1)))


def turns_from_t_pose(value):
    """Each bone's turn against its parent, about the axes of the world in the T-pose."""
    def chained(*turns):
        return functools.reduce(product, (about(axis, angle) for axis, angle in turns))

    turns = {"Hips": chained((1, value("turn")), (0, value("pitch")), (2, value("bank")),
                             (1, value("twist"))),
             "Chest": chained((1, value("wring")), (0, value("bow"))),
             "Neck": chained((1, value("look")), (0, value("nod")))}
    for side, sign in ("_L", 1), ("_R", -1):
        turns["UpperArm" + side] = chained((1, -sign * value("reach" + side)),
                                           (2, -sign * value("drop" + side)))
        turns["LowerArm" + side] = about(1, -sign * value("elbow" + side))
        turns["UpperLeg" + side] = chained((0, -value("thigh" + side)),
                                           (2, sign * value("spread" + side)))
        turns["LowerLeg" + side] = about(0, value("knee" + side))
    return turns


def poses_of(motion, speed, dancer):
    """A pose for each frame, with Hips at the height `air`. The dancer rests in a T-pose."""
    rest = dancer.frames_of(((0, 0, 0), {}), dancer.parents)
    length = max(motion)
    count = round(length * FPS / speed)
    poses = []
    for frame in range(count + 1):
        value = functools.partial(value_at, motion, length * frame / count)
        turns = {}
        for bone, turn in turns_from_t_pose(value).items():
            above = rest[dancer.parents[bone]][1] if dancer.parents[bone] else NO_TURN
            turns[bone] = product(inverse(above), product(turn, rest[bone][1]))
        poses.append(((value("x"), value("air"), value("z")), turns))
    return poses
