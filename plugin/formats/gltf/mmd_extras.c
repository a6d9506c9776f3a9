/* Each list is an array of objects, and one table of fields serves both directions. */
#include "formats/gltf/mmd_extras.h"

#include "base/json.h"
#include "formats/gltf/record.h"

#include <string.h>

/* All take four bytes. A bone is written as its node. */
typedef enum field_type { FIELD_INTEGER, FIELD_BONE, FIELD_FLOAT } field_type;

typedef struct field {
    const char *name; /* NULL after the last */
    field_type type;
    size_t offset;
    size_t count;
} field;

#define FIELD(record, member, type)                                                                \
    {                                                                                              \
#member, FIELD_##type, offsetof(record, member),                                           \
            sizeof(((record *)0)->member) / sizeof(float)                                          \
    }

static const field CONSTRAINT_FIELDS[] = {
    FIELD(rig_constraint, kind, INTEGER),       FIELD(rig_constraint, flags, INTEGER),
    FIELD(rig_constraint, bone, BONE),          FIELD(rig_constraint, source, BONE),
    FIELD(rig_constraint, weight, FLOAT),       FIELD(rig_constraint, iterations, INTEGER),
    FIELD(rig_constraint, largest_step, FLOAT), FIELD(rig_constraint, first_link, INTEGER),
    FIELD(rig_constraint, link_count, INTEGER), {0}};

static const field LINK_FIELDS[] = {FIELD(ik_link, bone, BONE),
                                    FIELD(ik_link, is_limited, INTEGER),
                                    FIELD(ik_link, least, FLOAT),
                                    FIELD(ik_link, most, FLOAT),
                                    {0}};

static const field BODY_FIELDS[] = {FIELD(rigid_body, bone, BONE),
                                    FIELD(rigid_body, shape, INTEGER),
                                    FIELD(rigid_body, motion, INTEGER),
                                    FIELD(rigid_body, group, INTEGER),
                                    FIELD(rigid_body, meets, INTEGER),
                                    FIELD(rigid_body, size, FLOAT),
                                    FIELD(rigid_body, position, FLOAT),
                                    FIELD(rigid_body, rotation, FLOAT),
                                    FIELD(rigid_body, mass, FLOAT),
                                    FIELD(rigid_body, linear_damping, FLOAT),
                                    FIELD(rigid_body, angular_damping, FLOAT),
                                    FIELD(rigid_body, restitution, FLOAT),
                                    FIELD(rigid_body, friction, FLOAT),
                                    {0}};

static const field JOINT_FIELDS[] = {
    FIELD(body_joint, bodies, INTEGER),    FIELD(body_joint, position, FLOAT),
    FIELD(body_joint, rotation, FLOAT),    FIELD(body_joint, least_move, FLOAT),
    FIELD(body_joint, most_move, FLOAT),   FIELD(body_joint, least_turn, FLOAT),
    FIELD(body_joint, most_turn, FLOAT),   FIELD(body_joint, move_spring, FLOAT),
    FIELD(body_joint, turn_spring, FLOAT), {0}};

static const field EFFECT_FIELDS[] = {FIELD(morph_effect, morph, INTEGER),
                                      FIELD(morph_effect, target, INTEGER),
                                      FIELD(morph_effect, bone, BONE),
                                      FIELD(morph_effect, weight, FLOAT),
                                      FIELD(morph_effect, move, FLOAT),
                                      FIELD(morph_effect, turn, FLOAT),
                                      {0}};

typedef union field_value {
    int32_t integer;
    float real;
} field_value;

typedef struct extras_writer {
    gltf_builder *builder;
    json_t *extras;
} extras_writer;

static void write_field(gltf_builder *builder, json_t *entry, const field *part, const char *record)
{
    for (size_t index = 0; index < part->count; index++) {
        field_value value;
        memcpy(&value, record + part->offset + index * sizeof value, sizeof value);
        json_t *number =
            part->type == FIELD_FLOAT ? json_from_float(value.real) : json_integer(value.integer);
        if (part->count == 1) {
            gltf_set(builder, entry, part->name, number);
        } else {
            gltf_append(builder, entry, part->name, number);
        }
    }
}

static void write_records(const extras_writer *out, const char *name, const field *fields,
                          const void *records, size_t count, size_t size)
{
    for (size_t index = 0; index < count; index++) {
        json_t *entry = json_object();
        for (const field *part = fields; part->name; part++) {
            write_field(out->builder, entry, part, (const char *)records + index * size);
        }
        gltf_append(out->builder, out->extras, name, entry);
    }
}

static void write_names(const extras_writer *out, const char *name, const char *const *names,
                        size_t count)
{
    for (size_t index = 0; index < count; index++) {
        gltf_append(out->builder, out->extras, name, json_string(names[index]));
    }
}

