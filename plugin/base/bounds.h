/* What Flounce refuses to take on. docs/limits.md lists these for users. */
#pragma once

#define LIMIT_FILE_BYTES (2047ULL << 20)
#define LIMIT_RECIPE_BYTES (16ULL << 20)
#define LIMIT_BONES 100000U
#define LIMIT_BONE_DEPTH 4096U
#define LIMIT_VERTICES 50000000U
#define LIMIT_TRIANGLES 100000000U
#define LIMIT_INFLUENCES 256U
#define LIMIT_MORPHS 4096U
#define LIMIT_CLIP_KEYS 100000000U
#define LIMIT_DURATION_SECONDS 14400.0
#define LIMIT_FPS 1000.0
