#include "importer/source_format.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/mmd/vmd.h"

#include <string.h>

#define READABLE_FORMATS "glTF, GLB, VRM, VRMA, FBX, DAE, BVH, PMX and VMD"

enum { HEAD_SIZE = 4096 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* `text` is `head` without its byte order mark. */
static bool recognise(const char *head, const char *text, source_format *format)
{
    text += strspn(text, " \t\r\n");
    if (starts_with(head, "glTF")) {
        *format = SOURCE_GLB;
    } else if (starts_with(head, "PMX ")) {
        *format = SOURCE_PMX;
    } else if (starts_with(head, VMD_SIGNATURE)) {
        *format = SOURCE_VMD;
    } else if (text[0] == '{') {
        *format = SOURCE_GLTF;
    } else if (starts_with(text, "HIERARCHY")) {
        *format = SOURCE_BVH;
    } else if (text[0] == '<' && strstr(text, "<COLLADA")) {
        *format = SOURCE_DAE;
    } else if (starts_with(head, "Kaydara FBX Binary") || starts_with(text, "; FBX") ||
               strstr(text, "FBXHeaderExtension")) {
        *format = SOURCE_FBX;
    } else {
        return false;
    }
    return true;
}

static bool refuse(const source_file *source, const char *head, fln_error *error)
{
    if (source->size == 0) {
        return fail(error, FLN_ERROR_FORMAT, "the file is empty; export it again");
    }
    if (starts_with(head, "version https://git-lfs")) {
        return fail(error, FLN_ERROR_FORMAT,
                    "this is a Git LFS pointer, not the file itself; run `git lfs pull`");
    }
    return fail(error, FLN_ERROR_UNSUPPORTED,
                "unsupported format; Flounce reads " READABLE_FORMATS);
}

bool source_identify(source_file *source, fln_error *error)
{
    arena *memory = &source->base.memory;
    const decoded_text text = text_from_bytes(memory, source->bytes, source->size);
    if (memory->failed) {
        return fail_memory(error);
    }
    source->bytes = text.bytes;
    source->size = text.size;
    char head[HEAD_SIZE] = "";
    memcpy(head, source->bytes, source->size < HEAD_SIZE ? source->size : HEAD_SIZE - 1);
    if (!recognise(head, head + text.mark_size, &source->format)) {
        return refuse(source, head, error);
    }
    const char *folder = path_beside(memory, source->path, ".");
    source->folder = folder ? path_resolve(memory, folder) : NULL;
    return !memory->failed || fail_memory(error);
}
