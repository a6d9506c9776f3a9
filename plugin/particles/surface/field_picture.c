#include "particles/surface/field_picture.h"

#include "base/context.h"
#include "particles/surface/points.h"

#include <math.h>

/* Filtering and mipmaps read a little past the edge of a UV island. */
enum { MARGIN_PIXELS = 4 };

typedef struct painter {
    isa_level isa;
    const fln_asset *asset;
    const dissolve_field *field;
    field_picture *picture;
    uint8_t *rings; /* for each pixel: 0 if unset, 1 on the surface, then 2 and up in the margin */
    uint32_t waiting;
    surface_point points[POINT_BATCH];
    size_t targets[POINT_BATCH];
} painter;

static void flush(painter *brush)
{
    float values[POINT_BATCH];
    KERNEL_PICK(brush->isa, field_at_points)
    (brush->field, brush->asset, brush->points, brush->waiting, values);
    for (uint32_t i = 0; i < brush->waiting; i++) {
        float *pixel = &brush->picture->pixels[4 * brush->targets[i]];
        uint8_t *ring = &brush->rings[brush->targets[i]];
        brush->picture->clashes +=
            *ring && fabsf(*pixel - values[i]) > brush->field->settings->width;
        brush->picture->covered += !*ring;
        *pixel = values[i];
        *ring = 1;
    }
    brush->waiting = 0;
}

typedef struct pixel_span {
    int64_t first, last;
} pixel_span;

/* The pixel centres between three coordinates, and no more than one repeat of the picture. */
static pixel_span span_of(double a, double b, double c, uint32_t side)
{
    const double low = fmin(fmax(fmin(a, fmin(b, c)), -1e9), 1e9);
    const double high = fmax(fmin(fmax(a, fmax(b, c)), low + side), -1e9);
    return (pixel_span){(int64_t)ceil(low - 0.5), (int64_t)floor(high - 0.5)};
}

static size_t wrapped(int64_t pixel, uint32_t side)
{
    return (size_t)((pixel % side + side) % side);
}

static void paint_triangle(painter *brush, surface_point point)
{
    const uint32_t side = brush->picture->side;
    const uint32_t *corners = point_corners(brush->asset, &point);
    double x[3];
    double y[3];
    for (int i = 0; i < 3; i++) {
        const float *uv = &brush->asset->meshes[point.mesh].uvs[2 * (size_t)corners[i]];
        x[i] = (double)uv[0] * side;
        y[i] = (double)uv[1] * side;
    }
    const double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    const pixel_span columns = span_of(x[0], x[1], x[2], side);
    const pixel_span rows = span_of(y[0], y[1], y[2], side);
    for (int64_t row = rows.first; row <= rows.last && area != 0; row++) {
        for (int64_t column = columns.first; column <= columns.last; column++) {
            const double across = (double)column + 0.5 - x[0];
            const double down = (double)row + 0.5 - y[0];
            point.second = (float)((across * (y[2] - y[0]) - (x[2] - x[0]) * down) / area);
            point.third = (float)(((x[1] - x[0]) * down - across * (y[1] - y[0])) / area);
            if (point.second >= 0 && point.third >= 0 && point.second + point.third <= 1.000001F) {
                brush->points[brush->waiting] = point;
                brush->targets[brush->waiting++] =
                    wrapped(row, side) * side + wrapped(column, side);
            }
            if (brush->waiting == POINT_BATCH) {
                flush(brush);
            }
        }
    }
}

static void grow_margin(painter *brush, uint8_t ring)
{
    const size_t side = brush->picture->side;
    float *pixels = brush->picture->pixels;
    for (size_t pixel = 0; pixel < side * side; pixel++) {
        const size_t column = pixel % side;
        const size_t neighbours[] = {pixel - (column > 0), pixel + (column + 1 < side),
                                     pixel >= side ? pixel - side : pixel,
                                     pixel + side < side * side ? pixel + side : pixel};
        for (size_t i = 0; i < COUNT_OF(neighbours) && !brush->rings[pixel]; i++) {
            if (brush->rings[neighbours[i]] == ring - 1) {
                pixels[4 * pixel] = pixels[4 * neighbours[i]];
                brush->rings[pixel] = ring;
            }
        }
    }
}

bool field_picture_paint(field_picture *picture, const fln_context *context, arena *memory,
                         const fln_asset *asset, const dissolve_field *field, int32_t material,
                         uint32_t side, fln_error *error)
{
    const size_t count = (size_t)side * side;
    *picture = (field_picture){side, ARENA_NEW(memory, float, 4 * count)};
    painter brush = {context->isa, asset, field, picture, ARENA_NEW(memory, uint8_t, count)};
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[i];
        const bool painted = field->bind_positions[i] && mesh->uvs && mesh->material == material;
        for (uint32_t triangle = 0; painted && triangle < mesh->triangle_count; triangle++) {
            paint_triangle(&brush, (surface_point){i, triangle});
        }
    }
    flush(&brush);
    for (int ring = 2; ring < 2 + MARGIN_PIXELS; ring++) {
        grow_margin(&brush, (uint8_t)ring);
    }
    for (size_t i = 0; i < count; i++) {
        float *pixel = &picture->pixels[4 * i];
        pixel[1] = pixel[2] = pixel[0];
        pixel[3] = brush.rings[i] == 1;
    }
    return true;
}
