#include "formats/fbx/inheritance.h"

#include "formats/fbx/rig.h"

static void inherit_as_matrix(fbx_tree *tree, fbx_model *model)
{
    const fbx_value mode = fbx_int32(FBX_INHERIT_AS_MATRIX);
    fbx_node *properties = fbx_child(model->object->node, "Properties70");
    fbx_node *record = fbx_find_record(properties, "InheritType");
    if (record) {
        fbx_set_value(record, FBX_PROPERTY_VALUE, mode);
    } else {
        properties =
            properties ? properties : fbx_add_block(tree, model->object->node, "Properties70");
        fbx_edit_add_property(tree, properties, "InheritType", "enum", "", mode);
    }
    model->inheritance = FBX_INHERIT_AS_MATRIX;
}

bool fbx_inherit_as_matrices(fbx_editor *editor, bool *is_scaled, fln_error *error)
{
    const fbx_scene *scene = editor->scene;
    SCRATCH_ARENA(scratch, editor->tree->memory->context);
    const bool *matters = NULL;
    for (uint32_t i = 0; i < scene->model_count; i++) {
        fbx_model *model = &scene->models[i];
        if (model->parent == FLN_NONE || !is_scaled[model->parent]) {
            continue;
        }
        is_scaled[i] = true;
        if (model->inheritance == FBX_INHERIT_AS_MATRIX) {
            continue;
        }
        matters = matters ? matters : fbx_where_inheritance_matters(&scratch, scene, error);
        if (!matters) {
            return false;
        }
        if (!matters[i]) {
            inherit_as_matrix(editor->tree, model);
        }
    }
    return !editor->tree->memory->failed || fail_memory(error);
}
