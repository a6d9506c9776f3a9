/* Times the solver through the public ABI, with the pose going in and out on every step.
 * Usage: bench_jiggle SCENE MODEL ISA THREADS */
#include "bench.h"

#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BONES = 32768, NAME_SIZE = 16, WARM_STEPS = 600, JOINTS_TO_TIME = 6000000 };

/* Chains hang in a ring around a ring of capsules, on a body that sways. */
typedef struct scene {
    const char *name;
    uint32_t characters, chains, joints, capsules;
    bool is_uneven, is_forked;
} scene;

static const scene scenes[] = {
    {"ring", 1, 32, 8, 8},
    {"bare", 1, 32, 8, 0},
    {"tenfold", 1, 320, 8, 8},
    {"uneven", 1, 32, 8, 8, .is_uneven = true},
    {"forked", 1, 32, 4, 8, .is_forked = true},
    {"crowd", 1000, 3, 4, 8},
    {"bare_crowd", 1000, 3, 4, 0},
};

typedef struct skeleton {
    uint32_t count;
    uint32_t joints; /* the bones that have a parent in their chain */
    char names[MOST_BONES][NAME_SIZE];
    const char *name_list[MOST_BONES];
    int32_t parents[MOST_BONES];
    fln_transform rest[MOST_BONES];
    bool is_end[MOST_BONES];
} skeleton;

typedef struct crowd {
    const skeleton *bones;
    uint32_t count;
    uint32_t steps; /* in one run */
    uint32_t frame;
    fln_solver **solvers;
    fln_frame *frames;
    fln_transform **poses;
    float sway[60][3];
} crowd;

static int32_t add_bone(skeleton *bones, int32_t parent, double x, double y, double z)
{
    const uint32_t bone = bones->count++;
    snprintf(bones->names[bone], NAME_SIZE, "b%u", bone);
    bones->name_list[bone] = bones->names[bone];
    bones->parents[bone] = parent;
    bones->rest[bone] = (fln_transform){{(float)x, (float)y, (float)z}, {0, 0, 0, 1}, {1, 1, 1}};
    return (int32_t)bone;
}

static int32_t add_strand(skeleton *bones, int32_t parent, uint32_t joints, double x, double z)
{
    for (uint32_t i = 0; i < joints; i++, bones->joints++) {
        parent = add_bone(bones, parent, x, -0.05, z);
    }
    return parent;
}

static int32_t add_chain(skeleton *bones, const scene *set, uint32_t index)
{
    const double angle = 2 * M_PI * index / set->chains;
    const int32_t root = add_bone(bones, 0, 0.15 * cos(angle), 0, 0.15 * sin(angle));
    const int32_t end =
        add_strand(bones, root, set->is_uneven ? 2 + index * 7 % 13 : set->joints, 0, 0);
    bones->is_end[end] = true;
    for (int side = -1; set->is_forked && side <= 1; side += 2) {
        add_strand(bones, end, 3 + side, -0.01 * side * sin(angle), 0.01 * side * cos(angle));
    }
    return root;
}

static fln_recipe *build(fln_context *context, const scene *set, const char *model, skeleton *bones)
{
    const char *settings =
        strcmp(model, "vrm") == 0
            ? "\"model\": \"vrm\", \"stiffness_force\": 1, \"gravity_power\": 0.2, \"drag\": 0.4"
            : "\"gravity\": [0, -9.81, 0]";
    char *text = NULL;
    size_t size = 0;
    FILE *json = open_memstream(&text, &size);
    add_bone(bones, FLN_NONE, 0, 0, 0);
    fputs("{\"chains\": [", json);
    for (uint32_t i = 0; i < set->chains; i++) {
        fprintf(json, "{\"root\": \"b%d\", \"radius\": 0.01, %s},", add_chain(bones, set, i),
                settings);
    }
    fputs("], \"colliders\": [", json);
    for (uint32_t i = 0; i < set->capsules; i++) {
        const double angle = 2 * M_PI * i / set->capsules;
        fprintf(json,
                "{\"shape\": \"capsule\", \"bone\": \"b0\", \"radius\": 0.04, \"length\": 0.3, "
                "\"offset\": [%.9f, -0.23, %.9f]},",
                0.08 * cos(angle), 0.08 * sin(angle));
    }
    fputs("]}", json);
    fclose(json);
    fln_recipe *recipe = NULL;
    bench_require(api.recipe->parse(context, text, size, NULL, &recipe, &bench_error));
    free(text);
    return recipe;
}

