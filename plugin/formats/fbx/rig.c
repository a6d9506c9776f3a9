#include "formats/fbx/rig.h"

#include "formats/fbx/times.h"
#include "model/helper_bones.h"
#include "model/transform.h"

#include <math.h>

/* A scale that a child divides by is kept at least this far from zero. */
#define SMALLEST_SCALE 1e-5F
/* Treating scales that differ by this share as even costs 0.02 mm in a metre. */
#define EVEN_SCALE_TOLERANCE 2e-5

/* What a model's scale is at rest or at some time of some take. */
typedef struct scale_use {
    bool is_undone; /* by some child; if not, the takes are not searched */
    bool is_not_one;
    bool is_uneven;
    bool inherits_uneven;
} scale_use;

static void note_scale(scale_use *use, const double scale[3])
{
    const double spread = fmax(fabs(scale[1] - scale[0]), fabs(scale[2] - scale[0]));
    use->is_uneven |= spread > EVEN_SCALE_TOLERANCE * fabs(scale[0]);
    use->is_not_one |= use->is_uneven || fabs(scale[0] - 1) > EVEN_SCALE_TOLERANCE;
}

static bool note_scales_in_take(const fbx_scene *scene, uint32_t index, scale_use *uses,
                                fln_error *error)
{
    SCRATCH_ARENA(scratch, scene->graph.tree.memory->context);
    SCRATCH_BUFFER(samples, scratch.context);
    fbx_take take;
    fbx_times times;
    if (!fbx_take_open(&scratch, scene, index, &take, error)) {
        return false;
    }
    fbx_times_add_samples(&samples, &take);
    if (!fbx_times_finish(&samples, &take, &scratch, &times, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_model *model = &scene->models[i];
        fbx_channel channel;
        if (!uses[i].is_undone || uses[i].is_uneven) {
            continue;
        }
        if (!fbx_channel_read(&take, model->object, fbx_part_name(FBX_SCALING), &channel, error)) {
            return false;
        }
        for (uint32_t key = 0; key < (channel.varies ? times.count : 1); key++) {
            double scale[3];
            fbx_channel_part(&channel, model, FBX_SCALING, take.start + times.values[key], scale);
            note_scale(&uses[i], scale);
        }
    }
    return true;
}

/* One for each model. */
static const scale_use *find_scale_uses(arena *memory, const fbx_scene *scene, fln_error *error)
{
    scale_use *uses = ARENA_NEW(memory, scale_use, scene->model_count);
    bool any_undone = false;
    if (!uses) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        note_scale(&uses[i], scene->models[i].rest.values[FBX_SCALING]);
        if (scene->models[i].inheritance != FBX_INHERIT_AS_MATRIX) {
            uses[scene->models[i].parent].is_undone = any_undone = true;
        }
    }
    for (uint32_t take = 0; take < scene->take_count && any_undone; take++) {
        if (!note_scales_in_take(scene, take, uses, error)) {
            return NULL;
        }
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_model *model = &scene->models[i];
        if (model->inheritance != FBX_INHERIT_AS_MATRIX) {
            const scale_use *parent = &uses[model->parent];
            uses[i].inherits_uneven =
                parent->inherits_uneven ||
                (parent->is_uneven && model->inheritance == FBX_INHERIT_ALONG_OWN_AXES);
        }
    }
    return uses;
}

static bool needs_helper(const fbx_model *model, const scale_use *uses)
{
    return model->inheritance != FBX_INHERIT_AS_MATRIX &&
           (uses[model->parent].is_uneven || uses[model->parent].inherits_uneven);
}

const bool *fbx_where_inheritance_matters(arena *memory, const fbx_scene *scene, fln_error *error)
{
    bool *matters = ARENA_NEW(memory, bool, scene->model_count);
    if (!matters) {
        fail_memory(error);
        return NULL;
    }
    const scale_use *uses = find_scale_uses(memory, scene, error);
    if (!uses) {
        return NULL;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_model *model = &scene->models[i];
        matters[i] =
            needs_helper(model, uses) ||
            (model->inheritance == FBX_INHERIT_NO_PARENT_SCALE && uses[model->parent].is_not_one);
    }
    return matters;
}

