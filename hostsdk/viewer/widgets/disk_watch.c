/* It polls, since network drives send no notice of changes. */
#include "viewer/state/commands.h"
#include "viewer/state/task.h"
#include "viewer/widgets/files.h"
#include "viewer/widgets/panes.h"

enum { POLL_MILLISECONDS = 250 };

typedef struct disk_watch {
    window *view;
    guint timer;
    guint64 seen;
    guint64 handled;
} disk_watch;

static guint64 stamp_of(const char *path)
{
    const os_file file = path ? os_file_at(path) : (os_file){0};
    return file.modified ^ file.size << 40 ^ file.index << 20;
}

static gboolean look(void *data)
{
    disk_watch *watch = data;
    window *view = watch->view;
    editor *state = &view->editor;
    const guint64 stamp = stamp_of(state->document.path);
    /* A file that is still changing may be half written. */
    const bool has_settled = stamp == watch->seen && stamp != watch->handled;
    watch->seen = stamp;
    if (has_settled && !view->is_asking && !state->document.in_gesture &&
        !task_holds_recipe(state)) {
        watch->handled = stamp;
        if (!command_follow_disk(state)) {
            files_ask_about_reloading(view);
        }
        window_wake(view);
    }
    return G_SOURCE_CONTINUE;
}

static void stop(void *data)
{
    g_source_remove(((disk_watch *)data)->timer);
    g_free(data);
}

void disk_watch_attach(window *view)
{
    disk_watch *watch = g_new(disk_watch, 1);
    *watch = (disk_watch){view, g_timeout_add(POLL_MILLISECONDS, look, watch)};
    window_add_pane(view, NULL, watch, stop);
}
