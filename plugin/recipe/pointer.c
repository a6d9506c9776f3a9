#include "recipe/pointer.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pointer_check(const char *pointer, fln_error *error)
{
    return ((*pointer == '/' || !*pointer) && strlen(pointer) < MAX_POINTER) ||
           fail(error, FLN_ERROR_RECIPE, "not a JSON pointer; write it like /chains/0/damping");
}

pointer_step pointer_first_step(const char *pointer)
{
    pointer_step result = {0};
    size_t length = 0;
    for (pointer++; *pointer && *pointer != '/' && length < MAX_POINTER - 1; pointer++) {
        const bool escaped = pointer[0] == '~' && (pointer[1] == '0' || pointer[1] == '1');
        pointer += escaped;
        result.name[length++] = !escaped ? *pointer : *pointer == '0' ? '~' : '/';
    }
    result.rest = pointer;
    return result;
}

size_t pointer_index(const char *name)
{
    const size_t digits = strspn(name, "0123456789");
    return digits > 0 && digits < 10 && !name[digits] ? strtoul(name, NULL, 10) : SIZE_MAX;
}

json_t *pointer_child(const json_t *parent, const char *name)
{
    return json_is_array(parent) ? json_array_get(parent, pointer_index(name))
                                 : json_object_get(parent, name);
}

json_t *pointer_find(json_t *root, const char *pointer)
{
    while (root && *pointer) {
        const pointer_step next = pointer_first_step(pointer);
        root = pointer_child(root, next.name);
        pointer = next.rest;
    }
    return root;
}

char *pointer_join(arena *memory, const char *pointer, const char *key)
{
    char *joined = pointer ? ARENA_NEW(memory, char, strlen(pointer) + 2 * strlen(key) + 2) : NULL;
    if (joined) {
        char *end = joined + sprintf(joined, "%s/", pointer);
        for (; *key; key++) {
            if (*key == '~' || *key == '/') {
                *end++ = '~';
            }
            *end++ = *key == '~' ? '0' : *key == '/' ? '1' : *key;
        }
    }
    return joined;
}

json_t *pointer_get(json_t *root, const char *pointer, fln_error *error)
{
    if (!pointer_check(pointer, error)) {
        return NULL;
    }
    while (*pointer) {
        const pointer_step next = pointer_first_step(pointer);
        root = pointer_child(root, next.name);
        if (!root) {
            fail(error, FLN_ERROR_NOT_FOUND, "there is no \"%s\"", next.name);
            return NULL;
        }
        pointer = next.rest;
    }
    return root;
}

static bool set_within(json_t *parent, const json_t *in_force, const char *pointer,
                       const json_t *value, fln_error *error);

/* What stands in for `old` so that `rest` can go into it. */
static json_t *opened(json_t *old, const json_t *in_force, const char *rest)
{
    const bool is_value = json_is_number(old) || json_is_array(json_array_get(old, 0));
    if (is_value && (strcmp(rest, "/value") == 0 || strcmp(rest, "/curve") == 0)) {
        return json_pack("{sO}", "value", old);
    }
    if (old && !json_is_null(old)) {
        return json_incref(old);
    }
    const pointer_step next = pointer_first_step(rest);
    if (json_is_array(in_force)) {
        return json_deep_copy(in_force);
    }
    return strcmp(next.name, "-") == 0 || pointer_index(next.name) != SIZE_MAX ? json_array()
                                                                               : json_object();
}

/* A new reference to what replaces `old`, or NULL with an error. */
static json_t *changed(json_t *old, const json_t *in_force, const char *rest, const json_t *value,
                       fln_error *error)
{
    json_t *result = *rest ? opened(old, in_force, rest) : json_deep_copy(value);
    if (!result) {
        fail_memory(error);
    } else if (*rest && !set_within(result, in_force, rest, value, error)) {
        json_decref(result);
        return NULL;
    }
    return result;
}

static bool set_item(json_t *list, size_t index, const json_t *in_force, const char *rest,
                     const json_t *value, fln_error *error)
{
    json_t *old = json_array_get(list, index);
    if (!value && (!*rest || !old)) {
        json_array_remove(list, index);
        return true;
    }
    json_t *item = changed(old, json_array_get(in_force, index), rest, value, error);
    return item && ((old ? json_array_set_new(list, index, item)
                         : json_array_append_new(list, item)) == 0 ||
                    fail_memory(error));
}

static bool set_in_list(json_t *list, const json_t *in_force, const pointer_step *next,
                        const json_t *value, fln_error *error)
{
    const size_t count = json_array_size(list);
    if (strcmp(next->name, "*") == 0) {
        for (size_t i = count; i-- > 0;) {
            if (!set_item(list, i, in_force, next->rest, value, error)) {
                return false;
            }
        }
        return true;
    }
    const size_t index = strcmp(next->name, "-") == 0 ? count : pointer_index(next->name);
    if (index > count || (index == count && !value)) {
        return fail(error, FLN_ERROR_RECIPE,
                    "no item \"%s\" in a list of %zu; items count from 0, and \"-\" adds one",
                    next->name, count);
    }
    return set_item(list, index, in_force, next->rest, value, error);
}

static bool set_within(json_t *parent, const json_t *in_force, const char *pointer,
                       const json_t *value, fln_error *error)
{
    const pointer_step next = pointer_first_step(pointer);
    if (json_is_array(parent)) {
        return set_in_list(parent, in_force, &next, value, error);
    }
    if (!json_is_object(parent)) {
        return fail(error, FLN_ERROR_RECIPE, "this is a single value, with no \"%s\" in it",
                    next.name);
    }
    json_t *old = json_object_get(parent, next.name);
    if (!value && (!*next.rest || !old)) {
        json_object_del(parent, next.name);
        return true;
    }
    if (!utf8_is_valid(next.name)) {
        return fail(error, FLN_ERROR_RECIPE, "\"%s\" cannot be a key", next.name);
    }
    json_t *member = changed(old, json_object_get(in_force, next.name), next.rest, value, error);
    return member && (json_object_set_new(parent, next.name, member) == 0 || fail_memory(error));
}

bool pointer_set(json_t *root, const json_t *in_force, const char *pointer, const json_t *value,
                 fln_error *error)
{
    return pointer_check(*pointer ? pointer : "whole", error) &&
           set_within(root, in_force, pointer, value, error);
}
