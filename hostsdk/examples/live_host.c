/* Drives the solver frame by frame on a host's own skeleton, with no file: a ponytail on a head
 * that hops forward, turns and stops. Prints the time and the tip's place, relative to the
 * character.
 *
 * Usage: live_host [FRAMES_PER_SECOND] */
#include <flounce_loader.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD, TAIL_ROOT, TAIL_MIDDLE, TAIL_END, TAIL_TIP, BONE_COUNT };
enum { SECONDS = 6, MOVING_SECONDS = 2 };

static const char *const names[BONE_COUNT] = {"Head", "Tail_0", "Tail_1", "Tail_2", "Tail_3"};
static const int32_t parents[BONE_COUNT] = {FLN_NONE, HEAD, TAIL_ROOT, TAIL_MIDDLE, TAIL_END};
static const fln_transform rest[BONE_COUNT] = {
    {{0, 1.6F, 0}, {0, 0, 0, 1}, {1, 1, 1}},       {{0, 0.05F, -0.14F}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, -0.1F, -0.02F}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, -0.1F, 0}, {0, 0, 0, 1}, {1, 1, 1}},
    {{0, -0.1F, 0}, {0, 0, 0, 1}, {1, 1, 1}},
};

static const char recipe_text[] =
    "{\"chains\": [{\"root\": \"Tail_0\", \"preset\": \"ponytail\", \"radius\": 0.02}],"
    " \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Head\", \"radius\": 0.11}]}";

/* What the host's own animation would do: a whole pose, and the character's place in the world. */
static void animate(double time, fln_transform *pose, fln_transform *component)
{
    const double moved = fmin(time, MOVING_SECONDS);
    const double half_turn = 0.4 * moved;
    memcpy(pose, rest, sizeof rest);
    pose[HEAD].translation[1] += (float)(0.1 * pow(sin(6 * moved), 2));
    *component = (fln_transform){{0, 0, (float)(1.5 * moved)},
                                 {0, (float)sin(half_turn), 0, (float)cos(half_turn)},
                                 {1, 1, 1}};
}

static fln_status play(const fln_api *api, const fln_rig *rig, fln_solver *solver, int rate,
                       fln_error *error)
{
    fln_transform pose[BONE_COUNT];
    fln_transform component;
    float matrices[BONE_COUNT][16];
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = 1.0 / rate;
    frame.component = &component;
    for (int index = 0; index <= SECONDS * rate; index++) {
        const double time = (double)index / rate;
        animate(time, pose, &component);
        if (api->solver->step(solver, &frame, pose, error) != FLN_OK ||
            api->rig->matrices(rig, pose, matrices[0], error) != FLN_OK) {
            break;
        }
        const float *tip = &matrices[TAIL_TIP][12];
        printf("%.4f %.5f %.5f %.5f\n", time, tip[0], tip[1], tip[2]);
    }
    return error->code;
}

static fln_status run(const fln_api *api, int rate, fln_error *error)
{
    const fln_rig_desc skeleton = {sizeof skeleton, BONE_COUNT, "hero", names, parents, rest};
    fln_context *context = NULL;
    fln_rig *rig = NULL;
    fln_recipe *recipe = NULL;
    fln_solver *solver = NULL;
    if (api->context->create(NULL, &context, error) == FLN_OK &&
        api->rig->create(context, &skeleton, &rig, error) == FLN_OK &&
        api->recipe->parse(context, recipe_text, strlen(recipe_text), NULL, &recipe, error) ==
            FLN_OK &&
        api->solver->create(rig, recipe, &solver, error) == FLN_OK) {
        play(api, rig, solver, rate, error);
    }
    api->solver->release(solver);
    api->recipe->release(recipe);
    api->rig->release(rig);
    api->context->release(context);
    return error->code;
}

int main(int count, char **words)
{
    const long rate = count > 1 ? strtol(words[1], NULL, 10) : 60;
    if (rate < 1 || rate > 1000) {
        fputs("usage: live_host [FRAMES_PER_SECOND], from 1 to 1000\n", stderr);
        return 2;
    }
    fln_api api;
    fln_error error = {FLN_OK};
    if (fln_api_open(NULL, &api, &error) == FLN_OK) {
        run(&api, (int)rate, &error);
        fln_api_close(&api);
    }
    if (error.code != FLN_OK) {
        fprintf(stderr, "live_host: %s\n", error.message);
    }
    return error.code != FLN_OK;
}
