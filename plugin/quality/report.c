/* The quality report as JSON. */
#include "quality/quality.h"

#include "base/json.h"

#include <math.h>
#include <stdlib.h>

enum { REPORT_VERSION = 1 };

#define CHECK_NAME(id, name) name,
static const char *const check_names[] = {CHECKS(CHECK_NAME)};
static const char *const kind_names[] = {[CLIPS_BODY] = "body",
                                         [CLIPS_GARMENT] = "garment",
                                         [CLIPS_FLOOR] = "floor",
                                         [CLIPS_PROP] = "prop"};

typedef struct ranked {
    const quality *measured;
    uint32_t place;
    float score;
} ranked;

/* The worst value over its limit: above 1, the clip fails. */
static float score_of(const quality *measured)
{
    float score = 0;
    for (int check = 0; check < CHECK_COUNT; check++) {
        const finding *worst = &measured->findings[check];
        /* A seam as lively as the rest of its loop is perfect, and must not outrank real faults. */
        const float floor = check == CHECK_SEAM_KICK && worst->limit > 1 ? 1 : 0;
        score = fmaxf(score, (worst->value - floor) / (worst->limit - floor));
    }
    return fminf(score, 1e30F);
}

static float score_with_partners(const quality *measured)
{
    float score = 0;
    for (; measured; measured = measured->next_partner) {
        score = fmaxf(score, score_of(measured));
    }
    return score;
}

static int compare_ranked(const void *first, const void *second)
{
    const ranked *a = first;
    const ranked *b = second;
    if (a->score != b->score) {
        return a->score < b->score ? 1 : -1;
    }
    return (a->place > b->place) - (a->place < b->place);
}

/* These two take the reference to `value`, and free everything if either is NULL. */
static json_t *with_member(json_t *parent, const char *key, json_t *value)
{
    if (json_object_set_new(parent, key, value) != 0) {
        json_decref(parent);
        return NULL;
    }
    return parent;
}