static void inherit_scale(const fbx_model *model, const fbx_joint *parent, fbx_joint *joint,
                          fln_transform *bone)
{
    const bool takes_parents_own = model->inheritance == FBX_INHERIT_ALONG_OWN_AXES;
    for (int axis = 0; axis < 3; axis++) {
        const float parents_whole = parent->own_scale[axis] * parent->inherited_scale[axis];
        joint->inherited_scale[axis] =
            takes_parents_own ? parents_whole : parent->inherited_scale[axis];
        if (joint->has_helper) {
            bone[-1].translation[axis] = bone->translation[axis];
            bone[-1].scale[axis] = 1 / parents_whole;
            bone->translation[axis] = 0;
            bone->scale[axis] *= joint->inherited_scale[axis];
        } else if (!takes_parents_own) {
            bone->scale[axis] /= parent->own_scale[axis];
        }
    }
}

void fbx_rig_place(fbx_rig *rig, uint32_t model, const fbx_parts *parts, fln_transform *pose)
{
    const fbx_model *placed = &rig->scene->models[model];
    fbx_joint *joint = &rig->joints[model];
    fln_transform local = fbx_model_transform(placed, parts);
    for (int axis = 0; axis < 3; axis++) {
        if (joint->scale_is_undone && fabsf(local.scale[axis]) < SMALLEST_SCALE) {
            local.scale[axis] = SMALLEST_SCALE;
        }
        joint->own_scale[axis] = local.scale[axis];
        joint->inherited_scale[axis] = 1;
    }
    pose[joint->bone] = fbx_from_file(rig->scene, placed->parent == FLN_NONE, local);
    if (joint->has_helper) {
        pose[joint->bone - 1] = TRANSFORM_IDENTITY;
    }
    if (placed->inheritance != FBX_INHERIT_AS_MATRIX) {
        inherit_scale(placed, &rig->joints[placed->parent], joint, &pose[joint->bone]);
    }
}

static int32_t add_bone(imported_scene *imported, const char *name, int32_t parent, int32_t model)
{
    imported->names[imported->bone_count] = name;
    imported->parents[imported->bone_count] = parent;
    imported->bone_nodes[imported->bone_count] = model;
    return (int32_t)imported->bone_count++;
}

static void add_bones(arena *memory, fbx_rig *rig, uint32_t index, imported_scene *imported)
{
    const fbx_model *model = &rig->scene->models[index];
    const char *name = model->object->name;
    int32_t parent = model->parent == FLN_NONE ? FLN_NONE : rig->joints[model->parent].bone;
    if (rig->joints[index].has_helper) {
        parent =
            add_bone(imported, arena_format(memory, "%s" HELPER_SUFFIX, name), parent, FLN_NONE);
    }
    rig->joints[index].bone = add_bone(imported, name, parent, (int32_t)index);
    fbx_rig_place(rig, index, &model->rest, imported->rest);
}

bool fbx_rig_read(arena *memory, fbx_scene *scene, fbx_rig *rig, imported_scene *imported,
                  fln_error *error)
{
    const size_t most_bones = 2 * (size_t)scene->model_count;
    *rig = (fbx_rig){.scene = scene, .joints = ARENA_NEW(memory, fbx_joint, scene->model_count)};
    imported->bone_count = 0;
    imported->names = ARENA_NEW(memory, const char *, most_bones);
    imported->parents = ARENA_NEW(memory, int32_t, most_bones);
    imported->rest = ARENA_NEW(memory, fln_transform, most_bones);
    imported->bone_nodes = ARENA_NEW(memory, int32_t, most_bones);
    if (memory->failed) {
        return fail_memory(error);
    }
    const scale_use *uses = find_scale_uses(memory, scene, error);
    if (!uses) {
        return false;
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        rig->joints[i].scale_is_undone = uses[i].is_undone;
        rig->joints[i].has_helper = needs_helper(&scene->models[i], uses);
        add_bones(memory, rig, i, imported);
    }
    return !memory->failed || fail_memory(error);
}
