#include "support/test.h"

#include "base/buffer.h"
#include "base/descriptor.h"
#include "base/memory.h"

TEST(test_arena_blocks_are_zeroed_aligned_and_apart)
{
    SCRATCH_ARENA(scratch, test_context);
    for (size_t size = 1; size < 1000000; size = size * 3 + 1) {
        unsigned char *block = arena_allocate(&scratch, size, 1);
        ck_assert_uint_eq((uintptr_t)block % (size >= MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : 16), 0);
        size_t used = 0;
        for (size_t i = 0; i < size; i++) {
            used += block[i];
        }
        ck_assert_uint_eq(used, 0);
        memset(block, 0xFF, size);
    }
    ck_assert(!scratch.failed);
}

TEST(test_an_overflowing_request_fails_and_is_remembered)
{
    SCRATCH_ARENA(scratch, test_context);
    ck_assert_ptr_null(memory_allocate(test_context, SIZE_MAX / 2, 3));
    ck_assert_ptr_null(arena_allocate(&scratch, SIZE_MAX / 2, 3));
    arena_allocate(&scratch, 1, 1);
    ck_assert(scratch.failed);
}

TEST(test_a_buffer_keeps_its_text_as_it_grows)
{
    SCRATCH_BUFFER(text, test_context);
    for (int i = 0; i < 10000; i++) {
        buffer_format(&text, "%04d,", i);
    }
    buffer_text(&text, "x");
    buffer_pad(&text, 4, ' ');
    ck_assert_uint_eq(strlen(text.data), 50004);
    ck_assert_str_eq(text.data + 49990, "9998,9999,x   ");
    ck_assert_mem_eq(text.data, "0000,0001,", 10);
}

typedef struct grown {
    uint32_t size, first, added;
} grown;

static bool read_grown(grown *own, const void *given, size_t index)
{
    return descriptor_read(own, sizeof *own, offsetof(grown, added), given, index, "grown",
                           &test_error);
}

TEST(test_an_older_hosts_array_is_read_at_its_own_stride)
{
    const uint32_t older[] = {8, 11, 8, 22};
    grown own = {1, 1, 1};
    ck_assert(read_grown(&own, older, 1));
    ck_assert_uint_eq(own.first, 22);
    ck_assert_uint_eq(own.added, 0);
}

TEST(test_a_newer_hosts_struct_passes_only_with_its_new_fields_zero)
{
    grown own;
    ck_assert(read_grown(&own, (uint32_t[]){16, 1, 2, 0}, 0));
    ck_assert_uint_eq(own.added, 2);
    ck_assert(!read_grown(&own, (uint32_t[]){16, 1, 2, 3}, 0));
    ck_assert(!read_grown(&own, (uint32_t[]){4, 1, 2, 0}, 0));
    ASSERT_CONTAINS(test_error.message, "grown");
}

TEST(test_writing_stays_inside_an_older_hosts_struct)
{
    uint32_t older[] = {8, 0, 77};
    const grown own = {sizeof own, 5, 6};
    ck_assert(descriptor_write(older, &own, sizeof own, 8, "grown", &test_error));
    ck_assert_mem_eq(older, ((uint32_t[]){8, 5, 77}), sizeof older);
}
