#include "cli/json_file.h"

#include "cli/os.h"

json_t *json_file_read(const char *path, size_t flags)
{
    FILE *file = os_file_at(path).is_regular ? os_open_to_read(path) : NULL;
    if (!file) {
        return NULL;
    }
    json_t *value = json_loadf(file, flags, NULL);
    fclose(file);
    return value;
}
