/* The garments that hang loose on a character, as sets of vertices. A chain on a limb or a weapon
 * does more harm than a missed garment, which the user can name, so doubtful shapes are left. */
#pragma once

#include "rigging/find/slices.h"

#include <flounce/rigging.h>

#define RIGGING_STAGE "rig"

typedef enum garment_kind {
    GARMENT_SKIRT, /* also a coat's tails and a loincloth */
    GARMENT_CAPE,
    GARMENT_HAIR,
    GARMENT_TAIL,
    GARMENT_RIBBON, /* any other strand that the user chose */
    GARMENT_KIND_COUNT
} garment_kind;

typedef struct garment {
    garment_kind kind;
    float top;          /* it is held above this height */
    sector_set sectors; /* of hair, round the head */
} garment;

enum { MOST_GARMENTS = 64, NO_GARMENT = MOST_GARMENTS };

typedef struct wardrobe {
    arena *memory;
    figure body;
    rest_surface surface;
    slices cuts;
    float3 skull; /* a person's, as a sphere */
    float skull_radius;
    /* For each vertex: 0 if it may not be used, or else the number of the name or the selection
     * that chose it. All have 1 where nothing is chosen. */
    uint32_t *choices;
    bool has_choices;
    uint32_t last_choice;
    bool *is_whole_body; /* for each choice; it is searched as if nothing were chosen */
    uint8_t *owners;     /* for each vertex, its garment or NO_GARMENT */
    uint32_t count;
    garment garments[MOST_GARMENTS];
    patch found; /* room for one fill */
    bool *open;  /* likewise */
} wardrobe;

/* It may find none. */
bool wardrobe_find(wardrobe *worn, const fln_asset *asset, const fln_rigging_desc *desc,
                   const fln_progress *progress, arena *memory, fln_error *error);

/* Whether a vertex is of an arm, a leg or a trouser leg. */
bool wardrobe_is_limb(const wardrobe *worn, uint32_t vertex);

/* Whether a vertex may still join a garment. */
bool wardrobe_is_free(const wardrobe *worn, uint32_t vertex);

/* Gives a garment the free vertices of `part` below its top. A character has one skirt and one
 * cape, whatever their layers, and hair joins other hair in its sectors. */
void wardrobe_add(wardrobe *worn, garment added, const patch *part);

void wardrobe_remove(wardrobe *worn, uint32_t owner);

/* The mean weight on its own bones from which a garment has bones. Less is a neighbour's spill. */
#define BONED_SHARE 0.15F

/* The measures of a patch. Means and shares go by area. */
typedef struct patch_shape {
    bounding_box box;
    float3 centre;
    float area;
    float zones[ZONE_COUNT];
    float boned;
    float rigid; /* the shares that are named so */
    float cloth;
    float width; /* the means of its contours */
    float depth; /* the shorter side of their boxes */
    float thickness;
    float coverage;
    sector_set sectors;
    uint32_t highest; /* vertices */
    uint32_t lowest;
} patch_shape;

/* Of the vertices below `top`. */
patch_shape wardrobe_measure(const wardrobe *worn, const patch *part, float top);

/* Whether the user chose a vertex, and not just the whole body. */
bool wardrobe_is_singled_out(const wardrobe *worn, uint32_t vertex);

/* Whether a patch has bones of its own, or is named as gear. Of one that was singled out, only a
 * garment's bones count. */
bool wardrobe_must_leave(const wardrobe *worn, const patch_shape *shape);

/* Whether a point is where a person's scalp or face would be. */
bool is_on_skull(const wardrobe *worn, float3 point);

/* The steps of wardrobe_find, in their order. */
bool read_choices(wardrobe *worn, const fln_rigging_desc *desc, fln_error *error);
void find_skull(wardrobe *worn);
void find_skirts(wardrobe *worn);
void find_flaps(wardrobe *worn);
void find_tails(wardrobe *worn);
void leave_layers(wardrobe *worn);
void take_choices(wardrobe *worn);

/* For nearest points on some of the surface's triangles. A failure sets `memory->failed`. */
fitted_tree wardrobe_tree(const wardrobe *worn, const triangle *triangles, uint32_t count,
                          triangle_tree *tree);

/* Adds buttons, frills and the like to the garments that they lie on. Call it after the garments'
 * shapes have been taken. These steps report a failure in `memory->failed`. */
void find_trimmings(wardrobe *worn);
