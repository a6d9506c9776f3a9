"""The constants of the C headers."""
from enum import IntEnum

NONE = -1
CONTEXT_TIMERS = 1
BAKE_REPORT = 1
BAKE_KEEP_LOST = 2
BAKE_SHARED_RECIPE = 4
BAKE_DRAFT = 8
PLAYBACK_INPUT = 1
SETUP_IGNORE_SPRINGS = 1
COLLIDER_INSIDE = 1
CACHE_ALONE = 1
SAVE_BACK_UP = 1


class Status(IntEnum):
    OK = 0
    ARGUMENT = 1
    MEMORY = 2
    IO = 3
    FORMAT = 4
    UNSUPPORTED = 5
    RECIPE = 6
    LIMIT = 7
    NOT_FOUND = 8
    CANCELLED = 9
    IMPORTER = 10


class Log(IntEnum):
    NOTE = 0
    WARNING = 1


class FileUse(IntEnum):
    READ = 0
    MISSING = 1
    NAMED = 2
    WRITE = 3
    REMOVE = 4


class Channel(IntEnum):
    TRANSLATION = 0
    ROTATION = 1
    SCALE = 2
    MORPH = 3


class Interpolation(IntEnum):
    LINEAR = 0
    STEP = 1
    CUBIC = 2


class Shape(IntEnum):
    SPHERE = 0
    CAPSULE = 1
    PLANE = 2
    BOX = 3


class Space(IntEnum):
    LOCAL = 0
    COMPONENT = 1


class DebugKind(IntEnum):
    BONE = 0
    LINK = 1
    COLLIDER = 2
    LIMIT = 3
    CONTACT = 4
    TIP = 5


class Retarget(IntEnum):
    AUTO = 0
    BY_NAME = 1
    HUMANOID = 2


class RootMotion(IntEnum):
    KEEP = 0
    HIPS = 1
    STRIP = 2


class Cache(IntEnum):
    PARTICLES = 0
    MAPS = 1
    FIELD = 2


class Shot(IntEnum):
    DEBUG = 1
    COMPARE = 2
    INPUT = 4
    NO_EFFECTS = 8
    SHEET = 16
    CLIPPING = 32
