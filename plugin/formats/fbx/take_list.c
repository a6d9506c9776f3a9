#include "formats/fbx/take_list.h"

#include <math.h>
#include <string.h>

static fbx_value file_name_of(fbx_tree *tree, const char *take)
{
    return fbx_escaped_text(tree, arena_format(tree->memory, "%s.tak", take));
}

fbx_node *fbx_list_take(fbx_editor *editor, const char *name, const fbx_take *timing)
{
    fbx_tree *tree = editor->tree;
    const double ticks = editor->scene->ticks_per_second;
    const fbx_value start = fbx_int64(llround(timing->start * ticks));
    const fbx_value stop = fbx_int64(llround((timing->start + timing->duration) * ticks));
    fbx_node *stack = fbx_edit_add_object(editor, FBX_CLASS_TAKE, name, "");
    fbx_node *properties = fbx_add_block(tree, stack, "Properties70");
    fbx_edit_add_property(tree, properties, "LocalStart", "KTime", "Time", start);
    fbx_edit_add_property(tree, properties, "LocalStop", "KTime", "Time", stop);
    fbx_edit_add_property(tree, properties, "ReferenceStart", "KTime", "Time", start);
    fbx_edit_add_property(tree, properties, "ReferenceStop", "KTime", "Time", stop);
    fbx_add(tree, stack, FBX_ADDED_RECORD, FBX_VALUES(fbx_double(timing->fps)));

    fbx_node *section = fbx_edit_section(tree, "Takes");
    if (!fbx_child(section, "Current")) {
        fbx_add(tree, section, "Current", FBX_VALUES(fbx_escaped_text(tree, name)));
    }
    fbx_node *entry = fbx_add(tree, section, "Take", FBX_VALUES(fbx_escaped_text(tree, name)));
    fbx_add(tree, entry, "FileName", FBX_VALUES(file_name_of(tree, name)));
    fbx_add(tree, entry, "LocalTime", FBX_VALUES(start, stop));
    fbx_add(tree, entry, "ReferenceTime", FBX_VALUES(start, stop));
    return stack;
}

static bool names_take(fbx_tree *tree, const fbx_node *node, uint32_t index, const char *name)
{
    const char *written = fbx_escaped_text(tree, name).data.bytes;
    return written && fbx_text_is(node, index, written);
}

static fbx_node *find_entry(fbx_tree *tree, const char *name)
{
    const char *written = fbx_escaped_text(tree, name).data.bytes;
    FBX_EACH_CHILD (entry, fbx_child(&tree->root, "Takes")) {
        if (written && !entry->removed && strcmp(entry->name, "Take") == 0 &&
            fbx_text_is(entry, 0, written)) {
            return entry;
        }
    }
    return NULL;
}

static void replace_current(fbx_tree *tree, const char *removed, const char *current)
{
    const fbx_node *document = fbx_child(fbx_child(&tree->root, "Documents"), "Document");
    fbx_node *active = fbx_find_record(fbx_child(document, "Properties70"), "ActiveAnimStackName");
    fbx_node *listed = fbx_child(fbx_child(&tree->root, "Takes"), "Current");
    if (names_take(tree, active, FBX_PROPERTY_VALUE, removed)) {
        fbx_set_value(active, FBX_PROPERTY_VALUE, fbx_escaped_text(tree, current));
    }
    if (names_take(tree, listed, 0, removed)) {
        fbx_set_value(listed, 0, fbx_escaped_text(tree, current));
    }
}

void fbx_relist_takes(const fbx_editor *editor, const char *const *names, const char *current)
{
    fbx_tree *tree = editor->tree;
    bool any_removed = false;
    for (uint32_t i = 0; i < editor->scene->take_count; i++) {
        const fbx_object *stack = editor->scene->takes[i];
        if (names[i] && strcmp(names[i], stack->name) == 0) {
            continue;
        }
        fbx_node *entry = find_entry(tree, stack->name);
        if (names[i]) {
            fbx_set_value(stack->node, FBX_LABEL_VALUE,
                          fbx_object_label(tree, "AnimStack", names[i]));
            fbx_set_value(entry, 0, fbx_escaped_text(tree, names[i]));
            fbx_set_value(fbx_child(entry, "FileName"), 0, file_name_of(tree, names[i]));
            continue;
        }
        any_removed = true;
        fbx_edit_remove(stack);
        replace_current(tree, stack->name, current);
        if (entry) {
            entry->removed = true;
        }
    }
    if (any_removed) {
        fbx_remove_idle_animation(&editor->scene->graph);
    }
}

/* Whether it had parents of this kind, and has lost them all. */
static bool is_orphaned(const fbx_object *object, fbx_link_kind kind)
{
    bool had_any = false;
    FBX_EACH_PARENT_LINK (link, object) {
        had_any |= fbx_link_is_to(link, "") == (kind == FBX_TO_OBJECTS);
    }
    return had_any && fbx_count_parents(object, kind) == 0;
}

void fbx_remove_idle_animation(const fbx_graph *graph)
{
    static const char *const classes[] = {"AnimationLayer", "AnimationCurveNode", "AnimationCurve"};
    for (size_t level = 0; level < COUNT_OF(classes); level++) {
        for (uint32_t i = 0; i < graph->object_count; i++) {
            const fbx_object *object = &graph->objects[i];
            if (fbx_object_is(object, classes[level], NULL) &&
                (is_orphaned(object, FBX_TO_OBJECTS) || is_orphaned(object, FBX_TO_PROPERTIES))) {
                fbx_edit_remove(object);
            }
        }
    }
}
