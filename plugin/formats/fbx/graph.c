#include "formats/fbx/graph.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LINK_PROPERTY_VALUE = 3 };

static const struct {
    const char *written;
    char meant;
} escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};

static const char *escape(arena *memory, const char *text)
{
    SCRATCH_BUFFER(escaped, memory->context);
    for (; *text; text++) {
        const char letter[2] = {*text};
        const char *written = letter;
        for (size_t i = 0; i < COUNT_OF(escapes); i++) {
            written = *text == escapes[i].meant ? escapes[i].written : written;
        }
        buffer_text(&escaped, written);
    }
    const char *copy = escaped.data ? arena_string(memory, escaped.data) : NULL;
    memory->failed |= escaped.failed;
    return copy ? copy : "";
}

static void unescape(char *text)
{
    char *kept = text;
    while (*text) {
        size_t length = 1;
        char meant = *text;
        for (size_t i = 0; i < COUNT_OF(escapes); i++) {
            if (strncmp(text, escapes[i].written, strlen(escapes[i].written)) == 0) {
                length = strlen(escapes[i].written);
                meant = escapes[i].meant;
            }
        }
        *kept++ = meant;
        text += length;
    }
    *kept = '\0';
}

/* A label is "Kind::name" in ASCII files, and "name\0\1Kind" in binary ones. */
static const char *object_name(const fbx_tree *tree, const fbx_node *node)
{
    const fbx_span label = fbx_text(node, FBX_LABEL_VALUE);
    char *name = ARENA_NEW(tree->memory, char, label.size + 1);
    if (!name) {
        return "";
    }
    memcpy(name, label.bytes, label.size);
    if (tree->ascii) {
        char *separator = strstr(name, "::");
        name = separator ? separator + 2 : name;
        unescape(name);
    }
    utf8_mend(name);
    return name;
}

fbx_value fbx_escaped_text(fbx_tree *tree, const char *text)
{
    return fbx_string(tree->ascii && text ? escape(tree->memory, text) : text);
}

fbx_value fbx_object_label(fbx_tree *tree, const char *kind, const char *name)
{
    if (tree->ascii) {
        return fbx_string(arena_format(tree->memory, "%s::%s", kind, escape(tree->memory, name)));
    }
    char *text = arena_format(tree->memory, "%s-\1%s", name, kind);
    const fbx_value label = fbx_string(text);
    if (text) {
        text[strlen(name)] = '\0';
    }
    return label;
}

static const fbx_node *find_template(const fbx_node *definitions, const char *class_name)
{
    const fbx_node *type = fbx_find_record(definitions, class_name);
    return fbx_child(fbx_child(type, "PropertyTemplate"), "Properties70");
}

static uint32_t count_children(const fbx_node *node)
{
    uint32_t count = 0;
    FBX_EACH_CHILD (child, node) {
        count++;
    }
    return count;
}

static int compare_ids(const void *first, const void *second)
{
    const fbx_object *a = *(fbx_object *const *)first;
    const fbx_object *b = *(fbx_object *const *)second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id) : (a > b) - (a < b);
}

static bool read_objects(fbx_graph *graph, const fbx_node *section)
{
    const fbx_node *definitions = fbx_child(&graph->tree.root, "Definitions");
    const uint32_t count = count_children(section);
    graph->objects = ARENA_NEW(graph->tree.memory, fbx_object, count);
    graph->by_id = ARENA_NEW(graph->tree.memory, fbx_object *, count);
    if (!graph->objects || !graph->by_id) {
        return false;
    }
    FBX_EACH_CHILD (node, section) {
        fbx_object *object = &graph->objects[graph->object_count];
        *object = (fbx_object){.id = fbx_integer(node, 0, 0),
                               .node = node,
                               .name = object_name(&graph->tree, node),
                               .defaults = find_template(definitions, node->name),
                               .model = FLN_NONE};
        graph->by_id[graph->object_count++] = object;
    }
    qsort(graph->by_id, count, sizeof(fbx_object *), compare_ids);
    return !graph->tree.memory->failed;
}

