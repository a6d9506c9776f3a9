#include "formats/vrm/baked.h"

#include "base/json.h"
#include "formats/gltf/record.h"
#include "model/bake_history.h"
#include "model/logic_keys.h"

#include <string.h>

/* The record has a list under the same key. Each item holds a `spring` that was changed, its
 * `index`, and the number of `parts` that took its place. */
#define SPRINGS_1 "springs"
#define SPRINGS_0 "boneGroups"

static json_t *owner_of(const json_t *root, bool legacy)
{
    return legacy ? json_object_get(gltf_extension(root, "VRM"), "secondaryAnimation")
                  : gltf_extension(root, "VRMC_springBone");
}

static bool restore_list(json_t *root, bool legacy)
{
    const char *key = legacy ? SPRINGS_0 : SPRINGS_1;
    json_t *own = gltf_find_own_extras(root);
    json_t *owner = owner_of(root, legacy);
    const json_t *changed = json_object_get(own, key);
    const json_t *present = json_object_get(owner, key);
    if (!changed || !json_is_object(owner)) {
        return true;
    }
    json_t *all = json_array();
    bool failed = false;
    size_t next = 0;
    for (size_t i = 0; i <= json_array_size(changed); i++) {
        const json_t *item = json_array_get(changed, i);
        const uint64_t index = gltf_size(json_object_get(item, "index"), GLTF_BAD_SIZE);
        json_t *spring = json_object_get(item, "spring");
        while (json_array_size(all) < index && next < json_array_size(present) && !failed) {
            failed = json_array_append(all, json_array_get(present, next++)) != 0;
        }
        failed |= spring && json_array_append(all, spring) != 0;
        next += gltf_size(json_object_get(item, "parts"), 0);
    }
    failed |= json_object_set_new(owner, key, all) != 0;
    json_object_del(own, key);
    return !failed;
}

bool vrm_restore_springs(json_t *root)
{
    return restore_list(root, false) && restore_list(root, true);
}

typedef struct spring_editor {
    gltf_builder *builder;
    const fln_rig *rig;
    const int32_t *nodes; /* these three have one entry a bone */
    bool *is_baked;
    bool *has_baked;  /* it, or a bone below it */
    int32_t *waiting; /* room for every bone */
} spring_editor;

static int32_t bone_of(const spring_editor *editor, const json_t *node)
{
    return gltf_node_bone(editor->builder->base, gltf_index(node));
}

static void add_part(const spring_editor *editor, json_t *springs, json_t *spring, const char *key,
                     json_t *members)
{
    json_t *part = json_deep_copy(spring);
    gltf_set(editor->builder, part, key, json_incref(members));
    editor->builder->failed |= json_array_append_new(springs, part) != 0;
}

/* VRM 1.0: each joint but the last swings. A run of joints that are not baked stays as a spring,
 * which ends at the next joint. Returns whether any joint is baked. */
static bool split_path(const spring_editor *editor, json_t *spring, json_t *parts)
{
    const json_t *joints = json_object_get(spring, "joints");
    bool changes = false;
    json_t *run = json_array();
    for (size_t i = 0; i < json_array_size(joints); i++) {
        json_t *joint = json_array_get(joints, i);
        const int32_t bone = bone_of(editor, json_object_get(joint, "node"));
        const bool is_last = i + 1 == json_array_size(joints);
        const bool is_baked = !is_last && bone != FLN_NONE && editor->is_baked[bone];
        editor->builder->failed |= json_array_append(run, joint) != 0;
        if (is_baked || is_last) {
            if (json_array_size(run) > 1) {
                add_part(editor, parts, spring, "joints", run);
            }
            json_decref(run);
            run = json_array();
        }
        changes |= is_baked;
    }
    json_decref(run);
    return changes;
}

/* The branches of `root` that hold no baked bone, but for the tips of baked chains. */
static void add_free_branches(const spring_editor *editor, int32_t root, json_t *roots)
{
    const fln_rig *rig = editor->rig;
    size_t count = 0;
    editor->waiting[count++] = root;
    while (count > 0) {
        const int32_t parent = editor->waiting[--count];
        for (int32_t child = rig->first_children[parent]; child != FLN_NONE;
             child = rig->next_siblings[child]) {
            if (editor->has_baked[child]) {
                editor->waiting[count++] = child;
            } else if (!editor->is_baked[parent] || rig->first_children[child] != FLN_NONE) {
                editor->builder->failed |=
                    json_array_append_new(roots, json_integer(editor->nodes[child])) != 0;
            }
        }
    }
}

/* VRM 0.x: a root swings with all that is below it. Returns whether any of that is baked. */
static bool split_trees(const spring_editor *editor, json_t *spring, json_t *parts)
{
    const json_t *listed = json_object_get(spring, "bones");
    json_auto_t *roots = json_array();
    bool changes = false;
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const int32_t bone = bone_of(editor, json_array_get(listed, i));
        if (bone != FLN_NONE && editor->has_baked[bone]) {
            add_free_branches(editor, bone, roots);
            changes = true;
        } else {
            editor->builder->failed |= json_array_append(roots, json_array_get(listed, i)) != 0;
        }
    }
    if (changes && json_array_size(roots) > 0) {
        add_part(editor, parts, spring, "bones", roots);
    }
    return changes;
}

