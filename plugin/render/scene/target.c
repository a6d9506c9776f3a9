#include "render/scene/target.h"

#include "base/bounds.h"
#include "base/descriptor.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define PLANE_ROW(id, name, bytes) {name, bytes},
static const struct {
    const char *name;
    size_t pixel_bytes;
} plane_kinds[] = {RENDER_PLANES(PLANE_ROW)};

static bool find_plane(const char *name, size_t *kind, fln_error *error)
{
    suggestion nearest = {.wanted = name};
    for (*kind = 0; *kind < PLANE_COUNT; ++*kind) {
        if (strcmp(plane_kinds[*kind].name, name) == 0) {
            return true;
        }
        suggestion_offer(&nearest, plane_kinds[*kind].name);
    }
    return fail(error, FLN_ERROR_NOT_FOUND, "no image plane \"%s\"%s", name,
                suggestion_hint(&nearest));
}

static bool add_plane(render_target *target, const fln_plane *plane, fln_error *error)
{
    size_t kind = 0;
    if (!plane->name || !plane->pixels) {
        return fail(error, FLN_ERROR_ARGUMENT, "an image plane needs `name` and `pixels`");
    }
    if (!find_plane(plane->name, &kind, error)) {
        return false;
    }
    if (target->planes[kind].pixels) {
        return fail(error, FLN_ERROR_ARGUMENT, "the plane \"%s\" is given twice", plane->name);
    }
    const size_t used = target->width * plane_kinds[kind].pixel_bytes;
    const size_t row_bytes = plane->row_bytes ? plane->row_bytes : used;
    if (row_bytes < used || plane->byte_count < (uint64_t)row_bytes * (target->height - 1) + used) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "the buffer for \"%s\" is too small: %ux%u needs %u rows of %zu bytes",
                    plane->name, target->width, target->height, target->height, used);
    }
    target->planes[kind] = (target_plane){plane->pixels, row_bytes, plane_kinds[kind].pixel_bytes};
    return true;
}

static bool check_image(const fln_image *own, fln_error *error)
{
    const bool is_empty = own->width == 0 || own->height == 0;
    if (is_empty || own->width > LIMIT_PICTURE_SIDE || own->height > LIMIT_PICTURE_SIDE) {
        return fail(error, is_empty ? FLN_ERROR_ARGUMENT : FLN_ERROR_LIMIT,
                    "cannot draw a picture of %ux%u; each side must be 1 to %u pixels", own->width,
                    own->height, LIMIT_PICTURE_SIDE);
    }
    if (own->samples > MAX_SAMPLES) {
        return fail(error, FLN_ERROR_LIMIT, "cannot take %u samples a pixel; the most is %d",
                    own->samples, MAX_SAMPLES);
    }
    if (own->flags != 0) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "fln_image has flags that this version lacks");
    }
    return (own->planes && own->plane_count > 0) ||
           fail(error, FLN_ERROR_ARGUMENT,
                "the image has no planes; ask for one, such as \"color\"");
}

bool target_from_image(const fln_image *given, render_target *target, fln_error *error)
{
    fln_image own;
    if (!DESCRIPTOR_READ(fln_image, &own, given, 0, error) || !check_image(&own, error)) {
        return false;
    }
    *target = (render_target){.width = own.width, .height = own.height, .samples = own.samples};
    for (uint32_t index = 0; index < own.plane_count; index++) {
        fln_plane plane;
        if (!DESCRIPTOR_READ(fln_plane, &plane, own.planes, index, error) ||
            !add_plane(target, &plane, error)) {
            return false;
        }
    }
    return true;
}

render_target target_part(const render_target *whole, uint32_t x, uint32_t y, uint32_t width,
                          uint32_t height)
{
    render_target part = *whole;
    part.width = width;
    part.height = height;
    for (int kind = 0; kind < PLANE_COUNT; kind++) {
        if (whole->planes[kind].pixels) {
            part.planes[kind].pixels = target_pixel(&whole->planes[kind], (int32_t)x, (int32_t)y);
        }
    }
    return part;
}

render_target target_light(const render_target *whole)
{
    render_target part = *whole;
    memset(part.planes + FIRST_SURFACE_PLANE, 0,
           (PLANE_COUNT - FIRST_SURFACE_PLANE) * sizeof part.planes[0]);
    return part;
}

render_target target_surfaces(const render_target *whole)
{
    render_target part = *whole;
    memset(part.planes, 0, FIRST_SURFACE_PLANE * sizeof part.planes[0]);
    return part;
}

bool target_has_planes(render_target target)
{
    bool has_any = false;
    for (int kind = 0; kind < PLANE_COUNT; kind++) {
        has_any |= target.planes[kind].pixels != NULL;
    }
    return has_any;
}

void target_clear(const render_target *target, const uint8_t color[4])
{
    static const float nothing[4] = {0};
    static const float no_depth = INFINITY;
    const float alpha = (float)color[3] / UINT8_MAX;
    for (int kind = 0; kind < PLANE_COUNT; kind++) {
        const target_plane *plane = &target->planes[kind];
        const void *value = kind == PLANE_DEPTH   ? &no_depth
                            : kind == PLANE_ALPHA ? &alpha
                                                  : nothing;
        for (int32_t y = 0; plane->pixels && y < (int32_t)target->height; y++) {
            for (int32_t x = 0; x < (int32_t)target->width; x++) {
                memcpy(target_pixel(plane, x, y), kind == PLANE_COLOR ? color : value,
                       plane->pixel_bytes);
            }
        }
    }
}
