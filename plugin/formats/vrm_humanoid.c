#include "formats/vrm.h"

#include "formats/gltf_document.h"

#include <stdio.h>
#include <string.h>

static const char *const trunk_names[TRUNK_PART_COUNT] = {"hips",       "spine", "chest",
                                                          "upperChest", "neck",  "head"};
static const char *const limb_names[LIMB_FINGERS] = {"UpperLeg", "LowerLeg", "Foot",     "Toes",
                                                     "Shoulder", "UpperArm", "LowerArm", "Hand"};
static const char *const finger_names[FINGER_COUNT] = {"Thumb", "Index", "Middle", "Ring",
                                                       "Little"};
static const char *const joint_names[FINGER_JOINTS] = {"Proximal", "Intermediate", "Distal"};
static const char *const thumb_joint_names[FINGER_JOINTS] = {"Metacarpal", "Proximal", "Distal"};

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

static void read_side(const gltf_document *document, const json_t *bones, const char *side,
                      int32_t *limbs)
{
    char name[40];
    for (int part = 0; part < LIMB_FINGERS; part++) {
        (void)snprintf(name, sizeof name, "%s%s", side, limb_names[part]);
        limbs[part] = find_bone(document, bones, name);
    }
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        const bool renamed = finger == 0 && json_is_object(bones);
        for (int joint = 0; joint < FINGER_JOINTS; joint++) {
            (void)snprintf(name, sizeof name, "%s%s%s", side, finger_names[finger],
                           (renamed ? thumb_joint_names : joint_names)[joint]);
            limbs[LIMB_FINGERS + finger * FINGER_JOINTS + joint] = find_bone(document, bones, name);
        }
    }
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
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        parts->trunk[part] = find_bone(&document, bones, trunk_names[part]);
    }
    read_side(&document, bones, "left", parts->limbs[SIDE_LEFT]);
    read_side(&document, bones, "right", parts->limbs[SIDE_RIGHT]);
    return true;
}
