#include "formats/fbx/edit.h"

#include "formats/fbx/morphs.h"
#include "formats/fbx/take.h"

#include <string.h>

enum { FIRST_NEW_ID = 1700000000, MODEL_VERSION = 232 };

/* First those of fbx_class, and then those that are only ever removed. */
static const struct {
    const char *name;
    const char *kind; /* as labels have it */
} classes[] = {[FBX_CLASS_MODEL] = {"Model", "Model"},
               [FBX_CLASS_ATTRIBUTE] = {"NodeAttribute", "NodeAttribute"},
               [FBX_CLASS_TAKE] = {"AnimationStack", "AnimStack"},
               [FBX_CLASS_LAYER] = {"AnimationLayer", "AnimLayer"},
               [FBX_CLASS_CURVE_NODE] = {"AnimationCurveNode", "AnimCurveNode"},
               [FBX_CLASS_CURVE] = {"AnimationCurve", "AnimCurve"},
               [FBX_CLASS_VIDEO] = {"Video", "Video"},
               [FBX_CLASS_SKIN] = {"Deformer", "Deformer"},
               [FBX_CLASS_CLUSTER] = {"Deformer", "SubDeformer"},
               {"Geometry"},
               {"Cache"},
               {"Material"},
               {"Texture"},
               {"LayeredTexture"},
               {"Implementation"},
               {"BindingTable"}};

fbx_node *fbx_edit_section(fbx_tree *tree, const char *name)
{
    fbx_node *section = fbx_child(&tree->root, name);
    return section ? section : fbx_add_block(tree, &tree->root, name);
}

fbx_editor fbx_edit_start(fbx_scene *scene)
{
    fbx_editor editor = {.scene = scene, .tree = &scene->graph.tree, .last_id = FIRST_NEW_ID};
    editor.objects = fbx_edit_section(editor.tree, "Objects");
    editor.connections = fbx_edit_section(editor.tree, "Connections");
    return editor;
}

void fbx_edit_sign(const fbx_editor *editor)
{
    fbx_node *header = fbx_edit_section(editor->tree, "FBXHeaderExtension");
    if (!fbx_child(header, "FlounceNote")) {
        fbx_add(editor->tree, header, "FlounceNote", FBX_VALUES(fbx_string("Baked by Flounce")));
    }
}

fbx_node *fbx_edit_add_object(fbx_editor *editor, fbx_class class_id, const char *name,
                              const char *subclass)
{
    do {
        editor->last_id++;
    } while (fbx_find_object(&editor->scene->graph, editor->last_id));
    const fbx_value label = fbx_object_label(editor->tree, classes[class_id].kind, name);
    fbx_node *node = fbx_add_block(editor->tree, editor->objects, classes[class_id].name);
    fbx_set_values(editor->tree, node,
                   FBX_VALUES(fbx_int64(editor->last_id), label, fbx_string(subclass)));
    return node;
}

fbx_node *fbx_edit_connect(const fbx_editor *editor, const fbx_node *child, const fbx_node *parent,
                           const char *property)
{
    const fbx_value values[] = {fbx_string(property ? "OP" : "OO"),
                                fbx_int64(fbx_integer(child, 0, 0)),
                                fbx_int64(fbx_integer(parent, 0, 0)), fbx_string(property)};
    return fbx_add(editor->tree, editor->connections, "C", values, property ? 4 : 3);
}

void fbx_edit_add_property(fbx_tree *tree, fbx_node *properties, const char *name, const char *type,
                           const char *kind, fbx_value value)
{
    const char *flags = strcmp(type, "Number") == 0 ? "A" : "";
    fbx_add(
        tree, properties, "P",
        FBX_VALUES(fbx_string(name), fbx_string(type), fbx_string(kind), fbx_string(flags), value));
}

static void add_transform(fbx_tree *tree, fbx_node *properties, const fln_transform *transform)
{
    fbx_parts parts = {0};
    fbx_euler_follow(transform->rotation, FBX_ORDER_XYZ, parts.values[FBX_ROTATION]);
    for (int axis = 0; axis < 3; axis++) {
        parts.values[FBX_TRANSLATION][axis] = (double)transform->translation[axis];
        parts.values[FBX_SCALING][axis] = (double)transform->scale[axis];
    }
    for (fbx_part part = FBX_TRANSLATION; part <= FBX_SCALING; part++) {
        const fbx_value name = fbx_string(fbx_part_name(part));
        const double *value = parts.values[part];
        fbx_add(tree, properties, "P",
                FBX_VALUES(name, name, fbx_string(""), fbx_string("A"), fbx_double(value[0]),
                           fbx_double(value[1]), fbx_double(value[2])));
    }
}

fbx_node *fbx_edit_add_model(fbx_editor *editor, const char *name, bool is_bone,
                             const fbx_node *parent, const fln_transform *transform)
{
    fbx_tree *tree = editor->tree;
    const char *subclass = is_bone ? "LimbNode" : "Null";
    fbx_node *model = fbx_edit_add_object(editor, FBX_CLASS_MODEL, name, subclass);
    fbx_node *attribute = fbx_edit_add_object(editor, FBX_CLASS_ATTRIBUTE, "", subclass);
    fbx_add(tree, model, "Version", FBX_VALUES(fbx_int32(MODEL_VERSION)));
    fbx_node *properties = fbx_add_block(tree, model, "Properties70");
    fbx_edit_add_property(tree, properties, "InheritType", "enum", "",
                          fbx_int32(FBX_INHERIT_AS_MATRIX));
    fbx_edit_add_property(tree, properties, "DefaultAttributeIndex", "int", "Integer",
                          fbx_int32(0));
    add_transform(tree, properties, transform);
    fbx_add(tree, attribute, "TypeFlags", FBX_VALUES(fbx_string(is_bone ? "Skeleton" : "Null")));
    fbx_edit_connect(editor, model, parent, NULL);
    fbx_edit_connect(editor, attribute, model, NULL);
    return model;
}

