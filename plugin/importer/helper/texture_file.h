/* Textures reach the plugin as PNG or JPEG files, whatever they were. */
#pragma once

#include "formats/gltf/document.h"
#include "importer/helper/job.h"

/* Leaves those two as they are, and turns TGA, BMP, GIF and PSD into PNG. False for the rest. */
bool texture_file_convert(import_job *job, gltf_bytes *file);
