/* Turns the channels of one target into keys that are interpolated as glTF's are. */
#pragma once

#include "importer/helper/dae/target.h"

/* The times of the target's own keys from `first` to `last`, in order and each once. An end that
 * cuts through its keys is among them. */
dae_numbers dae_key_times(const dae_document *document, const dae_target *target, double first,
                          double last);

/* Appends to `tracks` a node's translation, rotation and scale, or a morph's weights. Keys are
 * added between `times` until a straight line follows the curves. `room` is the number of keys that
 * the clip may still take, and is counted down; false if it runs out. */
bool dae_add_tracks(import_job *job, const dae_target *target, dae_numbers times, int32_t bone,
                    buffer *tracks, size_t *room);
