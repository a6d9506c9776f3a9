"""Holds the package's structs, tables and constants against the C headers."""
import ctypes
import enum
import re

import support
from package import flounce

INCLUDE = support.ROOT / "hostsdk" / "include"
HEADERS = re.sub(r"/\*.*?\*/", "", "".join(
    path.read_text() for path in sorted(INCLUDE.glob("flounce/*.h"))), flags=re.DOTALL)
BODIES = dict(re.findall(r"typedef struct (fln_\w+) \{(.*?)\} \1;", HEADERS, re.DOTALL))

# The package draws through previews, and not with a bare renderer.
UNBOUND = {"fln_scene", "fln_instances"}
SCALARS = {"void": None, "char": ctypes.c_char, "float": ctypes.c_float, "double": ctypes.c_double,
           "int32_t": ctypes.c_int32, "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64,
           "fln_status": ctypes.c_int32, "fln_task": ctypes.c_void_p}


def c_name(kind):
    return "fln" + re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), kind.__name__)


STRUCTS = {c_name(kind): kind for module in (flounce.abi.structs, flounce.abi.tables)
           for kind in vars(module).values()
           if isinstance(kind, type) and issubclass(kind, ctypes.Structure)
           and kind not in (ctypes.Structure, flounce.abi.structs.Sized)}


def fields_of(kind):
    return [field for base in reversed(kind.__mro__) for field in vars(base).get("_fields_", [])]


def constants():
    for name, value in vars(flounce.abi.constants).items():
        if isinstance(value, int):
            yield f"FLN_{name}", value
        elif isinstance(value, enum.EnumMeta):
            prefix = {"Status": "ERROR", "DebugKind": "DEBUG", "FileUse": "FILE",
                      "RootMotion": "ROOT_MOTION"}.get(
                name, name.upper())
            for member in value:
                yield "FLN_OK" if member.name == "OK" else f"FLN_{prefix}_{member.name}", member


def declarations(body):
    """Each member's name, its type, and its parameters if it is a function."""
    for text in filter(None, map(str.strip, body.split(";"))):
        function = re.fullmatch(r"(.*?)\(\*(\w+)\)\((.*)\)", text, re.DOTALL)
        if function:
            words = [] if function[3] == "void" else function[3].split(",")
            yield function[2], function[1], [re.sub(r"\w+$", "", word) for word in words]
        else:
            kind, name, length = re.fullmatch(r"(.*?)(\w+)(\[\d+\])?", text).groups("")
            yield name, kind + length, None


def type_fits(c_type, kind):
    base = re.search(r"\w+", c_type.replace("const", ""))[0]
    named = SCALARS.get(base, STRUCTS.get(base))
    length = re.search(r"\[(\d+)\]", c_type)
    if length:
        return kind is named * int(length[1])
    stars = c_type.count("*")
    if stars == 0:
        return kind is named
    if kind is ctypes.c_char_p:
        return (base, stars) == ("char", 1)
    return kind is ctypes.c_void_p or kind is ctypes.POINTER(
        ctypes.c_void_p if stars > 1 else named)


def member_fits(c_type, parameters, kind):
    if parameters is None:
        return type_fits(c_type, kind)
    return kind is ctypes.c_void_p or (
        type_fits(c_type, kind._restype_) and len(parameters) == len(kind._argtypes_)
        and all(map(type_fits, parameters, kind._argtypes_)))


class Headers(support.Case):
    def test_every_struct_and_table_is_bound(self):
        self.assertEqual(set(STRUCTS), set(BODIES) - UNBOUND)

    def test_members_have_the_same_names_and_types(self):
        for name, kind in STRUCTS.items():
            with self.subTest(name):
                declared, bound = list(declarations(BODIES[name])), fields_of(kind)
                self.assertEqual([field[0] for field in bound], [field[0] for field in declared])
                self.assertEqual([member for (member, *in_c), (_, ours) in zip(declared, bound)
                                  if not member_fits(*in_c, ours)], [])

    def test_the_compiler_agrees_on_offsets_sizes_and_constants(self):
        claims = [f"{name} == {int(value)}" for name, value in constants()]
        for name, kind in STRUCTS.items():
            claims.append(f"sizeof({name}) == {ctypes.sizeof(kind)}")
            claims += [f"offsetof({name}, {member}) == {getattr(kind, member).offset}"
                       for member, _ in fields_of(kind)]
        source = self.folder / "claims.c"
        source.write_text("#include <flounce/flounce.h>\n#include <stddef.h>\n" + "".join(
            f'_Static_assert({claim}, "{claim}");\n' for claim in claims))
        support.run("cc", "-std=c11", "-fsyntax-only", "-I", INCLUDE, source)
        self.assertGreater(len(claims), 300)

    def test_no_enumeration_lacks_a_member(self):
        bound = dict(constants())
        for body in re.findall(r"enum \{(.*?)\};", HEADERS, re.DOTALL):
            names = set(re.findall(r"FLN_\w+", body))
            if names & set(bound):
                self.assertEqual(names - set(bound), set())

    def test_the_package_has_the_version_of_the_plugin(self):
        self.assertEqual(flounce.__version__, flounce.Context().version)
