#include "formats/gltf/images.h"

#include "base/context.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/images/image.h"
#include "platform/path_syntax.h"

#include <ctype.h>
#include <string.h>

bool gltf_is_core_image(const void *file, size_t size)
{
    const char *type = image_type(file, size);
    return type && (strcmp(type, "image/png") == 0 || strcmp(type, "image/jpeg") == 0);
}

static bool is_relative(const char *uri)
{
    return uri[0] != '/' && uri[0] != '\\' && uri[strcspn(uri, ":/")] != ':';
}

static void redirect(gltf_builder *builder, json_t *picture, const char *path)
{
    SCRATCH_ARENA(scratch, builder->context);
    SCRATCH_BUFFER(uri, builder->context);
    const char *source = builder->base->source->folder;
    const char *way = source ? path_way_from(&scratch, path, source) : NULL;
    if (way && path_root_length(way) > 0) {
        buffer_text(&uri, way[0] == '/' ? "file:" : "file:///");
    }
    const char *plain = uri.size > 0 ? "-._~/:" : "-._~/";
    for (const unsigned char *at = (const unsigned char *)way; at && *at; at++) {
        buffer_format(&uri, isalnum(*at) || strchr(plain, *at) ? "%c" : "%%%02X", *at);
    }
    buffer_text(&uri, gltf_text(picture, "uri"));
    gltf_set(builder, picture, "uri", scratch.failed || uri.failed ? NULL : json_string(uri.data));
}

static void embed_image(gltf_builder *builder, int32_t index, const char *path)
{
    json_t *picture = gltf_item(builder->base, "images", index);
    const char *uri = gltf_text(picture, "uri");
    gltf_bytes file;
    fln_error fault = {0};
    if (!gltf_read_image(builder->base, index, &file, &fault)) {
        builder->failed |= fault.code == FLN_ERROR_MEMORY;
        if (is_relative(uri)) {
            redirect(builder, picture, path);
        }
        return;
    }
    const char *type = image_type(file.data, file.size);
    if (!type) {
        context_warn(builder->context,
                     "%s: \"%.200s\" is named as an image but is none, so it is not stored here",
                     path, uri);
        return;
    }
    json_object_del(picture, "uri");
    gltf_set(builder, picture, "bufferView",
             json_integer(gltf_add_view(builder, file.data, file.size)));
    gltf_set(builder, picture, "mimeType", json_string(type));
}

void gltf_embed_images(gltf_builder *builder, const char *path)
{
    for (int32_t i = 0; (size_t)i < gltf_count(builder->base, "images"); i++) {
        const char *uri = gltf_text(gltf_item(builder->base, "images", i), "uri");
        if (uri[0] && !uri_is_data(uri)) {
            embed_image(builder, i, path);
        }
    }
}
