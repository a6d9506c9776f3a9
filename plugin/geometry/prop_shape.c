#include "geometry/prop_shape.h"

#include "geometry/winding.h"
#include "model/skin.h"
#include "model/transform.h"

#include <string.h>

/* Just behind a flat sheet the winding number is a half. It is taken at this share of the object's
 * size behind each triangle. */
#define LEAST_WINDING 0.6F
#define PROBE_DEPTH 5e-4F
/* A vertex that is skinned this much to swinging bones is part of a garment. */
#define GARMENT_SHARE 0.5F

/* Triangles and their points, with room for more. */
typedef struct soup {
    uint32_t vertex_count;
    uint32_t triangle_count;
    float3 *points;
    triangle *triangles;
    bool *is_boundary;
} soup;

typedef struct mesh_soup {
    soup own;
    uint32_t *vertices;
    /* The next mesh of the same object, and of the same rigid piece; or FLN_NONE. */
    int32_t next[2];
} mesh_soup;

enum { OF_OBJECT, OF_PIECE };

typedef struct shaper {
    const fln_asset *asset;
    arena *scratch;
    bool *swings;
    int32_t *movers; /* for each bone: itself or its nearest ancestor that can move, or FLN_NONE */
    matrix *within;  /* for each bone, its matrix in the unit_frame of that one */
    mesh_soup *meshes;
} shaper;

static float rest_scale(const fln_rig *rig, int32_t bone, int axis)
{
    const float length = length3(matrix_axis(&rig->rest_matrices[bone], axis));
    return isnormal(length) ? length : 1;
}

matrix unit_frame(const fln_rig *rig, const matrix *bones, int32_t bone)
{
    matrix frame = bones[bone];
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_divs(frame.columns[axis], rest_scale(rig, bone, axis), frame.columns[axis]);
    }
    return frame;
}

static bool deforms(const fln_mesh *mesh)
{
    return mesh->joint_count > 0 || mesh->morph_count > 0;
}

/* Any clip may move a skeleton, but other bones move only by the file's own clips. */
static void flag_moving_bones(const fln_asset *asset, bool *moves)
{
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            int32_t bone = mesh->joint_bones[joint];
            for (; bone != FLN_NONE && !moves[bone]; bone = asset->rig->parents[bone]) {
                moves[bone] = true;
            }
        }
    }
    for (uint32_t clip = 0; clip < asset->clip_count; clip++) {
        for (uint32_t track = 0; track < asset->clips[clip]->track_count; track++) {
            moves[asset->clips[clip]->tracks[track].bone] = true;
        }
    }
}

static void follow_bones(const shaper *work, const bool *moves, const bool *swings)
{
    const fln_rig *rig = work->asset->rig;
    for (int32_t bone = 0; (uint32_t)bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const bool is_top = parent == FLN_NONE;
        matrix *within = &work->within[bone];
        work->swings[bone] = (swings && swings[bone]) || (!is_top && work->swings[parent]);
        work->movers[bone] = moves[bone] ? bone : is_top ? FLN_NONE : work->movers[parent];
        transform_to_matrix(moves[bone] ? &TRANSFORM_IDENTITY : &rig->rest[bone], within->columns);
        for (int axis = 0; moves[bone] && axis < 3; axis++) {
            within->columns[axis][axis] = rest_scale(rig, bone, axis);
        }
        if (!moves[bone] && !is_top) {
            matrix local = *within;
            glm_mat4_mul(work->within[parent].columns, local.columns, within->columns);
        }
    }
}

static float swinging_share(const shaper *work, const fln_mesh *mesh, size_t vertex)
{
    float share = mesh->joint_count == 0 && work->swings[mesh->bone];
    for (size_t i = 0; mesh->joint_count > 0 && i < mesh->influence_count; i++) {
        const size_t at = vertex * mesh->influence_count + i;
        share += work->swings[mesh->joint_bones[mesh->joints[at]]] ? mesh->weights[at] : 0;
    }
    return share;
}

static soup soup_create(size_t vertices, size_t triangles, arena *memory)
{
    return (soup){.points = arena_reserve(memory, vertices, sizeof(float3)),
                  .triangles = arena_reserve(memory, triangles, sizeof(triangle)),
                  .is_boundary = ARENA_NEW(memory, bool, triangles)};
}

