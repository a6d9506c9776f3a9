"""The structs of the C headers, which say what each field means."""
from __future__ import annotations

from ctypes import (CFUNCTYPE, Structure, c_char, c_char_p, c_double, c_float, c_int32, c_uint32,
                    c_uint64, c_void_p, sizeof)
from typing import Any, Sequence

from .constants import COLLIDER_INSIDE, Shape

Vector = c_float * 3
Quaternion = c_float * 4
Report = CFUNCTYPE(c_int32, c_void_p, c_char_p, c_double)
Logger = CFUNCTYPE(None, c_void_p, c_int32, c_char_p)
FileWatcher = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)
ImageStore = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)


def fields(**kinds: Any) -> list[tuple[str, Any]]:
    return list(kinds.items())


class Error(Structure):
    _fields_ = fields(code=c_int32, path=c_char * 252, message=c_char * 1024)


class Transform(Structure):
    """Scales, then rotates, then translates. A pose is one of these, or ten floats, a bone."""
    _fields_ = fields(translation=Vector, rotation=Quaternion, scale=Vector)

    def __init__(self, translation: Sequence[float] = (0, 0, 0),
                 rotation: Sequence[float] = (0, 0, 0, 1),
                 scale: Sequence[float] = (1, 1, 1)) -> None:
        super().__init__(tuple(translation), tuple(rotation), tuple(scale))

    def __repr__(self) -> str:
        return f"Transform({self.translation[:]}, {self.rotation[:]}, {self.scale[:]})"


class Progress(Structure):
    _fields_ = fields(report=Report, user=c_void_p)


class Sized(Structure):
    """A struct that starts with its own size."""
    _fields_ = fields(size=c_uint32)

    def __init__(self, **values: Any) -> None:
        super().__init__(sizeof(self), **values)


class ContextDesc(Sized):
    _fields_ = fields(threads=c_uint32, isa=c_char_p, user=c_void_p, allocate=c_void_p,
                      deallocate=c_void_p, log=Logger, parallel_for=c_void_p, flags=c_uint64,
                      watch_file=FileWatcher)


class File(Sized):
    _fields_ = fields(use=c_uint32, path=c_char_p, hash=c_char * 40)


class RigDesc(Sized):
    _fields_ = fields(bone_count=c_uint32, name=c_char_p, names=c_void_p, parents=c_void_p,
                      rest=c_void_p, extent=c_double)


class Track(Sized):
    _fields_ = fields(bone=c_int32, channel=c_uint32, interpolation=c_uint32, width=c_uint32,
                      key_count=c_uint32, times=c_void_p, values=c_void_p)


class ClipDesc(Sized):
    _fields_ = fields(track_count=c_uint32, name=c_char_p, tracks=c_void_p, duration=c_double,
                      start=c_double, fps=c_double)


class Texture(Sized):
    _fields_ = fields(width=c_uint32, height=c_uint32, flags=c_uint32, name=c_char_p,
                      bytes=c_void_p, byte_count=c_uint64)


class Material(Sized):
    _fields_ = fields(flags=c_uint32, name=c_char_p, color=c_float * 4, emission=Vector,
                      metallic=c_float, roughness=c_float, alpha_cutoff=c_float, texture=c_int32,
                      emission_texture=c_int32)


class Mesh(Sized):
    _fields_ = fields(bone=c_int32, material=c_int32, vertex_count=c_uint32,
                      triangle_count=c_uint32, joint_count=c_uint32, influence_count=c_uint32,
                      morph_count=c_uint32, name=c_char_p, positions=c_void_p, normals=c_void_p,
                      uvs=c_void_p, colors=c_void_p, indices=c_void_p, joint_bones=c_void_p,
                      inverse_binds=c_void_p, joints=c_void_p, weights=c_void_p,
                      morph_names=c_void_p, morph_weights=c_void_p, morph_positions=c_void_p,
                      morph_normals=c_void_p)


class AssetDesc(Sized):
    _fields_ = fields(mesh_count=c_uint32, material_count=c_uint32, texture_count=c_uint32,
                      clip_count=c_uint32, warning_count=c_uint32, rig=c_void_p, meshes=c_void_p,
                      materials=c_void_p, textures=c_void_p, clips=c_void_p, warnings=c_void_p,
                      files=c_void_p, file_count=c_uint64)


class LoadDesc(Sized):
    _fields_ = fields(folder_count=c_uint32, folders=c_void_p, timeout=c_double)


