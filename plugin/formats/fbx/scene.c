#include "formats/fbx/scene.h"

#include "base/bounds.h"
#include "model/transform.h"

#include <math.h>

#define CLASSIC_TICKS_PER_SECOND 46186158000.0
#define NEW_TICKS_PER_SECOND 141120000.0
#define SAME_RATE 1e-3
#define NTSC (1000.0 / 1001)

enum { CLASSIC_TIME_CODES = 127, FIRST_HEADER_WITH_TIME_CODES = 1004, CUSTOM_TIME_MODE = 14 };

const char *fbx_part_name(fbx_part part)
{
    static const char *const names[FBX_PART_COUNT] = {
        "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
        "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};
    return names[part];
}

static double setting(const fbx_scene *scene, const char *name, double fallback)
{
    const fbx_node *settings = fbx_child(&scene->graph.tree.root, "GlobalSettings");
    return fbx_real(fbx_find_record(fbx_child(settings, "Properties70"), name), FBX_PROPERTY_VALUE,
                    fallback);
}

/* By TimeMode. */
static const double rates[] = {30, 120,       100,       60,        50,        48,   30,
                               30, 30 * NTSC, 30 * NTSC, 25,        24,        1000, 24 * NTSC,
                               30, 96,        72,        60 * NTSC, 120 * NTSC};

int32_t fbx_time_mode(double fps)
{
    for (int32_t mode = 1; mode < (int32_t)COUNT_OF(rates); mode++) {
        if (fabs(rates[mode] - fps) < SAME_RATE) {
            return mode;
        }
    }
    return CUSTOM_TIME_MODE;
}

static double read_frame_rate(const fbx_scene *scene)
{
    const size_t mode_count = COUNT_OF(rates);
    const double mode = setting(scene, "TimeMode", 0);
    const double custom = setting(scene, "CustomFrameRate", 0);
    if (mode == CUSTOM_TIME_MODE && custom >= 1 && custom <= LIMIT_FPS) {
        return custom;
    }
    return rates[mode > 0 && mode < (double)mode_count ? (size_t)mode : 0];
}

static double read_ticks_per_second(const fbx_tree *tree)
{
    const fbx_node *header = fbx_child(&tree->root, "FBXHeaderExtension");
    const fbx_node *definition = fbx_child(fbx_child(header, "OtherFlags"), "TCDefinition");
    const bool is_new =
        fbx_integer(fbx_child(header, "FBXHeaderVersion"), 0, 0) >= FIRST_HEADER_WITH_TIME_CODES &&
        fbx_integer(definition, 0, CLASSIC_TIME_CODES) != CLASSIC_TIME_CODES;
    return is_new ? NEW_TICKS_PER_SECOND : CLASSIC_TICKS_PER_SECOND;
}

static bool read_axes(fbx_scene *scene, fln_error *error)
{
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    mat3 turn = GLM_MAT3_ZERO_INIT;
    for (int ours = 0; ours < 3; ours++) {
        const double theirs = setting(scene, names[ours][0], ours);
        if (theirs >= 0 && theirs <= 2) {
            turn[(int)theirs][ours] = setting(scene, names[ours][1], 1) < 0 ? -1.0F : 1.0F;
        }
    }
    scene->mirror = glm_mat3_det(turn);
    if (scene->mirror == 0) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the FBX file's UpAxis, FrontAxis and CoordAxis are not three different axes; "
                    "export it again");
    }
    versor rotation;
    glm_mat3_scale(turn, scene->mirror);
    glm_mat3_quat(turn, rotation);
    for (int i = 0; i < 4; i++) {
        scene->turn[i] = rotation[i];
    }
    return true;
}

static bool read_settings(fbx_scene *scene, fln_error *error)
{
    const double centimetres = setting(scene, "UnitScaleFactor", 1);
    if (!(centimetres > 1e-9 && centimetres < 1e9)) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the FBX file's UnitScaleFactor is %g; export it again with a unit set",
                    centimetres);
    }
    scene->metres_per_unit = centimetres / 100;
    scene->fps = read_frame_rate(scene);
    scene->ticks_per_second = read_ticks_per_second(&scene->graph.tree);
    return read_axes(scene, error);
}

