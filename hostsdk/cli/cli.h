/* The session that each command of `flounce` runs in. */
#pragma once

#include "cli/arguments.h"
#include "cli/file_guard.h"
#include "cli/os.h"
#include "cli/terminal.h"

#include <flounce_loader.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_QUALITY = 3 };

/* One run of one command. A function that takes it and can fail returns false or NULL, and leaves
 * the message in `error` for main to print. */
typedef struct session {
    const fln_api *api;
    const arguments *arguments;
    fln_context *context;
    terminal terminal;
    fln_progress progress; /* draws on the terminal; Ctrl-C cancels */
    fln_error error;
    int failure; /* the exit status if the command fails */
    file_guard files;
    uint32_t writes; /* the FLN_OUTPUT_ kind of its outputs; with 0 they are not guarded */
    /* In a batch, the clip files of all jobs of the same model, and then a NULL. Otherwise NULL. */
    const char *const *batch_clip_files;
} session;

typedef struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *details; /* for its --help: paragraphs and examples */
    const option *options;
    int fewest_operands;
    int most_operands;
    bool (*run)(session *run);
    uint32_t writes; /* as in a session; such a command takes FORCE_OPTION */
} command;

/* clang-format off */
#define FORCE_OPTION {"--force", NULL, "replace a file that this command did not write, or that was edited"}
/* clang-format on */

/* Ends with a NULL name. */
extern const option common_options[];

/* Makes the context that the common options ask for, runs the command and returns its exit status.
 * Warnings go to `messages`, and a failure's message is left in `error`. */
int session_run(const fln_api *api, const command *chosen, const arguments *given, FILE *messages,
                fln_error *error);

/* The same in parts. A session must not be moved, and must be closed even if it failed to open. */
bool session_open(session *run, const fln_api *api, const arguments *given, FILE *messages);
void session_close(session *run, bool done);

/* Both return false. The second makes the exit status EXIT_USAGE. */
bool session_fail(session *run, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool session_misused(session *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each leaves its result alone if the option is absent. `choices` ends with a NULL. */
bool session_number(session *run, const char *name, double minimum, double maximum, double *number);
bool session_integer(session *run, const char *name, uint32_t minimum, uint32_t maximum,
                     uint32_t *number);
bool session_choice(session *run, const char *name, const char *const *choices, uint32_t *index);

/* The value of -o, which must be there. */
const char *session_output(session *run);

/* Fails if an output of that kind may not replace `path`. Every write is checked anyway; call this
 * to fail before long work, or for a kind other than the session's. */
bool session_claim(session *run, const char *path, uint32_t kind);

/* Loads a model, allowing it the folders of --search, and prints its warnings. */
fln_asset *session_load(session *run, const char *path);
/* The same, but leaves the warnings to the caller. */
fln_asset *session_load_quietly(session *run, const char *path);

/* The recipe of --recipe, with a fitted chain added for each --chain and then each --set applied.
 * With neither a recipe nor a chain it starts from the automatic set-up of `asset`, and says so;
 * or, if that is NULL, from the empty recipe. */
fln_recipe *session_recipe(session *run, const fln_asset *asset);
bool session_has_chains(const session *run, const fln_recipe *recipe);

/* Releases `recipe`, and returns it with the JSON `value` at `pointer`. */
fln_recipe *session_edit(session *run, fln_recipe *recipe, const char *pointer, const char *value);
/* The same for a bone's name, which is always a string, even if it would parse as JSON. */
fln_recipe *session_edit_bone(session *run, fln_recipe *recipe, const char *pointer,
                              const char *bone);

/* The automatic recipe, with FLN_SETUP_ `flags` and each --chain. Prints its choices and why. */
fln_recipe *session_set_up(session *run, const fln_asset *asset, uint32_t flags);
/* Releases `recipe`, which may be NULL, and returns it with each --set applied. */
fln_recipe *session_apply_options(session *run, fln_recipe *recipe);

/* An option that stands for a number in the recipe. A list of these ends with a NULL name. */
typedef struct number_setting {
    const char *name;
    const char *pointer;
    double minimum;
    double maximum;
} number_setting;

/* The first needs no file. The second edits `recipe`, which may be NULL, as session_edit does. */
bool session_check_numbers(session *run, const number_setting *settings);
fln_recipe *session_edit_numbers(session *run, fln_recipe *recipe, const number_setting *settings);
