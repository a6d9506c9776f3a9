#include "formats/vrm/vrm.h"

#include "formats/gltf/document.h"

#include <string.h>

/* VRM 1.0 keys its bones by name; VRM 0.x lists them. */
static int32_t find_bone(const gltf_document *document, const json_t *bones, const char *name)
{
    const json_t *entry = json_object_get(bones, name);
    for (size_t index = 0; !entry && index < json_array_size(bones); index++) {
        const json_t *listed = json_array_get(bones, index);
        const char *listed_name = json_string_value(json_object_get(listed, "bone"));
        entry = listed_name && strcmp(listed_name, name) == 0 ? listed : NULL;
    }
    return gltf_node_bone(document, gltf_index(json_object_get(entry, "node")));
}

bool vrm_read_humanoid(const source_file *source, humanoid *parts, fln_error *error)
{
    static const char *const extensions[] = {"VRMC_vrm", "VRMC_vrm_animation", "VRM"};
    humanoid_clear(parts);
    if (!source_is_gltf(source)) {
        return true;
    }
    SCRATCH_GLTF(document);
    if (!gltf_open(&document, source, error)) {
        return fail_within(error, source->path);
    }
    const json_t *bones = NULL;
    for (size_t index = 0; !bones && index < COUNT_OF(extensions); index++) {
        const json_t *extension = gltf_extension(document.root, extensions[index]);
        bones = json_object_get(json_object_get(extension, "humanoid"), "humanBones");
    }
    for (int part = 0; part < HUMANOID_PART_COUNT; part++) {
        const part_name name = humanoid_part_name(part, !json_is_object(bones));
        *humanoid_part(parts, part) = find_bone(&document, bones, name.text);
    }
    return true;
}
