#include "viewer/state/host.h"

static void note_warning(void *user, int32_t level, const char *message)
{
    host *plugin = user;
    g_mutex_lock(&plugin->lock);
    if (level == FLN_LOG_WARNING && g_hash_table_add(plugin->warned, g_strdup(message))) {
        g_queue_push_tail(&plugin->unread, g_strdup(message));
    }
    g_mutex_unlock(&plugin->lock);
}

/* One thread may export while another saves the recipe or opens a model. */
static _Thread_local file_guard *thread_guard;
static _Thread_local uint32_t thread_writes;

void host_guard_thread(file_guard *guard, uint32_t kind)
{
    thread_guard = guard;
    thread_writes = kind;
}

static fln_status watch_file(void *user, const fln_file *file, fln_error *error)
{
    (void)user;
    return thread_guard ? file_guard_watch(thread_guard, file, thread_writes, error) : FLN_OK;
}

bool host_open(host *plugin, const fln_api *api, uint32_t threads, const char *isa,
               fln_error *error)
{
    *plugin = (host){api, .warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&plugin->lock);
    const fln_context_desc desc = {
        .size = sizeof desc,
        .threads = threads,
        .isa = isa,
        .user = plugin,
        .log = note_warning,
        .flags = FLN_CONTEXT_TIMERS,
        .watch_file = watch_file,
    };
    return api->context->create(&desc, &plugin->context, error) == FLN_OK;
}

void host_close(host *plugin)
{
    plugin->api->context->release(plugin->context);
    g_queue_clear_full(&plugin->unread, g_free);
    g_hash_table_unref(plugin->warned);
    g_mutex_clear(&plugin->lock);
}

char *host_take_warning(host *plugin)
{
    g_mutex_lock(&plugin->lock);
    char *warning = g_queue_pop_head(&plugin->unread);
    g_mutex_unlock(&plugin->lock);
    return warning;
}

char *host_take_text(const host *plugin, fln_blob *blob)
{
    char *text = blob ? g_strdup(plugin->api->context->blob_data(blob)) : NULL;
    plugin->api->context->blob_release(blob);
    return text;
}

json_t *host_take_json(const host *plugin, fln_blob *blob)
{
    g_autofree char *text = host_take_text(plugin, blob);
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

char *host_timer_table(const host *plugin)
{
    const fln_context_api *contexts = plugin->api->context;
    GString *table = g_string_new(NULL);
    g_string_printf(table, "%-10s %7s %9s %8s", "stage", "calls", "ms", "ms/call");
    for (uint32_t i = 0; contexts->timer_name(i); i++) {
        uint64_t calls = 0;
        double seconds = 0;
        contexts->timer_read(plugin->context, contexts->timer_name(i), &calls, &seconds, NULL);
        if (calls > 0) {
            g_string_append_printf(table, "\n%-10s %7llu %9.1f %8.3f", contexts->timer_name(i),
                                   (unsigned long long)calls, 1000 * seconds,
                                   1000 * seconds / (double)calls);
        }
    }
    return g_string_free(table, false);
}

bool refuse(fln_error *error, const char *format, ...)
{
    fln_error refusal = {.code = FLN_ERROR_ARGUMENT};
    va_list values;
    va_start(values, format);
    g_vsnprintf(refusal.message, sizeof refusal.message, format, values);
    va_end(values);
    *error = refusal;
    return false;
}
