#include "viewer/state/player.h"

#include <string.h>

static const double DEFAULT_FPS = 30;
static const double SECONDS_LIVE_AFTER_EDIT = 0.25;
static const double SECONDS_LIVE_AFTER_SHAKE = 2.5;
static const double SECONDS_TO_LIVE = 0.1;
static const double SECONDS_TO_BAKED = 0.3;
/* How quickly the character follows the pointer, and returns when released, per second. */
static const double HELD_RATE = 40;
static const double RETURN_RATE = 9;

static const fln_api *api_of(const player *self)
{
    return self->document->character->host->api;
}

static uint32_t bone_count(const player *self)
{
    return self->document->character->bones.bone_count;
}

/* Files from Mixamo start with an empty take. */
static int32_t first_clip_with_motion(const character *model)
{
    for (int32_t clip = 0; clip < (int32_t)model->clips.count; clip++) {
        if (character_describe_clip(model, clip).track_count > 0) {
            return clip;
        }
    }
    return model->clips.count > 0 ? 0 : FLN_NONE;
}

void player_init(player *self, const document *file)
{
    const character *model = file->character;
    const uint32_t count = model->bones.bone_count;
    *self = (player){
        .document = file,
        .head = {.speed = 1, .playing = true, .repeats = true},
        .input = g_new0(fln_transform, count),
        .live = g_new0(fln_transform, count),
        .shown = g_new0(fln_transform, count),
        .matrices = g_new0(mat4s, count),
    };
    player_set_clip(self, first_clip_with_motion(model));
}

void player_clear(player *self)
{
    baker_clear(&self->baker);
    api_of(self)->solver->release(self->solver);
    api_of(self)->recipe->release(self->recipe);
    g_free(self->input);
    g_free(self->live);
    g_free(self->shown);
    g_free(self->matrices);
}

static const bake_run *current_run(const player *self)
{
    const bake_run *latest = self->baker.latest;
    return latest && latest->clip == self->clip && latest->preview ? latest : NULL;
}

const fln_clip *player_baked_clip(const player *self)
{
    const bake_run *made = current_run(self);
    return made && made->baked ? api_of(self)->bake->clip(made->baked) : NULL;
}

const json_t *player_quality(const player *self)
{
    return current_run(self) ? current_run(self)->quality : NULL;
}

fln_preview *player_preview(const player *self)
{
    const bake_run *made = current_run(self);
    return made ? made->preview : self->document->character->plain_preview;
}

static fln_clip_desc clip_desc(const player *self)
{
    return character_describe_clip(self->document->character, self->clip);
}

/* The section of the clip that was simulated, and how it loops. Before a bake, the whole clip. */
static fln_playback_info section(const player *self)
{
    const bake_run *made = current_run(self);
    return made && made->baked ? made->played
                               : (fln_playback_info){.duration = clip_desc(self).duration};
}

static bool loops_in_place(const player *self)
{
    return section(self).period > 0 && !section(self).travels;
}

/* The timeline has the whole clip, and repeats the section. Effects may outlast both. */
static void measure_timeline(player *self)
{
    const bool has_effects = json_array_size(value_at(self->document->given, "/effects")) > 0;
    const double seconds = has_effects && current_run(self) ? current_run(self)->duration : 0;
    const fln_clip_desc clip = clip_desc(self);
    const fln_playback_info played = section(self);
    const double baked_fps = current_run(self) ? current_run(self)->fps : 0;
    playhead *head = &self->head;
    head->fps = baked_fps > 0 ? baked_fps : clip.fps > 0 ? clip.fps : DEFAULT_FPS;
    const bool effects_outlast = seconds > played.duration + 1.5 / head->fps;
    head->duration = fmax(clip.duration, effects_outlast ? played.begin + seconds : 0);
    head->begin = played.begin;
    head->period = fmax(effects_outlast ? seconds : played.duration, played.period);
    head->time = fmin(head->time, fmax(head->duration, head->begin + head->period));
}

void player_set_clip(player *self, int32_t clip)
{
    self->clip = clip;
    self->head.time = 0;
    self->scene_revision++;
    self->document_revision = 0;
    self->live_needs_reset = true;
    measure_timeline(self);
}

void player_hold(player *self, vec3s pull)
{
    self->held = true;
    self->pull = pull;
}

void player_let_go(player *self)
{
    self->held = false;
    self->pull = GLMS_VEC3_ZERO;
}

double player_clip_time(const player *self)
{
    const fln_playback_info played = section(self);
    const double time = player_preview_time(self);
    const double once = fmax(played.period, played.duration);
    const bool effects_outlast = self->head.period > once;
    if (!effects_outlast || time <= once) {
        return self->head.time;
    }
    return played.begin + (played.period > 0 ? fmod(time, played.period) : played.duration);
}

