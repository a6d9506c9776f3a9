/* bench_llvmpipe spheres|knot COUNT PICTURE
 * Draws bench_render's scenes at 1280x720 with Mesa's llvmpipe. The data is uploaded and the
 * shaders are compiled before the clock starts. */
#include "bench.h"
#include "render_scenes.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The shadow map is as fine as the renderer's. */
enum { WIDTH = 1280, HEIGHT = 720, SHADOW_SIDE = 356, RUNS = 4 };

typedef struct drawing {
    GLuint framebuffer;
    GLuint programs[3];
    GLsizei count;
} drawing;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "bench_llvmpipe: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static char *read_shader(const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, SOURCE_FOLDER "/tests/bench/llvmpipe/%s.glsl", name);
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t size = 0;
    require(file && getdelim(&text, &size, '\0', file) > 0, path);
    fclose(file);
    return text;
}

static GLuint make_program(const char *name, const char *defines)
{
    char *common = read_shader("common");
    char *body = read_shader(name);
    const GLuint program = glCreateProgram();
    char log[2048] = "";
    for (int is_vertex = 0; is_vertex < 2; is_vertex++) {
        const GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 4,
                       (const char *[]){common, is_vertex ? "#define VERTEX\n" : "", defines, body},
                       NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        require(!strstr(log, "error"), log);
        glAttachShader(program, shader);
    }
    free(common);
    free(body);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "second_map"), 1);
    return program;
}

static void upload(GLenum target, const void *values, size_t count)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)(count * sizeof(float)), values, GL_STATIC_DRAW);
}

static void add_attribute(GLuint location, const float *values, GLint width, size_t count)
{
    upload(GL_ARRAY_BUFFER, values, count * (size_t)width);
    glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(location);
}

static GLuint make_texture(GLenum unit, GLenum format, GLsizei levels, GLsizei width,
                           GLsizei height)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    return texture;
}

static void attach(GLenum place, GLuint texture)
{
    glFramebufferTexture(GL_FRAMEBUFFER, place, texture, 0);
}

static void prepare_spheres(drawing *work, uint32_t count)
{
    const fln_instances spheres = scene_spheres(count);
    add_attribute(0, spheres.positions, 3, count);
    add_attribute(1, spheres.sizes, 1, count);
    add_attribute(2, spheres.colors, 3, count);
    attach(GL_COLOR_ATTACHMENT0, make_texture(0, GL_RGBA8, 1, WIDTH, HEIGHT));
    attach(GL_COLOR_ATTACHMENT1, make_texture(1, GL_RGBA8, 1, WIDTH, HEIGHT));
    attach(GL_DEPTH_ATTACHMENT, make_texture(2, GL_DEPTH_COMPONENT32F, 1, WIDTH, HEIGHT));
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_PROGRAM_POINT_SIZE);
    work->programs[0] = make_program("spheres", "");
    work->programs[1] = make_program("lighting", "");
    work->count = (GLsizei)count;
}

