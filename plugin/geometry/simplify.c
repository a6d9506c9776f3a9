/* Half-edge collapses under quadric error metrics (Garland and Heckbert, 1997). The error is also
 * measured in a pose with every joint bent, which keeps the vertices that skin weights need. */
#include "geometry/simplify.h"

#include "geometry/key_set.h"
#include "model/timeline/rotation.h"

#include <string.h>

enum { POSES = 3, PASSES = 8 };
#define BEND 0.35F /* radians about each axis, at most */
/* The cosine of the most that a collapse may tilt a face. */
#define LEAST_ALIGNMENT 0.3F

/* The upper triangle of a symmetric 4 by 4 matrix. */
typedef struct quadric {
    double entries[10];
} quadric;

typedef struct simple_vertex {
    float3 places[POSES]; /* the first at rest */
    quadric quadrics[POSES];
    float area;
    bool has_gained; /* triangles in this pass, which its fan does not list */
} simple_vertex;

typedef struct simplifier {
    simplify_limits limits;
    uint32_t vertex_count;
    simple_vertex *vertices;
    uint32_t triangle_count;
    triangle *triangles;
    /* The triangles round a vertex run from its entry here to the next. */
    uint32_t *fan_starts;
    uint32_t *fans;
} simplifier;

static void add_plane(quadric *sum, float3 normal, float3 point, float weight)
{
    const double plane[4] = {normal[0], normal[1], normal[2], -dot3(normal, point)};
    double *entry = sum->entries;
    for (int row = 0; row < 4; row++) {
        for (int column = row; column < 4; column++) {
            *entry++ += weight * plane[row] * plane[column];
        }
    }
}

static double quadric_at(const quadric *of, float3 point)
{
    const double *q = of->entries;
    const double x = point[0];
    const double y = point[1];
    const double z = point[2];
    return x * (q[0] * x + 2 * (q[1] * y + q[2] * z + q[3])) +
           y * (q[4] * y + 2 * (q[5] * z + q[6])) + z * (q[7] * z + 2 * q[8]) + q[9];
}

static void place_vertices(const simplifier *work, const skinned_surface *whole, const fln_rig *rig,
                           arena *scratch)
{
    fln_transform *bent = ARENA_NEW(scratch, fln_transform, rig->bone_count);
    matrix *bones = ARENA_NEW(scratch, matrix, rig->bone_count);
    for (uint32_t pose = 0; !scratch->failed && pose < POSES; pose++) {
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            float turn[3];
            for (uint32_t axis = 0; axis < 3; axis++) {
                turn[axis] = BEND * sinf((float)(pose * (3 * bone + axis + 1)) * 2.4F);
            }
            bent[bone] = rig->rest[bone];
            rotation_advance(bent[bone].rotation, turn, bent[bone].rotation);
        }
        rig_matrices(rig, bent, bones);
        for (uint32_t vertex = 0; vertex < whole->vertex_count; vertex++) {
            work->vertices[vertex].places[pose] = skinned_vertex(whole, bones, vertex);
        }
    }
}

/* Each face holds its corners to its plane. An edge also holds its ends to a plane across the sum
 * of the ways out of its faces, which cancel except at a rim or a fold. */
static void add_planes(simplifier *work, arena *scratch)
{
    const size_t most = 3 * (size_t)work->triangle_count;
    key_set edges = key_set_create(most, scratch);
    float3(*outward)[POSES] = arena_allocate(scratch, most, sizeof *outward);
    for (uint32_t index = 0; !scratch->failed && index < work->triangle_count; index++) {
        const uint32_t *ends = work->triangles[index].vertices;
        uint32_t sides[3];
        for (int side = 0; side < 3; side++) {
            const int32_t a = (int32_t)ends[side];
            const int32_t b = (int32_t)ends[(side + 1) % 3];
            sides[side] = key_set_add(&edges, (set_key){{a < b ? a : b, a < b ? b : a}});
        }
        for (int pose = 0; pose < POSES; pose++) {
            const float3 corners[3] = {work->vertices[ends[0]].places[pose],
                                       work->vertices[ends[1]].places[pose],
                                       work->vertices[ends[2]].places[pose]};
            const float area = length3(triangle_normal(corners)) / 2;
            const float3 normal = unit3(triangle_normal(corners));
            for (int side = 0; side < 3; side++) {
                simple_vertex *corner = &work->vertices[ends[side]];
                add_plane(&corner->quadrics[pose], normal, corners[0], area);
                corner->area += area;
                outward[sides[side]][pose] +=
                    cross3(corners[(side + 1) % 3] - corners[side], normal);
            }
        }
    }
    for (size_t end = 0; end < 2 * (size_t)edges.count; end++) {
        simple_vertex *held = &work->vertices[edges.keys[end / 2].parts[end % 2]];
        for (int pose = 0; pose < POSES; pose++) {
            add_plane(&held->quadrics[pose], outward[end / 2][pose], held->places[pose], 1);
        }
    }
}

static bool has_area(const triangle *face)
{
    const uint32_t *ends = face->vertices;
    return ends[0] != ends[1] && ends[1] != ends[2] && ends[2] != ends[0];
}

