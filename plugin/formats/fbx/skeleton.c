#include "formats/fbx/skeleton.h"

#include "formats/fbx/encodings.h"
#include "formats/fbx/take_list.h"

#define CREATOR "Flounce"

enum { VERSION = 7400, HEADER_VERSION = 1003, SETTINGS_VERSION = 1000, DEFINITIONS_VERSION = 100 };
enum { DOCUMENT_ID = 1000, FILE_ID_SIZE = 16 };

static bool is_surface_part(const fbx_object *part)
{
    static const char *const classes[] = {"Geometry", "Deformer",       "Cache",
                                          "Material", "Texture",        "LayeredTexture",
                                          "Video",    "Implementation", "BindingTable"};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (fbx_object_is(part, classes[i], NULL)) {
            return true;
        }
    }
    return false;
}

/* Programs take a bone's rest pose from its skin, and from the BindPose record only if it has none.
 * That record is often out of date, so it is filled from the skins before they are removed. */
static void update_bind_pose(fbx_tree *tree, const fbx_graph *graph, const fbx_object *pose)
{
    FBX_EACH_CHILD (entry, pose->node) {
        const fbx_object *bone =
            fbx_find_object(graph, fbx_integer(fbx_child(entry, "Node"), 0, 0));
        const fbx_object *cluster = bone ? fbx_first_parent(bone, "Deformer", "Cluster") : NULL;
        const fbx_node *bound = cluster ? fbx_child(cluster->node, "TransformLink") : NULL;
        if (bound) {
            fbx_set_values(tree, fbx_child(entry, "Matrix"), bound->values, bound->value_count);
        }
    }
}

void fbx_remove_surfaces(const fbx_editor *editor)
{
    const fbx_graph *graph = &editor->scene->graph;
    for (uint32_t i = 0; i < graph->object_count; i++) {
        const fbx_object *part = &graph->objects[i];
        if (is_surface_part(part)) {
            fbx_edit_remove(part);
        } else if (fbx_object_is(part, "Pose", "BindPose")) {
            update_bind_pose(editor->tree, graph, part);
        } else if (part->model != FLN_NONE && fbx_first_child(part, "Geometry", NULL)) {
            fbx_set_value(part->node, FBX_SUBCLASS_VALUE, fbx_string("Null"));
        }
    }
    fbx_remove_idle_animation(graph);
}

static void add_integer(fbx_tree *tree, fbx_node *parent, const char *name, int32_t value)
{
    fbx_add(tree, parent, name, FBX_VALUES(fbx_int32(value)));
}

static void add_header(fbx_tree *tree)
{
    static const struct {
        const char *name;
        int32_t value;
    } stamp_fields[] = {{"Version", 1000}, {"Year", 1970}, {"Month", 1},  {"Day", 1},
                        {"Hour", 10},      {"Minute", 0},  {"Second", 0}, {"Millisecond", 0}};
    const fbx_value file_id = {.type = 'R', .data = {FBX_NEW_FILE_ID, FILE_ID_SIZE}};
    fbx_node *header = fbx_add_block(tree, &tree->root, "FBXHeaderExtension");
    add_integer(tree, header, "FBXHeaderVersion", HEADER_VERSION);
    add_integer(tree, header, "FBXVersion", VERSION);
    add_integer(tree, header, "EncryptionType", 0);
    fbx_node *stamp = fbx_add_block(tree, header, "CreationTimeStamp");
    for (size_t i = 0; i < COUNT_OF(stamp_fields); i++) {
        add_integer(tree, stamp, stamp_fields[i].name, stamp_fields[i].value);
    }
    fbx_add(tree, header, "Creator", FBX_VALUES(fbx_string(CREATOR)));
    fbx_add(tree, &tree->root, "FileId", &file_id, 1);
    fbx_add(tree, &tree->root, "CreationTime", FBX_VALUES(fbx_string(FBX_NEW_CREATION_TIME)));
    fbx_add(tree, &tree->root, "Creator", FBX_VALUES(fbx_string(CREATOR)));
}

