#include "render/overlay/ink.h"

#include <math.h>

typedef struct stroke {
    double from[2];
    double along[2];
    double per_square; /* 1 over the length squared; 0 for a dot */
} stroke;

static double clamp(double value, double low, double high)
{
    return value > low ? value < high ? value : high : low;
}

void ink_pixel(const render_target *target, ink pen, const int32_t pixel[2], double coverage)
{
    const double opacity = coverage * pen.opacity;
    uint8_t *color = target_pixel(&target->planes[PLANE_COLOR], pixel[0], pixel[1]);
    if (!(opacity > 0)) {
        return;
    }
    const double alpha = 1 - (1 - color[3] / 255.0) * (1 - opacity);
    const double share = opacity / alpha;
    for (int channel = 0; channel < 3; channel++) {
        color[channel] =
            (uint8_t)(color[channel] + (pen.color[channel] - color[channel]) * share + 0.5);
    }
    color[3] = (uint8_t)(alpha * 255 + 0.5);
}

static void paint(const render_target *target, ink pen, const stroke *line, const int32_t pixel[2])
{
    const double x = pixel[0] + 0.5 - line->from[0];
    const double y = pixel[1] + 0.5 - line->from[1];
    const double share = clamp((x * line->along[0] + y * line->along[1]) * line->per_square, 0, 1);
    const double away_x = x - share * line->along[0];
    const double away_y = y - share * line->along[1];
    const double cover = pen.width / 2 + 0.5 - sqrt(away_x * away_x + away_y * away_y);
    ink_pixel(target, pen, pixel, clamp(cover, 0, 1));
}

/* Walks along the longer axis, and paints a short run of pixels across the line at each step. */
void ink_line(const render_target *target, ink pen, const float from[2], const float to[2])
{
    stroke line = {{from[0], from[1]}, {(double)to[0] - from[0], (double)to[1] - from[1]}};
    const double square = line.along[0] * line.along[0] + line.along[1] * line.along[1];
    if (!target->planes[PLANE_COLOR].pixels || !isfinite(square)) {
        return;
    }
    line.per_square = square > 0 ? 1 / square : 0;
    const int major = fabs(line.along[1]) > fabs(line.along[0]);
    const int minor = !major;
    const double size[] = {target->width, target->height};
    const double slope = square > 0 ? line.along[minor] / line.along[major] : 0;
    const double reach = (pen.width / 2 + 0.5) * 1.5;
    const int32_t end = (int32_t)clamp(fmaxf(from[major], to[major]) + reach + 1, 0, size[major]);
    int32_t pixel[2];
    pixel[major] = (int32_t)clamp(fminf(from[major], to[major]) - reach, 0, size[major]);
    for (; pixel[major] < end; pixel[major]++) {
        const double middle = from[minor] + (pixel[major] + 0.5 - from[major]) * slope;
        const int32_t last = (int32_t)clamp(middle + reach + 0.5, 0, size[minor]);
        pixel[minor] = (int32_t)clamp(middle - reach, 0, size[minor]);
        for (; pixel[minor] < last; pixel[minor]++) {
            paint(target, pen, &line, pixel);
        }
    }
}
