#include "formats/caches/cache.h"

#include "base/bounds.h"
#include "base/file_watch.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/caches/names.h"
#include "recipe/named_files.h"

#include <string.h>

#define JOINTS "one joint is spent on each"
#define FLOAT_IDS "its reader keeps ids as floats"

static const cache_format formats[] = {
    {".ply", LIMIT_PARTICLES, "", true, false, cache_write_ply},
    {".usda", LIMIT_PARTICLES, "", false, true, cache_write_usd},
    {".glb", LIMIT_GLTF_PARTICLES, JOINTS, false, true, cache_write_gltf},
    {".gltf", LIMIT_GLTF_PARTICLES, JOINTS, false, true, cache_write_gltf},
    {".exr", LIMIT_TEXTURE_PARTICLES, "the mesh holds a shape for each", false, true,
     cache_write_textures},
    {".pcache", LIMIT_ENGINE_PARTICLES, "Unity keeps them in a texture", false, false,
     cache_write_pcache},
    {".hjson", LIMIT_ENGINE_PARTICLES, FLOAT_IDS, false, false, cache_write_hjson},
};

static bool check_format(const cache_format *format, const char *path, uint32_t particle_count,
                         fln_error *error)
{
    if (particle_count > format->most_particles) {
        return fail(error, FLN_ERROR_LIMIT,
                    "%s: %u particles are past the limit of %u for %s, as %s; lower `count`, or "
                    "write .usda or a .ply sequence",
                    path, particle_count, format->most_particles, format->extension,
                    format->limit_cause);
    }
    return path_check_numbering(path, format->is_sequence, format->extension, error);
}

const cache_format *cache_format_for(const char *path, uint32_t particle_count, fln_error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_extension(path, formats[i].extension)) {
            return check_format(&formats[i], path, particle_count, error) ? &formats[i] : NULL;
        }
    }
    fail(error, FLN_ERROR_UNSUPPORTED,
         "%s: particles are written as NAME_####.ply, .usda, .glb, .gltf, .exr (animation "
         "textures), .pcache or .hjson",
         path);
    return NULL;
}

typedef struct input_search {
    const char *output;
    bool found;
} input_search;

static void compare_with_output(void *user, const char *input)
{
    input_search *search = user;
    search->found = search->found || path_is_same_file(search->output, input);
}

bool cache_claim(const cache_job *job, const char *path, fln_error *error)
{
    input_search search = {path};
    if (!path || !recipe_visit_files(job->recipe, compare_with_output, &search)) {
        return fail_memory(error);
    }
    compare_with_output(&search, job->recipe->name);
    for (uint32_t i = 0; job->model && i < job->model->file_count; i++) {
        compare_with_output(&search, job->model->files[i].path);
    }
    if (search.found) {
        return fail(error, FLN_ERROR_IO,
                    "%s: this would overwrite %s, which the effects are made from; give it "
                    "another name",
                    job->path, path);
    }
    return file_ask(job->context, path, FLN_FILE_WRITE, error);
}

bool cache_check_samples(const cache_job *job, uint64_t samples, uint64_t limit, const char *what,
                         fln_error *error)
{
    return samples <= limit ||
           fail(error, FLN_ERROR_LIMIT,
                "%s: %u particles over %u frames make %llu samples, past the limit of %llu for %s; "
                "lower `count`, the seconds or the frame rate, or write .usda or a .ply sequence",
                job->path, job->particle_count, job->frame_count, (unsigned long long)samples,
                (unsigned long long)limit, what);
}

uint32_t cache_count_before(const cache_job *job, uint32_t effect)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < effect; i++) {
        count += job->effects[i].count;
    }
    return count;
}

double cache_time(const cache_job *job, uint32_t frame)
{
    return frame / job->fps;
}

bool cache_report(const cache_job *job, uint32_t pass, uint32_t passes, uint32_t frame,
                  fln_error *error)
{
    const double fraction = (pass + (double)frame / job->frame_count) / passes;
    return progress_report(job->progress, "writing particles", fraction, error);
}

bool cache_allocate(const cache_job *job, arena *memory, uint32_t wanted, particle_arrays *arrays,
                    fln_error *error)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < job->effect_count; i++) {
        most = job->effects[i].capacity > most ? job->effects[i].capacity : most;
    }
    return particle_arrays_allocate(memory, most, wanted, arrays, error);
}

uint32_t cache_play_all(const cache_job *job, uint32_t frame)
{
    uint32_t living = 0;
    for (uint32_t i = 0; i < job->effect_count; i++) {
        job->source.play(job->source.user, i, cache_time(job, frame));
        living += job->source.count_living(job->source.user, i);
    }
    return living;
}

void cache_read_frame(const cache_job *job, uint32_t effect, uint32_t frame,
                      particle_arrays *arrays)
{
    job->source.play(job->source.user, effect, cache_time(job, frame));
    job->source.read(job->source.user, effect, arrays);
}

static bool hand_to_host(const cache_job *job, const fln_data_image *picture, fln_error *error)
{
    fln_error told = {0};
    const fln_status status = job->options->store_image(job->options->user, picture, &told);
    told.message[sizeof told.message - 1] = '\0';
    if (status != FLN_OK && !told.message[0]) {
        return fail(error, status, "%s: the host could not store this picture", picture->path);
    }
    return status == FLN_OK || fail(error, status, "%s", told.message);
}

static void copy_row(void *user, uint32_t row, float *pixels)
{
    const fln_data_image *picture = user;
    memcpy(pixels, picture->pixels + 4 * (size_t)row * picture->width,
           picture->width * sizeof(float[4]));
}

bool cache_store_image(const cache_job *job, const char *path, uint32_t width, uint32_t height,
                       uint32_t bits, const float *pixels, fln_error *error)
{
    if (!path) {
        return fail_memory(error);
    }
    fln_data_image picture = {sizeof picture, width, height, bits, path, pixels};
    if (job->options->store_image) {
        return hand_to_host(job, &picture, error);
    }
    if (!path_has_extension(path, ".exr")) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "%s: the host stores pictures of this format; set `store_image`, or write .exr",
                    job->path);
    }
    const picture_rows rows = {width, height, bits, copy_row, &picture};
    output_file *file = exr_write(job->context, path, &rows, error);
    return file && output_commit(file, error);
}

bool cache_store_rows(const cache_job *job, const char *path, const picture_rows *rows,
                      output_file **pending, fln_error *error)
{
    if (path && !job->options->store_image) {
        *pending = exr_write(job->context, path, rows, error);
        return *pending;
    }
    SCRATCH_ARENA(scratch, job->context);
    float *pixels = arena_reserve(&scratch, (size_t)rows->width * rows->height, sizeof(float[4]));
    if (!pixels) {
        return fail_memory(error);
    }
    for (uint32_t row = 0; row < rows->height; row++) {
        rows->fill(rows->user, row, pixels + 4 * (size_t)row * rows->width);
    }
    return cache_store_image(job, path, rows->width, rows->height, rows->bits, pixels, error);
}
