/* What the options of `flounce preview` ask for. */
#pragma once

#include "cli/preview/output.h"

typedef struct preview_request {
    uint32_t width;
    uint32_t height;
    uint32_t flags; /* FLN_SHOT_ bits */
    double time;    /* negative if it is not given */
    double seconds; /* 0 if it is not given */
} preview_request;

/* Checks every option, which needs no file. */
bool request_read(session *run, const frame_output *output, preview_request *request);

/* As baking_recipe, with the camera's options applied too. */
fln_recipe *request_recipe(session *run, const fln_asset *asset);
