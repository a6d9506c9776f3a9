#include "geometry/outfit.h"

#define WELD_CM 1e-4F
#define BODY_SHARE 0.05F
#define GARMENT_SHARE 0.5F
/* A lighter influence does not tie its chain to the others of a triangle. */
#define TYING_WEIGHT 0.05F

typedef struct splitter {
    skinned_surface whole;
    /* A union-find forest over the swinging bones; FLN_NONE for the others. */
    int32_t *leaders;

    int32_t *triangle_bones; /* the heaviest swinging bone of each */
    uint32_t *triangle_parts;
} splitter;

static int32_t find_leader(int32_t *leaders, int32_t bone)
{
    while (leaders[bone] != bone) {
        bone = leaders[bone] = leaders[leaders[bone]];
    }
    return bone;
}

static void tie(int32_t *leaders, int32_t bone, int32_t other)
{
    const int32_t a = find_leader(leaders, bone);
    const int32_t b = find_leader(leaders, other);
    leaders[a > b ? a : b] = a > b ? b : a;
}

/* Returns PART_BODY, PART_SEAMS or, for any garment, FIRST_GARMENT. */
static uint32_t classify(const splitter *work, uint32_t index)
{
    const skinned_surface *whole = &work->whole;
    float shares[3] = {0};
    float heaviest = 0;
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t *range = whole->first_influences + whole->triangles[index].vertices[corner];
        for (uint32_t i = range[0]; i < range[1]; i++) {
            const float weight =
                work->leaders[whole->bones[i]] == FLN_NONE ? 0 : whole->offsets[i][3];
            shares[corner] += weight;
            if (weight > heaviest) {
                heaviest = weight;
                work->triangle_bones[index] = whole->bones[i];
            }
        }
    }
    if (shares[0] + shares[1] + shares[2] >= 3 * GARMENT_SHARE) {
        return FIRST_GARMENT;
    }
    return fmaxf(fmaxf(shares[0], shares[1]), shares[2]) < BODY_SHARE ? PART_BODY : PART_SEAMS;
}

static void tie_bones_of(const splitter *work, uint32_t index)
{
    const skinned_surface *whole = &work->whole;
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t *range = whole->first_influences + whole->triangles[index].vertices[corner];
        for (uint32_t i = range[0]; i < range[1] && whole->offsets[i][3] >= TYING_WEIGHT; i++) {
            if (work->leaders[whole->bones[i]] != FLN_NONE) {
                tie(work->leaders, whole->bones[i], work->triangle_bones[index]);
            }
        }
    }
}

static void assign_parts(const splitter *work, const bool *swings, outfit *made)
{
    const fln_rig *rig = made->rig;
    for (int32_t bone = 0; (uint32_t)bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const int32_t above = parent == FLN_NONE ? FLN_NONE : work->leaders[parent];
        work->leaders[bone] = above == FLN_NONE && swings[bone] ? bone : above;
    }
    for (uint32_t index = 0; index < work->whole.triangle_count; index++) {
        work->triangle_parts[index] = classify(work, index);
        if (work->triangle_parts[index] == FIRST_GARMENT) {
            tie_bones_of(work, index);
        }
    }
    for (uint32_t index = 0; index < work->whole.triangle_count; index++) {
        if (work->triangle_parts[index] == FIRST_GARMENT) {
            uint32_t *part =
                &made->bone_parts[find_leader(work->leaders, work->triangle_bones[index])];
            *part = *part == PART_BODY ? made->part_count++ : *part;
            work->triangle_parts[index] = *part;
        }
    }
    for (int32_t bone = 0; (uint32_t)bone < rig->bone_count; bone++) {
        if (work->leaders[bone] != FLN_NONE) {
            made->bone_parts[bone] = made->bone_parts[find_leader(work->leaders, bone)];
        }
    }
}

/* What lies flat, such as a snake, is measured by half its length. */
static void measure_size(const skinned_surface *whole, outfit *made)
{
    bounding_box box = {splat4(INFINITY), splat4(-INFINITY)};
    for (uint32_t vertex = 0; vertex < whole->vertex_count; vertex++) {
        box.low = min4(whole->rest[vertex], box.low);
        box.high = max4(whole->rest[vertex], box.high);
    }
    const float3 size = box.high - box.low;
    const float height = fmaxf(size[1], fmaxf(size[0], size[2]) / 2);
    const bool has_size = isfinite(height) && height > 0;
    made->centimetre = (has_size ? height : made->rig->size) / OUTFIT_HEIGHT_CM;
    made->floor = has_size ? box.low[1] : 0;
}

/* Sorts the triangles by part, by counting. */
static bool weld_parts(const splitter *work, outfit *made, arena *scratch, arena *memory)
{
    uint32_t *ends = ARENA_NEW(scratch, uint32_t, made->part_count + 1);
    uint32_t *sorted = ARENA_NEW(scratch, uint32_t, work->whole.triangle_count);
    made->parts = ARENA_NEW(memory, outfit_part, made->part_count);
    if (scratch->failed || memory->failed) {
        return false;
    }
    for (uint32_t index = 0; index < work->whole.triangle_count; index++) {
        ends[work->triangle_parts[index] + 1]++;
    }
    for (uint32_t part = 0; part < made->part_count; part++) {
        ends[part + 1] += ends[part];
    }
    for (uint32_t index = 0; index < work->whole.triangle_count; index++) {
        sorted[ends[work->triangle_parts[index]]++] = index;
    }
    for (uint32_t part = 0, first = 0; part < made->part_count; first = ends[part++]) {
        if (!skinned_surface_weld(&made->parts[part].surface, &work->whole, sorted + first,
                                  ends[part] - first, WELD_CM * made->centimetre, memory)) {
            return false;
        }
    }
    return true;
}

bool outfit_create(outfit *made, const fln_asset *asset, const bool *swings, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    splitter work;
    if (!skinned_surface_gather(&work.whole, asset, &scratch)) {
        return false;
    }
    work.leaders = ARENA_NEW(&scratch, int32_t, asset->rig->bone_count);
    work.triangle_bones = ARENA_NEW(&scratch, int32_t, work.whole.triangle_count);
    work.triangle_parts = ARENA_NEW(&scratch, uint32_t, work.whole.triangle_count);
    *made = (outfit){.rig = asset->rig,
                     .part_count = FIRST_GARMENT,
                     .bone_parts = ARENA_NEW(memory, uint32_t, asset->rig->bone_count)};
    if (scratch.failed || memory->failed) {
        return false;
    }
    measure_size(&work.whole, made);
    assign_parts(&work, swings, made);
    return weld_parts(&work, made, &scratch, memory) && outfit_find_overlaps(made, memory);
}
