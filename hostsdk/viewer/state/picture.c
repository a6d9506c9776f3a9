#include "viewer/state/picture.h"

#include <string.h>

typedef struct fineness {
    float scale;
    uint32_t samples;
} fineness;

static const fineness levels[] = {{1, 5}, {1, 1}, {0.75F, 1}, {0.5F, 1}};
static const fineness best = {1, 0};
static const fineness for_picking = {0.5F, 1};

/* The time allowed for rendering. The window needs the rest of a thirtieth of a second. */
static const double SLOW_SECONDS = 0.016;
static const double FAST_SECONDS = 0.011;
enum { FRAMES_TO_MEASURE = 12, LONGEST_BACKOFF = 400, CATCH_UP_MICROSECONDS = 60000 };

void picture_clear(picture *view)
{
    g_free(view->pixels);
    g_free(view->depths);
    *view = (picture){.revision = view->revision + 1};
}

static fln_image image_for(const framing *wanted, fineness quality)
{
    return (fln_image){
        .size = sizeof(fln_image),
        .width = MAX((uint32_t)lroundf(quality.scale * (float)wanted->width), 2),
        .height = MAX((uint32_t)lroundf(quality.scale * (float)wanted->height), 2),
        .samples = quality.samples,
    };
}

static bool shoot(const player *show, const framing *wanted, const fln_image *image,
                  fln_error *error)
{
    const fln_preview_api *previews = show->document->character->host->api->preview;
    const fln_camera camera = orbit_camera(&wanted->orbit);
    const fln_shot shot = {.size = sizeof shot,
                           .flags = wanted->flags,
                           .time = wanted->time,
                           .camera = &camera,
                           .input_pose = show->input,
                           .simulated_pose = show->shown};
    return previews->draw(player_preview(show), &shot, image, NULL, error) == FLN_OK;
}

static int32_t is_past(void *deadline, const char *stage G_GNUC_UNUSED,
                       double fraction G_GNUC_UNUSED)
{
    return g_get_monotonic_time() > *(const gint64 *)deadline;
}

bool picture_catch_up(const player *show)
{
    gint64 deadline = g_get_monotonic_time() + CATCH_UP_MICROSECONDS;
    const fln_progress progress = {is_past, &deadline};
    return show->document->character->host->api->preview->seek(player_preview(show),
                                                               player_preview_time(show), &progress,
                                                               NULL) != FLN_ERROR_CANCELLED;
}

static void adapt(picture *view, double seconds)
{
    view->since_change++;
    /* One slow frame, as when another program takes the processor, says little. */
    seconds = fmin(seconds, 2 * SLOW_SECONDS);
    view->cost += (seconds - view->cost) / MIN(view->since_change, FRAMES_TO_MEASURE);
    const bool coarser = view->cost > SLOW_SECONDS && view->level + 1 < G_N_ELEMENTS(levels);
    const bool finer =
        view->cost < FAST_SECONDS && view->level > 0 && view->since_change > view->backoff;
    if (view->since_change < FRAMES_TO_MEASURE || (!coarser && !finer)) {
        return;
    }
    if (coarser) {
        /* A level that fails at once is tried ever less often, or the picture would flicker. */
        const bool failed_at_once = view->since_change < 4 * FRAMES_TO_MEASURE;
        view->backoff =
            failed_at_once ? MIN(2 * view->backoff + FRAMES_TO_MEASURE, LONGEST_BACKOFF) : 0;
    }
    view->level = coarser ? view->level + 1 : view->level - 1;
    view->since_change = 0;
}

void picture_use_coarsest(picture *view)
{
    view->level = G_N_ELEMENTS(levels) - 1;
    view->since_change = 0;
}

bool picture_draw(picture *view, const player *show, const framing *wanted, bool moving,
                  fln_error *error)
{
    const bool same = memcmp(wanted, &view->framing, sizeof *wanted) == 0;
    if (same && (moving || view->is_final)) {
        return true;
    }
    fln_image image = image_for(wanted, moving ? levels[view->level] : best);
    const size_t bytes = (size_t)4 * image.width * image.height;
    view->pixels = g_realloc(view->pixels, bytes);
    view->depths = g_realloc(view->depths, bytes);
    view->width = image.width;
    view->height = image.height;
    view->framing = *wanted;
    view->is_final = !moving;
    view->revision++;
    image.planes = (const fln_plane[]){
        {sizeof(fln_plane), 0, "color", view->pixels, bytes},
        {sizeof(fln_plane), 0, "depth", view->depths, bytes},
    };
    image.plane_count = 2;
    const gint64 start = g_get_monotonic_time();
    if (!shoot(show, wanted, &image, error)) {
        memset(view->pixels, 0, bytes);
        memset(view->depths, 0, bytes);
        view->is_final = true;
        return false;
    }
    if (moving) {
        adapt(view, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    }
    return true;
}

static bool find_pixel(uint32_t width, uint32_t height, vec2s place, size_t *index)
{
    const bool inside = place.x >= 0 && place.y >= 0 && place.x < 1 && place.y < 1 && width > 0;
    if (inside) {
        *index = (size_t)((double)place.y * height) * width + (size_t)((double)place.x * width);
    }
    return inside;
}

float picture_depth(const picture *view, vec2s place)
{
    size_t index = 0;
    return find_pixel(view->width, view->height, place, &index) ? view->depths[index] : INFINITY;
}

float picture_character_depth(const picture *view, const player *show, vec2s place)
{
    framing bare = view->framing;
    bare.flags =
        (bare.flags & ~(uint32_t)(FLN_SHOT_DEBUG | FLN_SHOT_CLIPPING)) | FLN_SHOT_NO_EFFECTS;
    fln_image image = image_for(&bare, for_picking);
    const size_t count = (size_t)image.width * image.height;
    g_autofree uint32_t *ids = g_new(uint32_t, count);
    g_autofree float *depths = g_new(float, count);
    image.planes = (const fln_plane[]){
        {sizeof(fln_plane), 0, "id", ids, count * sizeof *ids},
        {sizeof(fln_plane), 0, "depth", depths, count * sizeof *depths},
    };
    image.plane_count = 2;
    size_t index = 0;
    if (!find_pixel(image.width, image.height, place, &index) ||
        !shoot(show, &bare, &image, NULL)) {
        return 0;
    }
    return ids[index] >= FLN_ID_FIRST ? depths[index] : 0;
}
