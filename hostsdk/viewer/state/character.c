#include "viewer/state/character.h"

#include <string.h>

enum { LONGEST_PATH = 8, FIRST_KATAKANA = 0x30A1, LAST_KATAKANA = 0x30F6, KANA_DISTANCE = 0x60 };

static void describe_rig(character *model)
{
    const fln_api *api = model->host->api;
    fln_asset_desc contents = {.size = sizeof contents};
    api->asset->describe(model->asset, &contents, NULL);
    model->rig = contents.rig;
    model->bones.size = sizeof model->bones;
    api->rig->describe(model->rig, &model->bones, NULL);
    model->search_keys = g_new0(char *, model->bones.bone_count + 1);
    for (uint32_t bone = 0; bone < model->bones.bone_count; bone++) {
        model->search_keys[bone] = search_key(model->bones.names[bone]);
    }
}

static bool load_asset(character *model, session *run)
{
    host_guard_thread(&model->files, 0);
    model->asset = session_load(run, model->path);
    const bool loaded = model->asset && clip_list_gather(run, model->asset, &model->clips);
    host_guard_thread(NULL, 0);
    if (!loaded) {
        return false;
    }
    describe_rig(model);
    character_bounds(model, FLN_NONE, 0, &model->low, &model->high);
    const float size = glms_vec3_max(glms_vec3_sub(model->high, model->low));
    model->size = size > 1e-6F && isfinite(size) ? size : 1;
    return true;
}

character *character_load(const host *plugin, session *run)
{
    const fln_api *api = plugin->api;
    const fln_preview_desc plain = {.size = sizeof plain};
    character *model = g_new(character, 1);
    *model = (character){.host = plugin,
                         .path = g_strdup(arguments_value(run->arguments, NULL, 0)),
                         .low = {{-1, 0, -1}},
                         .high = {{1, 2, 1}},
                         .size = 2};
    file_guard_open(&model->files, api->files);
    if ((model->path && !load_asset(model, run)) ||
        api->render->create(plugin->context, model->asset, &model->renderer, &run->error) !=
            FLN_OK ||
        api->preview->create(model->renderer, &plain, &run->progress, &model->plain_preview,
                             &run->error) != FLN_OK) {
        character_free(model);
        return NULL;
    }
    return model;
}

character *character_none(const host *plugin)
{
    session run = {.arguments = &(arguments){0}};
    character *model = character_load(plugin, &run);
    if (!model) {
        g_error("%s", run.error.message);
    }
    return model;
}

void character_free(character *model)
{
    if (!model) {
        return;
    }
    clip_list_free(&(session){.api = model->host->api}, &model->clips);
    model->host->api->preview->release(model->plain_preview);
    model->host->api->render->release(model->renderer);
    model->host->api->asset->release(model->asset);
    file_guard_close(&model->files);
    g_strfreev(model->search_keys);
    g_free(model->path);
    g_free(model);
}

const fln_clip *character_clip(const character *model, int32_t clip)
{
    return clip == FLN_NONE ? NULL : model->clips.clips[clip];
}

fln_clip_desc character_describe_clip(const character *model, int32_t clip)
{
    fln_clip_desc desc = {.size = sizeof desc};
    if (clip != FLN_NONE) {
        model->host->api->clip->describe(model->clips.clips[clip], &desc, NULL);
    }
    return desc;
}

int32_t character_find_bone(const character *model, const char *name)
{
    int32_t bone = FLN_NONE;
    const bool found =
        name && model->host->api->rig->find_bone(model->rig, name, &bone, NULL) == FLN_OK;
    return found ? bone : FLN_NONE;
}

char *character_bone_reference(const character *model, int32_t bone)
{
    GString *path = g_string_new(NULL);
    int32_t top = bone;
    for (int step = 0; step < LONGEST_PATH && top != FLN_NONE; step++) {
        g_string_prepend(path, model->bones.names[top]);
        if (path->len > 0 && character_find_bone(model, path->str) == bone) {
            return g_string_free(path, false);
        }
        g_string_prepend_c(path, '/');
        top = model->bones.parents[top];
    }
    g_string_printf(path, "#%d", bone);
    return g_string_free(path, false);
}

bool character_is_below(const character *model, int32_t bone, int32_t ancestor)
{
    if (bone == ancestor || ancestor == FLN_NONE) {
        return false;
    }
    while (bone > ancestor) {
        bone = model->bones.parents[bone];
    }
    return bone == ancestor;
}

void character_matrices(const character *model, int32_t clip, double time, mat4s *matrices)
{
    const fln_api *api = model->host->api;
    g_autofree fln_transform *pose =
        g_memdup2(model->bones.rest, model->bones.bone_count * sizeof *pose);
    if (clip != FLN_NONE) {
        api->clip->sample(model->clips.clips[clip], time, pose, NULL);
    }
    api->rig->matrices(model->rig, pose, (float *)matrices, NULL);
}

static void enclose(const float *points, size_t count, size_t stride, vec3s *low, vec3s *high)
{
    for (size_t i = 0; i < count; i++) {
        *low = glms_vec3_minv(*low, vector_of(points + i * stride));
        *high = glms_vec3_maxv(*high, vector_of(points + i * stride));
    }
}

void character_bounds(const character *model, int32_t clip, double time, vec3s *low, vec3s *high)
{
    const fln_asset_api *assets = model->host->api->asset;
    fln_asset_desc contents = {.size = sizeof contents};
    assets->describe(model->asset, &contents, NULL);
    *low = glms_vec3_broadcast(FLT_MAX);
    *high = glms_vec3_broadcast(-FLT_MAX);
    for (uint32_t mesh = 0; mesh < contents.mesh_count; mesh++) {
        const size_t count = contents.meshes[mesh].vertex_count;
        g_autofree float *positions = g_new(float, 3 * count);
        if (assets->deform(model->asset, mesh, character_clip(model, clip), time, positions, NULL,
                           NULL) == FLN_OK) {
            enclose(positions, count, 3, low, high);
        }
    }
    if (low->x > high->x && model->bones.bone_count > 0) {
        g_autofree mat4s *matrices = g_new(mat4s, model->bones.bone_count);
        character_matrices(model, clip, time, matrices);
        enclose((float *)matrices + 12, model->bones.bone_count, 16, low, high);
    }
    if (low->x > high->x) {
        *low = model->low;
        *high = model->high;
    }
}

char *search_key(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    g_autofree char *folded = g_utf8_casefold(normal, -1);
    GString *key = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool katakana = letter >= FIRST_KATAKANA && letter <= LAST_KATAKANA;
        g_string_append_unichar(key, katakana ? letter - KANA_DISTANCE : letter);
    }
    return g_string_free(key, false);
}

void character_guard_output(const character *model, const char *path, file_guard *guard)
{
    file_guard_open(guard, model->host->api->files);
    guard->context = model->host->context;
    file_guard_merge(guard, &model->files);
    if (path) {
        file_guard_allow(guard, path);
    }
}
