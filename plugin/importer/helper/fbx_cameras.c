#include "importer/helper/fbx_cameras.h"

#include "formats/fbx/take.h"
#include "importer/helper/cameras.h"

#include <math.h>

#define MILLIMETRES_PER_INCH 25.4

/* The values of ApertureMode, which says what gives the angle of view, and of GateFit. */
enum { APERTURE_BOTH_ANGLES, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH };
enum { GATE_NONE, GATE_VERTICAL, GATE_HORIZONTAL, GATE_FILL, GATE_OVERSCAN };

typedef struct fbx_lens {
    const fbx_object *attribute;
    int64_t mode;
    const char *property;
    double film_height; /* in inches */
    double aspect;
} fbx_lens;

static fbx_lens lens_of(const fbx_object *attribute)
{
    fbx_lens lens = {.attribute = attribute,
                     .mode = fbx_property_integer(attribute, "ApertureMode", APERTURE_VERTICAL),
                     .film_height = fbx_property_real(attribute, "FilmHeight", 0.612)};
    lens.property = lens.mode == APERTURE_FOCAL_LENGTH  ? "FocalLength"
                    : lens.mode == APERTURE_BOTH_ANGLES ? "FieldOfViewY"
                                                        : "FieldOfView";
    lens.aspect = lens.mode == APERTURE_BOTH_ANGLES
                      ? slope_of_degrees(fbx_property_real(attribute, "FieldOfViewX", 40)) /
                            slope_of_degrees(fbx_property_real(attribute, "FieldOfViewY", 40))
                      : fbx_property_real(attribute, "FilmWidth", 0.816) *
                            fbx_property_real(attribute, "FilmSqueezeRatio", 1) / lens.film_height;
    return lens;
}

/* `value` is that of the lens's property. */
static double slope_for(const fbx_lens *lens, double value)
{
    if (lens->mode == APERTURE_FOCAL_LENGTH) {
        return lens->film_height * MILLIMETRES_PER_INCH / (2 * value);
    }
    return slope_of_degrees(value) / (lens->mode == APERTURE_HORIZONTAL ? lens->aspect : 1);
}

static film_fit fit_of(const fbx_lens *lens)
{
    switch (fbx_property_integer(lens->attribute, "GateFit", GATE_NONE)) {
    case GATE_VERTICAL:
        return FIT_HEIGHT;
    case GATE_HORIZONTAL:
        return FIT_WIDTH;
    case GATE_FILL:
        return FIT_FILL;
    case GATE_OVERSCAN:
        return FIT_OVERSCAN;
    default:
        return lens->mode == APERTURE_VERTICAL ? FIT_HEIGHT : FIT_WIDTH;
    }
}

static void add_zoom(import_job *job, const fbx_take *take, uint32_t clip, const fbx_lens *lens,
                     double rest)
{
    fbx_channel channel;
    fln_error cause = {0};
    if (!fbx_channel_read(take, lens->attribute, lens->property, &channel, &cause)) {
        job_warn(job, "a camera's zoom is left out: %s", cause.message);
        return;
    }
    const double frames = channel.varies ? ceil(take->duration * take->fps) : 0;
    bool has_room = channel.input_count > 0;
    for (uint32_t frame = 0; has_room && frame <= frames; frame++) {
        const double time = take->start + frame / take->fps;
        has_room = job_add_lens_key(job, clip, time,
                                    slope_for(lens, fbx_channel_number(&channel, time, rest)));
    }
}

/* The clips have been read from them, so only a lack of memory gives NULL. */
static const fbx_take *open_takes(import_job *job, const fbx_scene *scene)
{
    fbx_take *takes = JOB_NEW(job, fbx_take, scene->take_count);
    for (uint32_t clip = 0; clip < scene->take_count; clip++) {
        if (!fbx_take_open(&job->memory, scene, clip, &takes[clip], &(fln_error){0})) {
            return NULL;
        }
    }
    return takes;
}

static void add_camera(import_job *job, const fbx_rig *rig, const fbx_object *model,
                       const fbx_object *attribute, const fbx_take *takes)
{
    const fbx_lens lens = lens_of(attribute);
    const double rest = fbx_property_real(attribute, lens.property, 0);
    const bool is_shifted = fbx_property_real(attribute, "FilmOffsetX", 0) != 0 ||
                            fbx_property_real(attribute, "FilmOffsetY", 0) != 0;
    file_camera *camera = job_add_camera(job, rig->joints[model->model].bone);
    camera->flags =
        CAMERA_LOOKS_ALONG_X | (is_shifted ? CAMERA_SHIFTED : 0) |
        (fbx_property_integer(attribute, "CameraProjectionType", 0) ? CAMERA_ORTHOGRAPHIC : 0);
    camera->fit = fit_of(&lens);
    camera->slope = (float)slope_for(&lens, rest);
    camera->aspect = (float)lens.aspect;
    FBX_EACH_CHILD_LINK (link, model) {
        if (fbx_link_is_to(link, "LookAtProperty") && link->child->model != FLN_NONE) {
            camera->target = rig->joints[link->child->model].bone;
        }
    }
    for (uint32_t clip = 0; takes && clip < rig->scene->take_count; clip++) {
        add_zoom(job, &takes[clip], clip, &lens, rest);
    }
}

void fbx_import_cameras(import_job *job, const fbx_rig *rig)
{
    const fbx_take *takes = NULL;
    for (uint32_t index = 0; index < rig->scene->model_count; index++) {
        const fbx_object *model = rig->scene->models[index].object;
        const fbx_object *attribute = fbx_first_child(model, "NodeAttribute", "Camera");
        if (attribute) {
            takes = job->scene.cameras.count == 0 ? open_takes(job, rig->scene) : takes;
            add_camera(job, rig, model, attribute, takes);
        }
    }
}
