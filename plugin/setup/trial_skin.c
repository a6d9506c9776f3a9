#include "setup/trial_skin.h"

#define DETAIL_CM 1.5F

enum {
    MOST_TRIANGLES = 60000,
    MOST_DOUBLINGS = 5, /* of DETAIL_CM, to get below that */
    EDGES_PER_GROUP = 48
};

/* Splits the skin into body and garments, and simplifies it. */
static bool dress(trial_skin *skin, const trial_desc *desc, arena *memory)
{
    const uint32_t bone_count = desc->asset->rig->bone_count;
    bool *swings = ARENA_NEW(memory, bool, bone_count);
    for (uint32_t bone = 0; swings && bone < bone_count; bone++) {
        swings[bone] = desc->bone_groups[bone] != FLN_NONE;
    }
    outfit *worn = &skin->worn;
    if (!swings || !outfit_create(worn, desc->asset, swings, memory)) {
        return false;
    }
    size_t triangles = SIZE_MAX;
    for (int doublings = 0; doublings < MOST_DOUBLINGS && triangles > MOST_TRIANGLES; doublings++) {
        triangles = 0;
        for (outfit_part *part = worn->parts; part < worn->parts + worn->part_count; part++) {
            const skinned_surface fine = part->surface;
            if (!skinned_surface_weld(&part->surface, &fine, NULL, fine.triangle_count,
                                      ldexpf(DETAIL_CM, doublings) * worn->centimetre, memory)) {
                return false;
            }
            triangles += part->surface.triangle_count;
        }
    }
    return outfit_find_overlaps(worn, memory);
}

/* That of the swinging bone with the most weight on a corner. */
static uint32_t triangle_group(const skinned_surface *surface, uint32_t index,
                               const int32_t *bone_groups)
{
    float heaviest = 0;
    uint32_t group = 0;
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t *range =
            surface->first_influences + surface->triangles[index].vertices[corner];
        for (uint32_t i = range[0]; i < range[1]; i++) {
            if (bone_groups[surface->bones[i]] != FLN_NONE && surface->offsets[i][3] > heaviest) {
                heaviest = surface->offsets[i][3];
                group = (uint32_t)bone_groups[surface->bones[i]];
            }
        }
    }
    return group;
}

/* Spreads each group's probes evenly over its triangles. */
static void place_probes(trial_skin *skin, const uint32_t *triangle_counts, uint32_t *passed)
{
    for (uint32_t part = FIRST_GARMENT; part < skin->worn.part_count; part++) {
        const skinned_surface *surface = &skin->worn.parts[part].surface;
        for (uint32_t index = 0; index < surface->triangle_count; index++) {
            const uint32_t group = skin->triangle_groups[part][index];
            if (passed[group]++ % (triangle_counts[group] / EDGES_PER_GROUP + 1) == 0) {
                skin->probe_counts[group]++;
                skin->probes[skin->probe_count++] =
                    (probe){surface, surface->triangles[index].vertices, group};
            }
        }
    }
}

static bool group_triangles(trial_skin *skin, const int32_t *bone_groups, arena *memory)
{
    uint32_t *counts = ARENA_NEW(memory, uint32_t, 2 * (size_t)skin->group_count);
    skin->triangle_groups = ARENA_NEW(memory, uint32_t *, skin->worn.part_count);
    skin->probes = ARENA_NEW(memory, probe, (size_t)EDGES_PER_GROUP * skin->group_count);
    skin->probe_counts = ARENA_NEW(memory, uint32_t, skin->group_count);
    for (uint32_t part = FIRST_GARMENT; !memory->failed && part < skin->worn.part_count; part++) {
        const skinned_surface *surface = &skin->worn.parts[part].surface;
        uint32_t *groups = ARENA_NEW(memory, uint32_t, surface->triangle_count);
        for (uint32_t index = 0; groups && index < surface->triangle_count; index++) {
            groups[index] = triangle_group(surface, index, bone_groups);
            counts[groups[index]]++;
        }
        skin->triangle_groups[part] = groups;
    }
    if (!memory->failed) {
        place_probes(skin, counts, counts + skin->group_count);
    }
    return !memory->failed;
}

static bool flag_arms(trial_skin *skin, const bool *arm_bones, arena *memory)
{
    const skinned_surface *body = &skin->worn.parts[PART_BODY].surface;
    skin->arm_triangles = ARENA_NEW(memory, bool, body->triangle_count);
    for (uint32_t index = 0; skin->arm_triangles && index < body->triangle_count; index++) {
        const int32_t bone = skinned_triangle_bone(body, index);
        skin->arm_triangles[index] = bone != FLN_NONE && arm_bones[bone];
    }
    return skin->arm_triangles;
}

bool trial_skin_create(trial_skin *skin, const trial_desc *desc, arena *memory)
{
    *skin = (trial_skin){.group_count = desc->group_count};
    return dress(skin, desc, memory) && group_triangles(skin, desc->bone_groups, memory) &&
           flag_arms(skin, desc->arm_bones, memory);
}

void trial_skin_read(const trial_skin *skin, const matrix *placed, probe_place *places)
{
    for (uint32_t index = 0; index < skin->probe_count; index++) {
        const probe *edge = &skin->probes[index];
        const float3 from = skinned_vertex(edge->surface, placed, edge->vertices[0]);
        const float3 to = skinned_vertex(edge->surface, placed, edge->vertices[1]);
        places[index] =
            (probe_place){from / skin->worn.centimetre, length3(to - from) / skin->worn.centimetre};
    }
}
