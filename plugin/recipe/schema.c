#include "recipe/schema.h"

#include "base/json.h"
#include "recipe/defaults.h"
#include "recipe/recipe.h"
#include "recipe/variants.h"

static const char *const kind_names[] = {
    [KIND_BOOLEAN] = "boolean", [KIND_INTEGER] = "integer", [KIND_NUMBER] = "number",
    [KIND_TIME] = "number",     [KIND_VECTOR] = "vector",   [KIND_COLOR] = "color",
    [KIND_TEXT] = "text",       [KIND_BONE] = "bone",       [KIND_CHOICE] = "choice",
    [KIND_CURVED] = "curved",   [KIND_KEYS] = "keys",       [KIND_EDITS] = "edits",
    [KIND_OBJECT] = "object",   [KIND_VARIANT] = "root",
};

/* Takes both references; NULL if either is NULL, so that a failure rises to the top. */
static json_t *with(json_t *parent, const char *key, json_t *value)
{
    const int failed =
        key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value);
    if (failed) {
        json_decref(parent);
        return NULL;
    }
    return parent;
}

/* `text` may be NULL. json_pack's optional strings would be left out if memory ran out. */
static json_t *with_text(json_t *parent, const char *key, const char *text)
{
    return text ? with(parent, key, json_string(text)) : parent;
}

static json_t *number_between(const char *type, double minimum, double maximum)
{
    return json_pack("{ss sf sf}", "type", type, "minimum", minimum, "maximum", maximum);
}

static json_t *number_schema(const parameter *row)
{
    double minimum = 0;
    double maximum = 0;
    parameter_range(row, &minimum, &maximum);
    return number_between(row->kind == KIND_INTEGER ? "integer" : "number", minimum, maximum);
}

static json_t *array_of(json_t *items, int fewest, int most)
{
    return json_pack("{ss so si si}", "type", "array", "items", items, "minItems", fewest,
                     "maxItems", most);
}

static json_t *points_of(json_t *x, json_t *y)
{
    return json_pack("{ss si so}", "type", "array", "minItems", 1, "items",
                     array_of(json_pack("[oo]", x, y), 2, 2));
}

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s[oo]}", "anyOf", first, second);
}

static const char frames_pattern[] = "^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)f$";

/* A keyword of JSON Schema holds only for values of its own type. So these widen the `type`, and
 * the range stays where a host's settings panel looks for it. */
static json_t *or_type(json_t *number, const char *type)
{
    return with(number, "type", json_pack("[ss]", "number", type));
}

static json_t *or_frames(json_t *seconds)
{
    return with_text(or_type(seconds, "string"), "pattern", frames_pattern);
}

static json_t *keys_of_value(json_t *value)
{
    return points_of(or_frames(number_between("number", -1e9, 1e9)), value);
}

static json_t *keyed_number_schema(const parameter *row)
{
    return with(
        with(or_type(number_schema(row), "array"), "if", json_pack("{ss}", "type", "array")),
        "then", keys_of_value(number_schema(row)));
}

static json_t *vector_schema(const parameter *row)
{
    return array_of(number_schema(row), 3, 3);
}

static json_t *keyed_vector_schema(const parameter *row)
{
    return json_pack("{ss si so s[oo]}", "type", "array", "minItems", 1, "items",
                     or_type(number_schema(row), "array"), "anyOf", vector_schema(row),
                     keys_of_value(vector_schema(row)));
}

static json_t *curved_schema(const parameter *row)
{
    json_t *points = points_of(number_between("number", 0, 1), number_between("number", -1e6, 1e6));
    json_t *whole = json_pack("{ss s{so so s{ss}} sb si}", "type", "object", "properties", "value",
                              row->keyed ? keyed_number_schema(row) : number_schema(row), "curve",
                              points, note_parameter.key, "type", "string", "additionalProperties",
                              false, "minProperties", 1);
    return row->keyed ? json_pack("{s[ooo]}", "anyOf", number_schema(row), whole,
                                  keys_of_value(number_schema(row)))
                      : either(number_schema(row), whole);
}

