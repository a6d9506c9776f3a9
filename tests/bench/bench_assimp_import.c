/* The peer of a whole bake: a process that only imports a file with assimp. */
#include <assimp/cimport.h>
#include <assimp/scene.h>

#include <stdio.h>

int main(int count, char **arguments)
{
    const struct aiScene *scene = count == 2 ? aiImportFile(arguments[1], 0) : NULL;
    if (!scene) {
        fprintf(stderr, "%s\n",
                count == 2 ? aiGetErrorString() : "Usage: bench_assimp_import FILE");
        return 1;
    }
    printf("{\"clips\": %u}\n", scene->mNumAnimations);
    aiReleaseImport(scene);
    return 0;
}
