/* One libFuzzer program for all of Flounce's parsers. The plugin and the importer are linked in.
 * It runs in a folder of its own, where tests/fuzz/seeds.py has written the character. */
#pragma once

#include "base/context.h"
#include "model/asset.h"

#include <flounce_loader.h>

#include <stdio.h>
#include <stdlib.h>

/* Larger requests fail. That keeps a file which claims hours of keys or millions of vertices from
 * taking the fuzzer's time, and tries the paths for running out of memory. */
enum { LARGEST_BLOCK = 1 << 20 };

extern const fln_api api;
extern fln_context *fuzz_context;
extern fln_error fuzz_error;

/* libFuzzer keeps the input that aborts. */
#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: expected %s (%s)\n", __FILE__, __LINE__, #condition,           \
                    fuzz_error.message);                                                           \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* For calls that were given `&fuzz_error`. A refusal must give its reason as valid UTF-8. */
bool accepted(fln_status status);

/* Cancels a call that has reported so many times. Each use starts the count again. */
const fln_progress *impatient(int most_reports);

/* Loads a model as the plugin does, but in this process. NULL if it is refused. */
fln_asset *import_here(const char *bytes, size_t size);
source_file *source_of(fln_context *context, const char *bytes, size_t size);
/* One of the sound files that seeds.py has written. */
fln_asset *import_file(const char *path);
/* The small character that recipes and states are tried on. */
const fln_asset *character(void);

/* Each does what a host would do next with what a parser has accepted. */
void play_solver(fln_solver *solver, const fln_asset *asset);
void use_asset(const fln_asset *asset);
/* Returns whether `path` was written. */
bool bake_first_clip(const fln_asset *asset, const fln_recipe *recipe, const char *path);

void fuzz_blob(const char *bytes, size_t size);
void fuzz_bone_map(const char *bytes, size_t size);
void fuzz_json(const char *bytes, size_t size);
void fuzz_manifest(const char *bytes, size_t size);
void fuzz_model(const char *bytes, size_t size);
void fuzz_recipe(const char *bytes, size_t size);
void fuzz_state(const char *bytes, size_t size);
void fuzz_vrm(const char *bytes, size_t size);
