/* Contacts between chains. Which lines are near each other differs from character to character, so
 * this works on one character at a time, outside the lanes. */
#pragma once

#include "jiggle/chains/groups.h"

/* A point of a chain that meets another. */
typedef struct meeting_point {
    float position[3], radius;
    float before[3]; /* at the start of the substep */
    float rest[3], rest_radius;
    uint32_t point; /* in the chain_set */
} meeting_point;

/* A bone, from its start to its end, or a link. */
typedef struct meeting_line {
    uint32_t ends[2]; /* among the meeting_points */
    bool is_link;
    float centre[3], reach; /* of a ball around all that it may touch in this substep */
} meeting_line;

/* The lines of one chain. */
typedef struct meeting_chain {
    uint32_t first_line, line_count;
    float low[3], high[3]; /* around their balls */
} meeting_chain;

/* For one substep: the first line's place must stay `reach` from the second's, along `normal`. */
typedef struct chain_contact {
    const meeting_line *lines[2];
    float shares[2];
    float normal[3];
    float reach;
} chain_contact;

typedef struct chain_contact_list {
    uint32_t count;
    chain_contact *items;
} chain_contact_list;

typedef struct meeting_plan {
    uint32_t point_count, line_count, chain_count, pair_count;
    meeting_point *points;
    meeting_line *lines;
    meeting_chain *chains;
    chain_pair *pairs; /* among those chains */
    uint32_t most_contacts;
} meeting_plan;

/* Has no pairs if none of the group's chains meet. Check `memory` for failure. */
meeting_plan meeting_plan_make(const fln_rig *rig, const chain_set *set, const group_plan *group,
                               arena *memory);

/* Lists the lines that touch, nearly touch or have passed through each other, from the points'
 * `position`, `radius` and `before`. */
void chain_contacts_find(const meeting_plan *plan, chain_contact_list *found);
