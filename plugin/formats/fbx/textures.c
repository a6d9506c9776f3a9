#include "formats/fbx/textures.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/common/base64.h"
#include "formats/common/source_files.h"
#include "formats/images/image.h"
#include "platform/path_syntax.h"

#include <string.h>

/* A file that is embedded once, and known from then on by the path that first named it. */
typedef struct embedded_file {
    const char *found;
    const char *stated;
} embedded_file;

typedef struct mover {
    fbx_editor *editor;
    arena *memory;
    const source_file *source;
    const char *output;
    bool embeds;
    buffer *embedded;
} mover;

static const char *text_of(arena *memory, const fbx_node *holder, const char *field)
{
    const fbx_span text = fbx_text(fbx_child(holder, field), 0);
    char *copy = ARENA_NEW(memory, char, text.size + 1);
    return copy ? memcpy(copy, text.bytes, text.size) : "";
}

static bool has_content(const fbx_node *video)
{
    const fbx_node *content = fbx_child(video, "Content");
    return content && content->value_count > 0 && strchr("SR", content->values->type) &&
           content->values->data.size > 0;
}

static void set_path(fbx_tree *tree, fbx_node *holder, const char *path)
{
    const fbx_value value = fbx_escaped_text(tree, path);
    fbx_node *field = fbx_child(holder, "RelativeFilename");
    if (field) {
        fbx_set_value(field, 0, value);
    } else {
        fbx_add(tree, holder, "RelativeFilename", &value, 1);
    }
    fbx_set_value(fbx_find_record(fbx_child(holder, "Properties70"), "RelPath"), FBX_PROPERTY_VALUE,
                  value);
}

static fbx_node *add_video(fbx_editor *editor, const fbx_object *texture, const char *path)
{
    fbx_node *video = fbx_edit_add_object(editor, FBX_CLASS_VIDEO, texture->name, "Clip");
    fbx_add(editor->tree, video, "Type", FBX_VALUES(fbx_string("Clip")));
    fbx_add(editor->tree, video, "Filename", FBX_VALUES(fbx_escaped_text(editor->tree, path)));
    set_path(editor->tree, video, path);
    fbx_edit_connect(editor, video, texture->node, NULL);
    return video;
}

static void set_content(fbx_tree *tree, fbx_node *video, fbx_span file)
{
    fbx_value content = {.type = 'R', .data = file};
    if (tree->ascii) {
        SCRATCH_BUFFER(text, tree->memory->context);
        base64_encode(&text, file.bytes, file.size);
        tree->memory->failed |= text.failed;
        content = fbx_string(text.failed ? NULL : arena_string(tree->memory, text.data));
    }
    fbx_node *empty = fbx_child(video, "Content");
    if (empty) {
        empty->removed = true;
    }
    fbx_add(tree, video, "Content", &content, 1);
}

/* The path under which the file is now embedded, or NULL if it is no image or cannot be read. */
static const char *embed(const mover *move, const fbx_object *texture, fbx_node *video,
                         embedded_file file)
{
    const embedded_file *earlier = (const embedded_file *)(void *)move->embedded->data;
    for (size_t i = 0; i < move->embedded->size / sizeof file; i++) {
        if (strcmp(earlier[i].found, file.found) == 0) {
            return earlier[i].stated;
        }
    }
    char *bytes;
    size_t size;
    fln_error fault = {0};
    if (!source_read_outside(move->source, move->memory, file.stated, &bytes, &size, &fault) ||
        size > LIMIT_TEXTURE_FILE_BYTES || !image_type(bytes, size)) {
        move->memory->failed |= fault.code == FLN_ERROR_MEMORY;
        return NULL;
    }
    set_content(move->editor->tree, video ? video : add_video(move->editor, texture, file.stated),
                (fbx_span){bytes, size});
    buffer_append(move->embedded, &file, sizeof file);
    return file.stated;
}

/* The path of a file that Flounce may not read is kept valid too, for other programs. */
static const char *stated_place(const mover *move, const char *stated)
{
    const char *relative = path_with_slashes(move->memory, stated);
    const char *path = relative && path_root_length(relative) == 0
                           ? arena_format(move->memory, "%s/%s", move->source->folder, relative)
                           : NULL;
    return path && path_is_file(path) ? path_resolve(move->memory, path) : NULL;
}

static const char *path_from_output(const mover *move, const char *file)
{
    const char *folder = path_beside(move->memory, file, ".");
    const char *resolved = folder ? path_resolve(move->memory, folder) : NULL;
    const char *way = resolved ? path_way_from(move->memory, move->output, resolved) : NULL;
    return way ? arena_format(move->memory, "%s%s", way, path_name(file)) : NULL;
}

static void move_texture(const mover *move, const fbx_object *texture)
{
    const fbx_object *media = fbx_first_child(texture, "Video", NULL);
    fbx_node *video = media ? media->node : NULL;
    const char *stated = text_of(move->memory, texture->node, "RelativeFilename");
    stated = stated[0] ? stated : text_of(move->memory, texture->node, "FileName");
    if (has_content(video)) {
        return;
    }
    const char *readable = source_find_outside(move->source, move->memory, stated);
    const char *found = readable ? readable : stated_place(move, stated);
    const char *path = found ? path_from_output(move, found) : NULL;
    const bool is_outside =
        path && (path_root_length(path) > 0 || strncmp(path, "../", strlen("../")) == 0);
    if (is_outside && readable && move->embeds) {
        const char *inside = embed(move, texture, video, (embedded_file){readable, stated});
        path = inside ? inside : path;
    }
    if (path && strcmp(path, stated) != 0) {
        set_path(move->editor->tree, texture->node, path);
        set_path(move->editor->tree, video, path);
    }
}

bool fbx_move_textures(fbx_editor *editor, const source_file *source, const char *output,
                       bool embeds, fln_error *error)
{
    const fbx_graph *graph = &editor->scene->graph;
    arena *memory = editor->tree->memory;
    SCRATCH_BUFFER(embedded, memory->context);
    const mover move = {editor, memory, source, output, embeds, &embedded};
    const char *way = source->folder ? path_way_from(memory, output, source->folder) : NULL;
    for (uint32_t i = 0; way && way[0] && i < graph->object_count; i++) {
        if (fbx_object_is(&graph->objects[i], "Texture", NULL)) {
            move_texture(&move, &graph->objects[i]);
        }
    }
    return (!memory->failed && !embedded.failed) || fail_memory(error);
}
