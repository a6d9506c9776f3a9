#include "formats/fbx/edit.h"

#include "formats/fbx/encodings.h"

#include <math.h>

enum { FIRST_NEW_ID = 1700000000, LABEL_VALUE = 1 };
enum { NARROW_KEY_VERSION = 4008, WIDE_KEY_VERSION = 4009 };

static const int32_t linear_flags[] = {FBX_KEY_LINEAR | FBX_KEY_AUTO | FBX_KEY_TIME_INDEPENDENT |
                                       FBX_KEY_NO_OVERSHOOT};
/* No slopes, and two weights of a third packed into the bits of a float. */
static const int32_t linear_attributes[] = {0, 0, 3333 << 16 | 3333, 0};

static const struct {
    const char *name;
    const char *kind; /* as labels have it */
} classes[FBX_CLASS_COUNT] = {[FBX_CLASS_MODEL] = {"Model", "Model"},
                              [FBX_CLASS_ATTRIBUTE] = {"NodeAttribute", "NodeAttribute"},
                              [FBX_CLASS_LAYER] = {"AnimationLayer", "AnimLayer"},
                              [FBX_CLASS_CURVE_NODE] = {"AnimationCurveNode", "AnimCurveNode"},
                              [FBX_CLASS_CURVE] = {"AnimationCurve", "AnimCurve"}};

static fbx_tree *tree_of(const fbx_editor *editor)
{
    return &editor->scene->graph.tree;
}

fbx_node *fbx_edit_section(fbx_tree *tree, const char *name)
{
    fbx_node *section = fbx_child(&tree->root, name);
    return section ? section : fbx_add_block(tree, &tree->root, name);
}

fbx_editor fbx_edit_start(fbx_scene *scene)
{
    fbx_editor editor = {.scene = scene, .last_id = FIRST_NEW_ID};
    editor.objects = fbx_edit_section(&scene->graph.tree, "Objects");
    editor.connections = fbx_edit_section(&scene->graph.tree, "Connections");
    return editor;
}

fbx_node *fbx_edit_add_object(fbx_editor *editor, fbx_class class_id, const char *name,
                              const char *subclass)
{
    do {
        editor->last_id++;
    } while (fbx_find_object(&editor->scene->graph, editor->last_id));
    const fbx_value label = fbx_object_label(tree_of(editor), classes[class_id].kind, name);
    fbx_node *node = fbx_add(tree_of(editor), editor->objects, classes[class_id].name,
                             FBX_VALUES(fbx_int64(editor->last_id), label, fbx_string(subclass)));
    if (node) {
        node->has_block = true;
    }
    editor->count_changes[class_id]++;
    return node;
}

fbx_node *fbx_edit_connect(const fbx_editor *editor, const fbx_node *child, const fbx_node *parent,
                           const char *property)
{
    const fbx_value values[] = {fbx_string(property ? "OP" : "OO"),
                                fbx_int64(fbx_integer(child, 0, 0)),
                                fbx_int64(fbx_integer(parent, 0, 0)), fbx_string(property)};
    return fbx_add(tree_of(editor), editor->connections, "C", values, property ? 4 : 3);
}

void fbx_edit_ensure_layer(fbx_editor *editor, fbx_object *stack)
{
    if (fbx_first_child(stack, "AnimationLayer", NULL)) {
        return;
    }
    fbx_node *node = fbx_edit_add_object(editor, FBX_CLASS_LAYER, "BaseLayer", "");
    fbx_node *connection = fbx_edit_connect(editor, node, stack->node, NULL);
    fbx_object *layer = ARENA_NEW(tree_of(editor)->memory, fbx_object, 1);
    fbx_link *link = ARENA_NEW(tree_of(editor)->memory, fbx_link, 1);
    if (node && connection && layer && link) {
        *link = (fbx_link){connection, layer, stack, .next_child = stack->children};
        *layer =
            (fbx_object){editor->last_id, node, "BaseLayer", .parents = link, .model = FLN_NONE};
        stack->children = link;
    }
}

typedef enum link_kind { TO_OBJECTS, TO_PROPERTIES } link_kind;

static uint32_t count_parents(const fbx_object *object, link_kind kind)
{
    uint32_t count = 0;
    FBX_EACH_PARENT_LINK (link, object) {
        count += !link->node->removed && fbx_link_is_to(link, "") == (kind == TO_OBJECTS);
    }
    return count;
}

