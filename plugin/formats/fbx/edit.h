/* Adds objects to an FBX scene's tree, and removes them. The scene's graph does not show what is
 * added until the tree is written and read again. A failure sets the tree's `memory->failed`. */
#pragma once

#include "formats/fbx/scene.h"

/* The classes of object that an edit adds. */
typedef enum fbx_class {
    FBX_CLASS_MODEL,
    FBX_CLASS_ATTRIBUTE,
    FBX_CLASS_TAKE,
    FBX_CLASS_LAYER,
    FBX_CLASS_CURVE_NODE,
    FBX_CLASS_CURVE,
    FBX_CLASS_VIDEO,
    FBX_CLASS_SKIN,
    FBX_CLASS_CLUSTER
} fbx_class;

typedef struct fbx_editor {
    fbx_scene *scene;
    fbx_tree *tree;
    fbx_node *objects;
    fbx_node *connections;
    int64_t last_id;
} fbx_editor;

fbx_editor fbx_edit_start(fbx_scene *scene);
/* Brings the file's object counts up to date. Call it once, before the tree is written. */
void fbx_edit_finish(const fbx_editor *editor);

/* The top-level record of that name, which is added if the file lacks it. */
fbx_node *fbx_edit_section(fbx_tree *tree, const char *name);
/* Says in the file's header that Flounce wrote it, so that a later bake may replace it. */
void fbx_edit_sign(const fbx_editor *editor);

fbx_node *fbx_edit_add_object(fbx_editor *editor, fbx_class class_id, const char *name,
                              const char *subclass);
/* A NULL `parent` is the scene's root; a NULL `property` is the parent itself. */
fbx_node *fbx_edit_connect(const fbx_editor *editor, const fbx_node *child, const fbx_node *parent,
                           const char *property);
/* Adds a record to a Properties70 node. `kind` is the editor that programs show for the type. */
void fbx_edit_add_property(fbx_tree *tree, fbx_node *properties, const char *name, const char *type,
                           const char *kind, fbx_value value);

/* A bone or else an empty node, with a transform in the file's units and axes. */
fbx_node *fbx_edit_add_model(fbx_editor *editor, const char *name, bool is_bone,
                             const fbx_node *parent, const fln_transform *transform);

/* Both connect a curve node with no curves to a layer and to a property of its target. */
fbx_node *fbx_edit_drive_part(fbx_editor *editor, const fbx_node *layer, const fbx_model *model,
                              fbx_part part, const double unkeyed[3]);
fbx_node *fbx_edit_drive_morph(fbx_editor *editor, const fbx_node *layer, const fbx_object *channel,
                               double unkeyed);
/* A curve with no keys, on a property of a curve node. */
fbx_node *fbx_edit_add_curve(fbx_editor *editor, const fbx_node *curve_node, const char *property,
                             const char *name);

/* Adds a layer to a take that has none. Call fbx_take_open again to see it. */
void fbx_edit_ensure_layer(fbx_editor *editor, fbx_object *stack);

/* Removes an object and its connections. */
void fbx_edit_remove(const fbx_object *object);

typedef enum fbx_link_kind { FBX_TO_OBJECTS, FBX_TO_PROPERTIES } fbx_link_kind;

/* Counts only the connections that have not been removed. */
uint32_t fbx_count_parents(const fbx_object *object, fbx_link_kind kind);
