/* Prints, as JSON, how the plugin poses a file: pose_probe FILE MOST_CLIPS TIME...
 * The first pose is the rest pose. Each has every bone's position and the corners of some
 * triangles, which do not depend on how vertices are numbered. */
#include <flounce_loader.h>

#include <stdio.h>
#include <stdlib.h>

enum { TRIANGLES_SHOWN = 24, FIRST_TIME_ARGUMENT = 3 };

static fln_api api;
static fln_error error;

static void require(fln_status status)
{
    if (status != FLN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void print_point(const char *separator, const float *point)
{
    printf("%s[%.9g,%.9g,%.9g]", separator, (double)point[0], (double)point[1], (double)point[2]);
}

static void print_bones(const fln_rig *rig, const fln_clip *clip, double time)
{
    fln_rig_desc bones = {.size = sizeof bones};
    require(api.rig->describe(rig, &bones, &error));
    fln_transform *pose = calloc(bones.bone_count, sizeof *pose);
    float *matrices = calloc(bones.bone_count, 16 * sizeof *matrices);
    require(clip ? api.clip->sample(clip, time, pose, &error) : FLN_OK);
    require(api.rig->matrices(rig, clip ? pose : bones.rest, matrices, &error));
    for (size_t bone = 0; bone < bones.bone_count; bone++) {
        print_point(bone ? "," : "", matrices + 16 * bone + 12);
    }
    free(pose);
    free(matrices);
}

static void print_corners(const fln_asset *asset, const fln_mesh *mesh, uint32_t index,
                          const fln_clip *clip, double time)
{
    float *positions = calloc(mesh->vertex_count, 3 * sizeof *positions);
    require(api.asset->deform(asset, index, clip, time, positions, NULL, &error));
    const size_t step = 1 + mesh->triangle_count / TRIANGLES_SHOWN;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle += step) {
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            print_point(corner ? "," : "", positions + 3 * (size_t)mesh->indices[corner]);
        }
    }
    free(positions);
}

static void print_pose(const fln_asset *asset, const fln_asset_desc *contents, int index,
                       double time)
{
    const fln_clip *clip = index == FLN_NONE ? NULL : contents->clips[index];
    printf("%s{\"clip\":%d,\"time\":%.17g,\"bones\":[", clip ? "," : "[", index, time);
    print_bones(contents->rig, clip, time);
    printf("],\"meshes\":[");
    for (uint32_t i = 0; i < contents->mesh_count; i++) {
        printf("%s[", i ? "," : "");
        print_corners(asset, &contents->meshes[i], i, clip, time);
        printf("]");
    }
    printf("]}\n");
}

int main(int count, char **arguments)
{
    if (count < FIRST_TIME_ARGUMENT) {
        return 2;
    }
    fln_context *context = NULL;
    fln_asset *asset = NULL;
    fln_asset_desc contents = {.size = sizeof contents};
    require(fln_api_open(NULL, &api, &error));
    require(api.context->create(NULL, &context, &error));
    require(api.asset->load(context, arguments[1], NULL, NULL, &asset, &error));
    require(api.asset->describe(asset, &contents, &error));
    print_pose(asset, &contents, FLN_NONE, 0);
    const long most_clips = strtol(arguments[2], NULL, 10);
    for (int clip = 0; clip < (int)contents.clip_count && clip < most_clips; clip++) {
        for (int i = FIRST_TIME_ARGUMENT; i < count; i++) {
            print_pose(asset, &contents, clip, strtod(arguments[i], NULL));
        }
    }
    puts("]");
    api.asset->release(asset);
    api.context->release(context);
    fln_api_close(&api);
    return 0;
}
