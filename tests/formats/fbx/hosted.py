"""Asks the plugin, through its ABI, where a file's joints are."""
import ctypes
from ctypes import POINTER, byref, c_char_p, c_double, c_float, c_uint32, c_void_p

import support

PLUGIN = ctypes.CDLL(str(support.PLUGIN))
PLUGIN.flounce_get_interface.restype = POINTER(c_void_p)
SLOTS = {"context.create": 1, "asset.load": 0, "asset.describe": 3, "rig.describe": 2,
         "rig.matrices": 4, "clip.describe": 2, "clip.sample": 3}


def call(function, *arguments):
    table = PLUGIN.flounce_get_interface(f"flounce.{function.split('.')[0]}/1".encode())
    error = ctypes.create_string_buffer(1280)
    if ctypes.CFUNCTYPE(ctypes.c_int32)(table[SLOTS[function]])(*arguments, error):
        raise AssertionError(error[256:].split(b"\0")[0].decode())


def describe(kind, handle, counts, **fields):
    class Description(ctypes.Structure):
        _fields_ = [(name, c_uint32) for name in ["size", *counts]] + list(fields.items())

    description = Description(ctypes.sizeof(Description))
    call(f"{kind}.describe", handle, byref(description))
    return description


class Character:
    def __init__(self, path):
        context, asset = c_void_p(), c_void_p()
        call("context.create", None, byref(context))
        call("asset.load", context, bytes(path), None, None, byref(asset))
        parts = describe("asset", asset, ["a", "b", "c", "clip_count", "d"], rig=c_void_p,
                         surfaces=c_void_p * 3, clips=POINTER(c_void_p), warnings=c_void_p)
        self.path, self.rig, self.clips = path, c_void_p(parts.rig), {}
        rig = describe("rig", self.rig, ["count"], name=c_char_p, names=POINTER(c_char_p),
                       arrays=c_void_p * 2)
        self.bones = [name.decode() for name in rig.names[:rig.count]]
        for handle in map(c_void_p, parts.clips[:parts.clip_count]):
            clip = describe("clip", handle, ["count"], name=c_char_p, tracks=c_void_p,
                            duration=c_double, start=c_double, fps=c_double)
            clip.handle = handle
            self.clips[clip.name.decode()] = clip

    def joints(self, clip, time):
        pose = (c_float * (10 * len(self.bones)))()
        matrices = (c_float * (16 * len(self.bones)))()
        call("clip.sample", self.clips[clip].handle, c_double(time), pose)
        call("rig.matrices", self.rig, pose, matrices)
        return {name: matrices[16 * i + 12:16 * i + 15] for i, name in enumerate(self.bones)}
