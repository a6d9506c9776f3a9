#include "importer/helper/dae/morphs.h"

#include "importer/helper/dae/target.h"

#include <string.h>

#define SPACES " \t\r\n"

/* What a <geometry> with a morph points to. */
typedef struct exposed_morph {
    xmlNode *morph;
    uint32_t first_node; /* among those that are added */
    uint32_t target_count;
    const char **names;
} exposed_morph;

static void set_attribute(xmlNode *element, const char *name, const char *value)
{
    xmlSetProp(element, (const xmlChar *)name, (const xmlChar *)value);
}

static xmlNode *add_child(xmlNode *parent, const char *tag)
{
    return xmlNewChild(parent, NULL, (const xmlChar *)tag, NULL);
}

/* The <morph> of the controller that `reference` names, or NULL. */
static xmlNode *morph_at(const dae_document *document, const char *reference)
{
    return dae_child(dae_find(document, "controller", reference), "morph");
}

static void expose_morph(const dae_document *document, xmlNode *morph, uint32_t *added)
{
    import_job *job = document->job;
    xmlNode *base = dae_find(document, "geometry", dae_attribute(morph, "source"));
    const xmlNode *source = dae_input(document, dae_child(morph, "targets"), "MORPH_TARGET");
    const xmlNode *list = dae_child(source, "IDREF_array");
    char *ids = arena_string(&job->memory,
                             dae_text(document, list ? list : dae_child(source, "Name_array")));
    const size_t width = dae_target_of(document, morph)->width;
    if (!base || base->_private || !ids) {
        return;
    }
    exposed_morph *exposed = JOB_NEW(job, exposed_morph, 1);
    *exposed = (exposed_morph){morph, *added, 0, JOB_NEW(job, const char *, width)};
    base->_private = exposed;
    char *rest = NULL;
    for (const char *id = strtok_r(ids, SPACES, &rest); id && exposed->target_count < width;
         id = strtok_r(NULL, SPACES, &rest)) {
        const char *name = dae_attribute(dae_find(document, "geometry", id), "name");
        const char *key = arena_format(&job->memory, "morph target %u", (*added)++);
        xmlNode *node = add_child(dae_shown_scene(document), "node");
        set_attribute(node, "id", key);
        set_attribute(node, "name", key);
        set_attribute(add_child(node, "instance_geometry"), "url",
                      arena_format(&job->memory, "#%s", id));
        exposed->names[exposed->target_count++] = name[0] ? arena_string(&job->memory, name) : id;
    }
}

uint32_t dae_expose_morphs(const dae_document *document)
{
    uint32_t added = 0;
    for (xmlNode *at = document->root; at; at = dae_step(at, document->root)) {
        const bool is_skin = dae_is(at, "skin");
        const char *link = is_skin ? "source" : "url";
        const xmlNode *morph = is_skin || dae_is(at, "instance_controller")
                                   ? morph_at(document, dae_attribute(at, link))
                                   : NULL;
        if (morph) {
            set_attribute(at, link, dae_attribute(morph, "source"));
        }
        if (dae_is(at, "morph") && dae_shown_scene(document)) {
            expose_morph(document, at, &added);
        }
    }
    return added;
}

static const exposed_morph *exposed_on(const dae_document *document, const xmlNode *node)
{
    const xmlNode *instance = node ? xmlFirstElementChild((xmlNode *)node) : NULL;
    while (instance && !dae_is(instance, "instance_geometry") &&
           !dae_is(instance, "instance_controller")) {
        instance = xmlNextElementSibling((xmlNode *)instance);
    }
    const xmlNode *geometry = dae_geometry_of(document, instance);
    return geometry ? geometry->_private : NULL;
}

xmlNode *dae_morph_of(const dae_document *document, const xmlNode *node)
{
    const exposed_morph *exposed = exposed_on(document, node);
    return exposed ? exposed->morph : NULL;
}

/* `starts` has the first mesh of each added node, and then the end. A geometry comes as one mesh
 * for each material, and `part` is the place of this one among them. */
static void add_targets(const dae_document *document, const exposed_morph *exposed, fln_mesh *mesh,
                        uint32_t part, const uint32_t *starts)
{
    import_job *job = document->job;
    const size_t floats = 3 * (size_t)mesh->vertex_count;
    const bool is_relative = strcmp(dae_attribute(exposed->morph, "method"), "RELATIVE") == 0;
    float *offsets = JOB_NEW(job, float, floats * exposed->target_count);
    float *weights = JOB_NEW(job, float, exposed->target_count);
    for (size_t target = 0; target < exposed->target_count; target++) {
        const uint32_t *start = &starts[exposed->first_node + target];
        const fln_mesh *shape =
            part < start[1] - start[0] ? &job->scene.meshes[*start + part] : NULL;
        weights[target] = (float)dae_target_of(document, exposed->morph)->rest[target];
        if (!shape || shape->vertex_count != mesh->vertex_count) {
            job_warn(job, "morph target \"%s\" does nothing, as its faces are not those of \"%s\"",
                     exposed->names[target], mesh->name);
            continue;
        }
        for (size_t i = 0; i < floats; i++) {
            offsets[target * floats + i] =
                shape->positions[i] - (is_relative ? 0 : mesh->positions[i]);
        }
    }
    mesh->morph_count = exposed->target_count;
    mesh->morph_names = exposed->names;
    mesh->morph_weights = weights;
    mesh->morph_positions = offsets;
}

void dae_gather_morphs(const dae_document *document, xmlNode *const *nodes, uint32_t added)
{
    imported_scene *scene = &document->job->scene;
    if (added == 0 || added > scene->bone_count) {
        return;
    }
    scene->bone_count -= added;
    uint32_t *starts = JOB_NEW(document->job, uint32_t, (size_t)added + 1);
    uint32_t next = 0;
    for (uint32_t node = 0; node <= added; node++) {
        while (next < scene->mesh_count &&
               (uint32_t)scene->meshes[next].bone < scene->bone_count + node) {
            next++;
        }
        starts[node] = next;
    }
    uint32_t part = 0;
    for (uint32_t i = 0; i < starts[0]; i++) {
        fln_mesh *mesh = &scene->meshes[i];
        const exposed_morph *exposed = exposed_on(document, nodes[mesh->bone]);
        part = i > 0 && mesh[-1].bone == mesh->bone ? part + 1 : 0;
        if (exposed) {
            add_targets(document, exposed, mesh, part, starts);
        }
    }
    scene->mesh_count = starts[0];
}
