#include "formats/caches/usd_prototypes.h"

#include <math.h>
#include <stdio.h>

enum { MOST_PROTOTYPES = 64 };

#define IN_SCOPE "            "
#define IN_PRIM IN_SCOPE "    "
#define IN_SHADER IN_PRIM "    "

bool usd_colors_are_prototypes(const effect_settings *settings)
{
    return settings->type != EFFECT_DISSOLVE && settings->gradient.count == 0 &&
           settings->alpha.shape.count == 0 && settings->alpha.value == 1 &&
           settings->emission.shape.count == 0 && settings->born_from.inherit_color == 0 &&
           settings->palette.count > 0 && settings->palette.count <= MOST_PROTOTYPES;
}

static uint32_t prototype_count(const effect_settings *settings)
{
    return usd_colors_are_prototypes(settings) ? settings->palette.count : 1;
}

uint32_t usd_prototype_for(const effect_settings *settings, const float color[4])
{
    uint32_t index = prototype_count(settings) - 1;
    while (index > 0 &&
           memcmp(settings->palette.items[index].rgba, color, 4 * sizeof *color) != 0) {
        index--;
    }
    return index;
}

/* For each of `count` items, `width` floats from every `stride`, times `scale`. */
static void write_tuples(row_writer *writer, const char *declaration, const float *values,
                         size_t count, size_t width, size_t stride, const float *scale)
{
    rows_format(writer, IN_PRIM "%s = [", declaration);
    for (size_t i = 0; i < count * width; i++) {
        const size_t part = i % width;
        rows_format(writer, "%s%g%s",
                    i == 0      ? "("
                    : part == 0 ? ", ("
                                : ", ",
                    values[i / width * stride + part] * (scale ? scale[part] : 1),
                    part + 1 == width ? ")" : "");
    }
    rows_text(writer,
              strstr(declaration, "primvars:") ? "] (interpolation = \"vertex\")\n" : "]\n");
}

/* clang-format off */
static void write_piece(row_writer *writer, const piece_shape *shape)
{
    const fln_mesh *mesh = &shape->mesh;
    float extent[2][3] = {0};
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        extent[0][i % 3] = fminf(extent[0][i % 3], mesh->positions[i]);
        extent[1][i % 3] = fmaxf(extent[1][i % 3], mesh->positions[i]);
    }
    write_tuples(writer, "point3f[] points", mesh->positions, mesh->vertex_count, 3, 3, NULL);
    write_tuples(writer, "float3[] extent", *extent, 2, 3, 3, NULL);
    write_tuples(writer, "normal3f[] primvars:normals", mesh->normals, mesh->vertex_count, 3, 3, NULL);
    if (shape->picture.pixels) {
        write_tuples(writer, "texCoord2f[] primvars:st", mesh->uvs, mesh->vertex_count, 2, 2, NULL);
    }
    rows_text(writer, IN_PRIM "int[] faceVertexCounts = [");
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        rows_text(writer, i ? ", 3" : "3");
    }
    rows_text(writer, "]\n" IN_PRIM "int[] faceVertexIndices = [");
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        rows_format(writer, "%s%u", i ? ", " : "", mesh->indices[i]);
    }
    rows_text(writer, "]\n" IN_PRIM "uniform bool doubleSided = 1\n"
                      IN_PRIM "uniform token subdivisionScheme = \"none\"\n");
}

/* `color` is NULL where it comes from the instance. */
static void write_shape(row_writer *writer, const usd_effect *effect, uint32_t index,
                        const float *color)
{
    const bool is_piece = effect->settings->type == EFFECT_CONFETTI;
    const fln_mesh *mesh = &effect->shape->mesh;
    rows_format(writer,
                IN_SCOPE "def %s \"Shape%u\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n"
                IN_SCOPE "{\n"
                IN_PRIM "rel material:binding = </" USD_ROOT "/%s/Prototypes/Look%u>\n",
                is_piece ? "Mesh" : "Sphere", index, effect->instancer, index);
    if (is_piece) {
        write_piece(writer, effect->shape);
    } else {
        rows_text(writer, IN_PRIM "double radius = 0.5\n"
                          IN_PRIM "float3[] extent = [(-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)]\n");
    }
    if (color && mesh->colors) {
        write_tuples(writer, "color3f[] primvars:displayColor", mesh->colors, mesh->vertex_count, 3,
                     4, color);
    } else if (color) {
        rows_format(writer, IN_PRIM "color3f[] primvars:displayColor = [(%g, %g, %g)]\n", color[0],
                    color[1], color[2]);
    }
    rows_text(writer, IN_SCOPE "}\n");
}

/* A shader that has the primvar's name, and reads it. */
static void write_reader(row_writer *writer, const char *type, const char *primvar)
{
    rows_format(writer, IN_PRIM "def Shader \"%s\"\n" IN_PRIM "{\n"
                        IN_SHADER "uniform token info:id = \"UsdPrimvarReader_%s\"\n"
                        IN_SHADER "string inputs:varname = \"%s\"\n"
                        IN_SHADER "%s outputs:result\n" IN_PRIM "}\n",
                primvar, type, primvar, type);
}

static const char *wrap_name(uint32_t flags, uint32_t clamp, uint32_t mirror)
{
    return flags & mirror ? "mirror" : flags & clamp ? "clamp" : "repeat";
}

