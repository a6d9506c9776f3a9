#include "viewer/state/values.h"

#include <glib.h>

#include <string.h>

const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool member_is(const json_t *object, const char *key, const char *text)
{
    return text && g_strcmp0(member_text(object, key), text) == 0;
}

json_t *value_at(const json_t *root, const char *pointer)
{
    while (root && *pointer == '/') {
        const size_t length = strcspn(++pointer, "/");
        g_autofree char *key = g_strndup(pointer, length);
        root = json_is_array(root) ? json_array_get(root, strtoul(key, NULL, 10))
                                   : json_object_get(root, key);
        pointer += length;
    }
    return (json_t *)root;
}

int list_find(const json_t *list, const char *text)
{
    for (size_t i = 0; text && i < json_array_size(list); i++) {
        if (g_strcmp0(json_string_value(json_array_get(list, i)), text) == 0) {
            return (int)i;
        }
    }
    return -1;
}

vec3s vector_of(const float values[3])
{
    return (vec3s){{values[0], values[1], values[2]}};
}

vec3s vector_from_json(const json_t *list)
{
    vec3s vector;
    for (size_t axis = 0; axis < 3; axis++) {
        vector.raw[axis] = (float)json_number_value(json_array_get(list, axis));
    }
    return vector;
}

json_t *number_to_json(double value, double step)
{
    /* Dividing by a whole number gives the double nearest to the decimal. */
    const double rounded =
        step < 1 ? round(value / step) / round(1 / step) : round(value / step) * step;
    return rounded == floor(rounded) && fabs(rounded) < 1e15 ? json_integer((json_int_t)rounded)
                                                             : json_real(rounded);
}

json_t *vector_to_json(vec3s vector, double step)
{
    return json_pack("[ooo]", number_to_json(vector.x, step), number_to_json(vector.y, step),
                     number_to_json(vector.z, step));
}

double step_for(double size, int digits)
{
    return pow(10, floor(log10(size)) - digits);
}

static int append_text(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

char *value_to_text(const json_t *value)
{
    GString *text = g_string_new(NULL);
    /* Fifteen digits give back every decimal that a person writes, and no more. */
    json_dump_callback(value, append_text, text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return g_string_free(text, false);
}
