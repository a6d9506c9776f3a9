/* Set-up's decisions about a rig. Each stage adds to them, in the order declared below. Thresholds
 * are shares of the character's size, so that units never matter. A stage that takes no error
 * leaves a failure in `memory->failed`. */
#pragma once

#include "anatomy/humanoid.h"
#include "jiggle/chains/chains.h"
#include "model/rigid_bodies.h"
#include "setup/carve.h"
#include "setup/draft.h"
#include "setup/skin_cloud.h"

typedef enum swing_kind {
    SWING_ROPE,
    SWING_RIBBON,
    SWING_SLEEVE,
    SWING_SKIRT,
    SWING_CAPE,
    SWING_PONYTAIL,
    SWING_HAIR,
    SWING_EAR,
    SWING_TAIL,
    SWING_FEELER,
    SWING_CHEST,
    SWING_UPRIGHT, /* hair or a ribbon that stands up */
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
    REGION_FLOOR = 32,
    /* These are of colliders only; the bones of a whole arm are in REGION_ARM. */
    REGION_FOREARM = 64,
    REGION_HAND = 128
} region;

enum { WHOLE_ARM = REGION_ARM | REGION_FOREARM | REGION_HAND };

/* What the trials vary. 0 is always the usual. */
typedef enum variable {
    /* Of the body: */
    VARY_FITTED_COLLIDERS, /* 1: in place of the file's rigid bodies */
    VARY_ARM_PADDING,      /* these two are shares of the character's size */
    VARY_LEG_PADDING,
    /* Of a family: */
    VARY_UPPER_ARMS, /* 1: it meets these three, whatever its kind or its bodies' masks */
    VARY_FOREARMS,
    VARY_HANDS,
    VARY_LINKS,     /* 1: it has links that collide, however wide the gaps; -1: no others */
    VARY_THICKNESS, /* these two are the share that is added */
    VARY_LEAD,
    VARY_SUBDIVISIONS, /* these three are the recipe's keys */
    VARY_LIMIT_ANGLE,
    VARY_STIFFNESS,
    VARIABLE_COUNT
} variable;

typedef struct trial_variant {
    float values[VARIABLE_COUNT];
} trial_variant;

/* The clipping in the trials, in centimetres, before and after they varied the plan. */
typedef struct trial_outcome {
    float first;
    float best;
} trial_outcome;

typedef struct swing_traits {
    const char *name;
    word_set word;
    const char *preset;
    const char *long_preset;
    unsigned meets; /* the regions that it collides with */
    bool is_sheet;
} swing_traits;

extern const swing_traits traits_of[SWING_KIND_COUNT];

typedef struct planned_bone {
    bool is_body;           /* it is trunk, head or limb, or carries one */
    bool is_extra;          /* a helper or a bone with no length, which never swings */
    word_set swing;         /* its own swing words, or those of the bone that it hangs from */
    region region;          /* of the nearest body part at or above it */
    int32_t part;           /* that part's bone, or FLN_NONE */
    int32_t main_child;     /* the child with the longest path to a leaf; FLN_NONE for a leaf */
    float reach;            /* the length of that path */
    uint32_t joints;        /* on that path, itself included */
    bool forks;             /* somewhere at or below it */
    int32_t chain;          /* or FLN_NONE */
    int32_t rigid_root;     /* of the rigid chain that it is in, or FLN_NONE */
    uint32_t request;       /* its place among the requested roots, from 1; 0 if it is none */
    bool is_requested;      /* it is at or below one of those */
    const rigid_body *body; /* the dynamic body that moves it, or NULL */
} planned_bone;

typedef enum chain_evidence {
    FOUND_BY_NAME,
    FOUND_BY_SHAPE,
    FOUND_BY_BODIES,
    FOUND_BY_REQUEST,
    EVIDENCE_COUNT
} chain_evidence;

enum { RADIUS_KNOTS = 3 };

/* An item of a chain's `sync`. */
typedef struct knee_lead {
    float amount;
    vec3 positive;
    vec3 negative;
} knee_lead;

typedef struct planned_chain {
    int32_t root;
    swing_kind kind;
    chain_evidence evidence;
    uint32_t family;  /* chains of one kind and preset, on one region, share it */
    bool is_reversed; /* its bones run from its free end to the body */
    float length;     /* with the tip */
    float tip_length;
    vec3 tip_direction; /* in the last bone's space; zero: straight on */
    vec3 end;           /* in component space */
    float radius;
    curve_point radius_curve[RADIUS_KNOTS];
    float most_radius;      /* its radius where no collider is in the way */
    float most_end_radius;  /* the same at its end */
    bool is_in_closed_ring; /* of links that collide, with no wide gap */
    knee_lead knee_leads[SIDE_COUNT];
    bool *meets;        /* for each collider */
    bool *meets_chains; /* for each chain; NULL if it meets none */
} planned_chain;

typedef struct planned_link {
    uint32_t count;
    const uint32_t *chains;
    bool ring;
    bool collides;
} planned_link;

typedef enum collider_origin {
    COLLIDER_FROM_SKIN,
    COLLIDER_FROM_SKELETON,
    COLLIDER_FROM_BODY,
    COLLIDER_FROM_RECIPE /* one of the recipe that is added to, and so not to be changed */
} collider_origin;

typedef struct planned_collider {
    const char *name;
    int32_t bone; /* or FLN_NONE */
    region region;
    collider_origin origin;
    const rigid_body *body; /* with COLLIDER_FROM_BODY */
    fln_collider shape;     /* at rest, in component space */
} planned_collider;

