#include "model/dissolve.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "model/dissolve_lanes.h"
#include "model/skin.h"
#include "recipe/named_files.h"

#include <math.h>

enum { DEFAULT_NOISE_CELLS = 8 };

typedef struct field_builder {
    arena *memory;
    const fln_asset *asset;
    const fln_recipe *recipe;
    image_decoder decode;
    dissolve_field *field;
} field_builder;

static bool check_mesh_names(const field_builder *builder, fln_error *error)
{
    const effect_settings *settings = builder->field->settings;
    for (uint32_t i = 0; i < settings->meshes.count; i++) {
        suggestion nearest = {.wanted = settings->meshes.items[i]};
        bool found = false;
        for (uint32_t mesh = 0; mesh < builder->asset->mesh_count; mesh++) {
            found |= text_matches(nearest.wanted, builder->asset->meshes[mesh].name);
            suggestion_offer(&nearest, builder->asset->meshes[mesh].name);
        }
        if (!found) {
            return recipe_fail(builder->recipe, &settings->place, "meshes", error,
                               "no mesh \"%s\" in %s%s", nearest.wanted, builder->asset->rig->name,
                               suggestion_hint(&nearest));
        }
    }
    return true;
}

static bool find_bind_positions(const field_builder *builder, fln_error *error)
{
    const fln_asset *asset = builder->asset;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[i];
        if (!effect_chooses(&builder->field->settings->meshes, mesh->name)) {
            continue;
        }
        SCRATCH_ARENA(scratch, asset->base.context);
        mesh_pose pose = mesh_pose_create(&scratch, mesh);
        float *positions = ARENA_NEW(builder->memory, float, 3 * (size_t)mesh->vertex_count);
        if (scratch.failed || !positions) {
            return fail_memory(error);
        }
        mesh_pose_set(&pose, asset->rig->rest_matrices, NULL, 0);
        skin_mesh(asset->base.context, &pose, positions, NULL);
        builder->field->bind_positions[i] = positions;
    }
    return true;
}

typedef struct value_range {
    float low, high;
} value_range;

/* The least and greatest value that a sweep or a sphere has at any vertex, before clamping. */
static value_range measure(const field_builder *builder, const field_layer *layer)
{
    value_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < builder->asset->mesh_count; i++) {
        const fln_mesh *mesh = &builder->asset->meshes[i];
        const float *positions = builder->field->bind_positions[i];
        for (size_t vertex = 0; positions && vertex < mesh->vertex_count; vertex++) {
            const float *uv = mesh->uvs ? &mesh->uvs[2 * vertex] : (const float[2]){0, 0};
            const float value =
                field_layer_value(layer, v3_splat(&positions[3 * vertex]), uv[0], uv[1]);
            range = (value_range){vmin(value, range.low), vmax(value, range.high)};
        }
    }
    return range.low <= range.high ? range : (value_range){0, 0};
}

static value_range measure_axis(const field_builder *builder, bool from_uv, int axis)
{
    field_layer probe = {.type = FIELD_SWEEP, .from_uv = from_uv};
    probe.axis[axis] = 1;
    return measure(builder, &probe);
}

static float inverse_or_zero(float span)
{
    return span > 1e-20F ? 1 / span : 0;
}

static void fit_noise(const field_builder *builder, const field_settings *settings,
                      field_layer *layer)
{
    layer->octaves = settings->octaves;
    layer->seed = hash_seed(settings->seed, 0);
    layer->scale = settings->scale;
    if (isnan(settings->scale)) {
        float longest = 0;
        for (int axis = 0; axis < 3; axis++) {
            const value_range side = measure_axis(builder, layer->from_uv, axis);
            longest = vmax(side.high - side.low, longest);
        }
        layer->scale = DEFAULT_NOISE_CELLS * inverse_or_zero(longest);
    }
}

static bool fit_sweep(const field_builder *builder, const field_settings *settings,
                      field_layer *layer, fln_error *error)
{
    const vvec3 direction = v3_normalize(v3_splat(settings->direction));
    if (v3_length(direction) < 0.5F) {
        return recipe_fail(builder->recipe, &settings->place, "direction", error,
                           "a sweep needs a direction, such as [0, 1, 0]");
    }
    v3_store(layer->axis, 1, direction);
    const value_range along = measure(builder, layer);
    v3_store(layer->origin, 1, v3_scale(direction, along.low));
    v3_store(layer->axis, 1, v3_scale(direction, inverse_or_zero(along.high - along.low)));
    return true;
}

static void fit_sphere(const field_builder *builder, const field_settings *settings,
                       field_layer *layer)
{
    for (int axis = 0; axis < 3; axis++) {
        const value_range side = measure_axis(builder, layer->from_uv, axis);
        const float given = settings->center[axis];
        layer->origin[axis] = isnan(given) ? (side.low + side.high) / 2 : given;
    }
    layer->scale = 1;
    layer->scale =
        inverse_or_zero(isnan(settings->radius) ? measure(builder, layer).high : settings->radius);
}

static bool load_texture(const field_builder *builder, const field_settings *settings,
                         field_layer *layer, fln_error *error)
{
    if (!settings->file) {
        return recipe_fail(builder->recipe, &settings->place, "file", error,
                           "a texture field needs the name of a PNG or JPEG file");
    }
    SCRATCH_ARENA(scratch, builder->memory->context);
    const char *path = recipe_file_path(&scratch, builder->recipe, settings->file);
    if (!path) {
        return fail_memory(error);
    }
    char *bytes = NULL;
    size_t size = 0;
    const bool loaded = file_read(&scratch, path, LIMIT_TEXTURE_FILE_BYTES, &bytes, &size, error) &&
                        (builder->decode(builder->memory, bytes, size, &layer->texture, error) ||
                         fail_within(error, path));
    return loaded || recipe_blame(builder->recipe, &settings->place, "file", error);
}

