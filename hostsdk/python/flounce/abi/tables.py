"""The function tables of the C headers."""
from __future__ import annotations

from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_double, c_int32, c_uint32, c_uint64
from ctypes import c_void_p as pointer
from typing import Any

from . import structs
from .structs import fields

progress = POINTER(structs.Progress)
result = POINTER(pointer)
count = POINTER(c_uint32)


def fallible(*arguments: Any) -> Any:
    """A function that returns a status and takes an error last."""
    return CFUNCTYPE(c_int32, *arguments, POINTER(structs.Error))


action = CFUNCTYPE(None, pointer)


class ContextApi(Structure):
    _fields_ = fields(
        version=CFUNCTYPE(c_char_p),
        create=fallible(POINTER(structs.ContextDesc), result),
        release=action,
        isa=CFUNCTYPE(c_char_p, pointer),
        threads=CFUNCTYPE(c_uint32, pointer),
        timer_name=CFUNCTYPE(c_char_p, c_uint32),
        timer_read=fallible(pointer, c_char_p, POINTER(c_uint64), POINTER(c_double)),
        timers_reset=action,
        blob_data=CFUNCTYPE(pointer, pointer),
        blob_size=CFUNCTYPE(c_uint64, pointer),
        blob_release=action,
        write_file=fallible(pointer, c_char_p, pointer, c_uint64))


class FilesApi(Structure):
    _fields_ = fields(
        read=fallible(pointer, c_char_p, result),
        describe=fallible(pointer, c_char_p, POINTER(structs.File)),
        find_changed=fallible(pointer, POINTER(structs.File), c_uint32, POINTER(c_int32)),
        identify=fallible(pointer, c_char_p, count),
        frame_path=fallible(pointer, c_char_p, c_uint32, result),
        remove_later_frames=fallible(pointer, c_char_p, c_uint32, c_uint32))


class RecipeApi(Structure):
    _fields_ = fields(
        parse=fallible(pointer, c_char_p, c_uint64, c_char_p, result),
        load=fallible(pointer, c_char_p, result),
        release=action,
        edit=fallible(pointer, c_char_p, c_char_p, result),
        for_clip=fallible(pointer, c_char_p, result),
        to_json=fallible(pointer, result),
        get=fallible(pointer, c_char_p, result),
        schema=fallible(pointer, result),
        clean_json=fallible(pointer, c_char_p, c_uint64, c_char_p, result))


class EditApi(Structure):
    _fields_ = fields(
        change=fallible(pointer, pointer, c_char_p, result),
        remove=fallible(pointer, pointer, c_char_p, pointer, c_uint32, result),
        duplicate=fallible(pointer, c_char_p, c_uint32, result),
        add_chain=fallible(pointer, pointer, c_int32, c_char_p, result),
        toggle_exclusion=fallible(pointer, pointer, c_int32, result),
        link_chains=fallible(pointer, pointer, c_uint32, result),
        add_collider=fallible(pointer, pointer, c_int32, c_char_p, result),
        mirror_collider=fallible(pointer, pointer, c_uint32, c_uint32, result),
        take_setup=fallible(pointer, pointer, pointer, result),
        bone_chains=fallible(pointer, pointer, pointer),
        to_text=fallible(pointer, result),
        save=fallible(pointer, c_char_p, c_uint32, result))


class RigApi(Structure):
    _fields_ = fields(
        create=fallible(pointer, POINTER(structs.RigDesc), result),
        release=action,
        describe=fallible(pointer, POINTER(structs.RigDesc)),
        find_bone=fallible(pointer, c_char_p, POINTER(c_int32)),
        matrices=fallible(pointer, pointer, pointer))


class ClipApi(Structure):
    _fields_ = fields(
        create=fallible(pointer, POINTER(structs.ClipDesc), result),
        release=action,
        describe=fallible(pointer, POINTER(structs.ClipDesc)),
        sample=fallible(pointer, c_double, pointer))


class AssetApi(Structure):
    _fields_ = fields(
        load=fallible(pointer, c_char_p, POINTER(structs.LoadDesc), progress, result),
        create=fallible(POINTER(structs.AssetDesc), result),
        release=action,
        describe=fallible(pointer, POINTER(structs.AssetDesc)),
        find_clip=fallible(pointer, c_char_p, POINTER(c_int32)),
        deform=fallible(pointer, c_uint32, pointer, c_double, pointer, pointer))


