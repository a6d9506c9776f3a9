#include "formats/fbx/baked_curves.h"

#include "formats/fbx/splice.h"
#include "model/bake_history.h"

#include <string.h>

#define BAKED_NAME "Flounce"
#define ORIGINAL_RECORD "FlounceOriginal"

typedef struct baked_part {
    fbx_editor *editor;
    const fbx_take *take;
    const fbx_model *model;
    fbx_part part;
    const fbx_keys *keys;
    bool keeps_originals;
} baked_part;

/* Where one layer's curves go. */
typedef struct destination {
    const fbx_layer *layer;
    const fbx_object *old; /* the curve node that drove the part; may be NULL */
    fbx_node *node;        /* the one that drives it now */
    double unkeyed[3];
} destination;

static bool is_curve(const fbx_link *link)
{
    return !link->node->removed && fbx_object_is(link->child, "AnimationCurve", NULL);
}

static bool adds(const fbx_layer *layer)
{
    return !layer->is_base && layer->blend == FBX_BLEND_ADD;
}

/* The value with which a layer that adds changes nothing. */
static double neutral_value(const fbx_layer *layer, fbx_part part)
{
    return part == FBX_SCALING && layer->multiplies_scales ? 1 : 0;
}

static void mark_added(fbx_tree *tree, fbx_node *node)
{
    fbx_add(tree, node, FBX_ADDED_RECORD, FBX_VALUES(fbx_int32(1)));
}

static void copy_fields(fbx_tree *tree, fbx_node *to, const fbx_node *from)
{
    FBX_EACH_CHILD (field, from) {
        if (!field->removed) {
            fbx_add_copy(tree, to, field);
        }
    }
}

/* Returns a node that holds them, outside the tree. */
static fbx_node take_fields(fbx_node *node)
{
    const fbx_node holder = *node;
    node->first_child = node->last_child = NULL;
    return holder;
}

static const fbx_object *curve_on(const fbx_object *curve_node, int axis)
{
    FBX_EACH_CHILD_LINK (link, curve_node) {
        if (is_curve(link) && fbx_link_is_to(link, fbx_axis_property(axis))) {
            return link->child;
        }
    }
    return NULL;
}

static void unlink_curves_but(const fbx_object *curve_node, int axis, const fbx_object *kept)
{
    FBX_EACH_CHILD_LINK (link, curve_node) {
        if (is_curve(link) && fbx_link_is_to(link, fbx_axis_property(axis)) &&
            link->child != kept) {
            link->node->removed = true;
            link->child->node->removed = fbx_count_parents(link->child, FBX_TO_PROPERTIES) == 0;
        }
    }
}

/* The bake includes what every layer did. So a layer that adds gets neutral values, and one that
 * blends toward its own values gets the same as the base. */
static fbx_curve keys_for_layer(arena *memory, const baked_part *baked, const fbx_layer *layer,
                                int axis)
{
    const fbx_keys *keys = baked->keys;
    fbx_curve curve = fbx_keys_to_curve(memory, keys, axis);
    if (adds(layer) && curve.keys) {
        const double neutral = neutral_value(layer, baked->part);
        curve.keys[0].value = neutral;
        curve.key_count = curve.key_count > 1 ? 2 : 1;
        curve.keys[curve.key_count - 1] = fbx_linear_key(keys->keys[keys->count - 1].time, neutral);
    }
    return curve;
}

static void fill_curve(const baked_part *baked, fbx_node *node, const fbx_curve *curve,
                       const fbx_node *old)
{
    fbx_tree *tree = baked->editor->tree;
    fbx_curve_write(tree, node, curve, baked->take->scene->ticks_per_second);
    fbx_add_copy(tree, node, fbx_child(old, "Pre-Extrapolation"));
    fbx_add_copy(tree, node, fbx_child(old, "Post-Extrapolation"));
    if (baked->keeps_originals && old) {
        const fbx_value label = {.type = 'S', .data = fbx_text(old, FBX_LABEL_VALUE)};
        copy_fields(tree, fbx_add(tree, node, ORIGINAL_RECORD, &label, 1), old);
    } else if (baked->keeps_originals) {
        mark_added(tree, node);
    }
    fbx_set_value(node, FBX_LABEL_VALUE, fbx_object_label(tree, "AnimCurve", BAKED_NAME));
}

static bool bake_axis(const baked_part *baked, const destination *place, int axis, fln_error *error)
{
    const fbx_take *take = baked->take;
    SCRATCH_ARENA(scratch, take->memory->context);
    const fbx_object *old = place->old ? curve_on(place->old, axis) : NULL;
    fbx_curve outer = {0};
    if (old && !fbx_curve_read(&scratch, old, take->scene->ticks_per_second, &outer, error)) {
        return false;
    }
    const fbx_curve inner = keys_for_layer(&scratch, baked, place->layer, axis);
    const fbx_curve spliced =
        inner.keys ? fbx_splice(&scratch, take, &outer, place->unkeyed[axis], &inner) : inner;
    if (scratch.failed) {
        return fail_memory(error);
    }
    const bool same_node = old && place->old->node == place->node;
    const bool in_place = same_node && fbx_count_parents(old, FBX_TO_PROPERTIES) == 1;
    if (same_node) {
        unlink_curves_but(place->old, axis, in_place ? old : NULL);
    }
    if (in_place) {
        const fbx_node fields = take_fields(old->node);
        fill_curve(baked, old->node, &spliced, &fields);
    } else {
        fill_curve(baked,
                   fbx_edit_add_curve(baked->editor, place->node, fbx_axis_property(axis), ""),
                   &spliced, old ? old->node : NULL);
    }
    return true;
}

