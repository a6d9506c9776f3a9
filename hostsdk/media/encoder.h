/* ffmpeg as a process that takes frames and leaves a film. Each system has a file behind this. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct encoder encoder;

/* `arguments` end with a NULL, and the name of the output is added to them. Returns 0 or an errno
 * value, which is ENOENT if there is no ffmpeg on PATH. Free `started` in either case. */
int encoder_start(const char *const *arguments, encoder **started);
/* False if ffmpeg takes no more. */
bool encoder_send(encoder *self, const void *bytes, size_t size);
/* Ends the input and waits. Whether ffmpeg succeeded. */
bool encoder_finish(encoder *self);
/* After the finish: the film, which lasts until the encoder is freed. NULL if there is none,
 * or if there is no memory for its `size`. */
const void *encoder_film(encoder *self, size_t *size);
/* After the finish: the start of what ffmpeg printed. */
void encoder_messages(encoder *self, char *text, size_t size);
/* Stops ffmpeg if it still runs. */
void encoder_free(encoder *self);
