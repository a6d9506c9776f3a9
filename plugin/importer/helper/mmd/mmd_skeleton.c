#include "importer/helper/mmd/mmd_skeleton.h"

#include "base/bounds.h"
#include "formats/mmd/cursor.h"
#include "model/transform.h"

#include <string.h>

/* Places are in MMD's unit, in our right-handed space, and for a pair on the left side. */
typedef struct standard_bone {
    const char *name;
    const char *parent;
    float place[3];
} standard_bone;

static const standard_bone TRUNK[] = {
    {"全ての親", "", {0, 0, 0}},
    {"センター", "全ての親", {0, 8, 0}},
    {"グルーブ", "センター", {0, 8.2F, 0}},
    {"腰", "グルーブ", {0, 12, 0}},
    {"下半身", "腰", {0, 13, 0.2F}},
    {"上半身", "腰", {0, 13.1F, 0.2F}},
    {"上半身2", "上半身", {0, 14.2F, 0.2F}},
    {"首", "上半身2", {0, 16.4F, 0}},
    {"頭", "首", {0, 17, 0}},
    {"頭先", "頭", {0, 19, 0}},
};

/* Names lack their side, 左 or 右. */
static const standard_bone PAIRS[] = {
    {"肩P", "上半身2", {0.2F, 16.1F, -0.2F}},
    {"肩", "肩P", {0.2F, 16.1F, -0.2F}},
    {"肩C", "肩", {1.1F, 15.8F, -0.3F}},
    {"腕", "肩C", {1.1F, 15.8F, -0.3F}},
    {"腕捩", "腕", {2.3F, 14.95F, -0.3F}},
    {"ひじ", "腕捩", {3.5F, 14.1F, -0.3F}},
    {"手捩", "ひじ", {4.4F, 13.43F, -0.28F}},
    {"手首", "手捩", {5.3F, 12.76F, -0.26F}},
    {"親指０", "手首", {5.4F, 12.55F, -0.02F}},
    {"親指１", "親指０", {5.62F, 12.28F, 0.22F}},
    {"親指２", "親指１", {5.86F, 12.03F, 0.4F}},
    {"人指１", "手首", {6.14F, 12.12F, -0.02F}},
    {"人指２", "人指１", {6.44F, 11.9F, -0.02F}},
    {"人指３", "人指２", {6.65F, 11.74F, -0.02F}},
    {"中指１", "手首", {6.16F, 12.12F, -0.22F}},
    {"中指２", "中指１", {6.5F, 11.87F, -0.22F}},
    {"中指３", "中指２", {6.75F, 11.68F, -0.22F}},
    {"薬指１", "手首", {6.12F, 12.12F, -0.41F}},
    {"薬指２", "薬指１", {6.43F, 11.89F, -0.41F}},
    {"薬指３", "薬指２", {6.65F, 11.73F, -0.41F}},
    {"小指１", "手首", {6.05F, 12.12F, -0.59F}},
    {"小指２", "小指１", {6.29F, 11.94F, -0.59F}},
    {"小指３", "小指２", {6.44F, 11.83F, -0.59F}},
    {"腰キャンセル", "下半身", {0.85F, 10.75F, 0.05F}},
    {"足", "腰キャンセル", {0.85F, 10.75F, 0.05F}},
    {"ひざ", "足", {0.85F, 6, 0.15F}},
    {"足首", "ひざ", {0.85F, 1.3F, 0}},
    {"つま先", "足首", {0.85F, 0, 2.1F}},
    {"足IK親", "全ての親", {0.85F, 0, 0}},
    {"足ＩＫ", "足IK親", {0.85F, 1.3F, 0}},
    {"つま先ＩＫ", "足ＩＫ", {0.85F, 0, 2.1F}},
};

static const char *const SIDES[] = {"左", "右"};

/* The one pair that has its side at the end of its name. */
static const char WAIST_CANCEL[] = "腰キャンセル";

enum {
    LEG_ITERATIONS = LIMIT_IK_ITERATIONS,
    FOOT_ITERATIONS = 3,
    CONSTRAINTS_A_SIDE = 4,
    LINKS_A_SIDE = 3
};

static size_t bone_count(void)
{
    return COUNT_OF(TRUNK) + COUNT_OF(SIDES) * COUNT_OF(PAIRS);
}

