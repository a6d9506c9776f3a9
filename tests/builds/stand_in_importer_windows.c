/* Takes the place of flounce-import.exe, and does what $STAND_IN says. The plugin puts the line
 * that it prints into its error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <windows.h>

enum { MILLISECONDS_TO_MEET = 60000 };

/* The event lasts only while one of them runs. */
static int meets_another_importer(void)
{
    HANDLE met = CreateEventA(NULL, TRUE, FALSE, "flounce-stand-ins-met");
    if (GetLastError() == ERROR_ALREADY_EXISTS) {
        SetEvent(met);
    }
    return WaitForSingleObject(met, MILLISECONDS_TO_MEET) == WAIT_OBJECT_0;
}

int main(void)
{
    const char *act = getenv("STAND_IN");
    if (strcmp(act, "console") == 0) {
        fputs(GetConsoleCP() ? "has a console" : "has no console", stderr);
    } else if (strcmp(act, "meet") == 0) {
        fputs(meets_another_importer() ? "met another" : "ran alone", stderr);
    } else {
        volatile int *volatile nowhere = NULL;
        return *nowhere;
    }
    return EXIT_FAILURE;
}
