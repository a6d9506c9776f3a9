#include "formats/caches/bands.h"

/* Whether the edge of any dissolve has moved since the frame before. */
static bool edge_moves(const cache_job *job, uint32_t frame)
{
    bool moves = false;
    for (uint32_t i = 0; i < job->effect_count; i++) {
        const dissolve_field *field = job->effects[i].field;
        moves |= field && dissolve_progress(field, cache_time(job, frame)) !=
                              dissolve_progress(field, cache_time(job, frame - 1));
    }
    return moves;
}

/* Spreads the stages over the frames in which an edge moves, and ends on the last of those. */
static void choose_stages(skin_bands *bands, const cache_job *job, uint32_t most)
{
    uint64_t moving = 0;
    for (uint32_t frame = 1; frame < job->frame_count; frame++) {
        moving += edge_moves(job, frame);
    }
    bands->stage_count = 1;
    for (uint32_t frame = 1, seen = 0; frame < job->frame_count; frame++) {
        if (edge_moves(job, frame) &&
            (uint64_t)++seen * (most - 1) >= bands->stage_count * moving) {
            bands->stage_frames[bands->stage_count++] = frame;
        }
    }
}

static float value_at_middle(const dissolve_field *field, const fln_mesh *mesh,
                             const float *positions, size_t triangle)
{
    float middle[3] = {0};
    float uv[2] = {0};
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = mesh->indices[3 * triangle + corner];
        for (size_t axis = 0; axis < 3; axis++) {
            middle[axis] += positions[3 * vertex + axis] / 3;
        }
        for (size_t axis = 0; mesh->uvs && axis < 2; axis++) {
            uv[axis] += mesh->uvs[2 * vertex + axis] / 3;
        }
    }
    return dissolve_value(field, middle, uv);
}

/* Sets, for each triangle of a mesh, the stages in which it is gone. */
static void find_gone(const skin_bands *bands, const cache_job *job, uint32_t index,
                      stage_set *gone)
{
    const fln_mesh *mesh = &job->character->meshes[index];
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        const dissolve_field *field = job->effects[effect].field;
        if (!field || !field->bind_positions[index]) {
            continue;
        }
        float progress[MOST_STAGES];
        for (uint32_t stage = 0; stage < bands->stage_count; stage++) {
            progress[stage] = dissolve_progress(field, cache_time(job, bands->stage_frames[stage]));
        }
        for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            const float value =
                value_at_middle(field, mesh, field->bind_positions[index], triangle);
            for (uint32_t stage = 0; stage < bands->stage_count; stage++) {
                gone[triangle] |= (stage_set)(value < progress[stage]) << stage;
            }
        }
    }
}

/* False if there are too many bands. */
static bool sort_mesh(skin_bands *bands, const stage_set *gone, uint32_t count, uint8_t *own_bands)
{
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        const stage_set shown = ~gone[triangle] & ((1ULL << bands->stage_count) - 1);
        uint32_t band = 0;
        while (band < bands->count && bands->shown[band] != shown) {
            band++;
        }
        if (band == MOST_BANDS) {
            return false;
        }
        bands->shown[band] = shown;
        bands->count += band == bands->count;
        bands->all_shown &= shown;
        own_bands[triangle] = (uint8_t)band;
    }
    return true;
}

bool skin_bands_find(skin_bands *bands, arena *memory, const cache_job *job)
{
    const fln_asset *asset = job->character;
    uint8_t **triangle_bands = ARENA_NEW(memory, uint8_t *, asset->mesh_count);
    for (uint32_t i = 0; triangle_bands && i < asset->mesh_count; i++) {
        triangle_bands[i] = ARENA_NEW(memory, uint8_t, asset->meshes[i].triangle_count);
    }
    /* Edges that cross each other make more bands than stages, and then get fewer stages. */
    bool fits = false;
    for (uint32_t most = MOST_STAGES; !fits && !memory->failed; most = most * 3 / 4) {
        *bands = (skin_bands){.triangle_bands = triangle_bands};
        choose_stages(bands, job, most);
        bands->all_shown = (1ULL << bands->stage_count) - 1;
        fits = true;
        for (uint32_t i = 0; fits && i < asset->mesh_count; i++) {
            SCRATCH_ARENA(scratch, job->context);
            stage_set *gone = ARENA_NEW(&scratch, stage_set, asset->meshes[i].triangle_count);
            if (!gone) {
                return false;
            }
            find_gone(bands, job, i, gone);
            fits = sort_mesh(bands, gone, asset->meshes[i].triangle_count, triangle_bands[i]);
        }
    }
    return fits;
}
