/* Lays out a shot as one view, two side by side, or a sheet of them. */
#include "base/descriptor.h"
#include "model/transform.h"
#include "preview/framing.h"
#include "preview/shot_view.h"
#include "render/host_scene.h"
#include "render/overlay/lettering.h"

#include <stdio.h>

static const uint8_t mount_color[] = {16, 18, 25, 255};

static float label_height(const render_target *target)
{
    return glm_max(roundf(glm_min((float)target->height / 44, (float)target->width / 28)), 6);
}

static bool draw_side(const shot_job *job, bool is_input, const render_target *target)
{
    if (!shot_view_draw(job, is_input, target)) {
        return false;
    }
    const char *label = is_input ? "Input" : "Simulated";
    const float height = label_height(target);
    const font *face = job->preview->labels;
    const float start = ((float)target->width - lettering_width(face, label, height)) / 2;
    return lettering_draw(target, face, label, start, 2.2F * height, height, job->error);
}

static bool draw_moment(const shot_job *job, const render_target *target)
{
    if (!(job->shot.flags & FLN_SHOT_COMPARE) || target->width < 2) {
        return shot_view_draw(job, job->shot.flags & FLN_SHOT_INPUT, target);
    }
    const uint32_t half = target->width / 2;
    const render_target left = target_part(target, 0, 0, half, target->height);
    const render_target gap = target_part(target, half, 0, target->width % 2, target->height);
    const render_target right = target_part(target, target->width - half, 0, half, target->height);
    target_clear(&gap, mount_color);
    return draw_side(job, true, &left) && draw_side(job, false, &right);
}

typedef struct grid {
    uint32_t columns, rows;
} grid;

/* The grid that shows the subject largest, with a penalty for empty cells. */
static grid choose_grid(uint32_t count, float width, float height, float aspect)
{
    grid best = {1, count};
    float best_size = 0;
    for (uint32_t columns = 1; columns <= count; columns++) {
        const uint32_t rows = (count + columns - 1) / columns;
        const float size = glm_min(width / (float)columns / aspect, height / (float)rows) *
                           (float)count / (float)(columns * rows);
        if (size > best_size) {
            best = (grid){columns, rows};
            best_size = size;
        }
    }
    return best;
}

static bool draw_cell(const shot_job *job, const render_target *cell, float letter_height)
{
    if (!draw_moment(job, cell)) {
        return false;
    }
    char label[32];
    snprintf(label, sizeof label, "%.2f", job->shot.time);
    return lettering_draw(cell, job->preview->labels, label, 0.7F * letter_height,
                          (float)cell->height - 0.7F * letter_height, letter_height, job->error);
}

static const char *title_of(const fln_preview *preview)
{
    return preview->character.play.input ? preview->character.play.input->name : "";
}

static bool draw_title(const fln_preview *preview, const render_target *target, float height,
                       fln_error *error)
{
    const font *face = preview->labels;
    char length[64];
    snprintf(length, sizeof length, "%.2f s%s", preview->duration,
             preview->character.play.period > 0 ? "  loop" : "");
    const float start = (float)target->width - lettering_width(face, length, height) - height;
    const render_target name_room =
        target_part(target, 0, 0, (uint32_t)glm_max(start - height, 0), target->height);
    return lettering_draw(&name_room, face, title_of(preview), height, 1.7F * height, height,
                          error) &&
           lettering_draw(target, face, length, start, 1.7F * height, height, error);
}

static double cell_time(const shot_job *job, uint32_t index, uint32_t count)
{
    const fln_preview *preview = job->preview;
    const double gaps = fmax(preview->repeats ? count : count - 1, 1);
    const double worst = preview->worst_clipping;
    if (job->shot.flags & FLN_SHOT_CLIPPING && worst <= preview->duration &&
        index == fmin(round(worst / preview->duration * gaps), count - 1)) {
        return worst;
    }
    return preview->duration * index / gaps;
}

static bool draw_sheet(shot_job job, const render_target *target)
{
    const fln_preview *preview = job.preview;
    const preview_settings *look = &preview->recipe->settings.preview;
    const uint32_t count = preview->duration > 0 ? look->sheet_frames : 1;
    const float letters = glm_max(label_height(target) * 0.8F, 7);
    const uint32_t top = (uint32_t)(2.4F * letters);
    const uint32_t gap = (uint32_t)(letters / 4);
    const float aspect = framing_aspect(&preview->subject, &look->camera) *
                         (job.shot.flags & FLN_SHOT_COMPARE ? 2 : 1);
    const grid cells =
        choose_grid(count, (float)target->width, (float)target->height - (float)top, aspect);
    if (target->width < (cells.columns + 1) * (gap + 2) ||
        target->height < top + cells.rows * (gap + 2)) {
        return fail(job.error, FLN_ERROR_ARGUMENT,
                    "a sheet of %u frames does not fit in %ux%u pixels; make it larger, or lower "
                    "/preview/sheet_frames",
                    count, target->width, target->height);
    }
    const uint32_t width = (target->width - gap) / cells.columns;
    const uint32_t height = (target->height - top) / cells.rows;
    const uint32_t left = (target->width + gap - width * cells.columns) / 2;
    target_clear(target, mount_color);
    if (!draw_title(preview, target, letters, job.error)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        const render_target cell =
            target_part(target, left + index % cells.columns * width,
                        top + index / cells.columns * height, width - gap, height - gap);
        job.shot.time = cell_time(&job, index, count);
        if (!draw_cell(&job, &cell, glm_max(letters * 0.8F, 6))) {
            return false;
        }
    }
    return true;
}

bool preview_draw(fln_preview *preview, const fln_shot *shot, const render_target *target,
                  const fln_progress *progress, fln_error *error)
{
    shot_job job = {preview, *shot, .progress = progress, .error = error};
    if ((shot->camera && !DESCRIPTOR_READ(fln_camera, &job.camera, shot->camera, 0, error)) ||
        !renderer_check_pose(preview->renderer, shot->input_pose, error) ||
        !renderer_check_pose(preview->renderer, shot->simulated_pose, error)) {
        return false;
    }
    if (shot->flags & (FLN_SHOT_SHEET | FLN_SHOT_COMPARE) && !preview->labels) {
        preview->labels = renderer_font(preview->renderer, title_of(preview), error);
        if (!preview->labels) {
            return false;
        }
    }
    return shot->flags & FLN_SHOT_SHEET ? draw_sheet(job, target) : draw_moment(&job, target);
}