/* As a host must, it writes the whole animated pose again for each step. The characters of a crowd
 * are out of step with each other. */
static void play(void *data)
{
    crowd *all = data;
    for (uint32_t step = 0; step < all->steps; step++, all->frame++) {
        for (uint32_t i = 0; i < all->count; i++) {
            memcpy(all->poses[i], all->bones->rest, all->bones->count * sizeof(fln_transform));
            memcpy(all->poses[i]->translation, all->sway[(all->frame + 7 * i) % 60],
                   sizeof(float[3]));
        }
        bench_require(all->count == 1 ? api.solver->step(all->solvers[0], all->frames,
                                                         all->poses[0], &bench_error)
                                      : api.solver->step_many(all->solvers, all->frames, all->poses,
                                                              all->count, &bench_error));
    }
}

static crowd gather(const scene *set, const skeleton *bones, const fln_rig *rig,
                    const fln_recipe *recipe)
{
    crowd all = {bones, set->characters, .solvers = calloc(set->characters, sizeof(fln_solver *)),
                 .frames = calloc(set->characters, sizeof(fln_frame)),
                 .poses = calloc(set->characters, sizeof(fln_transform *))};
    fln_transform *poses = calloc((size_t)all.count * bones->count, sizeof *poses);
    for (uint32_t i = 0; i < all.count; i++) {
        bench_require(api.solver->create(rig, recipe, &all.solvers[i], &bench_error));
        all.frames[i] = (fln_frame)FLN_FRAME_INIT;
        all.frames[i].elapsed = 1.0 / 60;
        all.poses[i] = poses + i * bones->count;
    }
    for (int frame = 0; frame < 60; frame++) {
        const double phase = 2 * M_PI * frame / 60;
        all.sway[frame][0] = (float)(0.15 * sin(phase));
        all.sway[frame][1] = (float)(0.03 * sin(2 * phase));
        all.sway[frame][2] = (float)(0.1 * sin(phase));
    }
    return all;
}

static void print_tips(const skeleton *bones, const fln_rig *rig, const fln_transform *pose)
{
    static float matrices[MOST_BONES][16];
    bench_require(api.rig->matrices(rig, pose, matrices[0], &bench_error));
    const char *comma = "";
    for (uint32_t bone = 0; bone < bones->count; bone++) {
        if (bones->is_end[bone]) {
            printf("%s[%.7f, %.7f, %.7f]", comma, matrices[bone][12], matrices[bone][13],
                   matrices[bone][14]);
            comma = ", ";
        }
    }
}

static double allocated_megabytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

int main(int count, char **words)
{
    const scene *set = scenes;
    const scene *const end = scenes + sizeof scenes / sizeof *scenes;
    while (count == 5 && set < end && strcmp(set->name, words[1]) != 0) {
        set++;
    }
    if (count != 5 || set == end) {
        fputs("usage: bench_jiggle SCENE MODEL ISA THREADS\n", stderr);
        return 2;
    }
    static skeleton bones;
    fln_context *context = bench_context(words[3], (uint32_t)atoi(words[4]));
    const fln_recipe *recipe = build(context, set, words[2], &bones);
    const fln_rig_desc desc = {sizeof desc,     bones.count,   "ring",
                               bones.name_list, bones.parents, bones.rest};
    fln_rig *rig = NULL;
    bench_require(api.rig->create(context, &desc, &rig, &bench_error));
    const double before = allocated_megabytes();
    crowd all = gather(set, &bones, rig, recipe);
    const double megabytes = allocated_megabytes() - before;

    const double joints = (double)bones.joints * all.count;
    all.steps = 1 + (all.count == 1 ? WARM_STEPS : 60);
    play(&all);
    fputs("{\"tips\": [", stdout);
    print_tips(&bones, rig, all.poses[0]);
    /* A run is one whole sway, which a crowd's members share out between them. */
    all.steps = all.count == 1 ? 60 : 2;
    const timing best = bench_time(play, &all, (int)(JOINTS_TO_TIME / joints / all.steps));
    const double nanoseconds = 1e9 / (joints * all.steps);
    printf("], \"megabytes\": %.4f, \"joints\": %.0f, \"cpu\": %.3f, \"wall\": %.3f}\n", megabytes,
           joints, best.cpu * nanoseconds, best.wall * nanoseconds);
    return 0;
}
