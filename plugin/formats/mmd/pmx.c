#include "formats/mmd/pmx.h"

#include "base/encoding.h"
#include "formats/mmd/cursor.h"
#include "model/transform.h"

#include <string.h>

/* The header's settings; all but the first two are the sizes of indices. */
enum { IS_UTF8, EXTRA_UVS, VERTEX, TEXTURE, MATERIAL, BONE, MORPH, BODY, SETTING_COUNT };

/* Sizes in bytes. Every named record starts with two texts, and has more after them. */
enum { WORD = 4, VECTOR = 3 * WORD, COLOR = 4 * WORD, LEAST_RECORD = 3 * WORD };

typedef struct reader {
    mmd_cursor *file;
    arena *memory;
    size_t settings[SETTING_COUNT];
} reader;

/* Reads a list's length and makes room for it. Without room, the list is empty. */
static void *start_list(const reader *in, size_t least_size, uint32_t *count, size_t item_size)
{
    *count = mmd_count(in->file, least_size);
    void *items = arena_allocate(in->memory, *count, item_size);
    if (!items) {
        in->file->damaged = true;
        *count = 0;
    }
    return items;
}

#define START_LIST(in, least_size, list, count)                                                    \
    ((list) = start_list(in, least_size, &(count), sizeof *(list)))

/* Only the indices of vertices are unsigned. */
static int32_t read_index(const reader *in, int setting)
{
    const size_t size = in->settings[setting];
    const uint32_t value = mmd_unsigned(in->file, size);
    const bool negative =
        size > 0 && (setting != VERTEX || size == WORD) && value >> (8 * size - 1);
    return negative ? FLN_NONE : (int32_t)value;
}

/* Editors leave numbers that are not finite in fields that MMD tolerates them in. */
static void zero_unless_finite(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = isfinite(values[i]) ? values[i] : 0;
    }
}

static void read_finite(const reader *in, float *values, size_t count)
{
    mmd_floats(in->file, values, count);
    zero_unless_finite(values, count);
}

static void read_finite_position(const reader *in, float position[3])
{
    mmd_position(in->file, position);
    zero_unless_finite(position, 3);
}

static void skip_texts(const reader *in, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        mmd_skip(in->file, mmd_count(in->file, 1));
    }
}

static const char *read_text(const reader *in)
{
    const size_t size = mmd_count(in->file, 1);
    const char *bytes = mmd_skip(in->file, size);
    if (size == 0) {
        return "";
    }
    return in->settings[IS_UTF8] ? arena_format(in->memory, "%.*s", (int)size, bytes)
                                 : text_from_utf16(in->memory, bytes, size, false).bytes;
}

/* Passes over the English name that follows. */
static const char *read_name(const reader *in)
{
    const char *name = read_text(in);
    skip_texts(in, 1);
    return name;
}

/* A mirror in Z reverses the turns about X and Y, and the moves along Z. */
static void reverse_range(float *least, float *most)
{
    const float former_least = *least;
    *least = -*most;
    *most = -former_least;
}

static void read_turn_limits(const reader *in, float least[3], float most[3])
{
    read_finite(in, least, 3);
    read_finite(in, most, 3);
    reverse_range(&least[0], &most[0]);
    reverse_range(&least[1], &most[1]);
}

/* Euler angles that turn about Z, then X, then Y. */
static void read_euler_rotation(const reader *in, float rotation[4])
{
    float angles[3];
    versor about[3];
    read_finite(in, angles, 3);
    glm_quat(about[0], -angles[0], 1, 0, 0);
    glm_quat(about[1], -angles[1], 0, 1, 0);
    glm_quat(about[2], angles[2], 0, 0, 1);
    quat_multiply(about[0], about[2], rotation);
    quat_multiply(about[1], rotation, rotation);
}

