/* The window is a program of its own, so that the command line needs no GTK. */
#include "cli/clip_sources.h"
#include "cli/commands/commands.h"

#include <errno.h>
#include <string.h>

#define VIEWER_NAME "flounce-view" OS_PROGRAM_EXTENSION

const option view_options[] = {
    {"--chain", "BONE", "swing this bone and all below it", .repeats = true},
    {"--clip", "NAME", "list only this clip", .repeats = true},
    CLIP_SOURCE_OPTIONS,
    {0},
};

/* The options, and then the operand, which may start with a dash. `words` is zeroed. */
static void spell_out(const arguments *given, const char **words)
{
    for (int i = 0; i < given->count; i++) {
        const option *known = given->items[i].option;
        if (known) {
            *words++ = known->name;
        }
        if (known && known->value) {
            *words++ = given->items[i].value;
        }
    }
    words[0] = "--";
    words[1] = arguments_value(given, NULL, 0);
}

static bool run_view(session *run)
{
    g_autofree char *own_path = os_program_path();
    g_autofree char *folder = g_path_get_dirname(own_path ? own_path : "");
    g_autofree char *path = g_build_filename(folder, VIEWER_NAME, NULL);
    if (!os_file_at(path).exists) {
        return session_fail(run,
                            "the viewer is not installed: there is no %s. It is built only where "
                            "GTK 4 is found (on Debian, libgtk-4-dev); `flounce preview` makes "
                            "pictures without it",
                            path);
    }
    g_autofree const char **words = g_new0(const char *, 2 * (size_t)run->arguments->count + 4);
    words[0] = path;
    spell_out(run->arguments, words + 1);
    os_exec(words);
    return session_fail(run, "%s: cannot be started: %s", path, strerror(errno));
}

const command view_command = {
    .name = "view",
    .usage = "[FILE] [OPTIONS]",
    .summary = "tune chains, colliders and effects in a window while the clip plays",
    .details =
        "Opens FILE with the recipe that `flounce bake` would use: that of --recipe, or else the\n"
        "automatic set-up. With no FILE it shows the recipe's effects alone. F1 in the window\n"
        "lists the mouse and keys.\n"
        "\n"
        "  flounce view hero.glb --recipe hero.json\n"
        "  flounce view avatar.vrm --clips-from dances/\n",
    .options = view_options,
    .most_operands = 1,
    .run = run_view,
};
