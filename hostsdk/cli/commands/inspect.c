#include "cli/cli.h"
#include "cli/commands/inspect_map.h"

#include <math.h>
#include <stdlib.h>

enum { NAME_COLUMNS = 28, DEEPEST_INDENT = 40 };

typedef struct contents {
    const fln_api *api;
    fln_asset_desc asset;
    fln_rig_desc rig;
    float *rest_matrices;
    bool *skinned; /* for each bone, whether it moves a vertex */
    int *depths;
    fln_blob *bone_map;
} contents;

static fln_clip_desc clip_at(const contents *file, uint32_t index)
{
    fln_clip_desc clip = {.size = sizeof clip};
    file->api->clip->describe(file->asset.clips[index], &clip, NULL);
    return clip;
}

static void mark_skinned_bones(const contents *file, const fln_mesh *mesh)
{
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        if (mesh->weights[i] > 0) {
            file->skinned[mesh->joint_bones[mesh->joints[i]]] = true;
        }
    }
}

static bool gather(session *run, const fln_asset *asset, contents *file)
{
    run->api->asset->describe(asset, &file->asset, NULL);
    run->api->rig->describe(file->asset.rig, &file->rig, NULL);
    const size_t count = file->rig.bone_count;
    file->rest_matrices = calloc(count + 1, 16 * sizeof(float));
    file->skinned = calloc(count + 1, sizeof *file->skinned);
    file->depths = calloc(count + 1, sizeof *file->depths);
    if (!file->rest_matrices || !file->skinned || !file->depths) {
        return session_fail(run, "out of memory");
    }
    for (size_t bone = 0; bone < count; bone++) {
        const int32_t parent = file->rig.parents[bone];
        file->depths[bone] = parent == FLN_NONE ? 0 : file->depths[parent] + 1;
    }
    for (uint32_t i = 0; i < file->asset.mesh_count; i++) {
        mark_skinned_bones(file, &file->asset.meshes[i]);
    }
    return run->api->rig->matrices(file->asset.rig, file->rig.rest, file->rest_matrices,
                                   &run->error) == FLN_OK;
}

static void print_label(int indent, const char *name)
{
    printf("%*s", indent, "");
    const int width = print_name(stdout, name);
    printf("%*s", width < NAME_COLUMNS ? NAME_COLUMNS - width : 1, "");
}

static double span_along(const contents *file, size_t axis)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t bone = 0; bone < file->rig.bone_count; bone++) {
        low = fmin(low, file->rest_matrices[16 * bone + 12 + axis]);
        high = fmax(high, file->rest_matrices[16 * bone + 12 + axis]);
    }
    return fmax(high - low, 0);
}

static void print_bones(const contents *file)
{
    printf("Bones: %u, spanning %.3g x %.3g x %.3g m (* moves vertices)\n", file->rig.bone_count,
           span_along(file, 0), span_along(file, 1), span_along(file, 2));
    for (uint32_t bone = 0; bone < file->rig.bone_count; bone++) {
        const int depth = file->depths[bone] < DEEPEST_INDENT ? file->depths[bone] : DEEPEST_INDENT;
        printf("%5u  %*s", bone, 2 * depth, "");
        print_name(stdout, file->rig.names[bone]);
        puts(file->skinned[bone] ? " *" : "");
    }
}

static void print_clips(const contents *file)
{
    printf("\nClips: %u\n", file->asset.clip_count);
    for (uint32_t i = 0; i < file->asset.clip_count; i++) {
        const fln_clip_desc clip = clip_at(file, i);
        print_label(2, clip.name);
        printf("%8.3f s  %4u tracks", clip.duration, clip.track_count);
        const double rate = clip.fps > 0 ? clip.fps : 30;
        printf("  frames %lld:%lld", llround(clip.start * rate),
               llround((clip.start + clip.duration) * rate));
        if (clip.fps > 0) {
            printf("  %.5g fps", clip.fps);
        }
        putchar('\n');
    }
}

static void print_meshes(const contents *file)
{
    printf("\nMeshes: %u\n", file->asset.mesh_count);
    for (uint32_t i = 0; i < file->asset.mesh_count; i++) {
        const fln_mesh *mesh = &file->asset.meshes[i];
        print_label(2, mesh->name);
        printf("%8u vertices %8u triangles", mesh->vertex_count, mesh->triangle_count);
        if (mesh->joint_count > 0) {
            printf("  %u joints", mesh->joint_count);
        }
        if (mesh->morph_count > 0) {
            printf("  %u morph targets", mesh->morph_count);
        }
        putchar('\n');
    }
}