static void read_header(reader *in, pmx_model *model)
{
    mmd_skip(in->file, strlen("PMX ") + WORD);
    const uint64_t count = mmd_unsigned(in->file, 1);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const size_t value = mmd_unsigned(in->file, 1);
        in->file->damaged |= i >= VERTEX ? value != 1 && value != 2 && value != WORD : value > WORD;
        in->settings[i] = in->file->damaged ? 1 : value;
    }
    mmd_skip(in->file, count - SETTING_COUNT);
    model->name = read_name(in);
    skip_texts(in, 2);
}

/* Spherical and dual-quaternion skins are read as linear ones. */
static void read_weights(const reader *in, pmx_vertex *vertex)
{
    enum { SPHERICAL = 3 };
    static const uint8_t bone_counts[] = {1, 2, 4, 2, 4};
    const uint32_t kind = mmd_unsigned(in->file, 1);
    in->file->damaged |= kind >= COUNT_OF(bone_counts);
    const size_t count = in->file->damaged ? 1 : bone_counts[kind];
    for (size_t i = 0; i < count; i++) {
        vertex->bones[i] = read_index(in, BONE);
    }
    vertex->weights[0] = 1;
    read_finite(in, vertex->weights, count == PMX_INFLUENCES ? count : count - 1);
    if (count == 2) {
        vertex->weights[1] = 1 - vertex->weights[0];
    }
    mmd_skip(in->file, kind == SPHERICAL ? 3 * VECTOR : 0);
}

static void read_surface(const reader *in, pmx_model *model)
{
    START_LIST(in, 3 * (size_t)VECTOR, model->vertices, model->vertex_count);
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        pmx_vertex *vertex = &model->vertices[i];
        mmd_position(in->file, vertex->position);
        mmd_direction(in->file, vertex->normal);
        read_finite(in, vertex->uv, 2);
        mmd_skip(in->file, in->settings[EXTRA_UVS] * COLOR);
        read_weights(in, vertex);
        mmd_skip(in->file, WORD); /* the outline's width */
    }
    START_LIST(in, in->settings[VERTEX], model->corners, model->corner_count);
    for (uint32_t i = 0; i < model->corner_count; i++) {
        model->corners[i] = (uint32_t)read_index(in, VERTEX);
        in->file->damaged |= model->corners[i] >= model->vertex_count;
    }
}

static void read_materials(const reader *in, pmx_model *model)
{
    START_LIST(in, WORD, model->textures, model->texture_count);
    for (uint32_t i = 0; i < model->texture_count; i++) {
        model->textures[i] = read_text(in);
    }
    START_LIST(in, LEAST_RECORD, model->materials, model->material_count);
    uint32_t corners = 0;
    for (uint32_t i = 0; i < model->material_count && !in->file->damaged; i++) {
        pmx_material *material = &model->materials[i];
        material->name = read_text(in);
        material->english_name = read_text(in);
        read_finite(in, material->diffuse, 4);
        mmd_skip(in->file, VECTOR + WORD); /* the highlight */
        read_finite(in, material->ambient, 3);
        material->is_two_sided = mmd_unsigned(in->file, 1) & 1;
        mmd_skip(in->file, COLOR + WORD); /* the outline */
        material->texture = read_index(in, TEXTURE);
        mmd_skip(in->file, in->settings[TEXTURE] + 1); /* the sphere map */
        const bool has_shared_toon = mmd_unsigned(in->file, 1);
        mmd_skip(in->file, has_shared_toon ? 1 : in->settings[TEXTURE]);
        skip_texts(in, 1);
        material->first_corner = corners;
        material->corner_count = mmd_unsigned(in->file, WORD);
        in->file->damaged |= material->corner_count > model->corner_count - corners;
        corners += material->corner_count;
    }
}

