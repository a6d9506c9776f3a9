#include "effects/piece_load.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/srgb.h"
#include "formats/images/image.h"
#include "importer/load.h"
#include "model/skin.h"
#include "model/transform.h"
#include "recipe/named_files.h"

#include <float.h>
#include <string.h>

/* A mesh that is being filled. */
typedef struct piece_arrays {
    uint32_t vertex_count;
    uint32_t triangle_count;
    vec3 *positions;
    vec3 *normals;
    float (*uvs)[2];
    float (*colors)[4];
    uint32_t *indices;
} piece_arrays;

static piece_arrays arrays_for(arena *memory, size_t vertex_count, size_t triangle_count)
{
    return (piece_arrays){.positions = ARENA_NEW(memory, vec3, vertex_count),
                          .normals = ARENA_NEW(memory, vec3, vertex_count),
                          .uvs = arena_allocate(memory, vertex_count, sizeof(float[2])),
                          .colors = arena_allocate(memory, vertex_count, sizeof(float[4])),
                          .indices = ARENA_NEW(memory, uint32_t, 3 * triangle_count)};
}

static fln_mesh mesh_of(const piece_arrays *arrays)
{
    return (fln_mesh){.size = sizeof(fln_mesh),
                      .material = FLN_NONE,
                      .vertex_count = arrays->vertex_count,
                      .triangle_count = arrays->triangle_count,
                      .name = "piece",
                      .positions = (const float *)arrays->positions,
                      .normals = (const float *)arrays->normals,
                      .uvs = (const float *)arrays->uvs,
                      .colors = (const float *)arrays->colors,
                      .indices = arrays->indices};
}

/* Seen from +Y, the top of a picture is toward -Z. */
static bool make_rectangle(arena *memory, float width, float length, piece_shape *piece,
                           fln_error *error)
{
    static const float uvs[4][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    piece_arrays arrays = arrays_for(memory, 4, 2);
    if (memory->failed) {
        return fail_memory(error);
    }
    arrays.vertex_count = 4;
    arrays.triangle_count = 2;
    arrays.colors = NULL;
    memcpy(arrays.uvs, uvs, sizeof uvs);
    memcpy(arrays.indices, indices, sizeof indices);
    for (int corner = 0; corner < 4; corner++) {
        arrays.positions[corner][0] = (uvs[corner][0] - 0.5F) * width;
        arrays.positions[corner][2] = (uvs[corner][1] - 0.5F) * length;
        arrays.normals[corner][1] = 1;
    }
    piece->mesh = mesh_of(&arrays);
    return true;
}

static bool load_picture(arena *memory, const char *path, piece_shape *piece, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    char *bytes = NULL;
    size_t size = 0;
    if (!file_read(&scratch, path, LIMIT_TEXTURE_FILE_BYTES, &bytes, &size, error)) {
        return false;
    }
    if (!image_decode(memory, bytes, size, &piece->picture, error)) {
        return fail_within(error, path);
    }
    const float width = (float)piece->picture.width;
    const float height = (float)piece->picture.height;
    const float longer = glm_max(width, height);
    piece->wrap_flags = FLN_TEXTURE_CLAMP_U | FLN_TEXTURE_CLAMP_V;
    return make_rectangle(memory, width / longer, height / longer, piece, error);
}

static int32_t texture_of(const fln_asset *model, const fln_mesh *mesh)
{
    return mesh->uvs && mesh->material != FLN_NONE ? model->materials[mesh->material].texture
                                                   : FLN_NONE;
}

static bool decode_texture(arena *memory, const fln_texture *texture, image *picture,
                           fln_error *error)
{
    if (texture->width == 0) {
        return image_decode(memory, texture->bytes, texture->byte_count, picture, error) ||
               fail_within(error, texture->name);
    }
    *picture = (image){texture->width, texture->height,
                       ARENA_COPY(memory, texture->bytes, texture->byte_count)};
    return picture->pixels || fail_memory(error);
}

static void tint_by_texel(const image *picture, const float uv[2], float color[4])
{
    const size_t x = (size_t)((uv[0] - floorf(uv[0])) * (float)picture->width) % picture->width;
    const size_t y = (size_t)((uv[1] - floorf(uv[1])) * (float)picture->height) % picture->height;
    for (size_t channel = 0; channel < 3; channel++) {
        color[channel] *=
            linear_from_srgb(picture->pixels[4 * (y * picture->width + x) + channel] / 255.0);
    }
}

/* The material's colour goes into the vertices, and so does `texture` unless it is FLN_NONE. */
static bool add_mesh(const fln_asset *model, const fln_mesh *mesh, int32_t texture,
                     piece_arrays *arrays, fln_error *error)
{
    SCRATCH_ARENA(scratch, model->base.context);
    const uint32_t first = arrays->vertex_count;
    image picture = {0};
    if ((texture != FLN_NONE &&
         !decode_texture(&scratch, &model->textures[texture], &picture, error)) ||
        !skin_mesh_at(model->rig, mesh, NULL, 0, (float *)(arrays->positions + first),
                      (float *)(arrays->normals + first), error)) {
        return false;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float *color = arrays->colors[first + vertex];
        for (size_t channel = 0; channel < 3; channel++) {
            color[channel] =
                (mesh->colors ? mesh->colors[4 * vertex + channel] : 1) *
                (mesh->material != FLN_NONE ? model->materials[mesh->material].color[channel] : 1);
        }
        color[3] = 1;
        if (mesh->uvs) {
            memcpy(arrays->uvs[first + vertex], mesh->uvs + 2 * vertex, sizeof arrays->uvs[0]);
        }
        if (picture.pixels) {
            tint_by_texel(&picture, arrays->uvs[first + vertex], color);
        }
    }
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        arrays->indices[3 * (size_t)arrays->triangle_count + corner] =
            first + mesh->indices[corner];
    }
    arrays->vertex_count += mesh->vertex_count;
    arrays->triangle_count += mesh->triangle_count;
    return true;
}