static void draw_spheres(void *data)
{
    const drawing *work = data;
    glBindFramebuffer(GL_FRAMEBUFFER, work->framebuffer);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(work->programs[0]);
    glDrawArrays(GL_POINTS, 0, work->count);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(work->programs[1]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
}

/* The knot's joints only turn about Y. */
static void set_palette(GLuint program, const fln_transform *pose)
{
    float palette[KNOT_JOINTS][12];
    for (int joint = 0; joint < KNOT_JOINTS; joint++) {
        const float *turn = pose[joint].rotation;
        const float sine = 2 * turn[1] * turn[3];
        const float cosine = 1 - 2 * turn[1] * turn[1];
        memcpy(palette[joint], (float[]){cosine, 0, -sine, 0, 1, 0, sine, 0, cosine},
               9 * sizeof(float));
        memcpy(palette[joint] + 9, pose[joint].translation, 3 * sizeof(float));
    }
    glUniformMatrix4x3fv(glGetUniformLocation(program, "palette"), KNOT_JOINTS, GL_FALSE,
                         palette[0]);
}

static void prepare_knot(drawing *work, uint32_t triangles)
{
    const knot shape = scene_knot(triangles);
    const fln_mesh *mesh = &shape.mesh;
    add_attribute(0, mesh->positions, 3, mesh->vertex_count);
    add_attribute(1, mesh->normals, 3, mesh->vertex_count);
    add_attribute(2, mesh->uvs, 2, mesh->vertex_count);
    add_attribute(3, mesh->weights, KNOT_INFLUENCES, mesh->vertex_count);
    upload(GL_ARRAY_BUFFER, mesh->joints, (size_t)KNOT_INFLUENCES * mesh->vertex_count);
    glVertexAttribIPointer(4, KNOT_INFLUENCES, GL_UNSIGNED_INT, 0, NULL);
    glEnableVertexAttribArray(4);
    work->count = (GLsizei)(3 * mesh->triangle_count);
    upload(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, (size_t)work->count);

    make_texture(0, GL_SRGB8_ALPHA8, 10, KNOT_TEXTURE_SIDE, KNOT_TEXTURE_SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, KNOT_TEXTURE_SIDE, KNOT_TEXTURE_SIDE, GL_RGBA,
                    GL_UNSIGNED_BYTE, shape.texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    attach(GL_DEPTH_ATTACHMENT,
           make_texture(1, GL_DEPTH_COMPONENT32F, 1, SHADOW_SIDE, SHADOW_SIDE));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glDrawBuffer(GL_NONE);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    const char *const passes[] = {"#define SHADOW\n", "#define MESH\n", "#define GROUND\n"};
    for (int pass = 0; pass < 3; pass++) {
        work->programs[pass] = make_program("knot", passes[pass]);
        set_palette(work->programs[pass], shape.pose);
    }
}

static void draw_knot(void *data)
{
    const drawing *work = data;
    for (int pass = 0; pass < 2; pass++) {
        glBindFramebuffer(GL_FRAMEBUFFER, pass == 0 ? work->framebuffer : 0);
        glViewport(0, 0, pass == 0 ? SHADOW_SIDE : WIDTH, pass == 0 ? SHADOW_SIDE : HEIGHT);
        glClear(GL_DEPTH_BUFFER_BIT);
        glUseProgram(work->programs[pass]);
        glDrawElements(GL_TRIANGLES, work->count, GL_UNSIGNED_INT, NULL);
    }
    glUseProgram(work->programs[2]);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
}

int main(int count, char **words)
{
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    static const int attributes[] = {OSMESA_DEPTH_BITS,
                                     24,
                                     OSMESA_PROFILE,
                                     OSMESA_CORE_PROFILE,
                                     OSMESA_CONTEXT_MAJOR_VERSION,
                                     4,
                                     OSMESA_CONTEXT_MINOR_VERSION,
                                     2,
                                     0};
    require(count == 4, "give a scene, a count and a file");
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("LP_NUM_THREADS", "0", 1);
    OSMesaContext context = OSMesaCreateContextAttribs(attributes, NULL);
    require(context && OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, WIDTH, HEIGHT),
            "no OpenGL 4.2");
    require(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"),
            "the driver is not llvmpipe");
    OSMesaPixelStore(OSMESA_Y_UP, 0);

    drawing work = {0};
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenFramebuffers(1, &work.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, work.framebuffer);
    const bool is_knot = strcmp(words[1], "knot") == 0;
    (is_knot ? prepare_knot : prepare_spheres)(&work, (uint32_t)atol(words[2]));
    const timing best = bench_time(is_knot ? draw_knot : draw_spheres, &work, RUNS);
    require(glGetError() == GL_NO_ERROR, "OpenGL reported an error");
    scene_report(best.cpu, best.wall, pixels, sizeof pixels, words[3]);
    return EXIT_SUCCESS;
}
