/* Copies one primitive into the simplified document; see gltf_simplify in parts.h. */
#pragma once

#include "formats/gltf/builder.h"
#include "importer/helper/job.h"

typedef struct simplifier {
    import_job *job;
    gltf_document *document;
    gltf_builder *builder;
    int32_t *skins;       /* for each of the source's, 1 + its index here */
    gltf_values *decoded; /* for each accessor, once it has been read */
    fln_error *error;
} simplifier;

/* One primitive while it is being copied. */
typedef struct primitive_copy {
    const json_t *given;
    json_t *made;
    const char *name;
    uint32_t vertex_count;
    uint32_t joint_count;
    /* The vertices that its indices use, in order. Primitives often share one long list. */
    const uint32_t *used; /* NULL for all */
    uint32_t used_count;
} primitive_copy;

/* Fills `copy->made`. */
bool gltf_copy_primitive(const simplifier *work, primitive_copy *copy);
