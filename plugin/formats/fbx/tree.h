/* The node tree of an FBX 7 file, binary or ASCII. A node remembers the bytes that it was read
 * from, so whatever is not edited is written back exactly. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

typedef struct fbx_span {
    const char *bytes;
    size_t size;
} fbx_span;

/* `type` is the binary format's code: C, Y, I and L are integers, F and D reals, S text and R raw
 * bytes; b, c, i, l, f and d are arrays. ASCII gives only C, L, D, S and FBX_TEXT_ARRAY. */
typedef struct fbx_value {
    char type;
    bool compressed;
    uint32_t count; /* of an array */
    union {
        int64_t integer;
        double real;
        fbx_span data; /* text, or an array that is not yet decoded */
    };
} fbx_value;

enum { FBX_TEXT_ARRAY = '*' };

typedef struct fbx_node {
    const char *name;
    fbx_value *values;
    uint32_t value_count;
    bool has_block; /* it may still have no children */
    bool removed;   /* the writers leave it out */
    struct fbx_node *first_child;
    struct fbx_node *last_child;
    struct fbx_node *next;
    fbx_span encoded; /* the values as the file has them; NULL once they are edited */
    fbx_span before;  /* ASCII: space and comments ahead of the name */
    fbx_span closing; /* the end of the block; for the root, the end of the file */
} fbx_node;

typedef struct fbx_tree {
    arena *memory;
    fbx_span file;
    bool ascii;
    bool
        big_endian; /* its values were swapped as they were read, and it is written little-endian */
    uint32_t version; /* such as 7400 */
    fbx_node root;
    size_t node_count;
    size_t value_count;
    uint64_t inflated_size;
} fbx_tree;

/* `bytes` must outlive the tree. Errors do not name the file. */
bool fbx_tree_read(arena *memory, const char *bytes, size_t size, fbx_tree *tree, fln_error *error);
/* A tree with no records, and no file behind it. */
fbx_tree fbx_tree_start(arena *memory, bool ascii, uint32_t version);
/* Appends the file to `output`, which must be empty. */
bool fbx_tree_write(const fbx_tree *tree, buffer *output, fln_error *error);

/* These take a NULL node, and give NULL or the fallback for what is not there. */
fbx_node *fbx_child(const fbx_node *node, const char *name);
int64_t fbx_integer(const fbx_node *node, uint32_t index, int64_t fallback);
double fbx_real(const fbx_node *node, uint32_t index, double fallback);
fbx_span fbx_text(const fbx_node *node, uint32_t index);
bool fbx_text_is(const fbx_node *node, uint32_t index, const char *text);

#define FBX_EACH_CHILD(child, node)                                                                \
    for (fbx_node *child = (node) ? (node)->first_child : NULL; child; child = child->next)

/* Editing. A failure sets `tree->memory->failed`, and these take the NULL that it gives. */
fbx_node *fbx_add(fbx_tree *tree, fbx_node *parent, const char *name, const fbx_value *values,
                  uint32_t count);
/* A record with no values, and a block even if it gets no children. */
fbx_node *fbx_add_block(fbx_tree *tree, fbx_node *parent, const char *name);
/* Adds a copy of `node` and all below it. The node's own tree must have the same encoding. */
fbx_node *fbx_add_copy(fbx_tree *tree, fbx_node *parent, const fbx_node *node);
void fbx_set_values(fbx_tree *tree, fbx_node *node, const fbx_value *values, uint32_t count);
/* Does nothing if the node has no such value. */
void fbx_set_value(fbx_node *node, uint32_t index, fbx_value value);

#define FBX_VALUES(...)                                                                            \
    (const fbx_value[]){__VA_ARGS__}, (uint32_t)COUNT_OF(((const fbx_value[]){__VA_ARGS__}))

/* None of these copies what it points to. */
fbx_value fbx_int32(int32_t number);
fbx_value fbx_int64(int64_t number);
fbx_value fbx_double(double number);
fbx_value fbx_string(const char *text);
fbx_value fbx_array(char type, const void *elements, uint32_t count);
