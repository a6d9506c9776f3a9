#include "importer/helper/dae/target.h"

#include "model/transform.h"

#include <cglm/affine.h>
#include <stdlib.h>
#include <string.h>

enum { ANGLE_PLACE = 3, MATRIX_WIDTH = 16 };

static const struct {
    const char *tag;
    size_t width;
} kinds[] = {[DAE_TRANSLATE] = {"translate", 3},
             [DAE_ROTATE] = {"rotate", 4},
             [DAE_SCALE] = {"scale", 3},
             [DAE_MATRIX] = {"matrix", MATRIX_WIDTH}};

/* COUNT_OF(kinds) for any other element. */
static size_t kind_of(const xmlNode *element)
{
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !dae_is(element, kinds[kind].tag)) {
        kind++;
    }
    return kind;
}

static void read_node(const dae_document *document, const xmlNode *node, dae_target *target)
{
    size_t count = 0;
    for (const xmlNode *child = node->children; child; child = child->next) {
        count += kind_of(child) < COUNT_OF(kinds);
    }
    target->elements = JOB_NEW(document->job, dae_element, count);
    target->rest = JOB_NEW(document->job, double, count *MATRIX_WIDTH);
    for (const xmlNode *child = node->children; child; child = child->next) {
        const size_t kind = kind_of(child);
        if (kind < COUNT_OF(kinds)) {
            const dae_numbers numbers = dae_read_numbers(document, child);
            const size_t width = kinds[kind].width;
            memcpy(target->rest + target->width, numbers.values,
                   (numbers.count < width ? numbers.count : width) * sizeof(double));
            target->elements[target->element_count++] = (dae_element)kind;
            target->width += width;
        }
    }
}

dae_target *dae_target_of(const dae_document *document, xmlNode *element)
{
    if (element->_private) {
        return element->_private;
    }
    dae_target *target = JOB_NEW(document->job, dae_target, 1);
    target->is_morph = dae_is(element, "morph");
    if (target->is_morph) {
        const xmlNode *source = dae_input(document, dae_child(element, "targets"), "MORPH_WEIGHT");
        const dae_numbers weights = dae_read_numbers(document, dae_child(source, "float_array"));
        target->width = weights.count;
        target->rest = weights.values;
    } else {
        read_node(document, element, target);
    }
    element->_private = target;
    return target;
}

/* The number that ".X", ".ANGLE", "(2)" or a matrix's "(column)(row)" picks; SIZE_MAX for none. */
static size_t member_place(const char *member)
{
    static const char *const names[] = {".X", ".Y", ".Z", ".ANGLE"};
    if (member[0] == '(') {
        char *end = NULL;
        const size_t first = strtoul(member + 1, &end, 10);
        return strncmp(end, ")(", 2) == 0 ? first + 4 * strtoul(end + 2, NULL, 10) : first;
    }
    for (size_t place = 0; place < COUNT_OF(names); place++) {
        if (strcmp(member, names[place]) == 0) {
            return place;
        }
    }
    return member[0] ? SIZE_MAX : 0;
}

/* The numbers that an address names. */
typedef struct address {
    xmlNode *owner;
    size_t offset;
    size_t room;
    size_t angle; /* where in the row the element has one; otherwise SIZE_MAX */
} address;

static xmlNode *find_by_sid(xmlNode *top, const char *sid)
{
    xmlNode *found = top;
    while (found && !(dae_is(found, "node") && strcmp(dae_attribute(found, "sid"), sid) == 0)) {
        found = dae_step(found, top);
    }
    return found;
}

/* An id, which may itself hold slashes, and then any sids of nodes below that one. */
static xmlNode *find_node(const dae_document *document, char *path)
{
    xmlNode *node = dae_find(document, "node", path);
    if (!node) {
        char *rest = NULL;
        const char *part = strtok_r(path, "/", &rest);
        node = part ? dae_find(document, "node", part) : NULL;
        while (node && (part = strtok_r(NULL, "/", &rest))) {
            node = find_by_sid(node, part);
        }
    }
    return node;
}

