#include "abi/entry.h"

#include "effects/export.h"

static bool read_desc(const fln_particles_desc *given, fln_particles_desc *desc, fln_error *error)
{
    if (!DESCRIPTOR_READ(fln_particles_desc, desc, given, 0, error)) {
        return false;
    }
    return desc->recipe || fail(error, FLN_ERROR_ARGUMENT, "fln_particles_desc: `recipe` is NULL");
}

static fln_status create(const fln_particles_desc *desc, const fln_progress *progress,
                         fln_particles **particles, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(particles);
    fln_particles_desc own;
    if (read_desc(desc, &own, error)) {
        *particles = player_from_desc(&own, progress, error);
    }
    return error->code;
}

static void release(fln_particles *particles)
{
    object_release(particles);
}

static uint32_t effect_count(const fln_particles *particles)
{
    return particles ? particles_effect_count(particles->system) : 0;
}

static const effect_summary *find_effect(const fln_particles *particles, uint32_t effect,
                                         fln_error *error)
{
    if (effect < effect_count(particles)) {
        return particles_effect(particles->system, effect);
    }
    fail(error, FLN_ERROR_ARGUMENT, "%s has %u effects, so there is no effect %u",
         particles->recipe->name, effect_count(particles), effect);
    return NULL;
}

static fln_status describe(const fln_particles *particles, uint32_t effect, fln_effect_desc *desc,
                           fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(particles);
    const effect_summary *summary = find_effect(particles, effect, error);
    if (!summary) {
        return error->code;
    }
    const fln_effect_desc own = {
        .first_id = summary->first_id,
        .count = summary->count,
        .capacity = summary->capacity,
        .name = summary->name,
        .type = effect_type_name(summary->settings->type),
        .aspect = summary->settings->type == EFFECT_CONFETTI ? summary->settings->aspect : 0,
        .progress = summary->field ? dissolve_progress(summary->field, particles->time) : 0,
    };
    DESCRIPTOR_WRITE(fln_effect_desc, desc, &own, error);
    return error->code;
}

static fln_status step(fln_particles *particles, const fln_frame *frame, const fln_transform *pose,
                       const float *morph_weights, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(particles);
    fln_frame own;
    if (DESCRIPTOR_READ(fln_frame, &own, frame, 0, error)) {
        player_step(particles, &own, pose, morph_weights, error);
    }
    return error->code;
}

static fln_status seek(fln_particles *particles, double time, const fln_progress *progress,
                       fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(particles);
    player_seek(particles, time, progress, error);
    return error->code;
}

static void reset(fln_particles *particles)
{
    if (particles) {
        player_reset(particles);
    }
}

static void teleport(fln_particles *particles)
{
    if (particles) {
        live_feed_cut(&particles->feed);
    }
}

static const char *attribute(uint32_t index, uint32_t *width)
{
    const bool known = index < PARTICLE_ATTRIBUTE_COUNT;
    if (width) {
        *width = known ? particle_attribute_width(index) : 0;
    }
    return known ? particle_attribute_name(index) : NULL;
}

static bool take_array(const fln_particle_array *given, uint32_t index, particle_arrays *arrays,
                       fln_error *error)
{
    fln_particle_array array;
    particle_attribute which = 0;
    if (!DESCRIPTOR_READ(fln_particle_array, &array, given, index, error) ||
        !particle_attribute_find(array.name ? array.name : "", &which, error)) {
        return false;
    }
    const uint64_t needed =
        sizeof(float) * (uint64_t)arrays->count * particle_attribute_width(which);
    if ((array.values ? array.byte_count : 0) < needed) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "the array for \"%s\" is too short: %u particles need %llu bytes", array.name,
                    arrays->count, (unsigned long long)needed);
    }
    if (arrays->values[which]) {
        return fail(error, FLN_ERROR_ARGUMENT, "\"%s\" is asked for twice", array.name);
    }
    arrays->values[which] = array.values;
    return true;
}

static fln_status read_arrays(fln_particles *particles, uint32_t effect,
                              const fln_particle_array *arrays, uint32_t array_count,
                              uint32_t *count, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(particles);
    REQUIRE(count);
    if (!find_effect(particles, effect, error)) {
        return error->code;
    }
    particle_arrays own = {.count = particles_count_living(particles->system, effect)};
    for (uint32_t i = 0; i < array_count; i++) {
        if (!take_array(arrays, i, &own, error)) {
            return error->code;
        }
    }
    if (array_count > 0) {
        particles_read(particles->system, effect, &own);
    }
    *count = own.count;
    return FLN_OK;
}

static fln_status field(const fln_particles *particles, uint32_t effect, uint32_t mesh,
                        float *values, fln_error *error)
{
    ENTER_FRAME_CALL(error);
    REQUIRE(particles);
    REQUIRE(values);
    const effect_summary *summary = find_effect(particles, effect, error);
    if (!summary) {
        return error->code;
    }
    if (!summary->field) {
        fail(error, FLN_ERROR_ARGUMENT, "effect %u is not a dissolve, so it has no field", effect);
    } else if (mesh >= particles->asset->mesh_count) {
        fail(error, FLN_ERROR_ARGUMENT, "%s has no mesh %u", particles->rig->name, mesh);
    } else {
        dissolve_vertex_values(summary->field, particles->asset, mesh, values, 1);
    }
    return error->code;
}

static fln_status write_cache(const fln_particles_desc *desc, const fln_cache_desc *cache,
                              const char *path, const fln_progress *progress, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(path);
    fln_particles_desc own;
    fln_cache_desc options = {0};
    if (read_desc(desc, &own, error) &&
        (!cache || DESCRIPTOR_READ(fln_cache_desc, &options, cache, 0, error))) {
        effects_export(&own, &options, path, progress, error);
    }
    return error->code;
}

const fln_particles_api particles_api = {
    .create = create,
    .release = release,
    .effect_count = effect_count,
    .describe = describe,
    .step = step,
    .seek = seek,
    .reset = reset,
    .teleport = teleport,
    .attribute = attribute,
    .read = read_arrays,
    .field = field,
    .write = write_cache,
};
