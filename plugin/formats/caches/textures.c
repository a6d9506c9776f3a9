/* Vertex animation textures: a texel for each particle in each frame, a mesh whose UVs say which
 * particle a vertex belongs to, a description in JSON, and shaders that play them. */
#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "formats/caches/cache.h"
#include "formats/caches/names.h"
#include "formats/caches/shapes.h"
#include "formats/outputs/texture_shaders.h"

#include <math.h>
#include <string.h>

enum { USUAL_WIDTH = 4096, LONGEST_SIDE = 16384 };
enum { PLANE_POSITION, PLANE_ROTATION, PLANE_COLOR, PLANE_EMISSION, PLANE_COUNT };

static const struct {
    const char *name;
    uint32_t bits;
    uint32_t wanted;
} planes[PLANE_COUNT] = {
    /* Half floats would step by 4 mm at 4 m. */
    {"position", 32, PARTICLE_BIT(POSITION) | PARTICLE_BIT(SIZE)},
    {"rotation", 16, PARTICLE_BIT(ROTATION)},
    {"color", 16, PARTICLE_BIT(COLOR)},
    {"emission", 16, PARTICLE_BIT(COLOR) | PARTICLE_BIT(EMISSION)},
};

typedef struct atlas {
    const cache_job *job;
    arena *memory;
    uint32_t ids;
    uint32_t width;
    uint32_t rows_per_frame;
    uint32_t height;
    float bounds[2][3];
    json_t *files;
} atlas;

static bool lay_out(atlas *layout, fln_error *error)
{
    const cache_job *job = layout->job;
    layout->ids = cache_id_count(job);
    const uint32_t columns = layout->ids ? layout->ids : 1;
    layout->rows_per_frame = (columns + USUAL_WIDTH - 1) / USUAL_WIDTH;
    layout->width = (columns + layout->rows_per_frame - 1) / layout->rows_per_frame;
    const uint64_t height = (uint64_t)layout->rows_per_frame * job->frame_count;
    layout->height = (uint32_t)height;
    const uint64_t tallest = (uint64_t)layout->width * LONGEST_SIDE;
    return cache_check_samples(job, layout->width * height,
                               tallest < LIMIT_TEXTURE_SAMPLES ? tallest : LIMIT_TEXTURE_SAMPLES,
                               "animation textures", error);
}

static void widen_bounds(atlas *layout, const float position[3], float size)
{
    for (int axis = 0; axis < 3; axis++) {
        layout->bounds[0][axis] = fminf(layout->bounds[0][axis], position[axis] - size);
        layout->bounds[1][axis] = fmaxf(layout->bounds[1][axis], position[axis] + size);
    }
}

static void set_texel(atlas *layout, uint32_t plane, float *const *values, size_t index,
                      float texel[4])
{
    if (plane == PLANE_POSITION) {
        memcpy(texel, &values[PARTICLE_POSITION][3 * index], 3 * sizeof *texel);
        texel[3] = values[PARTICLE_SIZE][index];
        widen_bounds(layout, texel, texel[3]);
        return;
    }
    const float *source = values[plane == PLANE_ROTATION ? PARTICLE_ROTATION : PARTICLE_COLOR];
    memcpy(texel, &source[4 * index], 4 * sizeof *texel);
    for (int i = 0; i < 3 && plane == PLANE_EMISSION; i++) {
        texel[i] *= values[PARTICLE_EMISSION][index];
    }
}

/* Returns the path, and lists its name for the description. */
static const char *add_file(atlas *layout, const char *key, const char *path)
{
    return path && json_object_set_new(layout->files, key, json_string(path_name(path))) == 0
               ? path
               : NULL;
}

static const char *plane_path(arena *memory, const cache_job *job, uint32_t plane)
{
    return plane == PLANE_POSITION ? job->path
                                   : path_with_label(memory, job->path, planes[plane].name, NULL);
}

static bool write_plane(atlas *layout, uint32_t plane, fln_error *error)
{
    const cache_job *job = layout->job;
    SCRATCH_ARENA(scratch, job->context);
    float *pixels = ARENA_NEW(&scratch, float, 4 * (size_t)layout->width * layout->height);
    particle_arrays arrays;
    if (!cache_allocate(job, &scratch, planes[plane].wanted | PARTICLE_BIT(ID), &arrays, error)) {
        return false;
    }
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!cache_report(job, plane, PLANE_COUNT, frame, error)) {
            return false;
        }
        float *texels = pixels + 4 * (size_t)frame * layout->rows_per_frame * layout->width;
        for (uint32_t effect = 0; effect < job->effect_count; effect++) {
            cache_read_frame(job, effect, frame, &arrays);
            for (uint32_t i = 0; i < arrays.count; i++) {
                set_texel(layout, plane, arrays.values, i,
                          &texels[4 * (size_t)particle_id(&arrays, i)]);
            }
        }
    }
    const char *path = plane_path(&scratch, job, plane);
    return cache_store_image(job, add_file(layout, planes[plane].name, path), layout->width,
                             layout->height, planes[plane].bits, pixels, error);
}

