/* The objects of an FBX tree, their properties and the connections between them. */
#pragma once

#include "formats/fbx/tree.h"

typedef struct fbx_object {
    int64_t id;
    fbx_node *node;            /* its name is the object's class, such as "Model" */
    const char *name;          /* valid UTF-8 */
    const fbx_node *defaults;  /* the properties of its class's template; may be NULL */
    struct fbx_link *children; /* both in the file's order */
    struct fbx_link *parents;
    int32_t model; /* its place among the scene's models, or FLN_NONE */
} fbx_object;

typedef struct fbx_link {
    fbx_node *node;
    fbx_object *child;
    fbx_object *parent;
    struct fbx_link *next_child; /* of the same parent */
    struct fbx_link *next_parent;
} fbx_link;

typedef struct fbx_graph {
    fbx_tree tree;
    uint32_t object_count;
    fbx_object *objects; /* in the file's order */
    fbx_object **by_id;
} fbx_graph;

/* Where a property record's numbers start. */
enum { FBX_PROPERTY_VALUE = 4 };
/* The values of an object's record, after its id. */
enum { FBX_LABEL_VALUE = 1, FBX_SUBCLASS_VALUE = 2 };

#define FBX_EACH_CHILD_LINK(link, object)                                                          \
    for (fbx_link *link = (object)->children; link; link = link->next_child)
#define FBX_EACH_PARENT_LINK(link, object)                                                         \
    for (fbx_link *link = (object)->parents; link; link = link->next_parent)

bool fbx_graph_read(arena *memory, const char *bytes, size_t size, fbx_graph *graph,
                    fln_error *error);

/* The first object with this id, or NULL. */
fbx_object *fbx_find_object(const fbx_graph *graph, int64_t id);

/* A NULL `subclass` matches any. */
bool fbx_object_is(const fbx_object *object, const char *class_name, const char *subclass);
fbx_object *fbx_first_child(const fbx_object *object, const char *class_name, const char *subclass);
fbx_object *fbx_first_parent(const fbx_object *object, const char *class_name,
                             const char *subclass);

/* Whether the link goes to this property of its parent; "" is the parent itself. */
bool fbx_link_is_to(const fbx_link *link, const char *property);

/* The child whose first value is `name`, such as a property in a Properties70 node. */
fbx_node *fbx_find_record(const fbx_node *list, const char *name);
/* The object's own record, else its template's, else NULL. */
const fbx_node *fbx_property(const fbx_object *object, const char *name);
int64_t fbx_property_integer(const fbx_object *object, const char *name, int64_t fallback);
double fbx_property_real(const fbx_object *object, const char *name, double fallback);
void fbx_property_vector(const fbx_object *object, const char *name, double fallback,
                         double vector[3]);

/* Any text as a value, which ASCII has to escape. */
fbx_value fbx_escaped_text(fbx_tree *tree, const char *text);
/* An object's second value, which the two encodings spell differently. */
fbx_value fbx_object_label(fbx_tree *tree, const char *kind, const char *name);
