#include "importer/helper/gltf/vrm_constraints.h"

#include "formats/vrm/baked.h"

#include <math.h>
#include <string.h>

/* "X", "PositiveY", "NegativeZ" and so on. */
static bool read_axis(const char *name, float axis[3])
{
    const size_t length = strlen(name);
    if (length == 0 || name[length - 1] < 'X' || name[length - 1] > 'Z') {
        return false;
    }
    axis[name[length - 1] - 'X'] = strncmp(name, "Negative", strlen("Negative")) == 0 ? -1 : 1;
    return true;
}

static bool read_constraint(const gltf_document *document, const json_t *given,
                            rig_constraint *constraint)
{
    static const struct {
        constraint_kind kind;
        const char *name;
        const char *axis;
    } kinds[] = {{CONSTRAINT_ROLL, "roll", "rollAxis"},
                 {CONSTRAINT_AIM, "aim", "aimAxis"},
                 {CONSTRAINT_ROTATION, "rotation", NULL}};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        const json_t *entry = json_object_get(given, kinds[index].name);
        const json_t *weight = json_object_get(entry, "weight");
        if (entry) {
            constraint->kind = kinds[index].kind;
            constraint->source = gltf_node_bone(document, gltf_link(entry, "source"));
            constraint->weight =
                json_is_number(weight) ? (float)fmin(fmax(json_number_value(weight), 0), 1) : 1;
            return constraint->source != FLN_NONE && constraint->source != constraint->bone &&
                   (!kinds[index].axis ||
                    read_axis(gltf_text(entry, kinds[index].axis), constraint->axis));
        }
    }
    return false;
}

/* A depth-first topological sort. Each bone has two nodes: its own rotation, and its place, which
 * needs its parent's place and rotation. */
typedef struct constraint_sort {
    const int32_t *parents;
    rig_constraint **of_bones; /* NULL for a bone that has none */
    bool *seen;                /* for each node */
    int32_t *stack;
} constraint_sort;

static int32_t rotation_node(int32_t bone)
{
    return bone == FLN_NONE ? FLN_NONE : 2 * bone;
}

static int32_t place_node(int32_t bone)
{
    return bone == FLN_NONE ? FLN_NONE : 2 * bone + 1;
}

/* A node that this one needs and that has not been seen, or FLN_NONE. */
static int32_t next_need(const constraint_sort *sort, int32_t node)
{
    const int32_t bone = node / 2;
    const rig_constraint *constraint = sort->of_bones[bone];
    int32_t needs[] = {FLN_NONE, FLN_NONE};
    if (node == place_node(bone)) {
        needs[0] = place_node(sort->parents[bone]);
        needs[1] = rotation_node(sort->parents[bone]);
    } else if (constraint && constraint->kind == CONSTRAINT_AIM) {
        needs[0] = place_node(bone);
        needs[1] = place_node(constraint->source);
    } else if (constraint) {
        needs[0] = rotation_node(constraint->source);
    }
    for (size_t index = 0; index < COUNT_OF(needs); index++) {
        if (needs[index] != FLN_NONE && !sort->seen[needs[index]]) {
            return needs[index];
        }
    }
    return FLN_NONE;
}

static void list_in_order(const constraint_sort *sort, int32_t bone, rig_logic *logic)
{
    size_t depth = 0;
    for (int32_t next = rotation_node(bone); next != FLN_NONE || depth > 0;) {
        if (next != FLN_NONE) {
            sort->seen[next] = true;
            sort->stack[depth++] = next;
        }
        const int32_t node = sort->stack[depth - 1];
        next = next_need(sort, node);
        if (next == FLN_NONE) {
            depth--;
            if (node == rotation_node(node / 2) && sort->of_bones[node / 2]) {
                logic->constraints[logic->constraint_count++] = *sort->of_bones[node / 2];
            }
        }
    }
}

void vrm_import_constraints(import_job *job, const gltf_document *document)
{
    imported_scene *scene = &job->scene;
    const size_t bone_count = scene->bone_count;
    const constraint_sort sort = {scene->parents, JOB_NEW(job, rig_constraint *, bone_count),
                                  JOB_NEW(job, bool, 2 * bone_count),
                                  JOB_NEW(job, int32_t, 2 * bone_count)};
    size_t count = 0;
    for (int32_t bone = 0; (size_t)bone < bone_count; bone++) {
        const json_t *node = gltf_item(document, "nodes", scene->bone_nodes[bone]);
        const json_t *extension = gltf_extension(node, VRM_CONSTRAINT);
        if (!extension) {
            extension = json_object_get(json_object_get(node, "extras"), VRM_CONSTRAINT_SET_ASIDE);
        }
        rig_constraint constraint = {.bone = bone};
        if (read_constraint(document, json_object_get(extension, "constraint"), &constraint)) {
            sort.of_bones[bone] = JOB_NEW(job, rig_constraint, 1);
            *sort.of_bones[bone] = constraint;
            count++;
        } else if (extension) {
            job_warn(job,
                     "the VRMC_node_constraint of \"%s\" is ignored: it lacks its kind, its "
                     "axis, or another node as its source",
                     scene->names[bone]);
        }
    }
    scene->logic = (rig_logic){.constraints = JOB_NEW(job, rig_constraint, count)};
    for (int32_t bone = 0; (size_t)bone < bone_count; bone++) {
        if (sort.of_bones[bone] && !sort.seen[rotation_node(bone)]) {
            list_in_order(&sort, bone, &scene->logic);
        }
    }
}
