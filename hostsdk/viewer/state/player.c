#include "viewer/state/player.h"

#include <string.h>

static const double DEFAULT_FPS = 30;
static const double SECONDS_LIVE_AFTER_EDIT = 0.25;
static const double SECONDS_LIVE_AFTER_SHAKE = 2.5;
static const double SECONDS_TO_LIVE = 0.1;
static const double SECONDS_TO_BAKED = 0.3;
/* How quickly the character follows the hand, and goes home: enough to smooth pointer events. */
static const double HELD_RATE = 40;
static const double RETURN_RATE = 9;

static const fln_api *api_of(const player *show)
{
    return show->document->character->host->api;
}

static uint32_t bone_count(const player *show)
{
    return show->document->character->bones.bone_count;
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

void player_init(player *show, const document *file)
{
    const character *model = file->character;
    const uint32_t count = model->bones.bone_count;
    *show = (player){
        .document = file,
        .head = {.speed = 1, .playing = true, .repeats = true},
        .input = g_new0(fln_transform, count),
        .live = g_new0(fln_transform, count),
        .shown = g_new0(fln_transform, count),
        .matrices = g_new0(mat4s, count),
    };
    player_set_clip(show, first_clip_with_motion(model));
}

void player_clear(player *show)
{
    baker_clear(&show->baker);
    api_of(show)->solver->release(show->solver);
    api_of(show)->recipe->release(show->recipe);
    g_free(show->input);
    g_free(show->live);
    g_free(show->shown);
    g_free(show->matrices);
}

static const take *current_take(const player *show)
{
    const take *latest = show->baker.latest;
    return latest && latest->clip == show->clip && latest->preview ? latest : NULL;
}

const fln_clip *player_baked_clip(const player *show)
{
    const take *made = current_take(show);
    return made && made->baked ? api_of(show)->bake->clip(made->baked) : NULL;
}

const json_t *player_quality(const player *show)
{
    return current_take(show) ? current_take(show)->quality : NULL;
}

fln_preview *player_preview(const player *show)
{
    const take *made = current_take(show);
    return made ? made->preview : show->document->character->plain_preview;
}

static fln_clip_desc clip_desc(const player *show)
{
    return character_describe_clip(show->document->character, show->clip);
}

/* The section of the clip that was simulated, and how it loops. Before a bake, the whole clip. */
static fln_playback_info section(const player *show)
{
    const take *made = current_take(show);
    return made && made->baked ? made->played
                               : (fln_playback_info){.duration = clip_desc(show).duration};
}

static bool loops_in_place(const player *show)
{
    return section(show).period > 0 && !section(show).travels;
}

/* The timeline has the whole clip, and repeats the section. Effects may outlast both. */
static void measure_timeline(player *show)
{
    const bool has_effects = json_array_size(value_at(show->document->given, "/effects")) > 0;
    const double seconds = has_effects && current_take(show) ? current_take(show)->duration : 0;
    const fln_clip_desc clip = clip_desc(show);
    const fln_playback_info played = section(show);
    const double baked_fps = json_number_value(value_at(player_quality(show), "/fps"));
    playhead *head = &show->head;
    head->fps = baked_fps > 0 ? baked_fps : clip.fps > 0 ? clip.fps : DEFAULT_FPS;
    const bool effects_outlast = seconds > played.duration + 1.5 / head->fps;
    head->duration = fmax(clip.duration, effects_outlast ? played.begin + seconds : 0);
    head->begin = played.begin;
    head->period = fmax(effects_outlast ? seconds : played.duration, played.period);
    head->time = fmin(head->time, fmax(head->duration, head->begin + head->period));
}

void player_set_clip(player *show, int32_t clip)
{
    show->clip = clip;
    show->head.time = 0;
    show->scene_revision++;
    show->document_revision = 0;
    show->live_is_astray = true;
    measure_timeline(show);
}

void player_hold(player *show, vec3s pull)
{
    show->held = true;
    show->pull = pull;
}

void player_let_go(player *show)
{
    show->held = false;
    show->pull = GLMS_VEC3_ZERO;
}

double player_clip_time(const player *show)
{
    const fln_playback_info played = section(show);
    const double time = player_preview_time(show);
    const double once = fmax(played.period, played.duration);
    const bool effects_outlast = show->head.period > once;
    if (!effects_outlast || time <= once) {
        return show->head.time;
    }
    return played.begin + (played.period > 0 ? fmod(time, played.period) : played.duration);
}

vec3s player_travel(const player *show, const travel *path)
{
    const fln_playback_info played = section(show);
    const double time = player_clip_time(show);
    const vec3s in_one_lap = glms_vec3_sub(travel_at(path, played.begin + played.duration),
                                           travel_at(path, played.begin));
    const double laps = played.travels ? (show->head.time - time) / played.duration : 0;
    return glms_vec3_muladds(in_one_lap, (float)laps, travel_at(path, time));
}

double player_preview_time(const player *show)
{
    return fmax(show->head.time - section(show).begin, 0);
}

static bool follow_document(player *show, fln_error *error)
{
    const document *file = show->document;
    if (show->document_revision == file->revision) {
        return true;
    }
    const fln_api *api = api_of(show);
    show->document_revision = file->revision;
    show->shape_count = 0;
    if (show->head.playing || show->clip == FLN_NONE) {
        const bool at_rest = show->clip == FLN_NONE;
        show->live_seconds =
            fmax(show->live_seconds, at_rest ? SECONDS_LIVE_AFTER_SHAKE : SECONDS_LIVE_AFTER_EDIT);
    }
    fln_recipe *recipe = show->clip == FLN_NONE ? document_copy_recipe(file, error) : NULL;
    if (show->clip != FLN_NONE) {
        api->recipe->for_clip(file->recipe, clip_desc(show).name, &recipe, error);
    }
    if (!recipe) {
        return false;
    }
    api->recipe->release(show->recipe);
    show->recipe = recipe;
    const fln_rig *rig = file->character->rig;
    return !rig ||
           (show->solver ? api->solver->apply_recipe(show->solver, recipe, error)
                         : api->solver->create(rig, recipe, &show->solver, error)) == FLN_OK;
}

static bool follow_bakes(player *show, fln_error *error)
{
    const bool playing = show->head.playing;
    /* A new bake waits until the old one is off the stage, or the swap would show. */
    const bool leaving_old = playing && show->live_seconds > 0 && show->live_share < 1;
    fln_error failure = {0};
    if (!leaving_old && baker_collect(&show->baker, show->clip, &failure)) {
        show->scene_revision++;
        measure_timeline(show);
    }
    if (!playing || !show->defers_bakes) {
        baker_request(&show->baker, show->document, show->clip, show->head.time);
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
static void sample_clip(const player *show, bool is_baked, fln_transform *pose)
{
    const character *model = show->document->character;
    const fln_playback_info played = section(show);
    const double time = show->head.time - played.begin;
    const bool is_in_section = player_baked_clip(show) && time >= 0 && time <= show->head.period;
    const fln_clip *clip = is_baked ? player_baked_clip(show) : character_clip(model, show->clip);
    if (is_in_section && (!is_baked || time > played.duration)) {
        api_of(show)->playback->sample(current_take(show)->baked, is_baked ? 0 : FLN_PLAYBACK_INPUT,
                                       time, pose, NULL);
    } else if (clip) {
        api_of(show)->clip->sample(clip, show->head.time, pose, NULL);
    } else {
        memcpy(pose, model->bones.rest, model->bones.bone_count * sizeof *pose);
    }
}

/* The shake moves the top bones, as root motion would, so it feels as it will in a bake. */
static void sample(const player *show, bool is_baked, fln_transform *pose)
{
    const fln_rig_desc *bones = &show->document->character->bones;
    sample_clip(show, is_baked, pose);
    for (uint32_t bone = 0; bone < bones->bone_count; bone++) {
        if (bones->parents[bone] == FLN_NONE) {
            glm_vec3_add(pose[bone].translation, (float *)show->displacement.raw,
                         pose[bone].translation);
        }
    }
}

static void follow_hand(player *show, double elapsed)
{
    const float share = (float)(1 - exp(-elapsed * (show->held ? HELD_RATE : RETURN_RATE)));
    show->live_seconds =
        show->held ? SECONDS_LIVE_AFTER_SHAKE : fmax(show->live_seconds - elapsed, 0);
    show->displacement = show->live_seconds > 0
                             ? glms_vec3_lerp(show->displacement, show->pull, share)
                             : GLMS_VEC3_ZERO;
}

static void step_live(player *show, double elapsed, bool went_round)
{
    const fln_solver_api *solvers = api_of(show)->solver;
    const double time = show->head.time;
    if (show->live_is_astray) {
        solvers->reset(show->solver);
    } else if ((went_round || time < show->live_time) && !loops_in_place(show)) {
        solvers->teleport(show->solver);
    }
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = elapsed * show->head.speed;
    memcpy(show->live, show->input, bone_count(show) * sizeof *show->live);
    solvers->step(show->solver, &frame, show->live, NULL);
    show->live_is_astray = false;
    show->live_time = time;
}

static void choose_live_share(player *show, double elapsed)
{
    const bool outdated =
        show->head.playing && !baker_is_current(&show->baker, show->document, show->clip);
    const double change = show->live_seconds > 0 || outdated ? elapsed / SECONDS_TO_LIVE
                                                             : -elapsed / SECONDS_TO_BAKED;
    show->live_share = player_baked_clip(show) ? glm_clamp_zo(show->live_share + (float)change) : 1;
}

/* While paused, the live solver runs only until the bake has the stage back. */
static bool is_settling(const player *show)
{
    return show->live_seconds > 0 || (show->live_share > 0 && player_baked_clip(show));
}

static void make_pose(player *show, double elapsed, bool went_round)
{
    const character *model = show->document->character;
    const size_t bytes = bone_count(show) * sizeof *show->shown;
    g_autofree fln_transform *before = g_memdup2(show->shown, bytes);
    sample(show, false, show->input);
    if (show->head.playing || is_settling(show) || (show->live_is_astray && show->live_share > 0)) {
        step_live(show, elapsed, went_round);
    }
    if (show->live_share < 1) {
        sample(show, true, show->shown);
    }
    if (show->live_share == 1) {
        memcpy(show->shown, show->live, bytes);
    } else if (show->live_share > 0) {
        blend_pose(show->shown, show->live, bone_count(show),
                   glm_smoothstep(0, 1, show->live_share));
    }
    show->pose_revision += memcmp(before, show->shown, bytes) != 0;
    api_of(show)->rig->matrices(model->rig, show->shown, (float *)show->matrices, NULL);
    api_of(show)->solver->debug_shapes(show->solver, show->input, show->shown, &show->shapes,
                                       &show->shape_count, NULL);
}

bool player_update(player *show, double elapsed, fln_error *error)
{
    if (show->head.time != show->live_time && !show->head.playing && !show->held) {
        /* A scrub must show the bake at once. */
        show->live_is_astray = true;
        show->live_seconds = 0;
        show->live_share = 0;
    }
    const bool followed = follow_document(show, error);
    const bool baked = follow_bakes(show, error);
    const bool went_round = playhead_advance(&show->head, elapsed);
    follow_hand(show, elapsed);
    choose_live_share(show, elapsed);
    if (bone_count(show) > 0) {
        make_pose(show, elapsed, went_round);
    }
    show->live_time = show->head.time;
    return followed && baked;
}

bool player_is_busy(const player *show)
{
    const bool can_move = show->head.duration > 0 || show->shape_count > 0;
    return (show->head.playing && can_move) || is_settling(show) || show->baker.job ||
           show->document_revision != show->document->revision ||
           !baker_is_current(&show->baker, show->document, show->clip);
}

int player_next_failure(const player *show)
{
    const int count = playhead_last_frame(&show->head) + 1;
    const int now = playhead_frame(&show->head);
    int nearest = -1;
    int least = count + 1;
    size_t index = 0;
    json_t *run = NULL;
    json_array_foreach (value_at(player_quality(show), "/failures"), index, run) {
        const int first = (int)json_integer_value(json_object_get(run, "first_frame"));
        const int distance = (first - now + count - 1) % count;
        if (distance < least) {
            least = distance;
            nearest = first;
        }
    }
    return nearest;
}
