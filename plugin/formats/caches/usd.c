/* A USD layer as text, with a PointInstancer for each effect. */
#include "formats/caches/cache.h"
#include "formats/caches/names.h"
#include "formats/caches/rows.h"
#include "formats/caches/usd_prototypes.h"
#include "formats/images/png_write.h"

typedef struct column column;

typedef struct column_job {
    const column *own;
    const effect_settings *settings;
} column_job;

typedef enum column_use {
    FOR_ALL,
    FOR_TURNED,
    FOR_OWN_COLORS,
    FOR_GLOWING,
    FOR_OWN_GLOW
} column_use;

struct column {
    const char *declaration;
    particle_attribute attribute;
    column_use use;
    char *(*put)(const column_job *job, const float *value, char *at);
};

static char *put_tuple(char *at, const float *values, size_t count)
{
    *at = '(';
    return put_bytes(put_decimals(at + 1, values, count), ")", 1);
}

static char *put_vector(const column_job *job, const float *value, char *at)
{
    (void)job;
    return put_tuple(at, value, 3);
}

static char *put_last_value(const column_job *job, const float *value, char *at)
{
    return put_decimal(at, value[particle_attribute_width(job->own->attribute) - 1]);
}

static char *put_id(const column_job *job, const float *value, char *at)
{
    (void)job;
    uint32_t id;
    memcpy(&id, value, sizeof id);
    return put_whole(at, id);
}

static char *put_orientation(const column_job *job, const float *value, char *at)
{
    (void)job;
    return put_tuple(at, (const float[]){value[3], value[0], value[1], value[2]}, 4);
}

static char *put_scale(const column_job *job, const float *value, char *at)
{
    (void)job;
    return put_tuple(at, (const float[]){*value, *value, *value}, 3);
}

static char *put_prototype(const column_job *job, const float *value, char *at)
{
    return put_whole(at, usd_prototype_for(job->settings, value));
}

static const column columns[] = {
    {"point3f[] positions", PARTICLE_POSITION, FOR_ALL, put_vector},
    {"vector3f[] velocities", PARTICLE_VELOCITY, FOR_ALL, put_vector},
    {"int64[] ids", PARTICLE_ID, FOR_ALL, put_id},
    {"int[] protoIndices", PARTICLE_COLOR, FOR_ALL, put_prototype},
    {"quath[] orientations", PARTICLE_ROTATION, FOR_TURNED, put_orientation},
    {"float3[] scales", PARTICLE_SIZE, FOR_ALL, put_scale},
    {"float[] primvars:age", PARTICLE_AGE, FOR_ALL, put_last_value},
    {"color3f[] primvars:displayColor", PARTICLE_COLOR, FOR_OWN_COLORS, put_vector},
    {"float[] primvars:displayOpacity", PARTICLE_COLOR, FOR_OWN_COLORS, put_last_value},
    {"float[] primvars:emission", PARTICLE_EMISSION, FOR_GLOWING, put_last_value},
    {"color3f[] primvars:emissiveColor", PARTICLE_COLOR, FOR_OWN_GLOW, put_vector},
};

static bool is_used(const column *own, const effect_settings *settings)
{
    const bool has_own_colors = !usd_colors_are_prototypes(settings);
    const bool glows = settings->emission.value > 0;
    return own->use == FOR_ALL || (own->use == FOR_TURNED && settings->type != EFFECT_SPHERES) ||
           (own->use == FOR_OWN_COLORS && has_own_colors) || (own->use == FOR_GLOWING && glows) ||
           (own->use == FOR_OWN_GLOW && has_own_colors && glows);
}

static char *put_item(const void *data, const particle_arrays *arrays, size_t index, char *at)
{
    const column_job *job = data;
    const particle_attribute attribute = job->own->attribute;
    const size_t width = particle_attribute_width(attribute);
    float value[4] = {0};
    memcpy(value, &arrays->values[attribute][index * width], width * sizeof *value);
    for (size_t i = 0; i < 3 && job->own->use == FOR_OWN_GLOW; i++) {
        value[i] *= arrays->values[PARTICLE_EMISSION][index];
    }
    *at = ',';
    return job->own->put(job, value, at + (index > 0));
}

