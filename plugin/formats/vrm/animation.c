/* What makes a glTF file a VRM or a VRMA; declared in vrm.h. */
#include "formats/vrm/vrm.h"

#include "formats/gltf/builder.h"

#define ANIMATION_EXTENSION "VRMC_vrm_animation"

bool vrm_read_kind(const source_file *source, vrm_kind *kind, fln_error *error)
{
    *kind = VRM_NONE;
    SCRATCH_GLTF(document);
    if (source_is_gltf(source) && !gltf_open(&document, source, error)) {
        return fail_within(error, source->path);
    }
    if (gltf_extension(document.root, "VRMC_vrm") || gltf_extension(document.root, "VRM")) {
        *kind = VRM_AVATAR;
    } else if (gltf_extension(document.root, ANIMATION_EXTENSION)) {
        *kind = VRM_ANIMATION;
    }
    return true;
}

void vrm_add_animation_extension(gltf_builder *builder, humanoid parts)
{
    json_t *extension = gltf_member(builder, gltf_member(builder, builder->root, "extensions"),
                                    ANIMATION_EXTENSION);
    gltf_set(builder, extension, "specVersion", json_string("1.0"));
    json_t *bones = gltf_member(builder, gltf_member(builder, extension, "humanoid"), "humanBones");
    for (int part = 0; part < HUMANOID_PART_COUNT; part++) {
        const int32_t node = *humanoid_part(&parts, part);
        if (node != FLN_NONE) {
            gltf_set(builder, bones, humanoid_part_name(part, false).text,
                     json_pack("{s:i}", "node", node));
        }
    }
    gltf_use_extension(builder, ANIMATION_EXTENSION);
}
