/* A clip as the solver plays it: only the bones that it reads or writes, and with continuous motion
 * across each cut and the seam of a loop. */
#pragma once

#include "model/clip.h"

/* One bone across a bridge, bone-local. It moves from `departure` to `arrival`, where its motion
 * would have led, and at the bridge's end teleports to `landing`, where its keys put it. */
typedef struct bridge_bone {
    int32_t bone;
    bool jumps; /* false at a seam for a bone that does not travel */
    fln_transform departure;
    fln_transform arrival;
    fln_transform landing;
} bridge_bone;

/* A bridge is a span of time in which some bones' keys are a jump, and are replaced by extrapolated
 * motion: a cut, or the seam of a loop. */
typedef struct bridge {
    double begin;
    double end;
    uint32_t bone_count;
    bridge_bone *bones;
} bridge;

typedef struct timeline {
    const fln_clip *clip;
    double
        begin; /* if `clip` is a section: its start in the whole, where recipes count time from */
    double frame;  /* the length of the source's frames */
    double period; /* of a loop; otherwise 0 */
    bridge travel; /* a loop's seam for every bone with root motion, simulated or not */
    /* In time order: the cuts, and then a loop's seam. */
    uint32_t cut_count;
    uint32_t bridge_count;
    bridge *bridges;
    fln_transform *first_pose;
    uint32_t track_count;
    const fln_track **tracks; /* those of the bones flagged in `matters` */
} timeline;

/* Starts a timeline with no bridges. `matters` has a flag for each bone; NULL is all of them. */
bool timeline_init(timeline *line, const fln_clip *clip, const bool *matters, arena *memory);

/* These write only what changes, so `pose` must have begun as a copy of `first_pose`. The first
 * gives the keys as they are; the second returns whether `time` is on a bridge. */
void timeline_sample_keys(const timeline *line, double time, fln_transform *pose);
bool timeline_sample(const timeline *line, double time, fln_transform *pose);

const bridge *timeline_bridge_at(const timeline *line, double time);

bool bridge_makes_jump(const bridge *across, int32_t bone);

/* Applies the bridge's teleport to a pose from before it. */
void bridge_cross(const bridge *across, fln_transform *pose);
void bridge_cross_bone(const bridge_bone *way, fln_transform *pose);

/* The tracks of each bone, for looking at one bone over time. */
typedef struct bone_tracks {
    const fln_track *channels[3];
    const fln_transform *first;
} bone_tracks;

bone_tracks *timeline_tracks_by_bone(const timeline *line, arena *memory);
bool bone_is_animated(const bone_tracks *tracks);
fln_transform bone_at(const bone_tracks *tracks, double time);

/* Extrapolates where a jumping bone would be after `span` seconds, from its motion before
 * `departure_time` and after `landing_time`. `reach` is the number of such spans, up to 3, that are
 * free of cuts on each side. */
fln_transform bone_arrival(const bone_tracks *tracks, double departure_time, double landing_time,
                           double span, int reach);
