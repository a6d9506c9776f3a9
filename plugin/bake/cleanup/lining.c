#include "bake/cleanup/lining.h"

/* In centimetres: between the cloth and the limb, from the limb's skin to its middle, and in the
 * search for that. */
#define WIDEST_GAP 5.0F
#define THICKEST_LIMB 6.0F
#define MARCH_STEP 0.5F

/* How far under the skin the medial axis lies, or 0 if the body is thicker than a limb. */
static float limb_radius(const solid *body, float3 skin, signed_distance near, float centimetre)
{
    for (int step = 2; (float)step * MARCH_STEP <= THICKEST_LIMB; step++) {
        const float depth = (float)step * MARCH_STEP * centimetre;
        const signed_distance found =
            solid_distance(body, skin - near.outward * depth, 2 * depth, near.triangle);
        if (dot3(found.outward, near.outward) < 0) {
            return depth - MARCH_STEP * centimetre;
        }
    }
    return 0;
}

bool linings_find(garment_model *garment, const outfit *coarse, uint32_t part, const solid *body,
                  arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const skinned_surface *surface = &coarse->parts[part].surface;
    const fitted_tree cloth = skinned_surface_at_rest(surface, &scratch);
    lining *found = ARENA_NEW(&scratch, lining, garment->sample_count);
    for (uint32_t index = 0; !scratch.failed && index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        const float3 place = skin_sample_place(sample, surface->triangles, surface->rest);
        const signed_distance near =
            solid_distance(body, place, WIDEST_GAP * coarse->centimetre, FLN_NONE);
        if (near.triangle == FLN_NONE || near.distance <= 0 || !body->is_boundary[near.triangle]) {
            continue;
        }
        const float3 skin = place - near.outward * near.distance;
        const float radius = limb_radius(body, skin, near, coarse->centimetre);
        const float3 middle = skin - near.outward * radius;
        const float3 opposite = 2 * middle - place;
        if (radius == 0 || !tree_stops_ray(&cloth, middle, -near.outward) ||
            tree_nearest(&cloth, opposite, radius + near.distance, FLN_NONE).triangle == FLN_NONE) {
            continue;
        }
        const int32_t limb =
            skinned_triangle_bone(&coarse->parts[PART_BODY].surface, (uint32_t)near.triangle);
        const int32_t bone = skinned_triangle_bone(surface, sample->triangle);
        found[garment->lining_count++] =
            (lining){in_bone_space(coarse->rig, limb, middle, true),
                     in_bone_space(coarse->rig, bone, near.outward, false),
                     index,
                     limb,
                     bone,
                     radius};
    }
    garment->linings = scratch.failed ? NULL : ARENA_COPY(memory, found, garment->lining_count);
    return garment->linings;
}