#define WRITE_RECORDS(out, name, fields, records, count)                                           \
    write_records(out, name, fields, records, count, sizeof *(records))

void mmd_extras_write(gltf_builder *builder, const fln_asset *asset)
{
    const source_file *source = asset->source;
    if (!source || source->format != SOURCE_PMX) {
        return;
    }
    const rig_logic *logic = &asset->rig->logic;
    const rigid_bodies *physics = &source->physics;
    const morph_table *morphs = &source->morphs;
    const extras_writer out = {builder, gltf_member(builder, gltf_own_extras(builder), "mmd")};
    write_names(&out, "node_names", asset->rig->names, asset->rig->bone_count);
    WRITE_RECORDS(&out, "constraints", CONSTRAINT_FIELDS, logic->constraints,
                  logic->constraint_count);
    WRITE_RECORDS(&out, "links", LINK_FIELDS, logic->links, logic->link_count);
    write_names(&out, "body_names", physics->names, physics->body_count);
    WRITE_RECORDS(&out, "bodies", BODY_FIELDS, physics->bodies, physics->body_count);
    WRITE_RECORDS(&out, "joints", JOINT_FIELDS, physics->joints, physics->joint_count);
    write_names(&out, "morph_names", morphs->names, morphs->morph_count);
    WRITE_RECORDS(&out, "morph_effects", EFFECT_FIELDS, morphs->effects, morphs->effect_count);
}

typedef struct extras_reader {
    const gltf_document *document;
    const json_t *extras;
    arena *memory;
} extras_reader;

static void read_field(const extras_reader *in, const json_t *entry, const field *part,
                       char *record)
{
    const json_t *given = json_object_get(entry, part->name);
    for (size_t index = 0; index < part->count; index++) {
        const json_t *number = part->count == 1 ? given : json_array_get(given, index);
        field_value value = {gltf_index(number)};
        if (part->type == FIELD_FLOAT) {
            value.real = (float)json_number_value(number);
        } else if (part->type == FIELD_BONE) {
            value.integer = gltf_node_bone(in->document, value.integer);
        }
        memcpy(record + part->offset + index * sizeof value, &value, sizeof value);
    }
}

static void *read_records(const extras_reader *in, const char *name, const field *fields,
                          uint32_t *count, size_t size)
{
    const json_t *list = json_object_get(in->extras, name);
    *count = (uint32_t)json_array_size(list);
    char *records = arena_allocate(in->memory, *count, size);
    for (size_t index = 0; records && index < *count; index++) {
        for (const field *part = fields; part->name; part++) {
            read_field(in, json_array_get(list, index), part, records + index * size);
        }
    }
    return records;
}

#define READ_RECORDS(in, name, fields, records, count)                                             \
    ((records) = read_records(in, name, fields, &(count), sizeof *(records)))

/* A name that is missing is NULL. */
static const char **read_names(const extras_reader *in, const char *name, size_t count)
{
    const char **names = ARENA_NEW(in->memory, const char *, count);
    for (size_t index = 0; names && index < count; index++) {
        names[index] = json_string_value(json_array_get(json_object_get(in->extras, name), index));
    }
    return names;
}

/* Other tools keep extras while they drop and reorder nodes. */
static bool has_same_nodes(const extras_reader *in)
{
    const json_t *names = json_object_get(in->extras, "node_names");
    for (int32_t node = 0; (size_t)node < json_array_size(names); node++) {
        const char *name = json_string_value(json_array_get(names, (size_t)node));
        if (!name || strcmp(name, gltf_text(gltf_item(in->document, "nodes", node), "name")) != 0) {
            return false;
        }
    }
    return true;
}

bool mmd_extras_read(const gltf_document *document, arena *memory, imported_scene *scene)
{
    const extras_reader in = {document,
                              json_object_get(gltf_find_own_extras(document->root), "mmd"), memory};
    if (!in.extras || !has_same_nodes(&in)) {
        return !in.extras;
    }
    rig_logic *logic = &scene->logic;
    rigid_bodies *physics = &scene->physics;
    morph_table *morphs = &scene->morphs;
    READ_RECORDS(&in, "constraints", CONSTRAINT_FIELDS, logic->constraints,
                 logic->constraint_count);
    READ_RECORDS(&in, "links", LINK_FIELDS, logic->links, logic->link_count);
    READ_RECORDS(&in, "bodies", BODY_FIELDS, physics->bodies, physics->body_count);
    READ_RECORDS(&in, "joints", JOINT_FIELDS, physics->joints, physics->joint_count);
    READ_RECORDS(&in, "morph_effects", EFFECT_FIELDS, morphs->effects, morphs->effect_count);
    physics->names = read_names(&in, "body_names", physics->body_count);
    morphs->morph_count = (uint32_t)json_array_size(json_object_get(in.extras, "morph_names"));
    morphs->names = read_names(&in, "morph_names", morphs->morph_count);
    return true;
}
