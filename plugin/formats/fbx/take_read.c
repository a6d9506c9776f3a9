/* Reads the layers, drivers and time span of a take. */
#include "formats/fbx/take.h"

#include "base/bounds.h"
#include "formats/fbx/array.h"

#include <math.h>
#include <stdlib.h>

static bool is_layer(const fbx_object *object)
{
    return fbx_object_is(object, "AnimationLayer", NULL);
}

static fbx_layer read_layer(fbx_object *object, bool is_base, bool any_solo)
{
    const int64_t blend = fbx_property_integer(object, "BlendMode", FBX_BLEND_ADD);
    const bool known = blend >= FBX_BLEND_ADD && blend <= FBX_BLEND_PASS_THROUGH;
    const bool silent = fbx_property_integer(object, "Mute", 0) ||
                        (any_solo && !fbx_property_integer(object, "Solo", 0));
    return (fbx_layer){
        .object = object,
        .is_base = is_base,
        .silent = silent && !is_base,
        .blend = known ? (fbx_blend)blend : FBX_BLEND_OVERRIDE,
        .composes_rotations = fbx_property_integer(object, "RotationAccumulationMode", 0) == 0,
        .multiplies_scales = fbx_property_integer(object, "ScaleAccumulationMode", 0) == 0,
        .weight = fbx_property_real(object, "Weight", 100)};
}

static bool read_layers(fbx_take *take, fln_error *error)
{
    uint32_t count = 0;
    bool any_solo = false;
    FBX_EACH_CHILD_LINK (link, take->stack) {
        count += is_layer(link->child);
        any_solo |= is_layer(link->child) && fbx_property_integer(link->child, "Solo", 0);
    }
    if (count > LIMIT_FBX_LAYERS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "take \"%s\" has %u layers, and the limit is %u; merge them", take->stack->name,
                    count, LIMIT_FBX_LAYERS);
    }
    take->layers = ARENA_NEW(take->memory, fbx_layer, count);
    if (!take->layers) {
        return fail_memory(error);
    }
    FBX_EACH_CHILD_LINK (link, take->stack) {
        if (is_layer(link->child)) {
            take->layers[take->layer_count] =
                read_layer(link->child, take->layer_count == 0, any_solo);
            take->layer_count++;
        }
    }
    return true;
}

static void collect_drivers(const fbx_take *take, uint32_t layer, buffer *drivers)
{
    FBX_EACH_CHILD_LINK (to_layer, take->layers[layer].object) {
        if (to_layer->node->removed ||
            !fbx_object_is(to_layer->child, "AnimationCurveNode", NULL)) {
            continue;
        }
        FBX_EACH_PARENT_LINK (to_target, to_layer->child) {
            if (!to_target->node->removed && !fbx_link_is_to(to_target, "") &&
                drivers->size / sizeof(fbx_driver) <= LIMIT_FBX_NODES) {
                const fbx_driver driver = {to_layer, to_target, layer};
                buffer_append(drivers, &driver, sizeof driver);
            }
        }
    }
}

static int compare_drivers(const void *first, const void *second)
{
    const fbx_driver *a = first;
    const fbx_driver *b = second;
    if (a->to_target->parent != b->to_target->parent) {
        return a->to_target->parent < b->to_target->parent ? -1 : 1;
    }
    if (a->layer != b->layer) {
        return a->layer < b->layer ? -1 : 1;
    }
    return (a->to_target > b->to_target) - (a->to_target < b->to_target);
}

