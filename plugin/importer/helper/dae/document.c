#include "importer/helper/dae/document.h"

#include "base/byte_search.h"
#include "base/encoding.h"

#include <libxml/hash.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

bool dae_is(const xmlNode *element, const char *tag)
{
    return element && element->type == XML_ELEMENT_NODE &&
           strcmp((const char *)element->name, tag) == 0;
}

static xmlNode *first_from(xmlNode *element, const char *tag)
{
    while (element && !dae_is(element, tag)) {
        element = element->next;
    }
    return element;
}

xmlNode *dae_child(const xmlNode *parent, const char *tag)
{
    return parent ? first_from(parent->children, tag) : NULL;
}

xmlNode *dae_next(const xmlNode *element)
{
    return element ? first_from(element->next, (const char *)element->name) : NULL;
}

xmlNode *dae_step_over(const xmlNode *element, const xmlNode *top)
{
    while (element != top && !xmlNextElementSibling((xmlNode *)element)) {
        element = element->parent;
    }
    return element == top ? NULL : xmlNextElementSibling((xmlNode *)element);
}

xmlNode *dae_step(const xmlNode *element, const xmlNode *top)
{
    xmlNode *child = xmlFirstElementChild((xmlNode *)element);
    return child || !element ? child : dae_step_over(element, top);
}

const char *dae_attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *at = element ? element->properties : NULL; at; at = at->next) {
        if (strcmp((const char *)at->name, name) == 0 && at->children && at->children->content) {
            return (const char *)at->children->content;
        }
    }
    return "";
}

const char *dae_text(const dae_document *document, const xmlNode *element)
{
    const xmlNode *only = element ? element->children : NULL;
    if (only && only->type == XML_TEXT_NODE && !only->next) {
        return (const char *)only->content;
    }
    xmlChar *joined = only ? xmlNodeGetContent(element) : NULL;
    const char *text = joined ? arena_string(&document->job->memory, (const char *)joined) : NULL;
    xmlFree(joined);
    return text ? text : "";
}

xmlNode *dae_find(const dae_document *document, const char *tag, const char *reference)
{
    return xmlHashLookup2(document->ids, (const xmlChar *)reference + (reference[0] == '#'),
                          (const xmlChar *)tag);
}

xmlNode *dae_input(const dae_document *document, const xmlNode *owner, const char *semantic)
{
    DAE_EACH_CHILD (input, owner, "input") {
        if (strcmp(dae_attribute(input, "semantic"), semantic) == 0) {
            return dae_find(document, "source", dae_attribute(input, "source"));
        }
    }
    return NULL;
}

bool dae_was_written_by(const dae_document *document, const char *words)
{
    const xmlNode *contributor = dae_child(dae_child(document->root, "asset"), "contributor");
    return strstr(dae_text(document, dae_child(contributor, "authoring_tool")), words);
}

/* Exporters that follow their user's locale write a decimal comma. */
static double read_number(const char *word, size_t length)
{
    char copy[64] = "";
    memcpy(copy, word, length < sizeof copy ? length : sizeof copy - 1);
    copy[strcspn(copy, ",")] = strchr(copy, ',') ? '.' : '\0';
    return strtod(copy, NULL);
}

dae_numbers dae_read_numbers(const dae_document *document, const xmlNode *element)
{
    const char *text = dae_text(document, element);
    size_t most = 0;
    for (const char *at = text; *(at += strspn(at, SPACES)); at += strcspn(at, SPACES)) {
        most++;
    }
    dae_numbers numbers = {0, JOB_NEW(document->job, double, most)};
    for (const char *at = text; *(at += strspn(at, SPACES)); at += strcspn(at, SPACES)) {
        numbers.values[numbers.count++] = read_number(at, strcspn(at, SPACES));
    }
    return numbers;
}

/* Exporters leave "&" and stray bytes in names, so the parser is told to go on past faults. It
 * fetches nothing, and a byte order mark counts for more than the declaration. */
static xmlDoc *parse(import_job *job)
{
    const decoded_text file = text_from_bytes(&job->memory, job->source->bytes, job->source->size);
    const size_t start = file.mark_size + strspn(file.bytes + file.mark_size, SPACES);
    const int options = XML_PARSE_RECOVER | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                        XML_PARSE_NONET | XML_PARSE_HUGE |
                        (file.mark_size ? XML_PARSE_IGNORE_ENC : 0);
    return xmlReadMemory(file.bytes + start, (int)(file.size - start), NULL, NULL, options);
}

bool dae_open(import_job *job, dae_document *document, fln_error *error)
{
    const source_file *source = job->source;
    if (!bytes_contain(source->bytes, source->size, "</COLLADA", strlen("</COLLADA"))) {
        return fail(error, FLN_ERROR_FORMAT, "the file is cut off; copy or export it again");
    }
    *document = (dae_document){job, parse(job), .ids = xmlHashCreate(0)};
    document->root = xmlDocGetRootElement(document->tree);
    if (!dae_is(document->root, "COLLADA")) {
        return fail(error, FLN_ERROR_FORMAT, "the file is damaged: it is not XML; export it again");
    }
    for (xmlNode *at = document->root; at; at = dae_step(at, document->root)) {
        const char *id = dae_attribute(at, "id");
        if (id[0]) {
            xmlHashAddEntry2(document->ids, (const xmlChar *)id, at->name, at);
        }
    }
    document->unused = xmlNewDocNode(document->tree, NULL, (const xmlChar *)"unused", NULL);
    return (document->ids && document->unused) || fail_memory(error);
}

void dae_close(dae_document *document)
{
    xmlFree(document->scene_text);
    xmlHashFree(document->ids, NULL);
    xmlFreeNode(document->unused);
    xmlFreeDoc(document->tree);
}
