/* The `rigging` room gives bones to garments that have none. `find` finds them by their shape,
 * `layout` lays grids of chains over them, the files here make bones and weights of those, and
 * `write` puts them into the character's file. */
#pragma once

#include "base/buffer.h"
#include "rigging/layout/layout.h"

struct fln_rigged {
    object base;
    const fln_asset *before;
    const fln_asset *after;
    uint32_t bone_count;   /* of the new ones, which are the last bones and a mesh's last joints */
    added_weights **added; /* for each mesh: NULL if it is unchanged, or else one a vertex */
    float *lengths;
    const char *explanation;
};

fln_rigged *rigged_create(const fln_asset *asset, const fln_rigging_desc *desc,
                          const fln_progress *progress, fln_error *error);

typedef struct influence {
    uint32_t joint;
    float weight;
} influence;

/* Changes a vertex's `count` old weights, which need room for ADDED_WEIGHTS more, and returns how
 * many it has now: at most four, or as many as it had. The new bones' joints start at
 * `first_joint`. */
uint32_t blend_influences(influence *list, uint32_t count, const added_weights *added,
                          uint32_t first_joint);

/* The rest are the steps of rigged_create. */

/* The new bones. Each points along its own +Y, with +Z away from the body. */
typedef struct new_bones {
    fln_rig *rig;  /* the old bones and then the new */
    matrix *bound; /* for each new bone, its matrix in the pose that the garments were found in */
} new_bones;

bool make_bones(fln_rigged *rigged, const wardrobe *worn, const layout *laid, new_bones *made,
                fln_error *error);

/* Sets `added`, and fills `meshes` from the wardrobe's memory. */
void reskin_meshes(fln_rigged *rigged, const wardrobe *worn, const layout *laid,
                   const new_bones *made, fln_mesh *meshes);

void explain_rigging(const fln_rigged *rigged, const wardrobe *worn, const layout *laid,
                     buffer *text);
