/* Decodes the curves of a property, and blends them through a take's layers. */
#include "formats/fbx/take.h"
#include "model/transform.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SAME_ROTATION_RADIANS 1e-4

const char *fbx_axis_property(int axis)
{
    static const char *const names[3] = {"d|X", "d|Y", "d|Z"};
    return names[axis];
}

static bool read_axis(const fbx_take *take, const fbx_object *curve_node, const char *name,
                      fbx_curve *curve, double *fallback, fln_error *error)
{
    *fallback = fbx_property_real(curve_node, name, *fallback);
    FBX_EACH_CHILD_LINK (link, curve_node) {
        if (!link->node->removed && fbx_link_is_to(link, name) &&
            fbx_object_is(link->child, "AnimationCurve", NULL)) {
            return fbx_curve_read(take->memory, link->child, take->scene->ticks_per_second, curve,
                                  error);
        }
    }
    return true;
}

/* A single number's curve goes to "d|" and the property's name. A fallback that the file does
 * not give is NaN. */
static bool read_input(const fbx_take *take, const fbx_driver *driver, const char *property,
                       fbx_input *input, fln_error *error)
{
    const fbx_object *curve_node = driver->to_layer->child;
    char single[64];
    (void)snprintf(single, sizeof single, "d|%s", property);
    input->layer = &take->layers[driver->layer];
    for (int axis = 0; axis < 3; axis++) {
        input->fallbacks[axis] = (double)NAN;
        if (!read_axis(take, curve_node, fbx_axis_property(axis), &input->curves[axis],
                       &input->fallbacks[axis], error)) {
            return false;
        }
    }
    return read_axis(take, curve_node, single, input->curves, input->fallbacks, error);
}

/* Most curves of a baked export are flat, and need no search for a key. */
static bool drop_flat_curves(fbx_input *input)
{
    bool varies = input->layer->weight_channel.varies;
    for (int axis = 0; axis < 3; axis++) {
        fbx_curve *curve = &input->curves[axis];
        if (curve->key_count > 0 && fbx_curve_is_flat(curve)) {
            input->fallbacks[axis] = curve->keys->value;
            curve->key_count = 0;
        }
        varies |= curve->key_count > 0;
    }
    return varies;
}

const fbx_driver *fbx_take_drivers(const fbx_take *take, const fbx_object *target, uint32_t *count)
{
    uint32_t low = 0;
    uint32_t high = take->driver_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (take->drivers[middle].to_target->parent < target) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    while (high < take->driver_count && take->drivers[high].to_target->parent == target) {
        high++;
    }
    *count = high - low;
    return *count > 0 ? &take->drivers[low] : NULL;
}

bool fbx_channel_read(const fbx_take *take, const fbx_object *target, const char *property,
                      fbx_channel *channel, fln_error *error)
{
    uint32_t count;
    const fbx_driver *drivers = fbx_take_drivers(take, target, &count);
    *channel = (fbx_channel){0};
    for (uint32_t i = 0; i < count; i++) {
        const bool repeats =
            channel->input_count > 0 &&
            channel->inputs[channel->input_count - 1].layer == &take->layers[drivers[i].layer];
        if (repeats || take->layers[drivers[i].layer].silent ||
            !fbx_link_is_to(drivers[i].to_target, property)) {
            continue;
        }
        if (!channel->inputs) {
            channel->inputs = ARENA_NEW(take->memory, fbx_input, take->layer_count);
        }
        if (!channel->inputs) {
            return fail_memory(error);
        }
        fbx_input *input = &channel->inputs[channel->input_count++];
        if (!read_input(take, &drivers[i], property, input, error)) {
            char place[256];
            (void)snprintf(place, sizeof place, "take \"%s\", %s of \"%s\"", take->stack->name,
                           property, target->name);
            return fail_within(error, place);
        }
        channel->varies |= drop_flat_curves(input);
    }
    return true;
}

static double input_value(const fbx_input *input, int axis, double time, double unset)
{
    if (input->curves[axis].key_count > 0) {
        return fbx_curve_value(&input->curves[axis], time);
    }
    return isnan(input->fallbacks[axis]) ? unset : input->fallbacks[axis];
}

static double layer_weight(const fbx_layer *layer, double time)
{
    const fbx_channel *channel = &layer->weight_channel;
    const double percent = channel->input_count > 0
                               ? input_value(channel->inputs, 0, time, layer->weight)
                               : layer->weight;
    return fmin(fmax(percent / 100, 0), 1);
}

static bool replaces(const fbx_layer *layer)
{
    return layer->is_base || layer->blend == FBX_BLEND_OVERRIDE;
}

static bool composes(const fbx_layer *layer)
{
    return layer->composes_rotations && !replaces(layer);
}

