// Usage: bake_cpp MODEL RECIPE OUTPUT
#include <flounce_loader.h>

#include <cstdlib>
#include <iostream>
#include <vector>

int main(int count, char **words)
{
    fln_error error = {};
    const auto require = [&error](fln_status status) {
        if (status != FLN_OK) {
            std::cerr << error.message << '\n';
            std::exit(1);
        }
    };
    if (count != 4) {
        return 2;
    }
    fln_api api = {};
    fln_context *context = nullptr;
    fln_asset *asset = nullptr;
    fln_recipe *recipe = nullptr;
    fln_asset_desc contents = {sizeof contents};
    require(fln_api_open(nullptr, &api, &error));
    require(api.context->create(nullptr, &context, &error));
    require(api.asset->load(context, words[1], nullptr, nullptr, &asset, &error));
    require(api.asset->describe(asset, &contents, &error));
    require(api.recipe->load(context, words[2], &recipe, &error));

    std::vector<fln_baked *> baked(contents.clip_count);
    const fln_bake_desc options = {sizeof options, 0, asset};
    require(api.bake->bake(contents.clips, contents.clip_count, recipe, &options, nullptr,
                           baked.data(), &error));
    require(api.bake->write(asset, baked.data(), contents.clip_count, words[3], nullptr, &error));
}
