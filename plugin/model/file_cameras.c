#include "model/file_cameras.h"

bool file_cameras_adopt(file_cameras *cameras, uint32_t bone_count, arena *memory, fln_error *error)
{
    for (uint32_t index = 0; index < cameras->count; index++) {
        const file_camera *camera = &cameras->items[index];
        if ((uint32_t)camera->bone >= bone_count || camera->fit >= FIT_COUNT ||
            (camera->target != FLN_NONE && (uint32_t)camera->target >= bone_count)) {
            return fail(error, FLN_ERROR_FORMAT, "camera %u is damaged", index);
        }
    }
    cameras->items = ARENA_COPY(memory, cameras->items, cameras->count);
    cameras->keys = ARENA_COPY(memory, cameras->keys, cameras->key_count);
    return !memory->failed || fail_memory(error);
}
