/* One model and one file of clips, baked into one output. */
#pragma once

#include "cli/cli.h"
#include "cli/path_template.h"

#include <jansson.h>
#include <stdint.h>

typedef enum job_state {
    JOB_NOT_RUN,
    JOB_FAILED,
    JOB_BAKED,
    JOB_UNCHANGED,
    JOB_STATE_COUNT
} job_state;

typedef struct job {
    const json_t *entry; /* of the manifest */
    const char *model;
    const char *clips_from; /* NULL: the model's own clips */
    uint16_t source_root;   /* see `placeholders` */
    bool searched;          /* whether a wildcard found one of its files */
    bool below_quality;     /* whether a clip of it is past a limit */
    job_state state;
} job;

/* The commands that a job can also run for each clip. Each is a key of the manifest too. */
enum { EXTRA_COUNT = 2 };
extern const char *const job_extras[EXTRA_COUNT];
const command *job_extra_command(const char *extra);

/* The file that its clips come from. */
const char *job_source(const job *work);

/* The path under `key`, filled in; empty if there is none. `clip` may be NULL. */
path_text job_path(const job *work, const char *key, const char *clip);

/* The words that the manifest adds to an extra's command line, or NULL. */
const json_t *job_extra_options(const job *work, const char *extra);

/* Each makes a list of command-line words, or NULL if memory ran out. The first are those that
 * pick the model and make its recipe. */
json_t *job_setup_words(const job *work);
json_t *job_bake_words(const job *work);
json_t *job_extra_words(const job *work, const char *extra, const char *clip);

/* Parses such words, or NULL, as the command would. `parsed` starts zeroed and points into them;
 * free it even after a failure. */
bool job_parse_words(const command *chosen, const json_t *words, arguments *parsed,
                     fln_error *error);

/* The equivalent `flounce bake`, for a shell in the manifest's folder. Free it with g_free. */
char *job_command_line(const job *work);
