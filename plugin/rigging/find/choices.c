/* The meshes, materials and vertices that the user chose. Only they are searched, and a choice in
 * which nothing is found becomes a garment as it is, unless it is the whole body or has bones. */
#include "rigging/find/wardrobe.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

#define SMALLEST_CHOICE 0.04F /* smaller pieces are trimmings */
#define BROAD 0.25F           /* a sheet's area over the square of its diagonal */

/* The names that choose a mesh: its own and its node's, or else its material's. */
static size_t names_of(const fln_asset *asset, const fln_mesh *mesh, bool by_material,
                       const char *names[2])
{
    if (by_material) {
        names[0] = mesh->material == FLN_NONE ? NULL : asset->materials[mesh->material].name;
        return names[0] != NULL;
    }
    names[0] = asset->rig->names[mesh->bone];
    names[1] = mesh->name;
    return 2;
}

static bool refuse_name(const fln_asset *asset, const char *wanted, bool by_material,
                        fln_error *error)
{
    SCRATCH_BUFFER(list, asset->base.context);
    suggestion nearest = {.wanted = wanted};
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const char *names[2];
        const size_t count = names_of(asset, &asset->meshes[i], by_material, names);
        for (size_t k = 0; k < count; k++) {
            suggestion_offer(&nearest, names[k]);
        }
        if (count > 0 && list.size < 600 && !(list.data && strstr(list.data, names[0]))) {
            buffer_format(&list, "%s\"%s\"", list.size > 0 ? ", " : "; it has ", names[0]);
        }
    }
    return list.failed ? fail_memory(error)
                       : fail(error, FLN_ERROR_NOT_FOUND, "no %s \"%s\" in %s%s",
                              by_material ? "material" : "mesh", wanted, asset->rig->name,
                              nearest.best ? suggestion_hint(&nearest)
                              : list.data  ? list.data
                                           : "");
}

static bool choose_by_name(wardrobe *worn, const char *wanted, bool by_material, uint32_t choice,
                           fln_error *error)
{
    const fln_asset *asset = worn->body.survey.asset;
    bool is_found = false;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const char *names[2];
        bool matches = false;
        for (size_t k = names_of(asset, &asset->meshes[i], by_material, names); k-- > 0;) {
            matches |= text_matches(wanted, names[k]);
        }
        for (uint32_t vertex = 0; matches && vertex < asset->meshes[i].vertex_count; vertex++) {
            worn->choices[worn->surface.welded[i][vertex]] = choice;
        }
        is_found |= matches;
    }
    return is_found || refuse_name(asset, wanted, by_material, error);
}

/* Each connected piece of a selection is a choice of its own. */
static void choose_selection(wardrobe *worn, const uint8_t *const *selection)
{
    const fln_asset *asset = worn->body.survey.asset;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        for (uint32_t vertex = 0; selection[i] && vertex < asset->meshes[i].vertex_count;
             vertex++) {
            worn->open[worn->surface.welded[i][vertex]] |= selection[i][vertex] != 0;
        }
    }
    for (uint32_t seed = 0; seed < worn->surface.vertex_count; seed++) {
        if (worn->open[seed]) {
            rest_surface_fill(&worn->surface, seed, worn->open, &worn->found);
            worn->last_choice++;
            for (uint32_t i = 0; i < worn->found.count; i++) {
                worn->choices[worn->found.vertices[i]] = worn->last_choice;
            }
        }
    }
}

/* A whole body has a leg, and an arm or a creature's head. The pieces of a selection, which are the
 * choices from `first_piece` on, count together. */
static bool find_whole_bodies(wardrobe *worn, uint32_t first_piece)
{
    enum { LEG = 1, UPPER_PART = 2 };
    uint8_t *parts = ARENA_NEW(worn->memory, uint8_t, (size_t)first_piece + 1);
    worn->is_whole_body = ARENA_NEW(worn->memory, bool, (size_t)worn->last_choice + 1);
    if (worn->memory->failed) {
        return false;
    }
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        uint8_t *held = &parts[worn->choices[i] < first_piece ? worn->choices[i] : first_piece];
        if (worn->body.is_person) {
            *held |= vertex->is_arm ? UPPER_PART : wardrobe_is_limb(worn, i) ? LEG : 0;
        } else {
            *held |= vertex->zone == ZONE_HEAD ? UPPER_PART : vertex->zone == ZONE_LEG ? LEG : 0;
        }
    }
    for (uint32_t choice = 1; choice <= worn->last_choice; choice++) {
        const uint8_t held = parts[choice < first_piece ? choice : first_piece];
        worn->is_whole_body[choice] = !worn->has_choices || held == (LEG | UPPER_PART);
    }
    return true;
}

