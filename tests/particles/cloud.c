#include "cloud.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

static void *lasting(size_t count, size_t size)
{
    static arena memory;
    memory.context = test_context;
    void *block = arena_allocate(&memory, count, size);
    ck_assert_ptr_nonnull(block);
    return block;
}

const char *recipe_text(const char *format, ...)
{
    enum { ROOM = 4096 };
    char *text = lasting(ROOM, 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, ROOM, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

fln_status try_particles(fln_context *context, const char *recipe, const fln_asset *asset,
                         const fln_clip *clip, fln_particles **particles)
{
    fln_recipe *parsed = NULL;
    ASSERT_OK(api.recipe->parse(context, recipe, strlen(recipe), "fx.json", &parsed, &test_error));
    const fln_particles_desc desc = {
        .size = sizeof desc, .recipe = parsed, .asset = asset, .clip = clip};
    const fln_status status = api.particles->create(&desc, NULL, particles, &test_error);
    api.recipe->release(parsed);
    *(fln_particles **)lasting(1, sizeof *particles) = *particles;
    return status;
}

fln_particles *particles_on(const fln_asset *asset, const fln_clip *clip, const char *recipe)
{
    fln_particles *particles = NULL;
    ASSERT_OK(try_particles(test_context, recipe, asset, clip, &particles));
    return particles;
}

#define ATTRIBUTES(X)                                                                              \
    X(position)                                                                                    \
    X(velocity)                                                                                    \
    X(rotation) X(normal) X(color) X(size) X(emission) X(age) X(birth) X(life) X(edge) X(id)

cloud cloud_now(fln_particles *particles, uint32_t effect)
{
    cloud all = {0};
    ASSERT_OK(api.particles->read(particles, effect, NULL, 0, &all.count, &test_error));
#define ARRAY(name)                                                                                \
    {sizeof(fln_particle_array), 0, #name, all.name = lasting(all.count, sizeof *all.name),        \
     all.count * sizeof *all.name},
    const fln_particle_array arrays[] = {ATTRIBUTES(ARRAY)};
    ASSERT_OK(
        api.particles->read(particles, effect, arrays, COUNT_OF(arrays), &all.count, &test_error));
    return all;
}

cloud cloud_at(fln_particles *particles, double time)
{
    ASSERT_OK(api.particles->seek(particles, time, NULL, &test_error));
    return cloud_now(particles, 0);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3ULL;
    }
    return hash;
}

uint64_t cloud_hash(const cloud *particles)
{
    uint64_t hash = 1;
#define HASH(name)                                                                                 \
    hash = hash_bytes(hash, particles->name, particles->count * sizeof *particles->name);
    ATTRIBUTES(HASH)
    return hash;
}

void step_by(fln_particles *particles, double elapsed, const fln_transform *component,
             const fln_transform *pose)
{
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = elapsed;
    frame.component = component;
    ASSERT_OK(api.particles->step(particles, &frame, pose, NULL, &test_error));
}

double length_of(const float vector[3])
{
    return hypotf(hypotf(vector[0], vector[1]), vector[2]);
}

double distance_between(const float a[3], const float b[3])
{
    return length_of((const float[]){a[0] - b[0], a[1] - b[1], a[2] - b[2]});
}

static fln_asset *kept(fln_asset *asset)
{
    return *(fln_asset **)lasting(1, sizeof asset) = asset;
}

fln_asset *wall_asset(fln_context *context, bool two_triangles)
{
    const fln_transform still = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const fln_rig_desc bones = {.size = sizeof bones,
                                .bone_count = 2,
                                .names = (const char *[]){"root", "wall"},
                                .parents = (int32_t[]){FLN_NONE, 0},
                                .rest = (fln_transform[]){still, still}};
    const fln_mesh mesh = {.size = sizeof mesh,
                           .bone = 1,
                           .material = FLN_NONE,
                           .vertex_count = 5,
                           .triangle_count = two_triangles ? 2 : 3,
                           .morph_count = 1,
                           .name = "wall",
                           .positions = (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.1F, 0, 0},
                           .uvs = (float[]){0, 0, 1, 0, 1, 1, 0, 1, 0.1F, 0},
                           .indices = two_triangles ? (uint32_t[]){0, 1, 2, 0, 2, 3}
                                                    : (uint32_t[]){0, 4, 3, 4, 1, 2, 4, 2, 3},
                           .morph_positions =
                               (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}};
    fln_rig *rig = NULL;
    fln_asset *asset = NULL;
    ASSERT_OK(api.rig->create(context, &bones, &rig, &test_error));
    const fln_asset_desc desc = {.size = sizeof desc, .mesh_count = 1, .rig = rig, .meshes = &mesh};
    ASSERT_OK(api.asset->create(&desc, &asset, &test_error));
    api.rig->release(rig);
    return kept(asset);
}

fln_asset *dancer_asset(fln_context *context, const char *clip_name, const fln_clip **clip)
{
    fln_asset *asset = NULL;
    fln_asset_desc desc = {.size = sizeof desc};
    int32_t index = 0;
    ASSERT_OK(api.asset->load(context, source_path("fixtures/dancer.glb"), NULL, NULL, &asset,
                              &test_error));
    ASSERT_OK(api.asset->describe(asset, &desc, &test_error));
    ASSERT_OK(api.asset->find_clip(asset, clip_name, &index, &test_error));
    *clip = desc.clips[index];
    return kept(asset);
}
