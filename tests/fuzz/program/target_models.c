/* Character files, and the blob that the importer makes of them. The writers and the VRM readers
 * parse the file again, inside the host's process. */
#include "fuzz.h"

#include "importer/load.h"

#include <string.h>

static void bake_second_bone(const fln_asset *asset, const char *path)
{
    static const char text[] = "{\"chains\": [{\"root\": \"#1\", \"tip_length\": 0.1}],"
                               " \"bake\": {\"loop\": \"off\"}}";
    static fln_recipe *recipe;
    EXPECT(recipe ||
           accepted(api.recipe->parse(fuzz_context, text, strlen(text), NULL, &recipe, NULL)));
    bake_first_clip(asset, recipe, path);
}

/* A PMX model gets a sound motion, and a VMD motion a sound model. */
static void play_mmd(const fln_asset *asset)
{
    static const fln_asset *model;
    static const fln_asset *motion;
    model = model ? model : import_file("model.pmx");
    motion = motion ? motion : import_file("motion.vmd");
    const bool is_motion = asset->source->format == SOURCE_VMD;
    fln_clip *clip = NULL;
    if (!is_motion || (asset->clip_count > 0 && asset->clips[0]->duration < 1)) {
        accepted(api.setup->retarget(is_motion ? asset : motion, 0, is_motion ? model : asset, NULL,
                                     impatient(40), &clip, NULL, &fuzz_error));
    }
    api.clip->release(clip);
}

void fuzz_model(const char *bytes, size_t size)
{
    fln_asset *asset = import_here(bytes, size);
    if (asset) {
        use_asset(asset);
        bake_second_bone(asset, asset->source->format == SOURCE_FBX ? "baked.fbx" : "baked.glb");
    }
    if (asset && (asset->source->format == SOURCE_PMX || asset->source->format == SOURCE_VMD)) {
        play_mmd(asset);
    }
    api.asset->release(asset);
}

void fuzz_blob(const char *bytes, size_t size)
{
    source_file *source = source_of(fuzz_context, "", 0);
    source->format = SOURCE_DAE;
    fln_asset *asset = asset_from_blob(source, bytes, size, &fuzz_error);
    if (accepted(fuzz_error.code)) {
        use_asset(asset);
        bake_second_bone(asset, "baked.glb");
    }
    api.asset->release(asset);
    object_release(source);
}

void fuzz_vrm(const char *bytes, size_t size)
{
    fln_asset *asset = import_here(bytes, size);
    if (!asset) {
        return;
    }
    fln_recipe *recipe = NULL;
    fln_blob *explanation = NULL;
    if (accepted(api.setup->make_recipe(asset, NULL, impatient(40), &recipe, &explanation,
                                        &fuzz_error))) {
        bake_first_clip(asset, recipe, NULL);
    }
    const fln_retarget_desc as_humanoid = {sizeof as_humanoid, FLN_RETARGET_HUMANOID};
    fln_clip *clip = NULL;
    if (asset->clip_count > 0 && asset->clips[0]->duration < 1) {
        accepted(api.setup->retarget(asset, 0, asset, &as_humanoid, impatient(40), &clip, NULL,
                                     &fuzz_error));
    }
    api.clip->release(clip);
    api.context->blob_release(explanation);
    api.recipe->release(recipe);
    api.asset->release(asset);
}
