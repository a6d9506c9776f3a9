#include "recipe/pointer.h"

#include "base/text.h"
#include "recipe/variants.h"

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

const char *pointer_item_name(const json_t *item)
{
    const char *name = json_string_value(json_object_get(item, "name"));
    return name ? name : json_string_value(json_object_get(item, "root"));
}

bool pointer_is_name(const char *name)
{
    return pointer_index(name) == SIZE_MAX && strcmp(name, "-") != 0 && strcmp(name, "*") != 0;
}

bool pointer_selects(const char *name, const json_t *item)
{
    const char *own = pointer_item_name(item);
    return strcmp(name, "*") == 0 || (pointer_is_name(name) && own && text_matches(name, own));
}

json_t *pointer_child(const json_t *parent, const char *name)
{
    if (!json_is_array(parent)) {
        return json_object_get(parent, name);
    }
    for (size_t i = 0; pointer_is_name(name) && i < json_array_size(parent); i++) {
        if (pointer_selects(name, json_array_get(parent, i))) {
            return json_array_get(parent, i);
        }
    }
    return json_array_get(parent, pointer_index(name));
}

static bool fail_unnamed(const json_t *list, const char *name, fln_status code, fln_error *error)
{
    char names[120] = "";
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *own = pointer_item_name(json_array_get(list, i));
        const size_t length = strlen(names);
        if (own) {
            suggestion_offer(&nearest, own);
        }
        if (own && length + strlen(own) + strlen("; it has \"\"") < sizeof names) {
            snprintf(names + length, sizeof names - length, "%s \"%s\"", length ? "," : "; it has",
                     own);
        }
    }
    return fail(error, code, "no item \"%s\" in a list of %zu%s", name, json_array_size(list),
                nearest.best ? suggestion_hint(&nearest)
                : *names     ? names
                             : "; items count from 0, and \"-\" adds one");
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
        const json_t *parent = root;
        root = pointer_child(parent, next.name);
        if (!root && json_is_array(parent) && pointer_is_name(next.name)) {
            fail_unnamed(parent, next.name, FLN_ERROR_NOT_FOUND, error);
            return NULL;
        }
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
    if (pointer_is_name(next->name) && !pointer_child(list, next->name)) {
        return fail_unnamed(list, next->name, FLN_ERROR_RECIPE, error);
    }
    if (pointer_is_name(next->name) || strcmp(next->name, "*") == 0) {
        for (size_t i = count; i-- > 0;) {
            if (pointer_selects(next->name, json_array_get(list, i)) &&
                !set_item(list, i, in_force, next->rest, value, error)) {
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

/* Whether an edit of the entry at `rest`, below its `key`, is also meant for the variants' own
 * values of that key. One of a single item in a joined list is not. */
static bool variants_share_edit(const char *key, const char *rest)
{
    if (!variant_takes(key) || strcmp(key, "root") == 0 || strcmp(key, "note") == 0) {
        return false;
    }
    return !*rest || !variant_joins(key) || strcmp(pointer_first_step(rest).name, "*") == 0;
}

/* What is set on a chain entry holds for all its roots, so their own values give way. */
static bool set_in_variants(const json_t *entry, const char *pointer, const json_t *value,
                            fln_error *error)
{
    const pointer_step next = pointer_first_step(pointer);
    const json_t *variants = json_object_get(entry, VARIANTS_KEY);
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(variants); i++) {
        json_t *own = json_array_get(variants, i);
        if (json_object_get(own, next.name) && variants_share_edit(next.name, next.rest)) {
            done = set_within(own, NULL, pointer, *next.rest ? value : NULL, error);
        }
    }
    return done;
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
    if (!set_in_variants(parent, pointer, value, error)) {
        return false;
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
