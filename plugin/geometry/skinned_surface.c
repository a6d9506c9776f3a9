#include "geometry/skinned_surface.h"

#include "geometry/key_set.h"

#include <string.h>

static bool make_room(skinned_surface *surface, size_t vertices, size_t influences,
                      size_t triangles, arena *memory)
{
    *surface = (skinned_surface){
        .triangles = arena_reserve(memory, triangles, sizeof(triangle)),
        .rest = arena_reserve(memory, vertices, sizeof(float3)),
        .first_influences = ARENA_NEW(memory, uint32_t, vertices + 1),
        .bones = arena_reserve(memory, influences, sizeof(int32_t)),
        .offsets = arena_reserve(memory, influences, sizeof(float4)),
    };
    return !memory->failed && influences <= UINT32_MAX;
}

static bool is_shown(const fln_asset *asset, const fln_mesh *mesh)
{
    const fln_material *look =
        mesh->material == FLN_NONE ? NULL : &asset->materials[mesh->material];
    return !look || (look->color[3] >= look->alpha_cutoff &&
                     (look->color[3] > 0 || !(look->flags & FLN_MATERIAL_BLEND)));
}

static float4 morphed_position(const fln_mesh *mesh, size_t vertex)
{
    float4 position = load3(mesh->positions + 3 * vertex) + (float4){0, 0, 0, 1};
    for (size_t target = 0; target < mesh->morph_count; target++) {
        if (mesh->morph_weights[target] != 0) {
            position += load3(mesh->morph_positions + 3 * (target * mesh->vertex_count + vertex)) *
                        mesh->morph_weights[target];
        }
    }
    return position;
}

/* To the vertex that is being made, in order of weight. */
static void add_influence(skinned_surface *surface, int32_t bone, float4 offset)
{
    uint32_t *range = surface->first_influences + surface->vertex_count;
    uint32_t place = range[1]++;
    for (; place > range[0] && surface->offsets[place - 1][3] < offset[3]; place--) {
        surface->bones[place] = surface->bones[place - 1];
        surface->offsets[place] = surface->offsets[place - 1];
    }
    surface->bones[place] = bone;
    surface->offsets[place] = offset;
}

static void add_vertex(skinned_surface *surface, const fln_mesh *mesh, size_t vertex,
                       const fln_rig *rig)
{
    uint32_t *range = surface->first_influences + surface->vertex_count;
    const float4 position = morphed_position(mesh, vertex);
    range[1] = range[0];
    for (size_t i = 0; mesh->joint_count > 0 && i < mesh->influence_count; i++) {
        const size_t joint = mesh->joints[vertex * mesh->influence_count + i];
        const float weight = mesh->weights[vertex * mesh->influence_count + i];
        if (weight > 0) {
            matrix inverse_bind;
            memcpy(inverse_bind.values, mesh->inverse_binds + 16 * joint, sizeof inverse_bind);
            float4 offset = matrix_times(&inverse_bind, position) * weight;
            offset[3] = weight;
            add_influence(surface, mesh->joint_bones[joint], offset);
        }
    }
    if (range[1] == range[0]) {
        add_influence(surface, mesh->bone, position);
    }
    surface->rest[surface->vertex_count] =
        skinned_vertex(surface, rig->rest_matrices, surface->vertex_count);
    surface->vertex_count++;
}

bool skinned_surface_gather(skinned_surface *surface, const fln_asset *asset, arena *memory)
{
    size_t vertices = 0;
    size_t influences = 0;
    size_t triangles = 0;
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        vertices += mesh->vertex_count;
        influences += (size_t)mesh->vertex_count * (mesh->influence_count + 1);
        triangles += mesh->triangle_count;
    }
    if (!make_room(surface, vertices, influences, triangles, memory)) {
        return false;
    }
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        if (!is_shown(asset, mesh)) {
            continue;
        }
        const uint32_t first = surface->vertex_count;
        for (size_t index = 0; index < mesh->triangle_count; index++) {
            const uint32_t *corners = mesh->indices + 3 * index;
            surface->triangles[surface->triangle_count++] =
                (triangle){{first + corners[0], first + corners[1], first + corners[2]}};
        }
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            add_vertex(surface, mesh, vertex, asset->rig);
        }
    }
    return true;
}

int32_t skinned_triangle_bone(const skinned_surface *surface, uint32_t index)
{
    const uint32_t *vertices = surface->triangles[index].vertices;
    uint32_t heaviest = surface->first_influences[vertices[0]];
    for (int corner = 1; corner < 3; corner++) {
        const uint32_t other = surface->first_influences[vertices[corner]];
        heaviest = surface->offsets[other][3] > surface->offsets[heaviest][3] ? other : heaviest;
    }
    return surface->bones[heaviest];
}