static void unlink_curve(fbx_editor *editor, const fbx_link *link)
{
    link->node->removed = true;
    if (fbx_object_is(link->child, "AnimationCurve", NULL) &&
        count_parents(link->child, TO_PROPERTIES) == 0) {
        link->child->node->removed = true;
        editor->count_changes[FBX_CLASS_CURVE]--;
    }
}

static void remove_curve_node(fbx_editor *editor, const fbx_object *curve_node)
{
    FBX_EACH_CHILD_LINK (link, curve_node) {
        if (!link->node->removed) {
            unlink_curve(editor, link);
        }
    }
    FBX_EACH_PARENT_LINK (link, curve_node) {
        link->node->removed = true;
    }
    curve_node->node->removed = true;
    editor->count_changes[FBX_CLASS_CURVE_NODE]--;
}

static bool fail_shared(const fbx_take *take, const fbx_model *model, const char *what,
                        fln_error *error)
{
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "take \"%s\" shares %s for node \"%s\" with another take, so it cannot change "
                "alone; export the takes baked, or write a .glb",
                take->stack->name, what, model->object->name);
}

static bool check_layer_is_own(const fbx_take *take, const fbx_model *model, uint32_t layer,
                               fln_error *error)
{
    uint32_t takes = 0;
    FBX_EACH_PARENT_LINK (link, take->layers[layer].object) {
        takes += fbx_object_is(link->parent, "AnimationStack", NULL);
    }
    return takes <= 1 || fail_shared(take, model, "a layer", error);
}

/* Stops a driver from moving its target. `reused` gets it instead if it is the base layer's and
 * serves nothing else. */
static bool detach_driver(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                          const fbx_driver *driver, const fbx_object **reused, fln_error *error)
{
    const fbx_object *curve_node = driver->to_layer->child;
    const bool other_layers = count_parents(curve_node, TO_OBJECTS) > 1;
    const bool other_targets = count_parents(curve_node, TO_PROPERTIES) > 1;
    if (!check_layer_is_own(take, model, driver->layer, error)) {
        return false;
    }
    if (other_layers && other_targets) {
        return fail_shared(take, model, "a curve node", error);
    }
    if (other_layers) {
        driver->to_layer->node->removed = true;
    } else if (other_targets) {
        driver->to_target->node->removed = true;
    } else if (driver->layer == 0 && !*reused) {
        *reused = curve_node;
    } else if (curve_node != *reused) {
        remove_curve_node(editor, curve_node);
    }
    return true;
}

static bool detach_drivers(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                           fbx_part part, const fbx_object **reused, fln_error *error)
{
    uint32_t count;
    const fbx_driver *drivers = fbx_take_drivers(take, model->object, &count);
    for (uint32_t i = 0; i < count; i++) {
        const fbx_driver *driver = &drivers[i];
        if (!driver->to_layer->node->removed && !driver->to_target->node->removed &&
            fbx_link_is_to(driver->to_target, fbx_part_name(part)) &&
            !detach_driver(editor, take, model, driver, reused, error)) {
            return false;
        }
    }
    return check_layer_is_own(take, model, 0, error);
}

static fbx_node *add_curve_node(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                                fbx_part part, const double first_value[3])
{
    static const char *const names[] = {
        [FBX_TRANSLATION] = "T", [FBX_ROTATION] = "R", [FBX_SCALING] = "S"};
    fbx_node *node = fbx_edit_add_object(editor, FBX_CLASS_CURVE_NODE, names[part], "");
    fbx_node *properties = fbx_add(tree_of(editor), node, "Properties70", NULL, 0);
    for (int axis = 0; axis < 3; axis++) {
        fbx_add(tree_of(editor), properties, "P",
                FBX_VALUES(fbx_string(fbx_axis_property(axis)), fbx_string("Number"),
                           fbx_string(""), fbx_string("A"), fbx_double(first_value[axis])));
    }
    fbx_edit_connect(editor, node, take->layers[0].object->node, NULL);
    fbx_edit_connect(editor, node, model->object->node, fbx_part_name(part));
    return node;
}

/* Empties and returns the axis's curve if nothing else uses it, and unlinks any other. */
static fbx_node *reclaim_curve(fbx_editor *editor, const fbx_object *curve_node, int axis)
{
    fbx_node *reclaimed = NULL;
    FBX_EACH_CHILD_LINK (link, curve_node) {
        if (link->node->removed || !fbx_link_is_to(link, fbx_axis_property(axis))) {
            continue;
        }
        if (reclaimed || !fbx_object_is(link->child, "AnimationCurve", NULL) ||
            count_parents(link->child, TO_PROPERTIES) > 1) {
            unlink_curve(editor, link);
        } else {
            reclaimed = link->child->node;
        }
    }
    FBX_EACH_CHILD (field, reclaimed) {
        field->removed = true;
    }
    fbx_set_value(reclaimed, LABEL_VALUE,
                  fbx_object_label(tree_of(editor), "AnimCurve", FBX_BAKED_CURVE_NAME));
    return reclaimed;
}

