#include "cli/references.h"

#include "cli/batch/path_template.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

whole_file read_whole(const char *path)
{
    struct stat status;
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_file ? fopen(path, "rbe") : NULL;
    whole_file read = {file ? malloc((size_t)status.st_size + 1) : NULL, 0};
    if (read.bytes) {
        read.size = fread(read.bytes, 1, (size_t)status.st_size, file);
        read.bytes[read.size] = '\0';
    }
    if (file) {
        fclose(file);
    }
    return read;
}

static path_text decoded_uri(const char *uri)
{
    path_text path = path_format("%s", uri);
    char *end = path.text;
    for (const char *at = path.text; *at; at++) {
        const bool is_escape = at[0] == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2;
        *end++ = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        at += is_escape ? 2 : 0;
    }
    *end = '\0';
    return path;
}

void visit_references(const char *path, whole_file file, const char *quoted_key,
                      void (*visit)(void *user, const char *path), void *user)
{
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    const size_t key_length = strlen(quoted_key);
    for (const char *at = file.bytes;
         at && (at = memmem(at, file.size - (size_t)(at - file.bytes), quoted_key, key_length));) {
        at += key_length;
        at += strspn(at, ": \t\r\n");
        const bool names_file = *at == '"' && strncmp(at + 1, "data:", strlen("data:")) != 0;
        json_t *name =
            names_file ? json_loads(at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        if (name) {
            const path_text own = path_tidy(decoded_uri(json_string_value(name)).text);
            const int shared = own.text[0] == '/' ? 0 : folder_length;
            visit(user, path_format("%.*s%s", shared, path, own.text).text);
        }
        json_decref(name);
    }
}
