/* A point cache for Unity's VFX Graph. The format holds one snapshot, so it lists the births. */
#include "formats/caches/cache.h"
#include "formats/caches/rows.h"

static const char properties[] =
    "property float position.x\nproperty float position.y\nproperty float position.z\n"
    "property float velocity.x\nproperty float velocity.y\nproperty float velocity.z\n"
    "property float normal.x\nproperty float normal.y\nproperty float normal.z\n"
    "property float color.x\nproperty float color.y\nproperty float color.z\n"
    "property float alpha\nproperty float size\nproperty float lifetime\nproperty float birth\n"
    "property float effect\nend_header\n";

/* Unity is left-handed, and its model importers get there by negating X. */
static char *put_mirrored(char *at, const float vector[3])
{
    const float mirrored[3] = {-vector[0], vector[1], vector[2]};
    return put_bytes(at, mirrored, sizeof mirrored);
}

typedef struct birth_job {
    float end_time;
    float effect;
} birth_job;

static char *put_birth(const void *data, const particle_arrays *arrays, size_t index, char *at)
{
    const birth_job *job = data;
    float *const *values = arrays->values;
    at = put_mirrored(at, &values[PARTICLE_POSITION][3 * index]);
    at = put_mirrored(at, &values[PARTICLE_VELOCITY][3 * index]);
    at = put_mirrored(at, &values[PARTICLE_NORMAL][3 * index]);
    at = put_bytes(at, &values[PARTICLE_COLOR][4 * index], 4 * sizeof(float));
    /* In Unity a life of 0 would end at once. */
    const float birth = values[PARTICLE_BIRTH][index];
    const float life = values[PARTICLE_LIFE][index];
    const float rest[] = {values[PARTICLE_SIZE][index], life > 0 ? life : job->end_time - birth,
                          birth, job->effect};
    return put_bytes(at, rest, sizeof rest);
}

static bool write_births(const cache_job *job, uint32_t effect, row_writer *writer,
                         fln_error *error)
{
    const uint32_t wanted = PARTICLE_BIT(POSITION) | PARTICLE_BIT(VELOCITY) | PARTICLE_BIT(NORMAL) |
                            PARTICLE_BIT(COLOR) | PARTICLE_BIT(SIZE) | PARTICLE_BIT(LIFE) |
                            PARTICLE_BIT(BIRTH);
    SCRATCH_ARENA(scratch, job->context);
    particle_arrays arrays;
    if (!cache_report(job, effect, job->effect_count, 0, error) ||
        !particle_arrays_allocate(&scratch, job->effects[effect].count, wanted, &arrays, error)) {
        return false;
    }
    const birth_job own = {(float)cache_time(job, job->frame_count),
                           (float)job->recipe_places[effect]};
    job->source.read_births(job->source.user, effect, cache_time(job, job->frame_count - 1),
                            &arrays);
    rows_write(writer, &arrays, put_birth, &own);
    return true;
}

bool cache_write_pcache(const cache_job *job, fln_error *error)
{
    SCRATCH_ROW_WRITER(writer, job->context);
    if (!rows_open(&writer, job->path, error)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        count +=
            job->source.count_born(job->source.user, effect, cache_time(job, job->frame_count - 1));
    }
    rows_format(&writer, "pcache\nformat binary 1.0\nelements %u\n", count);
    rows_text(&writer, properties);
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        if (!write_births(job, effect, &writer, error)) {
            return false;
        }
    }
    return rows_commit(&writer, error);
}
