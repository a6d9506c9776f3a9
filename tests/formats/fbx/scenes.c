#include "formats/fbx/scenes.h"

#include "base/bounds.h"
#include "base/files.h"

#include <math.h>
#include <stdio.h>

#define TICKS_PER_SECOND 46186158000.0

test_scene scene_start(const char *settings)
{
    return (test_scene){settings, {.context = test_context}, {.context = test_context}, 100};
}

void scene_link(test_scene *scene, int child, int parent, const char *property)
{
    if (property) {
        buffer_format(&scene->links, "C: \"OP\",%d,%d, \"%s\"\n", child, parent, property);
    } else {
        buffer_format(&scene->links, "C: \"OO\",%d,%d\n", child, parent);
    }
}

int scene_object(test_scene *scene, const char *class_name, const char *name, const char *subclass,
                 int parent, const char *records)
{
    buffer_format(&scene->objects, "%s: %d, \"%s::%s\", \"%s\" {\n%s\n}\n", class_name,
                  ++scene->last_id, class_name, name, subclass, records);
    if (parent >= 0) {
        scene_link(scene, scene->last_id, parent, NULL);
    }
    return scene->last_id;
}

static int add_with_properties(test_scene *scene, const char *class_name, const char *name,
                               int parent, const char *properties)
{
    SCRATCH_ARENA(scratch, test_context);
    return scene_object(scene, class_name, name, strcmp(class_name, "Model") ? "" : "LimbNode",
                        parent, arena_format(&scratch, "Properties70: {\n%s}", properties));
}

int scene_model(test_scene *scene, const char *name, int parent, const char *properties)
{
    return add_with_properties(scene, "Model", name, parent, properties);
}

int scene_take(test_scene *scene, const char *name, double start, double stop)
{
    char span[200];
    (void)snprintf(span, sizeof span, P("LocalStart", "%.0f") P("LocalStop", "%.0f"),
                   start * TICKS_PER_SECOND, stop * TICKS_PER_SECOND);
    return add_with_properties(scene, "AnimationStack", name, -1, span);
}

int scene_layer(test_scene *scene, int take, const char *properties)
{
    return add_with_properties(scene, "AnimationLayer", "Layer", take, properties);
}

int scene_triangle(test_scene *scene, int model)
{
    return scene_object(scene, "Geometry", "", "Mesh", model,
                        "Vertices: *9 {\na: 1,0,0,0,1,0,0,0,1\n}\n"
                        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}");
}

int scene_driver(test_scene *scene, int layer, int target, const char *property)
{
    const int driver = scene_object(scene, "AnimationCurveNode", "", "", layer, "");
    scene_link(scene, driver, target, property);
    return driver;
}

static void add_array(buffer *text, const char *name, const double *values, int count, double unit)
{
    buffer_format(text, "%s: *%d {\na: ", name, count);
    for (int i = 0; i < count; i++) {
        buffer_format(text, "%s%.15g", i > 0 ? "," : "", values[i] * unit);
    }
    buffer_text(text, "\n}\n");
}

void scene_curve(test_scene *scene, int driver, const char *component, test_curve curve)
{
    SCRATCH_BUFFER(text, test_context);
    int32_t slope_bits[2];
    memcpy(slope_bits, curve.slopes, sizeof slope_bits);
    const double flags = (curve.flags ? curve.flags : LINEAR) | (curve.weights[0] > 0) * 0x3000000;
    const double attributes[4] = {slope_bits[0], slope_bits[1],
                                  round(curve.weights[0] * 9999) +
                                      round(curve.weights[1] * 9999) * 65536};
    add_array(&text, "KeyTime", curve.times, curve.count, TICKS_PER_SECOND);
    add_array(&text, "KeyValueFloat", curve.values, curve.count, 1);
    add_array(&text, "KeyAttrFlags", &flags, 1, 1);
    add_array(&text, "KeyAttrDataFloat", attributes, 4, 1);
    add_array(&text, "KeyAttrRefCount", &(double){curve.count}, 1, 1);
    buffer_text(&text, curve.records ? curve.records : "");
    scene_link(scene, scene_object(scene, "AnimationCurve", "", "", -1, text.data), driver,
               component);
}

int scene_ramp(test_scene *scene, int layer, int model, const char *property, const double from[3],
               const double to[3])
{
    static const char *const components[] = {"d|X", "d|Y", "d|Z"};
    const int driver = scene_driver(scene, layer, model, property);
    for (int axis = 0; axis < 3; axis++) {
        scene_curve(scene, driver, components[axis],
                    (test_curve){2, {0, 1}, {from[axis], to[axis]}});
    }
    return driver;
}

const char *scene_save(test_scene *scene, const char *name)
{
    SCRATCH_BUFFER(text, test_context);
    const char *path = scratch_path(name);
    buffer_format(&text,
                  "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                  "GlobalSettings: {\nProperties70: {\n%s" P("UnitScaleFactor", "100")
                      P("TimeMode", "11") "}\n}\nObjects: {\n%s}\nConnections: {\n%s}\n",
                  scene->settings, scene->objects.data, scene->links.data);
    ck_assert(file_write(test_context, path, text.data, text.size, &test_error));
    buffer_free(&scene->objects);
    buffer_free(&scene->links);
    return path;
}

fln_asset *load_file(const char *path)
{
    fln_asset *asset;
    ASSERT_OK(api.asset->load(test_context, path, NULL, NULL, &asset, &test_error));
    return asset;
}

fln_asset *scene_load(test_scene *scene)
{
    return load_file(scene_save(scene, "scene.fbx"));
}

const char *file_bytes(arena *memory, const char *path, size_t *size)
{
    char *bytes;
    ck_assert(file_read(memory, path, LIMIT_FILE_BYTES, &bytes, size, &test_error));
    return bytes;
}

matrix posed_matrix(const fln_asset *asset, const fln_clip *clip, double time, const char *bone)
{
    SCRATCH_ARENA(scratch, test_context);
    const fln_rig *rig = asset->rig;
    fln_transform *pose = ARENA_COPY(&scratch, rig->rest, rig->bone_count);
    matrix *matrices = ARENA_NEW(&scratch, matrix, rig->bone_count);
    const int32_t index = rig_lookup(rig, bone);
    if (index == FLN_NONE) {
        ck_abort_msg("no bone %s", bone);
    }
    if (clip) {
        clip_sample(clip, time, pose);
    }
    rig_matrices(rig, pose, matrices);
    return matrices[index];
}

double matrix_difference(const matrix *a, const matrix *b)
{
    double largest = 0;
    for (int i = 0; i < 16; i++) {
        const double difference = fabs((double)a->values[i] - (double)b->values[i]);
        largest = isnan(difference) ? (double)INFINITY : fmax(largest, difference);
    }
    return largest;
}

void posed_vertices(const fln_asset *asset, const fln_clip *clip, double time, buffer *vertices)
{
    vertices->size = 0;
    for (uint32_t mesh = 0; mesh < asset->mesh_count; mesh++) {
        float *positions =
            buffer_extend(vertices, asset->meshes[mesh].vertex_count * sizeof(float[3]));
        ASSERT_OK(api.asset->deform(asset, mesh, clip, time, positions, NULL, &test_error));
    }
}