static json_t *choice_schema(const parameter *row)
{
    json_t *names = json_array();
    json_t *details = json_object();
    for (const choice *option = row->choices; option->name; option++) {
        json_t *detail = with_text(json_object(), "description", option->help);
        if (option->defaults) {
            detail = with(detail, "defaults", json_from_text(option->defaults));
        }
        names = with(names, NULL, json_string(option->name));
        details = with(details, option->name, detail);
    }
    return json_pack("{ss so so}", "type", "string", "enum", names, "x-choices", details);
}

/* Only the keys' names, since the entry's own schema holds this one. */
static json_t *variant_schema(const parameter_group *group)
{
    json_t *keys = json_pack("[s]", note_parameter.key);
    for (size_t i = 0; i < group->count; i++) {
        const char *key = group->parameters[i].key;
        keys = variant_takes(key) ? with(keys, NULL, json_string(key)) : keys;
    }
    return json_pack("{s[ss] s[s] s{so}}", "type", "string", "object", "required", "root",
                     "propertyNames", "enum", keys);
}

static json_t *group_schema(const parameter_group *group);

static json_t *value_schema(const parameter *row)
{
    switch (row->kind) {
    case KIND_BOOLEAN:
        return json_pack("{ss}", "type", "boolean");
    case KIND_INTEGER:
        return number_schema(row);
    case KIND_NUMBER:
        return row->keyed ? keyed_number_schema(row) : number_schema(row);
    case KIND_TIME:
        return parameter_takes_frames(row) ? or_frames(number_schema(row)) : number_schema(row);
    case KIND_VECTOR:
        return row->keyed ? keyed_vector_schema(row) : vector_schema(row);
    case KIND_COLOR:
        return either(json_pack("{ss ss}", "type", "string", "pattern", "^#([0-9a-fA-F]{2}){3,4}$"),
                      array_of(number_schema(row), 3, 4));
    case KIND_TEXT:
    case KIND_BONE:
        return json_pack("{ss}", "type", "string");
    case KIND_CHOICE:
        return choice_schema(row);
    case KIND_CURVED:
        return curved_schema(row);
    case KIND_KEYS:
        return either(number_schema(row), keys_of_value(number_schema(row)));
    case KIND_EDITS:
        return json_pack("{ss s{ss}}", "type", "object", "propertyNames", "pattern", "^(/|note$)");
    case KIND_VARIANT:
        return variant_schema(row->group);
    case KIND_OBJECT:
        return group_schema(row->group);
    }
    return NULL;
}

static json_t *row_schema(const parameter *row)
{
    json_t *schema = with_text(json_object(), "description", row->help);
    schema = with_text(schema, "x-kind", kind_names[row->kind]);
    schema = with_text(with_text(schema, "x-unit", row->unit), "x-when", row->when);
    if (row->keyed || row->kind == KIND_KEYS) {
        schema = with(schema, "x-keyed", json_true());
    }
    if (row->fallback) {
        schema = with(schema, "default", json_from_text(row->fallback));
    }
    json_t *shape = value_schema(row);
    if (row->list) {
        shape = json_pack("{ss so}", "type", "array", "items", shape);
    }
    if (json_object_update_new(schema, shape) != 0) {
        json_decref(schema);
        return NULL;
    }
    return schema;
}

static json_t *group_schema(const parameter_group *group)
{
    json_t *properties = json_object();
    json_t *required = json_array();
    for (size_t i = 0; i < group->count; i++) {
        const parameter *row = &group->parameters[i];
        properties = with(properties, row->key, row_schema(row));
        if (row->required) {
            required = with(required, NULL, json_string(row->key));
        }
    }
    properties = with(properties, note_parameter.key, row_schema(&note_parameter));
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

json_t *recipe_schema(void)
{
    json_t *schema = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "Flounce recipe");
    if (json_object_update_new(schema, group_schema(&recipe_group)) != 0) {
        json_decref(schema);
        return NULL;
    }
    return schema;
}
