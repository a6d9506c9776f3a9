/* Poses scenery. scenery_queries.c has what can then be asked of it. */
#include "geometry/scenery.h"

#include "model/transform.h"

#include <string.h>

double scenery_prop_time(const scenery_prop *prop, double time)
{
    const double duration = prop->clip ? prop->clip->duration : 0;
    const double own = time - prop->delay;
    return prop->loops && duration > 0 ? own - floor(own / duration) * duration
                                       : fmin(fmax(own, 0), duration);
}

static posed_piece create_piece(const shape_piece *shape, uint32_t prop, arena *memory)
{
    posed_piece piece = {shape, prop, shape->rest, .last_points = shape->rest.points};
    if (!shape->mesh) {
        return piece;
    }
    piece.skin = mesh_pose_create(memory, shape->mesh);
    piece.tree = fitted_tree_create(&shape->tree, shape->vertex_count, memory);
    piece.last_points = arena_reserve(memory, shape->vertex_count, sizeof(float3));
    if (!memory->failed) {
        memcpy(piece.tree.points, shape->rest.points, shape->vertex_count * sizeof(float3));
        fitted_tree_refit(&piece.tree);
    }
    return piece;
}

posed_scenery *posed_scenery_create(const scenery *set, arena *memory)
{
    size_t pieces = 0;
    for (uint32_t index = 0; index < set->count; index++) {
        pieces += set->props[index].shape->piece_count;
    }
    posed_scenery posed = {set, ARENA_NEW(memory, posed_prop, set->count), 0,
                           ARENA_NEW(memory, posed_piece, pieces)};
    size_t most_vertices = 0;
    for (uint32_t index = 0; !memory->failed && index < set->count; index++) {
        const prop_shape *shape = set->props[index].shape;
        const fln_rig *rig = shape->asset->rig;
        posed.props[index] =
            (posed_prop){NAN, ARENA_NEW(memory, fln_transform, rig->bone_count),
                         ARENA_COPY(memory, rig->rest_matrices, rig->bone_count),
                         .piece_count = shape->piece_count, posed.pieces + posed.piece_count};
        for (const shape_piece *piece = shape->pieces; piece < shape->pieces + shape->piece_count;
             piece++) {
            posed.pieces[posed.piece_count++] = create_piece(piece, index, memory);
            if (piece->mesh && piece->vertex_count > most_vertices) {
                most_vertices = piece->vertex_count;
            }
        }
    }
    posed.positions = arena_reserve(memory, most_vertices, sizeof(float[3]));
    return memory->failed ? NULL : ARENA_COPY(memory, &posed, 1);
}

static void skin_pieces(const posed_scenery *posed, const posed_prop *prop, const fln_clip *clip)
{
    for (posed_piece *piece = prop->pieces; piece < prop->pieces + prop->piece_count; piece++) {
        const shape_piece *shape = piece->shape;
        if (!shape->mesh) {
            continue;
        }
        mesh_pose_set(&piece->skin, prop->bones, clip, prop->time);
        skin_vertices(posed->set->base.context, &piece->skin, shape->vertices, shape->vertex_count,
                      posed->positions, NULL);
        for (size_t vertex = 0; vertex < shape->vertex_count; vertex++) {
            piece->tree.points[vertex] = load3(posed->positions + 3 * vertex);
        }
        fitted_tree_refit(&piece->tree);
    }
}

static void play_clip(const posed_scenery *posed, uint32_t index, double time)
{
    const scenery_prop *given = &posed->set->props[index];
    posed_prop *prop = &posed->props[index];
    const double own = scenery_prop_time(given, time);
    if (given->clip && !prop->ignores_clip && own != prop->time) {
        prop->time = own;
        clip_sample(given->clip, own, prop->pose);
        rig_matrices(given->clip->rig, prop->pose, prop->bones);
        skin_pieces(posed, prop, given->clip);
    }
}

static matrix product(matrix first, matrix second)
{
    matrix result;
    glm_mat4_mul(first.columns, second.columns, result.columns);
    return result;
}

static matrix prop_frame(const posed_scenery *posed, uint32_t index, const matrix *bones,
                         const matrix *space)
{
    const scenery_prop *given = &posed->set->props[index];
    const posed_prop *prop = &posed->props[index];
    const matrix place = prop->has_own_place ? prop->own_place : given->place;
    if (given->bone == FLN_NONE || prop->has_own_place) {
        return space ? product(*space, place) : place;
    }
    if (given->holder == FLN_NONE) {
        return product(unit_frame(posed->set->rig, bones, given->bone), place);
    }
    const posed_prop *holder = &posed->props[given->holder];
    const fln_rig *rig = posed->set->props[given->holder].shape->asset->rig;
    return product(holder->frame, product(unit_frame(rig, holder->bones, given->bone), place));
}

