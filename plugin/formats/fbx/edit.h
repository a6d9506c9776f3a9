/* Puts new curves into an FBX scene's tree, leaving what shared the old ones as it was. */
#pragma once

#include "formats/fbx/take.h"

/* The classes of object that an edit adds or removes. */
typedef enum fbx_class {
    FBX_CLASS_MODEL,
    FBX_CLASS_ATTRIBUTE,
    FBX_CLASS_LAYER,
    FBX_CLASS_CURVE_NODE,
    FBX_CLASS_CURVE,
    FBX_CLASS_COUNT
} fbx_class;

typedef struct fbx_editor {
    fbx_scene *scene;
    fbx_node *objects;
    fbx_node *connections;
    int64_t last_id;
    int32_t count_changes[FBX_CLASS_COUNT];
} fbx_editor;

typedef struct fbx_vector_key {
    double time; /* seconds on the file's timeline */
    double value[3];
} fbx_vector_key;

/* A top-level record, which is added if the file lacks it. */
fbx_node *fbx_edit_section(fbx_tree *tree, const char *name);

fbx_editor fbx_edit_start(fbx_scene *scene);

/* These add to the tree alone: the scene's graph does not show what they make. */
fbx_node *fbx_edit_add_object(fbx_editor *editor, fbx_class class_id, const char *name,
                              const char *subclass);
/* A NULL `parent` is the scene's root; a NULL `property` is the parent itself. */
fbx_node *fbx_edit_connect(const fbx_editor *editor, const fbx_node *child, const fbx_node *parent,
                           const char *property);

/* Gives a take that has no layer one. It must be opened again to show. */
void fbx_edit_ensure_layer(fbx_editor *editor, fbx_object *stack);

/* Makes linear curves through `keys` the only thing that moves this part in this take. */
bool fbx_edit_set_curves(fbx_editor *editor, const fbx_take *take, const fbx_model *model,
                         fbx_part part, const fbx_vector_key *keys, uint32_t key_count,
                         fln_error *error);

/* Brings the file's object counts up to date. */
void fbx_edit_finish(fbx_editor *editor);