static address find_element(xmlNode *node, const char *name)
{
    size_t offset = 0;
    for (const xmlNode *child = node ? node->children : NULL; child; child = child->next) {
        const size_t kind = kind_of(child);
        if (kind == COUNT_OF(kinds)) {
            continue;
        }
        const char *sid = dae_attribute(child, "sid");
        const size_t place = sid[0] && strncmp(name, sid, strlen(sid)) == 0
                                 ? member_place(name + strlen(sid))
                                 : SIZE_MAX;
        if (place < kinds[kind].width) {
            return (address){node, offset + place, kinds[kind].width - place,
                             kind == DAE_ROTATE ? offset + ANGLE_PLACE : SIZE_MAX};
        }
        offset += kinds[kind].width;
    }
    return (address){0};
}

/* The weights are named by the id of their source, or of its array. */
static address find_weights(const dae_document *document, char *path)
{
    char *member = path + strcspn(path, "(");
    const size_t place = member_place(member);
    *member = '\0';
    const xmlNode *array = dae_find(document, "float_array", path);
    const xmlNode *source = array ? array->parent : dae_find(document, "source", path);
    if (!source || !dae_is(source->parent, "morph")) {
        return (address){0};
    }
    const size_t width = dae_target_of(document, source->parent)->width;
    return (address){place < width ? source->parent : NULL, place, width - place, SIZE_MAX};
}

static address resolve(const dae_document *document, const char *text)
{
    char *path = strcpy(JOB_NEW(document->job, char, strlen(text) + 1), text);
    char *slash = strrchr(path, '/');
    if (!slash) {
        return find_weights(document, path);
    }
    *slash = '\0';
    xmlNode *node = find_node(document, path);
    /* Only cameras and lights are placed by <lookat>, and they stay at rest. */
    return dae_child(node, "lookat") ? (address){0} : find_element(node, slash + 1);
}

bool dae_bind_channel(const dae_document *document, const xmlNode *channel, fln_error *error)
{
    address driven = resolve(document, dae_attribute(channel, "target"));
    dae_channel *made = JOB_NEW(document->job, dae_channel, 1);
    if (!driven.owner) {
        return true;
    }
    const xmlNode *sampler = dae_find(document, "sampler", dae_attribute(channel, "source"));
    if (!dae_read_curve(document, sampler, &made->curve, error)) {
        return false;
    }
    const size_t width = made->curve.width;
    /* Some exporters name a whole rotation and key its angle. */
    if (width == 1 && driven.angle == driven.offset + ANGLE_PLACE &&
        !strpbrk(strrchr(dae_attribute(channel, "target"), '/'), ".(")) {
        driven.offset = driven.angle;
    }
    if (made->curve.key_count > 0 && width <= driven.room) {
        dae_target *target = dae_target_of(document, driven.owner);
        made->offset = driven.offset;
        made->is_angle = driven.angle != SIZE_MAX;
        made->next = target->channels;
        target->channels = made;
    }
    return true;
}

void dae_target_sample(const dae_target *target, double time, double *row)
{
    memcpy(row, target->rest, target->width * sizeof *row);
    for (const dae_channel *channel = target->channels; channel; channel = channel->next) {
        dae_sample(&channel->curve, time, row + channel->offset);
    }
}

static void apply_element(dae_element kind, const double *numbers, mat4 product)
{
    vec3 vector = {(float)numbers[0], (float)numbers[1], (float)numbers[2]};
    if (kind == DAE_TRANSLATE) {
        glm_translate(product, vector);
    } else if (kind == DAE_SCALE) {
        glm_scale(product, vector);
    } else if (kind == DAE_ROTATE && glm_vec3_norm(vector) > 0) {
        glm_rotate(product, glm_rad((float)fmod(numbers[ANGLE_PLACE], 360)), vector);
    } else if (kind == DAE_MATRIX) {
        mat4 given;
        for (size_t i = 0; i < MATRIX_WIDTH; i++) {
            given[i % 4][i / 4] = (float)numbers[i];
        }
        glm_mat4_mul(product, given, product);
    }
}

fln_transform dae_target_transform(const dae_target *target, const double *row)
{
    mat4 product = GLM_MAT4_IDENTITY_INIT;
    for (size_t i = 0; i < target->element_count; i++) {
        apply_element(target->elements[i], row, product);
        row += kinds[target->elements[i]].width;
    }
    float values[MATRIX_WIDTH];
    fln_transform transform;
    transform_from_matrix(memcpy(values, product, sizeof values), &transform);
    return transform;
}
