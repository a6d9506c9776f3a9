#include "formats/fbx/surface_file.h"

#include "formats/fbx/surfaces.h"

#include <stdio.h>
#include <string.h>

enum { STATED_VERSION = 7400, MOST_FIELDS = 8, LINK_PROPERTY_VALUE = 3 };

/* A kind of object that is copied, and the records of it that are. */
typedef struct surface_part {
    const char *class_name;
    const char *subclass;
    const char *keyed_kind; /* for the label, if the object is named by its key */
    const char *fields[MOST_FIELDS];
} surface_part;

static const surface_part parts[] = {
    {"Model", NULL, "Model", {"Version"}},
    {"Geometry",
     "Mesh",
     NULL,
     {"Vertices", "PolygonVertexIndex", "LayerElementNormal", "LayerElementUV", "LayerElementColor",
      "LayerElementMaterial", "Layer"}},
    {"Geometry", "Shape", "Geometry", {"Indexes", "Vertices", "Normals"}},
    {"Deformer", "Skin", NULL, {"Version"}},
    {"Deformer", "Cluster", NULL, {"Indexes", "Weights", "Transform", "TransformLink"}},
    {"Deformer", "BlendShape", NULL, {"Version"}},
    {"Deformer", "BlendShapeChannel", "SubDeformer", {"DeformPercent", "FullWeights"}},
    {"Material", NULL, NULL, {"ShadingModel", "Properties70"}},
    {"Texture", NULL, NULL, {"FileName", "RelativeFilename", "Properties70"}},
    {"LayeredTexture", NULL, NULL, {"BlendModes", "Alphas"}},
    {"Video", NULL, NULL, {"Filename", "FileName", "RelativeFilename", "Content"}}};

const char *fbx_object_key(const fbx_scene *scene, const fbx_object *object, char key[FBX_KEY_SIZE])
{
    (void)snprintf(key, FBX_KEY_SIZE, "<%u>", (uint32_t)(object - scene->graph.objects));
    return key;
}

/* assimp takes no negative id in ASCII. */
static fbx_value id_of(const fbx_scene *scene, const fbx_object *object)
{
    return fbx_int64(object - scene->graph.objects + 1);
}

static bool is_unused_deformer(const fbx_object *object)
{
    if (fbx_object_is(object, "Deformer", "Skin")) {
        return fbx_skin_of(fbx_first_parent(object, "Geometry", "Mesh")) != object;
    }
    return fbx_object_is(object, "Deformer", "Cluster") &&
           !(fbx_first_child(object, "Model", NULL) && fbx_child(object->node, "Weights"));
}

static const surface_part *part_of(const fbx_object *object)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (fbx_object_is(object, parts[i].class_name, parts[i].subclass)) {
            return is_unused_deformer(object) ? NULL : &parts[i];
        }
    }
    return NULL;
}

