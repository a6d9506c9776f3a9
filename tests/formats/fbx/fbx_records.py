"""A plain FBX reader that shares nothing with Flounce's. A record is (name, values, children)."""
import re
import struct
import zlib

CODES = {"Y": "h", "C": "B", "I": "i", "L": "q", "F": "f", "D": "d",
         "b": "B", "c": "B", "i": "i", "l": "q", "f": "f", "d": "d"}


def binary_value(data, at):
    code = chr(data[at])
    if code in "SR":
        size, = struct.unpack_from("<I", data, at + 1)
        return data[at + 5:at + 5 + size].decode("latin-1"), at + 5 + size
    if code.isupper():
        layout = struct.Struct("<" + CODES[code])
        return layout.unpack_from(data, at + 1)[0], at + 1 + layout.size
    count, packed, size = struct.unpack_from("<III", data, at + 1)
    stored = data[at + 13:at + 13 + size]
    numbers = struct.unpack(f"<{count}{CODES[code]}", zlib.decompress(stored) if packed else stored)
    return numbers, at + 13 + size


def binary_block(data, at, header):
    records = []
    while True:
        end, count, size, name_size = header.unpack_from(data, at)
        at += header.size + name_size
        if end == 0:
            return records, at
        name, values, children = data[at - name_size:at].decode(), [], []
        values_end = at + size
        for _ in range(count):
            value, at = binary_value(data, at)
            values.append(value)
        assert at == values_end
        if at < end:
            children, at = binary_block(data, at, header)
        assert at == end
        records.append((name, values, children))


def ascii_block(tokens):
    records = []
    for token in tokens:
        if token == "}":
            break
        if token[0] in ";*":
            continue
        if token == "{":
            records[-1][2].extend(ascii_block(tokens))
        elif token.endswith(":"):
            records.append((token[:-1], [], []))
        else:
            is_number = token[0] in "-0123456789"
            number = int if token.lstrip("-").isdigit() else float
            records[-1][1].append(number(token) if is_number else token.strip('"'))
    return [(name, [tuple(children[0][1])], []) if children and children[0][0] == "a"
            else (name, values, children) for name, values, children in records]


def child(records, name):
    return next(record for record in records if record[0] == name)


class File:
    def __init__(self, path):
        data = path.read_bytes()
        self.is_binary = data.startswith(b"Kaydara")
        if self.is_binary:
            wide = struct.unpack_from("<I", data, 23)[0] >= 7500
            self.records, _ = binary_block(data, 27, struct.Struct("<QQQB" if wide else "<IIIB"))
        else:
            tokens = re.findall(r'"[^"]*"|;.*|[{}]|[^\s,{}]+', data.decode("latin-1"))
            self.records = ascii_block(iter(tokens))
        self.objects = {record[1][0]: record for record in child(self.records, "Objects")[2]}
        self.links = [tuple(record[1]) for record in child(self.records, "Connections")[2]]

    def name(self, key):
        return self.objects[key][1][1].split("\0")[0].split("::", 1)[-1]

    def animation_of(self, names):
        """The ids of the curve nodes and curves that move or turn these models."""
        moving = {link[1] for link in self.links if link[-1] in ("Lcl Rotation", "Lcl Translation")
                  and self.name(link[2]) in names}
        return moving | {link[1] for link in self.links if link[2] in moving}

    def of_class(self, class_name):
        return [key for key, record in self.objects.items() if record[0] == class_name]

    def take_names(self):
        """As the objects have them, and as the Takes section does."""
        listed = child(self.records, "Takes")[2]
        return ([self.name(key) for key in self.of_class("AnimationStack")],
                [values[0] for name, values, _ in listed if name == "Take"])

    def miscounted(self):
        """The classes whose number in Definitions is wrong, each with the difference."""
        stated = {values[0]: child(fields, "Count")[1][0]
                  for name, values, fields in child(self.records, "Definitions")[2]
                  if name == "ObjectType"}
        gaps = {name: stated.get(name, 0) - len(self.of_class(name))
                for name in stated.keys() | {record[0] for record in self.objects.values()}}
        return {name: gap for name, gap in gaps.items() if gap and name != "GlobalSettings"}

    def baked_curves(self):
        return [(child(record[2], "KeyTime")[1][0], child(record[2], "KeyValueFloat")[1][0])
                for key, record in self.objects.items()
                if record[0] == "AnimationCurve" and self.name(key) == "Flounce"]