static bool read_drivers(fbx_take *take, fln_error *error)
{
    SCRATCH_BUFFER(drivers, take->memory->context);
    for (uint32_t layer = 0; layer < take->layer_count; layer++) {
        collect_drivers(take, layer, &drivers);
    }
    take->driver_count = (uint32_t)(drivers.size / sizeof(fbx_driver));
    if (take->driver_count > LIMIT_FBX_NODES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "take \"%s\" drives more than the limit of %u properties", take->stack->name,
                    LIMIT_FBX_NODES);
    }
    take->drivers = arena_copy(take->memory, drivers.data, take->driver_count, sizeof(fbx_driver));
    if (drivers.failed || take->memory->failed) {
        return fail_memory(error);
    }
    if (take->drivers) {
        qsort(take->drivers, take->driver_count, sizeof(fbx_driver), compare_drivers);
    }
    return true;
}

/* A span from 0 to 0 is what a file has when it states none. */
static bool set_span(fbx_take *take, double first_tick, double last_tick)
{
    if (!(last_tick >= first_tick) || (first_tick == 0 && last_tick == 0)) {
        return false;
    }
    take->start = first_tick / take->scene->ticks_per_second;
    take->duration = (last_tick - first_tick) / take->scene->ticks_per_second;
    return true;
}

static bool set_span_from_properties(fbx_take *take, const char *start, const char *stop)
{
    return set_span(take, fbx_property_real(take->stack, start, 0),
                    fbx_property_real(take->stack, stop, 0));
}

static bool set_span_from_takes_section(fbx_take *take)
{
    const fbx_node *section = fbx_child(&take->scene->graph.tree.root, "Takes");
    FBX_EACH_CHILD (entry, section) {
        const fbx_node *span = fbx_child(entry, "LocalTime");
        if (span && fbx_text_is(entry, 0, take->stack->name)) {
            return set_span(take, fbx_real(span, 0, 0), fbx_real(span, 1, 0));
        }
    }
    return false;
}

static bool set_span_from_keys(fbx_take *take, fln_error *error)
{
    double first = (double)INFINITY;
    double last = -(double)INFINITY;
    for (uint32_t i = 0; i < take->driver_count; i++) {
        FBX_EACH_CHILD_LINK (link, take->drivers[i].to_layer->child) {
            SCRATCH_ARENA(scratch, take->memory->context);
            fbx_numbers times;
            if (!fbx_read_numbers(&scratch, link->child->node, "KeyTime", &times, error)) {
                return false;
            }
            if (times.count > 0) {
                first = fmin(first, times.values[0]);
                last = fmax(last, times.values[times.count - 1]);
            }
        }
    }
    set_span(take, first, last);
    return true;
}

static bool read_span(fbx_take *take, fln_error *error)
{
    if (!set_span_from_properties(take, "LocalStart", "LocalStop") &&
        !set_span_from_properties(take, "ReferenceStart", "ReferenceStop") &&
        !set_span_from_takes_section(take) && !set_span_from_keys(take, error)) {
        return false;
    }
    if (!(take->duration <= LIMIT_DURATION_SECONDS) ||
        !(fabs(take->start) * take->scene->ticks_per_second < (double)INT64_MAX / 2)) {
        return fail(error, FLN_ERROR_LIMIT,
                    "take \"%s\" runs for %g s from %g s, and the limit is %g s; set its time span",
                    take->stack->name, take->duration, take->start, LIMIT_DURATION_SECONDS);
    }
    return true;
}

bool fbx_take_open(arena *memory, const fbx_scene *scene, uint32_t index, fbx_take *take,
                   fln_error *error)
{
    *take = (fbx_take){.scene = scene, .memory = memory, .stack = scene->takes[index]};
    const double own_fps = fbx_real(fbx_child(take->stack->node, FBX_ADDED_RECORD), 0, 0);
    take->fps = own_fps >= 1 && own_fps <= LIMIT_FPS ? own_fps : scene->fps;
    if (!read_layers(take, error) || !read_drivers(take, error)) {
        return false;
    }
    for (uint32_t i = 0; i < take->layer_count; i++) {
        fbx_channel weight;
        if (!fbx_channel_read(take, take->layers[i].object, "Weight", &weight, error)) {
            return false;
        }
        take->layers[i].weight_channel = weight;
    }
    return read_span(take, error);
}
