#include "formats/gltf/write.h"

#include "base/context.h"
#include "formats/common/clip_names.h"
#include "formats/gltf/export.h"
#include "formats/gltf/prune.h"
#include "formats/gltf/record.h"
#include "model/bake_history.h"

#include <math.h>
#include <string.h>

#define WRITE_STAGE "write"

/* One animation of the output. */
typedef struct animation_slot {
    const fln_clip *own;     /* the asset's clip that has this place, or NULL */
    const baked_clip *baked; /* NULL if that clip stays as it is */
    bool is_added;           /* the bake is of a clip from elsewhere */
    json_t *record;
} animation_slot;

typedef struct clip_writer {
    gltf_builder *builder;
    const fln_asset *asset;
    arena *memory;
    gltf_targets targets;
    animation_slot *slots;
    uint32_t slot_count;
    const fln_progress *progress;
} clip_writer;

static const fln_clip *clip_in(const animation_slot *slot)
{
    return slot->baked ? slot->baked->whole : slot->own;
}

/* The index of the asset's clip that a bake replaces, or the clip count if none. A host's clips
 * have no origin, so they are matched by the address of their name. */
static uint32_t own_place_of(const fln_asset *asset, const fln_clip *clip)
{
    if (asset->source) {
        const bool is_own =
            clip->origin == asset->source && (uint32_t)clip->origin_index < asset->clip_count;
        return is_own ? (uint32_t)clip->origin_index : asset->clip_count;
    }
    uint32_t place = 0;
    while (place < asset->clip_count && asset->clips[place]->name != clip->name) {
        place++;
    }
    return place;
}

/* A clip from elsewhere takes the place of one that an earlier bake added under its name. */
static animation_slot *slot_to_add(clip_writer *writer, const char *name)
{
    for (animation_slot *slot = writer->slots; slot < writer->slots + writer->slot_count; slot++) {
        if (!slot->baked && slot->own->was_added && strcmp(slot->own->name, name) == 0) {
            return slot;
        }
    }
    return &writer->slots[writer->slot_count++];
}