static void print_map(const contents *file)
{
    print_plain(stdout, "%s\n", (const char *)file->api->context->blob_data(file->bone_map));
}

static json_t *bone_json(const contents *file, uint32_t bone)
{
    const float *position = file->rest_matrices + 16 * (size_t)bone + 12;
    json_t *place =
        json_pack("[f,f,f]", (double)position[0], (double)position[1], (double)position[2]);
    return json_pack("{s:s,s:i,s:o?,s:b}", "name", file->rig.names[bone], "parent",
                     file->rig.parents[bone], "position", place, "skinned", file->skinned[bone]);
}

static json_t *clip_json(const contents *file, uint32_t index)
{
    const fln_clip_desc clip = clip_at(file, index);
    return json_pack("{s:s,s:f,s:f,s:o?,s:i}", "name", clip.name, "duration", clip.duration,
                     "start", clip.start, "fps", clip.fps > 0 ? json_real(clip.fps) : NULL,
                     "tracks", (int)clip.track_count);
}

static json_t *mesh_json(const contents *file, uint32_t index)
{
    const fln_mesh *mesh = &file->asset.meshes[index];
    const char *material =
        mesh->material == FLN_NONE ? NULL : file->asset.materials[mesh->material].name;
    json_t *morphs = json_array();
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        json_array_append_new(morphs, json_string(mesh->morph_names[i]));
    }
    return json_pack("{s:s,s:i,s:s?,s:i,s:i,s:i,s:i,s:o}", "name", mesh->name, "bone", mesh->bone,
                     "material", material, "vertices", (int)mesh->vertex_count, "triangles",
                     (int)mesh->triangle_count, "joints", (int)mesh->joint_count, "influences",
                     (int)mesh->influence_count, "morph_targets", morphs);
}

static json_t *warning_json(const contents *file, uint32_t index)
{
    return json_string(file->asset.warnings[index]);
}

static json_t *list_json(const contents *file, uint32_t count,
                         json_t *(*item)(const contents *, uint32_t))
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        if (json_array_append_new(list, item(file, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static bool print_json(session *run, const contents *file)
{
    json_t *map = json_loads(run->api->context->blob_data(file->bone_map), 0, NULL);
    json_t *root = json_pack(
        "{s:o,s:o,s:o,s:o,s:o}", "bones", list_json(file, file->rig.bone_count, bone_json), "clips",
        list_json(file, file->asset.clip_count, clip_json), "meshes",
        list_json(file, file->asset.mesh_count, mesh_json), "warnings",
        list_json(file, file->asset.warning_count, warning_json), "bone_map", map);
    if (!root) {
        return session_fail(run, "out of memory");
    }
    json_dumpf(root, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(root);
    return true;
}

static bool inspect(session *run)
{
    fln_asset *asset = session_load(run, arguments_value(run->arguments, NULL, 0));
    contents file = {.api = run->api, .asset.size = sizeof file.asset, .rig.size = sizeof file.rig};
    bool done = asset && gather(run, asset, &file) && inspect_map(run, asset, &file.bone_map);
    if (done && arguments_count(run->arguments, "--map") > 0) {
        print_map(&file);
    } else if (done && arguments_count(run->arguments, "--json") > 0) {
        done = print_json(run, &file);
    } else if (done) {
        print_bones(&file);
        print_clips(&file);
        print_meshes(&file);
        puts("\nBone map (--map prints it alone, to edit and give to --bone-map):");
        print_map(&file);
    }
    run->api->context->blob_release(file.bone_map);
    free(file.rest_matrices);
    free(file.skinned);
    free(file.depths);
    run->api->asset->release(asset);
    return done;
}

const command inspect_command = {
    .name = "inspect",
    .usage = "FILE [--json | --map]",
    .summary = "list a file's bones, clips, meshes and bone map",
    .details =
        "FILE is glTF, GLB, VRM, VRMA, FBX, DAE, BVH, PMX or VMD. Every node counts as a bone.\n"
        "Use the names with --chain and --clip; where two bones share a name, \"#12\" picks\n"
        "one by its number.\n"
        "\n"
        "  flounce inspect hero.fbx\n"
        "  flounce inspect hero.glb --json | jq -r '.clips[].name'\n"
        "  flounce inspect hero.glb --clips-from run.bvh --map > map.json\n",
    .options =
        (const option[]){
            {"--json", NULL, "print all of that, and the warnings, as JSON"},
            {"--map", NULL, "print only the bone map, to edit and give to --bone-map"},
            {"--clips-from", "FILE", "add the skeletons of this file or folder to the map",
             .repeats = true},
            {"--bone-map", "FILE", "start from this map"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = inspect,
};
