"""Reads pictures back without the code that wrote them."""
import itertools
import struct
import subprocess
import zlib


def decoded(path, layout="rgb24"):
    """Every frame's bytes, by ffmpeg."""
    return subprocess.run(["ffmpeg", "-v", "error", "-i", str(path), "-vsync", "0", "-f",
                           "rawvideo", "-pix_fmt", layout, "-"],
                          capture_output=True, check=True).stdout


def mean_difference(first, second):
    return sum(abs(a - b) for a, b in zip(first, second, strict=True)) / len(first)


def _exr_header(data):
    attributes, at = {}, 8
    while data[at]:
        name, kind, _ = data[at:at + 600].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size, = struct.unpack_from("<i", data, at - 4)
        attributes[name.decode()] = data[at:at + size]
        at += size
    return attributes, at + 1


def _unzipped(block):
    steps = zlib.decompress(block)
    split = bytes(itertools.accumulate(steps, lambda last, step: (last + step - 128) & 255))
    result, half = bytearray(len(split)), (len(split) + 1) // 2
    result[0::2], result[1::2] = split[:half], split[half:]
    return result


def exr_channels(path):
    """The values of each channel of a scan-line EXR with ZIP compression, top row first."""
    data = path.read_bytes()
    attributes, at = _exr_header(data)
    _, _, right, bottom = struct.unpack("<4i", attributes["dataWindow"])
    layouts, listed = {}, attributes["channels"]
    while listed[0]:
        name, listed = listed.split(b"\0", 1)
        layouts[name.decode()] = struct.Struct(f"<{right + 1}{'Ief'[listed[0]]}")
        listed = listed[16:]
    row_size = sum(layout.size for layout in layouts.values())
    channels = {name: [] for name in layouts}
    for offset in struct.unpack_from(f"<{bottom // 16 + 1}Q", data, at):
        top, size = struct.unpack_from("<2i", data, offset)
        rows = min(16, bottom + 1 - top)
        block = data[offset + 8:offset + 8 + size]
        block, place = block if size == rows * row_size else _unzipped(block), 0
        for name, layout in list(layouts.items()) * rows:
            channels[name] += layout.unpack_from(block, place)
            place += layout.size
    return channels