static fbx_node *add_curve(fbx_editor *editor, const fbx_node *curve_node, int axis)
{
    fbx_node *curve = fbx_edit_add_object(editor, FBX_CLASS_CURVE, FBX_BAKED_CURVE_NAME, "");
    fbx_edit_connect(editor, curve, curve_node, fbx_axis_property(axis));
    return curve;
}

static void fill_curve(fbx_tree *tree, fbx_node *curve, const int64_t *ticks,
                       const fbx_vector_key *keys, uint32_t count, int axis)
{
    const bool wide = tree->version >= FBX_FIRST_WIDE_VERSION;
    float *values = ARENA_NEW(tree->memory, float, count);
    const uint32_t *run_length = ARENA_COPY(tree->memory, &count, 1);
    for (uint32_t i = 0; i < count && values; i++) {
        values[i] = (float)keys[i].value[axis];
    }
    fbx_add(tree, curve, "Default", FBX_VALUES(fbx_double((double)(float)keys->value[axis])));
    fbx_add(tree, curve, "KeyVer",
            FBX_VALUES(fbx_int32(wide ? WIDE_KEY_VERSION : NARROW_KEY_VERSION)));
    fbx_add(tree, curve, "KeyTime", FBX_VALUES(fbx_array('l', ticks, count)));
    fbx_add(tree, curve, "KeyValueFloat", FBX_VALUES(fbx_array('f', values, count)));
    fbx_add(tree, curve, "KeyAttrFlags", FBX_VALUES(fbx_array('i', linear_flags, 1)));
    fbx_add(tree, curve, "KeyAttrDataFloat",
            FBX_VALUES(fbx_array(tree->ascii ? 'i' : 'f', linear_attributes, 4)));
    fbx_add(tree, curve, "KeyAttrRefCount", FBX_VALUES(fbx_array('i', run_length, 1)));
}

bool fbx_edit_set_curves(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                         fbx_part part, const fbx_vector_key *keys, uint32_t key_count,
                         fln_error *error)
{
    fbx_tree *tree = tree_of(editor);
    const fbx_object *reused = NULL;
    int64_t *ticks = ARENA_NEW(tree->memory, int64_t, key_count);
    if (tree->memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < key_count; i++) {
        ticks[i] = llround(keys[i].time * editor->scene->ticks_per_second);
    }
    if (!detach_drivers(editor, take, model, part, &reused, error)) {
        return false;
    }
    const fbx_node *curve_node =
        reused ? reused->node : add_curve_node(editor, take, model, part, keys->value);
    for (int axis = 0; axis < 3; axis++) {
        fbx_node *curve = reused ? reclaim_curve(editor, reused, axis) : NULL;
        fill_curve(tree, curve ? curve : add_curve(editor, curve_node, axis), ticks, keys,
                   key_count, axis);
    }
    return !tree->memory->failed || fail_memory(error);
}

static void add_to_count(fbx_tree *tree, fbx_node *holder, int32_t change)
{
    fbx_node *count = fbx_child(holder, "Count");
    const uint32_t sum = (uint32_t)fbx_integer(count, 0, 0) + (uint32_t)change;
    if (count) {
        fbx_set_value(count, 0, fbx_int32((int32_t)sum));
    } else {
        fbx_add(tree, holder, "Count", FBX_VALUES(fbx_int32(change)));
    }
}

static void update_definition(fbx_tree *tree, const char *class_name, int32_t change)
{
    fbx_node *definitions = fbx_child(&tree->root, "Definitions");
    if (change == 0 || !definitions) {
        return;
    }
    fbx_node *type = fbx_find_record(definitions, class_name);
    if (!type) {
        type = fbx_add(tree, definitions, "ObjectType", FBX_VALUES(fbx_string(class_name)));
    }
    add_to_count(tree, type, change);
    add_to_count(tree, definitions, change);
}

void fbx_edit_finish(fbx_editor *editor)
{
    for (fbx_class class_id = 0; class_id < FBX_CLASS_COUNT; class_id++) {
        update_definition(tree_of(editor), classes[class_id].name, editor->count_changes[class_id]);
    }
}