static json_t *with_item(json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *number(double value)
{
    return json_from_float((float)fmin(value, 1e30));
}

/* The report counts from the start of the whole clip, and the measures from the section's. */
static int first_frame(const quality *measured)
{
    return (int)round(measured->begin * measured->grid.fps);
}

static json_t *frame_at(const quality *measured, double time)
{
    return json_integer(first_frame(measured) + (json_int_t)fmin(round(time * measured->grid.fps),
                                                                 measured->grid.count - 1));
}

static json_t *with_cause(json_t *json, const quality *measured, const clipping_place *place)
{
    json = with_member(json, "with", json_string(kind_names[place->kind]));
    json = with_member(json, "too_few_bones", json_boolean(place->has_too_few_bones));
    const char *const *names =
        place->kind == CLIPS_PROP ? measured->clipping.prop_names : measured->whole->rig->names;
    return place->other == FLN_NONE
               ? json
               : with_member(json, "other_bone", json_string(names[place->other]));
}

static json_t *place_json(const quality *measured, const clipping_place *place)
{
    const int first = first_frame(measured);
    json_t *json = json_pack(
        "{s:i, s:i, s:i, s:o, s:s}", "first_frame", first + (int)place->first_frame, "last_frame",
        first + (int)place->last_frame, "frame", first + (int)place->frame, "length",
        number(place->length), "bone", measured->whole->rig->names[place->bone]);
    json = with_cause(json, measured, place);
    json = with_member(json, "centre",
                       json_pack("[o, o, o]", number(place->centre[0]), number(place->centre[1]),
                                 number(place->centre[2])));
    return with_member(json, "radius", number(place->radius));
}

static json_t *with_clipping(json_t *json, const quality *measured)
{
    const clipping_record *record = &measured->clipping;
    json_t *mean = json_object();
    json_t *places = json_array();
    for (int kind = 0; kind < CLIPPING_KINDS; kind++) {
        mean = with_member(mean, kind_names[kind], number(record->mean.of_kind[kind]));
    }
    for (uint32_t index = 0; index < record->place_count; index++) {
        places = with_item(places, place_json(measured, &record->places[index]));
    }
    if (record->worst.length > 0) {
        json = with_cause(json, measured, &record->worst);
    }
    return with_member(with_member(json, "mean", mean), "places", places);
}

static json_t *finding_json(const quality *measured, quality_check check)
{
    const finding *worst = &measured->findings[check];
    const char *const *bones = measured->whole->rig->names;
    if (!worst->applies) {
        return json_null();
    }
    json_t *json = json_pack("{s:o, s:o, s:b}", "value", number(worst->value), "limit",
                             number(worst->limit), "passed", worst->value <= worst->limit);
    if (worst->bone != FLN_NONE) {
        json = with_member(json, "frame", frame_at(measured, worst->time));
        json = with_member(json, "time", number(measured->begin + worst->time));
        json = with_member(json, "bone", json_string(bones[worst->bone]));
    }
    if (check == CHECK_CLIPPING) {
        return with_clipping(json, measured);
    }
    if (!worst->collider_name) {
        return json;
    }
    if (worst->linked_bone != FLN_NONE) {
        json = with_member(json, "linked_bone", json_string(bones[worst->linked_bone]));
    }
    json = with_member(json, "collider", json_integer(worst->collider));
    return with_member(json, "collider_name", json_string(worst->collider_name));
}

static json_t *loop_json(const quality *measured)
{
    if (measured->period == 0) {
        return json_null();
    }
    return json_pack("{s:o, s:b, s:b}", "period", number(measured->period), "closing_frame",
                     measured->has_closing_frame, "travels", measured->travels);
}

static json_t *cuts_json(const quality *measured)
{
    json_t *cuts = json_array();
    for (uint32_t cut = 0; cut < measured->cut_count; cut++) {
        const double time = measured->cuts[cut];
        cuts = with_item(cuts, json_pack("{s:o, s:o}", "frame", frame_at(measured, time), "time",
                                         number(round((measured->begin + time) * 1e3) / 1e3)));
    }
    return cuts;
}

/* Runs of frames that fail one check. */
static json_t *failures_json(const quality *measured)
{
    json_t *runs = json_array();
    const uint32_t count = measured->grid.count;
    for (int check = 0; check < CHECK_COUNT; check++) {
        for (uint32_t first = 0, end = 0; first < count; first = end + 1) {
            end = first;
            while (end < count && measured->failures[end] & 1U << check) {
                end++;
            }
            if (end > first) {
                runs =
                    with_item(runs, json_pack("{s:s, s:i, s:i}", "check", check_names[check],
                                              "first_frame", first_frame(measured) + (int)first,
                                              "last_frame", first_frame(measured) + (int)end - 1));
            }
        }
    }
    return runs;
}

static json_t *key_count(const fln_clip *clip)
{
    json_int_t count = 0;
    for (uint32_t track = 0; track < clip->track_count; track++) {
        count += clip->tracks[track].key_count;
    }
    return json_integer(count);
}

static json_t *clip_json(const ranked *entry)
{
    const quality *measured = entry->measured;
    json_t *json = json_pack("{s:s, s:i, s:b}", "name", measured->whole->name, "index",
                             (int)entry->place, "passed", entry->score <= 1);
    json = with_member(json, "score", number(entry->score));
    json = with_member(json, "begin", number(measured->begin));
    json = with_member(json, "duration", number(measured->grid.duration));
    json = with_member(json, "fps", number(measured->grid.fps));
    json = with_member(json, "frames", json_integer(measured->grid.count));
    json = with_member(json, "contact_keys", json_integer(measured->added_keys));
    json = with_member(json, "keys", key_count(measured->simulated));
    json = with_member(json, "loop", loop_json(measured));
    json = with_member(json, "cuts", cuts_json(measured));
    for (quality_check check = 0; check < CHECK_COUNT; check++) {
        json = with_member(json, check_names[check], finding_json(measured, check));
    }
    return with_member(json, "failures", failures_json(measured));
}

static json_t *with_partners(json_t *json, const ranked *entry)
{
    json_t *partners = json_array();
    for (const quality *each = entry->measured->next_partner; each; each = each->next_partner) {
        json_t *own = clip_json(&(ranked){each, entry->place, score_of(each)});
        partners =
            with_item(partners, with_member(own, "partner", json_string(each->partner_name)));
    }
    return with_member(json, "partners", partners);
}

fln_blob *quality_report(const quality *const *measured, uint32_t count, fln_error *error)
{
    fln_context *context = measured[0]->whole->base.context;
    SCRATCH_ARENA(scratch, context);
    ranked *order = ARENA_NEW(&scratch, ranked, count);
    if (!order) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t index = 0; index < count; index++) {
        order[index] = (ranked){measured[index], index, score_with_partners(measured[index])};
    }
    qsort(order, count, sizeof *order, compare_ranked);
    json_t *clips = json_array();
    for (uint32_t index = 0; index < count; index++) {
        clips = with_item(clips, with_partners(clip_json(&order[index]), &order[index]));
    }
    json_t *report =
        json_pack("{s:i, s:b}", "version", REPORT_VERSION, "passed", order[0].score <= 1);
    return json_to_blob(context, with_member(report, "clips", clips), error);
}