static bool check_uvs(const field_builder *builder, const field_settings *settings,
                      fln_error *error)
{
    for (uint32_t i = 0; i < builder->asset->mesh_count; i++) {
        if (builder->field->bind_positions[i] && builder->asset->meshes[i].uvs) {
            return true;
        }
    }
    return recipe_fail(builder->recipe, &settings->place, NULL, error,
                       "this field needs UVs, and the meshes of %s have none; use noise, a sweep "
                       "or a sphere by position",
                       builder->asset->rig->name);
}

static bool fit_layer(const field_builder *builder, const field_settings *settings,
                      field_layer *layer, fln_error *error)
{
    layer->type = settings->type;
    layer->from_uv = settings->type == FIELD_TEXTURE || settings->coordinates == FIELD_FROM_UV;
    if (layer->from_uv && !check_uvs(builder, settings, error)) {
        return false;
    }
    switch (layer->type) {
    case FIELD_SWEEP:
        return fit_sweep(builder, settings, layer, error);
    case FIELD_TEXTURE:
        return load_texture(builder, settings, layer, error);
    case FIELD_SPHERE:
        fit_sphere(builder, settings, layer);
        return true;
    default:
        fit_noise(builder, settings, layer);
        return true;
    }
}

static bool fit_layers(const field_builder *builder, fln_error *error)
{
    dissolve_field *field = builder->field;
    const field_settings *root = &field->settings->field;
    const bool blend = root->type == FIELD_BLEND;
    const field_settings *layers = blend ? root->layers.items : root;
    field->layer_count = blend ? root->layers.count : 1;
    if (field->layer_count == 0) {
        return recipe_fail(builder->recipe, &root->place, "layers", error,
                           "a blend needs layers, such as [{\"type\": \"sweep\", \"weight\": 4}, "
                           "{\"type\": \"noise\"}]");
    }
    field->layers = ARENA_NEW(builder->memory, field_layer, field->layer_count);
    if (!field->layers) {
        return fail_memory(error);
    }
    float total = 0;
    for (uint32_t i = 0; i < field->layer_count; i++) {
        total += layers[i].weight;
    }
    for (uint32_t i = 0; i < field->layer_count; i++) {
        const float share = blend ? layers[i].weight / total : 1;
        const bool inverted = layers[i].invert != (blend && root->invert);
        field->layers[i].weight = inverted ? -share : share;
        field->bias += inverted ? share : 0;
        if (!fit_layer(builder, &layers[i], &field->layers[i], error)) {
            return false;
        }
    }
    return true;
}

/* A reversed dissolve waits one life for its first particles to arrive, and builds the surface
 * whichever way its keys run. */
static curve progress_played(arena *memory, const effect_settings *settings)
{
    const curve given = settings->progress;
    if (!settings->reverse) {
        return given;
    }
    const curve_point last = given.points[given.count - 1];
    const bool rises = last.y > given.points[0].y;
    curve_point *points = ARENA_NEW(memory, curve_point, given.count);
    for (uint32_t i = 0; points && i < given.count; i++) {
        const curve_point key = given.points[rises ? given.count - 1 - i : i];
        points[i] = (curve_point){(float)settings->life + (rises ? last.x - key.x : key.x), key.y};
    }
    return (curve){given.count, points};
}

dissolve_field *dissolve_field_create(arena *memory, const fln_asset *asset,
                                      const fln_recipe *recipe, const effect_settings *settings,
                                      image_decoder decode, fln_error *error)
{
    if (!asset || asset->mesh_count == 0) {
        recipe_fail(recipe, &settings->place, "type", error,
                    "a dissolve needs a model with a mesh; give one, or use \"spheres\"");
        return NULL;
    }
    dissolve_field *field = ARENA_NEW(memory, dissolve_field, 1);
    const float **bind_positions = ARENA_NEW(memory, const float *, asset->mesh_count);
    const curve progress = progress_played(memory, settings);
    if (memory->failed) {
        fail_memory(error);
        return NULL;
    }
    *field = (dissolve_field){
        .settings = settings, .progress = progress, .bind_positions = bind_positions};
    const field_builder builder = {memory, asset, recipe, decode, field};
    const bool built = check_mesh_names(&builder, error) && find_bind_positions(&builder, error) &&
                       fit_layers(&builder, error);
    return built ? field : NULL;
}

float dissolve_progress(const dissolve_field *field, double time)
{
    return curve_at(&field->progress, (float)(time - field->settings->start));
}

float dissolve_value(const dissolve_field *field, const float bind_position[3], const float uv[2])
{
    return vdissolve_value(field, v3_splat(bind_position), uv[0], uv[1]);
}

float dissolve_edge_rate(const dissolve_field *field, float value, float progress)
{
    return vdissolve_edge_rate(field, value, progress);
}

void dissolve_vertex_values(const dissolve_field *field, const fln_asset *asset, uint32_t mesh,
                            float *values, size_t stride)
{
    const float *positions = field->bind_positions[mesh];
    const float *uvs = asset->meshes[mesh].uvs;
    for (size_t i = 0; i < asset->meshes[mesh].vertex_count; i++) {
        const float *uv = uvs ? &uvs[2 * i] : (const float[2]){0, 0};
        values[i * stride] = positions ? dissolve_value(field, &positions[3 * i], uv) : 1;
    }
}