static bool write_column(const cache_job *job, uint32_t effect, uint32_t index, row_writer *writer,
                         fln_error *error)
{
    const column *own = &columns[index];
    SCRATCH_ARENA(scratch, job->context);
    particle_arrays arrays;
    const uint32_t wanted =
        1U << own->attribute | (own->use == FOR_OWN_GLOW ? PARTICLE_BIT(EMISSION) : 0);
    if (!particle_arrays_allocate(&scratch, job->effects[effect].capacity, wanted, &arrays,
                                  error)) {
        return false;
    }
    if (strstr(own->declaration, "primvars:")) {
        rows_format(writer, "        %s (interpolation = \"vertex\")\n", own->declaration);
    }
    rows_format(writer, "        %s.timeSamples = {\n", own->declaration);
    const uint32_t passes = job->effect_count * COUNT_OF(columns);
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!cache_report(job, effect * COUNT_OF(columns) + index, passes, frame, error) ||
            !rows_check(writer, error)) {
            return false;
        }
        cache_read_frame(job, effect, frame, &arrays);
        rows_format(writer, "            %u: [", frame);
        rows_write(writer, &arrays, put_item, &(column_job){own, job->effects[effect].settings});
        rows_text(writer, "],\n");
    }
    rows_text(writer, "        }\n");
    return true;
}

static const char *picture_path(arena *memory, const cache_job *job, uint32_t effect)
{
    return path_with_label(memory, job->path,
                           effect_identifier(memory, job->effects, job->effect_count, effect),
                           ".png");
}

/* A layer cannot hold a picture, so each is a file beside it. */
static bool write_pictures(const cache_job *job, bool only_claim, fln_error *error)
{
    bool written = true;
    for (uint32_t i = 0; written && i < job->effect_count; i++) {
        if (!job->shapes[i].picture.pixels) {
            continue;
        }
        SCRATCH_ARENA(scratch, job->context);
        SCRATCH_BUFFER(file, job->context);
        const char *path = picture_path(&scratch, job, i);
        if (!only_claim) {
            png_write(&file, &job->shapes[i].picture, FLOUNCE_PNG_OUTPUT);
        }
        written = scratch.failed || file.failed ? fail_memory(error)
                  : only_claim                  ? cache_claim(job, path, error)
                               : file_write(job->context, path, file.data, file.size, error);
    }
    return written;
}

static bool write_instancer(const cache_job *job, uint32_t effect, row_writer *writer,
                            fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    const effect_settings *settings = job->effects[effect].settings;
    const char *name = effect_identifier(&scratch, job->effects, job->effect_count, effect);
    const char *picture = picture_path(&scratch, job, effect);
    if (scratch.failed) {
        return fail_memory(error);
    }
    rows_format(writer, "    def PointInstancer \"%s\"\n    {\n", name);
    usd_write_prototypes(writer,
                         &(usd_effect){name, settings, &job->shapes[effect], path_name(picture)});
    for (uint32_t i = 0; i < COUNT_OF(columns); i++) {
        if (is_used(&columns[i], settings) && !write_column(job, effect, i, writer, error)) {
            return false;
        }
    }
    rows_text(writer, "    }\n");
    return true;
}

bool cache_write_usd(const cache_job *job, fln_error *error)
{
    SCRATCH_ROW_WRITER(writer, job->context);
    if (!write_pictures(job, true, error) || !rows_open(&writer, job->path, error)) {
        return false;
    }
    rows_format(&writer,
                "#usda 1.0\n(\n    defaultPrim = \"" USD_ROOT "\"\n    metersPerUnit = 1\n"
                "    upAxis = \"Y\"\n    startTimeCode = 0\n    endTimeCode = %u\n"
                "    timeCodesPerSecond = %.15g\n    framesPerSecond = %.15g\n)\n\n"
                "def Xform \"" USD_ROOT "\"\n{\n",
                job->frame_count - 1, job->fps, job->fps);
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        if (!write_instancer(job, effect, &writer, error)) {
            return false;
        }
    }
    rows_text(&writer, "}\n");
    return write_pictures(job, false, error) && rows_commit(&writer, error);
}