typedef struct collider_list {
    uint32_t count;
    planned_collider *items;
} collider_list;

typedef struct setup_plan {
    const fln_rig *rig;
    arena *memory;
    const rigid_bodies *physics; /* NULL unless the file's own bodies say what swings */
    bool finds_chains;           /* beside the requested ones */
    uint32_t root_count;
    const int32_t *roots; /* the requested ones */
    rig_survey survey;
    found_humanoid human;
    skin_cloud skin;
    float size;
    float lowest; /* the height of the character's lowest point */
    int32_t head; /* or FLN_NONE */
    planned_bone *bones;
    uint32_t chain_count;
    planned_chain *chains;
    collider_list given_colliders; /* the file's rigid bodies, or those of a recipe */
    collider_list fitted_colliders;
    uint32_t family_count;
    trial_variant *variants; /* one a family */
    trial_variant body_variant;
    /* A row and a column for each family: whether the first names the second in `meets`. May be
     * NULL. */
    bool *meeting_families;
    trial_outcome trial;
    /* What plan_fit adds. */
    uint32_t link_count;
    planned_link *links;
    uint32_t collider_count;
    planned_collider *colliders;
} setup_plan;

bool plan_bones(setup_plan *plan, fln_error *error);
bool plan_chains(setup_plan *plan, fln_error *error);
void plan_rigid_chains(setup_plan *plan);
void plan_families(setup_plan *plan);
void plan_colliders(setup_plan *plan);
/* In place of plan_colliders, takes those of a recipe. */
bool plan_recipe_colliders(setup_plan *plan, const fln_recipe *recipe, fln_error *error);
/* Sets the variants. `base` is a recipe that the chains are added to, or NULL. */
bool plan_trials(setup_plan *plan, const fln_recipe *base, const fln_progress *progress,
                 fln_error *error);
/* Completes a copy of a plan, so that it can be done again with other variants. */
bool plan_fit(const setup_plan *unfitted, arena *memory, setup_plan *plan, fln_error *error);

fln_recipe *plan_recipe(const setup_plan *plan, const fln_recipe *base, fln_error *error);
/* The same for people, with one named entry for each garment that was found. */
fln_recipe *plan_final_recipe(const setup_plan *plan, const fln_recipe *base, fln_error *error);
void plan_explain(const setup_plan *plan, buffer *text);

/* The parts of plan_fit. */
void plan_links(setup_plan *plan);
void plan_contacts(setup_plan *plan);
/* Shrinks colliders and chains until none overlap at rest. `recipe` is the plan's so far, and
 * `bound` is its chains on the rig. */
void plan_clearance(setup_plan *plan, const fln_recipe *recipe, const chain_set *bound);
void plan_leads(setup_plan *plan);
void plan_meetings(setup_plan *plan);

/* A part of plan_recipe. `fields` are the chain's. */
void plan_write_contacts(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                         draft *recipe);

/* The parts of plan_chains. The first is for a branch whose name does not say what it is, and may
 * give SWING_NONE; the second is for one that is known to swing. */
swing_kind swing_from_shape(const setup_plan *plan, int32_t root);
swing_kind swing_from_place(const setup_plan *plan, int32_t root);
bool runs_backward(const setup_plan *plan, int32_t root);
/* Fills in the lengths and the radius. False if there is too little to swing. */
bool chain_measure(const setup_plan *plan, planned_chain *chain);

/* The parts of the stages that read `plan->physics`. */
bool bodies_swing_bones(const rigid_bodies *physics);
void bodies_mark_bones(setup_plan *plan);
void bodies_plan_links(setup_plan *plan);
/* Takes none if the file has too many. */
void bodies_plan_colliders(setup_plan *plan);
/* The chain that holds the bone of a dynamic body, or FLN_NONE. */
int32_t body_chain(const setup_plan *plan, uint32_t body);

/* The angle in degrees between two chains, around the axis of the body part that they hang on. */
float chains_gap(const setup_plan *plan, const planned_chain *a, const planned_chain *b);
/* How deep a line with these radii lies in a collider, as the quality report will measure it but
 * with a margin. 0 if it is clear. */
float rod_depth(const setup_plan *plan, const float *const ends[2], const float radii[2],
                const fln_collider *shape);

static inline float chain_varies(const setup_plan *plan, const planned_chain *chain, variable what)
{
    return plan->variants[chain->family].values[what];
}

const char *chain_preset(const setup_plan *plan, const planned_chain *chain);
/* A factor for a preset's gravity, so that a file in the wrong units moves as it should. */
float gravity_scale(const setup_plan *plan);
/* The regions of the colliders that the chain collides with. */
unsigned regions_met(const setup_plan *plan, const planned_chain *chain);

/* False for the node of a rigid mesh. */
bool is_joint(const fln_asset *asset, int32_t bone);
/* The leaf at the end of the longest path from a bone. */
int32_t last_bone(const setup_plan *plan, int32_t bone);
/* The unit direction from an arm's joint to the next; up for any other bone. */
void part_direction(const setup_plan *plan, int32_t part, vec3 direction);
bool is_on_forearm(const setup_plan *plan, int32_t bone);
region collider_region(const setup_plan *plan, int32_t bone);
bool is_collider_used(const setup_plan *plan, uint32_t collider);

static inline float *rest_position(const setup_plan *plan, int32_t bone)
{
    return plan->survey.bones[bone].position;
}

/* A component-space vector along a resting bone's normalised axes. */
void along_bone_axes(const fln_rig *rig, int32_t bone, const float vector[3], vec3 local);
