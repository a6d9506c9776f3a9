/* The comments of a JSON text, kept apart from its values so that they can be written back.
 *
 * They form a tree of JSON objects, with a node for each value that has a comment on it or in it.
 * A node holds lists of comments, each as it was typed, and the nodes of its members by key or by
 * index. NULL is a node with nothing in it. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

#define COMMENTS_BEFORE "before" /* on the lines above the value */
#define COMMENTS_OPEN "open"     /* on the line of its opening bracket */
#define COMMENTS_END "end"       /* on the lines above its closing bracket */
#define COMMENTS_AFTER "after"   /* on its last line; for the whole text, on the lines below */
#define COMMENTS_MEMBERS "members"

/* For a text that json_read_lenient accepts. NULL only when out of memory. */
json_t *comments_read(const fln_context *context, const char *text, size_t size, fln_error *error);

/* Fills an empty buffer with the value and the comments. What fits on one line stays on one. */
void comments_write(buffer *text, const json_t *value, const json_t *comments);

/* The node's list or object of that name. It and the node are made if they are missing. */
json_t *comments_part(json_t **node, const char *name, json_t *(*make)(void));

json_t *comments_of_member(const json_t *node, const char *key);
json_t *comments_of_item(const json_t *node, size_t index);

/* Appends every comment of the node and of those below it to `list`. False when out of memory. */
bool comments_gather(const json_t *node, json_t *list);
