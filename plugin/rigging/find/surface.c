#include "rigging/find/surface.h"

#include "base/bounds.h"
#include "geometry/key_set.h"
#include "model/skin.h"

#define WELD_CELL 2e-4F
#define OWN_SHARE 0.1F
#define CLOTH_WORDS (WORD_RANGE(HAIR, PONYTAIL) | WORD_RANGE(TAIL, CAPE))

static void read_weights(const figure *body, const fln_mesh *mesh, size_t index,
                         surface_vertex *vertex)
{
    float shares[ZONE_COUNT] = {0};
    float heaviest = 0;
    vertex->bone = figure_holder(body, mesh->bone);
    vertex->boned = mesh->joint_count == 0 && body->swings[vertex->bone];
    for (size_t i = index * mesh->influence_count; i < (index + 1) * mesh->influence_count; i++) {
        const int32_t bone = mesh->joint_bones[mesh->joints[i]];
        shares[body->zones[bone]] += mesh->weights[i];
        vertex->boned += body->swings[bone] ? mesh->weights[i] : 0;
        if (mesh->weights[i] > heaviest) {
            heaviest = mesh->weights[i];
            vertex->bone = bone;
        }
    }
    vertex->zone = shares[ZONE_OWN] > OWN_SHARE ? ZONE_OWN : body->zones[vertex->bone];
    vertex->is_arm = vertex->zone == ZONE_ARM && figure_is_on_arm(body, vertex->point);
}

/* A name says little of a mesh that covers several zones: "Armor" may be the whole knight. */
static void read_names(const fln_asset *asset, const fln_mesh *mesh, surface_vertex *vertices)
{
    const char *material = mesh->material == FLN_NONE ? "" : asset->materials[mesh->material].name;
    const word_set words = bone_words_read(mesh->name) | bone_words_read(material) |
                           bone_words_read(asset->rig->names[mesh->bone]);
    bool is_one_zone = true;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        is_one_zone &= vertices[i].zone == vertices[0].zone;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i].is_cloth = words & CLOTH_WORDS;
        vertices[i].is_rigid = (words & WORD(RIGID)) && !(words & CLOTH_WORDS) && is_one_zone;
    }
}

static bool read_mesh(const figure *body, uint32_t index, surface_vertex *vertices,
                      fln_error *error)
{
    const fln_asset *asset = body->survey.asset;
    const fln_mesh *mesh = &asset->meshes[index];
    SCRATCH_ARENA(scratch, asset->base.context);
    float *points = ARENA_NEW(&scratch, float, 3 * (size_t)mesh->vertex_count);
    if (!points || !skin_mesh_at(asset->rig, mesh, NULL, 0, points, NULL, error)) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float3 point = figure_from_component(body, load3(points + 3 * i));
        const bool is_near = length3(point) < 1e4F;
        vertices[i] = (surface_vertex){is_near ? point : (float3){0}};
        read_weights(body, mesh, i, &vertices[i]);
        vertices[i].zone = is_near ? vertices[i].zone : ZONE_OWN;
    }
    read_names(asset, mesh, vertices);
    return true;
}

/* Keeps the first vertex of each cell of a grid, and renumbers `places`. */
static void weld(rest_surface *surface, float shift, uint32_t *places, size_t place_count,
                 arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    key_set cells = key_set_create(surface->vertex_count, &scratch);
    uint32_t *numbers = ARENA_NEW(&scratch, uint32_t, surface->vertex_count);
    if (scratch.failed) {
        memory->failed = true;
        return;
    }
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        const uint32_t known = cells.count;
        const surface_vertex vertex = surface->vertices[i];
        numbers[i] = key_set_add(&cells, grid_cell(vertex.point + shift, WELD_CELL, 0));
        if (numbers[i] == known) {
            surface->vertices[known] = vertex;
        }
    }
    surface->vertex_count = cells.count;
    for (size_t i = 0; i < place_count; i++) {
        places[i] = numbers[places[i]];
    }
}

static void add_triangles(rest_surface *surface, const fln_mesh *mesh, const uint32_t *welded)
{
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *given = mesh->indices + 3 * i;
        const uint32_t corners[] = {welded[given[0]], welded[given[1]], welded[given[2]]};
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
            continue;
        }
        float3 points[3];
        for (int corner = 0; corner < 3; corner++) {
            points[corner] = surface->vertices[corners[corner]].point;
            surface->triangles[surface->triangle_count].vertices[corner] = corners[corner];
        }
        surface->triangle_count++;
        for (int corner = 0; corner < 3; corner++) {
            surface->vertices[corners[corner]].area += length3(triangle_normal(points)) / 6;
            surface->first_neighbours[corners[corner]] += 2;
        }
    }
}

/* `first_neighbours` starts as each vertex's count. */
static void list_neighbours(rest_surface *surface)
{
    uint32_t *firsts = surface->first_neighbours;
    for (uint32_t vertex = 1; vertex <= surface->vertex_count; vertex++) {
        firsts[vertex] += firsts[vertex - 1];
    }
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const uint32_t *corners = surface->triangles[i].vertices;
        for (int corner = 0; corner < 3; corner++) {
            surface->neighbours[--firsts[corners[corner]]] = corners[(corner + 1) % 3];
            surface->neighbours[--firsts[corners[corner]]] = corners[(corner + 2) % 3];
        }
    }
}

bool rest_surface_create(rest_surface *surface, const figure *body, arena *memory, fln_error *error)
{
    const fln_asset *asset = body->survey.asset;
    size_t vertices = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        vertices += asset->meshes[i].vertex_count;
        triangles += asset->meshes[i].triangle_count;
    }
    if (vertices > LIMIT_VERTICES || triangles > LIMIT_TRIANGLES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "%s has more than %u vertices or %u triangles in all; simplify it",
                    asset->rig->name, LIMIT_VERTICES, LIMIT_TRIANGLES);
    }
    *surface = (rest_surface){.vertices = ARENA_NEW(memory, surface_vertex, vertices),
                              .triangles = ARENA_NEW(memory, triangle, triangles),
                              .welded = ARENA_NEW(memory, uint32_t *, asset->mesh_count),
                              .first_neighbours = ARENA_NEW(memory, uint32_t, vertices + 1),
                              .neighbours = ARENA_NEW(memory, uint32_t, 6 * triangles)};
    uint32_t *places = ARENA_NEW(memory, uint32_t, vertices);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        if (!read_mesh(body, i, surface->vertices + surface->vertex_count, error)) {
            return false;
        }
        surface->welded[i] = places + surface->vertex_count;
        surface->vertex_count += asset->meshes[i].vertex_count;
    }
    for (uint32_t i = 0; i < vertices; i++) {
        places[i] = i;
    }
    /* The two sides of a seam may straddle a cell's wall, but seldom in both grids. */
    weld(surface, 0, places, vertices, memory);
    weld(surface, WELD_CELL / 2, places, vertices, memory);
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        add_triangles(surface, &asset->meshes[i], surface->welded[i]);
    }
    list_neighbours(surface);
    return true;
}

void rest_surface_fill(const rest_surface *surface, uint32_t seed, bool *open, patch *found)
{
    found->vertices[0] = seed;
    found->count = 1;
    open[seed] = false;
    for (uint32_t next = 0; next < found->count; next++) {
        EACH_NEIGHBOUR(other, surface, found->vertices[next])
        {
            if (open[other]) {
                open[other] = false;
                found->vertices[found->count++] = other;
            }
        }
    }
}
