/* Usage: bench_particles WORK ISA THREADS SIZE
 * WORK is confetti, confetti_30_fps, curl, confetti_peer, curl_peer, dissolve, liquid, whole or
 * memory. */
#include "bench.h"
#include "particle_peers.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 12, PIECE_FLOATS = 12, MEMORY_PASSES = 2 };

#define CONFETTI "\"confetti\", \"speed\": 2, \"box\": [4, 4, 4], \"wind\": [0.5, 0, 0]"
#define CURL                                                                                       \
    "\"spheres\", \"speed\": 0, \"box\": [20, 20, 20], \"gravity\": [0, 0, 0], \"curl\": {}"
#define DISSOLVE "\"dissolve\", \"life\": 0.02, \"progress\": [[0, 0], [1, 1]]"
#define LIQUID                                                                                     \
    "\"spheres\", \"cohesion\": 0.4, \"duration\": 2.5, \"size\": 0.012, \"speed\": 1.5, "         \
    "\"position\": [0.03, 0.9, 0], \"direction\": [0, -1, 0], \"spread\": 0"
#define BALL_ON_FLOOR                                                                              \
    "{\"shape\": \"plane\"}, {\"shape\": \"sphere\", \"radius\": 0.2, \"offset\": [0, 0.2, 0]}"

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        exit(EXIT_FAILURE);
    }
    return block;
}

static fln_particles *make_among(fln_context *context, const char *colliders, const char *effect,
                                 uint32_t count, const fln_asset *asset)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"colliders\": [%s], \"effects\": [{\"count\": %u, \"type\": %s}]}", colliders,
             count, effect);
    fln_recipe *recipe = NULL;
    fln_particles *particles = NULL;
    bench_require(api.recipe->parse(context, text, strlen(text), "bench", &recipe, &bench_error));
    const fln_particles_desc desc = {.size = sizeof desc, .recipe = recipe, .asset = asset};
    bench_require(api.particles->create(&desc, NULL, &particles, &bench_error));
    api.recipe->release(recipe);
    bench_require(api.particles->seek(particles, 0, NULL, &bench_error));
    return particles;
}

static fln_particles *make_particles(fln_context *context, const char *effect, uint32_t count,
                                     const fln_asset *asset)
{
    return make_among(context, "", effect, count, asset);
}

static void take_steps(fln_particles *particles, int count)
{
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = count / 60.0;
    bench_require(api.particles->step(particles, &frame, NULL, NULL, &bench_error));
}

static void step(void *particles)
{
    take_steps(particles, 1);
}

static void step_at_30_fps(void *particles)
{
    take_steps(particles, 2);
}

static void *read_all(fln_particles *particles, const char *name, size_t size, uint32_t count)
{
    const fln_particle_array array = {sizeof array, 0, name, allocate(count, size), count * size};
    bench_require(api.particles->read(particles, 0, &array, 1, &count, &bench_error));
    return array.values;
}

