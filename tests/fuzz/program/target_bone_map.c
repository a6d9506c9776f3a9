#include "fuzz.h"

void fuzz_bone_map(const char *bytes, size_t size)
{
    const fln_asset *asset = character();
    const fln_retarget_desc desc = {.size = sizeof desc,
                                    .root_motion = (uint32_t)size % 3,
                                    .bone_map_size = (uint32_t)size,
                                    .bone_map = bytes};
    fln_blob *listed = NULL;
    fln_clip *clip = NULL;
    accepted(api.bone_map->find(asset, &asset, 1, &desc, &listed, &fuzz_error));
    accepted(api.setup->retarget(asset, 0, asset, &desc, impatient(40), &clip, NULL, &fuzz_error));
    api.clip->release(clip);
    api.context->blob_release(listed);
}
