/* Refits the trees and finds all crossings of garments with the body, in each frame of a draft.
 * Both sides are given skinned points, and end in the same test of two triangles. */
#include "character.h"

#include <embree3/rtcore.h>
#include <stdio.h>

/* A part's triangles as user geometry, which is all that rtcCollide takes. */
static void bound_triangle(const struct RTCBoundsFunctionArguments *asked)
{
    float3 corners[3];
    fitted_tree_corners(asked->geometryUserPtr, asked->primID, corners);
    const bounding_box box = triangle_box(corners);
    _Static_assert(sizeof box == sizeof *asked->bounds_o, "each corner has four lanes");
    memcpy(asked->bounds_o, &box, sizeof box);
}

typedef struct crossing_sums {
    const posed_outfit *posed;
    double lengths[2]; /* ours and the peer's */
} crossing_sums;

static void add_ours(void *data, const crossing *found)
{
    ((crossing_sums *)data)->lengths[0] += crossing_length(found);
}

static void add_peers(void *data, struct RTCCollision *pairs, unsigned count)
{
    crossing_sums *sums = data;
    for (const struct RTCCollision *pair = pairs; pair < pairs + count; pair++) {
        float3 corners[2][3];
        crossing found;
        fitted_tree_corners(&sums->posed->parts[pair->geomID0], pair->primID0, corners[0]);
        fitted_tree_corners(&sums->posed->parts[pair->geomID1], pair->primID1, corners[1]);
        if (triangles_cross(corners[0], corners[1], found.ends)) {
            sums->lengths[1] += crossing_length(&found);
        }
    }
}

static RTCScene new_scene(RTCDevice device, const posed_outfit *posed, uint32_t first, uint32_t end)
{
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    for (uint32_t part = first; part < end; part++) {
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
        rtcSetGeometryUserPrimitiveCount(geometry, posed->worn->parts[part].surface.triangle_count);
        rtcSetGeometryUserData(geometry, &posed->parts[part]);
        rtcSetGeometryBoundsFunction(geometry, bound_triangle, NULL);
        rtcCommitGeometry(geometry);
        rtcAttachGeometryByID(scene, geometry, part);
    }
    rtcCommitScene(scene);
    return scene;
}

static void refit_scene(RTCScene scene, uint32_t first, uint32_t end)
{
    for (uint32_t part = first; part < end; part++) {
        rtcCommitGeometry(rtcGetGeometry(scene, part));
    }
    rtcCommitScene(scene);
}

static void cross_ours(const posed_outfit *posed, crossing_sums *sums)
{
    fitted_tree_refit(&posed->parts[PART_BODY]);
    for (uint32_t part = FIRST_GARMENT; part < posed->worn->part_count; part++) {
        fitted_tree_refit(&posed->parts[part]);
        trees_cross(&posed->parts[part], &posed->parts[PART_BODY], add_ours, sums);
    }
}

void compare_crossings(character *who)
{
    posed_outfit posed = posed_outfit_create(&who->worn, &who->memory);
    matrix *bones = ARENA_NEW(&who->memory, matrix, who->bone_count);
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene body = new_scene(device, &posed, PART_BODY, PART_BODY + 1);
    RTCScene garments = new_scene(device, &posed, FIRST_GARMENT, who->worn.part_count);
    crossing_sums sums = {&posed};
    double seconds[2] = {0};
    uint32_t frames = 0;
    for (const stepped_clip *clip = who->clips; clip < who->clips + who->clip_count; clip++) {
        const fln_transform *poses = character_simulate(who, clip, &(double){0});
        for (uint32_t step = LEAD_IN_STEPS; step < clip->step_count; step += 2, frames++) {
            rig_matrices(who->asset->rig, poses + (size_t)step * who->bone_count, bones);
            posed_outfit_set(&posed, bones);
            /* The peer goes first, so that our trees have left the cache as its own have. */
            const double begin = cpu_seconds();
            refit_scene(body, PART_BODY, PART_BODY + 1);
            refit_scene(garments, FIRST_GARMENT, who->worn.part_count);
            rtcCollide(garments, body, add_peers, &sums);
            const double middle = cpu_seconds();
            cross_ours(&posed, &sums);
            seconds[0] += cpu_seconds() - middle;
            seconds[1] += middle - begin;
        }
    }
    printf("{\"ours\": %g, \"peer\": %g, \"our_length\": %.9g, \"peer_length\": %.9g}\n",
           seconds[0] / frames, seconds[1] / frames, sums.lengths[0], sums.lengths[1]);
}