/* USD's V runs upward, so the UVs are turned over. */
static void write_picture(row_writer *writer, const usd_effect *effect, const char *look,
                          const float *color)
{
    const uint32_t flags = effect->shape->wrap_flags;
    write_reader(writer, "float2", "st");
    rows_format(writer, IN_PRIM "def Shader \"Flip\"\n" IN_PRIM "{\n"
                        IN_SHADER "uniform token info:id = \"UsdTransform2d\"\n"
                        IN_SHADER "float2 inputs:in.connect = <%s/st.outputs:result>\n"
                        IN_SHADER "float2 inputs:scale = (1, -1)\n"
                        IN_SHADER "float2 inputs:translation = (0, 1)\n"
                        IN_SHADER "float2 outputs:result\n" IN_PRIM "}\n", look);
    rows_text(writer, IN_PRIM "def Shader \"Picture\"\n" IN_PRIM "{\n"
                      IN_SHADER "uniform token info:id = \"UsdUVTexture\"\n"
                      IN_SHADER "asset inputs:file = @@@./");
    for (const char *at = effect->picture; *at; at++) {
        const bool ends_path = strncmp(at, "@@@", 3) == 0;
        rows_format(writer, "%s%.*s", ends_path ? "\\" : "", ends_path ? 3 : 1, at);
        at += ends_path ? 2 : 0;
    }
    rows_format(writer, "@@@\n" IN_SHADER "float2 inputs:st.connect = <%s/Flip.outputs:result>\n"
                        IN_SHADER "float4 inputs:scale = (%g, %g, %g, 1)\n"
                        IN_SHADER "token inputs:wrapS = \"%s\"\n"
                        IN_SHADER "token inputs:wrapT = \"%s\"\n"
                        IN_SHADER "float3 outputs:rgb\n" IN_SHADER "float outputs:a\n" IN_PRIM "}\n",
                look, color ? color[0] : 1, color ? color[1] : 1, color ? color[2] : 1,
                wrap_name(flags, FLN_TEXTURE_CLAMP_U, FLN_TEXTURE_MIRROR_U),
                wrap_name(flags, FLN_TEXTURE_CLAMP_V, FLN_TEXTURE_MIRROR_V));
}

static void write_link(row_writer *writer, const char *input, const char *look, const char *output)
{
    rows_format(writer, IN_SHADER "%s.connect = <%s/%s>\n", input, look, output);
}

static void write_inputs(row_writer *writer, const usd_effect *effect, const char *look,
                         const float *color)
{
    const bool has_picture = effect->shape->picture.pixels;
    const float glow = effect->settings->emission.value;
    if (has_picture || !color || effect->shape->mesh.colors) {
        write_link(writer, "color3f inputs:diffuseColor", look,
                   has_picture ? "Picture.outputs:rgb" : "displayColor.outputs:result");
    } else {
        rows_format(writer, IN_SHADER "color3f inputs:diffuseColor = (%g, %g, %g)\n", color[0],
                    color[1], color[2]);
    }
    if (has_picture) {
        write_link(writer, "float inputs:opacity", look, "Picture.outputs:a");
        rows_format(writer, IN_SHADER "float inputs:opacityThreshold = %g\n", PIECE_ALPHA_CUTOFF);
    } else if (color) {
        rows_format(writer, IN_SHADER "float inputs:opacity = %g\n", color[3]);
    } else {
        write_link(writer, "float inputs:opacity", look, "displayOpacity.outputs:result");
    }
    if (glow > 0 && color) {
        rows_format(writer, IN_SHADER "color3f inputs:emissiveColor = (%g, %g, %g)\n",
                    color[0] * glow, color[1] * glow, color[2] * glow);
    } else if (glow > 0) {
        write_link(writer, "color3f inputs:emissiveColor", look, "emissiveColor.outputs:result");
    }
}

static void write_look(row_writer *writer, const usd_effect *effect, uint32_t index,
                       const float *color)
{
    const effect_settings *settings = effect->settings;
    char look[MAX_ROW_BYTES / 4];
    snprintf(look, sizeof look, "/" USD_ROOT "/%s/Prototypes/Look%u", effect->instancer, index);
    rows_format(writer,
                IN_SCOPE "def Material \"Look%u\"\n" IN_SCOPE "{\n"
                IN_PRIM "token outputs:surface.connect = <%s/Surface.outputs:surface>\n",
                index, look);
    rows_format(writer,
                IN_PRIM "def Shader \"Surface\"\n" IN_PRIM "{\n"
                IN_SHADER "uniform token info:id = \"UsdPreviewSurface\"\n"
                IN_SHADER "float inputs:metallic = %g\n"
                IN_SHADER "float inputs:roughness = %g\n"
                IN_SHADER "token outputs:surface\n",
                settings->metallic, 1 - settings->smoothness);
    write_inputs(writer, effect, look, color);
    rows_text(writer, IN_PRIM "}\n");
    if (effect->shape->picture.pixels) {
        write_picture(writer, effect, look, color);
    } else if (!color || effect->shape->mesh.colors) {
        write_reader(writer, "float3", "displayColor");
    }
    if (!color) {
        write_reader(writer, "float", "displayOpacity");
    }
    if (!color && settings->emission.value > 0) {
        write_reader(writer, "float3", "emissiveColor");
    }
    rows_text(writer, IN_SCOPE "}\n");
}
/* clang-format on */

void usd_write_prototypes(row_writer *writer, const usd_effect *effect)
{
    const effect_settings *settings = effect->settings;
    const uint32_t count = prototype_count(settings);
    rows_text(writer, "        rel prototypes = [\n");
    for (uint32_t i = 0; i < count; i++) {
        rows_format(writer, IN_SCOPE "</" USD_ROOT "/%s/Prototypes/Shape%u>,\n", effect->instancer,
                    i);
    }
    rows_text(writer, "        ]\n        def Scope \"Prototypes\"\n        {\n");
    for (uint32_t i = 0; i < count; i++) {
        const float *color =
            usd_colors_are_prototypes(settings) ? settings->palette.items[i].rgba : NULL;
        write_shape(writer, effect, i, color);
        write_look(writer, effect, i, color);
    }
    rows_text(writer, "        }\n");
}
