#include "formats/fbx/surfaces.h"

#include "formats/fbx/array.h"

enum { MATRIX_SIZE = 16 };

const fbx_object *fbx_skin_of(const fbx_object *geometry)
{
    return geometry ? fbx_first_child(geometry, "Deformer", "Skin") : NULL;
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
    const fbx_object *skin = fbx_skin_of(fbx_first_child(mesh->object, "Geometry", "Mesh"));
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
