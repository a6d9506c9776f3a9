/* Running assimp; declared in assimp_scene.h. */
#include "importer/helper/assimp_scene.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <string.h>

/* assimp starts some messages with the name that it makes up for a file in memory. */
static const char *without_file_name(const char *reason)
{
    const char *name = strstr(reason, "$$$___magic___$$$");
    const char *rest = name ? name + strcspn(name, " ") : reason;
    return rest[0] ? rest + strspn(rest, " -") : "it cannot be parsed";
}

static void explain(const char *reason, fln_error *error)
{
    if (strstr(reason, "bad_alloc")) {
        fail(error, FLN_ERROR_LIMIT,
             "reading it takes more memory than the importer has; the file may be damaged");
    } else if (strstr(reason, "Draco")) {
        fail(error, FLN_ERROR_UNSUPPORTED,
             "this build of assimp cannot read KHR_draco_mesh_compression here (%.300s); export "
             "it without compression",
             reason);
    } else {
        fail(error, FLN_ERROR_FORMAT, "the file is damaged or cut off (%.*s); export it again",
             (int)strcspn(reason, "\r\n"), reason);
    }
}

const struct aiScene *assimp_read(const assimp_input *input, fln_error *error)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES,
                               !input->collada_ids);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        input->bytes, (unsigned)input->size, aiProcess_Triangulate, input->extension, settings);
    aiReleasePropertyStore(settings);
    if (!scene || !scene->mRootNode) {
        explain(scene ? "it has no scene" : without_file_name(aiGetErrorString()), error);
        return NULL;
    }
    return scene;
}

void assimp_matrix(const struct aiMatrix4x4 *given, float matrix[16])
{
    float rows[16];
    memcpy(rows, given, sizeof rows);
    for (size_t i = 0; i < 16; i++) {
        matrix[i] = rows[i % 4 * 4 + i / 4];
    }
}
