/* A recipe's chains, links and colliders, tied to the bones of a rig. */
#pragma once

#include "base/bounds.h"
#include "model/collider.h"

enum { STEPS_PER_SECOND = 60 };

/* A bone's origin, or a virtual tip. The bone that ends at a point starts at its parent point,
 * and its radius runs evenly from the one's to the other's. */
typedef struct chain_point {
    int32_t bone;       /* for a virtual tip, the last bone */
    int32_t parent;     /* an earlier point; FLN_NONE for a root */
    int32_t main_child; /* the child with the longest way to go; FLN_NONE at an end */
    uint32_t child_count;
    uint32_t chain;
    bool is_tip;
    bool turns;      /* its bone gets a rotation */
    bool moves;      /* its bone gets a translation */
    bool scales;     /* its bone gets a scale */
    float offset[3]; /* in `bone`'s space, in its own units; zero unless it is a tip */
    float length;    /* from the parent, at rest */
    float rate;      /* the length rate */
    float radius;
    float weight; /* the greatest that its `weight` gives it; see chain_weight_at */
    /* The `vrm` model: the point that this bone aims at, like `offset`; zero if it is rigid. */
    float tail[3];
    float tail_radius;
    const joint_settings *joint; /* NULL if the recipe has none for the bone */
} chain_point;

/* The sum of the accelerations at a point that are given in each CHAIN_SPACE_, in m/s². */
typedef struct point_forces {
    float in_space[CHAIN_SPACE_COUNT][3];
} point_forces;

typedef struct bound_pin {
    int32_t number; /* in its chain's `pins`; FLN_NONE for its `pin` */
    uint32_t point;
    int32_t bone;  /* FLN_NONE if it holds to a point, or to the animated place */
    matrix across; /* takes `offset` to the bone's axes: a reflection, on a mirrored chain */
} bound_pin;

typedef struct bound_chain {
    const chain_settings *settings;
    uint32_t entry;       /* in the recipe's "chains" */
    bool shares_entry;    /* with other chains */
    int side_axis;        /* across which `mirror` has made it; otherwise FLN_NONE */
    uint32_t first_point; /* its root */
    uint32_t point_count;
    float length;        /* of its longest path, at rest */
    int32_t base_bone;   /* FLN_NONE unless it swings in a bone's space */
    uint32_t bone_count; /* on its longest path */
    float longest_bone;
    uint32_t pin_count;
    bound_pin *pins;
    int32_t sync_bones[LIMIT_SYNC_BONES];
    point_forces *forces; /* for each of its points; NULL if it has no `forces` */
    bool *is_pushed; /* for each force and point, whether it acts on the bones that start there */
    bool has_keys;
    double time;      /* of the last chains_seek */
    bool has_changed; /* in the last chains_seek */
    bool stretches;   /* at some time */
    bool twists;
    bool freezes;
    bool exaggerates;
    bool is_linked;
    bool is_tied; /* by a link between two bones */
    uint32_t collider_count;
    uint32_t *colliders; /* those that it meets, in order: indices into the collider set */
} bound_chain;

/* A line between two joints. It joins the two points or, where `along` is below 1, the places
 * that far along the bones that end at them; such a line only collides. A link meets the
 * colliders that both chains meet, and is as thick as the bones at its ends. */
typedef struct chain_link {
    uint32_t points[2];
    float along;
    const link_settings *settings;
    float length; /* at rest; NaN if it is the ends' distance as animated */
    int32_t
        anchor; /* FLN_NONE, or the bone that holds one end; then both `points` are the other end */
    bool collides;
} chain_link;

/* Two chains that collide with each other; the first comes first in the set. */
typedef struct chain_pair {
    uint32_t chains[2];
} chain_pair;

typedef struct bone_list {
    uint32_t count;
    int32_t *items; /* in rising order, so parents come first */
} bone_list;

static inline void bone_list_add_if(bool wanted, bone_list *list, int32_t bone)
{
    if (wanted) {
        list->items[list->count++] = bone;
    }
}

