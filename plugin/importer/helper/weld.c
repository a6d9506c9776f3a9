#include "importer/helper/weld.h"

#include <string.h>

enum { MOST_ATTRIBUTES = 8, EMPTY = 0 };

/* One array of a mesh, as 32-bit words. A morph array has a layer for each target. */
typedef struct attribute {
    char *data;
    size_t size; /* bytes a vertex */
    size_t layers;
} attribute;

typedef struct vertex_table {
    attribute attributes[MOST_ATTRIBUTES];
    size_t attribute_count;
    size_t vertex_count;
} vertex_table;

static void add_attribute(vertex_table *table, const void *data, size_t words, size_t layers)
{
    if (data) {
        table->attributes[table->attribute_count++] =
            (attribute){(char *)data, words * sizeof(uint32_t), layers};
    }
}

static vertex_table table_of(const fln_mesh *mesh)
{
    vertex_table table = {.vertex_count = mesh->vertex_count};
    add_attribute(&table, mesh->positions, 3, 1);
    add_attribute(&table, mesh->normals, 3, 1);
    add_attribute(&table, mesh->uvs, 2, 1);
    add_attribute(&table, mesh->colors, 4, 1);
    add_attribute(&table, mesh->joints, mesh->influence_count, 1);
    add_attribute(&table, mesh->weights, mesh->influence_count, 1);
    add_attribute(&table, mesh->morph_positions, 3, mesh->morph_count);
    add_attribute(&table, mesh->morph_normals, 3, mesh->morph_count);
    return table;
}

static uint64_t hash_vertex(const vertex_table *table, size_t vertex)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < table->attribute_count; i++) {
        const attribute *part = &table->attributes[i];
        for (size_t offset = 0; part->layers > 0 && offset < part->size;
             offset += sizeof(uint32_t)) {
            uint32_t word = 0;
            memcpy(&word, part->data + vertex * part->size + offset, sizeof word);
            hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15ULL;
        }
    }
    return hash >> 32;
}

static bool same_vertex(const vertex_table *table, size_t a, size_t b)
{
    for (size_t i = 0; i < table->attribute_count; i++) {
        const attribute *part = &table->attributes[i];
        for (size_t layer = 0; layer < part->layers; layer++) {
            const char *data = part->data + layer * table->vertex_count * part->size;
            if (memcmp(data + a * part->size, data + b * part->size, part->size) != 0) {
                return false;
            }
        }
    }
    return true;
}

/* In place: each kept vertex moves toward the start. */
static void keep_vertices(const vertex_table *table, const uint32_t *kept, size_t count)
{
    for (size_t i = 0; i < table->attribute_count; i++) {
        const attribute *part = &table->attributes[i];
        for (size_t layer = 0; layer < part->layers; layer++) {
            for (size_t k = 0; k < count; k++) {
                memmove(part->data + (layer * count + k) * part->size,
                        part->data + (layer * table->vertex_count + kept[k]) * part->size,
                        part->size);
            }
        }
    }
}

static bool weld(const fln_context *context, fln_mesh *mesh, fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const vertex_table table = table_of(mesh);
    const size_t slot_count = 2 * table.vertex_count + 1;
    uint32_t *slots = ARENA_NEW(&scratch, uint32_t, slot_count); /* 1 + a place in `kept` */
    uint32_t *kept = ARENA_NEW(&scratch, uint32_t, table.vertex_count);
    uint32_t *places = ARENA_NEW(&scratch, uint32_t, table.vertex_count);
    if (scratch.failed) {
        return fail_memory(error);
    }
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < table.vertex_count; vertex++) {
        size_t slot = hash_vertex(&table, vertex) % slot_count;
        while (slots[slot] != EMPTY && !same_vertex(&table, kept[slots[slot] - 1], vertex)) {
            slot = (slot + 1) % slot_count;
        }
        if (slots[slot] == EMPTY) {
            kept[count++] = vertex;
            slots[slot] = count;
        }
        places[vertex] = slots[slot] - 1;
    }
    uint32_t *indices = (uint32_t *)mesh->indices;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        indices[i] = indices[i] < table.vertex_count ? places[indices[i]] : UINT32_MAX;
    }
    keep_vertices(&table, kept, count);
    mesh->vertex_count = count;
    return true;
}

bool weld_meshes(import_job *job, fln_error *error)
{
    for (uint32_t i = 0; i < job->scene.mesh_count; i++) {
        if (!weld(job->context, &job->scene.meshes[i], error)) {
            return false;
        }
    }
    return true;
}
