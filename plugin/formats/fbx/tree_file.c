/* Reads and writes a tree in the encoding of its file; declared in tree.h. */
#include "formats/fbx/encodings.h"
#include "platform/environment.h"

#include <string.h>

bool fbx_tree_read(arena *memory, const char *bytes, size_t size, fbx_tree *tree, fln_error *error)
{
    OWN_LOCALE();
    const size_t compared = size < strlen(FBX_BINARY_MAGIC) ? size : strlen(FBX_BINARY_MAGIC);
    *tree = (fbx_tree){.memory = memory, .file = {bytes, size}, .root = {.name = ""}};
    tree->ascii = compared > 0 && memcmp(bytes, FBX_BINARY_MAGIC, compared) != 0;
    return tree->ascii ? fbx_read_ascii(tree, error) : fbx_read_binary(tree, error);
}

bool fbx_tree_write(const fbx_tree *tree, buffer *output, fln_error *error)
{
    OWN_LOCALE();
    if (tree->memory->failed) {
        return fail_memory(error);
    }
    if (tree->ascii) {
        fbx_write_ascii(tree, output);
    } else if (!fbx_write_binary(tree, output, error)) {
        return false;
    }
    return !output->failed || fail_memory(error);
}