static const standard_bone *standard_at(size_t bone)
{
    return bone < COUNT_OF(TRUNK) ? &TRUNK[bone]
                                  : &PAIRS[(bone - COUNT_OF(TRUNK)) % COUNT_OF(PAIRS)];
}

/* A bone of the trunk, or of a pair on that side. */
static int32_t find_bone(const char *name, size_t side)
{
    for (size_t bone = 0; bone < COUNT_OF(TRUNK) + COUNT_OF(PAIRS); bone++) {
        if (strcmp(standard_at(bone)->name, name) == 0) {
            return (int32_t)(bone < COUNT_OF(TRUNK) ? bone : bone + side * COUNT_OF(PAIRS));
        }
    }
    return FLN_NONE;
}

static void add_bone(import_job *job, size_t bone)
{
    imported_scene *scene = &job->scene;
    const standard_bone *given = standard_at(bone);
    const size_t side = bone >= COUNT_OF(TRUNK) + COUNT_OF(PAIRS);
    const int32_t parent = find_bone(given->parent, side);
    const char *mark = bone < COUNT_OF(TRUNK) ? "" : SIDES[side];
    scene->names[bone] = strcmp(given->name, WAIST_CANCEL) == 0
                             ? arena_format(&job->memory, "%s%s", given->name, mark)
                             : arena_format(&job->memory, "%s%s", mark, given->name);
    scene->parents[bone] = parent;
    scene->bone_nodes[bone] = FLN_NONE;
    scene->rest[bone] = TRANSFORM_IDENTITY;
    for (int axis = 0; parent != FLN_NONE && axis < 3; axis++) {
        const float offset = given->place[axis] - standard_at((size_t)parent)->place[axis];
        scene->rest[bone].translation[axis] =
            (axis == 0 && side == 1 ? -offset : offset) * MMD_METRES_PER_UNIT;
    }
}

static void add_cancel(rig_logic *logic, const char *bone, const char *source, size_t side)
{
    logic->constraints[logic->constraint_count++] =
        (rig_constraint){.kind = CONSTRAINT_INHERIT_TURN,
                         .bone = find_bone(bone, side),
                         .source = find_bone(source, side),
                         .weight = -1};
}

static void add_leg_ik(rig_logic *logic, size_t side)
{
    const uint32_t first = logic->link_count;
    logic->links[logic->link_count++] = (ik_link){
        .bone = find_bone("ひざ", side), .is_limited = true, .least = {0.01F}, .most = {GLM_PIf}};
    logic->links[logic->link_count++] = (ik_link){.bone = find_bone("足", side)};
    logic->links[logic->link_count++] = (ik_link){.bone = find_bone("足首", side)};
    logic->constraints[logic->constraint_count++] =
        (rig_constraint){.kind = CONSTRAINT_IK,
                         .bone = find_bone("足首", side),
                         .source = find_bone("足ＩＫ", side),
                         .iterations = LEG_ITERATIONS,
                         .largest_step = 2,
                         .first_link = first,
                         .link_count = 2};
    logic->constraints[logic->constraint_count++] =
        (rig_constraint){.kind = CONSTRAINT_IK,
                         .bone = find_bone("つま先", side),
                         .source = find_bone("つま先ＩＫ", side),
                         .iterations = FOOT_ITERATIONS,
                         .largest_step = 4,
                         .first_link = first + 2,
                         .link_count = 1};
}

bool mmd_skeleton_make(import_job *job, fln_error *error)
{
    if (!job_reserve_bones(job, bone_count(), error)) {
        return false;
    }
    for (size_t bone = 0; bone < bone_count(); bone++) {
        add_bone(job, bone);
    }
    rig_logic *logic = &job->scene.logic;
    logic->constraints = JOB_NEW(job, rig_constraint, COUNT_OF(SIDES) * CONSTRAINTS_A_SIDE);
    logic->links = JOB_NEW(job, ik_link, COUNT_OF(SIDES) * LINKS_A_SIDE);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        add_cancel(logic, "肩C", "肩P", side);
        add_cancel(logic, WAIST_CANCEL, "腰", side);
        add_leg_ik(logic, side);
    }
    return !job->memory.failed || fail_memory(error);
}
