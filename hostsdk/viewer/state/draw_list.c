#include "viewer/state/draw_list.h"

static const float LINE_REACH = 5;
static const float HANDLE_REACH = 9;

typedef struct candidate {
    target target;
    int tier;
    float measure;
} candidate;

void draw_list_init(draw_list *lines)
{
    *lines = (draw_list){.strokes = g_array_new(false, false, sizeof(stroke)),
                         .points = g_array_new(false, false, sizeof(vec2s))};
}

void draw_list_clear(draw_list *lines)
{
    g_array_unref(lines->strokes);
    g_array_unref(lines->points);
}

void draw_list_begin(draw_list *lines, const projection *eye)
{
    lines->projection = *eye;
    g_array_set_size(lines->strokes, 0);
    g_array_set_size(lines->points, 0);
}

static float turn_at(vec2s from, vec2s corner, vec2s to)
{
    return glms_vec2_cross(glms_vec2_sub(corner, from), glms_vec2_sub(to, corner));
}

static int compare_pixels(const void *first, const void *second)
{
    const vec2s *a = first;
    const vec2s *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Andrew's monotone chain. The outline ends where it began. */
static void append_hull(GArray *hull, vec2s *pixels, size_t count)
{
    qsort(pixels, count, sizeof *pixels, compare_pixels);
    guint fixed = hull->len + 1;
    for (size_t i = 0; i < 2 * count - 1; i++) {
        const vec2s next = pixels[i < count ? i : 2 * count - 2 - i];
        fixed = i == count ? hull->len : fixed;
        while (hull->len > fixed && turn_at(g_array_index(hull, vec2s, hull->len - 2),
                                            g_array_index(hull, vec2s, hull->len - 1), next) <= 0) {
            g_array_set_size(hull, hull->len - 1);
        }
        g_array_append_val(hull, next);
    }
}

void draw_list_add(draw_list *lines, pen style, const vec3s *points, size_t count)
{
    g_autofree vec2s *pixels = g_new(vec2s, count);
    for (size_t i = 0; i < count; i++) {
        pixels[i] = project_point(&lines->projection, points[i]);
        if (!(projection_depth(&lines->projection, points[i]) > lines->projection.near) ||
            !isfinite(pixels[i].x + pixels[i].y)) {
            return;
        }
    }
    stroke added = {style, lines->points->len};
    if (style.form == FORM_AREA) {
        append_hull(lines->points, pixels, count);
    } else {
        g_array_append_vals(lines->points, pixels, (guint)count);
    }
    added.count = lines->points->len - added.first;
    g_array_append_val(lines->strokes, added);
}

void circle_points(vec3s centre, vec3s axis, float radius, vec3s *points)
{
    const vec3s first = glms_vec3_crossn(axis, fabsf(axis.y) < 0.9F ? GLMS_YUP : GLMS_XUP);
    const vec3s second = glms_vec3_cross(axis, first);
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        const float angle = 2 * GLM_PIf * (float)i / (CIRCLE_POINTS - 1);
        points[i] = point_along(point_along(centre, first, radius * cosf(angle)), second,
                                radius * sinf(angle));
    }
}

const vec2s *draw_list_points(const draw_list *lines, const stroke *line)
{
    return &g_array_index(lines->points, vec2s, line->first);
}

static float distance_to_line(const vec2s *points, guint count, vec2s pixel)
{
    float nearest = glms_vec2_distance(points[0], pixel);
    for (guint i = 1; i < count; i++) {
        const vec2s way = glms_vec2_sub(points[i], points[i - 1]);
        const float along = glms_vec2_dot(glms_vec2_sub(pixel, points[i - 1]), way) /
                            fmaxf(glms_vec2_norm2(way), 1e-6F);
        const vec2s foot = glms_vec2_muladds(way, glm_clamp_zo(along), points[i - 1]);
        nearest = fminf(nearest, glms_vec2_distance(foot, pixel));
    }
    return nearest;
}

/* Zero if the pixel is outside. */
static float area_around(const vec2s *points, guint count, vec2s pixel)
{
    float area = 0;
    for (guint i = 1; i < count; i++) {
        const float slice = turn_at(points[i - 1], points[i], pixel);
        if (slice < 0) {
            return 0;
        }
        area += slice / 2;
    }
    return area;
}

static bool is_under(const draw_list *lines, const stroke *line, vec2s pixel, candidate *found)
{
    const vec2s *points = draw_list_points(lines, line);
    const float distance = distance_to_line(points, line->count, pixel);
    const target aim = line->pen.target;
    if (aim.kind == TARGET_HANDLE) {
        /* Arrows start at a knob, which must win there. */
        *found = (candidate){aim, line->pen.form == FORM_KNOB ? 0 : 1, distance};
        return distance <= HANDLE_REACH;
    }
    if (distance <= LINE_REACH) {
        *found = (candidate){aim, line->pen.line_style == STYLE_HIDDEN ? 4 : 2, distance};
        return true;
    }
    const float area = line->pen.form == FORM_AREA ? area_around(points, line->count, pixel) : 0;
    *found = (candidate){aim, 3, area};
    return area > 0;
}

static int compare_candidates(const void *first, const void *second)
{
    const candidate *a = first;
    const candidate *b = second;
    return a->tier != b->tier ? a->tier - b->tier
                              : (a->measure > b->measure) - (a->measure < b->measure);
}

static void drop_repeats(GArray *found)
{
    for (guint i = 0; i < found->len; i++) {
        for (guint j = found->len; j-- > i + 1;) {
            if (targets_equal(g_array_index(found, candidate, i).target,
                              g_array_index(found, candidate, j).target)) {
                g_array_remove_index(found, j);
            }
        }
    }
}

target draw_list_pick(const draw_list *lines, vec2s pixel, target current)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(candidate));
    for (guint i = 0; i < lines->strokes->len; i++) {
        const stroke *line = &g_array_index(lines->strokes, stroke, i);
        candidate each;
        /* A caller that passes `current` is selecting, so handles are skipped. */
        const bool wanted = line->pen.target.kind != TARGET_NONE &&
                            (line->pen.target.kind != TARGET_HANDLE || current.kind == TARGET_NONE);
        if (wanted && is_under(lines, line, pixel, &each)) {
            g_array_append_val(found, each);
        }
    }
    g_array_sort(found, compare_candidates);
    drop_repeats(found);
    guint chosen = 0;
    for (guint i = 0; i < found->len; i++) {
        if (targets_equal(g_array_index(found, candidate, i).target, current)) {
            chosen = (i + 1) % found->len;
        }
    }
    return found->len > 0 ? g_array_index(found, candidate, chosen).target : (target){0};
}

bool targets_equal(target first, target second)
{
    return first.kind == second.kind && first.index == second.index && first.twin == second.twin;
}
