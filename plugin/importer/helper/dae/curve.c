#include "importer/helper/dae/curve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

typedef struct source_rows {
    size_t count;
    size_t width;
    const double *values;
} source_rows;

/* As many rows as the array really holds. */
static source_rows read_rows(const dae_document *document, const xmlNode *source)
{
    const xmlNode *accessor = dae_child(dae_child(source, "technique_common"), "accessor");
    const xmlNode *array = dae_child(source, "float_array");
    const dae_numbers numbers = dae_read_numbers(
        document,
        array ? array : dae_find(document, "float_array", dae_attribute(accessor, "source")));
    const size_t stride = strtoul(dae_attribute(accessor, "stride"), NULL, 10);
    const size_t offset = strtoul(dae_attribute(accessor, "offset"), NULL, 10);
    const size_t stated = strtoul(dae_attribute(accessor, "count"), NULL, 10);
    source_rows rows = {.width = stride ? stride : 1, .values = numbers.values};
    if (offset < numbers.count) {
        rows.values += offset;
        rows.count = (numbers.count - offset) / rows.width;
    }
    rows.count = stated > 0 && stated < rows.count ? stated : rows.count;
    return rows;
}

/* A tangent is a point, or else only a value, which lies a third of the way along the span. The
 * exporters built on FCollada give such a value as an offset from its key. */
typedef struct tangents {
    source_rows rows;
    bool is_offset;
} tangents;

static bool fits(const tangents *given, const dae_curve *curve)
{
    const source_rows *rows = &given->rows;
    return rows->count >= curve->key_count &&
           (rows->width == curve->width || rows->width == 2 * curve->width);
}

/* The control point beside a key. `span` is the time from there to the other end of the span. */
static dae_point control_point(const dae_curve *curve, const tangents *given, size_t key,
                               size_t number, double span, bool is_hermite)
{
    const size_t place = key * curve->width + number;
    const bool has_time = given->rows.width > curve->width;
    const dae_point at = {curve->times[key], curve->values[place]};
    const double *tangent = given->rows.values + (has_time ? 2 * place : place);
    const double value = tangent[has_time];
    const double way = span < 0 ? -1 : 1;
    if (is_hermite) {
        return (dae_point){at.time + (has_time ? way * tangent[0] : span) / 3,
                           at.value + way * value / 3};
    }
    if (has_time) {
        return (dae_point){tangent[0], value};
    }
    return (dae_point){at.time + span / 3, given->is_offset ? at.value + way * value : value};
}

static void set_controls(const dae_curve *curve, const tangents *leaving, const tangents *arriving,
                         size_t key, bool is_hermite)
{
    const double span = curve->times[key + 1] - curve->times[key];
    for (size_t number = 0; number < curve->width; number++) {
        dae_point *controls = curve->controls[key * curve->width + number];
        controls[0] = control_point(curve, leaving, key, number, span, is_hermite);
        controls[1] = control_point(curve, arriving, key + 1, number, -span, is_hermite);
        /* Time must not run backwards, so a handle that overshoots is shortened. */
        for (size_t end = 0; end < 2; end++) {
            const dae_point at = {curve->times[key + end],
                                  curve->values[(key + end) * curve->width + number]};
            const double reach = (controls[end].time - at.time) / (end ? -span : span);
            if (reach > 1) {
                controls[end] = (dae_point){at.time + (controls[end].time - at.time) / reach,
                                            at.value + (controls[end].value - at.value) / reach};
            } else if (!(reach >= 0)) {
                controls[end].time = at.time;
            }
        }
    }
}

static bool is_named(const char *list, const char *first)
{
    return strncmp(list, first, strlen(first)) == 0;
}

