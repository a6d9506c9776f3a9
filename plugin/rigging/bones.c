/* Turns the grids' joints into bones, named so that set-up knows what each chain is. */
#include "rigging/rigged.h"

#include "model/added_bones.h"
#include "model/transform.h"
#include "rigging/bound.h"

#include <string.h>

typedef struct bone_maker {
    const wardrobe *worn;
    const fln_rig *old; /* in the pose that the garments were found in */
    const char **names;
    int32_t *parents;
    fln_transform *rest;
    matrix *bound;
    float *lengths;
    uint32_t count;
    uint32_t chain_numbers[GARMENT_KIND_COUNT];
} bone_maker;

static const char *bone_name(bone_maker *work, const chain_grid *grid, uint32_t row)
{
    static const char *const words[] = {"Skirt", "Cape", "Hair", "Tail", "Ribbon"};
    const bool is_hair_sheet = grid->kind == GARMENT_HAIR && grid->columns > 1;
    return arena_format(work->worn->memory, ADDED_BONE_PREFIX "%s_%02u_%u",
                        is_hair_sheet ? ADDED_HAIR_SHEET : words[grid->kind],
                        work->chain_numbers[grid->kind], row);
}

/* A character may be rigged in several steps. */
static void skip_taken_names(bone_maker *work, const chain_grid *grid)
{
    const char *name = bone_name(work, grid, 0);
    while (name && rig_lookup(work->old, name) != FLN_NONE) {
        work->chain_numbers[grid->kind]++;
        name = bone_name(work, grid, 0);
    }
}

static float3 into_space(const matrix *inverse, float3 vector, float is_point)
{
    vector[3] = is_point;
    return matrix_times(inverse, vector);
}

static void add_bone(bone_maker *work, int32_t parent, const float3 ends[2], float3 outward)
{
    const uint32_t first = work->old->bone_count;
    const matrix above =
        (uint32_t)parent < first ? work->old->rest_matrices[parent] : work->bound[parent - first];
    const matrix inverse = matrix_inverse(above);
    const float3 head = into_space(&inverse, ends[0], 1);
    const float3 along = into_space(&inverse, ends[1], 1) - head;
    const float3 side = unit3(cross3(unit3(along), unit3(into_space(&inverse, outward, 0))));
    matrix local = {.columns[3][3] = 1};
    store3(local.columns[0], side);
    store3(local.columns[1], unit3(along));
    store3(local.columns[2], cross3(side, unit3(along)));
    store3(local.columns[3], head);
    fln_transform *rest = &work->rest[first + work->count];
    transform_from_matrix(local.values, rest);
    glm_vec3_one(rest->scale);
    transform_to_matrix(rest, local.columns);
    work->parents[first + work->count] = parent;
    work->lengths[work->count] = length3(along);
    work->bound[work->count++] = matrix_product(above, local);
}

static void add_chain(bone_maker *work, const chain_grid *grid, const float3 *joints)
{
    const figure *body = &work->worn->body;
    const float3 away = grid->is_strand ? (float3){0, 1, -1} : joints[0] - grid->sheet.axis;
    const float3 lifted =
        grid->is_strand ? away : unit3(away * (float3){1, 0, 1}) + (float3){0, 0.2F};
    const float3 outward = figure_to_component(body, lifted) - body->origin;
    int32_t parent = grid->parent;
    skip_taken_names(work, grid);
    for (uint32_t row = 0; row < grid->rows; row++) {
        const uint32_t bone = work->old->bone_count + work->count;
        const float3 ends[] = {figure_to_component(body, joints[row]),
                               figure_to_component(body, joints[row + 1])};
        work->names[bone] = bone_name(work, grid, row);
        add_bone(work, parent, ends, outward);
        parent = (int32_t)bone;
    }
    work->chain_numbers[grid->kind]++;
}

bool make_bones(fln_rigged *rigged, const wardrobe *worn, const layout *laid, new_bones *made,
                fln_error *error)
{
    arena *memory = worn->memory;
    const fln_rig *before = rigged->before->rig;
    const uint32_t count = before->bone_count + laid->bone_count;
    bone_maker work = {worn,
                       worn->body.survey.rig,
                       ARENA_NEW(memory, const char *, count),
                       ARENA_NEW(memory, int32_t, count),
                       ARENA_NEW(memory, fln_transform, count),
                       ARENA_NEW(memory, matrix, laid->bone_count),
                       ARENA_NEW(&rigged->base.memory, float, laid->bone_count)};
    if (memory->failed || !work.lengths) {
        return fail_memory(error);
    }
    memcpy(work.names, before->names, before->bone_count * sizeof *work.names);
    memcpy(work.parents, before->parents, before->bone_count * sizeof *work.parents);
    memcpy(work.rest, before->rest, before->bone_count * sizeof *work.rest);
    for (const chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
        for (size_t column = 0; column < grid->columns; column++) {
            add_chain(&work, grid, grid->joints + column * (grid->rows + 1));
        }
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    const fln_rig_desc desc = {.bone_count = count,
                               .name = before->name,
                               .names = work.names,
                               .parents = work.parents,
                               .rest = work.rest,
                               .extent = (double)before->size};
    *made = (new_bones){rig_create(before->base.context, &desc, error), work.bound};
    rigged->lengths = work.lengths;
    made->rig = made->rig ? object_finish_creating(
                                made->rig, rig_set_logic(made->rig, &before->logic, error), error)
                          : NULL;
    return made->rig;
}