static bool write_mesh(atlas *layout, fln_error *error)
{
    const cache_job *job = layout->job;
    const char *path =
        add_file(layout, "mesh", path_with_label(layout->memory, job->path, "mesh", ".glb"));
    shape_copy *copies = ARENA_NEW(layout->memory, shape_copy, layout->ids);
    if (!path || !copies) {
        return fail_memory(error);
    }
    for (uint32_t id = 0; id < layout->ids; id++) {
        const uint32_t row = id / layout->width;
        copies[id] =
            (shape_copy){.size = 1,
                         .uv = {((float)(id % layout->width) + 0.5F) / (float)layout->width,
                                ((float)row + 0.5F) / (float)layout->height}};
    }
    SCRATCH_GLTF_BUILDER(builder);
    gltf_builder_start(&builder, job->context);
    for (uint32_t i = 0; i < job->effect_count; i++) {
        const effect_summary *effect = &job->effects[i];
        if (effect->count > 0) {
            const int32_t mesh =
                gltf_add_shapes(&builder, effect, &copies[effect->first_id], effect->count,
                                SHAPES_WITH_UV, gltf_add_finish(&builder, effect));
            const int32_t node = gltf_add_node(&builder, effect->name, FLN_NONE, NULL);
            gltf_set(&builder, gltf_added(&builder, "nodes", node), "mesh", json_integer(mesh));
        }
    }
    return gltf_save(&builder, path, error);
}

static bool write_text(atlas *layout, const char *key, const char *extension, const char *text,
                       fln_error *error)
{
    const char *path = path_with_label(layout->memory, layout->job->path, "vat", extension);
    if (!text || !path || (key && !add_file(layout, key, path))) {
        return fail_memory(error);
    }
    return file_write(layout->job->context, path, text, strlen(text), error);
}

static bool write_description(atlas *layout, fln_error *error)
{
    const cache_job *job = layout->job;
    if (layout->bounds[0][0] > layout->bounds[1][0]) {
        memset(layout->bounds, 0, sizeof layout->bounds);
    }
    json_t *description = json_pack(
        "{s:i,s:f,s:i,s:i,s:i,s:i,s:i,s:{s:o,s:o},s:O}", "version", 1, "fps", job->fps, "frames",
        (int)job->frame_count, "particles", (int)layout->ids, "width", (int)layout->width, "height",
        (int)layout->height, "rows_per_frame", (int)layout->rows_per_frame, "bounds", "min",
        json_from_floats(layout->bounds[0], 3), "max", json_from_floats(layout->bounds[1], 3),
        "files", layout->files);
    fln_blob *text = json_to_blob(job->context, description, error);
    const bool written = text && write_text(layout, NULL, ".json", text->data, error);
    object_release(text);
    return written;
}

/* The user names only one of the files, and may not expect the others. */
static bool claim_side_files(const atlas *layout, fln_error *error)
{
    static const char *const others[][2] = {
        {"mesh", ".glb"}, {"vat", ".vert"}, {"vat", ".frag"}, {"vat", ".json"}};
    const cache_job *job = layout->job;
    bool claimed = true;
    for (uint32_t plane = 0; claimed && plane < PLANE_COUNT; plane++) {
        claimed = cache_claim(job, plane_path(layout->memory, job, plane), error);
    }
    for (size_t i = 0; claimed && i < COUNT_OF(others); i++) {
        claimed = cache_claim(
            job, path_with_label(layout->memory, job->path, others[i][0], others[i][1]), error);
    }
    return claimed;
}

bool cache_write_textures(const cache_job *job, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    atlas layout = {job, &scratch, .files = json_object(),
                    .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    bool written = claim_side_files(&layout, error) && lay_out(&layout, error);
    for (uint32_t plane = 0; written && plane < PLANE_COUNT; plane++) {
        written = write_plane(&layout, plane, error);
    }
    written = written && write_mesh(&layout, error) &&
              write_text(&layout, "vertex_shader", ".vert", texture_vertex_shader, error) &&
              write_text(&layout, "fragment_shader", ".frag", texture_fragment_shader, error) &&
              write_description(&layout, error);
    json_decref(layout.files);
    return written;
}
