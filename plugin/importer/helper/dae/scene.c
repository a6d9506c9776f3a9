/* The part of a COLLADA file that assimp reads; declared in document.h. */
#include "importer/helper/dae/document.h"

#include <string.h>

xmlNode *dae_shown_scene(const dae_document *document)
{
    const xmlNode *shown = dae_child(dae_child(document->root, "scene"), "instance_visual_scene");
    return dae_find(document, "visual_scene", dae_attribute(shown, "url"));
}

xmlNode *dae_geometry_of(const dae_document *document, const xmlNode *instance)
{
    const char *url = dae_attribute(instance, "url");
    const xmlNode *skin = dae_child(dae_find(document, "controller", url), "skin");
    return dae_find(document, "geometry", skin ? dae_attribute(skin, "source") : url);
}

static bool is_among(const xmlNode *element, const char *const *tags)
{
    while (*tags && !dae_is(element, *tags)) {
        tags++;
    }
    return *tags != NULL;
}

/* Marks the geometries and skins that some node shows. */
static void mark_instanced(const dae_document *document)
{
    for (const xmlNode *at = document->root; at; at = dae_step(at, document->root)) {
        const bool shows = dae_is(at, "instance_geometry") || dae_is(at, "instance_controller");
        xmlNode *geometry = shows ? dae_geometry_of(document, at) : NULL;
        xmlNode *controller = dae_find(document, "controller", dae_attribute(at, "url"));
        if (geometry) {
            geometry->extra = true;
        }
        if (geometry && controller) {
            controller->extra = true;
        }
    }
}

static bool is_for_assimp(const xmlNode *element)
{
    static const char *const top[] = {"asset",
                                      "library_images",
                                      "library_effects",
                                      "library_materials",
                                      "library_nodes",
                                      "library_geometries",
                                      "library_controllers",
                                      "library_visual_scenes",
                                      "scene",
                                      NULL};
    static const char *const in_nodes[] = {"node",
                                           "instance_node",
                                           "instance_geometry",
                                           "instance_controller",
                                           "matrix",
                                           "scale",
                                           "translate",
                                           "rotate",
                                           "lookat",
                                           NULL};
    if (dae_is(element->parent, "COLLADA")) {
        return is_among(element, top);
    }
    if (dae_is(element->parent, "library_geometries") ||
        dae_is(element->parent, "library_controllers")) {
        return element->extra;
    }
    if (dae_is(element->parent, "node") || dae_is(element->parent, "visual_scene")) {
        return is_among(element, in_nodes);
    }
    return !dae_is(element->parent, "scene") || dae_is(element, "instance_visual_scene");
}

/* Blender 3.4 lists an object's scale first and its location last, which by the standard would turn
 * and scale the location. */
static void mend_blender_order(const dae_document *document)
{
    const bool is_blender = dae_was_written_by(document, "Blender");
    for (xmlNode *at = document->root; is_blender && at; at = dae_step(at, document->root)) {
        xmlNode *scale = xmlFirstElementChild(at);
        xmlNode *location = dae_child(at, "translate");
        if (dae_is(scale, "scale") && strcmp(dae_attribute(location, "sid"), "location") == 0) {
            xmlAddNextSibling(location, scale);
            xmlUnlinkNode(location);
            xmlAddPrevSibling(xmlFirstElementChild(at), location);
        }
    }
}

bool dae_split(dae_document *document, const char **text, size_t *size, fln_error *error)
{
    xmlNode *root = document->root;
    mend_blender_order(document);
    mark_instanced(document);
    for (xmlNode *at = dae_step(root, root); at;) {
        xmlNode *element = at;
        const bool stays = is_for_assimp(element);
        at = stays ? dae_step(element, root) : dae_step_over(element, root);
        if (dae_is(element, "instance_camera")) {
            /* A node's `_private` is for its dae_target. */
            element->parent->psvi = element;
        }
        if (!stays) {
            xmlUnlinkNode(element);
            xmlAddChild(document->unused, element);
        }
    }
    int length = 0;
    xmlDocDumpMemoryEnc(root->doc, &document->scene_text, &length, "UTF-8");
    *text = (const char *)document->scene_text;
    *size = (size_t)length;
    return *text || fail_memory(error);
}

xmlNode *dae_camera_of(const dae_document *document, const xmlNode *node)
{
    return dae_find(document, "camera", dae_attribute(node ? node->psvi : NULL, "url"));
}

/* The next <node> and <instance_node> of a node that have no bone yet. */
typedef struct child_cursor {
    xmlNode *node;
    xmlNode *instance;
} child_cursor;

static child_cursor first_children(const xmlNode *parent)
{
    return (child_cursor){dae_child(parent, "node"), dae_child(parent, "instance_node")};
}

/* assimp lists a node's own children first, and then the nodes that it instances. */
static xmlNode *take_child(const dae_document *document, child_cursor *next)
{
    xmlNode *found = next->node;
    next->node = dae_next(found);
    for (; next->instance && !found; next->instance = dae_next(next->instance)) {
        found = dae_find(document, "node", dae_attribute(next->instance, "url"));
    }
    return found;
}

xmlNode **dae_match_bones(const dae_document *document)
{
    const imported_scene *scene = &document->job->scene;
    child_cursor top = first_children(dae_shown_scene(document));
    child_cursor *cursors = JOB_NEW(document->job, child_cursor, scene->bone_count);
    xmlNode **nodes = JOB_NEW(document->job, xmlNode *, scene->bone_count);
    for (uint32_t bone = 0; bone < scene->bone_count; bone++) {
        const int32_t parent = scene->parents[bone];
        nodes[bone] = take_child(document, parent == FLN_NONE ? &top : &cursors[parent]);
        cursors[bone] = first_children(nodes[bone]);
    }
    return nodes;
}
