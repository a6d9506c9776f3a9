/* An editor for each test, driven as the window drives it. */
#pragma once

#include "support/test.h"
#include "viewer/state/commands.h"
#include "viewer/state/pointer.h"
#include "viewer/state/task.h"
#include "viewer/state/update.h"

/* Opens what the words of a command line name, pauses on the first frame and waits for the bake.
 * `editing_close` must follow. */
editor *editing_open(const char *const *words);
/* The demo character; with the recipe of this folder if `recipe` is NULL. Either is saved as the
 * scratch file "recipe.json". */
editor *editing_open_dancer(const char *recipe);
/* A rig with no mesh or clip, from the "nodes" of a glTF file; the first is the top. */
editor *editing_open_rig(const char *nodes, const char *recipe);
void editing_close(editor *state);

/* Updates until no task and no bake is running, with no time passing. */
void editing_wait(editor *state);
void editing_run(editor *state, int frames);

void editing_select_bone(editor *state, const char *name);
void editing_drag(editor *state, vec2s from, vec2s to, unsigned keys);
void editing_click(editor *state, vec2s pixel);

const char *write_scratch(const char *name, const char *text);
const char *last_notice(const editor *state);
double number_at(const editor *state, const char *pointer);

/* Compares what the recipe sets there with JSON, in which ' stands for ". NULL means nothing. */
#define ASSERT_SETTING(state, pointer, expected)                                                   \
    assert_json(value_at((state)->document.given, pointer), expected)
void assert_json(const json_t *value, const char *expected);
