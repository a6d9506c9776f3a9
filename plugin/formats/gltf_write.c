#include "formats/gltf_write.h"

#include "base/context.h"
#include "formats/gltf_export.h"

#define WRITE_STAGE "write"

typedef struct clip_writer {
    gltf_builder *builder;
    const fln_asset *asset;
    gltf_targets targets;
    json_t **records; /* for each animation, its entry in asset.extras.flounce.clips, or NULL */
    const fln_progress *progress;
} clip_writer;

json_t *gltf_own_extras(gltf_builder *builder)
{
    json_t *about = gltf_member(builder, builder->root, "asset");
    json_t *extras = json_object_get(about, "extras");
    if (extras && !json_is_object(extras)) {
        gltf_set(builder, about, "extras", json_pack("{s:O}", "original", extras));
    }
    return gltf_member(builder, gltf_member(builder, about, "extras"), "flounce");
}

static void find_earlier_records(const clip_writer *writer)
{
    json_t *own = gltf_own_extras(writer->builder);
    const json_t *records = json_object_get(own, "clips");
    gltf_set(writer->builder, own, "version", json_string(FLOUNCE_VERSION));
    for (size_t i = 0; i < json_array_size(records); i++) {
        const uint32_t animation = (uint32_t)gltf_link(json_array_get(records, i), "animation");
        if (animation < writer->asset->clip_count) {
            writer->records[animation] = json_array_get(records, i);
        }
    }
}

/* The set of the names that a record already lists. */
static json_t *listed_bones(gltf_builder *builder, const json_t *record)
{
    const json_t *bones = json_object_get(record, "bones");
    json_t *listed = json_object();
    for (size_t i = 0; i < json_array_size(bones); i++) {
        const char *name = json_string_value(json_array_get(bones, i));
        gltf_set(builder, listed, name ? name : "", json_null());
    }
    return listed;
}

static void record_bake(const clip_writer *writer, int32_t animation, const baked_clip *baked)
{
    gltf_builder *builder = writer->builder;
    const fln_clip *simulated = baked->simulated;
    const bool is_known =
        (uint32_t)animation < writer->asset->clip_count && writer->records[animation];
    json_t *record = is_known ? json_incref(writer->records[animation])
                              : json_pack("{s:i,s:s,s:[]}", "animation", animation, "name",
                                          baked->whole->name, "bones");
    json_t *listed = listed_bones(builder, record);
    for (uint32_t i = 0; i < simulated->track_count; i++) {
        const char *name = simulated->rig->names[simulated->tracks[i].bone];
        if (!json_object_get(listed, name)) {
            gltf_set(builder, listed, name, json_null());
            gltf_append(builder, record, "bones", json_string(name));
        }
    }
    if (!is_known) {
        gltf_append(builder, gltf_own_extras(builder), "clips", json_incref(record));
    }
    json_decref(listed);
    json_decref(record);
}

static bool replaces_own_clip(const fln_asset *asset, const fln_clip *clip)
{
    return asset->source && clip->origin == asset->source &&
           (uint32_t)clip->origin_index < asset->clip_count;
}

/* `baked` is NULL for one of the asset's own clips that stays as it is. */
static void write_clip(const clip_writer *writer, uint32_t slot, const baked_clip *baked)
{
    gltf_builder *builder = writer->builder;
    int32_t animation = (int32_t)slot;
    if (!builder->base || slot >= writer->asset->clip_count) {
        animation = gltf_add_clip(builder, &writer->targets,
                                  baked ? baked->whole : writer->asset->clips[slot]);
    } else if (baked) {
        gltf_patch_clip(builder, &writer->targets, animation, writer->asset->clips[slot]->start,
                        baked->simulated);
    }
    if (baked) {
        record_bake(writer, animation, baked);
    }
}

/* Which of the asset's clips a bake stands for; their count for none. A host's clips have no
 * origin, but an overlay shares the very name of its base. */
static uint32_t slot_of(const fln_asset *asset, const fln_clip *clip)
{
    if (replaces_own_clip(asset, clip)) {
        return (uint32_t)clip->origin_index;
    }
    uint32_t slot = asset->source ? asset->clip_count : 0;
    while (slot < asset->clip_count && asset->clips[slot]->name != clip->name) {
        slot++;
    }
    return slot;
}

static bool write_clips(clip_writer *writer, arena *memory, const baked_clip *clips, uint32_t count,
                        fln_error *error)
{
    const fln_asset *asset = writer->asset;
    const baked_clip **slots =
        ARENA_NEW(memory, const baked_clip *, (size_t)asset->clip_count + count);
    writer->records = ARENA_NEW(memory, json_t *, asset->clip_count);
    if (memory->failed) {
        return fail_memory(error);
    }
    uint32_t slot_count = asset->clip_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slot_of(asset, clips[i].whole);
        slots[slot < asset->clip_count ? slot : slot_count++] = &clips[i];
    }
    if (count > 0) {
        find_earlier_records(writer);
    }
    for (uint32_t slot = 0; slot < slot_count && !writer->builder->failed; slot++) {
        if (!progress_report(writer->progress, WRITE_STAGE, (double)slot / slot_count, error)) {
            return false;
        }
        write_clip(writer, slot, slots[slot]);
    }
    return !writer->builder->failed || fail_memory(error);
}

static bool reopen_source(clip_writer *writer, gltf_document *document, fln_error *error)
{
    const source_file *source = writer->asset->source;
    writer->targets = (gltf_targets){source->bone_nodes, source->bone_nodes};
    return (gltf_reopen(document, source, error) &&
            gltf_builder_extend(writer->builder, document, error)) ||
           fail_within(error, source->path);
}

bool gltf_build_asset(gltf_builder *builder, gltf_document *document, const fln_asset *asset,
                      const baked_clip *clips, uint32_t count, const fln_progress *progress,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    clip_writer writer = {.builder = builder, .asset = asset, .progress = progress};
    bool started = false;
    if (source_is_gltf(asset->source)) {
        started = reopen_source(&writer, document, error);
    } else {
        gltf_builder_start(builder, asset->base.context);
        started = gltf_export_asset(builder, asset, &scratch, &writer.targets, error);
    }
    return started && write_clips(&writer, &scratch, clips, count, error);
}

bool gltf_write_asset(const fln_asset *asset, const baked_clip *clips, uint32_t count,
                      const char *path, const fln_progress *progress, fln_error *error)
{
    TIME_STAGE(asset->base.context, STAGE_WRITE);
    SCRATCH_GLTF(document);
    SCRATCH_GLTF_BUILDER(builder);
    return gltf_build_asset(&builder, &document, asset, clips, count, progress, error) &&
           gltf_save(&builder, path, error);
}