static void edit_list(const spring_editor *editor, bool legacy)
{
    gltf_builder *builder = editor->builder;
    const char *key = legacy ? SPRINGS_0 : SPRINGS_1;
    json_t *owner = owner_of(builder->root, legacy);
    const json_t *all = json_object_get(owner, key);
    json_auto_t *left = json_array();
    builder->failed |= !left;
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *spring = json_array_get(all, i);
        json_auto_t *parts = json_array();
        builder->failed |= !parts;
        if (!(legacy ? split_trees : split_path)(editor, spring, parts)) {
            builder->failed |= json_array_append(left, spring) != 0;
            continue;
        }
        builder->failed |= json_array_extend(left, parts) != 0;
        gltf_append(builder, gltf_own_extras(builder), key,
                    json_pack("{s:I,s:I,s:O}", "index", (json_int_t)i, "parts",
                              (json_int_t)json_array_size(parts), "spring", spring));
    }
    if (json_array_size(all) == 0) {
        return;
    }
    /* The schema of 1.0 takes no empty list, and players of 0.x want theirs. */
    if (legacy || json_array_size(left) > 0) {
        gltf_set(builder, owner, key, json_incref(left));
    } else {
        json_object_del(owner, key);
    }
}

static void move_member(gltf_builder *builder, json_t *from, const char *from_key, json_t *node,
                        const char *to, const char *to_key)
{
    json_t *member = json_object_get(from, from_key);
    const json_t *present = json_object_get(node, to);
    if (member && (!present || json_is_object(present))) {
        gltf_set(builder, gltf_member(builder, node, to), to_key, json_incref(member));
        json_object_del(from, from_key);
    }
}

/* A player would solve a constraint over the baked keys of its own bone. Where that bone only
 * follows the swing, the two agree; otherwise the constraint is set aside. */
static void edit_constraints(const spring_editor *editor, bool *follows, bool keeps_them)
{
    const rig_logic *logic = &editor->rig->logic;
    memcpy(follows, editor->is_baked, editor->rig->bone_count * sizeof *follows);
    for (uint32_t i = 0; i < logic->constraint_count; i++) {
        follows[logic->constraints[i].bone] = false;
    }
    editor->builder->failed |= !logic_flag_followers(editor->rig, follows);
    for (uint32_t i = 0; i < logic->constraint_count; i++) {
        const int32_t bone = logic->constraints[i].bone;
        json_t *node = json_array_get(json_object_get(editor->builder->root, "nodes"),
                                      (size_t)editor->nodes[bone]);
        if (editor->is_baked[bone] && !follows[bone] && !keeps_them) {
            move_member(editor->builder, json_object_get(node, "extensions"), VRM_CONSTRAINT, node,
                        "extras", VRM_CONSTRAINT_SET_ASIDE);
        } else {
            move_member(editor->builder, json_object_get(node, "extras"), VRM_CONSTRAINT_SET_ASIDE,
                        node, "extensions", VRM_CONSTRAINT);
        }
    }
}

static void note_baked_bones(const spring_editor *editor, const fln_clip *clip)
{
    for (int32_t bone = 0; clip->unbaked && (uint32_t)bone < editor->rig->bone_count; bone++) {
        editor->is_baked[bone] |= clip_bone_state(clip, bone) != BONE_NOT_BAKED;
    }
}

void vrm_update_springs(gltf_builder *builder, const fln_asset *asset, const baked_clip *clips,
                        uint32_t count, bool keeps_springs)
{
    builder->failed |= !vrm_restore_springs(builder->root);
    if (!builder->base) {
        return;
    }
    SCRATCH_ARENA(scratch, builder->context);
    const fln_rig *rig = asset->rig;
    const spring_editor editor = {builder,
                                  rig,
                                  asset->source->bone_nodes,
                                  ARENA_NEW(&scratch, bool, rig->bone_count),
                                  ARENA_NEW(&scratch, bool, rig->bone_count),
                                  ARENA_NEW(&scratch, int32_t, rig->bone_count)};
    bool *follows = ARENA_NEW(&scratch, bool, rig->bone_count);
    if (scratch.failed) {
        builder->failed = true;
        return;
    }
    for (uint32_t i = 0; i < asset->clip_count + count; i++) {
        note_baked_bones(&editor, i < count ? clips[i].whole : asset->clips[i - count]);
    }
    edit_constraints(&editor, follows, keeps_springs);
    if (keeps_springs) {
        return;
    }
    for (uint32_t bone = rig->bone_count; bone-- > 0;) {
        editor.has_baked[bone] |= editor.is_baked[bone];
        if (rig->parents[bone] != FLN_NONE) {
            editor.has_baked[rig->parents[bone]] |= editor.has_baked[bone];
        }
    }
    edit_list(&editor, false);
    edit_list(&editor, true);
}