bool read_choices(wardrobe *worn, const fln_rigging_desc *desc, fln_error *error)
{
    const uint32_t name_count = desc->mesh_count + desc->material_count;
    worn->has_choices = name_count > 0 || desc->selection;
    worn->last_choice = worn->has_choices ? name_count : 1;
    for (uint32_t vertex = 0; vertex < worn->surface.vertex_count; vertex++) {
        worn->choices[vertex] = !worn->has_choices;
    }
    for (uint32_t i = 0; i < name_count; i++) {
        const bool by_material = i >= desc->mesh_count;
        const char *name = by_material ? desc->materials[i - desc->mesh_count] : desc->meshes[i];
        if (!choose_by_name(worn, name, by_material, i + 1, error)) {
            return false;
        }
    }
    if (desc->selection) {
        choose_selection(worn, desc->selection);
    }
    return find_whole_bodies(worn, name_count + 1) || fail_memory(error);
}

static garment garment_by_place(const wardrobe *worn, const patch_shape *shape)
{
    const figure *body = &worn->body;
    const float top = shape->box.high[1];
    const float3 size = box_size(shape->box);
    if (!body->is_person && shape->area > BROAD * dot3(size, size) &&
        size[1] > 0.2F * length3(size)) {
        return (garment){GARMENT_SKIRT, top};
    }
    if (!body->is_person) {
        const bool is_at_rear = shape->centre[2] < figure_joint(body, body->pelvis)[2];
        return (garment){is_at_rear ? GARMENT_TAIL : GARMENT_RIBBON, INFINITY};
    }
    if (worn->surface.vertices[shape->highest].zone == ZONE_HEAD &&
        shape->zones[ZONE_HEAD] > 0.2F) {
        return (garment){GARMENT_HAIR, INFINITY, shape->sectors};
    }
    if (shape->coverage < 0.15F || shape->zones[ZONE_ARM] > 0.5F) {
        const bool sticks_out = shape->centre[2] < -0.1F && size[2] > 0.5F * size[1];
        return (garment){sticks_out ? GARMENT_TAIL : GARMENT_RIBBON, INFINITY};
    }
    const bool is_dress = shape->coverage > 0.6F && shape->box.low[1] < body->hip_y;
    return is_dress || top < 0.5F * (body->waist_y + body->shoulder_y)
               ? (garment){GARMENT_SKIRT, fminf(top, body->waist_y)}
               : (garment){GARMENT_CAPE, fminf(top, body->shoulder_y)};
}

/* Trousers stay trousers, and an arm an arm, even when they are chosen. */
static bool is_limb(const wardrobe *worn, const patch_shape *shape)
{
    float on_limb = 0;
    for (uint32_t i = 0; i < worn->found.count; i++) {
        const uint32_t index = worn->found.vertices[i];
        const surface_vertex *vertex = &worn->surface.vertices[index];
        on_limb += wardrobe_is_limb(worn, index) ? vertex->area : 0;
    }
    return on_limb > 0.3F * shape->area ||
           (shape->zones[ZONE_ARM] > 0.5F && figure_is_on_arm(&worn->body, shape->centre));
}

typedef struct choice_contents {
    float area;
    float boned_area;
    bool has_garment;
} choice_contents;

void take_choices(wardrobe *worn)
{
    const uint32_t count = worn->surface.vertex_count;
    choice_contents *contents =
        ARENA_NEW(worn->memory, choice_contents, (size_t)worn->last_choice + 1);
    if (!contents) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        choice_contents *held = &contents[worn->choices[i]];
        held->area += vertex->area;
        held->boned_area += vertex->boned * vertex->area;
        held->has_garment |= worn->owners[i] != NO_GARMENT;
    }
    for (uint32_t i = 0; i < count; i++) {
        const choice_contents *held = &contents[worn->choices[i]];
        worn->open[i] = wardrobe_is_singled_out(worn, i) && !held->has_garment &&
                        held->boned_area <= BONED_SHARE * held->area;
    }
    for (uint32_t seed = 0; seed < count; seed++) {
        if (worn->open[seed]) {
            rest_surface_fill(&worn->surface, seed, worn->open, &worn->found);
            const patch_shape shape = wardrobe_measure(worn, &worn->found, INFINITY);
            if (length3(box_size(shape.box)) > SMALLEST_CHOICE && !is_limb(worn, &shape) &&
                !wardrobe_must_leave(worn, &shape)) {
                wardrobe_add(worn, garment_by_place(worn, &shape), &worn->found);
            }
        }
    }
}
