/* The legs that play particles and write their caches. */
#include "abi/tour.h"

static fln_particles_desc spoilable_desc(trial *run, const test_scene *scene)
{
    return (fln_particles_desc){SIZE(fln_particles_desc), 0, NEEDED(scene->recipe),
                                NEEDED(scene->asset), .clip = scene->clip};
}

static void read_particles(trial *run, fln_particles *particles)
{
    const fln_particles_api *calls = run->api->particles;
    for (uint32_t effect = 0; effect < calls->effect_count(particles); effect++) {
        float places[20][3];
        uint32_t count = 0;
        TRY(calls->describe(NEEDED(particles), INDEX(effect),
                            NEEDED(&(fln_effect_desc){SIZE(fln_effect_desc)}), run->error));
        TRY(calls->read(
            NEEDED(particles), INDEX(effect),
            NEEDED((&(fln_particle_array){SIZE(fln_particle_array), 0, NEEDED("position"),
                                          NEEDED(places), UNLESS(sizeof places, 1)})),
            1, NEEDED(&count), run->error));
        trial_note(run, places, count * sizeof *places);
    }
}

static fln_status try_create(trial *run, const test_scene *scene, fln_particles **particles)
{
    const fln_particles_desc desc = spoilable_desc(run, scene);
    return run->api->particles->create(NEEDED(&desc), &run->progress, RESULT(particles),
                                       run->error);
}

void tour_particles(trial *run, const test_scene *scene)
{
    const fln_particles_api *calls = run->api->particles;
    const float morph_weight = 0.3F;
    fln_particles *particles = NULL;
    fln_transform pose[BONE_COUNT];
    float field[VERTEX_COUNT];
    TRY_KEEPING_ROOM(try_create(run, scene, &particles));
    TRY(calls->seek(NEEDED(particles), NUMBER(0.35), &run->progress, run->error));
    read_particles(run, particles);
    calls->reset(particles);
    TRY(run->api->clip->sample(scene->clip, 0.1, pose, run->error));
    for (int i = 0; i < 4; i++) {
        TRY(calls->step(NEEDED(particles), spoilable_frame(run), FLOATS(pose), FLOATS(morph_weight),
                        run->error));
        calls->teleport(particles);
    }
    read_particles(run, particles);
    TRY(calls->field(NEEDED(particles), INDEX(1), INDEX(0), NEEDED(field), run->error));
    trial_note(run, field, sizeof field);
    calls->release(particles);
}

static fln_status discard_image(void *user, const fln_data_image *image, fln_error *error)
{
    (void)user, (void)image, (void)error;
    return FLN_OK;
}

static fln_status try_cache(trial *run, const test_scene *scene, const char *name, uint32_t content)
{
    fln_particles_desc desc = spoilable_desc(run, scene);
    /* Only glTF stores the clip, and the others need not repeat the faults of its bake. */
    desc.clip = strstr(name, ".glb") && content == FLN_CACHE_PARTICLES ? desc.clip : NULL;
    const fln_cache_desc cache = {SIZE(fln_cache_desc),
                                  INDEX(content),
                                  0,
                                  INDEX(8),
                                  NUMBER(0.1),
                                  NUMBER(20),
                                  *name == 'a' ? discard_image : NULL,
                                  NULL,
                                  (const char *[]){UNLESS("*", "none"), NULL}};
    return run->api->particles->write(NEEDED(&desc), &cache, OUTPUT(name), &run->progress,
                                      run->error);
}

void tour_caches(trial *run, const test_scene *scene)
{
    static const struct {
        const char *name;
        uint32_t content;
    } caches[] = {{"a_#.ply"},
                  {"a.usda"},
                  {"a.glb"},
                  {"a.exr"},
                  {"own.exr"}, /* with no `store_image` */
                  {"a.pcache"},
                  {"a.hjson"},
                  {"a_#.exr", FLN_CACHE_MAPS},
                  {"a.png", FLN_CACHE_FIELD},
                  {"a.glb", FLN_CACHE_FIELD}};
    for (size_t i = 0; i < sizeof caches / sizeof *caches; i++) {
        TRY_KEEPING_ROOM(try_cache(run, scene, caches[i].name, caches[i].content));
    }
}