static bool has_field(const surface_part *part, const char *name)
{
    for (size_t i = 0; i < MOST_FIELDS && part->fields[i]; i++) {
        if (strcmp(part->fields[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool holds_text_and_numbers(const fbx_node *property)
{
    for (uint32_t i = 0; i < property->value_count; i++) {
        if (!strchr("SILFD", property->values[i].type)) {
            return false;
        }
    }
    return property->value_count > FBX_PROPERTY_VALUE;
}

static void copy_field(fbx_tree *tree, fbx_node *parent, const fbx_node *field)
{
    fbx_node *copy = fbx_add_copy(tree, parent, field);
    if (copy && strcmp(copy->name, "Properties70") == 0) {
        FBX_EACH_CHILD (property, copy) {
            property->removed = !holds_text_and_numbers(property);
        }
    }
}

/* A shape's normals are optional, but assimp 5 refuses a file without them. */
static void ensure_normals(fbx_tree *tree, fbx_node *shape)
{
    const fbx_node *offsets = fbx_child(shape, "Vertices");
    if (offsets && offsets->value_count > 0 && !fbx_child(shape, "Normals")) {
        const uint32_t count = offsets->values->count;
        const float *zeros = ARENA_NEW(tree->memory, float, count);
        fbx_add(tree, shape, "Normals", FBX_VALUES(fbx_array('f', zeros, count)));
    }
}

static void copy_object(const fbx_scene *scene, const fbx_object *object, const surface_part *part,
                        fbx_tree *tree, fbx_node *objects)
{
    char key[FBX_KEY_SIZE];
    const char *name = part->keyed_kind ? fbx_object_key(scene, object, key) : object->name;
    const fbx_value label =
        fbx_object_label(tree, part->keyed_kind ? part->keyed_kind : part->class_name, name);
    fbx_node *copy = fbx_add(
        tree, objects, part->class_name,
        FBX_VALUES(id_of(scene, object), label, fbx_string(part->subclass ? part->subclass : "")));
    if (!copy) {
        return;
    }
    copy->has_block = true;
    FBX_EACH_CHILD (field, object->node) {
        if (has_field(part, field->name)) {
            copy_field(tree, copy, field);
        }
    }
    if (fbx_object_is(object, "Geometry", "Shape")) {
        ensure_normals(tree, copy);
    }
}

static void copy_links(const fbx_scene *scene, const fbx_object *parent,
                       const surface_part *const *copied, fbx_tree *tree, fbx_node *connections)
{
    FBX_EACH_CHILD_LINK (link, parent) {
        const bool between_models = parent->model != FLN_NONE && link->child->model != FLN_NONE;
        const bool to_object = fbx_link_is_to(link, "");
        const fbx_value values[] = {
            fbx_string(to_object ? "OO" : "OP"),
            id_of(scene, link->child),
            id_of(scene, parent),
            {.type = 'S', .data = fbx_text(link->node, LINK_PROPERTY_VALUE)}};
        if (copied[link->child - scene->graph.objects] && !between_models) {
            fbx_add(tree, connections, "C", values, to_object ? 3 : 4);
        }
    }
}

static void copy_templates(const fbx_scene *scene, fbx_tree *tree)
{
    static const char *const classes[] = {"Material", "Texture"};
    const fbx_node *given = fbx_child(&scene->graph.tree.root, "Definitions");
    fbx_node *definitions = fbx_add_block(tree, &tree->root, "Definitions");
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        const fbx_node *template =
            fbx_child(fbx_find_record(given, classes[i]), "PropertyTemplate");
        if (fbx_child(template, "Properties70")) {
            fbx_node *type =
                fbx_add(tree, definitions, "ObjectType", FBX_VALUES(fbx_string(classes[i])));
            copy_field(tree,
                       fbx_add(tree, type, template->name, template->values, template->value_count),
                       fbx_child(template, "Properties70"));
        }
    }
}

bool fbx_write_surfaces(const fbx_scene *scene, buffer *output, fln_error *error)
{
    const fbx_graph *graph = &scene->graph;
    SCRATCH_ARENA(scratch, graph->tree.memory->context);
    fbx_tree tree = fbx_tree_start(&scratch, graph->tree.ascii, graph->tree.version);
    const surface_part **copied = ARENA_NEW(&scratch, const surface_part *, graph->object_count);
    if (!copied) {
        return fail_memory(error);
    }
    fbx_add(&tree, fbx_add_block(&tree, &tree.root, "FBXHeaderExtension"), "FBXVersion",
            FBX_VALUES(fbx_int32(STATED_VERSION)));
    copy_templates(scene, &tree);
    fbx_node *objects = fbx_add_block(&tree, &tree.root, "Objects");
    fbx_node *connections = fbx_add_block(&tree, &tree.root, "Connections");
    for (uint32_t i = 0; i < graph->object_count; i++) {
        copied[i] = part_of(&graph->objects[i]);
        if (copied[i]) {
            copy_object(scene, &graph->objects[i], copied[i], &tree, objects);
        }
    }
    for (uint32_t i = 0; i < scene->model_count; i++) {
        fbx_add(&tree, connections, "C",
                FBX_VALUES(fbx_string("OO"), id_of(scene, scene->models[i].object), fbx_int64(0)));
    }
    for (uint32_t i = 0; i < graph->object_count; i++) {
        if (copied[i]) {
            copy_links(scene, &graph->objects[i], copied, &tree, connections);
        }
    }
    return fbx_tree_write(&tree, output, error);
}
