#include "viewer/state/bone_roles.h"

static void mark_exclusions(const character *model, const json_t *chain, int32_t index,
                            bone_role *roles)
{
    size_t place = 0;
    json_t *name = NULL;
    json_array_foreach (json_object_get(chain, "exclude"), place, name) {
        const int32_t bone = character_find_bone(model, json_string_value(name));
        if (bone != FLN_NONE) {
            roles[bone].excluded_from = index;
        }
    }
}

bone_role *bone_roles_find(const document *file)
{
    const character *model = file->character;
    bone_role *roles = g_new(bone_role, model->bones.bone_count);
    for (uint32_t bone = 0; bone < model->bones.bone_count; bone++) {
        roles[bone] = (bone_role){.chain = FLN_NONE, .excluded_from = FLN_NONE};
    }
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(file->given, "chains"), index, item) {
        mark_exclusions(model, item, (int32_t)index, roles);
    }
    json_array_foreach (json_object_get(file->given, "colliders"), index, item) {
        const int32_t bone = character_find_bone(model, member_text(item, "bone"));
        if (bone != FLN_NONE) {
            roles[bone].collider_count++;
        }
    }
    g_autofree int32_t *chains = g_new(int32_t, model->bones.bone_count);
    if (!model->rig ||
        model->host->api->edit->bone_chains(file->recipe, model->rig, chains, NULL) != FLN_OK) {
        return roles;
    }
    for (uint32_t bone = 0; bone < model->bones.bone_count; bone++) {
        const int32_t parent = model->bones.parents[bone];
        roles[bone].chain = chains[bone];
        roles[bone].is_root =
            chains[bone] != FLN_NONE && (parent == FLN_NONE || chains[parent] != chains[bone]);
    }
    return roles;
}

char *bone_family(const char *name)
{
    static const char marks[] =
        "(?:\\p{Nd}|[_. "
        "-]|左|右|[Ll]eft|[Rr]ight|(?<![A-Za-z])[LRlr](?![a-z])|(?<=[a-z])[LR](?![a-z]))+";
    g_autoptr(GRegex) pattern = g_regex_new(marks, 0, 0, NULL);
    char *family = g_strstrip(g_regex_replace_literal(pattern, name, -1, 0, " ", 0, NULL));
    if (!*family) {
        g_free(family);
        return g_strdup(name);
    }
    return family;
}