static void fill_slots(clip_writer *writer, const baked_clip *clips, uint32_t count, bool keeps_own)
{
    const fln_asset *asset = writer->asset;
    for (; keeps_own && writer->slot_count < asset->clip_count; writer->slot_count++) {
        writer->slots[writer->slot_count].own = asset->clips[writer->slot_count];
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = own_place_of(asset, clips[i].whole);
        if (place < asset->clip_count) {
            writer->slots[keeps_own ? place : writer->slot_count++].baked = &clips[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (own_place_of(asset, clips[i].whole) == asset->clip_count) {
            animation_slot *slot = slot_to_add(writer, clips[i].whole->name);
            slot->baked = &clips[i];
            slot->is_added = true;
        }
    }
}

static bool keys_lie_on_grid(const fln_clip *clip)
{
    for (const fln_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        for (uint32_t key = 0; key < track->key_count; key++) {
            const double step = track->times[key] * clip->fps * GLTF_GRID_STEPS;
            if (fabs(step - rint(step)) > 1e-5 && track->times[key] != clip->duration) {
                return false;
            }
        }
    }
    return clip->fps > 0;
}

/* The tracks that bakes have changed. NULL if memory runs out. */
static fln_clip *baked_tracks_of(const fln_clip *clip)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    const fln_track **originals = clip_index_tracks(clip_unbaked(clip), &scratch);
    fln_clip *baked = originals ? clip_derive(clip, clip->track_count, &(fln_error){0}) : NULL;
    for (uint32_t i = 0; baked && i < clip->track_count; i++) {
        const fln_track *track = &clip->tracks[i];
        if (clip_bone_state(clip, track->bone) != BONE_NOT_BAKED &&
            !tracks_are_equal(track, originals[track_slot(track->bone, track->channel)])) {
            baked->tracks[baked->track_count++] = *track;
        }
    }
    return baked;
}

static void start_record(gltf_builder *builder, animation_slot *slot)
{
    json_decref(slot->record);
    slot->record = json_pack("{s:n,s:n,s:[]}", "animation", "name", "bones");
    builder->failed |= !slot->record;
}

/* Writes the clip as it was before any bake and patches that, as if it had been in the file. */
static void write_whole(const clip_writer *writer, int32_t animation, animation_slot *slot)
{
    gltf_builder *builder = writer->builder;
    const fln_clip *clip = clip_in(slot);
    gltf_write_clip(builder, &writer->targets, animation, clip_unbaked(clip));
    if (!slot->baked && !clip->unbaked && !clip->was_added) {
        return;
    }
    start_record(builder, slot);
    gltf_set(builder, slot->record, "fps", json_real(clip_unbaked(clip)->fps));
    if (keys_lie_on_grid(clip_unbaked(clip))) {
        gltf_set(builder, slot->record, "on_grid_until", json_real(clip->duration));
    }
    if (slot->is_added || clip->was_added) {
        gltf_set(builder, slot->record, "added", json_true());
    }
    fln_clip *baked = baked_tracks_of(clip);
    builder->failed |= !baked;
    if (baked) {
        gltf_patch_clip(builder, &writer->targets,
                        &(gltf_patch){animation, 0, clip, baked, slot->record});
    }
    object_release(baked);
}

static void write_slot(const clip_writer *writer, int32_t animation)
{
    gltf_builder *builder = writer->builder;
    animation_slot *slot = &writer->slots[animation];
    if (!builder->base || slot->is_added) {
        write_whole(writer, animation, slot);
    } else if (slot->baked) {
        if (!slot->record) {
            start_record(builder, slot);
        }
        const baked_clip *baked = slot->baked;
        gltf_set(builder, slot->record, "fps", json_real(clip_unbaked(baked->whole)->fps));
        gltf_patch_clip(builder, &writer->targets,
                        &(gltf_patch){animation, slot->own->start, baked->whole, baked->simulated,
                                      slot->record});
    }
}

static void name_and_record(const clip_writer *writer, bool is_bake)
{
    gltf_builder *builder = writer->builder;
    named_clip *named = ARENA_NEW(writer->memory, named_clip, writer->slot_count);
    for (uint32_t i = 0; named && i < writer->slot_count; i++) {
        const animation_slot *slot = &writer->slots[i];
        named[i] = (named_clip){clip_in(slot)->name, slot->is_added ? CLIP_ADDED
                                                     : slot->baked  ? CLIP_BAKED
                                                                    : CLIP_KEPT};
    }
    if (!named || !clip_names_make_unique(named, writer->slot_count, writer->memory)) {
        builder->failed = true;
        return;
    }
    json_t *records = json_array();
    builder->failed |= !records;
    for (uint32_t i = 0; i < writer->slot_count; i++) {
        json_t *record = writer->slots[i].record;
        if (named[i].name != clip_in(&writer->slots[i])->name) {
            gltf_set(builder, gltf_added(builder, "animations", (int32_t)i), "name",
                     json_string(named[i].name));
        }
        if (record) {
            gltf_set(builder, record, "animation", json_integer(i));
            gltf_set(builder, record, "name", json_string(named[i].name));
            builder->failed |= json_array_append(records, record) != 0;
        }
    }
    if (is_bake || json_array_size(records) > 0) {
        gltf_set(builder, gltf_own_extras(builder), "version", json_string(FLOUNCE_VERSION));
        gltf_set(builder, gltf_own_extras(builder), "clips", json_incref(records));
        json_object_del(gltf_own_extras(builder), "exported_by");
        if (writer->asset->source && writer->asset->source->is_from_fbx) {
            gltf_set(builder, gltf_own_extras(builder), "from_fbx", json_true());
        }
    }
    json_decref(records);
}

static bool write_slots(const clip_writer *writer, bool is_bake, fln_error *error)
{
    for (uint32_t slot = 0; slot < writer->slot_count && !writer->builder->failed; slot++) {
        if (!progress_report(writer->progress, WRITE_STAGE, (double)slot / writer->slot_count,
                             error)) {
            return false;
        }
        write_slot(writer, (int32_t)slot);
    }
    name_and_record(writer, is_bake);
    gltf_prune(writer->builder);
    return !writer->builder->failed || fail_memory(error);
}

static bool write_clips(clip_writer *writer, const baked_clip *clips, uint32_t count,
                        bool keeps_own, fln_error *error)
{
    const json_t *root = writer->builder->root;
    json_t **records = gltf_find_records(root, writer->memory);
    writer->slots =
        ARENA_NEW(writer->memory, animation_slot, (size_t)writer->asset->clip_count + count);
    if (writer->memory->failed) {
        return fail_memory(error);
    }
    fill_slots(writer, clips, count, keeps_own);
    for (size_t i = 0;
         i < writer->slot_count && i < json_array_size(json_object_get(root, "animations")); i++) {
        writer->slots[i].record = json_incref(records[i]);
    }
    const bool written = write_slots(writer, count > 0, error);
    for (uint32_t i = 0; i < writer->slot_count; i++) {
        json_decref(writer->slots[i].record);
    }
    return written;
}

static bool reopen_source(clip_writer *writer, gltf_document *document, fln_error *error)
{
    const source_file *source = writer->asset->source;
    writer->targets = (gltf_targets){source->bone_nodes, source->bone_nodes};
    if (!gltf_open(document, source, error)) {
        return fail_within(error, source->path);
    }
    gltf_builder_extend(writer->builder, document);
    return true;
}

bool gltf_build_asset(gltf_builder *builder, gltf_document *document, const fln_asset *asset,
                      const baked_clip *clips, uint32_t count, const fln_progress *progress,
                      fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    clip_writer writer = {builder, asset, &scratch, .progress = progress};
    bool started = false;
    if (source_is_gltf(asset->source)) {
        started = reopen_source(&writer, document, error);
    } else {
        gltf_builder_start(builder, asset->base.context);
        started = gltf_export_asset(builder, asset, &scratch, &writer.targets, error);
    }
    return started && write_clips(&writer, clips, count, true, error);
}

bool gltf_build_animation(gltf_builder *builder, const fln_asset *asset, const baked_clip *clips,
                          uint32_t count, const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    clip_writer writer = {builder, asset, &scratch, .progress = progress};
    gltf_builder_start(builder, asset->base.context);
    return gltf_export_skeleton(builder, asset, &scratch, &writer.targets, error) &&
           write_clips(&writer, clips, count, false, error);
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
