#include "render_scenes.h"

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The programs end soon, so nothing is freed. */
static void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        abort();
    }
    return block;
}

static float between(float low, float high)
{
    return low + (high - low) * (float)drand48();
}

fln_instances scene_spheres(uint32_t count)
{
    const float rise = tanf(SCENE_FOV * (float)M_PI / 360);
    float *positions = zeroed(count, 3 * sizeof(float));
    float *colors = zeroed(count, 3 * sizeof(float));
    float *sizes = zeroed(count, sizeof(float));
    srand48(1);
    for (size_t index = 0; index < count; index++) {
        const float depth = between(4, 6);
        positions[3 * index] = between(-0.99F, 0.99F) * depth * rise * 16 / 9;
        positions[3 * index + 1] = SCENE_EYE_HEIGHT + between(-0.99F, 0.99F) * depth * rise;
        positions[3 * index + 2] = SCENE_EYE_DISTANCE - depth;
        sizes[index] = between(10, 14) * depth * rise / 360;
        for (int channel = 0; channel < 3; channel++) {
            colors[3 * index + channel] = between(0.05F, 0.9F);
        }
    }
    return (fln_instances){sizeof(fln_instances),  FLN_INSTANCE_SPHERE, count,
                           .positions = positions, .sizes = sizes,      .colors = colors};
}

/* A point on a tube around a (2, 3) torus knot; both places are in turns. */
static void tube_point(double along, double around, float position[3], float normal[3])
{
    const double major = 4 * M_PI * along;
    const double minor = 6 * M_PI * along;
    const double radius = 0.75 + 0.3 * cos(minor);
    const double center[] = {radius * cos(major), radius * sin(major), 0.3 * sin(minor)};
    const double out[] = {cos(minor) * cos(major), cos(minor) * sin(major), sin(minor)};
    const double ahead[] = {-2 * radius * sin(major) - 0.9 * sin(minor) * cos(major),
                            2 * radius * cos(major) - 0.9 * sin(minor) * sin(major),
                            0.9 * cos(minor)};
    const double speed = hypot(2 * radius, 0.9);
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        const double side = (ahead[next] * out[last] - ahead[last] * out[next]) / speed;
        normal[axis] = (float)(out[axis] * cos(2 * M_PI * around) + side * sin(2 * M_PI * around));
        position[axis] = (float)center[axis] + 0.2F * normal[axis];
    }
}

static void set_influences(double along, uint32_t *joints, float *weights)
{
    const double place = along * KNOT_JOINTS;
    const float t = (float)(place - floor(place));
    const float shares[] = {(1 - t) / 4, (2 - t) / 4, (1 + t) / 4, t / 4};
    for (uint32_t index = 0; index < KNOT_INFLUENCES; index++) {
        joints[index] = ((uint32_t)place + index) % KNOT_JOINTS;
        weights[index] = shares[index];
    }
}

static const uint32_t *grid_indices(uint32_t rings, uint32_t sides)
{
    uint32_t *indices = zeroed((size_t)rings * sides, 6 * sizeof *indices);
    for (size_t cell = 0; cell < (size_t)rings * sides; cell++) {
        const uint32_t corner = (uint32_t)(cell + cell / sides);
        const uint32_t steps[] = {0, 1, sides + 2, 0, sides + 2, sides + 1};
        for (size_t index = 0; index < 6; index++) {
            indices[6 * cell + index] = corner + steps[index];
        }
    }
    return indices;
}

static fln_mesh tube_mesh(uint32_t rings, uint32_t sides)
{
    const uint32_t count = (rings + 1) * (sides + 1);
    float *positions = zeroed(count, 3 * sizeof(float));
    float *normals = zeroed(count, 3 * sizeof(float));
    float *uvs = zeroed(count, 2 * sizeof(float));
    float *weights = zeroed(count, KNOT_INFLUENCES * sizeof(float));
    uint32_t *joints = zeroed(count, KNOT_INFLUENCES * sizeof(uint32_t));
    for (size_t vertex = 0; vertex < count; vertex++) {
        const size_t ring = vertex / (sides + 1);
        const double along = (double)ring / rings;
        const double around = (double)(vertex % (sides + 1)) / sides;
        tube_point(along, around, positions + 3 * vertex, normals + 3 * vertex);
        uvs[2 * vertex] = (float)(8 * along);
        uvs[2 * vertex + 1] = (float)around;
        set_influences(along, joints + KNOT_INFLUENCES * vertex,
                       weights + KNOT_INFLUENCES * vertex);
    }
    return (fln_mesh){.size = sizeof(fln_mesh),
                      .vertex_count = count,
                      .triangle_count = 2 * rings * sides,
                      .joint_count = KNOT_JOINTS,
                      .influence_count = KNOT_INFLUENCES,
                      .positions = positions,
                      .normals = normals,
                      .uvs = uvs,
                      .indices = grid_indices(rings, sides),
                      .joints = joints,
                      .weights = weights};
}

static uint8_t *checkered_texels(void)
{
    uint8_t *texels = zeroed((size_t)KNOT_TEXTURE_SIDE * KNOT_TEXTURE_SIDE, 4);
    for (int index = 0; index < KNOT_TEXTURE_SIDE * KNOT_TEXTURE_SIDE; index++) {
        const int x = index % KNOT_TEXTURE_SIDE;
        const int y = index / KNOT_TEXTURE_SIDE;
        texels[4 * index] = (x ^ y) & 64 ? 230 : 90;
        texels[4 * index + 1] = (uint8_t)(80 + abs(x - 256) / 2);
        texels[4 * index + 2] = (uint8_t)(80 + abs(y - 256) / 2);
        texels[4 * index + 3] = UINT8_MAX;
    }
    return texels;
}

knot scene_knot(uint32_t triangles)
{
    const uint32_t sides = (uint32_t)sqrt(triangles / 20.0);
    knot made = {tube_mesh(triangles / 2 / sides, sides), checkered_texels()};
    int32_t *bones = zeroed(KNOT_JOINTS, sizeof *bones);
    float *inverse_binds = zeroed(KNOT_JOINTS, 16 * sizeof(float));
    for (int joint = 0; joint < KNOT_JOINTS; joint++) {
        const float half_turn = 0.15F + 0.06F * sinf(4 * (float)M_PI * (float)joint / KNOT_JOINTS);
        bones[joint] = joint;
        made.pose[joint] =
            (fln_transform){{0, 1.35F, 0}, {0, sinf(half_turn), 0, cosf(half_turn)}, {1, 1, 1}};
        for (int diagonal = 0; diagonal < 4; diagonal++) {
            inverse_binds[16 * joint + 5 * diagonal] = 1;
        }
    }
    made.mesh.joint_bones = bones;
    made.mesh.inverse_binds = inverse_binds;
    return made;
}

void scene_report(double cpu, double wall, const uint8_t *pixels, size_t size, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(pixels, 1, size, file) != size || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    printf("{\"cpu\": %g, \"wall\": %g, \"megabytes\": %g}\n", cpu, wall, peak_megabytes());
}
