#include "viewer/state/curve_points.h"

double curve_x(const json_t *points, size_t index)
{
    return json_number_value(json_array_get(json_array_get(points, index), 0));
}

double curve_y(const json_t *points, size_t index)
{
    return json_number_value(json_array_get(json_array_get(points, index), 1));
}

curve_box curve_box_around(const json_t *points, curve_box least)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        least.x_end = fmax(least.x_end, curve_x(points, i));
        least.y_low = fmin(least.y_low, curve_y(points, i));
        least.y_high = fmax(least.y_high, curve_y(points, i));
    }
    return least;
}

void curve_move_point(json_t *points, size_t index, double x, double y, const curve_box *box)
{
    const double x_step = step_for(box->x_end, 2);
    const bool is_last = index + 1 == json_array_size(points);
    const double least = index > 0 ? curve_x(points, index - 1) + x_step : 0;
    const double most = is_last ? box->x_end : curve_x(points, index + 1) - x_step;
    json_t *point = json_array_get(points, index);
    if (least <= most) {
        json_array_set_new(point, 0, number_to_json(fmin(fmax(x, least), most), x_step));
    }
    json_array_set_new(point, 1,
                       number_to_json(fmin(fmax(y, box->y_low), box->y_high),
                                      step_for(box->y_high - box->y_low, 2)));
}

size_t curve_insert_point(json_t *points, double x, double y, const curve_box *box)
{
    const double x_step = step_for(box->x_end, 2);
    x = fmin(fmax(x, 0), box->x_end);
    size_t index = 0;
    while (index < json_array_size(points) && curve_x(points, index) <= x - x_step) {
        index++;
    }
    if (index == json_array_size(points) || curve_x(points, index) >= x + x_step) {
        json_array_insert_new(points, index, json_pack("[ff]", x, y));
    }
    curve_move_point(points, index, x, y, box);
    return index;
}

void curve_remove_point(json_t *points, size_t index)
{
    if (json_array_size(points) > 1) {
        json_array_remove(points, index);
    }
}
