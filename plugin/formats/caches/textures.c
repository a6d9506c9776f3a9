/* Vertex animation textures: a run of texels for each particle, a table of the runs, a mesh whose
 * UVs point into the table, a description in JSON, and shaders that play them. */
#include "base/bounds.h"
#include "base/files.h"
#include "base/json.h"
#include "formats/caches/lives.h"
#include "formats/caches/names.h"
#include "formats/caches/packed_texels.h"
#include "formats/caches/rounding.h"
#include "formats/caches/shapes.h"
#include "formats/caches/texture_runs.h"
#include "formats/outputs/texture_shaders.h"

#include <string.h>

/* Values are rounded to these, which is within 1 mm and half a degree. */
#define POSITION_STEP 0x1p-10F
#define ROTATION_STEP 0x1p-8F

enum { MOST_WIDTH = 4096 };
enum { PLANE_POSITION, PLANE_ROTATION, PLANE_COLOR, PLANE_EMISSION, PLANE_COUNT };

static const struct {
    const char *name;
    uint32_t bits;
    uint32_t wanted;
    uint32_t even_count; /* of values that are rounded to the step, and not by their size */
    float step;
} planes[PLANE_COUNT] = {
    /* Half floats would step by 4 mm at 4 m. */
    {"position", 32, PARTICLE_BIT(POSITION) | PARTICLE_BIT(SIZE), 3, POSITION_STEP},
    {"rotation", 16, PARTICLE_BIT(ROTATION), 4, ROTATION_STEP},
    {"color", 16, PARTICLE_BIT(COLOR), 0, 1},
    {"emission", 16, PARTICLE_BIT(COLOR) | PARTICLE_BIT(EMISSION), 0, 1},
};

typedef struct atlas {
    const cache_job *job;
    arena *memory;
    texture_runs runs;
    uint32_t width;
    uint32_t height;
    json_t *files;
    output_file *pending[PLANE_COUNT];
} atlas;

typedef struct plane_painter {
    uint32_t plane;
    const texel_run *runs;
    float step;
    packed_texels *texels;
} plane_painter;

static float value_of(uint32_t plane, const float *const *values, uint32_t part)
{
    switch (plane) {
    case PLANE_POSITION:
        return part < 3 ? values[PARTICLE_POSITION][part] : *values[PARTICLE_SIZE];
    case PLANE_ROTATION:
        return values[PARTICLE_ROTATION][part];
    case PLANE_COLOR:
        return values[PARTICLE_COLOR][part];
    default:
        return values[PARTICLE_COLOR][part] * (part < 3 ? *values[PARTICLE_EMISSION] : 1);
    }
}

static void paint_texel(void *user, const life_sample *sample)
{
    const plane_painter *work = user;
    const texel_run *run = &work->runs[sample->number];
    const uint32_t place = sample->frame - run->first_frame;
    if (place >= run->length) {
        return;
    }
    /* The texel that it rests on is exact, or a piece could lie under the floor. */
    const bool rests = place + 1 == run->length && sample->frame < run->last_frame;
    float texel[4];
    for (uint32_t part = 0; part < 4; part++) {
        const float value = value_of(work->plane, sample->values, part);
        texel[part] = part < planes[work->plane].even_count
                          ? round_to_step(value, rests ? 0 : work->step)
                          : round_size(value, work->step);
    }
    texels_pack(work->texels, run->first_texel + place, place, texel, work->step, sample->state);
}

typedef struct plane_reader {
    const atlas *layout;
    const packed_texels *texels;
    texel_trend trend;
} plane_reader;

static void unpack_row(void *user, uint32_t row, float *pixels)
{
    plane_reader *work = user;
    const uint32_t width = work->layout->width;
    memset(pixels, 0, width * sizeof(float[4]));
    for (uint32_t x = 0; x < width && row * width + x < work->layout->runs.texel_count; x++) {
        texels_unpack(work->texels, row * width + x, pixels + 4 * (size_t)x, &work->trend);
    }
}

/* Returns the path, and lists its name for the description. */
static const char *add_file(atlas *layout, const char *key, const char *path)
{
    return path && json_object_set_new(layout->files, key, json_string(path_name(path))) == 0
               ? path
               : NULL;
}

static const char *side_path(const atlas *layout, const char *label, const char *extension)
{
    return path_with_label(layout->memory, layout->job->path, label, extension);
}

static const char *plane_path(const atlas *layout, uint32_t plane)
{
    return plane == PLANE_POSITION ? layout->job->path
                                   : side_path(layout, planes[plane].name, NULL);
}

/* `codes` is room for each texel's. */
static bool write_plane(atlas *layout, uint32_t plane, uint32_t *codes, fln_error *error)
{
    const cache_job *job = layout->job;
    packed_texels texels = {planes[plane].even_count, codes, {.context = job->context}};
    bool painted = true;
    for (uint32_t i = 0; painted && i < job->effect_count; i++) {
        /* Small particles are placed more finely. */
        const float most = plane == PLANE_POSITION ? layout->runs.largest_sizes[i] / 4 : INFINITY;
        plane_painter work = {plane, layout->runs.items + cache_count_before(job, i),
                              power_below(fminf(planes[plane].step, most)), &texels};
        painted = lives_visit(
            job, i, 1 + plane, 1 + PLANE_COUNT,
            &(life_visitor){&work, planes[plane].wanted, sizeof(texel_trend), paint_texel}, error);
    }
    const picture_rows rows = {layout->width, layout->height, planes[plane].bits, unpack_row,
                               &(plane_reader){layout, &texels}};
    const bool written =
        painted && (!texels.whole.failed || fail_memory(error)) &&
        cache_store_rows(job, add_file(layout, planes[plane].name, plane_path(layout, plane)),
                         &rows, &layout->pending[plane], error);
    buffer_free(&texels.whole);
    return written;
}