/* The same for every order of the corners. */
static set_key face_key(const uint32_t corners[3])
{
    const uint32_t lesser = corners[0] < corners[1] ? corners[0] : corners[1];
    const uint32_t greater = corners[0] ^ corners[1] ^ lesser;
    const uint32_t least = lesser < corners[2] ? lesser : corners[2];
    const uint32_t most = greater > corners[2] ? greater : corners[2];
    const uint32_t middle = lesser ^ greater ^ corners[2] ^ least ^ most;
    return (set_key){{(int32_t)least, (int32_t)middle, (int32_t)most}};
}

static uint32_t influence_count(const skinned_surface *surface, uint32_t vertex)
{
    return surface->first_influences[vertex + 1] - surface->first_influences[vertex];
}

static void copy_vertex(skinned_surface *surface, const skinned_surface *whole, uint32_t vertex)
{
    const uint32_t from = whole->first_influences[vertex];
    const uint32_t to = surface->first_influences[surface->vertex_count];
    const uint32_t count = influence_count(whole, vertex);
    memcpy(surface->bones + to, whole->bones + from, count * sizeof *whole->bones);
    memcpy(surface->offsets + to, whole->offsets + from, count * sizeof *whole->offsets);
    surface->rest[surface->vertex_count++] = whole->rest[vertex];
    surface->first_influences[surface->vertex_count] = to + count;
}

/* Copies the triangles and their vertices in the order of the tree's leaves, which is how a refit
 * and a query read them. `sources` gives each vertex of `surface->tree`'s in `whole`. */
static void copy_in_tree_order(skinned_surface *surface, const skinned_surface *whole,
                               const uint32_t *sources, uint32_t *new_numbers)
{
    triangle_tree *tree = &surface->tree;
    for (size_t slot = 0; slot < 4 * (size_t)tree->node_count; slot++) {
        int32_t *child = &tree->nodes[slot / 4].children[slot % 4];
        if (*child >= 0) {
            continue;
        }
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = tree->triangles[~*child].vertices[corner];
            if (new_numbers[vertex] == 0) {
                copy_vertex(surface, whole, sources[vertex]);
                new_numbers[vertex] = surface->vertex_count;
            }
            surface->triangles[surface->triangle_count].vertices[corner] = new_numbers[vertex] - 1;
        }
        *child = ~(int32_t)surface->triangle_count++;
    }
    tree->triangles = surface->triangles;
}

bool skinned_surface_weld(skinned_surface *surface, const skinned_surface *whole,
                          const uint32_t *chosen, uint32_t count, float cell, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const size_t most = 3 * (size_t)count < whole->vertex_count ? 3 * count : whole->vertex_count;
    key_set cells = key_set_create(most, &scratch);
    key_set faces = key_set_create(count, &scratch);
    uint32_t *sources = ARENA_NEW(&scratch, uint32_t, most);
    float3 *places = ARENA_NEW(&scratch, float3, most);
    uint32_t *new_numbers = ARENA_NEW(&scratch, uint32_t, most);
    triangle *kept = ARENA_NEW(&scratch, triangle, count);
    if (scratch.failed) {
        return false;
    }
    size_t influences = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *corners = kept[faces.count].vertices;
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = whole->triangles[chosen ? chosen[i] : i].vertices[corner];
            const int32_t bone = whole->bones[whole->first_influences[vertex]];
            const uint32_t known = cells.count;
            corners[corner] = key_set_add(&cells, grid_cell(whole->rest[vertex], cell, bone));
            if (corners[corner] == known) {
                sources[known] = vertex;
                places[known] = whole->rest[vertex];
                influences += influence_count(whole, vertex);
            }
        }
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
            key_set_add(&faces, face_key(corners));
        }
    }
    if (!make_room(surface, cells.count, influences, faces.count, memory) ||
        !triangle_tree_build(&surface->tree, kept, faces.count, places, memory)) {
        return false;
    }
    copy_in_tree_order(surface, whole, sources, new_numbers);
    return true;
}

void skinned_surface_pose(const skinned_surface *surface, const matrix *bones, fitted_tree *posed)
{
    const skinned_surface held = *surface;
    float3 *points = posed->points;
    for (uint32_t vertex = 0; vertex < held.vertex_count; vertex++) {
        points[vertex] = skinned_vertex(&held, bones, vertex);
    }
    fitted_tree_refit(posed);
}

fitted_tree skinned_surface_at_rest(const skinned_surface *surface, arena *memory)
{
    fitted_tree posed = fitted_tree_create(&surface->tree, surface->vertex_count, memory);
    if (!memory->failed) {
        memcpy(posed.points, surface->rest, surface->vertex_count * sizeof *posed.points);
        fitted_tree_refit(&posed);
    }
    return posed;
}
