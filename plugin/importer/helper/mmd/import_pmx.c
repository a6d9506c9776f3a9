#include "base/bounds.h"
#include "importer/helper/mmd/pmx_parts.h"
#include "model/transform.h"

#include <string.h>

/* The file's bones as lists of children, in the file's order. */
typedef struct bone_tree {
    int32_t *first_children;
    int32_t *next_siblings;
    uint32_t placed;
} bone_tree;

static void place_bone(const pmx_import *import, bone_tree *tree, int32_t index, int32_t parent)
{
    imported_scene *scene = &import->job->scene;
    pmx_bone *bones = import->model.bones;
    const uint32_t bone = tree->placed++;
    import->bones[index] = (int32_t)bone;
    scene->names[bone] = bones[index].name;
    scene->parents[bone] = pmx_scene_bone(import, parent);
    glm_vec3_sub(bones[index].position, parent == FLN_NONE ? GLM_VEC3_ZERO : bones[parent].position,
                 scene->rest[bone].translation);
}

/* Depth first. A child that is placed already is skipped, which breaks a cycle of parents. */
static void place_branch(const pmx_import *import, bone_tree *tree, int32_t root)
{
    place_bone(import, tree, root, FLN_NONE);
    for (int32_t at = root; at != root || tree->first_children[root] != FLN_NONE;) {
        const int32_t child = tree->first_children[at];
        if (child == FLN_NONE) {
            at = import->model.bones[at].parent;
            continue;
        }
        tree->first_children[at] = tree->next_siblings[child];
        if (import->bones[child] == FLN_NONE) {
            place_bone(import, tree, child, at);
            at = child;
        }
    }
}

static bool import_bones(pmx_import *import, fln_error *error)
{
    import_job *job = import->job;
    const pmx_bone *bones = import->model.bones;
    const uint32_t count = import->model.bone_count;
    if (!job_reserve_bones(job, (size_t)count + 1, error)) {
        return false;
    }
    for (uint32_t bone = 0; bone <= count; bone++) {
        job->scene.parents[bone] = job->scene.bone_nodes[bone] = FLN_NONE;
        job->scene.rest[bone] = TRANSFORM_IDENTITY;
    }
    job->scene.names[PMX_MESH_BONE] = arena_format(&job->memory, "%s_mesh", import->model.name);
    import->bones = JOB_NEW(job, int32_t, count);
    bone_tree tree = {JOB_NEW(job, int32_t, count), JOB_NEW(job, int32_t, count), 1};
    for (uint32_t index = 0; index < count; index++) {
        import->bones[index] = tree.first_children[index] = FLN_NONE;
    }
    for (uint32_t index = count; index-- > 0;) {
        if ((uint32_t)bones[index].parent < count) {
            tree.next_siblings[index] = tree.first_children[bones[index].parent];
            tree.first_children[bones[index].parent] = (int32_t)index;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        if ((uint32_t)bones[index].parent >= count) {
            place_branch(import, &tree, (int32_t)index);
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        if (import->bones[index] == FLN_NONE) {
            job_warn(job, "the parents of bone \"%s\" form a ring, so it is given none",
                     bones[index].name);
            place_branch(import, &tree, (int32_t)index);
        }
    }
    return true;
}

static void import_physics(const pmx_import *import)
{
    rigid_bodies *physics = &import->job->scene.physics;
    *physics = import->model.physics;
    for (uint32_t index = 0; index < physics->body_count; index++) {
        physics->bodies[index].bone = pmx_scene_bone(import, physics->bodies[index].bone);
    }
}

/* Appends what `morph` does itself, which for a group is nothing. `effect` has the rest. */
static void add_effects(const pmx_import *import, const pmx_morph *morph, morph_effect effect,
                        buffer *effects)
{
    if (morph->kind == PMX_VERTEX_MORPH) {
        effect.bone = FLN_NONE;
        buffer_append(effects, &effect, sizeof effect);
    }
    for (uint32_t i = 0; morph->kind == PMX_BONE_MORPH && i < morph->offset_count; i++) {
        effect.target = FLN_NONE;
        effect.bone = pmx_scene_bone(import, morph->offsets[i].index);
        memcpy(effect.move, morph->offsets[i].move, sizeof effect.move);
        memcpy(effect.turn, morph->offsets[i].turn, sizeof effect.turn);
        buffer_append(effects, &effect, sizeof effect);
    }
}

/* As in MMD, a group within a group does nothing. */
static bool import_morph_table(const pmx_import *import, fln_error *error)
{
    const pmx_model *model = &import->model;
    morph_table *table = &import->job->scene.morphs;
    SCRATCH_BUFFER(effects, import->job->context);
    int32_t *targets = JOB_NEW(import->job, int32_t, model->morph_count);
    for (uint32_t index = 1; index < model->morph_count; index++) {
        targets[index] = targets[index - 1] + (model->morphs[index - 1].kind == PMX_VERTEX_MORPH);
    }
    table->morph_count = model->morph_count;
    table->names = JOB_NEW(import->job, const char *, model->morph_count);
    for (uint32_t index = 0; index < model->morph_count; index++) {
        const pmx_morph *morph = &model->morphs[index];
        table->names[index] = morph->name;
        add_effects(import, morph, (morph_effect){index, targets[index], .weight = 1}, &effects);
        for (uint32_t i = 0; morph->kind == PMX_GROUP_MORPH && i < morph->offset_count; i++) {
            const pmx_offset *member = &morph->offsets[i];
            if ((uint32_t)member->index < model->morph_count) {
                add_effects(import, &model->morphs[member->index],
                            (morph_effect){index, targets[member->index], .weight = member->weight},
                            &effects);
            }
            if (effects.size / sizeof(morph_effect) > LIMIT_MORPH_EFFECTS) {
                return fail(error, FLN_ERROR_LIMIT,
                            "its morphs drive more than the limit of %u bones and morph targets",
                            LIMIT_MORPH_EFFECTS);
            }
        }
    }
    table->effect_count = (uint32_t)(effects.size / sizeof(morph_effect));
    table->effects = arena_copy(&import->job->memory, effects.data, effects.size, 1);
    return !effects.failed || fail_memory(error);
}

bool import_pmx(import_job *job, fln_error *error)
{
    pmx_import import = {job};
    if (!pmx_read(job->source->bytes, job->source->size, &job->memory, &import.model, error) ||
        !import_bones(&import, error) || !pmx_import_meshes(&import, error)) {
        return false;
    }
    import_physics(&import);
    pmx_import_logic(&import);
    pmx_import_materials(&import);
    return import_morph_table(&import, error);
}
