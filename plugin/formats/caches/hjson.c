/* A Houdini point cache for Unreal's Niagara. Its reader takes Houdini's space, which is ours. */
#include "base/bounds.h"
#include "formats/caches/cache.h"
#include "formats/caches/rows.h"

#include <stdio.h>

/* With no life column the reader ends a particle at its last sample, which is always right. */
static const char columns[] =
    "\"num_attrib\": 10,\n"
    "\"attrib_name\": [\"id\", \"P\", \"v\", \"N\", \"orient\", \"Cd\", \"alpha\", \"pscale\", "
    "\"age\", \"effect\"],\n"
    "\"attrib_size\": [1, 3, 3, 3, 4, 3, 1, 1, 1, 1],\n"
    "\"attrib_data_type\": [\"l\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", "
    "\"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\", \"f\"],\n"
    "\"data_type\": \"linear\"},\n"
    "\"cache_data\": {\"frames\": [\n";

static const particle_attribute float_columns[] = {
    PARTICLE_POSITION, PARTICLE_VELOCITY, PARTICLE_NORMAL, PARTICLE_ROTATION,
    PARTICLE_COLOR,    PARTICLE_SIZE,     PARTICLE_AGE};

typedef struct hjson_writer {
    const cache_job *job;
    row_writer *rows;
    particle_arrays arrays;
    uint32_t effect; /* its place in the recipe */
    bool frame_has_rows;
    uint8_t *seen; /* for each particle */
    uint32_t points;
    uint64_t samples;
} hjson_writer;

static char *put_sample(const void *data, const particle_arrays *arrays, size_t index, char *at)
{
    const hjson_writer *writer = data;
    at = index > 0 || writer->frame_has_rows ? put_bytes(at, ",\n[", 3) : put_bytes(at, "\n[", 2);
    at = put_whole(at, particle_id(arrays, (uint32_t)index));
    for (size_t i = 0; i < COUNT_OF(float_columns); i++) {
        const size_t width = particle_attribute_width(float_columns[i]);
        *at++ = ',';
        at = put_decimals(at, &arrays->values[float_columns[i]][width * index], width);
    }
    return put_bytes(put_whole(put_bytes(at, ",", 1), writer->effect), "]", 1);
}

static void write_frame(hjson_writer *writer, uint32_t frame)
{
    const cache_job *job = writer->job;
    const uint32_t living = cache_play_all(job, frame);
    rows_format(writer->rows,
                "%s{\"number\": %u, \"time\": %.9g, \"num_points\": %u, \"frame_data\": [",
                frame ? ",\n" : "", frame, cache_time(job, frame), living);
    writer->samples += living;
    writer->frame_has_rows = false;
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        cache_read_frame(job, effect, frame, &writer->arrays);
        writer->effect = job->recipe_places[effect];
        rows_write(writer->rows, &writer->arrays, put_sample, writer);
        writer->frame_has_rows |= writer->arrays.count > 0;
        uint8_t *own = writer->seen + cache_count_before(job, effect);
        for (uint32_t i = 0; i < writer->arrays.count; i++) {
            uint8_t *seen = &own[particle_id(&writer->arrays, i) - job->effects[effect].first_id];
            writer->points += !*seen;
            *seen = true;
        }
    }
    rows_text(writer->rows, "]}");
}

/* Its length never changes, so it is written again once the counts are known. */
static size_t format_counts(const hjson_writer *writer, char text[MAX_ROW_BYTES])
{
    return (size_t)snprintf(text, MAX_ROW_BYTES,
                            "{\"header\": {\"version\": \"1.0\",\n\"num_samples\": %10llu,\n"
                            "\"num_frames\": %u,\n\"num_points\": %10u,\n",
                            (unsigned long long)writer->samples, writer->job->frame_count,
                            writer->points);
}

bool cache_write_hjson(const cache_job *job, fln_error *error)
{
    uint32_t wanted = PARTICLE_BIT(ID);
    for (size_t i = 0; i < COUNT_OF(float_columns); i++) {
        wanted |= 1U << float_columns[i];
    }
    SCRATCH_ARENA(scratch, job->context);
    SCRATCH_ROW_WRITER(rows, job->context);
    hjson_writer writer = {
        job, &rows,
        .seen = ARENA_NEW(&scratch, uint8_t, cache_count_before(job, job->effect_count))};
    if (!cache_check_samples(job, job->most_samples, LIMIT_HJSON_SAMPLES,
                             ".hjson, which Unreal reads as one string", error) ||
        !cache_allocate(job, &scratch, wanted, &writer.arrays, error) ||
        !rows_open(&rows, job->path, error)) {
        return false;
    }
    char counts[MAX_ROW_BYTES];
    output_write(rows.file, counts, format_counts(&writer, counts));
    rows_text(&rows, columns);
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!cache_report(job, 0, 1, frame, error) || !rows_check(&rows, error)) {
            return false;
        }
        write_frame(&writer, frame);
    }
    rows_text(&rows, "\n]}}\n");
    output_patch(rows.file, 0, counts, format_counts(&writer, counts));
    return rows_commit(&rows, error);
}
