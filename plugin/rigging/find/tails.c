/* Finds tails, welded or not. A sphere round the pelvis shrinks from the rearmost skin, and what it
 * leaves outside is followed until its cut flares into the rump or meets something else. */
#include "rigging/find/wardrobe.h"

enum { MOST_TRIES = 12, MOST_STEPS = 128 };
#define STEP 0.01F
#define SHORTEST_TAIL 0.12F
#define SLENDER 0.5F     /* its mean width over its length */
#define WIDENING 2.2F    /* a cut this many times the mean is the rump; a cone reaches 2 */
#define FLARING 1.0F     /* growth in width over length */
#define STICKS_OUT 0.05F /* behind its root; the vent of a jacket does not */
#define OFF_MIDDLE 0.04F /* of its root */

/* Where the sphere cuts the tail. */
typedef struct tail_cut {
    float3 centre;
    float width;
    uint32_t outside; /* the number of vertices beyond it */
} tail_cut;

typedef struct tail_search {
    wardrobe *worn;
    float3 pelvis;
    float farthest;
    uint32_t first_unfinished; /* earlier vertices of the patch have no neighbour left to take */
} tail_search;

static float reach_of(const tail_search *search, uint32_t vertex)
{
    return length3(search->worn->surface.vertices[vertex].point - search->pelvis);
}

/* Automatic weights give the end of a person's hanging tail to the legs. */
static bool may_be_tail(const wardrobe *worn, uint32_t index)
{
    const surface_vertex *vertex = &worn->surface.vertices[index];
    return wardrobe_is_free(worn, index) && !vertex->is_rigid &&
           (vertex->zone == ZONE_TRUNK || (vertex->zone == ZONE_LEG && worn->body.is_person));
}

/* Takes in all that is joined to the patch outside the sphere. False if that is no tail, or reaches
 * out again past `most`. */
static bool grow(tail_search *search, float radius, float most, tail_cut *cut)
{
    wardrobe *worn = search->worn;
    patch *found = &worn->found;
    bounding_box box = EMPTY_BOX;
    for (uint32_t next = search->first_unfinished; next < found->count; next++) {
        const uint32_t from = found->vertices[next];
        const float3 point = worn->surface.vertices[from].point;
        const float reach = reach_of(search, from);
        search->farthest = fmaxf(search->farthest, reach);
        EACH_NEIGHBOUR(to, &worn->surface, from)
        {
            const float other = reach_of(search, to);
            if (other < radius) {
                const float3 edge = worn->surface.vertices[to].point - point;
                box_add(&box, point + edge * ((reach - radius) / (reach - other)));
            } else if (!may_be_tail(worn, to) || (worn->open[to] && other > most)) {
                return false;
            } else if (worn->open[to]) {
                worn->open[to] = false;
                found->vertices[found->count++] = to;
            }
        }
        search->first_unfinished += next == search->first_unfinished && box_size(box)[0] < 0;
    }
    const float3 size = box_size(box);
    cut->outside = found->count;
    if (size[0] >= 0) {
        cut->centre = 0.5F * (box.low + box.high);
        cut->width = fmaxf(size[0], fmaxf(size[1], size[2]));
    }
    return true;
}

/* Returns the number of cuts, from the tip to the root. */
static int follow(tail_search *search, uint32_t seed, tail_cut cuts[MOST_STEPS])
{
    const float start = reach_of(search, seed);
    float widths = 0;
    int count = 0;
    for (; count < MOST_STEPS && start > STEP * (float)(count + 1); count++) {
        const float radius = start - STEP * (float)count;
        const float length = search->farthest - radius;
        const float most = count < 3 ? INFINITY : radius + 4 * STEP + 0.4F * length;
        cuts[count] = count > 0 ? cuts[count - 1] : (tail_cut){0};
        if (search->first_unfinished == search->worn->found.count ||
            !grow(search, radius, most, &cuts[count]) ||
            (length > SHORTEST_TAIL && cuts[count].width * (float)count > WIDENING * widths)) {
            break;
        }
        widths += cuts[count].width;
    }
    while (count > 1 && cuts[count - 1].width - cuts[count - 2].width > FLARING * STEP) {
        count--;
    }
    return count;
}

/* A person's tail leaves the small of the back; a sword lies along it, or at one side. */
static bool is_tail(const tail_search *search, const tail_cut *cuts, int count)
{
    const figure *body = &search->worn->body;
    const float3 root = cuts[count - 1].centre;
    const float length = search->farthest - length3(root - search->pelvis);
    float widths = 0;
    for (int i = 0; i < count; i++) {
        widths += cuts[i].width;
    }
    const float3 leaving = unit3(cuts[count / 2].centre - root);
    const bool is_at_seat = root[1] > body->hip_y - 0.1F && root[1] < body->waist_y + 0.1F &&
                            level_distance(root, search->pelvis) < 0.25F && leaving[2] < -0.25F &&
                            cuts[0].centre[2] < root[2] - STICKS_OUT;
    return length > SHORTEST_TAIL && widths < SLENDER * length * (float)count &&
           fabsf(root[0]) < OFF_MIDDLE && root[2] < search->pelvis[2] &&
           (is_at_seat || !body->is_person);
}

static int32_t rearmost_untried(const wardrobe *worn, float behind)
{
    int32_t rearmost = FLN_NONE;
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        if (worn->open[i] && worn->surface.vertices[i].point[2] < behind && may_be_tail(worn, i)) {
            behind = worn->surface.vertices[i].point[2];
            rearmost = (int32_t)i;
        }
    }
    return rearmost;
}

void find_tails(wardrobe *worn)
{
    const float3 pelvis = figure_joint(&worn->body, worn->body.pelvis);
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        worn->open[i] = true;
    }
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        const int32_t seed = rearmost_untried(worn, pelvis[2] - SHORTEST_TAIL / 2);
        if (seed == FLN_NONE) {
            return;
        }
        tail_search search = {worn, pelvis};
        tail_cut cuts[MOST_STEPS];
        worn->found.vertices[0] = (uint32_t)seed;
        worn->found.count = 1;
        worn->open[seed] = false;
        const int count = follow(&search, (uint32_t)seed, cuts);
        if (count > 0 && is_tail(&search, cuts, count)) {
            const patch tail = {cuts[count - 1].outside, worn->found.vertices};
            wardrobe_add(worn, (garment){GARMENT_TAIL, INFINITY}, &tail);
        }
    }
}
