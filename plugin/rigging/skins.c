/* Gives the meshes their new joints and weights. */
#include "rigging/rigged.h"

#include "base/bounds.h"
#include "rigging/bound.h"

#include <string.h>

#define SLIGHTEST_WEIGHT 1e-3F

static uint32_t insert_ranked(influence *list, uint32_t count, influence next)
{
    uint32_t place = 0;
    while (place < count && list[place].joint != next.joint) {
        place++;
    }
    next.weight += place < count ? list[place].weight : 0;
    count += place == count;
    for (; place > 0 && list[place - 1].weight < next.weight; place--) {
        list[place] = list[place - 1];
    }
    list[place] = next;
    return count;
}

uint32_t blend_influences(influence *list, uint32_t count, const added_weights *added,
                          uint32_t first_joint)
{
    const float share = fminf(added_share(added), 1);
    float old_sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        old_sum += fmaxf(list[i].weight, 0);
    }
    uint32_t ranked = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (list[i].weight > 0) {
            ranked = insert_ranked(
                list, ranked, (influence){list[i].joint, list[i].weight / old_sum * (1 - share)});
        }
    }
    const uint32_t most = ranked > ADDED_WEIGHTS ? ranked : ADDED_WEIGHTS;
    for (int i = 0; i < ADDED_WEIGHTS; i++) {
        ranked = insert_ranked(list, ranked,
                               (influence){first_joint + added->bones[i], added->weights[i]});
    }
    /* What is dropped goes to the other old bones or the other new ones, so the fade stays even. */
    float sums[2] = {0};
    uint32_t kept = 0;
    for (; kept < ranked && kept < most && (kept == 0 || list[kept].weight > SLIGHTEST_WEIGHT);
         kept++) {
        sums[list[kept].joint >= first_joint] += list[kept].weight;
    }
    for (uint32_t i = 0; i < kept; i++) {
        const bool is_new = list[i].joint >= first_joint;
        const float wanted = sums[!is_new] == 0 ? 1 : is_new ? share : 1 - share;
        list[i].weight *= wanted / sums[is_new];
    }
    return kept;
}

/* NULL if the mesh has no vertex of a garment. */
static added_weights *weigh_mesh(fln_rigged *rigged, const wardrobe *worn, const layout *laid,
                                 uint32_t mesh)
{
    const uint32_t count = rigged->before->meshes[mesh].vertex_count;
    added_weights *added = NULL;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const added_weights weights = layout_weigh(laid, worn, worn->surface.welded[mesh][vertex]);
        if (added_share(&weights) > SLIGHTEST_WEIGHT) {
            added = added ? added : ARENA_NEW(&rigged->base.memory, added_weights, count);
            if (!added) {
                return NULL;
            }
            added[vertex] = weights;
        }
    }
    return added;
}

/* A rigid mesh becomes one that is skinned to the bone that it rides on. */
static void skin_to_holder(const figure *body, fln_mesh *mesh, arena *memory)
{
    const fln_rig *rig = body->survey.rig;
    int32_t *holder = ARENA_NEW(memory, int32_t, 1);
    matrix *inverse_bind = ARENA_NEW(memory, matrix, 1);
    float *weights = ARENA_NEW(memory, float, mesh->vertex_count);
    mesh->joints = ARENA_NEW(memory, uint32_t, mesh->vertex_count);
    if (memory->failed) {
        return;
    }
    *holder = figure_holder(body, mesh->bone);
    *inverse_bind = (matrix){.columns = GLM_MAT4_IDENTITY_INIT};
    for (int32_t bone = mesh->bone; bone != *holder; bone = rig->parents[bone]) {
        matrix local;
        transform_to_matrix(&rig->rest[bone], local.columns);
        *inverse_bind = matrix_product(local, *inverse_bind);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        weights[vertex] = 1;
    }
    mesh->joint_count = mesh->influence_count = 1;
    mesh->joint_bones = holder;
    mesh->inverse_binds = inverse_bind->values;
    mesh->weights = weights;
}

/* A new joint moves the mesh just as its old ones do in the bind pose, so its shape is kept. */
static void add_joints(const fln_rig *old, const new_bones *made, uint32_t count, fln_mesh *mesh,
                       arena *memory)
{
    const int32_t heaviest = mesh_heaviest_joint(mesh, memory);
    int32_t *bones = ARENA_NEW(memory, int32_t, (size_t)mesh->joint_count + count);
    matrix *inverse_binds = ARENA_NEW(memory, matrix, (size_t)mesh->joint_count + count);
    if (memory->failed) {
        return;
    }
    const matrix palette = joint_palette(old->rest_matrices, mesh, (uint32_t)heaviest);
    memcpy(bones, mesh->joint_bones, mesh->joint_count * sizeof *bones);
    memcpy(inverse_binds, mesh->inverse_binds, mesh->joint_count * sizeof *inverse_binds);
    for (uint32_t i = 0; i < count; i++) {
        bones[mesh->joint_count + i] = (int32_t)(old->bone_count + i);
        inverse_binds[mesh->joint_count + i] =
            matrix_product(matrix_inverse(made->bound[i]), palette);
    }
    mesh->joint_count += count;
    mesh->joint_bones = bones;
    mesh->inverse_binds = inverse_binds->values;
}

static void blend_mesh(fln_mesh *mesh, const added_weights *added, arena *memory)
{
    const size_t old_width = mesh->influence_count;
    const size_t width = old_width > ADDED_WEIGHTS ? old_width : ADDED_WEIGHTS;
    uint32_t *joints = ARENA_NEW(memory, uint32_t, width * mesh->vertex_count);
    float *weights = ARENA_NEW(memory, float, width * mesh->vertex_count);
    for (size_t vertex = 0; vertex < mesh->vertex_count && !memory->failed; vertex++) {
        influence list[LIMIT_INFLUENCES + ADDED_WEIGHTS];
        uint32_t count = mesh->influence_count;
        for (size_t i = 0; i < count; i++) {
            const size_t slot = vertex * old_width + i;
            list[i] = (influence){mesh->joints[slot], mesh->weights[slot]};
        }
        if (added_share(&added[vertex]) > 0) {
            count = blend_influences(list, count, &added[vertex], mesh->joint_count);
        }
        for (size_t i = 0; i < count; i++) {
            joints[vertex * width + i] = list[i].joint;
            weights[vertex * width + i] = list[i].weight;
        }
    }
    mesh->influence_count = (uint32_t)width;
    mesh->joints = joints;
    mesh->weights = weights;
}

void reskin_meshes(fln_rigged *rigged, const wardrobe *worn, const layout *laid,
                   const new_bones *made, fln_mesh *meshes)
{
    arena *memory = worn->memory;
    rigged->added = ARENA_NEW(&rigged->base.memory, added_weights *, rigged->before->mesh_count);
    for (uint32_t i = 0; rigged->added && i < rigged->before->mesh_count; i++) {
        meshes[i].size = sizeof *meshes;
        rigged->added[i] = weigh_mesh(rigged, worn, laid, i);
        if (rigged->added[i] && meshes[i].joint_count == 0) {
            skin_to_holder(&worn->body, &meshes[i], memory);
        }
        if (rigged->added[i] && !memory->failed) {
            fln_mesh blended = meshes[i];
            blend_mesh(&blended, rigged->added[i], memory);
            add_joints(worn->body.survey.rig, made, laid->bone_count, &meshes[i], memory);
            meshes[i].influence_count = blended.influence_count;
            meshes[i].joints = blended.joints;
            meshes[i].weights = blended.weights;
        }
    }
    memory->failed |= rigged->base.memory.failed;
}