static double distance(vector a, vector b)
{
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static void print_timing(timing taken, double count)
{
    printf("\"cpu\": %g, \"wall\": %g", taken.cpu * 1e9 / count, taken.wall * 1e9 / count);
}

typedef struct peer {
    void *items;
    uint32_t count;
} peer;

static void step_pieces(void *data)
{
    const peer *state = data;
    pieces_step(state->items, state->count, (vector){0, -9.81F, 0}, (vector){0.5F, 0, 0});
}

static void drift_points(void *data)
{
    const peer *state = data;
    points_drift(state->items, state->count);
}

/* The peer starts from our pieces, and must end where they do. */
static void measure_confetti_peer(fln_particles *particles, uint32_t count)
{
    const vector *positions = read_all(particles, "position", sizeof(vector), count);
    const vector *velocities = read_all(particles, "velocity", sizeof(vector), count);
    const quaternion *rotations = read_all(particles, "rotation", sizeof(quaternion), count);
    piece *pieces = allocate(count, sizeof *pieces);
    for (uint32_t id = 0; id < count; id++) {
        pieces[id] = (piece){positions[id], velocities[id], rotations[id]};
        piece_set_traits(&pieces[id], id);
    }
    print_timing(bench_time(step_pieces, &(peer){pieces, count}, STEPS), count);
    bench_time(step, particles, STEPS);
    const vector *ours = read_all(particles, "position", sizeof(vector), count);
    double farthest = 0;
    for (uint32_t id = 0; id < count; id++) {
        const double apart = distance(ours[id], pieces[id].position);
        farthest = apart <= farthest ? farthest : apart;
    }
    printf(", \"farthest\": %g", farthest);
}

/* The two noises differ, so what is compared is how far they carry the points. */
static void measure_curl_peer(fln_particles *particles, uint32_t count)
{
    const vector *start = read_all(particles, "position", sizeof(vector), count);
    vector *points = read_all(particles, "position", sizeof(vector), count);
    print_timing(bench_time(drift_points, &(peer){points, count}, STEPS), count);
    bench_time(step, particles, STEPS);
    const vector *ours = read_all(particles, "position", sizeof(vector), count);
    double our_travel = 0;
    double peer_travel = 0;
    for (uint32_t id = 0; id < count; id++) {
        our_travel += distance(ours[id], start[id]) / count;
        peer_travel += distance(points[id], start[id]) / count;
    }
    printf(", \"our_travel\": %g, \"peer_travel\": %g", our_travel, peer_travel);
}

/* A square of `side` by `side` vertices, skinned to two bones. */
static fln_asset *make_sheet(fln_context *context, uint32_t side)
{
    const size_t count = (size_t)side * side;
    vector *positions = allocate(count, sizeof *positions);
    uint32_t(*joints)[2] = allocate(count, sizeof *joints);
    float(*weights)[2] = allocate(count, sizeof *weights);
    uint32_t *indices = allocate(6 * count, sizeof *indices);
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / side;
        positions[i] = (vector){(float)(i % side) / (float)side, (float)row / (float)side, 0};
        joints[i][1] = 1;
        weights[i][0] = positions[i].y;
        weights[i][1] = 1 - positions[i].y;
        if (i % side + 1 < side && row + 1 < side) {
            const uint32_t square[] = {i, i + 1, i + side, i + 1, i + side + 1, i + side};
            memcpy(&indices[3 * (size_t)triangles], square, sizeof square);
            triangles += 2;
        }
    }
    const fln_transform still = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const fln_rig_desc bones = {.size = sizeof bones,
                                .bone_count = 2,
                                .names = (const char *[]){"low", "high"},
                                .parents = (int32_t[]){FLN_NONE, 0},
                                .rest = (fln_transform[]){still, still}};
    const float binds[32] = {
        [0] = 1, [5] = 1, [10] = 1, [15] = 1, [16] = 1, [21] = 1, [26] = 1, [31] = 1};
    const fln_mesh mesh = {.size = sizeof mesh,
                           .material = FLN_NONE,
                           .vertex_count = (uint32_t)count,
                           .triangle_count = triangles,
                           .joint_count = 2,
                           .influence_count = 2,
                           .positions = &positions->x,
                           .indices = indices,
                           .joint_bones = (int32_t[]){0, 1},
                           .inverse_binds = binds,
                           .joints = *joints,
                           .weights = *weights};
    fln_rig *rig = NULL;
    fln_asset *asset = NULL;
    bench_require(api.rig->create(context, &bones, &rig, &bench_error));
    const fln_asset_desc desc = {.size = sizeof desc, .mesh_count = 1, .rig = rig, .meshes = &mesh};
    bench_require(api.asset->create(&desc, &asset, &bench_error));
    return asset;
}

static void play_second(void *particles)
{
    api.particles->reset(particles);
    for (int frame = 0; frame < 60; frame++) {
        step(particles);
    }
}