static double signed_power(double base, double exponent)
{
    return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static double blend_number(const fbx_input *input, int axis, double time, bool is_scale,
                           double below)
{
    const fbx_layer *layer = input->layer;
    if (replaces(layer)) {
        return input_value(input, axis, time, below);
    }
    const bool adds = layer->blend == FBX_BLEND_ADD;
    const bool multiplies = is_scale && layer->multiplies_scales;
    const double value = input_value(input, axis, time, adds ? multiplies : below);
    const double weight = layer_weight(layer, time);
    const double kept = adds ? 1 : 1 - weight;
    return multiplies ? signed_power(below, kept) * signed_power(value, weight)
                      : below * kept + value * weight;
}

static void compose_rotation(const fbx_input *input, fbx_order order, double time,
                             double degrees[3])
{
    const bool adds = input->layer->blend == FBX_BLEND_ADD;
    const float weight = (float)layer_weight(input->layer, time);
    double own_degrees[3];
    float below[4];
    float own[4];
    for (int axis = 0; axis < 3; axis++) {
        own_degrees[axis] = input_value(input, axis, time, adds ? 0 : degrees[axis]);
    }
    fbx_euler_to_quat(degrees, order, below);
    fbx_euler_to_quat(own_degrees, order, own);
    if (adds) {
        quat_multiply(below, own, own);
    }
    quat_slerp(below, own, weight, own);
    fbx_euler_follow(own, order, degrees);
}

double fbx_channel_number(const fbx_channel *channel, double time, double rest)
{
    double value = rest;
    for (uint32_t i = 0; i < channel->input_count; i++) {
        value = blend_number(&channel->inputs[i], 0, time, false, value);
    }
    return value;
}

void fbx_channel_part(const fbx_channel *channel, const fbx_model *model, fbx_part part,
                      double time, double value[3])
{
    memcpy(value, model->rest.values[part], sizeof model->rest.values[part]);
    for (uint32_t i = 0; i < channel->input_count; i++) {
        const fbx_input *input = &channel->inputs[i];
        if (part == FBX_ROTATION && composes(input->layer)) {
            compose_rotation(input, channel->order, time, value);
            continue;
        }
        for (int axis = 0; axis < 3; axis++) {
            value[axis] = blend_number(input, axis, time, part == FBX_SCALING, value[axis]);
        }
    }
}

static bool reaches_rest(const fbx_take *take, const fbx_model *model, fbx_channel channel,
                         fbx_order order)
{
    float rest[4];
    fbx_euler_to_quat(model->rest.values[FBX_ROTATION], model->order, rest);
    channel.order = order;
    for (uint32_t frame = 0; frame <= take->duration * take->fps + 0.5; frame++) {
        double degrees[3];
        float rotation[4];
        fbx_channel_part(&channel, model, FBX_ROTATION, take->start + frame / take->fps, degrees);
        fbx_euler_to_quat(degrees, model->order, rotation);
        if (quat_angle(rotation, rest) < SAME_ROTATION_RADIANS) {
            return true;
        }
    }
    return false;
}

/* Layers are composed in the node's rotation order, but Maya sometimes uses XYZ without saying so.
 * Maya stores the frame that it was showing as the rest pose, so the order matching that wins. */
static fbx_order composing_order(const fbx_take *take, const fbx_model *model,
                                 const fbx_channel *channel)
{
    bool composed = false;
    for (uint32_t i = 0; i < channel->input_count; i++) {
        composed |= composes(channel->inputs[i].layer);
    }
    const bool only_xyz_fits = composed && !reaches_rest(take, model, *channel, model->order) &&
                               reaches_rest(take, model, *channel, FBX_ORDER_XYZ);
    return only_xyz_fits ? FBX_ORDER_XYZ : model->order;
}

bool fbx_motion_read(const fbx_take *take, const fbx_model *model, fbx_motion *motion,
                     fln_error *error)
{
    *motion = (fbx_motion){.model = model};
    for (fbx_part part = 0; part < FBX_PART_COUNT; part++) {
        if (!fbx_channel_read(take, model->object, fbx_part_name(part), &motion->channels[part],
                              error)) {
            return false;
        }
        motion->varies |= motion->channels[part].varies;
    }
    motion->channels[FBX_ROTATION].order =
        composing_order(take, model, &motion->channels[FBX_ROTATION]);
    return true;
}

void fbx_motion_sample(const fbx_motion *motion, double time, fbx_parts *parts)
{
    for (fbx_part part = 0; part < FBX_PART_COUNT; part++) {
        fbx_channel_part(&motion->channels[part], motion->model, part, time, parts->values[part]);
    }
}
