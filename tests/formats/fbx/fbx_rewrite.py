"""Edits a binary FBX file of 32-bit offsets, and writes it in either byte order. A record is
[name, values, children], and a value is (type code, content)."""
import struct
import zlib

from formats.fbx.fbx_records import CODES, binary_value

FOOTER_SIZE = 160


def read_block(data, at):
    records = []
    while True:
        end, count, _, name_size = struct.unpack_from("<IIIB", data, at)
        at += 13 + name_size
        if end == 0:
            return records
        name, values = data[at - name_size:at].decode(), []
        for _ in range(count):
            code = chr(data[at])
            value, at = binary_value(data, at)
            values.append((code, value))
        records.append([name, values, read_block(data, at) if at < end else []])
        at = end


def read(path):
    return read_block(path.read_bytes(), 27)


def pack_value(code, value, order):
    if code in "SR":
        return struct.pack(order + "I", len(value)) + value.encode("latin-1")
    layout = (CODES | {"Z": "B"})[code]
    if code.isupper():
        return struct.pack(order + layout, value)
    packed = zlib.compress(struct.pack(f"{order}{len(value)}{layout}", *value), 1)
    return struct.pack(order + "III", len(value), 1, len(packed)) + packed


def pack_block(records, output, order):
    for name, values, children in records:
        start = len(output)
        packed = b"".join(code.encode() + pack_value(code, value, order) for code, value in values)
        output += bytes(13) + name.encode() + packed
        if children or not values:
            pack_block(children, output, order)
        struct.pack_into(order + "IIIB", output, start, len(output), len(values), len(packed),
                         len(name))
    output += bytes(13)


def write(path, records, order="<"):
    output = bytearray(b"Kaydara FBX Binary  \0\x1a")
    output += struct.pack(order + "?I", order == ">", 7400)
    pack_block(records, output, order)
    path.write_bytes(output + bytes(FOOTER_SIZE))
    return path


def text(*words):
    return [("S", word) for word in words]