static void add_settings(fbx_tree *tree, double fps)
{
    static const struct {
        const char *name;
        int32_t value;
    } axes[] = {{"UpAxis", 1},         {"UpAxisSign", 1},        {"FrontAxis", 2},
                {"FrontAxisSign", 1},  {"CoordAxis", 0},         {"CoordAxisSign", 1},
                {"OriginalUpAxis", 1}, {"OriginalUpAxisSign", 1}};
    fbx_node *settings = fbx_add_block(tree, &tree->root, "GlobalSettings");
    add_integer(tree, settings, "Version", SETTINGS_VERSION);
    fbx_node *list = fbx_add_block(tree, settings, "Properties70");
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        fbx_edit_add_property(tree, list, axes[i].name, "int", "Integer", fbx_int32(axes[i].value));
    }
    fbx_edit_add_property(tree, list, "UnitScaleFactor", "double", "Number", fbx_double(1));
    fbx_edit_add_property(tree, list, "OriginalUnitScaleFactor", "double", "Number", fbx_double(1));
    fbx_edit_add_property(tree, list, "TimeMode", "enum", "", fbx_int32(fbx_time_mode(fps)));
    fbx_edit_add_property(tree, list, "CustomFrameRate", "double", "Number", fbx_double(fps));
}

static void add_lists(fbx_tree *tree)
{
    fbx_node *documents = fbx_add_block(tree, &tree->root, "Documents");
    add_integer(tree, documents, "Count", 1);
    fbx_node *document =
        fbx_add(tree, documents, "Document",
                FBX_VALUES(fbx_int64(DOCUMENT_ID), fbx_string("Scene"), fbx_string("Scene")));
    fbx_add(tree, document, "RootNode", FBX_VALUES(fbx_int64(0)));
    fbx_add_block(tree, &tree->root, "References");
    fbx_node *definitions = fbx_add_block(tree, &tree->root, "Definitions");
    add_integer(tree, definitions, "Version", DEFINITIONS_VERSION);
    add_integer(tree, definitions, "Count", 1);
    add_integer(tree,
                fbx_add(tree, definitions, "ObjectType", FBX_VALUES(fbx_string("GlobalSettings"))),
                "Count", 1);
}

/* The joints of skins, and all below them. With no skin, every node is a bone. */
static const bool *find_bones(arena *memory, const fln_asset *asset)
{
    const fln_rig *rig = asset->rig;
    bool *is_bone = ARENA_NEW(memory, bool, rig->bone_count);
    bool any = false;
    if (!is_bone) {
        return NULL;
    }
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            any = is_bone[mesh->joint_bones[joint]] = true;
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        is_bone[bone] |= !any || (rig->parents[bone] != FLN_NONE && is_bone[rig->parents[bone]]);
    }
    return is_bone;
}

bool fbx_write_skeleton(const fln_asset *asset, double fps, buffer *output, int64_t *ids,
                        fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const fln_rig *rig = asset->rig;
    const bool *is_bone = find_bones(&scratch, asset);
    const fbx_node **models = ARENA_NEW(&scratch, const fbx_node *, rig->bone_count);
    fbx_scene scene = {.graph.tree = fbx_tree_start(&scratch, false, VERSION),
                       .metres_per_unit = 0.01,
                       .turn = {0, 0, 0, 1},
                       .mirror = 1};
    if (scratch.failed) {
        return fail_memory(error);
    }
    add_header(&scene.graph.tree);
    add_settings(&scene.graph.tree, fps);
    add_lists(&scene.graph.tree);
    fbx_editor editor = fbx_edit_start(&scene);
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const fln_transform rest = fbx_to_file(&scene, parent == FLN_NONE, rig->rest[bone]);
        models[bone] = fbx_edit_add_model(&editor, rig->names[bone], is_bone[bone],
                                          parent == FLN_NONE ? NULL : models[parent], &rest);
        ids[bone] = fbx_integer(models[bone], 0, 0);
    }
    fbx_edit_finish(&editor);
    return fbx_tree_write(&scene.graph.tree, output, error);
}