static void read_ik(const reader *in, pmx_bone *bone)
{
    bone->ik_effector = read_index(in, BONE);
    bone->ik_iterations = mmd_unsigned(in->file, WORD);
    read_finite(in, &bone->ik_largest_step, 1);
    START_LIST(in, 2, bone->ik_links, bone->ik_link_count);
    for (uint32_t i = 0; i < bone->ik_link_count; i++) {
        ik_link *link = &bone->ik_links[i];
        link->bone = read_index(in, BONE);
        link->is_limited = mmd_unsigned(in->file, 1) != 0;
        if (link->is_limited) {
            read_turn_limits(in, link->least, link->most);
        }
    }
}

static void read_bone(const reader *in, pmx_bone *bone)
{
    bone->name = read_name(in);
    mmd_position(in->file, bone->position);
    bone->parent = read_index(in, BONE);
    bone->layer = (int32_t)mmd_unsigned(in->file, WORD);
    const uint32_t flags = bone->flags = mmd_unsigned(in->file, 2);
    mmd_skip(in->file, flags & PMX_BONE_POINTS_AT_BONE ? in->settings[BONE] : VECTOR);
    if (flags & (PMX_BONE_INHERITS_TURN | PMX_BONE_INHERITS_MOVE)) {
        bone->inherits_from = read_index(in, BONE);
        read_finite(in, &bone->inherited_share, 1);
    }
    mmd_skip(in->file, flags & PMX_BONE_HAS_FIXED_AXIS ? VECTOR : 0);
    mmd_skip(in->file, flags & PMX_BONE_HAS_OWN_AXES ? 2 * VECTOR : 0);
    mmd_skip(in->file, flags & PMX_BONE_HAS_OUTSIDE_PARENT ? WORD : 0);
    if (flags & PMX_BONE_HAS_IK) {
        read_ik(in, bone);
    }
}

static void read_offset(const reader *in, uint32_t kind, pmx_offset *offset)
{
    if (kind == PMX_GROUP_MORPH) {
        offset->index = read_index(in, MORPH);
        read_finite(in, &offset->weight, 1);
        return;
    }
    offset->index = read_index(in, kind == PMX_VERTEX_MORPH ? VERTEX : BONE);
    read_finite_position(in, offset->move);
    if (kind == PMX_BONE_MORPH) {
        mmd_quaternion(in->file, offset->turn);
        zero_unless_finite(offset->turn, 4);
    }
}

static size_t offset_size(const reader *in, uint32_t kind)
{
    enum { LAST_UV_MORPH = 7, MATERIAL_MORPH, FLIP_MORPH, IMPULSE_MORPH };
    const size_t *sizes = in->settings;
    switch (kind) {
    case PMX_GROUP_MORPH:
    case FLIP_MORPH:
        return sizes[MORPH] + WORD;
    case PMX_VERTEX_MORPH:
        return sizes[VERTEX] + VECTOR;
    case PMX_BONE_MORPH:
        return sizes[BONE] + VECTOR + COLOR;
    case MATERIAL_MORPH:
        return sizes[MATERIAL] + 1 + 7 * (size_t)COLOR;
    case IMPULSE_MORPH:
        return sizes[BODY] + 1 + 2 * (size_t)VECTOR;
    default:
        return kind <= LAST_UV_MORPH ? sizes[VERTEX] + COLOR : UINT32_MAX;
    }
}

static void read_morph(const reader *in, pmx_morph *morph)
{
    morph->name = read_name(in);
    mmd_skip(in->file, 1); /* its panel */
    morph->kind = mmd_unsigned(in->file, 1);
    const size_t size = offset_size(in, morph->kind);
    if (morph->kind > PMX_BONE_MORPH) {
        mmd_skip(in->file, mmd_count(in->file, size) * size);
        return;
    }
    START_LIST(in, size, morph->offsets, morph->offset_count);
    for (uint32_t i = 0; i < morph->offset_count; i++) {
        read_offset(in, morph->kind, &morph->offsets[i]);
    }
}

