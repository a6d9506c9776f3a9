"""Reads and makes glTF files, sharing no code with the plugin."""
import base64
import json
import struct
from pathlib import Path
from urllib.parse import unquote

FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
LARGEST = {"b": 127, "B": 255, "h": 32767, "H": 65535}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Gltf:
    def __init__(self, path):
        self.path = Path(path)
        data = self.path.read_bytes()
        self.chunks = []
        offset = 12
        while data[:4] == b"glTF" and offset < len(data):
            size, kind = struct.unpack_from("<I4s", data, offset)
            self.chunks.append((kind, data[offset + 8:offset + 8 + size]))
            offset += 8 + size
        self.json = json.loads(self.chunks[0][1] if self.chunks else data)
        self.buffers = [self.linked(entry["uri"]) if "uri" in entry else
                        b"" if index else self.chunks[1][1]
                        for index, entry in enumerate(self.json.get("buffers", []))]

    def linked(self, uri):
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.path.parent / unquote(uri)).read_bytes()

    def view(self, index):
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.buffers[view["buffer"]][start:start + view["byteLength"]]

    def image(self, index):
        entry = self.json["images"][index]
        return self.linked(entry["uri"]) if "uri" in entry else self.view(entry["bufferView"])

    def _rows(self, owner, code, width, count):
        row = struct.Struct(f"<{width}{code}")
        stride = self.json["bufferViews"][owner["bufferView"]].get("byteStride", row.size)
        data = self.view(owner["bufferView"])
        return [row.unpack_from(data, owner.get("byteOffset", 0) + i * stride)
                for i in range(count)]

    def accessor(self, index):
        entry = self.json["accessors"][index]
        code, width, count = FORMATS[entry["componentType"]], WIDTHS[entry["type"]], entry["count"]
        rows = (self._rows(entry, code, width, count) if "bufferView" in entry
                else [(0,) * width] * count)
        if sparse := entry.get("sparse"):
            places = self._rows(sparse["indices"], FORMATS[sparse["indices"]["componentType"]], 1,
                                sparse["count"])
            changes = self._rows(sparse["values"], code, width, len(places))
            for (place,), row in zip(places, changes):
                rows[place] = row
        if entry.get("normalized"):
            rows = [tuple(max(value / LARGEST[code], -1) for value in row) for row in rows]
        return rows


class Maker:
    """A document under construction; `json` is free to change."""

    def __init__(self, *nodes):
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes)}
        self.data = b""

    def add(self, name, entry):
        self.json.setdefault(name, []).append(entry)
        return len(self.json[name]) - 1

    def view(self, data):
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data),
                                         "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows, code="f", **more):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in rows]
        row = struct.Struct(f"<{len(rows[0])}{code}")
        packed = [row.pack(*values) for values in rows]
        columns = list(zip(*map(row.unpack, packed)))
        return self.add("accessors", {
            "bufferView": self.view(b"".join(packed)), "count": len(rows),
            "componentType": next(key for key in FORMATS if FORMATS[key] == code),
            "type": next(key for key in WIDTHS if WIDTHS[key] == len(columns)),
            "min": list(map(min, columns)), "max": list(map(max, columns)), **more})

    def triangle(self, **attributes):
        """A mesh of one triangle."""
        corners = self.accessor([(0, 0, 0), (1, 0, 0.25), (0, 2, 0)])
        return self.add("meshes", {"primitives": [{"attributes": {"POSITION": corners,
                                                                  **attributes}}]})

    def clip(self, name, *channels):
        """Each channel is (node, path, times, accessor of values[, interpolation])."""
        animation = {"name": name, "channels": [], "samplers": []}
        for node, path, times, values, *kind in channels:
            animation["channels"].append({"sampler": len(animation["samplers"]),
                                          "target": {"node": node, "path": path}})
            animation["samplers"].append({"input": self.accessor(times), "output": values,
                                          "interpolation": kind[0] if kind else "LINEAR"})
        return self.add("animations", animation)

    def save(self, path, more_chunks=b""):
        document = dict(self.json)
        if self.data:
            document["buffers"] = [{"byteLength": len(self.data)}]
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        if self.data:
            body += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        body += more_chunks
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return path
