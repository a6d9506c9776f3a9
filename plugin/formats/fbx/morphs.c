#include "formats/fbx/morphs.h"

#include "base/bounds.h"

#include <math.h>

static bool is_shape(const fbx_link *link)
{
    return fbx_object_is(link->child, "Geometry", "Shape");
}

static bool rises_from_zero(fbx_numbers stages)
{
    for (uint32_t i = 0; i < stages.count; i++) {
        if (stages.values[i] == 0 || (i > 0 && !(stages.values[i] > stages.values[i - 1]))) {
            return false;
        }
    }
    return true;
}

/* Blender puts a number for each vertex in FullWeights; stages are then spread evenly. */
static bool read_stages(arena *memory, const fbx_object *channel, fbx_numbers *stages,
                        fln_error *error)
{
    uint32_t count = 0;
    FBX_EACH_CHILD_LINK (link, channel) {
        count += is_shape(link);
    }
    if (!fbx_read_numbers(memory, channel->node, "FullWeights", stages, error)) {
        return false;
    }
    if (stages->count == count && rises_from_zero(*stages)) {
        return true;
    }
    *stages = (fbx_numbers){count, ARENA_NEW(memory, double, count)};
    if (!stages->values) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        stages->values[i] = 100.0 * (i + 1) / count;
    }
    return true;
}

static bool add_channel(arena *memory, const fbx_object *channel, buffer *targets, fln_error *error)
{
    const fbx_node *properties = fbx_child(channel->node, "Properties70");
    const double stated = fbx_real(fbx_child(channel->node, FBX_MORPH_PROPERTY), 0, 0);
    fbx_morph morph = {.channel = channel,
                       .rest_percent = fbx_real(fbx_find_record(properties, FBX_MORPH_PROPERTY),
                                                FBX_PROPERTY_VALUE, stated)};
    if (!read_stages(memory, channel, &morph.stages, error)) {
        return false;
    }
    FBX_EACH_CHILD_LINK (link, channel) {
        if (is_shape(link)) {
            morph.shape = link->child;
            buffer_append(targets, &morph, sizeof morph);
            morph.stage++;
        }
    }
    return targets->size / sizeof morph <= LIMIT_MORPHS ||
           fail(error, FLN_ERROR_LIMIT, "blend shape \"%s\" is past the limit of %u on a mesh",
                channel->name, LIMIT_MORPHS);
}

bool fbx_morphs_read(arena *memory, const fbx_object *model, fbx_morphs *morphs, fln_error *error)
{
    SCRATCH_BUFFER(targets, memory->context);
    const fbx_object *geometry = fbx_first_child(model, "Geometry", "Mesh");
    *morphs = (fbx_morphs){0};
    if (!geometry) {
        return true;
    }
    FBX_EACH_CHILD_LINK (deformer, geometry) {
        FBX_EACH_CHILD_LINK (link, deformer->child) {
            if (fbx_object_is(link->child, "Deformer", "BlendShapeChannel") &&
                !add_channel(memory, link->child, &targets, error)) {
                return false;
            }
        }
    }
    morphs->count = (uint32_t)(targets.size / sizeof(fbx_morph));
    morphs->targets = arena_copy(memory, targets.data, morphs->count, sizeof(fbx_morph));
    return (!targets.failed && !memory->failed) || fail_memory(error);
}

/* The nearest of the stages and 0, which is the mesh itself, on one side of `percent`. */
static double neighbour(fbx_numbers stages, double percent, double side)
{
    double nearest = (0 - percent) * side > 0 ? 0 : side * (double)INFINITY;
    for (uint32_t i = 0; i < stages.count; i++) {
        const double stage = stages.values[i];
        if ((stage - percent) * side > 0 && (nearest - stage) * side > 0) {
            nearest = stage;
        }
    }
    return nearest;
}

/* The weight is 1 at the shape's stage and 0 at its neighbours. Past the last stage on either
 * side, the last two go on blending as they were. */
float fbx_morph_weight(const fbx_morph *morph, double percent)
{
    const double own = morph->stages.values[morph->stage];
    const double side = percent < own ? -1 : 1;
    const double next = neighbour(morph->stages, own, side);
    if (isinf(next)) {
        const double previous = neighbour(morph->stages, own, -side);
        return (float)((percent - previous) / (own - previous));
    }
    const double weight = (percent - next) / (own - next);
    return (float)(isinf(neighbour(morph->stages, next, side)) ? weight : fmax(weight, 0));
}
