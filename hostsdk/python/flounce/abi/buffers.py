"""Passes arrays to and from the plugin by the buffer protocol, with no copy."""
from __future__ import annotations

import array
import ctypes
import math
import struct
import sys
from ctypes import c_char_p, c_int, c_ssize_t, c_void_p
from typing import Any, Iterable, Iterator, Sequence, TypeVar

from .calls import decode
from .structs import Transform, fields

# Any C-contiguous buffer, such as a NumPy array. What is only read may also be nested lists.
Numbers = Any

TRANSFORM_FLOATS = 10
TYPE_NAMES = {"f": "float32", "d": "float64", "i": "int32", "I": "uint32", "B": "uint8"}
NATIVE_ORDERS = "@=" + ("<" if sys.byteorder == "little" else ">")

Item = TypeVar("Item", bound=ctypes.Structure)


class PyBuffer(ctypes.Structure):
    _fields_ = fields(buf=c_void_p, obj=c_void_p, len=c_ssize_t, itemsize=c_ssize_t,
                      readonly=c_int, ndim=c_int, format=c_char_p, shape=c_void_p,
                      strides=c_void_p, suboffsets=c_void_p, internal=c_void_p)


get_buffer = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, ctypes.POINTER(PyBuffer), c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi))
release_buffer = ctypes.PYFUNCTYPE(None, ctypes.POINTER(PyBuffer))(
    ("PyBuffer_Release", ctypes.pythonapi))


def address_of(view: memoryview) -> int | None:
    """Unlike `from_buffer` in ctypes, this also takes what is read-only."""
    buffer = PyBuffer()
    get_buffer(view, buffer, 0)
    address: int | None = buffer.buf
    release_buffer(buffer)
    return address


def flatten(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, Transform):
            yield from (*value.translation, *value.rotation, *value.scale)
        elif hasattr(value, "__len__") and not isinstance(value, str):
            yield from flatten(value)
        else:
            yield value


def holds(view: memoryview, code: str) -> bool:
    if isinstance(view.obj, Transform) or getattr(view.obj, "_type_", None) is Transform:
        return code == "f"
    return view.format.lstrip(NATIVE_ORDERS) == code


class Span:
    """A caller's array, checked, and held in place for as long as this lives."""

    def __init__(self, name: str, values: Numbers, code: str, count: int | None = None, *,
                 written: bool = False) -> None:
        if isinstance(values, (list, tuple, range)) and not written:
            values = array.array(code, flatten(values))
        try:
            view = self._view = memoryview(values)
        except TypeError:
            raise TypeError(f"`{name}` must be an array of {TYPE_NAMES[code]}, "
                            f"not {type(values).__name__}") from None
        if not holds(view, code):
            raise TypeError(f"`{name}` must hold {TYPE_NAMES[code]}, not "
                            f"{TYPE_NAMES.get(view.format, repr(view.format))}")
        if not view.c_contiguous or (written and view.readonly):
            raise ValueError(f"`{name}` must be C-contiguous{' and writable' * written}")
        self.name = name
        self.byte_count = view.nbytes
        self.count = view.nbytes // struct.calcsize(code)
        self.address = address_of(view)
        self._as_parameter_ = c_void_p(self.address)
        if count is not None and self.count != count:
            raise ValueError(f"`{name}` holds {self.count} numbers, and must hold {count}")

    def rows(self, width: int) -> int:
        if width == 0 or self.count % width:
            raise ValueError(f"`{self.name}` holds {self.count} numbers, which is no multiple "
                             f"of {width}")
        return self.count // width


def shaped(memory: Any, code: str, shape: Sequence[int]) -> memoryview:
    """A last dimension of 1 is left out."""
    view = memoryview(memory).cast("B")
    shape = shape[:-1] if len(shape) > 1 and shape[-1] == 1 else shape
    if view.nbytes:
        return view.cast(code, list(shape))
    # Nothing can be cast to no rows, but it can be sliced to that, and so keep its columns.
    return allocate(code, 1, *shape[1:])[:0] if math.prod(shape[1:]) else view.cast(code)


def byte_count(code: str, shape: Sequence[int]) -> int:
    return struct.calcsize(code) * math.prod(shape)


def allocate(code: str, *shape: int) -> memoryview:
    return shaped(bytearray(byte_count(code, shape)), code, shape)


def borrow(owner: object, address: int | None, code: str, *shape: int) -> memoryview:
    """A read-only view of the plugin's memory, which keeps `owner` alive."""
    if not address:
        return allocate(code, 0).toreadonly()
    memory = (ctypes.c_ubyte * byte_count(code, shape)).from_address(address)
    setattr(memory, "owner", owner)
    return shaped(memory, code, shape).toreadonly()


def items_at(address: int | None, kind: type[Item], count: int) -> list[Item]:
    """A newer plugin's structs may be longer than ours, so the first one's size is the stride."""
    if not address or not count:
        return []
    stride = kind.from_address(address).size
    return [kind.from_buffer_copy(ctypes.string_at(address + index * stride, stride))
            for index in range(count)]


def texts_at(address: int | None, count: int) -> tuple[str, ...]:
    return tuple(map(decode, (c_char_p * count).from_address(address)[:])) if address else ()


def array_of(kind: Any, items: Sequence[Any]) -> Any:
    return (kind * len(items))(*items)