static bool read_links(fbx_graph *graph, const fbx_node *section)
{
    fbx_link *links = ARENA_NEW(graph->tree.memory, fbx_link, count_children(section));
    size_t count = 0;
    if (!links) {
        return false;
    }
    FBX_EACH_CHILD (node, section) {
        /* A connection from a property names it after the child's id. */
        const bool from_object = fbx_text_is(node, 0, "OO") || fbx_text_is(node, 0, "OP");
        fbx_object *child = fbx_find_object(graph, fbx_integer(node, 1, 0));
        fbx_object *parent = fbx_find_object(graph, fbx_integer(node, 2, 0));
        if (from_object && child && parent) {
            links[count++] = (fbx_link){.node = node, .child = child, .parent = parent};
        }
    }
    while (count > 0) {
        fbx_link *link = &links[--count];
        link->next_child = link->parent->children;
        link->parent->children = link;
        link->next_parent = link->child->parents;
        link->child->parents = link;
    }
    return true;
}

bool fbx_graph_read(arena *memory, const char *bytes, size_t size, fbx_graph *graph,
                    fln_error *error)
{
    *graph = (fbx_graph){0};
    if (!fbx_tree_read(memory, bytes, size, &graph->tree, error)) {
        return false;
    }
    const fbx_node *objects = fbx_child(&graph->tree.root, "Objects");
    const fbx_node *connections = fbx_child(&graph->tree.root, "Connections");
    /* A binary file marks its end, but ASCII can be cut off between two sections. */
    if (graph->tree.ascii && !(objects && connections && connections->has_block)) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the FBX file is cut off before its %s section; copy or export it again",
                    objects ? "Connections" : "Objects");
    }
    return (read_objects(graph, objects) && read_links(graph, connections)) || fail_memory(error);
}

fbx_object *fbx_find_object(const fbx_graph *graph, int64_t id)
{
    uint32_t low = 0;
    uint32_t high = graph->object_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (graph->by_id[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    /* 0 is the scene's root, which has no object. */
    const bool found = id != 0 && low < graph->object_count && graph->by_id[low]->id == id;
    return found ? graph->by_id[low] : NULL;
}

bool fbx_object_is(const fbx_object *object, const char *class_name, const char *subclass)
{
    return strcmp(object->node->name, class_name) == 0 &&
           (!subclass || fbx_text_is(object->node, FBX_SUBCLASS_VALUE, subclass));
}

fbx_object *fbx_first_child(const fbx_object *object, const char *class_name, const char *subclass)
{
    FBX_EACH_CHILD_LINK (link, object) {
        if (fbx_link_is_to(link, "") && fbx_object_is(link->child, class_name, subclass)) {
            return link->child;
        }
    }
    return NULL;
}

fbx_object *fbx_first_parent(const fbx_object *object, const char *class_name, const char *subclass)
{
    FBX_EACH_PARENT_LINK (link, object) {
        if (fbx_link_is_to(link, "") && fbx_object_is(link->parent, class_name, subclass)) {
            return link->parent;
        }
    }
    return NULL;
}

bool fbx_link_is_to(const fbx_link *link, const char *property)
{
    return fbx_text_is(link->node, LINK_PROPERTY_VALUE, property);
}

fbx_node *fbx_find_record(const fbx_node *list, const char *name)
{
    FBX_EACH_CHILD (record, list) {
        if (fbx_text_is(record, 0, name)) {
            return record;
        }
    }
    return NULL;
}

const fbx_node *fbx_property(const fbx_object *object, const char *name)
{
    const fbx_node *own = fbx_find_record(fbx_child(object->node, "Properties70"), name);
    return own ? own : fbx_find_record(object->defaults, name);
}

int64_t fbx_property_integer(const fbx_object *object, const char *name, int64_t fallback)
{
    return fbx_integer(fbx_property(object, name), FBX_PROPERTY_VALUE, fallback);
}

double fbx_property_real(const fbx_object *object, const char *name, double fallback)
{
    return fbx_real(fbx_property(object, name), FBX_PROPERTY_VALUE, fallback);
}

void fbx_property_vector(const fbx_object *object, const char *name, double fallback,
                         double vector[3])
{
    const fbx_node *record = fbx_property(object, name);
    for (uint32_t axis = 0; axis < 3; axis++) {
        vector[axis] = fbx_real(record, FBX_PROPERTY_VALUE + axis, fallback);
    }
}
