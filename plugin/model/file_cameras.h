/* The cameras in a model's file. Each rides on a bone, with that bone's +Y as up. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* What a picture keeps of the film when their shapes differ. */
typedef enum film_fit {
    FIT_HEIGHT,
    FIT_WIDTH,
    FIT_FILL,     /* the picture lies inside the film */
    FIT_OVERSCAN, /* the film lies inside the picture */
    FIT_COUNT
} film_fit;

enum {
    CAMERA_LOOKS_ALONG_X = 1, /* otherwise along -Z */
    CAMERA_ORTHOGRAPHIC = 2,
    CAMERA_SHIFTED = 4 /* its axis misses the middle of its film */
};

/* The lens is as the file has it, and may be unusable. */
typedef struct file_camera {
    int32_t bone;
    int32_t target; /* a bone that it is aimed at, or FLN_NONE */
    uint32_t flags; /* CAMERA_ bits */
    uint32_t fit;   /* a film_fit */
    float slope;    /* the tangent of half the angle from the film's bottom to its top */
    float aspect;   /* the film's width over its height; FIT_HEIGHT needs none */
} file_camera;

/* A step of a zoom. Those of one camera in one clip are in order of time. */
typedef struct lens_key {
    uint32_t camera;
    uint32_t clip; /* its origin_index */
    float time;    /* on the file's timeline */
    float slope;
} lens_key;

typedef struct file_cameras {
    uint32_t count;
    uint32_t key_count;
    file_camera *items;
    lens_key *keys;
} file_cameras;

/* Checks the bones, and replaces the arrays with copies in `memory`. */
bool file_cameras_adopt(file_cameras *cameras, uint32_t bone_count, arena *memory,
                        fln_error *error);
