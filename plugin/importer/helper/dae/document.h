/* A COLLADA file as an XML tree. assimp reads its nodes, meshes and materials; its animations are
 * read here, since assimp takes every key for a linear one. */
#pragma once

#include "importer/helper/job.h"

#include <libxml/tree.h>

typedef struct dae_document {
    import_job *job;
    xmlDoc *tree;
    xmlNode *root;
    xmlNode *unused; /* see dae_split */
    struct _xmlHashTable *ids;
    xmlChar *scene_text;
} dae_document;

/* `document` starts zeroed. Close it whether or not this succeeds. */
bool dae_open(import_job *job, dae_document *document, fln_error *error);
void dae_close(dae_document *document);

/* Serialises as UTF-8 only the parts that assimp must read, so that a fault elsewhere cannot make
 * it fail. The others, such as the libraries of animations, become children of `unused`. */
bool dae_split(dae_document *document, const char **text, size_t *size, fln_error *error);

/* Each of these takes NULL for an element that is not there. */
bool dae_is(const xmlNode *element, const char *tag);
/* The first child with that tag, and the next sibling with the same tag. */
xmlNode *dae_child(const xmlNode *parent, const char *tag);
xmlNode *dae_next(const xmlNode *element);
/* The element after `element` in document order, among those below `top`. */
xmlNode *dae_step(const xmlNode *element, const xmlNode *top);
/* The same, but passing over its children. */
xmlNode *dae_step_over(const xmlNode *element, const xmlNode *top);
/* "" if there is none. */
const char *dae_attribute(const xmlNode *element, const char *name);
const char *dae_text(const dae_document *document, const xmlNode *element);
/* The element with that tag whose id is `reference`, which may start with "#". */
xmlNode *dae_find(const dae_document *document, const char *tag, const char *reference);
/* The source of the <input> with that semantic. */
xmlNode *dae_input(const dae_document *document, const xmlNode *owner, const char *semantic);

/* Whether the name of the tool that wrote the file holds `words`. */
bool dae_was_written_by(const dae_document *document, const char *words);
/* The <visual_scene> that the file shows. */
xmlNode *dae_shown_scene(const dae_document *document);
/* The <geometry> that an instance shows, directly or through a skin. */
xmlNode *dae_geometry_of(const dae_document *document, const xmlNode *instance);
/* The <camera> that a <node> showed before dae_split. */
xmlNode *dae_camera_of(const dae_document *document, const xmlNode *node);
/* The <node> of each of the bones that assimp gave the job's scene. */
xmlNode **dae_match_bones(const dae_document *document);

typedef struct dae_numbers {
    size_t count;
    double *values;
} dae_numbers;

dae_numbers dae_read_numbers(const dae_document *document, const xmlNode *element);

#define DAE_EACH_CHILD(child, parent, tag)                                                         \
    for (const xmlNode *(child) = dae_child(parent, tag); (child); (child) = dae_next(child))
