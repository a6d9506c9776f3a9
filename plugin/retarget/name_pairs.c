/* Finds each target bone's namesake in the source, and its twin in the target itself. */
#include "retarget/plan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct named_bone {
    const char *name;
    int32_t bone;
} named_bone;

/* Formats differ in the punctuation that they allow, and some tools change case. */
static int folded(char letter)
{
    return letter == '.' || letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

static int compare_names(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return folded(*a) - folded(*b);
}

static int compare_bones(const void *first, const void *second)
{
    const named_bone *a = first;
    const named_bone *b = second;
    const int order = compare_names(a->name, b->name);
    return order ? order : a->bone - b->bone;
}

/* Exporters that cannot write Mixamo's colon drop it or put an underscore. */
static const char *plain_name(const char *name)
{
    static const char prefix[] = "mixamorig";
    name = bone_base_name(name);
    if (strncmp(name, prefix, sizeof prefix - 1) == 0) {
        name += sizeof prefix - 1;
        name += strspn(name, "0123456789_");
    }
    return name;
}

static named_bone *sort_by_name(const fln_rig *rig, arena *memory)
{
    named_bone *sorted = ARENA_NEW(memory, named_bone, rig->bone_count);
    if (sorted) {
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            sorted[bone] = (named_bone){plain_name(rig->names[bone]), (int32_t)bone};
        }
        qsort(sorted, rig->bone_count, sizeof *sorted, compare_bones);
    }
    return sorted;
}

/* A mesh is often named as the bone that it covers: "Head". It is then a node on its own. */
static bool is_lone_node(const rig_survey *survey, int32_t bone)
{
    return survey->bones[bone].branch_size == 1 && !survey->bones[bone].animated &&
           survey->bones[bone].skin == 0;
}

/* Bones that share a name pair in order. */
static void pair_names(retarget_plan *plan, const named_bone *sources, const named_bone *targets)
{
    const uint32_t source_count = plan->source->rig->bone_count;
    const uint32_t target_count = plan->target->rig->bone_count;
    for (uint32_t source = 0, target = 0; source < source_count && target < target_count;) {
        int order = compare_names(sources[source].name, targets[target].name);
        if (order == 0 && is_lone_node(plan->target, targets[target].bone) &&
            !is_lone_node(plan->source, sources[source].bone) && target + 1 < target_count &&
            compare_names(targets[target].name, targets[target + 1].name) == 0) {
            order = 1;
        }
        if (order == 0 && targets[target].name[0]) {
            plan->bones[targets[target].bone].namesake = sources[source].bone;
        }
        source += order <= 0;
        target += order >= 0;
    }
}

/* An outfit's copy of the skeleton has the body's names in the body's places. */
static void find_twins(retarget_plan *plan, const named_bone *targets)
{
    const rig_survey *target = plan->target;
    for (uint32_t first = 0, next = 1; next < target->rig->bone_count; next++) {
        if (compare_names(targets[first].name, targets[next].name) != 0 ||
            is_lone_node(target, targets[first].bone)) {
            first = next;
            continue;
        }
        const int32_t original = targets[first].bone;
        const int32_t bone = targets[next].bone;
        const int32_t parent = target->rig->parents[bone];
        const bool is_sibling = parent != FLN_NONE && parent == target->rig->parents[original] &&
                                target->bones[bone].branch_size == 1;
        if (targets[next].name[0] && !is_sibling && !survey_in_branch(target, original, bone) &&
            survey_distance(target, original, bone) < OUTFIT_JOINT_DISTANCE * target->size &&
            plan->bones[bone].namesake == FLN_NONE) {
            plan->bones[bone].twin = original;
            plan->bones[bone].namesake = plan->bones[original].namesake;
        }
    }
}

void retarget_pair_names(retarget_plan *plan, arena *memory)
{
    const named_bone *sources = sort_by_name(plan->source->rig, memory);
    const named_bone *targets = sort_by_name(plan->target->rig, memory);
    if (sources && targets) {
        pair_names(plan, sources, targets);
        find_twins(plan, targets);
    }
}
