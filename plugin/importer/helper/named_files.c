#include "importer/helper/named_files.h"

#include "formats/common/source_files.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <string.h>

void name_file(import_job *job, const char *reference)
{
    SCRATCH_ARENA(scratch, job->context);
    source_find_outside(job->source, &scratch, reference);
    job->memory.failed |= scratch.failed;
}

void name_gltf_files(import_job *job, const gltf_document *document)
{
    static const char *const lists[] = {"buffers", "images"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (int32_t i = 0; (size_t)i < gltf_count(document, lists[list]); i++) {
            const char *uri = gltf_text(gltf_item(document, lists[list], i), "uri");
            const char *path = uri[0] && !uri_is_data(uri) ? uri_decode(&job->memory, uri) : NULL;
            if (path) {
                name_file(job, path);
            }
        }
    }
}

void name_texture_files(import_job *job, const struct aiScene *scene)
{
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        const struct aiMaterial *material = scene->mMaterials[i];
        for (unsigned k = 0; k < material->mNumProperties; k++) {
            const struct aiMaterialProperty *property = material->mProperties[k];
            struct aiString path;
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
                aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, property->mSemantic,
                                    property->mIndex, &path) == aiReturn_SUCCESS) {
                name_file(job, path.data);
            }
        }
    }
}
