#include "render/visibility/sun_view.h"

#include "base/context.h"
#include "base/tasks.h"
#include "render/visibility/projection.h"

#include <float.h>
#include <math.h>

enum { BOUND_TASKS = 8, LARGEST_SIDE = 2048, BORDER_TEXELS = 2 };

#define PIXELS_PER_TEXEL 1.5F
/* Past this many times the camera's distance from its target, nothing casts a shadow. */
#define SHADOW_RANGE 4

typedef struct bounding {
    const geometry *shapes;
    const view *sun;
    isa_level isa;
    extent shares[BOUND_TASKS];
} bounding;

static void bound_share(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    bounding *work = data;
    extent bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (uint32_t index = 0; index < work->shapes->batch_count; index++) {
        const batch *source = &work->shapes->batches[index];
        const uint64_t count = source->casts_shadow ? source->point_count : 0;
        KERNEL_PICK(work->isa, bound_points)
        (work->sun, source, (uint32_t)(count * task / BOUND_TASKS),
         (uint32_t)(count * (task + 1) / BOUND_TASKS), &bounds);
    }
    work->shares[task] = bounds;
}

static extent casters_within(fln_context *context, const geometry *shapes, const view *sun,
                             float range)
{
    bounding work = {shapes, sun, context->isa};
    tasks_run(context, BOUND_TASKS, bound_share, &work);
    extent all = work.shares[0];
    for (int axis = 0; axis < 3; axis++) {
        for (int task = 1; task < BOUND_TASKS; task++) {
            all.least[axis] = fminf(all.least[axis], work.shares[task].least[axis]);
            all.most[axis] = fmaxf(all.most[axis], work.shares[task].most[axis]);
        }
        all.least[axis] = fmaxf(all.least[axis], -range);
        all.most[axis] = fminf(all.most[axis], range);
    }
    return all;
}

/* Returns the number of texels along one axis, and slides the eye to their middle. */
static int32_t place_texels(view *sun, const extent *casters, int axis)
{
    const float *along = axis == 0 ? sun->right : sun->down;
    double eye = 0;
    for (int component = 0; component < 3; component++) {
        eye += (double)sun->eye[component] * along[component];
    }
    const double middle = eye + ((double)casters->least[axis] + casters->most[axis]) / 2;
    const double slide = round(middle * sun->scale) / sun->scale - eye;
    for (int component = 0; component < 3; component++) {
        sun->eye[component] += (float)(slide * along[component]);
    }
    sun->center[axis] =
        ceilf((casters->most[axis] - casters->least[axis]) * sun->scale / 2) + BORDER_TEXELS;
    return 2 * (int32_t)sun->center[axis];
}

bool sun_view_fit(fln_context *context, const geometry *shapes, const view *camera, float distance,
                  const float toward_sun[3], view *sun)
{
    *sun = (view){.parallel = true, .scale = camera->scale / (distance * PIXELS_PER_TEXEL)};
    view_aim(sun, (float[]){-toward_sun[0], -toward_sun[1], -toward_sun[2]}, (float[]){0, 1, 0});
    for (int axis = 0; axis < 3; axis++) {
        sun->eye[axis] = camera->eye[axis] + camera->ahead[axis] * distance;
    }
    const extent casters = casters_within(context, shapes, sun, SHADOW_RANGE * distance);
    const float width = casters.most[0] - casters.least[0];
    const float height = casters.most[1] - casters.least[1];
    if (!(width >= 0 && height >= 0 && isfinite(sun->scale))) {
        return false;
    }
    while (fmaxf(width, height) * sun->scale > LARGEST_SIDE) {
        sun->scale *= 0.8F;
    }
    sun->width = place_texels(sun, &casters, 0);
    sun->height = place_texels(sun, &casters, 1);
    for (int axis = 0; axis < 3; axis++) {
        sun->eye[axis] += sun->ahead[axis] * (casters.most[2] + distance);
    }
    return true;
}
