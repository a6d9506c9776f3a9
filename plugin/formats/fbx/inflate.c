#include "formats/fbx/inflate.h"

#include <zlib.h>

char *fbx_inflate(arena *memory, fbx_span stream, size_t size)
{
    Bytef *output = ARENA_NEW(memory, Bytef, size);
    uLongf filled = size;
    const int status = output
                           ? uncompress(output, &filled, (const Bytef *)stream.bytes, stream.size)
                           : Z_MEM_ERROR;
    memory->failed |= status == Z_MEM_ERROR;
    return status == Z_OK && filled == size ? (char *)output : NULL;
}
