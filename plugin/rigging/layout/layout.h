/* Lays a grid of chains over each garment, and says where in it each vertex lies. All is in figure
 * space. A sheet's chains stand side by side round an upright axis; a strand has one chain. */
#pragma once

#include "rigging/find/wardrobe.h"

enum { EDGE_LEVELS = 5, STRAND_POINTS = 17, MOST_ROWS = 16, MOST_COLUMNS = 64 };

/* A point of a garment's surface. Samples are even, however coarse its triangles are. */
typedef struct cloth_sample {
    float3 point;
    float area;
    float upright;  /* 1 where the cloth hangs straight down, and 0 where it lies level */
    float distance; /* on a strand, over its surface from the root */
} cloth_sample;

typedef struct cloth_samples {
    uint32_t count;
    cloth_sample *items;
} cloth_samples;

/* A ring, or a stretch of a garment between two openings. Bearings are in sectors. */
typedef struct sheet_shape {
    cloth_samples samples;
    float3 axis;
    float middle; /* its bearing; the edges are relative to this */
    float edges[EDGE_LEVELS][2];
    float margins[2]; /* past each edge, its weights fade out over this much */
    float top;
    float bottom;
} sheet_shape;

typedef struct chain_grid {
    uint32_t garment;
    garment_kind kind;
    int32_t parent;
    bool is_ring;
    bool is_strand;
    float area;
    uint32_t vertex_count; /* its share of its garment's */
    float width;           /* 0 for one that needs a single chain */
    float length;
    uint32_t columns; /* 0 if the budget has no room for it */
    uint32_t rows;
    uint32_t first_bone; /* among the new ones; each column's bones follow each other */
    float3 *joints;      /* for each column, those of its bones and then its tip */
    sheet_shape sheet;
    float3 line[STRAND_POINTS]; /* a strand's middle, in even steps */
} chain_grid;

typedef struct layout {
    uint32_t count;
    chain_grid *grids;
    uint32_t bone_count;
    /* For each vertex, the way over the surface to skin that is not of its garment. */
    float *seam_distances;
} layout;

/* Also adds the trimmings to the wardrobe. False if memory runs out. */
bool layout_create(layout *laid, wardrobe *worn, uint32_t bone_budget);

enum { ADDED_WEIGHTS = 4 };

/* What a vertex gives to the new bones. It keeps the rest on its old ones. */
typedef struct added_weights {
    uint16_t bones[ADDED_WEIGHTS]; /* among the new ones */
    float weights[ADDED_WEIGHTS];
} added_weights;

static inline float added_share(const added_weights *added)
{
    return added->weights[0] + added->weights[1] + added->weights[2] + added->weights[3];
}

added_weights layout_weigh(const layout *laid, const wardrobe *worn, uint32_t vertex);

/* The rest are the steps of those two. A failure sets the wardrobe's `memory->failed`. */

/* Turns `distances`, which are 0 or INFINITY, into those over the surface to the nearest 0. Only
 * vertices of garments are passed through, each within its own. */
void spread_distances(const wardrobe *worn, float *distances);

/* Of a garment below its top. `distances` may be NULL. */
cloth_samples sample_garment(const wardrobe *worn, uint32_t owner, const float *distances);

/* Both append to `laid`, which has room for MOST_SHEETS a garment. */
enum { MOST_SHEETS = SECTOR_COUNT / 4 };
void add_sheets(layout *laid, const wardrobe *worn, uint32_t owner);
void add_strand(layout *laid, const wardrobe *worn, uint32_t owner);

void share_budget(layout *laid, uint32_t bone_budget);

void place_sheet_joints(chain_grid *grid, arena *memory);
void place_strand_joints(chain_grid *grid);

typedef struct grid_place {
    float column;
    float row;  /* 0 at the roots, and `rows` at the tips */
    float hold; /* falls from 1 to 0 beside a sheet */
} grid_place;

grid_place place_on_sheet(const chain_grid *grid, float3 point);
grid_place place_on_strand(const chain_grid *grid, float3 point);