vec3s player_travel(const player *self, const travel *path)
{
    const fln_playback_info played = section(self);
    const double time = player_clip_time(self);
    const vec3s per_pass = glms_vec3_sub(travel_at(path, played.begin + played.duration),
                                         travel_at(path, played.begin));
    const double passes = played.travels ? (self->head.time - time) / played.duration : 0;
    return glms_vec3_muladds(per_pass, (float)passes, travel_at(path, time));
}

double player_preview_time(const player *self)
{
    return fmax(self->head.time - section(self).begin, 0);
}

static bool follow_document(player *self, fln_error *error)
{
    const document *file = self->document;
    if (self->document_revision == file->revision) {
        return true;
    }
    const fln_api *api = api_of(self);
    self->document_revision = file->revision;
    self->shape_count = 0;
    if (self->head.playing || self->clip == FLN_NONE) {
        const bool at_rest = self->clip == FLN_NONE;
        self->live_seconds =
            fmax(self->live_seconds, at_rest ? SECONDS_LIVE_AFTER_SHAKE : SECONDS_LIVE_AFTER_EDIT);
    }
    fln_recipe *recipe = self->clip == FLN_NONE ? document_copy_recipe(file, error) : NULL;
    if (self->clip != FLN_NONE) {
        api->timing->recipe_for_clip(file->recipe, character_clip(file->character, self->clip),
                                     &recipe, error);
    }
    if (!recipe) {
        return false;
    }
    api->recipe->release(self->recipe);
    self->recipe = recipe;
    const fln_rig *rig = file->character->rig;
    if (rig && (self->solver ? api->solver->apply_recipe(self->solver, recipe, error)
                             : api->solver->create(rig, recipe, &self->solver, error)) != FLN_OK) {
        return false;
    }
    return self->clip == FLN_NONE ||
           api->props->accompany(self->solver, character_clip(file->character, self->clip),
                                 file->character->asset, error) == FLN_OK;
}

static bool follow_bakes(player *self, fln_error *error)
{
    const bool playing = self->head.playing;
    /* A new bake waits until the old one is no longer blended in, or the swap would show. */
    const bool leaving_old = playing && self->live_seconds > 0 && self->live_share < 1;
    fln_error failure = {0};
    if (!leaving_old && baker_collect(&self->baker, self->clip, &failure)) {
        self->scene_revision++;
        measure_timeline(self);
    }
    if (!playing || !self->defers_bakes) {
        baker_request(&self->baker, self->document, self->clip, self->head.time);
    }
    if (failure.code != FLN_OK) {
        *error = failure;
    }
    return failure.code == FLN_OK;
}

static void blend_pose(fln_transform *pose, const fln_transform *other, uint32_t count, float share)
{
    for (uint32_t bone = 0; bone < count; bone++) {
        fln_transform *mixed = &pose[bone];
        float agreement = 0;
        for (int i = 0; i < 4; i++) {
            agreement += mixed->rotation[i] * other[bone].rotation[i];
        }
        vec4s rotation;
        for (int i = 0; i < 4; i++) {
            const float near = agreement < 0 ? -other[bone].rotation[i] : other[bone].rotation[i];
            rotation.raw[i] = glm_lerp(mixed->rotation[i], near, share);
        }
        memcpy(mixed->rotation, glms_vec4_normalize(rotation).raw, sizeof mixed->rotation);
        glm_vec3_lerp(mixed->translation, (float *)other[bone].translation, share,
                      mixed->translation);
        glm_vec3_lerp(mixed->scale, (float *)other[bone].scale, share, mixed->scale);
    }
}

/* Writes the pose with the swing, or without it. Within its section the bake gives both, since the
 * clip of a baked file already swings, and since a loop goes on from where it has travelled to. */
static void sample_clip(const player *self, bool is_baked, fln_transform *pose)
{
    const character *model = self->document->character;
    const fln_playback_info played = section(self);
    const double time = self->head.time - played.begin;
    const bool is_in_section = player_baked_clip(self) && time >= 0 && time <= self->head.period;
    const fln_clip *clip = is_baked ? player_baked_clip(self) : character_clip(model, self->clip);
    if (is_in_section && (!is_baked || time > played.duration)) {
        api_of(self)->playback->sample(current_run(self)->baked, is_baked ? 0 : FLN_PLAYBACK_INPUT,
                                       time, pose, NULL);
    } else if (clip) {
        api_of(self)->clip->sample(clip, self->head.time, pose, NULL);
    } else {
        memcpy(pose, model->bones.rest, model->bones.bone_count * sizeof *pose);
    }
}

/* The shake moves the top bones, as root motion would, so it feels as it will in a bake. */
static void sample(const player *self, bool is_baked, fln_transform *pose)
{
    const fln_rig_desc *bones = &self->document->character->bones;
    sample_clip(self, is_baked, pose);
    for (uint32_t bone = 0; bone < bones->bone_count; bone++) {
        if (bones->parents[bone] == FLN_NONE) {
            glm_vec3_add(pose[bone].translation, (float *)self->displacement.raw,
                         pose[bone].translation);
        }
    }
}

