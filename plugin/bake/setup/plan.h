/* What set-up has decided about a rig. Each stage adds to it, in the order declared below.
 * Thresholds are shares of the character's size, so that units never matter. A stage that takes
 * no error leaves a failure in `memory->failed`. */
#pragma once

#include "bake/anatomy/humanoid.h"
#include "bake/setup/draft.h"
#include "bake/setup/skin_cloud.h"
#include "jiggle/chains.h"

typedef enum swing_kind {
    SWING_ROPE,
    SWING_RIBBON,
    SWING_SKIRT,
    SWING_CAPE,
    SWING_PONYTAIL,
    SWING_HAIR,
    SWING_EAR,
    SWING_TAIL,
    SWING_FEELER,
    SWING_CHEST,
    SWING_KIND_COUNT,
    SWING_NONE = SWING_KIND_COUNT
} swing_kind;

typedef enum region {
    REGION_NONE = 0,
    REGION_HEAD = 1,
    REGION_TRUNK = 2,
    REGION_HIPS = 4,
    REGION_LEG = 8,
    REGION_ARM = 16,
    REGION_FLOOR = 32
} region;

typedef struct swing_traits {
    const char *name;
    word_set word;
    const char *preset;
    const char *long_preset;
    unsigned meets; /* regions */
    bool is_sheet;
} swing_traits;

extern const swing_traits traits_of[SWING_KIND_COUNT];

typedef struct planned_bone {
    bool is_body;    /* it is trunk, head or limb, or carries one */
    bool is_extra;   /* a helper or a bone with no length, which never swings */
    word_set swing;  /* its own swing words, or those of the bone that it hangs from */
    region region;   /* of the nearest body part at or above it */
    int32_t part;    /* that part's bone, or FLN_NONE */
    int32_t heir;    /* the child with the longest way to go; FLN_NONE at an end */
    float reach;     /* the length of that way */
    uint32_t joints; /* on that way, itself included */
    bool forks;      /* somewhere at or below it */
    int32_t chain;   /* or FLN_NONE */
} planned_bone;

enum { MOST_COLLIDERS = 64 };

typedef struct planned_chain {
    int32_t root;
    swing_kind kind;
    bool by_name;
    float length; /* with the tip */
    float tip_length;
    vec3 tip_direction; /* in the last bone's space; zero: straight on */
    vec3 end;           /* in component space */
    float radius;
    uint64_t colliders; /* a bit for each that it meets */
} planned_chain;

typedef struct planned_link {
    uint32_t count;
    const uint32_t *chains;
    bool ring;
    bool collides;
} planned_link;

/* At rest, in component space. The floor has no bone, and its height is that of its ends. */
typedef struct planned_collider {
    const char *name;
    int32_t bone;
    region region;
    vec3 ends[2];
    float radii[2];
    bool from_skin;
} planned_collider;

typedef struct setup_plan {
    const fln_rig *rig;
    arena *memory;
    rig_survey survey;
    found_humanoid human;
    skin_cloud skin;
    float size;
    float lowest; /* the height of the character's lowest point */
    int32_t head; /* or FLN_NONE */
    planned_bone *bones;
    uint32_t chain_count;
    planned_chain *chains;
    uint32_t link_count;
    planned_link *links;
    uint32_t collider_count;
    planned_collider colliders[MOST_COLLIDERS];
} setup_plan;

bool plan_bones(setup_plan *plan, fln_error *error);
bool plan_chains(setup_plan *plan, fln_error *error);
void plan_links(setup_plan *plan);
void plan_colliders(setup_plan *plan);
/* Chooses what each chain meets, and makes room until nothing starts inside anything. */
void plan_contacts(setup_plan *plan, const chain_set *bound);

void plan_write(const setup_plan *plan, draft *recipe);
void plan_explain(const setup_plan *plan, buffer *text);

/* The parts of plan_chains. The first is for a branch whose name does not say what it is. */
swing_kind swing_from_shape(const setup_plan *plan, int32_t root);
/* Fills in the lengths and the radius. False if there is too little to swing. */
bool chain_measure(const setup_plan *plan, planned_chain *chain);

const char *chain_preset(const setup_plan *plan, const planned_chain *chain);
/* What a preset's gravity is multiplied by, so that a file in the wrong units moves as it should.
 */
float gravity_scale(const setup_plan *plan);
/* The share of a chain's radius that it has at a length rate. */
extern const curve radius_curve;

/* The end of the longest way from a bone. */
int32_t last_bone(const setup_plan *plan, int32_t bone);
bool is_collider_used(const setup_plan *plan, uint32_t collider);

static inline float *rest_position(const setup_plan *plan, int32_t bone)
{
    return plan->survey.bones[bone].position;
}

/* A component-space vector along a resting bone's normalised axes. */
void along_bone_axes(const fln_rig *rig, int32_t bone, const float vector[3], vec3 local);