static bool write_runs(atlas *layout, fln_error *error)
{
    const uint32_t count = layout->runs.count ? layout->runs.count : 1;
    const uint32_t width = count < RUN_TABLE_SIDE ? count : RUN_TABLE_SIDE;
    const uint32_t height = (count + width - 1) / width;
    SCRATCH_ARENA(scratch, layout->job->context);
    float(*texels)[4] = arena_allocate(&scratch, (size_t)width * height, sizeof *texels);
    if (!texels) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < layout->runs.count; i++) {
        const texel_run *run = &layout->runs.items[i];
        const float texel[] = {(float)run->first_texel, (float)run->length, (float)run->first_frame,
                               (float)run->last_frame};
        memcpy(texels[i], texel, sizeof texel);
    }
    return cache_store_image(layout->job, add_file(layout, "runs", side_path(layout, "runs", NULL)),
                             width, height, 32, *texels, error);
}

static bool write_text(const atlas *layout, const char *path, const char *text, fln_error *error)
{
    return path ? file_write(layout->job->context, path, text, strlen(text), error)
                : fail_memory(error);
}

static bool write_description(atlas *layout, fln_error *error)
{
    const cache_job *job = layout->job;
    const texture_runs *runs = &layout->runs;
    json_t *description =
        json_pack("{s:i,s:f,s:i,s:i,s:i,s:i,s:i,s:{s:o,s:o},s:O}", "version", 2, "fps", job->fps,
                  "frames", (int)job->frame_count, "particles", (int)runs->count, "width",
                  (int)layout->width, "height", (int)layout->height, "texels",
                  (int)runs->texel_count, "bounds", "min", json_from_floats(runs->bounds[0], 3),
                  "max", json_from_floats(runs->bounds[1], 3), "files", layout->files);
    fln_blob *text = json_to_blob(job->context, description, error);
    const bool written =
        text && write_text(layout, side_path(layout, "vat", ".json"), text->data, error);
    object_release(text);
    return written;
}

/* The user names only one of the files, and may not expect the others. */
static bool claim_side_files(const atlas *layout, fln_error *error)
{
    const cache_job *job = layout->job;
    bool claimed = cache_claim(job, side_path(layout, "runs", NULL), error) &&
                   cache_claim(job, side_path(layout, "mesh", ".glb"), error) &&
                   cache_claim(job, side_path(layout, "vat", ".json"), error);
    for (uint32_t plane = 0; claimed && plane < PLANE_COUNT; plane++) {
        claimed = cache_claim(job, plane_path(layout, plane), error);
    }
    for (size_t i = 0; claimed && i < TEXTURE_SHADER_COUNT; i++) {
        claimed = cache_claim(job, side_path(layout, "vat", texture_shaders[i].extension), error);
    }
    return claimed;
}

static bool write_files(atlas *layout, fln_error *error)
{
    const uint32_t texels = layout->runs.texel_count ? layout->runs.texel_count : 1;
    layout->height = (texels + MOST_WIDTH - 1) / MOST_WIDTH;
    layout->width = (texels + layout->height - 1) / layout->height;
    uint32_t *codes = ARENA_NEW(layout->memory, uint32_t, texels);
    bool written = codes || fail_memory(error);
    for (uint32_t plane = 0; written && plane < PLANE_COUNT; plane++) {
        written = write_plane(layout, plane, codes, error);
    }
    written =
        written && write_runs(layout, error) &&
        texture_mesh_write(layout->job, &layout->runs,
                           add_file(layout, "mesh", side_path(layout, "mesh", ".glb")), error);
    for (size_t i = 0; written && i < TEXTURE_SHADER_COUNT; i++) {
        const texture_shader *shader = &texture_shaders[i];
        written = write_text(
            layout, add_file(layout, shader->key, side_path(layout, "vat", shader->extension)),
            shader->text, error);
    }
    return written && write_description(layout, error);
}

/* The pictures replace the old ones only now, so that a job that is cancelled changes no file. */
static bool settle_planes(const atlas *layout, bool written, fln_error *error)
{
    for (uint32_t plane = PLANE_COUNT; plane-- > 0;) {
        if (written && layout->pending[plane]) {
            written = output_commit(layout->pending[plane], error);
        } else {
            output_abandon(layout->pending[plane]);
        }
    }
    return written;
}

bool cache_write_textures(const cache_job *job, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    atlas layout = {job, &scratch, .files = json_object()};
    const bool written = cache_check_samples(job, job->most_samples, LIMIT_TEXTURE_SAMPLES,
                                             "animation textures", error) &&
                         shapes_check_size(job, error) && claim_side_files(&layout, error) &&
                         texture_runs_find(&layout.runs, &scratch, job, 1 + PLANE_COUNT, error) &&
                         write_files(&layout, error);
    json_decref(layout.files);
    return settle_planes(&layout, written, error);
}