/* A rotation that takes the thinnest side of a box to Y, and its longest to Z. */
static void axes_lying_flat(const vec3 size, vec3 axes[3])
{
    const int thinnest = size[1] <= glm_min(size[0], size[2]) ? 1 : size[2] <= size[0] ? 2 : 0;
    const int next = (thinnest + 1) % 3;
    const int other = (thinnest + 2) % 3;
    memset(axes, 0, sizeof(vec3[3]));
    axes[1][thinnest] = 1;
    axes[2][size[next] >= size[other] ? next : other] = 1;
    glm_vec3_cross(axes[1], axes[2], axes[0]);
}

static bool lay_flat(const piece_arrays *arrays, fln_error *error)
{
    vec3 least = {FLT_MAX, FLT_MAX, FLT_MAX};
    vec3 most = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t corner = 0; corner < 3 * (size_t)arrays->triangle_count; corner++) {
        glm_vec3_minv(least, arrays->positions[arrays->indices[corner]], least);
        glm_vec3_maxv(most, arrays->positions[arrays->indices[corner]], most);
    }
    vec3 size;
    vec3 center;
    vec3 axes[3];
    glm_vec3_sub(most, least, size);
    glm_vec3_center(least, most, center);
    axes_lying_flat(size, axes);
    const float length = glm_vec3_max(size);
    if (!(length > 0 && isnormal(length))) {
        return fail(error, FLN_ERROR_FORMAT, "it has no triangles of any size");
    }
    for (size_t vertex = 0; vertex < arrays->vertex_count; vertex++) {
        vec3 offset;
        vec3 normal;
        glm_vec3_sub(arrays->positions[vertex], center, offset);
        glm_vec3_copy(arrays->normals[vertex], normal);
        for (int axis = 0; axis < 3; axis++) {
            arrays->positions[vertex][axis] = glm_vec3_dot(offset, axes[axis]) / length;
            arrays->normals[vertex][axis] = glm_vec3_dot(normal, axes[axis]);
        }
    }
    return true;
}

