/* A small rig that a test builds, animates and steps through the public ABI, and then measures in
 * double precision with no help from the plugin. */
#pragma once

#include "support/test.h"

#include <math.h>

enum { MOST_BONES = 5400, RATE = 60 };
#define STEP (1.0 / RATE)

typedef struct vector {
    double x, y, z;
} vector;

typedef struct rotation {
    vector axis;
    double w;
} rotation;

typedef struct test_character {
    uint32_t count;
    const char *names[MOST_BONES];
    char texts[MOST_BONES][16];
    int32_t parents[MOST_BONES];
    fln_transform animated[MOST_BONES]; /* the rest pose, until the solver is made */
    fln_transform pose[MOST_BONES];
    fln_transform component;
    fln_frame frame;
    fln_context *context; /* the test's, unless it is set before the solver is made */
    fln_rig *rig;
    fln_recipe *recipe;
    fln_solver *solver;
} test_character;

/* Has only bone 0, "Body". It is freed when the test's process ends. */
test_character *character_new(void);
int32_t character_bone(test_character *doll, const char *name, int32_t parent, vector offset);
/* Adds NAME0 at `root` and then a joint after each of `bones` steps. Returns the last. */
int32_t character_chain(test_character *doll, const char *name, int32_t parent, vector root,
                        int bones, vector step);
/* Five hanging bones of 10 cm, from "A0" (bone 1) to "A5" (bone TIP). */
test_character *character_standard(void);
enum { TIP = 6 };
/* Chains "S0_0", "S1_0"... of four flaring bones, in a ring of 12 cm. */
void character_skirt(test_character *doll, int chains);

/* Makes the rig and the solver, from a recipe that is a printf format with ' for ". */
fln_status character_try(test_character *doll, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define character_dress(...) ASSERT_OK(character_try(__VA_ARGS__))

void character_step(test_character *doll, double elapsed);
void character_run(test_character *doll, int steps);
/* Sways and turns the body. */
void character_dance(test_character *doll, double time);

/* In component space. */
vector character_point(const test_character *doll, const fln_transform *pose, int32_t bone,
                       vector local);
vector character_at(const test_character *doll, int32_t bone);
/* The most that a bone's simulated rotation differs between two test characters, in degrees. */
double characters_apart(const test_character *one, const test_character *other, int32_t first,
                        int32_t last);
bool characters_are_equal(const test_character *one, const test_character *other);

vector vector_of(const float values[3]);
void set_vector(float values[3], vector value);
vector add(vector a, vector b);
vector subtract(vector a, vector b);
vector scaled(vector a, double factor);
vector mixed(vector a, vector b, double share);
vector unit(vector a);
vector cross(vector a, vector b);
double dot(vector a, vector b);
double norm(vector a);
double distance(vector a, vector b);
double degrees_between(vector a, vector b);

rotation rotation_of(const float values[4]);
void set_rotation(float values[4], vector axis, double degrees);
rotation inverse(rotation a);
rotation composed(rotation outer, rotation inner);
vector rotated(rotation turn, vector a);
double degrees_apart(rotation a, rotation b);

/* How deep a tapered line lies in a shape, by trying many points of both. */
double depth_in(const fln_collider *shape, vector start, vector end, double radius,
                double end_radius);
/* The deepest of the solver's bones and links in its recipe's colliders and the frame's. */
double character_depth(const test_character *doll);