static fbx_node *add_curve_node(fbx_editor *editor, const char *name, const fbx_node *layer,
                                const fbx_object *target, const char *property)
{
    fbx_node *node = fbx_edit_add_object(editor, FBX_CLASS_CURVE_NODE, name, "");
    fbx_add_block(editor->tree, node, "Properties70");
    fbx_edit_connect(editor, node, layer, NULL);
    fbx_edit_connect(editor, node, target->node, property);
    return node;
}

fbx_node *fbx_edit_drive_part(fbx_editor *editor, const fbx_node *layer, const fbx_model *model,
                              fbx_part part, const double unkeyed[3])
{
    static const char *const names[] = {
        [FBX_TRANSLATION] = "T", [FBX_ROTATION] = "R", [FBX_SCALING] = "S"};
    fbx_node *node = add_curve_node(editor, names[part], layer, model->object, fbx_part_name(part));
    for (int axis = 0; axis < 3; axis++) {
        fbx_edit_add_property(editor->tree, fbx_child(node, "Properties70"),
                              fbx_axis_property(axis), "Number", "", fbx_double(unkeyed[axis]));
    }
    return node;
}

fbx_node *fbx_edit_drive_morph(fbx_editor *editor, const fbx_node *layer, const fbx_object *channel,
                               double unkeyed)
{
    fbx_node *node = add_curve_node(editor, FBX_MORPH_PROPERTY, layer, channel, FBX_MORPH_PROPERTY);
    fbx_edit_add_property(editor->tree, fbx_child(node, "Properties70"), "d|" FBX_MORPH_PROPERTY,
                          "Number", "", fbx_double(unkeyed));
    return node;
}

fbx_node *fbx_edit_add_curve(fbx_editor *editor, const fbx_node *curve_node, const char *property,
                             const char *name)
{
    fbx_node *curve = fbx_edit_add_object(editor, FBX_CLASS_CURVE, name, "");
    fbx_edit_connect(editor, curve, curve_node, property);
    return curve;
}

void fbx_edit_ensure_layer(fbx_editor *editor, fbx_object *stack)
{
    if (fbx_first_child(stack, "AnimationLayer", NULL)) {
        return;
    }
    fbx_node *node = fbx_edit_add_object(editor, FBX_CLASS_LAYER, "BaseLayer", "");
    fbx_node *connection = fbx_edit_connect(editor, node, stack->node, NULL);
    fbx_object *layer = ARENA_NEW(editor->tree->memory, fbx_object, 1);
    fbx_link *link = ARENA_NEW(editor->tree->memory, fbx_link, 1);
    if (node && connection && layer && link) {
        *link = (fbx_link){connection, layer, stack, .next_child = stack->children};
        *layer =
            (fbx_object){editor->last_id, node, "BaseLayer", .parents = link, .model = FLN_NONE};
        stack->children = link;
    }
}

void fbx_edit_remove(const fbx_object *object)
{
    object->node->removed = true;
    FBX_EACH_CHILD_LINK (link, object) {
        link->node->removed = true;
    }
    FBX_EACH_PARENT_LINK (link, object) {
        link->node->removed = true;
    }
}

uint32_t fbx_count_parents(const fbx_object *object, fbx_link_kind kind)
{
    uint32_t count = 0;
    FBX_EACH_PARENT_LINK (link, object) {
        count += !link->node->removed && fbx_link_is_to(link, "") == (kind == FBX_TO_OBJECTS);
    }
    return count;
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

/* The objects that were read come first among the records, and those that were added after. */
static int32_t count_change(const fbx_editor *editor, const char *class_name)
{
    int32_t change = 0;
    uint32_t place = 0;
    FBX_EACH_CHILD (node, editor->objects) {
        const bool was_read = place++ < editor->scene->graph.object_count;
        if (was_read == node->removed && strcmp(node->name, class_name) == 0) {
            change += was_read ? -1 : 1;
        }
    }
    return change;
}

void fbx_edit_finish(const fbx_editor *editor)
{
    fbx_node *definitions = fbx_child(&editor->tree->root, "Definitions");
    for (size_t i = 0; i < COUNT_OF(classes) && definitions; i++) {
        /* Clusters are counted with the skins, as both are deformers. */
        const int32_t change = i == FBX_CLASS_CLUSTER ? 0 : count_change(editor, classes[i].name);
        if (change == 0) {
            continue;
        }
        fbx_node *type = fbx_find_record(definitions, classes[i].name);
        if (!type) {
            type = fbx_add(editor->tree, definitions, "ObjectType",
                           FBX_VALUES(fbx_string(classes[i].name)));
        }
        add_to_count(editor->tree, type, change);
        add_to_count(editor->tree, definitions, change);
    }
}
