#include "model/skin.h"

#include "base/context.h"
#include "base/tasks.h"
#include "model/skin_kernel.h"
#include "model/transform.h"

#include <string.h>

enum { CHUNK_VERTICES = 4096 };

mesh_pose mesh_pose_create(arena *memory, const fln_mesh *mesh)
{
    return (mesh_pose){
        .mesh = mesh,
        .palette = ARENA_NEW(memory, matrix, mesh->joint_count ? mesh->joint_count : 1),
        .morph_weights = ARENA_NEW(memory, float, mesh->morph_count),
    };
}

static void set_morph_weights(mesh_pose *pose, const fln_clip *clip, double time)
{
    const fln_mesh *mesh = pose->mesh;
    const fln_track *track = clip ? clip_find_track(clip, mesh->bone, FLN_CHANNEL_MORPH) : NULL;
    if (track && track->width == mesh->morph_count) {
        track_sample(track, time, pose->morph_weights);
    } else {
        memcpy(pose->morph_weights, mesh->morph_weights, mesh->morph_count * sizeof(float));
    }
}

void mesh_pose_set(mesh_pose *pose, const matrix *bones, const fln_clip *clip, double time)
{
    const fln_mesh *mesh = pose->mesh;
    pose->palette[0] = bones[mesh->bone];
    for (size_t joint = 0; joint < mesh->joint_count; joint++) {
        matrix bone = bones[mesh->joint_bones[joint]];
        matrix inverse_bind;
        memcpy(inverse_bind.values, mesh->inverse_binds + 16 * joint, sizeof inverse_bind);
        glm_mat4_mul(bone.columns, inverse_bind.columns, pose->palette[joint].columns);
    }
    if (mesh->morph_count > 0) {
        set_morph_weights(pose, clip, time);
    }
}

static skin_run run_for(const mesh_pose *pose, uint32_t count, float *positions, float *normals)
{
    return (skin_run){.mesh = pose->mesh,
                      .palette = (const float *)pose->palette,
                      .morph_weights = pose->morph_weights,
                      .count = count,
                      .positions = positions,
                      .normals = normals};
}

typedef struct skin_work {
    skin_run whole;
    isa_level isa;
} skin_work;

static void skin_chunk(void *data, uint32_t chunk, uint32_t worker)
{
    (void)worker;
    const skin_work *work = data;
    skin_run run = work->whole;
    run.first = chunk * CHUNK_VERTICES;
    run.count = run.count - run.first < CHUNK_VERTICES ? run.count - run.first : CHUNK_VERTICES;
    run.positions += 3 * (size_t)run.first;
    run.normals = run.normals ? run.normals + 3 * (size_t)run.first : NULL;
    KERNEL_PICK(work->isa, skin_run_vertices)(&run);
}

void skin_mesh(fln_context *context, const mesh_pose *pose, float *positions, float *normals)
{
    TIME_STAGE(context, STAGE_SKIN);
    const uint32_t count = pose->mesh->vertex_count;
    skin_work work = {run_for(pose, count, positions, normals), context->isa};
    tasks_run(context, (count + CHUNK_VERTICES - 1) / CHUNK_VERTICES, skin_chunk, &work);
}

void skin_vertices(const fln_context *context, const mesh_pose *pose, const uint32_t *vertices,
                   uint32_t count, float *positions, float *normals)
{
    skin_run run = run_for(pose, count, positions, normals);
    run.vertices = vertices;
    KERNEL_PICK(context->isa, skin_run_vertices)(&run);
}

bool skin_mesh_at(const fln_rig *rig, const fln_mesh *mesh, const fln_clip *clip, double time,
                  float *positions, float *normals, fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    fln_transform *local = ARENA_COPY(&scratch, rig->rest, rig->bone_count);
    matrix *bones = ARENA_NEW(&scratch, matrix, rig->bone_count);
    mesh_pose pose = mesh_pose_create(&scratch, mesh);
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (clip) {
        clip_sample(clip, time, local);
    }
    rig_matrices(rig, local, bones);
    mesh_pose_set(&pose, bones, clip, time);
    skin_mesh(rig->base.context, &pose, positions, normals);
    return true;
}
