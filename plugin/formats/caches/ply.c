/* A binary PLY file for each frame, with a vertex for each living particle. */
#include "formats/caches/cache.h"
#include "formats/caches/colors.h"
#include "formats/caches/rows.h"
#include "formats/outputs/sequence.h"

static const char properties[] = "property float x\nproperty float y\nproperty float z\n"
                                 "property float vx\nproperty float vy\nproperty float vz\n"
                                 "property uint id\nproperty float age\nproperty float size\n"
                                 "property float qx\nproperty float qy\nproperty float qz\n"
                                 "property float qw\nproperty uchar red\nproperty uchar green\n"
                                 "property uchar blue\nproperty uchar alpha\n";

static char *put_vertex(const void *table, const particle_arrays *arrays, size_t index,
                        char *restrict at)
{
    float *const *values = arrays->values;
    at = put_bytes(at, &values[PARTICLE_POSITION][3 * index], 3 * sizeof(float));
    at = put_bytes(at, &values[PARTICLE_VELOCITY][3 * index], 3 * sizeof(float));
    at = put_bytes(at, &values[PARTICLE_ID][index], sizeof(uint32_t));
    at = put_bytes(at, &values[PARTICLE_AGE][index], sizeof(float));
    at = put_bytes(at, &values[PARTICLE_SIZE][index], sizeof(float));
    at = put_bytes(at, &values[PARTICLE_ROTATION][4 * index], 4 * sizeof(float));
    uint8_t color[4];
    srgb_bytes(table, &values[PARTICLE_COLOR][4 * index], color);
    at = put_bytes(at, color, sizeof color);
    return values[PARTICLE_EDGE] ? put_bytes(at, &values[PARTICLE_EDGE][index], sizeof(float)) : at;
}

static bool write_frame(const cache_job *job, uint32_t frame, row_writer *writer,
                        particle_arrays *arrays, const srgb_table *table, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    if (!rows_open(writer, sequence_frame_path(&scratch, job->path, frame), error)) {
        return false;
    }
    rows_format(writer, "ply\nformat binary_little_endian 1.0\nelement vertex %u\n",
                cache_play_all(job, frame));
    rows_text(writer, properties);
    rows_format(writer, "%send_header\n",
                arrays->values[PARTICLE_EDGE] ? "property float edge\n" : "");
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        cache_read_frame(job, effect, frame, arrays);
        rows_write(writer, arrays, put_vertex, table);
    }
    return rows_commit(writer, error);
}

bool cache_write_ply(const cache_job *job, fln_error *error)
{
    uint32_t wanted = PARTICLE_BIT(POSITION) | PARTICLE_BIT(VELOCITY) | PARTICLE_BIT(ID) |
                      PARTICLE_BIT(AGE) | PARTICLE_BIT(SIZE) | PARTICLE_BIT(ROTATION) |
                      PARTICLE_BIT(COLOR);
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        wanted |= job->effects[effect].field ? PARTICLE_BIT(EDGE) : 0;
    }
    srgb_table table;
    srgb_table_fill(&table);
    SCRATCH_ARENA(scratch, job->context);
    SCRATCH_ROW_WRITER(writer, job->context);
    particle_arrays arrays;
    bool written = sequence_ask(job->context, job->path, job->frame_count, error) &&
                   cache_allocate(job, &scratch, wanted, &arrays, error);
    for (uint32_t frame = 0; written && frame < job->frame_count; frame++) {
        written = cache_report(job, 0, 1, frame, error) &&
                  write_frame(job, frame, &writer, &arrays, &table, error);
    }
    return written && sequence_remove_later(job->context, job->path, job->frame_count,
                                            FLN_OUTPUT_PARTICLES, error);
}
