#include "cli/retarget_options.h"

bool retarget_options_read(session *run, retarget_options *options)
{
    static const char *const methods[] = {"auto", "name", "humanoid", NULL};
    static const char *const root_motions[] = {"keep", "hips", "strip", NULL};
    *options = (retarget_options){.desc.size = sizeof options->desc};
    fln_retarget_desc *desc = &options->desc;
    if (!session_choice(run, "--retarget", methods, &desc->method) ||
        !session_choice(run, "--root-motion", root_motions, &desc->root_motion)) {
        return false;
    }
    const char *path = arguments_value(run->arguments, "--bone-map", 0);
    if (!path) {
        return true;
    }
    if (run->api->files->read(run->context, path, &options->bone_map, &run->error) != FLN_OK) {
        return false;
    }
    const uint64_t size = run->api->context->blob_size(options->bone_map);
    desc->bone_map = run->api->context->blob_data(options->bone_map);
    desc->bone_map_size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    desc->bone_map_name = path;
    return true;
}

void retarget_options_free(const session *run, retarget_options *options)
{
    run->api->context->blob_release(options->bone_map);
    options->bone_map = NULL;
}