static fbx_model read_model(fbx_object *object, int32_t parent)
{
    const int64_t inheritance = fbx_property_integer(object, "InheritType", FBX_INHERIT_AS_MATRIX);
    const int64_t order = fbx_property_integer(object, "RotationOrder", FBX_ORDER_XYZ);
    fbx_model model = {.object = object, .parent = parent, .inheritance = FBX_INHERIT_AS_MATRIX};
    model.rotation_active = fbx_property_integer(object, "RotationActive", 1) != 0 &&
                            fbx_property_integer(object, "RotationSpaceForLimitOnly", 0) == 0;
    if (parent != FLN_NONE && inheritance >= 0 && inheritance <= FBX_INHERIT_NO_PARENT_SCALE) {
        model.inheritance = (fbx_inheritance)inheritance;
    }
    if (model.rotation_active && order >= 0 && order < FBX_ORDER_COUNT) {
        model.order = (fbx_order)order;
    }
    for (fbx_part part = 0; part < FBX_PART_COUNT; part++) {
        fbx_property_vector(object, fbx_part_name(part), part == FBX_SCALING ? 1 : 0,
                            model.rest.values[part]);
    }
    return model;
}

static bool add_models(fbx_scene *scene, fbx_object *object, int32_t parent, uint32_t depth,
                       fln_error *error)
{
    if (depth > LIMIT_BONE_DEPTH) {
        return fail(error, FLN_ERROR_LIMIT, "node \"%s\" is nested deeper than the limit of %u",
                    object->name, LIMIT_BONE_DEPTH);
    }
    object->model = (int32_t)scene->model_count++;
    scene->models[object->model] = read_model(object, parent);
    FBX_EACH_CHILD_LINK (link, object) {
        fbx_object *child = link->child;
        if (child->model == FLN_NONE && fbx_object_is(child, "Model", NULL) &&
            fbx_first_parent(child, "Model", NULL) == object &&
            !add_models(scene, child, object->model, depth + 1, error)) {
            return false;
        }
    }
    return true;
}

static bool read_hierarchy(fbx_scene *scene, fln_error *error)
{
    const fbx_graph *graph = &scene->graph;
    for (uint32_t i = 0; i < graph->object_count; i++) {
        fbx_object *object = &graph->objects[i];
        if (fbx_object_is(object, "Model", NULL) && !fbx_first_parent(object, "Model", NULL) &&
            !add_models(scene, object, FLN_NONE, 1, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < graph->object_count; i++) {
        const fbx_object *object = &graph->objects[i];
        if (object->model == FLN_NONE && fbx_object_is(object, "Model", NULL)) {
            return fail(error, FLN_ERROR_FORMAT,
                        "the parents of node \"%s\" form a loop; export the file again",
                        object->name);
        }
    }
    return true;
}

static uint32_t count_objects(const fbx_graph *graph, const char *class_name)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->object_count; i++) {
        count += fbx_object_is(&graph->objects[i], class_name, NULL);
    }
    return count;
}

bool fbx_scene_read(arena *memory, const char *bytes, size_t size, fbx_scene *scene,
                    fln_error *error)
{
    fbx_graph *graph = &scene->graph;
    *scene = (fbx_scene){0};
    if (!fbx_graph_read(memory, bytes, size, graph, error) || !read_settings(scene, error)) {
        return false;
    }
    const uint32_t model_count = count_objects(graph, "Model");
    if (model_count > LIMIT_BONES) {
        return fail(error, FLN_ERROR_LIMIT, "the FBX file has %u nodes, and the limit is %u",
                    model_count, LIMIT_BONES);
    }
    scene->models = ARENA_NEW(memory, fbx_model, model_count);
    scene->takes = ARENA_NEW(memory, fbx_object *, count_objects(graph, "AnimationStack"));
    if (!scene->models || !scene->takes) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < graph->object_count; i++) {
        if (fbx_object_is(&graph->objects[i], "AnimationStack", NULL)) {
            scene->takes[scene->take_count++] = &graph->objects[i];
        }
    }
    return read_hierarchy(scene, error);
}
