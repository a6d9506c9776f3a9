#include "render/scenes.h"

#include "base/object.h"

#include <stdlib.h>

enum { MOST_KEPT = 1024, PLANE_COUNT = 8 };

static struct {
    void *item;
    void (*release)(void *item);
} kept[MOST_KEPT];
static int kept_count;

__attribute__((destructor)) static void release_kept(void)
{
    while (kept_count > 0) {
        kept_count--;
        kept[kept_count].release(kept[kept_count].item);
    }
}

static void *keep(void *item, void (*release)(void *item))
{
    ck_assert(item && kept_count < MOST_KEPT);
    kept[kept_count].item = item;
    kept[kept_count++].release = release;
    return item;
}

static void release_object(void *item)
{
    object_release(item);
}

picture new_picture(uint32_t width, uint32_t height)
{
    static const char *const names[] = {"color",  "radiance", "albedo", "specular",
                                        "normal", "emission", "depth",  "id"};
    static const size_t sizes[] = {4, 12, 16, 16, 12, 12, 4, 4};
    const size_t count = (size_t)width * height;
    char *bytes = keep(calloc(count, 80), free);
    fln_plane *planes = keep(calloc(PLANE_COUNT, sizeof *planes), free);
    size_t used = 0;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        planes[plane] =
            (fln_plane){sizeof *planes, 0, names[plane], bytes + used, count * sizes[plane]};
        used += count * sizes[plane];
    }
    return (picture){width,
                     height,
                     planes[0].pixels,
                     planes[1].pixels,
                     planes[2].pixels,
                     planes[3].pixels,
                     planes[4].pixels,
                     planes[5].pixels,
                     planes[6].pixels,
                     planes[7].pixels,
                     bytes,
                     used,
                     planes,
                     {sizeof(fln_image), width, height, 0, planes, PLANE_COUNT}};
}

uint32_t count_id(const picture *shot, uint32_t id)
{
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < shot->width * shot->height; pixel++) {
        count += shot->id[pixel] == id;
    }
    return count;
}

bool pictures_match(const picture *first, const picture *second)
{
    return memcmp(first->bytes, second->bytes, first->byte_count) == 0;
}

fln_camera camera_facing_origin(float distance, float fov)
{
    return (fln_camera){sizeof(fln_camera), {0, 0, distance}, .fov = fov};
}

void pixel_ray(const fln_camera *camera, const picture *shot, uint32_t pixel, double ray[3])
{
    double ahead[3];
    for (int axis = 0; axis < 3; axis++) {
        ahead[axis] = (double)camera->target[axis] - camera->position[axis];
    }
    const double level = hypot(ahead[0], ahead[2]);
    const double length = hypot(level, ahead[1]);
    const double right[] = {-ahead[2] / level, 0, ahead[0] / level};
    const double up[] = {-ahead[0] * ahead[1] / (level * length), level / length,
                         -ahead[2] * ahead[1] / (level * length)};
    const double per_pixel = 2 * tan(camera->fov * M_PI / 360) / shot->height;
    const uint32_t row = pixel / shot->width;
    const double x = (pixel % shot->width + 0.5 - shot->width / 2.0) * per_pixel;
    const double y = (shot->height / 2.0 - row - 0.5) * per_pixel;
    for (int axis = 0; axis < 3; axis++) {
        ray[axis] = ahead[axis] / length + x * right[axis] + y * up[axis];
    }
}

double ray_meets_sphere(const float origin[3], const double ray[3], const float center[3],
                        double radius)
{
    double a = 0;
    double b = 0;
    double c = -radius * radius;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = (double)origin[axis] - center[axis];
        a += ray[axis] * ray[axis];
        b += ray[axis] * offset;
        c += offset * offset;
    }
    return b * b >= a * c ? (-b - sqrt(b * b - a * c)) / a : INFINITY;
}

fln_mesh square_mesh(void)
{
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    return (fln_mesh){sizeof(fln_mesh),       .vertex_count = 4, .triangle_count = 2,
                      .positions = positions, .uvs = uvs,        .indices = indices};
}

fln_material plain_material(void)
{
    return (fln_material){sizeof(fln_material), .color = {1, 1, 1, 1}, .roughness = 1,
                          .texture = FLN_NONE, .emission_texture = FLN_NONE};
}

fln_asset *new_asset(fln_asset_desc desc, const fln_transform *bone)
{
    static const fln_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const fln_rig_desc bones = {
        sizeof bones,           1, "stage", (const char *[]){"Root"}, (int32_t[]){FLN_NONE},
        bone ? bone : &identity};
    fln_rig *rig = NULL;
    ASSERT_OK(api.rig->create(test_context, &bones, &rig, &test_error));
    const fln_material plain = plain_material();
    desc.size = sizeof desc;
    desc.rig = keep(rig, release_object);
    desc.materials = desc.materials ? desc.materials : &plain;
    desc.material_count = desc.material_count ? desc.material_count : 1;
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->create(&desc, &asset, &test_error));
    return keep(asset, release_object);
}

fln_asset *mesh_asset(const fln_mesh *mesh, const fln_material *material,
                      const fln_texture *texture)
{
    return new_asset((fln_asset_desc){.mesh_count = 1,
                                      .meshes = mesh,
                                      .materials = material,
                                      .texture_count = texture != NULL,
                                      .textures = texture},
                     NULL);
}

fln_asset *load_dancer(fln_context *context)
{
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->load(context, source_path("fixtures/dancer.glb"), NULL, NULL, &asset,
                              &test_error));
    return keep(asset, release_object);
}

const fln_clip *clip_named(const fln_asset *asset, const char *name)
{
    int32_t index = 0;
    fln_asset_desc contents = {.size = sizeof contents};
    ASSERT_OK(api.asset->find_clip(asset, name, &index, &test_error));
    ASSERT_OK(api.asset->describe(asset, &contents, &test_error));
    return contents.clips[index];
}

fln_renderer *new_renderer(fln_context *context, const fln_asset *asset)
{
    fln_renderer *renderer = NULL;
    ASSERT_OK(api.render->create(context, asset, &renderer, &test_error));
    return keep(renderer, release_object);
}

const fln_recipe *new_recipe(const char *json)
{
    return json ? keep(test_recipe(json), release_object) : NULL;
}

void draw_scene(const fln_asset *asset, fln_scene scene, const char *recipe, const picture *shot)
{
    fln_renderer *renderer = NULL;
    ASSERT_OK(api.render->create(test_context, asset, &renderer, &test_error));
    scene.size = sizeof scene;
    scene.recipe = new_recipe(recipe);
    scene.instances_count += scene.instances && scene.instances_count == 0;
    ASSERT_OK(api.render->draw(renderer, &scene, &shot->image, NULL, &test_error));
    api.render->release(renderer);
}
