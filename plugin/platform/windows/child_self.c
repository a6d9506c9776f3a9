/* The child's own side. */
#include "platform/child.h"

#include "platform/windows/wide_path.h"

#include <io.h>
#include <stdio.h>

static void limit_memory(uint64_t most)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = most};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

/* The parent's job ends the child with it. */
file_handle child_confine_self(uint64_t max_memory)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    limit_memory(max_memory);
    const int channel = _dup(_fileno(stdout));
    _dup2(_fileno(stderr), _fileno(stdout));
    setvbuf(stderr, NULL, _IONBF, 0);
    return _get_osfhandle(channel);
}

file_handle child_input(void)
{
    return (file_handle)GetStdHandle(STD_INPUT_HANDLE);
}

bool child_reply(file_handle output, const char *bytes, size_t size)
{
    return handle_write(output, bytes, size) == 0;
}
