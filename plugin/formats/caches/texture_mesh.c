/* The mesh of animation textures; declared in texture_runs.h. */
#include "formats/caches/shapes.h"
#include "formats/caches/texture_runs.h"

/* Few enough for 16-bit indices. */
enum { BATCH_VERTICES = 49152 };

static void fill_address(const void *slots, uint32_t copy, uint32_t corner, void *value)
{
    (void)corner;
    const uint32_t slot = ((const uint32_t *)slots)[copy];
    const uint32_t row = slot / RUN_TABLE_SIDE;
    ((float *)value)[0] = ((float)(slot % RUN_TABLE_SIDE) + 0.5F) / RUN_TABLE_SIDE;
    ((float *)value)[1] = ((float)row + 0.5F) / RUN_TABLE_SIDE;
}

static void start_batch(shape_batch *batch, const piece_shape *shape, int32_t material)
{
    json_decref(batch->primitive);
    shapes_start(batch, 1, NULL, material);
    if (shape->picture.pixels) {
        shapes_repeat_attribute(batch, "TEXCOORD_1", shape->mesh.uvs, 2);
    }
    if (shape->mesh.colors) {
        shapes_repeat_attribute(batch, "COLOR_0", shape->mesh.colors, 4);
    }
}

static void add_mesh(gltf_builder *builder, const effect_summary *effect, const piece_shape *shape,
                     const uint32_t *slots, uint32_t count)
{
    static const vertex_attribute address = {"TEXCOORD_0", 2, GLTF_FLOAT, false, fill_address};
    const int32_t material = shapes_add_material(builder, effect, shape, 1);
    const uint32_t most = BATCH_VERTICES / shape->mesh.vertex_count;
    json_t *mesh = json_pack("{s:s}", "name", effect->name);
    shape_batch shared = {builder, &shape->mesh};
    for (uint32_t first = 0; first < count; first += most) {
        const uint32_t size = count - first < most ? count - first : most;
        if (size != shared.count) {
            shared.count = size;
            start_batch(&shared, shape, material);
        }
        const shape_batch batch = {builder, shared.unit, size, json_deep_copy(shared.primitive)};
        shapes_add_attribute(&batch, &address, slots + first);
        gltf_append(builder, mesh, "primitives", batch.primitive);
    }
    json_decref(shared.primitive);
    json_t *node =
        gltf_added(builder, "nodes", gltf_add_node(builder, effect->name, FLN_NONE, NULL));
    gltf_set(builder, node, "mesh", json_integer(gltf_add(builder, "meshes", mesh)));
}

bool texture_mesh_write(const cache_job *job, const texture_runs *runs, const char *path,
                        fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    uint32_t *slots = ARENA_NEW(&scratch, uint32_t, runs->count);
    if (!slots || !path) {
        return fail_memory(error);
    }
    SCRATCH_GLTF_BUILDER(builder);
    gltf_builder_start(&builder, job->context);
    for (uint32_t effect = 0, slot = 0; effect < job->effect_count; effect++) {
        uint32_t count = 0;
        for (const uint32_t end = slot + job->effects[effect].count; slot < end; slot++) {
            slots[count] = slot;
            count += runs->items[slot].length > 0;
        }
        if (count > 0) {
            add_mesh(&builder, &job->effects[effect], &job->shapes[effect], slots, count);
        }
    }
    return gltf_save(&builder, path, error);
}