static bool fail_shared(const baked_part *baked, const char *what, fln_error *error)
{
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "take \"%s\" shares %s for node \"%s\" with another take, so it cannot change "
                "alone; export the takes baked, or write a .glb",
                baked->take->stack->name, what, baked->model->object->name);
}

static bool layer_is_shared(const fbx_layer *layer)
{
    uint32_t takes = 0;
    FBX_EACH_PARENT_LINK (link, layer->object) {
        takes += !link->node->removed && fbx_object_is(link->parent, "AnimationStack", NULL);
    }
    return takes > 1;
}

/* A curve node that also serves another layer or target is left to that, and a new one added. A
 * NULL `driver` stands for a base layer that did not drive the part. */
static bool bake_layer(const baked_part *baked, const fbx_driver *driver, fln_error *error)
{
    destination place = {.layer = &baked->take->layers[driver ? driver->layer : 0],
                         .old = driver ? driver->to_layer->child : NULL};
    const bool other_layers = driver && fbx_count_parents(place.old, FBX_TO_OBJECTS) > 1;
    const bool other_targets = driver && fbx_count_parents(place.old, FBX_TO_PROPERTIES) > 1;
    if (layer_is_shared(place.layer) || (other_layers && other_targets)) {
        return fail_shared(baked, layer_is_shared(place.layer) ? "a layer" : "a curve node", error);
    }
    for (int axis = 0; axis < 3; axis++) {
        const double below = adds(place.layer) ? neutral_value(place.layer, baked->part)
                                               : baked->model->rest.values[baked->part][axis];
        place.unkeyed[axis] =
            driver ? fbx_property_real(place.old, fbx_axis_property(axis), below) : below;
    }
    if (other_layers || other_targets) {
        (other_layers ? driver->to_layer : driver->to_target)->node->removed = true;
    }
    place.node = driver && !other_layers && !other_targets
                     ? place.old->node
                     : fbx_edit_drive_part(baked->editor, place.layer->object->node, baked->model,
                                           baked->part, place.unkeyed);
    if (!driver) {
        mark_added(baked->editor->tree, place.node);
    }
    return bake_axis(baked, &place, 0, error) && bake_axis(baked, &place, 1, error) &&
           bake_axis(baked, &place, 2, error);
}

bool fbx_bake_curves(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                     fbx_part part, const fbx_keys *keys, bool keeps_originals, fln_error *error)
{
    const baked_part baked = {editor, take, model, part, keys, keeps_originals};
    uint32_t count;
    const fbx_driver *drivers = fbx_take_drivers(take, model->object, &count);
    bool has_base = false;
    for (uint32_t i = 0; i < count; i++) {
        const fbx_driver *driver = &drivers[i];
        if (driver->to_layer->node->removed || driver->to_target->node->removed ||
            take->layers[driver->layer].silent ||
            !fbx_link_is_to(driver->to_target, fbx_part_name(part))) {
            continue;
        }
        has_base |= driver->layer == 0;
        if (!bake_layer(&baked, driver, error)) {
            return false;
        }
    }
    return (has_base || bake_layer(&baked, NULL, error)) &&
           (!editor->tree->memory->failed || fail_memory(error));
}

uint8_t fbx_bake_state(const fbx_take *take, const fbx_model *model)
{
    uint8_t state = BONE_NOT_BAKED;
    uint32_t count;
    const fbx_driver *drivers = fbx_take_drivers(take, model->object, &count);
    for (uint32_t i = 0; i < count; i++) {
        FBX_EACH_CHILD_LINK (link, drivers[i].to_layer->child) {
            const fbx_node *curve = link->child->node;
            if (!is_curve(link) || strcmp(link->child->name, BAKED_NAME) != 0) {
                continue;
            }
            if (!fbx_child(curve, ORIGINAL_RECORD) && !fbx_child(curve, FBX_ADDED_RECORD)) {
                return BONE_BAKED_LOST;
            }
            state = BONE_BAKED;
        }
    }
    return state;
}

static void restore_curve(fbx_tree *tree, const fbx_object *curve)
{
    const fbx_node *original = fbx_child(curve->node, ORIGINAL_RECORD);
    if (original) {
        take_fields(curve->node);
        copy_fields(tree, curve->node, original);
        fbx_set_value(curve->node, FBX_LABEL_VALUE,
                      (fbx_value){.type = 'S', .data = fbx_text(original, 0)});
    } else if (fbx_child(curve->node, FBX_ADDED_RECORD)) {
        fbx_edit_remove(curve);
    }
}

void fbx_restore_curves(fbx_tree *tree, const fbx_take *take, const fbx_model *model)
{
    uint32_t count;
    const fbx_driver *drivers = fbx_take_drivers(take, model->object, &count);
    for (uint32_t i = 0; i < count; i++) {
        const fbx_object *curve_node = drivers[i].to_layer->child;
        FBX_EACH_CHILD_LINK (link, curve_node) {
            if (is_curve(link)) {
                restore_curve(tree, link->child);
            }
        }
        if (fbx_child(curve_node->node, FBX_ADDED_RECORD)) {
            fbx_edit_remove(curve_node);
        }
    }
}
