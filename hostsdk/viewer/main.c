/* `flounce-view`: the window of `flounce view`, which starts it with its own arguments. */
#include "cli/commands/commands.h"
#include "cli/json_memory.h"
#include "viewer/state/task.h"
#include "viewer/widgets/main_window.h"

#include <locale.h>

static gboolean on_signal(void *view)
{
    ((window *)view)->is_closing = true;
    return G_SOURCE_CONTINUE;
}

static char **search_words(const arguments *given)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < arguments_count(given, "--search"); i++) {
        g_strv_builder_add(words, "--search");
        g_strv_builder_add(words, arguments_value(given, "--search", i));
    }
    return g_strv_builder_end(words);
}

static bool start_gtk(fln_error *error)
{
    /* The pixels come from the CPU anyway, and this needs no graphics driver. */
    g_setenv("GSK_RENDERER", "cairo", false);
    g_set_prgname("flounce");
    g_set_application_name("Flounce");
    const bool started = gtk_init_check();
    /* Recipes and fields write a decimal point in every country. */
    setlocale(LC_NUMERIC, "C");
    return started || refuse(error, "cannot open a window: there is no display. `flounce preview` "
                                    "makes pictures without one");
}

static void run_window(host *plugin, const arguments *given, const char *const *words)
{
    window view;
    main_window_open(&view, plugin);
    task_open(&view.editor, words);
    view.editor.search_words = search_words(given);
    os_on_interrupt(on_signal, &view);
    while (!view.is_closing) {
        g_main_context_iteration(NULL, true);
    }
    main_window_clear(&view);
    if (arguments_count(given, "--stats") > 0) {
        g_autofree char *table = host_timer_table(plugin);
        fprintf(stderr, "%s\n", table);
    }
}

static bool run_in_plugin(const arguments *given, const char *const *words, fln_error *error)
{
    session options = {.arguments = given};
    uint32_t threads = 0;
    if (!session_integer(&options, "--threads", 0, 4096, &threads)) {
        *error = options.error;
        return false;
    }
    fln_api api;
    if (fln_api_open(arguments_value(given, "--plugin", 0), &api, error) != FLN_OK) {
        return false;
    }
    host plugin;
    const bool opened =
        host_open(&plugin, &api, threads, arguments_value(given, "--isa", 0), error) &&
        start_gtk(error);
    if (opened) {
        run_window(&plugin, given, words);
    }
    host_close(&plugin);
    fln_api_close(&api);
    return opened;
}

int main(int count, char **line)
{
    const char *const *words = (const char *const *)os_start(&count, line) + 1;
    const option *const lists[] = {view_options, common_options, NULL};
    arguments given;
    fln_error error = {0};
    exit_when_json_memory_fails();
    const bool parsed =
        arguments_parse(count - 1, words, lists, &given, &error) &&
        (arguments_count(&given, "--help") == 0 ||
         refuse(&error, "this program is started by `flounce view`; see its --help"));
    const int status = !parsed                                ? EXIT_USAGE
                       : run_in_plugin(&given, words, &error) ? EXIT_DONE
                                                              : EXIT_FAILED;
    arguments_free(&given);
    if (status != EXIT_DONE) {
        print_plain(stderr, "flounce: %s\n", error.message);
    }
    return status;
}
