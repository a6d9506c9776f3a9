#include "rigging/write/write.h"

#define CELL 1e-5F /* of the largest coordinate: a hundred roundings of a float */

static void list_vertices(node_weights *weights, const fln_mesh *mesh, const added_weights *added)
{
    for (size_t vertex = 0; added && vertex < mesh->vertex_count; vertex++) {
        if (added_share(&added[vertex]) > 0) {
            const set_key cell = grid_cell(load3(mesh->positions + 3 * vertex), weights->cell, 0);
            weights->found[key_set_add(&weights->cells, cell)] = &added[vertex];
        }
    }
}

bool next_node_weights(const fln_rigged *rigged, uint32_t *next_mesh, node_weights *weights,
                       arena *memory)
{
    const fln_asset *asset = rigged->before;
    uint32_t first = *next_mesh;
    while (first < asset->mesh_count && !rigged->added[first]) {
        first++;
    }
    if (first == asset->mesh_count) {
        return false;
    }
    *weights = (node_weights){asset->meshes[first].bone, &rigged->after->meshes[first],
                              asset->meshes[first].joint_count == 0, 1e-30F};
    size_t count = 0;
    uint32_t end = first;
    for (; end < asset->mesh_count && asset->meshes[end].bone == weights->node; end++) {
        const fln_mesh *mesh = &asset->meshes[end];
        for (size_t i = 0; rigged->added[end] && i < 3 * (size_t)mesh->vertex_count; i++) {
            weights->cell = fmaxf(weights->cell, CELL * fabsf(mesh->positions[i]));
        }
        count += rigged->added[end] ? mesh->vertex_count : 0;
    }
    weights->cells = key_set_create(count, memory);
    weights->found = ARENA_NEW(memory, const added_weights *, count);
    for (uint32_t i = first; i < end && !memory->failed; i++) {
        list_vertices(weights, &asset->meshes[i], rigged->added[i]);
    }
    *next_mesh = end;
    return !memory->failed;
}

/* Rounding may have carried the vertex over a wall of its cell, so those beside it are tried. */
const added_weights *node_weights_at(const node_weights *weights, float3 position)
{
    int32_t found = key_set_find(&weights->cells, grid_cell(position, weights->cell, 0));
    for (int corner = 0; corner < 8 && found == FLN_NONE; corner++) {
        const float3 step = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        found = key_set_find(&weights->cells,
                             grid_cell(position + step * (0.1F * weights->cell), weights->cell, 0));
    }
    return found == FLN_NONE ? NULL : weights->found[found];
}
