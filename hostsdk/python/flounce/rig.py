"""A tree of named bones with a rest pose."""
from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Sequence

from .abi import structs
from .abi.buffers import TRANSFORM_FLOATS, Span, Numbers, allocate, array_of, borrow, texts_at
from .abi.calls import Reference, call, decode, encode
from .context import Context

if TYPE_CHECKING:
    Pose = ctypes.Array[structs.Transform]
else:
    Pose = ctypes.Array


class Rig:
    """Each of `parents` is -1 or the index of an earlier bone. `rest` is a bone-local pose.

    Default lengths follow `extent`, in metres, or without it the box around the joints.
    """

    def __init__(self, names: Sequence[str], parents: Numbers, rest: Numbers, *,
                 name: str = "the rig", extent: float = 0, context: Context | None = None) -> None:
        context = context or Context.default()
        texts = array_of(ctypes.c_char_p, [encode(text) for text in names])
        parents_span = Span("parents", parents, "i", len(names))
        rest_span = Span("rest", rest, "f", len(names) * TRANSFORM_FLOATS)
        desc = structs.RigDesc(bone_count=len(names), name=encode(name),
                               names=ctypes.addressof(texts), parents=parents_span.address,
                               rest=rest_span.address, extent=extent)
        table = context.api.rig
        self._describe(context, context.create(table, table.create, context.handle, desc))

    @classmethod
    def adopt(cls, context: Context, handle: Reference) -> Rig:
        rig = cls.__new__(cls)
        rig._describe(context, handle)
        return rig

    def _describe(self, context: Context, handle: Reference) -> None:
        desc = structs.RigDesc()
        call(context.api.rig.describe, handle, desc)
        self.context = context
        self.handle = handle
        self.name = decode(desc.name)
        self.names = texts_at(desc.names, desc.bone_count)
        self.parents = borrow(handle, desc.parents, "i", desc.bone_count)
        self._rest = borrow(handle, desc.rest, "f", desc.bone_count, TRANSFORM_FLOATS)

    def rest_pose(self) -> Pose:
        """A new pose to fill or to step."""
        return (structs.Transform * len(self)).from_buffer_copy(self._rest)

    def find(self, name: str) -> int:
        """A bone's index, from its name or the end of its path ("Arm_L/Ribbon")."""
        bone = ctypes.c_int32()
        call(self.context.api.rig.find_bone, self.handle, encode(name), bone)
        return bone.value

    def matrices(self, pose: Numbers) -> memoryview:
        """Each bone's component-space matrix for a bone-local pose, by [bone, column, row]."""
        result = allocate("f", len(self), 4, 4)
        call(self.context.api.rig.matrices, self.handle, self.span(pose),
             Span("matrices", result, "f"))
        return result

    def span(self, pose: Numbers, *, written: bool = False) -> Span:
        return Span("pose", pose, "f", len(self) * TRANSFORM_FLOATS, written=written)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Rig {self.name!r}: {len(self)} bones>"