static void follow_hand(player *self, double elapsed)
{
    const float share = (float)(1 - exp(-elapsed * (self->held ? HELD_RATE : RETURN_RATE)));
    self->live_seconds =
        self->held ? SECONDS_LIVE_AFTER_SHAKE : fmax(self->live_seconds - elapsed, 0);
    self->displacement = self->live_seconds > 0
                             ? glms_vec3_lerp(self->displacement, self->pull, share)
                             : GLMS_VEC3_ZERO;
}

static void step_live(player *self, double elapsed, bool went_round)
{
    const fln_solver_api *solvers = api_of(self)->solver;
    const double time = self->head.time;
    if (self->live_needs_reset) {
        solvers->reset(self->solver);
    } else if ((went_round || time < self->live_time) && !loops_in_place(self)) {
        solvers->teleport(self->solver);
    }
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = elapsed * self->head.speed;
    if (self->clip != FLN_NONE) {
        api_of(self)->timing->set_time(self->solver, player_clip_time(self) - frame.elapsed, NULL);
    }
    memcpy(self->live, self->input, bone_count(self) * sizeof *self->live);
    solvers->step(self->solver, &frame, self->live, NULL);
    self->live_needs_reset = false;
    self->live_time = time;
}

static void choose_live_share(player *self, double elapsed)
{
    const bool outdated =
        self->head.playing && !baker_is_current(&self->baker, self->document, self->clip);
    const double change = self->live_seconds > 0 || outdated ? elapsed / SECONDS_TO_LIVE
                                                             : -elapsed / SECONDS_TO_BAKED;
    self->live_share = player_baked_clip(self) ? glm_clamp_zo(self->live_share + (float)change) : 1;
}

/* While paused, the live solver runs only until the blend back to the bake has ended. */
static bool is_settling(const player *self)
{
    return self->live_seconds > 0 || (self->live_share > 0 && player_baked_clip(self));
}

static void make_pose(player *self, double elapsed, bool went_round)
{
    const character *model = self->document->character;
    const size_t bytes = bone_count(self) * sizeof *self->shown;
    g_autofree fln_transform *before = g_memdup2(self->shown, bytes);
    sample(self, false, self->input);
    if (self->head.playing || is_settling(self) ||
        (self->live_needs_reset && self->live_share > 0)) {
        step_live(self, elapsed, went_round);
    }
    if (self->live_share < 1) {
        sample(self, true, self->shown);
    }
    if (self->live_share == 1) {
        memcpy(self->shown, self->live, bytes);
    } else if (self->live_share > 0) {
        blend_pose(self->shown, self->live, bone_count(self),
                   glm_smoothstep(0, 1, self->live_share));
    }
    self->pose_revision += memcmp(before, self->shown, bytes) != 0;
    api_of(self)->rig->matrices(model->rig, self->shown, (float *)self->matrices, NULL);
    api_of(self)->solver->debug_shapes(self->solver, self->input, self->shown, &self->shapes,
                                       &self->shape_count, NULL);
}

bool player_update(player *self, double elapsed, fln_error *error)
{
    if (self->head.time != self->live_time && !self->head.playing && !self->held) {
        /* A scrub must show the bake at once. */
        self->live_needs_reset = true;
        self->live_seconds = 0;
        self->live_share = 0;
    }
    const bool followed = follow_document(self, error);
    const bool baked = follow_bakes(self, error);
    const bool went_round = playhead_advance(&self->head, elapsed);
    follow_hand(self, elapsed);
    choose_live_share(self, elapsed);
    if (bone_count(self) > 0) {
        make_pose(self, elapsed, went_round);
    }
    self->live_time = self->head.time;
    return followed && baked;
}

bool player_is_busy(const player *self)
{
    const bool can_move = self->head.duration > 0 || self->shape_count > 0;
    return (self->head.playing && can_move) || is_settling(self) || baker_is_busy(&self->baker) ||
           self->document_revision != self->document->revision ||
           !baker_is_current(&self->baker, self->document, self->clip);
}

bool player_plays_override(const player *self, const char *name)
{
    return self->clip != FLN_NONE &&
           api_of(self)->playback->name_matches(name, clip_desc(self).name);
}

int player_next_failure(const player *self)
{
    const int count = playhead_last_frame(&self->head) + 1;
    const int now = playhead_frame(&self->head);
    int nearest = -1;
    int least = count + 1;
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach (value_at(player_quality(self), "/failures"), index, run) {
        const int first = (int)json_integer_value(json_object_get(run, "first_frame"));
        const int distance = (first - now + count - 1) % count;
        if (distance < least) {
            least = distance;
            nearest = first;
        }
    }
    return nearest;
}
