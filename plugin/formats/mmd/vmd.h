/* Reads the bone, morph and IK keys of a VMD file. */
#pragma once

#include "model/named_motion.h"

#define VMD_SIGNATURE "Vocaloid Motion Data"

/* A file with no bone or morph key gives no channels. The result is still to be checked. */
bool vmd_read(const char *bytes, size_t size, arena *memory, named_motion *motion,
              bool *moves_camera, fln_error *error);