class SolverApi(Structure):
    _fields_ = fields(
        create=fallible(pointer, pointer, result),
        release=action,
        step=fallible(pointer, POINTER(structs.Frame), pointer),
        step_many=fallible(pointer, POINTER(structs.Frame), pointer, c_uint32),
        reset=action,
        teleport=action,
        settle=fallible(pointer, POINTER(structs.Frame), pointer),
        apply_recipe=fallible(pointer, pointer),
        save_state=fallible(pointer, result),
        load_state=fallible(pointer, pointer, c_uint64),
        bones=CFUNCTYPE(pointer, pointer, count),
        debug_shapes=fallible(pointer, pointer, pointer, result, count))


class BakeApi(Structure):
    _fields_ = fields(
        bake=fallible(pointer, c_uint32, pointer, POINTER(structs.BakeDesc), progress, result),
        release=action,
        clip=CFUNCTYPE(pointer, pointer),
        simulated=CFUNCTYPE(pointer, pointer),
        report=fallible(pointer, c_uint32, result),
        check_output=fallible(pointer, pointer, c_uint32, c_char_p),
        write=fallible(pointer, pointer, c_uint32, c_char_p, progress))


class PlaybackApi(Structure):
    _fields_ = fields(
        describe=fallible(pointer, POINTER(structs.PlaybackInfo)),
        sample=fallible(pointer, c_uint32, c_double, pointer),
        name_matches=CFUNCTYPE(c_uint32, c_char_p, c_char_p),
        bring_along=fallible(pointer, pointer, c_uint32, result))


class SetupApi(Structure):
    _fields_ = fields(
        make_recipe=fallible(pointer, POINTER(structs.SetupDesc), progress, result, result),
        retarget=fallible(pointer, c_uint32, pointer, POINTER(structs.RetargetDesc), progress,
                          result, result))


class BoneMapApi(Structure):
    _fields_ = fields(
        find=fallible(pointer, result, c_uint32, POINTER(structs.RetargetDesc), result))


class TimingApi(Structure):
    _fields_ = fields(
        recipe_for_clip=fallible(pointer, pointer, result),
        set_time=fallible(pointer, c_double))


class FitApi(Structure):
    _fields_ = fields(
        fit=fallible(pointer, c_uint32, pointer, POINTER(structs.BakeDesc), progress, result,
                     result))


class RiggingApi(Structure):
    _fields_ = fields(
        add_bones=fallible(pointer, POINTER(structs.RiggingDesc), progress, result),
        release=action,
        describe=fallible(pointer, POINTER(structs.RiggedDesc)),
        write=fallible(pointer, c_char_p))


class PropsApi(Structure):
    _fields_ = fields(
        provide=fallible(pointer, c_char_p, result),
        release=action,
        asset=fallible(pointer, c_uint32, result),
        move=fallible(pointer, c_uint32, POINTER(structs.PropState)),
        accompany=fallible(pointer, pointer, pointer),
        partner_count=CFUNCTYPE(c_uint32, pointer),
        partner=fallible(pointer, c_uint32, POINTER(structs.Partner)),
        partner_path=fallible(pointer, c_uint32, c_char_p, result))


class ParticlesApi(Structure):
    _fields_ = fields(
        create=fallible(POINTER(structs.ParticlesDesc), progress, result),
        release=action,
        effect_count=CFUNCTYPE(c_uint32, pointer),
        describe=fallible(pointer, c_uint32, POINTER(structs.EffectDesc)),
        step=fallible(pointer, POINTER(structs.Frame), pointer, pointer),
        seek=fallible(pointer, c_double, progress),
        reset=action,
        teleport=action,
        attribute=CFUNCTYPE(c_char_p, c_uint32, count),
        read=fallible(pointer, c_uint32, POINTER(structs.ParticleArray), c_uint32, count),
        field=fallible(pointer, c_uint32, c_uint32, pointer),
        write=fallible(POINTER(structs.ParticlesDesc), POINTER(structs.CacheDesc), c_char_p,
                       progress))


class RenderApi(Structure):
    _fields_ = fields(
        create=fallible(pointer, pointer, result),
        release=action,
        draw=fallible(pointer, pointer, POINTER(structs.Image), progress))


class PreviewApi(Structure):
    _fields_ = fields(
        create=fallible(pointer, POINTER(structs.PreviewDesc), progress, result),
        release=action,
        describe=fallible(pointer, POINTER(structs.PreviewInfo)),
        camera=fallible(pointer, c_double, c_double, POINTER(structs.Camera)),
        draw=fallible(pointer, POINTER(structs.Shot), POINTER(structs.Image), progress),
        seek=fallible(pointer, c_double, progress))
