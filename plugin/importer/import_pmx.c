#include "importer/assimp_scene.h"
#include "importer/pmx_outline.h"
#include "importer/space.h"
#include "importer/weld.h"

#include <stdlib.h>
#include <string.h>

/* The format states no unit; this is the one that its tools agree on. */
static const float METRES_PER_UNIT = 0.08F;

static void copy_right_handed(float *target, const void *source)
{
    memcpy(target, source, 3 * sizeof *target);
    target[2] = -target[2];
}

static void restore_bones(imported_scene *scene, const pmx_outline *outline)
{
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        char *end = NULL;
        const size_t number = strtoul(scene->names[bone], &end, 10);
        if (*end || number >= outline->bone_count) {
            continue;
        }
        scene->names[bone] = outline->bones[number].name;
        if (scene->parents[bone] == FLN_NONE) {
            copy_right_handed(scene->rest[bone].translation, outline->bones[number].position);
        }
    }
}

/* One morph's offsets for all of the file's vertices. */
static void spread_morph(const pmx_outline *outline, const pmx_morph *morph, float *offsets)
{
    const size_t index_size = outline->vertex_index_size;
    memset(offsets, 0, 3 * outline->vertex_count * sizeof *offsets);
    for (size_t i = 0; i < morph->count; i++) {
        const char *entry = morph->entries + i * (index_size + 3 * sizeof *offsets);
        const size_t vertex = pmx_integer(entry, index_size);
        if (vertex < outline->vertex_count) {
            copy_right_handed(offsets + 3 * vertex, entry + index_size);
        }
    }
}

/* assimp gives a material's mesh a vertex for each of its corners, in their order. */
static size_t file_vertex(const pmx_outline *outline, const fln_mesh *mesh, size_t vertex)
{
    const size_t corner = outline->first_corners[mesh->material] + vertex;
    return pmx_integer(outline->corners + corner * outline->vertex_index_size,
                       outline->vertex_index_size);
}

/* A mesh that any morph moves gets them all, so that the parts of a face stay one mesh in glTF. */
static void add_morph(import_job *job, const pmx_outline *outline, size_t morph,
                      const float *offsets, fln_mesh *mesh)
{
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float *offset = offsets + 3 * file_vertex(outline, mesh, vertex);
        if (offset[0] == 0 && offset[1] == 0 && offset[2] == 0) {
            continue;
        }
        if (!mesh->morph_positions) {
            mesh->morph_count = (uint32_t)outline->morph_count;
            mesh->morph_positions = JOB_NEW(job, float, floats * outline->morph_count);
        }
        memcpy((float *)mesh->morph_positions + morph * floats + 3 * vertex, offset,
               3 * sizeof *offset);
    }
}

static void add_morphs(import_job *job, const pmx_outline *outline)
{
    const char **names = JOB_NEW(job, const char *, outline->morph_count);
    float *offsets = JOB_NEW(job, float, 3 * outline->vertex_count);
    for (size_t morph = 0; morph < outline->morph_count; morph++) {
        names[morph] = outline->morphs[morph].name;
        spread_morph(outline, &outline->morphs[morph], offsets);
        for (uint32_t i = 0; i < job->scene.mesh_count; i++) {
            job->scene.meshes[i].morph_names = names;
            add_morph(job, outline, morph, offsets, &job->scene.meshes[i]);
        }
    }
}

bool import_pmx(import_job *job, fln_error *error)
{
    SCRATCH_BUFFER(numbered, job->context);
    pmx_outline outline;
    if (!pmx_outline_read(job, &outline, &numbered, error)) {
        return false;
    }
    const struct aiScene *scene =
        assimp_read(&(assimp_input){numbered.data, numbered.size, "pmx"}, error);
    node_map map;
    if (!scene || !assimp_rig(job, scene, true, error) ||
        !node_map_create(job, job->scene.names, &map, error) ||
        !assimp_meshes(job, scene, &map, error) || !assimp_materials(job, scene, NULL, error)) {
        return false;
    }
    restore_bones(&job->scene, &outline);
    add_morphs(job, &outline);
    scale_rig_and_clips(&job->scene, METRES_PER_UNIT);
    scale_meshes(&job->scene, METRES_PER_UNIT);
    return weld_meshes(job, error);
}