/* Blender calls a span BEZIER even where it writes no tangents. */
static void read_spans(const dae_document *document, const xmlNode *sampler, dae_curve *curve)
{
    const bool is_offset =
        dae_was_written_by(document, "ColladaMa") || dae_was_written_by(document, "FCollada");
    const tangents arriving = {read_rows(document, dae_input(document, sampler, "IN_TANGENT")),
                               is_offset};
    const tangents leaving = {read_rows(document, dae_input(document, sampler, "OUT_TANGENT")),
                              is_offset};
    const bool has_tangents = fits(&arriving, curve) && fits(&leaving, curve);
    const char *name =
        dae_text(document, dae_child(dae_input(document, sampler, "INTERPOLATION"), "Name_array"));
    curve->spans = JOB_NEW(document->job, uint8_t, curve->key_count);
    curve->controls = job_allocate(
        document->job, has_tangents ? curve->key_count * curve->width : 0, sizeof *curve->controls);
    name += strspn(name, SPACES);
    for (size_t key = 0; key + 1 < curve->key_count; key++) {
        const bool is_hermite = is_named(name, "HERMITE");
        if (is_named(name, "STEP")) {
            curve->spans[key] = DAE_STEP;
        } else if (has_tangents && (is_hermite || is_named(name, "BEZIER"))) {
            curve->spans[key] = DAE_BEZIER;
            set_controls(curve, &leaving, &arriving, key, is_hermite);
        } else if (is_named(name, "BSPLINE") || is_named(name, "CARDINAL")) {
            job_warn(document->job, "BSPLINE and CARDINAL keys are read as linear; export with the "
                                    "animation baked");
        }
        /* The last name holds for the keys after it. */
        const char *next = name + strcspn(name, SPACES);
        next += strspn(next, SPACES);
        name = *next ? next : name;
    }
}

bool dae_read_curve(const dae_document *document, const xmlNode *sampler, dae_curve *curve,
                    fln_error *error)
{
    const source_rows times = read_rows(document, dae_input(document, sampler, "INPUT"));
    source_rows values = read_rows(document, dae_input(document, sampler, "OUTPUT"));
    bool is_sound = times.width == 1 && values.count >= times.count;
    for (size_t key = 0; is_sound && key < times.count; key++) {
        is_sound =
            isfinite(times.values[key]) && times.values[key] >= times.values[key - (key > 0)];
    }
    if (!is_sound) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged: sampler \"%.200s\" has too few values, or times out of "
                    "order; export it again",
                    dae_attribute(sampler, "id"));
    }
    *curve = (dae_curve){times.count, values.width, times.values, values.values};
    read_spans(document, sampler, curve);
    return true;
}

size_t dae_key_at(const dae_curve *curve, double time)
{
    size_t low = 0;
    size_t high = curve->key_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(curve->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static double bezier(double from, double first, double second, double to, double share)
{
    const double rest = 1 - share;
    return rest * rest * (rest * from + 3 * share * first) +
           share * share * (3 * rest * second + share * to);
}

/* Finds by bisection where the span reaches `time`. */
static double sample_bezier(dae_point from, const dae_point controls[2], dae_point to, double time)
{
    enum { HALVINGS = 32 };
    double low = 0;
    double high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        const double reached =
            bezier(from.time, controls[0].time, controls[1].time, to.time, middle);
        *(reached <= time ? &low : &high) = middle;
    }
    return bezier(from.value, controls[0].value, controls[1].value, to.value, low);
}

void dae_sample(const dae_curve *curve, double time, double *values)
{
    const size_t key = dae_key_at(curve, time);
    const double *row = curve->values + key * curve->width;
    if (time <= curve->times[key] || key + 1 == curve->key_count || curve->spans[key] == DAE_STEP) {
        memcpy(values, row, curve->width * sizeof *values);
        return;
    }
    for (size_t number = 0; number < curve->width; number++) {
        const dae_point from = {curve->times[key], row[number]};
        const dae_point to = {curve->times[key + 1], row[curve->width + number]};
        values[number] =
            curve->spans[key] == DAE_BEZIER
                ? sample_bezier(from, curve->controls[key * curve->width + number], to, time)
                : from.value + (to.value - from.value) * (time - from.time) / (to.time - from.time);
    }
}