/* Drops the triangles that have collapsed, and lists the others by vertex. */
static void list_fans(simplifier *work)
{
    uint32_t kept = 0;
    memset(work->fan_starts, 0, (work->vertex_count + 1) * sizeof *work->fan_starts);
    for (uint32_t index = 0; index < work->triangle_count; index++) {
        work->triangles[kept] = work->triangles[index];
        kept += has_area(&work->triangles[kept]);
    }
    work->triangle_count = kept;
    for (size_t corner = 0; corner < 3 * (size_t)kept; corner++) {
        work->fan_starts[work->triangles[corner / 3].vertices[corner % 3]]++;
    }
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++) {
        work->fan_starts[vertex + 1] += work->fan_starts[vertex];
        work->vertices[vertex].has_gained = false;
    }
    for (size_t corner = 0; corner < 3 * (size_t)kept; corner++) {
        const uint32_t vertex = work->triangles[corner / 3].vertices[corner % 3];
        work->fans[--work->fan_starts[vertex]] = (uint32_t)(corner / 3);
    }
}

/* Whether no face would turn over, and no edge grow too long. */
static bool may_collapse(const simplifier *work, uint32_t from, uint32_t to)
{
    const float3 target = work->vertices[to].places[0];
    for (uint32_t i = work->fan_starts[from]; i < work->fan_starts[from + 1]; i++) {
        triangle face = work->triangles[work->fans[i]];
        float3 before[3];
        float3 after[3];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t *vertex = &face.vertices[corner];
            before[corner] = work->vertices[*vertex].places[0];
            *vertex = *vertex == from ? to : *vertex;
            after[corner] = work->vertices[*vertex].places[0];
            if (length3(after[corner] - target) > work->limits.edge) {
                return false;
            }
        }
        if (has_area(&face) &&
            dot3(unit3(triangle_normal(before)), unit3(triangle_normal(after))) < LEAST_ALIGNMENT) {
            return false;
        }
    }
    return true;
}

static void collapse(const simplifier *work, uint32_t from, uint32_t to)
{
    for (uint32_t i = work->fan_starts[from]; i < work->fan_starts[from + 1]; i++) {
        uint32_t *ends = work->triangles[work->fans[i]].vertices;
        for (int corner = 0; corner < 3; corner++) {
            ends[corner] = ends[corner] == from ? to : ends[corner];
        }
    }
    simple_vertex *kept = &work->vertices[to];
    for (int pose = 0; pose < POSES; pose++) {
        for (size_t i = 0; i < COUNT_OF(kept->quadrics->entries); i++) {
            kept->quadrics[pose].entries[i] += work->vertices[from].quadrics[pose].entries[i];
        }
    }
    kept->area += work->vertices[from].area;
    kept->has_gained = true;
}

/* Into the neighbour that costs least, if that is within `error`. */
static void try_collapse(const simplifier *work, uint32_t from, float error)
{
    const simple_vertex *own = &work->vertices[from];
    double least = (double)error * error * own->area;
    uint32_t best = from;
    for (uint32_t i = work->fan_starts[from]; i < work->fan_starts[from + 1]; i++) {
        const triangle *face = &work->triangles[work->fans[i]];
        const uint32_t *ends = face->vertices;
        const uint32_t to = ends[0] == from ? ends[1] : ends[1] == from ? ends[2] : ends[0];
        double cost = has_area(face) ? 0 : INFINITY;
        for (int pose = 0; pose < POSES && cost < least; pose++) {
            cost += quadric_at(&own->quadrics[pose], work->vertices[to].places[pose]);
        }
        if (cost < least && may_collapse(work, from, to)) {
            least = cost;
            best = to;
        }
    }
    if (best != from) {
        collapse(work, from, best);
    }
}

bool skinned_surface_simplify(skinned_surface *surface, const skinned_surface *whole,
                              const fln_rig *rig, simplify_limits limits, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    simplifier work = {limits,
                       whole->vertex_count,
                       ARENA_NEW(&scratch, simple_vertex, whole->vertex_count),
                       whole->triangle_count,
                       ARENA_COPY(&scratch, whole->triangles, whole->triangle_count),
                       ARENA_NEW(&scratch, uint32_t, whole->vertex_count + 1),
                       ARENA_NEW(&scratch, uint32_t, 3 * (size_t)whole->triangle_count)};
    place_vertices(&work, whole, rig, &scratch);
    add_planes(&work, &scratch);
    if (scratch.failed) {
        return false;
    }
    /* The allowed error rises, so that the cheapest collapses come first. */
    for (int pass = 1; pass <= PASSES; pass++) {
        list_fans(&work);
        for (uint32_t vertex = 0; vertex < work.vertex_count; vertex++) {
            if (!work.vertices[vertex].has_gained) {
                try_collapse(&work, vertex, limits.error * fminf(1.5F * (float)pass / PASSES, 1));
            }
        }
    }
    list_fans(&work);
    skinned_surface kept = *whole;
    kept.triangles = work.triangles;
    return skinned_surface_weld(surface, &kept, NULL, work.triangle_count, limits.error / 100,
                                memory);
}
