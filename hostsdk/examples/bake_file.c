/* A whole host: bakes every clip of a model and prints the quality report.
 *
 *     bake_file MODEL RECIPE OUTPUT */
#include <flounce_loader.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct host {
    fln_api api;
    fln_error error;
    fln_context *context;
    fln_asset *asset;
    fln_recipe *recipe;
} host;

static void print_log(void *user, int32_t level, const char *message)
{
    (void)user;
    fprintf(stderr, "%s%s\n", level == FLN_LOG_WARNING ? "warning: " : "", message);
}

static bool load(host *self, const char *model, const char *recipe)
{
    const fln_api *api = &self->api;
    const fln_context_desc services = {.size = sizeof services, .log = print_log};
    return api->context->create(&services, &self->context, &self->error) == FLN_OK &&
           api->asset->load(self->context, model, NULL, NULL, &self->asset, &self->error) ==
               FLN_OK &&
           api->recipe->load(self->context, recipe, &self->recipe, &self->error) == FLN_OK;
}

static bool save(host *self, const fln_baked *const *baked, uint32_t count, const char *output)
{
    const fln_api *api = &self->api;
    fln_blob *report = NULL;
    const bool saved =
        api->bake->report(baked, count, &report, &self->error) == FLN_OK &&
        api->bake->write(self->asset, baked, count, output, NULL, &self->error) == FLN_OK;
    if (saved) {
        fputs(api->context->blob_data(report), stdout);
    }
    api->context->blob_release(report);
    return saved;
}

static bool bake(host *self, const char *output)
{
    const fln_api *api = &self->api;
    fln_asset_desc contents = {.size = sizeof contents};
    if (api->asset->describe(self->asset, &contents, &self->error) != FLN_OK) {
        return false;
    }
    const uint32_t count = contents.clip_count;
    fln_baked **baked = calloc(count, sizeof(fln_baked *));
    const fln_bake_desc options = {
        .size = sizeof options, .flags = FLN_BAKE_REPORT, .asset = self->asset};
    const bool done = api->bake->bake(contents.clips, count, self->recipe, &options, NULL, baked,
                                      &self->error) == FLN_OK &&
                      save(self, (const fln_baked *const *)baked, count, output);
    for (uint32_t index = 0; baked && index < count; index++) {
        api->bake->release(baked[index]);
    }
    free(baked);
    return done;
}

int main(int count, char **words)
{
    if (count != 4) {
        fputs("Usage: bake_file MODEL RECIPE OUTPUT\n", stderr);
        return 2;
    }
    host self = {0};
    bool done = fln_api_open(NULL, &self.api, &self.error) == FLN_OK;
    if (done) {
        done = load(&self, words[1], words[2]) && bake(&self, words[3]);
        self.api.recipe->release(self.recipe);
        self.api.asset->release(self.asset);
        self.api.context->release(self.context);
        fln_api_close(&self.api);
    }
    if (!done) {
        fprintf(stderr, "bake_file: %s\n", self.error.message);
    }
    return done ? 0 : 1;
}
