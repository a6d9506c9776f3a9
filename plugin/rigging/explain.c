/* Says what was added. */
#include "rigging/rigged.h"

#include <string.h>

static const char *const kind_names[] = {"skirt", "cape", "hair", "tail", "ribbon"};

static void explain_grid(const fln_rigged *rigged, const chain_grid *grid, buffer *text)
{
    const fln_rig *rig = rigged->after->rig;
    buffer_format(text, "  %s: ", kind_names[grid->kind]);
    if (grid->columns == 0) {
        buffer_text(text, "left out, as the budget of bones has no room for it\n");
        return;
    }
    if (grid->columns == 1) {
        buffer_text(text, "a chain");
    } else {
        buffer_format(text, "a %s of %u chains", grid->is_ring ? "ring" : "sheet", grid->columns);
    }
    buffer_format(text, " of %u bones on %s, from %s\n", grid->rows, rig->names[grid->parent],
                  rig->names[rigged->before->rig->bone_count + grid->first_bone]);
}

/* A node's meshes follow each other, one for each material. */
static void explain_meshes(const fln_rigged *rigged, buffer *text)
{
    const fln_asset *asset = rigged->before;
    const char *lead = "Weighted ";
    uint64_t count = 0;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[i];
        for (uint32_t vertex = 0; rigged->added[i] && vertex < mesh->vertex_count; vertex++) {
            count += added_share(&rigged->added[i][vertex]) > 0;
        }
        if (count > 0 && (i + 1 == asset->mesh_count || mesh[1].bone != mesh->bone)) {
            buffer_format(text, "%s%llu vertices of %s%s", lead, (unsigned long long)count,
                          asset->rig->names[mesh->bone],
                          mesh->joint_count == 0 ? " (which was rigid)" : "");
            lead = ", ";
            count = 0;
        }
    }
    buffer_text(text, ".\n");
}

void explain_rigging(const fln_rigged *rigged, const wardrobe *worn, const layout *laid,
                     buffer *text)
{
    buffer_format(text, "Added %u bones:\n", laid->bone_count);
    for (const chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
        explain_grid(rigged, grid, text);
    }
    explain_meshes(rigged, text);
    if (worn->body.survey.asset != rigged->before) {
        buffer_text(text, "The character is saved in a pose; the garments keep the shape that they "
                          "have in its bind pose.\n");
    }
}