/* `numbers` has a zero for each vertex of the mesh. */
static void choose_triangles(const shaper *work, const fln_mesh *mesh, uint32_t *numbers,
                             mesh_soup *made)
{
    const bool is_mirrored = !deforms(mesh) && glm_mat4_det(work->within[mesh->bone].columns) < 0;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        const uint32_t *corners = mesh->indices + 3 * index;
        float share = 0;
        for (int corner = 0; corner < 3; corner++) {
            share += swinging_share(work, mesh, corners[corner]);
        }
        if (share >= 3 * GARMENT_SHARE) {
            continue;
        }
        triangle *kept = &made->own.triangles[made->own.triangle_count++];
        for (int corner = 0; corner < 3; corner++) {
            if (numbers[corners[corner]] == 0) {
                made->vertices[made->own.vertex_count] = corners[corner];
                numbers[corners[corner]] = ++made->own.vertex_count;
            }
            kept->vertices[is_mirrored ? 2 - corner : corner] = numbers[corners[corner]] - 1;
        }
    }
}

static bool read_mesh(const shaper *work, const fln_mesh *mesh, mesh_soup *made)
{
    SCRATCH_ARENA(scratch, work->scratch->context);
    uint32_t *numbers = ARENA_NEW(&scratch, uint32_t, mesh->vertex_count);
    float *positions = ARENA_NEW(&scratch, float, 3 * (size_t)mesh->vertex_count);
    mesh_pose pose = mesh_pose_create(&scratch, mesh);
    made->own = soup_create(mesh->vertex_count, mesh->triangle_count, work->scratch);
    made->vertices = ARENA_NEW(work->scratch, uint32_t, mesh->vertex_count);
    if (scratch.failed || work->scratch->failed) {
        return false;
    }
    choose_triangles(work, mesh, numbers, made);
    mesh_pose_set(&pose, deforms(mesh) ? work->asset->rig->rest_matrices : work->within, NULL, 0);
    skin_vertices(scratch.context, &pose, made->vertices, made->own.vertex_count, positions, NULL);
    for (size_t vertex = 0; vertex < made->own.vertex_count; vertex++) {
        made->own.points[vertex] = load3(positions + 3 * vertex);
    }
    return true;
}

/* The meshes of one list, in its order. A failure sets `memory->failed`. */
static soup join_meshes(const shaper *work, int32_t first, int list, arena *memory)
{
    size_t vertices = 0;
    size_t triangles = 0;
    for (int32_t mesh = first; mesh != FLN_NONE; mesh = work->meshes[mesh].next[list]) {
        vertices += work->meshes[mesh].own.vertex_count;
        triangles += work->meshes[mesh].own.triangle_count;
    }
    soup all = soup_create(vertices, triangles, memory);
    for (int32_t mesh = first; !memory->failed && mesh != FLN_NONE;
         mesh = work->meshes[mesh].next[list]) {
        const soup *own = &work->meshes[mesh].own;
        memcpy(all.points + all.vertex_count, own->points, own->vertex_count * sizeof(float3));
        memcpy(all.is_boundary + all.triangle_count, own->is_boundary, own->triangle_count);
        for (uint32_t index = 0; index < own->triangle_count; index++, all.triangle_count++) {
            for (int corner = 0; corner < 3; corner++) {
                all.triangles[all.triangle_count].vertices[corner] =
                    all.vertex_count + own->triangles[index].vertices[corner];
            }
        }
        all.vertex_count += own->vertex_count;
    }
    return all;
}

static bool make_piece(shape_piece *piece, const soup *all, arena *memory)
{
    piece->vertex_count = all->vertex_count;
    piece->triangle_count = all->triangle_count;
    piece->triangles = all->triangles;
    piece->is_boundary = all->is_boundary;
    if (memory->failed || !triangle_tree_build(&piece->tree, all->triangles, all->triangle_count,
                                               all->points, memory)) {
        return false;
    }
    piece->rest = fitted_tree_create(&piece->tree, 0, memory);
    piece->rest.points = all->points;
    if (!memory->failed) {
        fitted_tree_refit(&piece->rest);
    }
    return !memory->failed;
}

/* Each object is judged alone, since a floor or a room would add to the winding number of all that
 * stands in it. */