/* A piece has one picture, so it keeps a texture only if all the meshes share it. */
static bool join_meshes(arena *memory, const fln_asset *model, piece_shape *piece, fln_error *error)
{
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    int32_t shared = model->mesh_count > 0 ? texture_of(model, model->meshes) : FLN_NONE;
    for (const fln_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        vertex_count += mesh->vertex_count;
        triangle_count += mesh->triangle_count;
        shared = texture_of(model, mesh) == shared ? shared : FLN_NONE;
    }
    if (triangle_count > LIMIT_PIECE_TRIANGLES || vertex_count > 3ULL * LIMIT_PIECE_TRIANGLES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "it has %llu triangles and %llu vertices; decimate it to at most %u triangles",
                    (unsigned long long)triangle_count, (unsigned long long)vertex_count,
                    LIMIT_PIECE_TRIANGLES);
    }
    piece_arrays arrays = arrays_for(memory, vertex_count, triangle_count);
    bool joined = !memory->failed || fail_memory(error);
    for (const fln_mesh *mesh = model->meshes; joined && mesh < model->meshes + model->mesh_count;
         mesh++) {
        joined = add_mesh(model, mesh, shared == FLN_NONE ? texture_of(model, mesh) : FLN_NONE,
                          &arrays, error);
    }
    piece->mesh = mesh_of(&arrays);
    piece->wrap_flags = shared == FLN_NONE ? 0 : model->textures[shared].flags;
    return joined && lay_flat(&arrays, error) &&
           (shared == FLN_NONE ||
            decode_texture(memory, &model->textures[shared], &piece->picture, error));
}

static bool load_mesh(arena *memory, fln_context *context, const char *path, piece_shape *piece,
                      fln_error *error)
{
    fln_asset *model = asset_load(context, path, NULL, NULL, error);
    const bool loaded =
        model && (join_meshes(memory, model, piece, error) || fail_within(error, path));
    object_release(model);
    return loaded;
}

bool piece_load(arena *memory, const fln_recipe *recipe, const effect_settings *settings,
                piece_shape *piece, fln_error *error)
{
    *piece = (piece_shape){0};
    if (!effect_has_own_piece(settings)) {
        return make_rectangle(memory, settings->aspect, 1, piece, error);
    }
    if (settings->picture && settings->mesh) {
        return recipe_fail(recipe, &settings->place, "mesh", error,
                           "a piece is either a `picture` or a `mesh`; leave one out");
    }
    SCRATCH_ARENA(scratch, memory->context);
    const char *path =
        recipe_file_path(&scratch, recipe, settings->mesh ? settings->mesh : settings->picture);
    if (!path) {
        return fail_memory(error);
    }
    const bool loaded = settings->mesh ? load_mesh(memory, recipe->base.context, path, piece, error)
                                       : load_picture(memory, path, piece, error);
    return loaded ||
           recipe_blame(recipe, &settings->place, settings->mesh ? "mesh" : "picture", error);
}

static bool measure(const fln_recipe *recipe, const effect_settings *settings, float sides[2],
                    fln_error *error)
{
    if (!effect_has_own_piece(settings) || !settings->mesh) {
        sides[0] = settings->aspect;
        return true;
    }
    SCRATCH_ARENA(scratch, recipe->base.context);
    piece_shape piece;
    if (!piece_load(&scratch, recipe, settings, &piece, error)) {
        return false;
    }
    for (size_t corner = 0; corner < 3 * (size_t)piece.mesh.triangle_count; corner++) {
        const float *place = piece.mesh.positions + 3 * (size_t)piece.mesh.indices[corner];
        sides[0] = glm_max(sides[0], 2 * place[0]);
        sides[1] = glm_max(sides[1], 2 * place[1]);
    }
    return true;
}

const float *piece_measure_all(arena *memory, const fln_recipe *recipe, fln_error *error)
{
    float *sides = ARENA_NEW(memory, float, 2 * (size_t)recipe->settings.effects.count);
    bool measured = sides || fail_memory(error);
    for (size_t index = 0; measured && index < recipe->settings.effects.count; index++) {
        measured =
            measure(recipe, &recipe->settings.effects.items[index], sides + 2 * index, error);
    }
    return measured ? sides : NULL;
}