static void step_half_second(void *particles)
{
    for (int frame = 0; frame < 30; frame++) {
        step(particles);
    }
}

/* Times the half second after the pour ends, when all are alive and the pool is at its deepest. */
static void measure_liquid(fln_context *context, uint32_t count)
{
    fln_particles *particles = make_among(context, BALL_ON_FLOOR, LIQUID, count, NULL);
    bench_require(api.particles->seek(particles, 2.5, NULL, &bench_error));
    print_timing(bench_time(step_half_second, particles, 1), 0.5e9);
}

typedef struct whole_job {
    fln_context *context;
    uint32_t count;
} whole_job;

static void create_play_and_read(void *data)
{
    const whole_job *job = data;
    fln_particles *particles = make_particles(job->context, CONFETTI, job->count, NULL);
    play_second(particles);
    free(read_all(particles, "position", sizeof(vector), job->count));
    api.particles->release(particles);
}

/* Changes a float in each cache line of some pieces' state, which is all the traffic of a step. */
static void *pass_over_memory(void *data)
{
    const peer *state = data;
    volatile float *values = state->items;
    for (int pass = 0; pass < MEMORY_PASSES; pass++) {
        for (size_t i = 0; i < (size_t)state->count * PIECE_FLOATS; i += 16) {
            values[i] += 1;
        }
    }
    return NULL;
}

/* The second share is empty for one thread. */
static void pass_over_shares(void *data)
{
    peer *shares = data;
    pthread_t other;
    if (pthread_create(&other, NULL, pass_over_memory, &shares[1]) != 0) {
        exit(EXIT_FAILURE);
    }
    pass_over_memory(&shares[0]);
    pthread_join(other, NULL);
}

static void measure_memory(uint32_t threads, uint32_t count)
{
    float *values = allocate((size_t)count * PIECE_FLOATS, sizeof *values);
    const uint32_t own = count / threads;
    peer shares[] = {{values, own}, {values + (size_t)own * PIECE_FLOATS, count - own}};
    print_timing(bench_time(pass_over_shares, shares, 5 * STEPS / MEMORY_PASSES),
                 (double)count * MEMORY_PASSES);
    free(values);
}

int main(int count, char **words)
{
    enum { BIRTHS = 100000 };
    if (count != 5) {
        return EXIT_FAILURE;
    }
    const char *work = words[1];
    const uint32_t threads = (uint32_t)strtoul(words[3], NULL, 10);
    fln_context *context = bench_context(words[2], threads);
    const uint32_t size = (uint32_t)strtoul(words[4], NULL, 10);
    printf("{");
    if (strcmp(work, "dissolve") == 0) {
        fln_particles *particles =
            make_particles(context, DISSOLVE, BIRTHS, make_sheet(context, size));
        print_timing(bench_time(play_second, particles, 5), BIRTHS);
    } else if (strcmp(work, "confetti_30_fps") == 0) {
        fln_particles *particles = make_particles(context, CONFETTI, size, NULL);
        print_timing(bench_time(step_at_30_fps, particles, 5 * STEPS), 2.0 * size);
    } else if (strcmp(work, "liquid") == 0) {
        measure_liquid(context, size);
    } else if (strcmp(work, "memory") == 0) {
        measure_memory(threads, size);
    } else if (strcmp(work, "whole") == 0) {
        print_timing(bench_time(create_play_and_read, &(whole_job){context, size}, 3), 1e6);
    } else {
        const bool curl = strstr(work, "curl");
        fln_particles *particles = make_particles(context, curl ? CURL : CONFETTI, size, NULL);
        if (!strstr(work, "_peer")) {
            print_timing(bench_time(step, particles, 5 * STEPS), size);
        } else {
            (curl ? measure_curl_peer : measure_confetti_peer)(particles, size);
        }
    }
    printf(", \"megabytes\": %g}\n", peak_megabytes());
    return EXIT_SUCCESS;
}
