#include "effects/live_feed.h"

#include "base/bounds.h"
#include "model/collider.h"
#include "model/transform.h"

#include <string.h>

/* A birth samples an earlier pose for its velocity, which can be before the previous frame. Motion
 * is extrapolated back by at most this many frames. */
#define FARTHEST_BACK 16

static host_frame frame_create(arena *memory, const fln_rig *rig, size_t morph_count)
{
    return (host_frame){.pose = ARENA_NEW(memory, fln_transform, rig->bone_count),
                        .morph_weights = ARENA_NEW(memory, float, morph_count),
                        .colliders =
                            ARENA_NEW(memory, fln_collider, LIMIT_PARTICLE_HOST_COLLIDERS)};
}

live_feed live_feed_create(arena *memory, const fln_rig *rig, size_t morph_count)
{
    return (live_feed){.rig = rig,
                       .morph_count = morph_count,
                       .previous = frame_create(memory, rig, morph_count),
                       .latest = frame_create(memory, rig, morph_count),
                       .blended = ARENA_NEW(memory, fln_transform, rig->bone_count)};
}

static bool check_frame(const live_feed *feed, const fln_frame *frame, const fln_transform *pose,
                        const float *morph_weights, fln_error *error)
{
    if (frame->space > FLN_SPACE_COMPONENT) {
        return fail(error, FLN_ERROR_ARGUMENT, "fln_frame: %u is not a space", frame->space);
    }
    if (frame->collider_count > LIMIT_PARTICLE_HOST_COLLIDERS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "fln_frame: %u colliders are past the limit of %u; pass only the near ones",
                    frame->collider_count, LIMIT_PARTICLE_HOST_COLLIDERS);
    }
    for (uint32_t i = 0; i < frame->collider_count; i++) {
        fln_collider collider;
        if (!collider_read(frame->colliders, i, &collider, error)) {
            return false;
        }
    }
    const bool finite = floats_are_finite(frame->wind, 3) &&
                        (!frame->component || transforms_are_finite(frame->component, 1)) &&
                        (!pose || transforms_are_finite(pose, feed->rig->bone_count)) &&
                        (!morph_weights || floats_are_finite(morph_weights, feed->morph_count));
    return finite || fail(error, FLN_ERROR_ARGUMENT,
                          "the frame, the pose or the morph weights hold NaN or infinity");
}

bool live_feed_add(live_feed *feed, double time, const fln_frame *frame, const fln_transform *pose,
                   const float *morph_weights, fln_error *error)
{
    if (!check_frame(feed, frame, pose, morph_weights, error)) {
        return false;
    }
    if (feed->frames_since_cut > 0 && time == feed->latest.time) {
        return true;
    }
    host_frame next = feed->previous;
    next.time = time;
    next.space = pose ? frame->space : FLN_SPACE_LOCAL;
    next.component = frame->component ? *frame->component : TRANSFORM_IDENTITY;
    for (uint32_t bone = 0; bone < feed->rig->bone_count; bone++) {
        next.pose[bone] = pose ? pose[bone] : feed->rig->rest[bone];
    }
    next.has_morph_weights = morph_weights;
    if (morph_weights) {
        memcpy(next.morph_weights, morph_weights, feed->morph_count * sizeof *morph_weights);
    }
    memcpy(next.wind, frame->wind, sizeof next.wind);
    next.collider_count = frame->collider_count;
    for (uint32_t i = 0; i < frame->collider_count; i++) {
        collider_read(frame->colliders, i, &next.colliders[i], error);
    }
    feed->previous = feed->latest;
    feed->latest = next;
    feed->frames_since_cut += feed->frames_since_cut < 2;
    return true;
}

void live_feed_cut(live_feed *feed)
{
    feed->frames_since_cut = 0;
    feed->jump_count++;
}

/* Exact at both ends. */
static void blend_floats(const float *from, const float *to, float share, size_t count,
                         float *result)
{
    for (size_t i = 0; i < count; i++) {
        result[i] = from[i] == to[i] ? to[i] : from[i] * (1 - share) + to[i] * share;
    }
}

/* Unlike a slerp, this extrapolates past its ends. */
static void blend_rotations(const float from[4], const float to[4], float share, float result[4])
{
    const float sign =
        from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3] < 0 ? -1 : 1;
    const float near[4] = {sign * from[0], sign * from[1], sign * from[2], sign * from[3]};
    blend_floats(near, to, share, 4, result);
    quat_normalize(result);
}

static fln_transform blend_transforms(const fln_transform *from, const fln_transform *to,
                                      float share)
{
    fln_transform result;
    blend_floats(from->translation, to->translation, share, 3, result.translation);
    blend_rotations(from->rotation, to->rotation, share, result.rotation);
    blend_floats(from->scale, to->scale, share, 3, result.scale);
    return result;
}

static void blend_pose(live_feed *feed, const host_frame *from, float share, matrix *matrices)
{
    const host_frame *to = &feed->latest;
    from = from->space == to->space ? from : to;
    for (uint32_t bone = 0; bone < feed->rig->bone_count; bone++) {
        feed->blended[bone] = blend_transforms(&from->pose[bone], &to->pose[bone], share);
        if (to->space == FLN_SPACE_COMPONENT) {
            transform_to_matrix(&feed->blended[bone], matrices[bone].columns);
        }
    }
    if (to->space == FLN_SPACE_LOCAL) {
        rig_matrices(feed->rig, feed->blended, matrices);
    }
}

static void blend_colliders(const host_frame *from, const host_frame *to, float share,
                            scene_moment *moment)
{
    from = from->collider_count == to->collider_count ? from : to;
    moment->collider_count = to->collider_count;
    for (uint32_t i = 0; i < to->collider_count; i++) {
        const fln_collider *before = &from->colliders[i];
        const fln_collider *after = &to->colliders[i];
        fln_collider *result = &moment->colliders[i];
        *result = *after;
        blend_floats(before->position, after->position, share, 3, result->position);
        blend_rotations(before->rotation, after->rotation, share, result->rotation);
    }
}

void live_feed_sample(live_feed *feed, double time, scene_moment *moment)
{
    const host_frame *to = &feed->latest;
    const host_frame *from = feed->frames_since_cut > 1 ? &feed->previous : to;
    const double place = from == to ? 1 : (time - from->time) / (to->time - from->time);
    const float share = (float)fmin(fmax(place, -FARTHEST_BACK), 1);
    moment->jump_count = feed->jump_count;
    moment->clip = NULL;
    moment->component = blend_transforms(&from->component, &to->component, share);
    blend_pose(feed, from, share, moment->matrices);
    blend_floats(from->wind, to->wind, share, 3, moment->wind);
    blend_colliders(from, to, share, moment);
    moment->has_morph_weights = to->has_morph_weights;
    blend_floats((from->has_morph_weights ? from : to)->morph_weights, to->morph_weights, share,
                 feed->morph_count, moment->morph_weights);
}