class Collider(Sized):
    """A shape in world space for one frame. A capsule lies along its Y, a plane's normal too."""
    _fields_ = fields(shape=c_uint32, flags=c_uint32, position=Vector, rotation=Quaternion,
                      radius=c_float, end_radius=c_float, length=c_float, extent=Vector,
                      friction=c_float)

    def __init__(self, shape: Shape, position: Sequence[float] = (0, 0, 0),
                 rotation: Sequence[float] = (0, 0, 0, 1), *, radius: float = 0,
                 end_radius: float = 0, length: float = 0, extent: Sequence[float] = (0, 0, 0),
                 friction: float = 0, inside: bool = False) -> None:
        super().__init__(shape=shape, flags=COLLIDER_INSIDE * inside, position=tuple(position),
                         rotation=tuple(rotation), radius=radius, end_radius=end_radius,
                         length=length, extent=tuple(extent), friction=friction)


class Frame(Sized):
    _fields_ = fields(space=c_uint32, elapsed=c_double, component=c_void_p, colliders=c_void_p,
                      collider_count=c_uint32, wind=Vector, weight=c_float, flags=c_uint32)


class DebugShape(Sized):
    """Something to draw, in component space. flounce/solver.h says what each `kind` uses."""
    _fields_ = fields(kind=c_uint32, bone=c_int32, index=c_int32, end=Vector, angle=c_float,
                      shape=Collider)


class BakeDesc(Sized):
    _fields_ = fields(flags=c_uint32, asset=c_void_p)


class SetupDesc(Sized):
    _fields_ = fields(flags=c_uint32, root_count=c_uint64, roots=c_void_p, base=c_void_p)


class RetargetDesc(Sized):
    _fields_ = fields(method=c_uint32, name=c_char_p, root_motion=c_uint32, bone_map_size=c_uint32,
                      bone_map=c_char_p, bone_map_name=c_char_p)


class ParticlesDesc(Sized):
    _fields_ = fields(flags=c_uint32, recipe=c_void_p, asset=c_void_p, rig=c_void_p, clip=c_void_p)


class EffectDesc(Sized):
    _fields_ = fields(first_id=c_uint32, count=c_uint32, capacity=c_uint32, name=c_char_p,
                      type=c_char_p, aspect=c_float, progress=c_float)


class ParticleArray(Sized):
    _fields_ = fields(flags=c_uint32, name=c_char_p, values=c_void_p, byte_count=c_uint64)


class DataImage(Sized):
    _fields_ = fields(width=c_uint32, height=c_uint32, bits=c_uint32, path=c_char_p,
                      pixels=c_void_p)


class RiggingDesc(Sized):
    _fields_ = fields(bone_budget=c_uint32, mesh_count=c_uint32, material_count=c_uint32,
                      meshes=c_void_p, materials=c_void_p, selection=c_void_p)


class RiggedDesc(Sized):
    _fields_ = fields(first_bone=c_uint32, asset=c_void_p, lengths=c_void_p, explanation=c_char_p)


class CacheDesc(Sized):
    _fields_ = fields(content=c_uint32, flags=c_uint32, side=c_uint32, seconds=c_double,
                      fps=c_double, store_image=ImageStore, user=c_void_p, effects=c_void_p)


class Camera(Sized):
    """A perspective camera. `fov` runs from the picture's bottom to its top."""
    _fields_ = fields(position=Vector, target=Vector, up=Vector, fov=c_float, near_clip=c_float)

    def __init__(self, position: Sequence[float], target: Sequence[float], fov: float = 28,
                 up: Sequence[float] = (0, 1, 0)) -> None:
        super().__init__(position=tuple(position), target=tuple(target), fov=fov, up=tuple(up))


class Plane(Sized):
    _fields_ = fields(row_bytes=c_uint32, name=c_char_p, pixels=c_void_p, byte_count=c_uint64)


class Image(Sized):
    _fields_ = fields(width=c_uint32, height=c_uint32, samples=c_uint32, planes=c_void_p,
                      plane_count=c_uint32, flags=c_uint32)


class PlaybackInfo(Sized):
    _fields_ = fields(travels=c_uint32, period=c_double, begin=c_double, duration=c_double,
                      first_frame=c_double, last_frame=c_double)


class PropState(Sized):
    _fields_ = fields(flags=c_uint32, place=c_void_p, pose=c_void_p, positions=c_void_p)


class Partner(Sized):
    _fields_ = fields(flags=c_uint32, name=c_char_p, asset=c_void_p, baked=c_void_p)


class PreviewDesc(Sized):
    _fields_ = fields(flags=c_uint32, clip=c_void_p, recipe=c_void_p, baked=c_void_p,
                      duration=c_double)


class PreviewInfo(Sized):
    _fields_ = fields(repeats=c_uint32, duration=c_double, fps=c_double, simulated=c_void_p)


class Shot(Sized):
    _fields_ = fields(flags=c_uint32, time=c_double, camera=c_void_p, input_pose=c_void_p,
                      simulated_pose=c_void_p)
