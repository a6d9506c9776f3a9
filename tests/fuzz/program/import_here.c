/* Stands in for the importer's process: what it leaves to its exit is freed here. */
#include "fuzz.h"

#include "base/files.h"
#include "importer/helper/assimp_scene.h"
#include "importer/load.h"
#include "importer/source_format.h"

#include <assimp/cimport.h>

#include <malloc.h>
#include <setjmp.h>
#include <string.h>

enum { MOST_BLOCKS = 1 << 18, LARGEST_HEAP = 64 << 20 };

/* From the sanitizer's interface, whose header only clang's own packages hold. */
void __asan_poison_memory_region(const volatile void *start, size_t size);

static struct {
    void *blocks[MOST_BLOCKS];
    size_t count;
    size_t size;
} heap;
static const struct aiScene *assimp_scene;
static jmp_buf import_end;
static buffer reply;

static void *take(void *user, uint64_t size)
{
    (void)user;
    void **block = &heap.blocks[heap.count];
    if (size > LARGEST_BLOCK || heap.size > LARGEST_HEAP || heap.count == MOST_BLOCKS ||
        posix_memalign(block, MEMORY_ALIGNMENT, size) != 0) {
        return NULL;
    }
    heap.count++;
    heap.size += size;
    return *block;
}

static void give_back(void *user, void *block)
{
    (void)user;
    __asan_poison_memory_region(block, malloc_usable_size(block));
}

static void *take_for_json(size_t size)
{
    return take(NULL, size);
}

static void give_back_for_json(void *block)
{
    give_back(NULL, block);
}

const struct aiScene *__real_assimp_read(const assimp_input *input, fln_error *error);

/* assimp crashes on damaged files, which is why it has a process of its own. So it reads only the
 * glTF that we have checked and written anew, and for all else it finds an empty scene. */
const struct aiScene *__wrap_assimp_read(const assimp_input *input, fln_error *error)
{
    static struct aiNode root;
    static const struct aiScene empty = {.mRootNode = &root};
    if (strcmp(input->extension, "glb") != 0) {
        return &empty;
    }
    assimp_scene = __real_assimp_read(input, error);
    return assimp_scene;
}

void job_finish(const import_job *job, const fln_error *error)
{
    if (error) {
        blob_write_error(&reply, error);
    } else {
        blob_write_scene(&reply, &job->scene);
    }
    longjmp(import_end, 1);
}

static void run_importer(const source_file *source)
{
    const fln_context_desc desc = {
        .size = sizeof desc, .threads = 1, .allocate = take, .deallocate = give_back};
    json_set_alloc_funcs(take_for_json, give_back_for_json);
    if (!setjmp(import_end)) {
        fln_error error = {0};
        fln_context *context = context_create(&desc, &error);
        import_job job = {.context = context, .memory.context = context};
        source_file *own = source_of(context, source->bytes, source->size);
        job.source = own;
        job_finish(&job, source_identify(own, &error) && job_import(&job, &error) ? NULL : &error);
    }
    json_set_alloc_funcs(malloc, free);
    aiReleaseImport(assimp_scene);
    assimp_scene = NULL;
    for (heap.size = 0; heap.count > 0; heap.count--) {
        free(heap.blocks[heap.count - 1]);
    }
}

source_file *source_of(fln_context *context, const char *bytes, size_t size)
{
    source_file *source = object_create(context, sizeof *source, &fuzz_error);
    char *copy = source ? ARENA_NEW(&source->base.memory, char, size + 1) : NULL;
    EXPECT(copy);
    source->bytes = memcpy(copy, bytes, size);
    source->size = size;
    source->path = "model";
    return source;
}

fln_asset *import_here(const char *bytes, size_t size)
{
    source_file *source = source_of(fuzz_context, bytes, size);
    fln_asset *asset = NULL;
    fuzz_error = (fln_error){0};
    if (source_identify(source, &fuzz_error)) {
        reply = (buffer){.context = fuzz_context};
        run_importer(source);
        asset = asset_from_blob(source, reply.data, reply.size, &fuzz_error);
        buffer_free(&reply);
    }
    object_release(source);
    EXPECT(accepted(fuzz_error.code) == (asset != NULL));
    return asset;
}

fln_asset *import_file(const char *path)
{
    SCRATCH_ARENA(scratch, fuzz_context);
    char *bytes = NULL;
    size_t size = 0;
    EXPECT(file_read(&scratch, path, LARGEST_BLOCK, &bytes, &size, &fuzz_error));
    fln_asset *asset = import_here(bytes, size);
    EXPECT(asset);
    return asset;
}

const fln_asset *character(void)
{
    static const fln_asset *asset;
    asset = asset ? asset : import_file("character.glb");
    return asset;
}