typedef struct chain_set {
    uint32_t chain_count;
    bound_chain *chains; /* in the recipe's order */
    uint32_t point_count;
    chain_point *points;
    uint32_t link_count;
    chain_link *links;
    uint32_t pair_count;
    chain_pair *pairs;
    collider_set colliders;
    bool *is_met;         /* for each collider, whether some chain meets it */
    int32_t *bone_points; /* for each bone of the rig, its point or FLN_NONE */
    bone_list read;       /* every bone that the result depends on */
    bone_list turned;     /* those that get a rotation */
    bone_list moved;      /* those that get a translation: bouncing and reversed roots, and the
                             children of bones that stretch askew to their axes */
    bone_list scaled;     /* those that get a scale: the bones of chains that stretch */
    bone_list written;    /* all those together */
    bool has_twist;
    bool has_keys; /* some chain or collider has */
} chain_set;

bool chains_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                 fln_error *error);

/* A copy for chains_seek to change. It shares all that has no keys. NULL if memory ran out. */
chain_set *chains_copy(const chain_set *set, arena *memory);
/* Gives the copy's settings, points and colliders their keyed values at `time`. */
void chains_seek(const chain_set *copy, const fln_rig *rig, double time);
/* How much of the simulated turn the point's bone shows. */
float chain_weight_at(const bound_chain *chain, const chain_point *point, double time);
/* False if that is always 1. */
bool chain_has_weights(const chain_set *set, const bound_chain *chain);

/* The parts of chains_bind that follow the chains themselves. */
void chain_size_points(const fln_rig *rig, const bound_chain *chain, chain_point *points);
bool chain_pins_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                     fln_error *error);
void chain_sum_forces(const fln_rig *rig, const bound_chain *chain, const chain_point *points);
bool chain_colliders_bind(const fln_recipe *recipe, arena *memory, chain_set *set,
                          fln_error *error);
bool chain_forces_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                       fln_error *error);
bool links_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                fln_error *error);
bool chain_pairs_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                      fln_error *error);

/* Whether a link can move the origin of this bone. */
bool chain_joint_swings(const chain_set *set, int32_t bone);
bool chain_meets(const bound_chain *chain, uint32_t collider);
/* A bone no longer than this has no direction, and does not swing. */
float chain_shortest_bone(const bound_chain *chain, const fln_rig *rig);
/* The unit of the depth that contacts let pass: a few of these, where they are hard to clear. */
float chain_slop(const bound_chain *chain);

/* On a chain that `mirror` has made, the bone of the other side if there is one. */
int32_t chain_mirror_bone(const fln_rig *rig, const bound_chain *chain, int32_t bone);
/* On such a chain, reflects a vector that was given along the axes of that bone's original. */
void chain_mirror_vector(const fln_rig *rig, const bound_chain *chain, int32_t bone,
                         float vector[3]);
/* The point of a bone that the chain's settings name. FLN_NONE, and no error, if it is in another
 * chain of the same entry. Errors give only the cause. */
bool chain_find_point(const fln_rig *rig, const chain_set *set, const bound_chain *chain,
                      const char *name, int32_t *point, fln_error *error);
/* Whether an item of `links` or `meets` is an entry's `name`, which goes before a bone's. */
bool chain_is_called(const bound_chain *chain, const char *text);

const pin_settings *chain_pin_settings(const bound_chain *chain, const bound_pin *pin);
/* The index of the first pin on a point, or the count. */
uint32_t chain_first_pin(const bound_chain *chain, uint32_t point);
/* Of all the pins on a point together, or with FLN_NONE the greatest of any point. */
float chain_pin_weight(const bound_chain *chain, int32_t point, double time);
/* `frame` is that of the pin's bone, or of the component. False if it holds to the animated place.
 */
bool chain_pin_position(const bound_chain *chain, const bound_pin *pin, const matrix *frame,
                        float position[3]);

/* Logs what is odd but not wrong: nothing to simulate, bones without length, pins out of reach. */
void chains_warn(const chain_set *set, const fln_rig *rig, const fln_recipe *recipe);
/* The part of it that names colliders that nothing meets, and ignored ones that do not exist. */
void chain_colliders_warn(const chain_set *set, const fln_recipe *recipe);
/* Names a bone that `pose` scales to nothing, unless `has_warned` is set already. */
void chains_warn_of_scale(const chain_set *set, const fln_rig *rig, const fln_transform *pose,
                          atomic_bool *has_warned);