/* By Gershgorin's bound, which is exact for a turn with an even scale. */
static float most_stretch(const matrix *by)
{
    float most = 0;
    for (int row = 0; row < 3; row++) {
        float sum = 0;
        for (int column = 0; column < 3; column++) {
            sum += fabsf(dot3(matrix_axis(by, row), matrix_axis(by, column)));
        }
        most = sum > most ? sum : most;
    }
    return sqrtf(most);
}

static void place_piece(posed_piece *piece, matrix frame)
{
    piece->frame = frame;
    glm_mat4_inv(frame.columns, piece->inverse.columns);
    piece->most_stretch = most_stretch(&piece->inverse);
    piece->is_mirrored = glm_mat4_det(frame.columns) < 0;
    piece->bounds = floats_are_finite(piece->inverse.values, COUNT_OF(frame.values))
                        ? box_moved(&frame, *piece->tree.bounds)
                        : (bounding_box){splat4(INFINITY), splat4(-INFINITY)};
}

void posed_scenery_set(posed_scenery *posed, double time, const matrix *bones, const matrix *space)
{
    for (uint32_t index = 0; index < posed->set->count; index++) {
        posed_prop *prop = &posed->props[index];
        const fln_rig *rig = posed->set->props[index].shape->asset->rig;
        play_clip(posed, index, time);
        prop->frame = prop_frame(posed, index, bones, space);
        for (posed_piece *piece = prop->pieces; piece < prop->pieces + prop->piece_count; piece++) {
            const int32_t bone = piece->shape->bone;
            place_piece(piece, bone == FLN_NONE
                                   ? prop->frame
                                   : product(prop->frame, unit_frame(rig, prop->bones, bone)));
        }
    }
}

void posed_scenery_drive(posed_scenery *posed, uint32_t prop, const fln_transform *place,
                         const fln_transform *pose, const float *const *positions)
{
    const fln_asset *asset = posed->set->props[prop].shape->asset;
    posed_prop *driven = &posed->props[prop];
    driven->ignores_clip |= pose || positions;
    if (place) {
        driven->has_own_place = true;
        transform_to_matrix(place, driven->own_place.columns);
    }
    if (pose) {
        rig_matrices(asset->rig, pose, driven->bones);
        skin_pieces(posed, driven, NULL);
    }
    for (uint32_t index = 0; positions && index < driven->piece_count; index++) {
        posed_piece *piece = &driven->pieces[index];
        const shape_piece *shape = piece->shape;
        const float *given = shape->mesh ? positions[shape->mesh - asset->meshes] : NULL;
        for (uint32_t vertex = 0; given && vertex < shape->vertex_count; vertex++) {
            piece->tree.points[vertex] = load3(given + 3 * (size_t)shape->vertices[vertex]);
        }
        if (given) {
            fitted_tree_refit(&piece->tree);
        }
    }
}

void posed_scenery_remember(posed_scenery *posed)
{
    for (posed_piece *piece = posed->pieces; piece < posed->pieces + posed->piece_count; piece++) {
        piece->last_frame = piece->frame;
        if (piece->shape->mesh) {
            memcpy(piece->last_points, piece->tree.points,
                   piece->shape->vertex_count * sizeof(float3));
        }
    }
}

static bool is_flat(matrix frame)
{
    return glm_mat4_det(frame.columns) == 0;
}

/* No point of a rigid piece moves farther than some corner of its box. */
static float piece_travel(const posed_piece *piece)
{
    const bool is_gone = is_flat(piece->frame);
    if (is_gone || is_flat(piece->last_frame)) {
        return is_gone && is_flat(piece->last_frame) ? 0 : INFINITY;
    }
    const bool deforms = piece->shape->mesh;
    const bounding_box box = *piece->tree.bounds;
    float most = 0;
    for (uint32_t index = 0; index < (deforms ? piece->shape->vertex_count : 8); index++) {
        const mask4 is_high = {-(int32_t)(index & 1), -(int32_t)(index >> 1 & 1),
                               -(int32_t)(index >> 2 & 1)};
        const float3 now =
            deforms ? piece->tree.points[index] : select4(is_high, box.high, box.low);
        const float3 way =
            point_moved(&piece->frame, now) -
            point_moved(&piece->last_frame, deforms ? piece->last_points[index] : now);
        most = dot3(way, way) > most ? dot3(way, way) : most;
    }
    return sqrtf(most);
}

float posed_scenery_travel(const posed_scenery *posed)
{
    float most = 0;
    for (uint32_t index = 0; index < posed->piece_count; index++) {
        most = fmaxf(most, piece_travel(&posed->pieces[index]));
    }
    return most;
}
