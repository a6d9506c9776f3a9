#include "base/context.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/thread_pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_THREADS = 256 };

fln_context *context_create(const fln_context_desc *desc, fln_error *error)
{
    if (!desc->allocate != !desc->deallocate) {
        fail(error, FLN_ERROR_ARGUMENT, "give both `allocate` and `deallocate`, or neither");
        return NULL;
    }
    fln_context draft = {.host = *desc, .references = 1};
    if (!isa_choose(desc->isa, &draft.isa, error)) {
        return NULL;
    }
    draft.host.isa = NULL;
    const uint32_t threads = desc->threads ? desc->threads : processor_count();
    draft.threads = threads < MAX_THREADS ? threads : MAX_THREADS;

    fln_context *context = memory_allocate(&draft, 1, sizeof *context);
    if (!context) {
        fail_memory(error);
        return NULL;
    }
    memcpy(context, &draft, sizeof draft);
    mutex_init(&context->lock);
    if (context->threads > 1 && !desc->parallel_for) {
        context->pool = thread_pool_create(context, context->threads - 1);
        if (!context->pool) {
            context_release(context);
            fail_memory(error);
            return NULL;
        }
    }
    return context;
}

fln_context *context_retain(fln_context *context)
{
    atomic_fetch_add(&context->references, 1);
    return context;
}

void context_release(fln_context *context)
{
    if (context && atomic_fetch_sub(&context->references, 1) == 1) {
        thread_pool_destroy(context, context->pool);
        mutex_destroy(&context->lock);
        memory_free(context, context);
    }
}

void context_lock(fln_context *context)
{
    mutex_lock(&context->lock);
}

void context_unlock(fln_context *context)
{
    mutex_unlock(&context->lock);
}

PRINTF_LIKE(3, 0)
static void log_message(const fln_context *context, int32_t level, const char *format,
                        va_list arguments)
{
    if (context->host.log) {
        char message[2048];
        vsnprintf(message, sizeof message, format, arguments);
        utf8_mend(message);
        context->host.log(context->host.user, level, message);
    }
}

void context_warn(const fln_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_message(context, FLN_LOG_WARNING, format, arguments);
    va_end(arguments);
}

void context_note(const fln_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_message(context, FLN_LOG_NOTE, format, arguments);
    va_end(arguments);
}
