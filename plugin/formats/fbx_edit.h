/* Puts new curves into an FBX scene's tree, leaving what shared the old ones as it was. */
#pragma once

#include "formats/fbx_take.h"

typedef struct fbx_editor {
    fbx_scene *scene;
    fbx_node *objects;
    fbx_node *connections;
    int64_t last_id;
    int32_t layer_change; /* in the number of objects of each class */
    int32_t curve_node_change;
    int32_t curve_change;
} fbx_editor;

typedef struct fbx_vector_key {
    double time; /* seconds on the file's timeline */
    double value[3];
} fbx_vector_key;

fbx_editor fbx_edit_start(fbx_scene *scene);

/* Gives a take that has no layer one. It must be opened again to show. */
void fbx_edit_ensure_layer(fbx_editor *editor, fbx_object *stack);

/* Makes linear curves through `keys` the only thing that moves this part in this take. */
bool fbx_edit_set_curves(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                         fbx_part part, const fbx_vector_key *keys, uint32_t key_count,
                         fln_error *error);

/* Brings the file's object counts up to date. */
void fbx_edit_finish(fbx_editor *editor);
