#include "cli/cli.h"

static bool print_schema(session *run)
{
    fln_blob *schema = NULL;
    if (run->api->recipe->schema(run->context, &schema, &run->error) != FLN_OK) {
        return false;
    }
    fputs(run->api->context->blob_data(schema), stdout);
    run->api->context->blob_release(schema);
    return true;
}

const command schema_command = {
    .name = "schema",
    .usage = "",
    .summary = "print the JSON Schema of recipes",
    .details =
        "The schema gives each key's type, unit, default, range and meaning. Save it and name\n"
        "it in a recipe's \"$schema\", and an editor can complete and check the keys:\n"
        "\n"
        "  flounce schema > flounce.schema.json\n",
    .options = (const option[]){{0}},
    .run = print_schema,
};
