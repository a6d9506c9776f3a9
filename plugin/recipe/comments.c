#include "recipe/comments.h"

#include <stdio.h>

json_t *comments_part(json_t **node, const char *name, json_t *(*make)(void))
{
    *node = *node ? *node : json_object();
    if (!json_object_get(*node, name)) {
        json_object_set_new(*node, name, make());
    }
    return json_object_get(*node, name);
}

json_t *comments_of_member(const json_t *node, const char *key)
{
    return json_object_get(json_object_get(node, COMMENTS_MEMBERS), key);
}

json_t *comments_of_item(const json_t *node, size_t index)
{
    char key[24];
    snprintf(key, sizeof key, "%zu", index);
    return comments_of_member(node, key);
}

static bool gather_place(const json_t *node, const char *place, json_t *list)
{
    json_t *comments = json_object_get(node, place);
    return !comments || json_array_extend(list, comments) == 0;
}

bool comments_gather(const json_t *node, json_t *list)
{
    bool done = list && gather_place(node, COMMENTS_BEFORE, list) &&
                gather_place(node, COMMENTS_OPEN, list);
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach (json_object_get(node, COMMENTS_MEMBERS), key, member) {
        done = done && comments_gather(member, list);
    }
    return done && gather_place(node, COMMENTS_END, list) &&
           gather_place(node, COMMENTS_AFTER, list);
}
