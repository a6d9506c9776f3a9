#include "importer/helper/dae/cameras.h"

#include "importer/helper/cameras.h"

/* 0 if it is not there. */
static double number_in(const dae_document *document, const xmlNode *parent, const char *tag)
{
    const dae_numbers numbers = dae_read_numbers(document, dae_child(parent, tag));
    return numbers.count > 0 ? numbers.values[0] : 0;
}

void dae_import_cameras(const dae_document *document, xmlNode *const *nodes)
{
    for (int32_t bone = 0; (uint32_t)bone < document->job->scene.bone_count; bone++) {
        const xmlNode *entry = dae_camera_of(document, nodes[bone]);
        if (!entry) {
            continue;
        }
        const xmlNode *optics = dae_child(dae_child(entry, "optics"), "technique_common");
        const xmlNode *lens = dae_child(optics, "perspective");
        const double across = slope_of_degrees(number_in(document, lens, "xfov"));
        const double up = slope_of_degrees(number_in(document, lens, "yfov"));
        file_camera *camera = job_add_camera(document->job, bone);
        camera->flags = dae_child(optics, "orthographic") ? CAMERA_ORTHOGRAPHIC : 0;
        /* A square film stands for the one angle that is kept. */
        camera->fit = up > 0 ? FIT_HEIGHT : FIT_WIDTH;
        camera->slope = (float)(up > 0 ? up : across);
        camera->aspect = 1;
    }
}
