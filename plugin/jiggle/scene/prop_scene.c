#include "jiggle/scene/prop_scene.h"

#include "jiggle/chains/chain_props.h"
#include "model/transform.h"

prop_scene *prop_scene_create(const scenery *around, const chain_set *set, arena *memory)
{
    prop_scene scene = {posed_scenery_create(around, memory),
                        ARENA_NEW(memory, prop_point, set->point_count), .has_jumped = true};
    for (uint32_t index = 0; index < around->count && !scene.bones; index++) {
        if (around->props[index].bone != FLN_NONE && around->props[index].holder == FLN_NONE) {
            scene.bones = ARENA_NEW(memory, matrix, around->rig->bone_count);
        }
    }
    for (const bound_chain *chain = set->chains;
         !memory->failed && chain < set->chains + set->chain_count; chain++) {
        const prop_point each = {chain_props(chain, around), chain->longest_bone,
                                 chain_slop(chain)};
        for (uint32_t point = 0; point < chain->point_count; point++) {
            scene.points[chain->first_point + point] = each;
        }
    }
    return memory->failed ? NULL : ARENA_COPY(memory, &scene, 1);
}

static void place_bones(const fln_rig *rig, const bone_list *read, const fln_transform *pose,
                        matrix *bones)
{
    for (uint32_t index = 0; index < read->count; index++) {
        const int32_t bone = read->items[index];
        matrix local;
        transform_to_matrix(&pose[bone], local.columns);
        bones[bone] = local;
        if (rig->parents[bone] != FLN_NONE) {
            glm_mat4_mul(bones[rig->parents[bone]].columns, local.columns, bones[bone].columns);
        }
    }
}

void prop_scene_place(prop_scene *scene, const chain_set *set, const moment *now, double time,
                      float farthest_sweep)
{
    matrix space;
    transform_to_matrix(&now->component, space.columns);
    glm_mat4_inv(space.columns, space.columns);
    if (scene->bones) {
        place_bones(scene->posed->set->rig, &set->read, now->pose, scene->bones);
    }
    posed_scenery_set(scene->posed, time, scene->bones, &space);
    const float travel = scene->has_jumped ? 0 : posed_scenery_travel(scene->posed);
    scene->travel = travel <= farthest_sweep ? travel : 0;
}

float3 prop_scene_carry(const prop_scene *scene, prop_mask props, float3 point, float reach)
{
    if (scene->travel == 0) {
        return point;
    }
    const scenery_point near = scenery_nearest(scene->posed, props, point, reach + scene->travel);
    return near.prop == FLN_NONE ? point : point + (near.point - scenery_point_before(&near));
}
