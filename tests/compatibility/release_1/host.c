/* A host as written against release 1. It prints "label x y z" lines that describe the motion.
 *
 *     host PLUGIN MODEL RECIPE STATE
 *
 * The live run goes on from the file STATE, which is written first if it is missing. */
#include <flounce/flounce.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BONES = 128, MAX_STATE = 1 << 20, MAX_PARTICLES = 1000, SHOWN_PARTICLES = 4 };

static const fln_asset_api *assets;
static const fln_bake_api *bakes;
static const fln_clip_api *clips;
static const fln_context_api *contexts;
static const fln_particles_api *effects;
static const fln_preview_api *previews;
static const fln_recipe_api *recipes;
static const fln_render_api *renderers;
static const fln_rig_api *rigs;
static const fln_setup_api *setups;
static const fln_solver_api *solvers;

static fln_error error;
static fln_context *context;
static fln_asset *asset;
static fln_asset_desc contents = {sizeof contents};
static fln_recipe *recipe;

static void require(fln_status status)
{
    if (status != FLN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void find_tables(const char *path)
{
    const fln_entry_point find = (fln_entry_point)dlsym(dlopen(path, RTLD_NOW), FLN_ENTRY_POINT);
    assets = find(FLN_ASSET_ID);
    bakes = find(FLN_BAKE_ID);
    clips = find(FLN_CLIP_ID);
    contexts = find(FLN_CONTEXT_ID);
    effects = find(FLN_PARTICLES_ID);
    previews = find(FLN_PREVIEW_ID);
    recipes = find(FLN_RECIPE_ID);
    renderers = find(FLN_RENDER_ID);
    rigs = find(FLN_RIG_ID);
    setups = find(FLN_SETUP_ID);
    solvers = find(FLN_SOLVER_ID);
}

static const fln_clip *clip_named(const char *name)
{
    int32_t index = 0;
    require(assets->find_clip(asset, name, &index, &error));
    return contents.clips[index];
}

static void print_tips(const char *label, const fln_transform *pose)
{
    static const char *const tips[] = {"Hair_L_6",   "Hair_R_6",   "Skirt_00_4", "Skirt_01_4",
                                       "Skirt_02_4", "Skirt_06_4", "Tail_6"};
    float matrices[MAX_BONES][16];
    require(rigs->matrices(contents.rig, pose, matrices[0], &error));
    for (size_t i = 0; i < sizeof tips / sizeof *tips; i++) {
        int32_t bone = 0;
        require(rigs->find_bone(contents.rig, tips[i], &bone, &error));
        const float *place = &matrices[bone][12];
        printf("%s/%s %.5f %.5f %.5f\n", label, tips[i], place[0], place[1], place[2]);
    }
}

static void print_bake(const char *name, double time)
{
    const fln_clip *clip = clip_named(name);
    fln_baked *baked = NULL;
    fln_transform pose[MAX_BONES];
    const fln_bake_desc desc = {sizeof desc, FLN_BAKE_REPORT, asset};
    require(bakes->bake(&clip, 1, recipe, &desc, NULL, &baked, &error));
    require(clips->sample(bakes->clip(baked), time, pose, &error));
    print_tips(name, pose);
    bakes->release(baked);
}

static void step_live(fln_solver *solver, int first, int last, fln_transform *pose)
{
    const fln_collider ball = {sizeof ball,      FLN_SHAPE_SPHERE, 0,
                               {0, 0.4F, -0.3F}, {0, 0, 0, 1},     0.1F};
    for (int number = first; number < last; number++) {
        const fln_transform walker = {{0.01F * (float)number, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        const fln_frame frame = {sizeof frame, FLN_SPACE_LOCAL, 0.02, &walker, &ball, 1, {1}, 1};
        require(clips->sample(clip_named("Idle"), 0.02 * number, pose, &error));
        require(solvers->step(solver, &frame, pose, &error));
    }
}

static void print_live(const char *state_path)
{
    static char state[MAX_STATE];
    fln_solver *solver = NULL;
    fln_transform pose[MAX_BONES];
    require(solvers->create(contents.rig, recipe, &solver, &error));
    step_live(solver, 0, 15, pose);
    print_tips("live", pose);

    FILE *file = fopen(state_path, "rb");
    if (file) {
        solvers->reset(solver);
        require(solvers->load_state(solver, state, fread(state, 1, sizeof state, file), &error));
        fclose(file);
    } else {
        fln_blob *saved = NULL;
        require(solvers->save_state(solver, &saved, &error));
        require(contexts->write_file(context, state_path, contexts->blob_data(saved),
                                     contexts->blob_size(saved), &error));
        contexts->blob_release(saved);
    }
    step_live(solver, 15, 20, pose);
    print_tips("resumed", pose);
    solvers->release(solver);
}

static void print_particles(void)
{
    static float positions[MAX_PARTICLES][3];
    const fln_particle_array array = {sizeof array, 0, "position", positions, sizeof positions};
    const fln_particles_desc desc = {sizeof desc, 0, recipe, asset, NULL, clip_named("Idle")};
    fln_particles *particles = NULL;
    require(effects->create(&desc, NULL, &particles, &error));
    require(effects->seek(particles, 0.75, NULL, &error));
    for (uint32_t effect = 0; effect < effects->effect_count(particles); effect++) {
        uint32_t count = 0;
        require(effects->read(particles, effect, &array, 1, &count, &error));
        printf("effect%u/count %u 0 0\n", effect, count);
        for (uint32_t i = 0; i < SHOWN_PARTICLES && i < count; i++) {
            const float *place = positions[i * (count / SHOWN_PARTICLES)];
            printf("effect%u/%u %.5f %.5f %.5f\n", effect, i, place[0], place[1], place[2]);
        }
    }
    effects->release(particles);
}

static void print_depth(void)
{
    float depth[3] = {0};
    const fln_plane plane = {sizeof plane, 0, "depth", depth, sizeof depth};
    const fln_image image = {sizeof image, 1, 3, 1, &plane, 1};
    const fln_camera camera = {sizeof camera, {0, 1, 2}, {0, 1, 0}, {0}, 10};
    const fln_shot shot = {sizeof shot, FLN_SHOT_INPUT, 0, &camera};
    const fln_preview_desc desc = {sizeof desc};
    fln_renderer *renderer = NULL;
    fln_preview *preview = NULL;
    require(renderers->create(context, asset, &renderer, &error));
    require(previews->create(renderer, &desc, NULL, &preview, &error));
    require(previews->draw(preview, &shot, &image, NULL, &error));
    printf("depth %.5f %.5f %.5f\n", depth[0], depth[1], depth[2]);
    previews->release(preview);
    renderers->release(renderer);
}

/* What set-up finds may improve, so it only has to work. */
static void set_up(void)
{
    fln_recipe *found = NULL;
    fln_blob *root = NULL;
    require(setups->make_recipe(asset, &(fln_setup_desc){sizeof(fln_setup_desc)}, NULL, &found,
                                NULL, &error));
    require(recipes->get(found, "/chains/0/root", &root, &error));
    contexts->blob_release(root);
    recipes->release(found);
}

int main(int count, char **words)
{
    if (count != 5) {
        return 2;
    }
    find_tables(words[1]);
    require(contexts->create(&(fln_context_desc){sizeof(fln_context_desc), 1}, &context, &error));
    require(assets->load(context, words[2], &(fln_load_desc){sizeof(fln_load_desc)}, NULL, &asset,
                         &error));
    require(assets->describe(asset, &contents, &error));
    require(recipes->load(context, words[3], &recipe, &error));
    print_bake("Run", 0.4);
    print_bake("Jump", 0.8);
    print_live(words[4]);
    print_particles();
    print_depth();
    set_up();
    recipes->release(recipe);
    assets->release(asset);
    contexts->release(context);
    return 0;
}
