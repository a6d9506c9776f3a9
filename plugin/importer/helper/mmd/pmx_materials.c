/* A PMX file's materials as ours, with their textures; declared in pmx_parts.h.
 *
 * MMD blends every material, in the file's order. Other renderers sort blended surfaces badly, so
 * a material is blended here only if its alpha needs that, and is otherwise cut out or opaque. */
#include "importer/helper/mmd/pmx_parts.h"

#include "base/files.h"
#include "base/srgb.h"
#include "formats/common/source_files.h"
#include "formats/images/image.h"
#include "importer/helper/named_files.h"
#include "importer/helper/texture_file.h"
#include "model/transform.h"

/* MMD shows the ambient colour plus the diffuse one under its default light. */
static const float DEFAULT_LIGHT = 0.6F;
static const float CUTOFF = 0.5F;
/* Authors use an alpha just under 1 to set switches in MMD, and not for transparency. */
static const float LEAST_SOLID_ALPHA = 0.975F;

enum { MOST_CLEAR_TEXEL = 8, LEAST_SOLID_TEXEL = 240, LEAST_SAMPLES = 4096 };

static int32_t add_texture(import_job *job, const char *reference)
{
    char *contents = NULL;
    gltf_bytes file = {0};
    fln_error fault = {0};
    if (!source_read_outside(job->source, &job->memory, reference, &contents, &file.size, &fault)) {
        job_warn(job, "a texture is left out: %s", fault.message);
        return FLN_NONE;
    }
    file.data = contents;
    if (!texture_file_convert(job, &file)) {
        job_warn(job, "texture \"%s\" is left out; save it as PNG, JPEG, TGA or BMP", reference);
        return FLN_NONE;
    }
    const char *path = path_with_slashes(&job->memory, reference);
    job->scene.textures[job->scene.texture_count] =
        (fln_texture){.name = path ? path_name(path) : NULL,
                      .bytes = (const uint8_t *)file.data,
                      .byte_count = file.size};
    return (int32_t)job->scene.texture_count++;
}

static bool has_clear_texels(const image *picture)
{
    for (size_t texel = 0; texel < (size_t)picture->width * picture->height; texel++) {
        if (picture->pixels[4 * texel + 3] < LEAST_SOLID_TEXEL) {
            return true;
        }
    }
    return false;
}

static size_t texel_at(float coordinate, uint32_t side)
{
    const float place = (coordinate - floorf(coordinate)) * (float)side;
    return place < (float)side ? (size_t)place : side - 1;
}

/* Whether much of what shows of the material is partly clear, as a blush is. Hair is not: only the
 * edges of its strands are. Each triangle is sampled by an R2 sequence. */
static bool is_translucent(const pmx_model *model, const pmx_material *material,
                           const image *picture)
{
    const size_t triangles = material->corner_count / 3;
    size_t solid = 0;
    size_t partial = 0;
    for (size_t sample = 0; triangles > 0 && sample < triangles + LEAST_SAMPLES; sample++) {
        const uint32_t *corners = model->corners + material->first_corner + sample % triangles * 3;
        const float along = sqrtf((float)fmod((double)sample * 0.7548776662, 1));
        const float across = (float)fmod((double)sample * 0.5698402910, 1);
        float uv[2];
        for (int axis = 0; axis < 2; axis++) {
            const float edge = glm_lerp(model->vertices[corners[1]].uv[axis],
                                        model->vertices[corners[2]].uv[axis], across);
            uv[axis] = glm_lerp(model->vertices[corners[0]].uv[axis], edge, along);
        }
        const size_t texel =
            texel_at(uv[1], picture->height) * picture->width + texel_at(uv[0], picture->width);
        const uint8_t alpha = picture->pixels[4 * texel + 3];
        solid += alpha >= LEAST_SOLID_TEXEL;
        partial += alpha > MOST_CLEAR_TEXEL && alpha < LEAST_SOLID_TEXEL;
    }
    return 3 * partial > solid;
}

static fln_material convert_material(const pmx_material *given)
{
    fln_material material = {.name = given->english_name[0] ? given->english_name : given->name,
                             .flags = given->is_two_sided ? FLN_MATERIAL_TWO_SIDED : 0,
                             .color = {[3] = glm_clamp_zo(given->diffuse[3])},
                             .roughness = 0.7F,
                             .texture = FLN_NONE,
                             .emission_texture = FLN_NONE};
    for (int i = 0; i < 3; i++) {
        material.color[i] =
            linear_from_srgb(glm_clamp_zo(given->ambient[i] + DEFAULT_LIGHT * given->diffuse[i]));
    }
    if (material.color[3] == 0) {
        material.alpha_cutoff = CUTOFF;
    } else if (material.color[3] < LEAST_SOLID_ALPHA) {
        material.flags |= FLN_MATERIAL_BLEND;
    } else {
        material.color[3] = 1;
    }
    return material;
}

/* Gives the texture of material `first` to it and to the later ones that share it. */
static void apply_texture(const pmx_import *import, uint32_t first)
{
    const pmx_model *model = &import->model;
    imported_scene *scene = &import->job->scene;
    const int32_t index = model->materials[first].texture;
    const int32_t texture = add_texture(import->job, model->textures[index]);
    if (texture == FLN_NONE) {
        return;
    }
    SCRATCH_ARENA(scratch, import->job->context);
    image picture;
    const fln_texture *file = &scene->textures[texture];
    const bool has_alpha =
        image_decode(&scratch, file->bytes, file->byte_count, &picture, &(fln_error){0}) &&
        has_clear_texels(&picture);
    for (uint32_t user = first; user < model->material_count; user++) {
        fln_material *material = &scene->materials[user];
        if (model->materials[user].texture != index) {
            continue;
        }
        material->texture = texture;
        if (has_alpha && material->color[3] == 1) {
            const bool blends = is_translucent(model, &model->materials[user], &picture);
            material->flags |= blends ? FLN_MATERIAL_BLEND : 0;
            material->alpha_cutoff = blends ? 0 : CUTOFF;
        }
    }
}

void pmx_import_materials(const pmx_import *import)
{
    const pmx_model *model = &import->model;
    imported_scene *scene = &import->job->scene;
    bool *applied = JOB_NEW(import->job, bool, model->texture_count);
    scene->textures = JOB_NEW(import->job, fln_texture, model->texture_count);
    scene->materials = JOB_NEW(import->job, fln_material, model->material_count);
    scene->material_count = model->material_count;
    for (uint32_t index = 0; index < model->material_count; index++) {
        scene->materials[index] = convert_material(&model->materials[index]);
    }
    for (uint32_t index = 0; index < model->material_count; index++) {
        const uint32_t texture = (uint32_t)model->materials[index].texture;
        if (texture < model->texture_count && !applied[texture]) {
            applied[texture] = true;
            apply_texture(import, index);
        }
    }
    /* Sphere maps and toon ramps are not drawn, but they are the model's too. */
    for (uint32_t texture = 0; texture < model->texture_count; texture++) {
        if (!applied[texture]) {
            name_file(import->job, model->textures[texture]);
        }
    }
}
