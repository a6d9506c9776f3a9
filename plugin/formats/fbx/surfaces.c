#include "formats/fbx/surfaces.h"

#include "formats/fbx/array.h"

#include <stdio.h>
#include <string.h>

enum { LABEL_VALUE = 1, MATRIX_SIZE = 16 };

const char *fbx_object_key(const fbx_scene *scene, const fbx_object *object, char key[FBX_KEY_SIZE])
{
    (void)snprintf(key, FBX_KEY_SIZE, "<%u>", (uint32_t)(object - scene->graph.objects));
    return key;
}

static const fbx_object *skin_of(const fbx_object *geometry)
{
    return geometry ? fbx_first_child(geometry, "Deformer", "Skin") : NULL;
}

static bool is_surface_part(const fbx_object *object)
{
    static const char *const parts[][2] = {{"Model"},
                                           {"Geometry", "Mesh"},
                                           {"Geometry", "Shape"},
                                           {"Deformer", "BlendShape"},
                                           {"Deformer", "BlendShapeChannel"},
                                           {"Material"},
                                           {"Texture"},
                                           {"LayeredTexture"},
                                           {"Video"}};
    if (fbx_object_is(object, "Deformer", "Skin")) {
        return skin_of(fbx_first_parent(object, "Geometry", "Mesh")) == object;
    }
    if (fbx_object_is(object, "Deformer", "Cluster")) {
        return fbx_first_child(object, "Model", NULL) && fbx_child(object->node, "Weights");
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (fbx_object_is(object, parts[i][0], parts[i][1])) {
            return true;
        }
    }
    return false;
}

static void remove_object(const fbx_object *object)
{
    object->node->removed = true;
    FBX_EACH_CHILD_LINK (link, object) {
        link->node->removed = true;
    }
    FBX_EACH_PARENT_LINK (link, object) {
        link->node->removed = true;
    }
}

static void name_by_key(fbx_scene *scene, const fbx_object *object, const char *kind)
{
    char key[FBX_KEY_SIZE];
    fbx_set_value(object->node, LABEL_VALUE,
                  fbx_object_label(&scene->graph.tree, kind, fbx_object_key(scene, object, key)));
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

bool fbx_write_surfaces(fbx_scene *scene, buffer *output, fln_error *error)
{
    const fbx_node *root = &scene->graph.tree.root;
    FBX_EACH_CHILD (link, fbx_child(root, "Connections")) {
        link->removed = !fbx_text_is(link, 0, "OO") && !fbx_text_is(link, 0, "OP");
    }
    FBX_EACH_CHILD (type, fbx_child(root, "Definitions")) {
        type->removed = !fbx_text_is(type, 0, "Material") && !fbx_text_is(type, 0, "Texture");
    }
    for (uint32_t i = 0; i < scene->graph.object_count; i++) {
        const fbx_object *object = &scene->graph.objects[i];
        if (!is_surface_part(object)) {
            remove_object(object);
        } else if (fbx_object_is(object, "Model", NULL)) {
            name_by_key(scene, object, "Model");
        } else if (fbx_object_is(object, "Deformer", "BlendShapeChannel")) {
            name_by_key(scene, object, "SubDeformer");
        } else if (fbx_object_is(object, "Geometry", "Shape")) {
            name_by_key(scene, object, "Geometry");
            ensure_normals(&scene->graph.tree, object->node);
        }
    }
    return fbx_tree_write(&scene->graph.tree, output, error);
}

bool fbx_has_meshes(const fbx_scene *scene)
{
    for (uint32_t i = 0; i < scene->model_count; i++) {
        const fbx_object *mesh = fbx_first_child(scene->models[i].object, "Geometry", "Mesh");
        const fbx_node *corners = mesh ? fbx_child(mesh->node, "PolygonVertexIndex") : NULL;
        if (corners && corners->value_count > 0 && corners->values->count > 0) {
            return true;
        }
    }
    return false;
}

fln_transform fbx_geometric_transform(const fbx_model *model)
{
    const fbx_model plain = {.order = FBX_ORDER_XYZ};
    fbx_parts parts = {0};
    fbx_property_vector(model->object, "GeometricTranslation", 0, parts.values[FBX_TRANSLATION]);
    fbx_property_vector(model->object, "GeometricRotation", 0, parts.values[FBX_ROTATION]);
    fbx_property_vector(model->object, "GeometricScaling", 1, parts.values[FBX_SCALING]);
    return fbx_model_transform(&plain, &parts);
}

static const fbx_node *find_cluster(const fbx_model *mesh, const fbx_model *bone)
{
    const fbx_object *skin = skin_of(fbx_first_child(mesh->object, "Geometry", "Mesh"));
    FBX_EACH_PARENT_LINK (link, bone->object) {
        if (fbx_object_is(link->parent, "Deformer", "Cluster") &&
            fbx_first_parent(link->parent, "Deformer", "Skin") == skin) {
            return link->parent->node;
        }
    }
    return NULL;
}

bool fbx_inverse_bind(const fbx_scene *scene, const fbx_model *mesh, const fbx_model *bone,
                      float inverse_bind[16], fln_error *error)
{
    SCRATCH_ARENA(scratch, scene->graph.tree.memory->context);
    fbx_numbers numbers;
    if (!fbx_read_numbers(&scratch, find_cluster(mesh, bone), "Transform", &numbers, error)) {
        return false;
    }
    if (numbers.count != MATRIX_SIZE) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the skin of \"%s\" has no bind matrix for \"%s\"; export the file again",
                    mesh->object->name, bone->object->name);
    }
    /* glTF asks for an exact bottom row, and some exporters round theirs. */
    for (int i = 0; i < MATRIX_SIZE; i++) {
        inverse_bind[i] = i % 4 < 3 ? (float)numbers.values[i] : (float)(i == MATRIX_SIZE - 1);
    }
    return true;
}
