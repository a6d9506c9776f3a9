#include "viewer/state/task.h"

void task_start(editor *state, const task_kind *kind, void *data)
{
    if (state->task) {
        editor_notify(state, SEVERITY_NOTE, "%s is not finished; wait for it or cancel it.",
                      state->task->kind->title);
        kind->free(data);
        return;
    }
    state->task = g_new(task, 1);
    *state->task = (task){kind, data, job_start(kind->work, data)};
}

void task_update(editor *state)
{
    if (!state->task || !job_poll(state->task->job).done) {
        return;
    }
    g_autofree task *done = g_steal_pointer(&state->task);
    fln_error error;
    if (job_finish(done->job, &error)) {
        done->kind->finish(state, done->data);
    } else if (error.code == FLN_ERROR_CANCELLED) {
        editor_notify(state, SEVERITY_NOTE, "%s was cancelled.", done->kind->title);
    } else {
        editor_check(state, false, &error);
    }
    done->kind->free(done->data);
}

bool task_holds_recipe(const editor *state)
{
    return state->task && state->task->kind->replaces_recipe;
}

void task_cancel(editor *state)
{
    if (state->task) {
        job_cancel(state->task->job);
    }
}

void task_abandon(editor *state)
{
    task_cancel(state);
    g_autofree task *dropped = g_steal_pointer(&state->task);
    if (dropped) {
        job_finish(dropped->job, NULL);
        dropped->kind->free(dropped->data);
    }
}
