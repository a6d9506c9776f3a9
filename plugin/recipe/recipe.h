/* The `recipe` room reads, checks and saves recipes. Each setting is a row in a *_keys.c file: see
 * parameter.h. A recipe holds its JSON as written, and the settings decoded from it. */
#pragma once

#include "base/object.h"
#include "recipe/bake_keys.h"
#include "recipe/chain_keys.h"
#include "recipe/collider_keys.h"
#include "recipe/effect_keys.h"
#include "recipe/link_keys.h"
#include "recipe/preview_keys.h"
#include "recipe/prop_keys.h"
#include "recipe/simulation_keys.h"
#include "recipe/wind_keys.h"

typedef struct clip_override {
    recipe_place place;
    const char *name;
    const struct json_t *set;
} clip_override;

typedef struct recipe_settings {
    recipe_place place;
    const char *schema;
    uint32_t version;
    const char *checksum;
    double frame_rate;
    LIST_OF(chain_settings) chains;
    LIST_OF(link_settings) links;
    LIST_OF(collider_settings) colliders;
    LIST_OF(prop_settings) props;
    LIST_OF(prop_settings) partners;
    simulation_settings simulation;
    wind_settings wind;
    LIST_OF(effect_settings) effects;
    bake_settings bake;
    quality_settings quality;
    preview_settings preview;
    LIST_OF(clip_override) clips;
} recipe_settings;

enum { RECIPE_VERSION = 1, USUAL_FRAME_RATE = 30 };

/* What turns a time such as "20f" into seconds from the start of a clip. */
typedef struct frame_clock {
    double rate;
    double start;    /* of the clip, in its file's time */
    double begin;    /* of the part that is played, in the clip */
    bool is_assumed; /* there is no clip */
} frame_clock;

extern const parameter_group recipe_group;

struct fln_recipe {
    object base;
    const char *name; /* its path, or "recipe" */
    struct json_t *json;
    struct json_t *comments; /* see comments.h */
    recipe_settings settings;
    bool uses_frames; /* itself or in an override */
};

/* Takes the reference to `json`; NULL counts as out of memory. */
fln_recipe *recipe_from_json(fln_context *context, struct json_t *json, const char *name,
                             fln_error *error);
fln_recipe *recipe_parse(fln_context *context, const char *text, size_t size, const char *name,
                         fln_error *error);
/* Does pointer_set on `json`, a copy of the recipe's; NULL for that counts as out of memory. */
bool recipe_apply_edit(const fln_recipe *recipe, struct json_t *json, const char *pointer,
                       const struct json_t *value, fln_error *error);
/* The value in force at `pointer`, as a new reference. */
struct json_t *recipe_get(const fln_recipe *recipe, const char *pointer, fln_error *error);
/* A new reference, to the recipe itself if the clip changes nothing. `clock` may be NULL. */
const fln_recipe *recipe_for_clip(const fln_recipe *recipe, const char *clip_name,
                                  const frame_clock *clock, fln_error *error);

/* "hair.json: /chains/2/root: <cause>". `key` may be NULL, or hold slashes. Returns false. */
bool recipe_fail(const fln_recipe *recipe, const recipe_place *place, const char *key,
                 fln_error *error, const char *format, ...) PRINTF_LIKE(5, 6);
/* The same, with the message that `error` already holds as the cause. */
bool recipe_blame(const fln_recipe *recipe, const recipe_place *place, const char *key,
                  fln_error *error);
