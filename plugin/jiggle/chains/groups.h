/* Splits the chains into groups, each of which is one run of a kernel.
 *
 * A group's chains have one model, and chains that are linked or meet stay together. A chain that
 * hangs from another, or meets a collider that rides on one, is in a later wave and sees that one's
 * result. The groups of one wave are independent. */
#pragma once

#include "jiggle/chains/chains.h"
#include "jiggle/chains/collider_record.h"

/* A bone that the group needs in component space. Slot 0 is the component itself. */
typedef struct body_bone {
    int32_t bone;
    uint32_t parent_slot;
    bool is_simulated; /* by an earlier wave */
    bone_size rest_size;
} body_bone;

typedef struct chain_space {
    uint32_t kind; /* a CHAIN_SPACE_ value */
    uint32_t base_slot;
    uint32_t anchor_slot; /* the chains follow the scale of the bone that they hang from */
    bool feels_base;      /* takes a share of its base bone's motion */
} chain_space;

typedef struct group_chain {
    const bound_chain *bound;
    uint32_t anchor_slot;
    uint32_t space;
    uint32_t pin_slots[LIMIT_PINS];
    uint32_t sync_slots[LIMIT_SYNC_BONES];
    float sync_rests[LIMIT_SYNC_BONES][3]; /* in the anchor's space */
    matrix anchor_rest;
    bool is_keyed;
} group_chain;

typedef struct group_collider {
    const bound_collider *bound;
    uint32_t slot;
    placed_collider local;
} group_collider;

typedef struct group_plan {
    uint32_t model;
    uint32_t wave;
    int32_t first_root; /* positions are measured from this bone */
    uint32_t point_count;
    float thinnest;    /* the least radius of a point */
    bool has_controls; /* some chain is keyed, pinned, frozen, exaggerated, led or pushed */
    uint32_t chain_count;
    group_chain *chains;
    uint32_t link_count;
    const chain_link **links;
    uint32_t *link_slots; /* for each link of the set, the slot of its anchor */
    uint32_t pair_count;
    chain_pair *pairs;
    uint32_t body_count;
    body_bone *body;
    uint32_t space_count;
    chain_space *spaces;
    uint32_t collider_count;
    group_collider *colliders;
    uint32_t *collider_places; /* for each collider of the set that is met, its index here */
} group_plan;

typedef struct group_list {
    uint32_t count;
    group_plan *items;      /* in the order of their waves */
    uint32_t *chain_groups; /* for each chain of the set */
} group_list;

/* False if memory ran out. */
bool groups_plan(const fln_rig *rig, const chain_set *set, arena *memory, group_list *groups);
/* Takes the radii and the colliders of `set` again, after keys have changed them. */
void group_take_sizes(group_plan *group, const fln_rig *rig, const chain_set *set);
