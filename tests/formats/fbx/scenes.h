/* Small ASCII FBX files for the tests, in metres at 24 fps unless their settings say otherwise. */
#pragma once

#include "base/buffer.h"
#include "model/asset.h"
#include "support/test.h"

#define P(name, values) "P: \"" name "\", \"\", \"\", \"A\"," values "\n"
#define ROTATION_ACTIVE P("RotationActive", "1")

enum { CONSTANT = 0x2, CONSTANT_NEXT = 0x102, LINEAR = 0x4, CUBIC = 0x408 };

typedef struct test_scene {
    const char *settings; /* these come before the defaults, and so win */
    buffer objects;
    buffer links;
    int last_id;
} test_scene;

/* Keys with one set of attributes. */
typedef struct test_curve {
    int count;
    double times[4];
    double values[4];
    int flags;         /* 0: LINEAR */
    float slopes[2];   /* out of a key, and into the next */
    double weights[2]; /* likewise; 0: a third */
    const char *records;
} test_curve;

test_scene scene_start(const char *settings);
/* Each returns the object's id. The parent 0 is the scene's root, and -1 is none. */
int scene_object(test_scene *scene, const char *class_name, const char *name, const char *subclass,
                 int parent, const char *records);
int scene_model(test_scene *scene, const char *name, int parent, const char *properties);
int scene_take(test_scene *scene, const char *name, double start, double stop);
int scene_layer(test_scene *scene, int take, const char *properties);
/* A triangle with its corners on the three axes, at 1. */
int scene_triangle(test_scene *scene, int model);
void scene_link(test_scene *scene, int child, int parent, const char *property);

/* Connects a curve node to the property, and returns its id. */
int scene_driver(test_scene *scene, int layer, int target, const char *property);
void scene_curve(test_scene *scene, int driver, const char *component, test_curve curve);
/* A straight line on each axis, from time 0 to 1. */
int scene_ramp(test_scene *scene, int layer, int model, const char *property, const double from[3],
               const double to[3]);

/* These end the scene. The file is in the test's folder. */
const char *scene_save(test_scene *scene, const char *name);
fln_asset *scene_load(test_scene *scene);

fln_asset *load_file(const char *path);
/* The bytes of a file; they are followed by a zero. */
const char *file_bytes(arena *memory, const char *path, size_t *size);
/* In component space. A NULL clip is the rest pose. */
matrix posed_matrix(const fln_asset *asset, const fln_clip *clip, double time, const char *bone);
/* The greatest difference between the elements of two matrices. */
double matrix_difference(const matrix *a, const matrix *b);
/* All the meshes' vertices, 3 floats each. */
void posed_vertices(const fln_asset *asset, const fln_clip *clip, double time, buffer *vertices);

#define ASSERT_NEAR(vector, x, y, z)                                                               \
    do {                                                                                           \
        ck_assert_double_eq_tol((vector)[0], x, 2e-5);                                             \
        ck_assert_double_eq_tol((vector)[1], y, 2e-5);                                             \
        ck_assert_double_eq_tol((vector)[2], z, 2e-5);                                             \
    } while (0)