static void skip_panels(const reader *in)
{
    for (size_t panels = mmd_count(in->file, LEAST_RECORD); panels > 0; panels--) {
        skip_texts(in, 2);
        mmd_skip(in->file, 1);
        for (size_t items = mmd_count(in->file, 2); items > 0; items--) {
            read_index(in, mmd_unsigned(in->file, 1) ? MORPH : BONE);
        }
    }
}

static void read_body(const reader *in, rigid_body *body)
{
    body->bone = read_index(in, BONE);
    body->group = mmd_unsigned(in->file, 1) % BODY_GROUP_COUNT;
    body->meets = mmd_unsigned(in->file, 2);
    body->shape = mmd_unsigned(in->file, 1) % BODY_SHAPE_COUNT;
    read_finite_position(in, body->size);
    glm_vec3_abs(body->size, body->size);
    read_finite_position(in, body->position);
    read_euler_rotation(in, body->rotation);
    read_finite(in, &body->mass, 1);
    read_finite(in, &body->linear_damping, 1);
    read_finite(in, &body->angular_damping, 1);
    read_finite(in, &body->restitution, 1);
    read_finite(in, &body->friction, 1);
    body->motion = mmd_unsigned(in->file, 1) % BODY_MOTION_COUNT;
}

/* All kinds of joint have the fields of the usual one, a spring with six degrees of freedom. */
static void read_joint(const reader *in, body_joint *joint)
{
    skip_texts(in, 2);
    mmd_skip(in->file, 1);
    joint->bodies[0] = (uint32_t)read_index(in, BODY);
    joint->bodies[1] = (uint32_t)read_index(in, BODY);
    read_finite_position(in, joint->position);
    read_euler_rotation(in, joint->rotation);
    read_finite(in, joint->least_move, 3);
    read_finite(in, joint->most_move, 3);
    glm_vec3_scale(joint->least_move, MMD_METRES_PER_UNIT, joint->least_move);
    glm_vec3_scale(joint->most_move, MMD_METRES_PER_UNIT, joint->most_move);
    reverse_range(&joint->least_move[2], &joint->most_move[2]);
    read_turn_limits(in, joint->least_turn, joint->most_turn);
    read_finite(in, joint->move_spring, 3);
    read_finite(in, joint->turn_spring, 3);
}

static void read_physics(const reader *in, rigid_bodies *physics)
{
    START_LIST(in, LEAST_RECORD, physics->bodies, physics->body_count);
    physics->names = ARENA_NEW(in->memory, const char *, physics->body_count);
    for (uint32_t i = 0; physics->names && i < physics->body_count; i++) {
        physics->names[i] = read_name(in);
        read_body(in, &physics->bodies[i]);
    }
    uint32_t listed = 0;
    START_LIST(in, LEAST_RECORD, physics->joints, listed);
    for (uint32_t i = 0; i < listed; i++) {
        body_joint *joint = &physics->joints[physics->joint_count];
        read_joint(in, joint);
        physics->joint_count += joint->bodies[0] < physics->body_count &&
                                joint->bodies[1] < physics->body_count &&
                                joint->bodies[0] != joint->bodies[1];
    }
}

bool pmx_read(const char *bytes, size_t size, arena *memory, pmx_model *model, fln_error *error)
{
    mmd_cursor file = {bytes, bytes, bytes + size};
    reader in = {&file, memory};
    *model = (pmx_model){0};
    read_header(&in, model);
    read_surface(&in, model);
    read_materials(&in, model);
    START_LIST(&in, LEAST_RECORD, model->bones, model->bone_count);
    for (uint32_t i = 0; i < model->bone_count && !file.damaged; i++) {
        read_bone(&in, &model->bones[i]);
    }
    START_LIST(&in, LEAST_RECORD, model->morphs, model->morph_count);
    for (uint32_t i = 0; i < model->morph_count && !file.damaged; i++) {
        read_morph(&in, &model->morphs[i]);
    }
    skip_panels(&in);
    read_physics(&in, &model->physics);
    return memory->failed ? fail_memory(error) : mmd_check(&file, error);
}
