/* Tells what a character file is. */
#pragma once

#include "model/source.h"

/* Sets the format from the source's first bytes, never from its name, and sets its folder. */
bool source_identify(source_file *source, fln_error *error);