static bool flag_boundary(const shaper *work, int32_t first)
{
    SCRATCH_ARENA(scratch, work->scratch->context);
    const soup all = join_meshes(work, first, OF_OBJECT, &scratch);
    shape_piece whole;
    if (!make_piece(&whole, &all, &scratch)) {
        return false;
    }
    winding_field field = winding_field_create(&whole.rest, &scratch);
    if (scratch.failed) {
        return false;
    }
    winding_field_refit(&field);
    const float depth = PROBE_DEPTH * length3(whole.rest.bounds->high - whole.rest.bounds->low);
    uint32_t index = 0;
    for (int32_t mesh = first; mesh != FLN_NONE; mesh = work->meshes[mesh].next[OF_OBJECT]) {
        const soup *own = &work->meshes[mesh].own;
        for (uint32_t i = 0; i < own->triangle_count; i++) {
            float3 corners[3];
            fitted_tree_corners(&whole.rest, index++, corners);
            const float3 behind =
                triangle_centre(corners) - unit3(triangle_normal(corners)) * depth;
            own->is_boundary[i] = winding_number(&field, behind) > LEAST_WINDING;
        }
    }
    return true;
}

/* `heads` has room for FLN_NONE and for each bone. An object is the rigid meshes of one bone, or
 * all that deform. */
static void link_meshes(const shaper *work, int list, int32_t *heads)
{
    for (uint32_t slot = 0; slot <= work->asset->rig->bone_count; slot++) {
        heads[slot] = FLN_NONE;
    }
    for (int32_t index = (int32_t)work->asset->mesh_count; index-- > 0;) {
        const fln_mesh *mesh = &work->asset->meshes[index];
        const int32_t owner = list == OF_PIECE ? work->movers[mesh->bone]
                              : deforms(mesh)  ? FLN_NONE
                                               : mesh->bone;
        work->meshes[index].next[list] = FLN_NONE;
        if (work->meshes[index].own.triangle_count > 0 && !(list == OF_PIECE && deforms(mesh))) {
            work->meshes[index].next[list] = heads[owner - FLN_NONE];
            heads[owner - FLN_NONE] = index;
        }
    }
}

static bool add_piece(const shaper *work, prop_shape *shape, int32_t first, arena *memory)
{
    const fln_mesh *mesh = &work->asset->meshes[first];
    const soup all = join_meshes(work, first, OF_PIECE, memory);
    shape_piece *piece = &shape->pieces[shape->piece_count++];
    piece->bone = deforms(mesh) ? FLN_NONE : work->movers[mesh->bone];
    if (deforms(mesh)) {
        piece->mesh = mesh;
        piece->vertices = ARENA_COPY(memory, work->meshes[first].vertices, all.vertex_count);
    }
    return make_piece(piece, &all, memory);
}

bool prop_shape_create(prop_shape *shape, const fln_asset *asset, const bool *swings, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const uint32_t bones = asset->rig->bone_count;
    const shaper work = {asset,
                         &scratch,
                         ARENA_NEW(&scratch, bool, bones),
                         ARENA_NEW(&scratch, int32_t, bones),
                         ARENA_NEW(&scratch, matrix, bones),
                         ARENA_NEW(&scratch, mesh_soup, asset->mesh_count)};
    bool *moves = ARENA_NEW(&scratch, bool, bones);
    int32_t *heads = ARENA_NEW(&scratch, int32_t, bones + 1);
    *shape = (prop_shape){asset, 0, ARENA_NEW(memory, shape_piece, asset->mesh_count)};
    if (scratch.failed || memory->failed) {
        return false;
    }
    flag_moving_bones(asset, moves);
    follow_bones(&work, moves, swings);
    bool made = true;
    for (uint32_t mesh = 0; made && mesh < asset->mesh_count; mesh++) {
        made = read_mesh(&work, &asset->meshes[mesh], &work.meshes[mesh]);
    }
    link_meshes(&work, OF_OBJECT, heads);
    for (uint32_t slot = 0; made && slot <= bones; slot++) {
        made = heads[slot] == FLN_NONE || flag_boundary(&work, heads[slot]);
    }
    link_meshes(&work, OF_PIECE, heads);
    for (uint32_t slot = 0; made && slot <= bones; slot++) {
        made = heads[slot] == FLN_NONE || add_piece(&work, shape, heads[slot], memory);
    }
    for (int32_t mesh = 0; made && (uint32_t)mesh < asset->mesh_count; mesh++) {
        made = !deforms(&asset->meshes[mesh]) || work.meshes[mesh].own.triangle_count == 0 ||
               add_piece(&work, shape, mesh, memory);
    }
    return made;
}
