#include "formats/caches/usd_prototypes.h"

#include <stdio.h>

enum { MOST_PROTOTYPES = 64 };

#define IN_SCOPE "            "
#define IN_PRIM IN_SCOPE "    "
#define IN_SHADER IN_PRIM "    "

bool usd_colors_are_prototypes(const effect_settings *settings)
{
    return settings->type != EFFECT_DISSOLVE && settings->gradient.count == 0 &&
           settings->alpha.shape.count == 0 && settings->alpha.value == 1 &&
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

/* clang-format off */
static void write_quad(row_writer *writer, double half_width)
{
    rows_format(writer,
                IN_PRIM "point3f[] points = [(%g, 0, -0.5), (%g, 0, 0.5), (%g, 0, 0.5), "
                        "(%g, 0, -0.5)]\n"
                IN_PRIM "float3[] extent = [(%g, 0, -0.5), (%g, 0, 0.5)]\n",
                -half_width, -half_width, half_width, half_width, -half_width, half_width);
    rows_text(writer, IN_PRIM "int[] faceVertexCounts = [4]\n"
                      IN_PRIM "int[] faceVertexIndices = [0, 1, 2, 3]\n"
                      IN_PRIM "uniform bool doubleSided = 1\n"
                      IN_PRIM "uniform token subdivisionScheme = \"none\"\n");
}

/* `color` is NULL where it comes from the instance. */
static void write_shape(row_writer *writer, const char *instancer, const effect_settings *settings,
                        uint32_t index, const float *color)
{
    const bool is_paper = settings->type == EFFECT_CONFETTI;
    rows_format(writer,
                IN_SCOPE "def %s \"Shape%u\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n"
                IN_SCOPE "{\n"
                IN_PRIM "rel material:binding = </" USD_ROOT "/%s/Prototypes/Look%u>\n",
                is_paper ? "Mesh" : "Sphere", index, instancer, index);
    if (is_paper) {
        write_quad(writer, settings->aspect / 2);
    } else {
        rows_text(writer, IN_PRIM "double radius = 0.5\n"
                          IN_PRIM "float3[] extent = [(-0.5, -0.5, -0.5), (0.5, 0.5, 0.5)]\n");
    }
    if (color) {
        rows_format(writer, IN_PRIM "color3f[] primvars:displayColor = [(%g, %g, %g)]\n", color[0],
                    color[1], color[2]);
    }
    rows_text(writer, IN_SCOPE "}\n");
}

static void write_color_input(row_writer *writer, const char *input, const char *look,
                              const float *color, float strength)
{
    if (color) {
        rows_format(writer, IN_SHADER "color3f inputs:%s = (%g, %g, %g)\n", input,
                    color[0] * strength, color[1] * strength, color[2] * strength);
    } else {
        rows_format(writer, IN_SHADER "color3f inputs:%s.connect = <%s/Color.outputs:result>\n",
                    input, look);
    }
}

static void write_look(row_writer *writer, const char *instancer, const effect_settings *settings,
                       uint32_t index, const float *color)
{
    char look[MAX_ROW_BYTES / 4];
    snprintf(look, sizeof look, "/" USD_ROOT "/%s/Prototypes/Look%u", instancer, index);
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
    write_color_input(writer, "diffuseColor", look, color, 1);
    if (settings->emission.value > 0) {
        write_color_input(writer, "emissiveColor", look, color, settings->emission.value);
    }
    rows_text(writer, IN_PRIM "}\n");
    if (!color) {
        rows_text(writer, IN_PRIM "def Shader \"Color\"\n" IN_PRIM "{\n"
                          IN_SHADER "uniform token info:id = \"UsdPrimvarReader_float3\"\n"
                          IN_SHADER "string inputs:varname = \"displayColor\"\n"
                          IN_SHADER "float3 outputs:result\n" IN_PRIM "}\n");
    }
    rows_text(writer, IN_SCOPE "}\n");
}
/* clang-format on */

void usd_write_prototypes(row_writer *writer, const char *instancer,
                          const effect_settings *settings)
{
    const uint32_t count = prototype_count(settings);
    rows_text(writer, "        rel prototypes = [\n");
    for (uint32_t i = 0; i < count; i++) {
        rows_format(writer, IN_SCOPE "</" USD_ROOT "/%s/Prototypes/Shape%u>,\n", instancer, i);
    }
    rows_text(writer, "        ]\n        def Scope \"Prototypes\"\n        {\n");
    for (uint32_t i = 0; i < count; i++) {
        const float *color =
            usd_colors_are_prototypes(settings) ? settings->palette.items[i].rgba : NULL;
        write_shape(writer, instancer, settings, i, color);
        write_look(writer, instancer, settings, i, color);
    }
    rows_text(writer, "        }\n");
}
