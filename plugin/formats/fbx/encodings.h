/* What the binary and ASCII readers and writers share with the tree. */
#pragma once

#include "formats/fbx/tree.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "FBX numbers are copied as they lie");

#define FBX_BINARY_MAGIC "Kaydara FBX Binary  "

/* Autodesk's reader checks a binary file's id and its footer's against its time of creation. These
 * three agree, and go into a file that is made from nothing. */
#define FBX_NEW_CREATION_TIME "1970-01-01 10:00:00:000"
#define FBX_NEW_FILE_ID "\x28\xB3\x2A\xEB\xB6\x24\xCC\xC2\xBF\xC8\xB0\x2A\xA9\x2B\xFC\xF1"
#define FBX_NEW_FOOTER_ID "\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E"

enum {
    FBX_HEADER_SIZE = 27,
    FBX_FIRST_WIDE_VERSION = 7500, /* from here on, offsets have 64 bits */
    FBX_FIRST_VERSION = 7000,
    FBX_LAST_VERSION = 7999
};

bool fbx_read_binary(fbx_tree *tree, fln_error *error);
bool fbx_read_ascii(fbx_tree *tree, fln_error *error);
bool fbx_write_binary(const fbx_tree *tree, buffer *output, fln_error *error);
void fbx_write_ascii(const fbx_tree *tree, buffer *output);

bool fbx_check_version(uint32_t version, fln_error *error);

/* Adds a node that was read, with room for its values, if the limits allow. */
fbx_node *fbx_add_read_node(fbx_tree *tree, fbx_node *parent, fbx_span name, uint64_t value_count,
                            uint32_t depth, fln_error *error);

/* The bytes in a number or an array element of this type; 0 for any other type. */
size_t fbx_type_size(char type);
bool fbx_type_is_array(char type);
/* The number or array element of this type that lies at `bytes`, as an L or D value. */
fbx_value fbx_decode_number(char type, const char *bytes);
/* An ASCII token as an L or D value. What is no number, such as 1.#IND, is NaN. */
fbx_value fbx_parse_number(fbx_span token);
