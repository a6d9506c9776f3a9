/* Prints hashes of a bake, its particles and a picture, for comparing builds.
 *
 *     digest PLUGIN ISA MODEL RECIPE CLIP */
#include <flounce_loader.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 120 };

static const double moment = 0.6;
static fln_api api;
static fln_error error;

static void require(fln_status status)
{
    if (status != FLN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void print_hash(const char *label, const void *bytes, size_t size)
{
    unsigned long long hash = 0;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3ULL;
    }
    printf("%s %zu %llx\n", label, size, hash);
}

static void print_tracks(const fln_clip *clip)
{
    fln_clip_desc keys = {sizeof keys};
    require(api.clip->describe(clip, &keys, &error));
    for (const fln_track *track = keys.tracks; track < keys.tracks + keys.track_count; track++) {
        print_hash("track", track->values, sizeof(float) * track->key_count * track->width);
    }
}

static void print_particles(const fln_particles_desc *desc)
{
    static float values[1 << 20];
    fln_particles *particles = NULL;
    require(api.particles->create(desc, NULL, &particles, &error));
    require(api.particles->seek(particles, moment, NULL, &error));
    for (uint32_t effect = 0; effect < api.particles->effect_count(particles); effect++) {
        uint32_t width = 0;
        uint32_t count = 0;
        fln_particle_array array = {sizeof array, 0, NULL, values, sizeof values};
        for (uint32_t i = 0; (array.name = api.particles->attribute(i, &width)); i++) {
            require(api.particles->read(particles, effect, &array, 1, &count, &error));
            print_hash(array.name, values, sizeof(float) * width * count);
        }
    }
    api.particles->release(particles);
}

int main(int count, char **words)
{
    if (count != 6) {
        return 2;
    }
    fln_context *context = NULL;
    fln_asset *asset = NULL;
    fln_recipe *recipe = NULL;
    fln_asset_desc contents = {sizeof contents};
    int32_t index = 0;
    require(fln_api_open(words[1], &api, &error));
    require(api.context->create(&(fln_context_desc){sizeof(fln_context_desc), 2, words[2]},
                                &context, &error));
    require(api.asset->load(context, words[3], NULL, NULL, &asset, &error));
    require(api.asset->describe(asset, &contents, &error));
    require(api.recipe->load(context, words[4], &recipe, &error));
    require(api.asset->find_clip(asset, words[5], &index, &error));
    const fln_clip *clip = contents.clips[index];

    fln_baked *baked = NULL;
    require(api.bake->bake(&clip, 1, recipe, NULL, NULL, &baked, &error));
    print_tracks(api.bake->simulated(baked));
    print_particles(&(fln_particles_desc){sizeof(fln_particles_desc), 0, recipe, asset, 0, clip});

    static uint8_t pixels[HEIGHT][WIDTH][4];
    const fln_plane plane = {sizeof plane, 0, "color", pixels, sizeof pixels};
    const fln_image image = {sizeof image, WIDTH, HEIGHT, 0, &plane, 1};
    const fln_preview_desc shown = {sizeof shown, 0, clip, recipe, baked, moment};
    const fln_shot shot = {sizeof shot, 0, moment};
    fln_renderer *renderer = NULL;
    fln_preview *preview = NULL;
    require(api.render->create(context, asset, &renderer, &error));
    require(api.preview->create(renderer, &shown, NULL, &preview, &error));
    require(api.preview->draw(preview, &shot, &image, NULL, &error));
    print_hash("picture", pixels, sizeof pixels);
    return 0;
}
