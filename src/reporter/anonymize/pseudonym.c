#include "reporter/anonymize/pseudonym.h"

#include <inttypes.h>
#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "model/settings.h"
#include "model/trace.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define UUID_MARK "a11a5000-0001-8000-"

/* The groups of a trace's results, and the words of its kinds of command. */
#define TRACE_GROUPS "steady,account,counts,call,idle,handover,host"
#define COMMAND_WORDS                                                                          \
    "all,other,unnamed,native,kernel,kernels,command,commands,read,write,copy,fill,map,unmap," \
    "migrate,advise,acquire,release,to,buffer,memory,rect,image,svm,usm,shared"

#define DRIVER_FILES                                                               \
    "libpocl,libnvidia-opencl,libamdocl64,libigdrcl,libintelocl,libRusticlOpenCL," \
    "libMesaOpenCL,liboclgrind-rt-icd,pocl,nvopencl64,amdocl64,igdrcl64,intelocl64,opencl"

#define OTHER_SETTINGS                                                 \
    "cpu_affinity,numa_node,device_numa_node,OCL_ICD_VENDORS,OCL_ICD_" \
    "FILENAMES," GPU_SCHEDULING_KEY
#define SETTING_WORDS                                                                      \
    "on,off,unknown,true,false,close,spread,master,dynamic,affinity,static,basic,pthread," \
    "cpu,cuda,llvmpipe,iris,radeonsi,nouveau,zink"

enum { TAG_DIGITS = 12, ID_DIGITS = 8, LONGEST_HARMLESS_NUMBER = 7 };

static uint64_t tag_of(const struct anonymizer *anonymizer, const char *text)
{
    return keyed_hash(anonymizer->secret, text) >> (64 - 4 * TAG_DIGITS);
}

static bool is_tag(const char *text)
{
    return strspn(text, HEX_DIGITS) == TAG_DIGITS && text[TAG_DIGITS] == '\0';
}

const char *pseudonym(struct anonymizer *anonymizer, const char *kind, const char *text)
{
    const size_t length = strlen(kind);
    if (!*text ||
        (string_starts_with(text, kind) && text[length] == '-' && is_tag(text + length + 1)))
        return text;
    return arena_format(anonymizer->arena, "%s-%012" PRIx64, kind, tag_of(anonymizer, text));
}

static const char *add_alias(struct anonymizer *anonymizer, struct aliases *aliases,
                             const char *original, const char *replacement)
{
    if (*original)
        LIST_PUSH(anonymizer->arena, aliases, ((struct alias){original, replacement}));
    return replacement;
}

static bool is_number(const char *word)
{
    return word[strspn(word, DIGITS)] == '\0' && strlen(word) <= LONGEST_HARMLESS_NUMBER;
}

static struct strings split(struct arena *arena, const char *text, const char *separators)
{
    struct strings words = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        const size_t length = strcspn(text, separators);
        LIST_PUSH(arena, &words, arena_format(arena, "%.*s", (int)length, text));
        text += length;
    }
    return words;
}

static bool is_made_of(struct arena *arena, const char *text, const char *separators,
                       const char *vocabulary, bool allows_numbers)
{
    const struct strings words = split(arena, text, separators);
    FOR_EACH (const char *, word, &words)
        if (!string_list_has(vocabulary, ',', *word) && !(allows_numbers && is_number(*word)))
            return false;
    return true;
}

const char *pseudonym_host(struct anonymizer *anonymizer, const char *text)
{
    const char *host = pseudonym(anonymizer, "host", text);

    /* Drivers may give the name without its domain, and Windows in capitals. */
    const int length = (int)strcspn(text, ".");
    char *capitals = (char *)arena_format(anonymizer->arena, "%.*s", length, text);
    add_alias(anonymizer, &anonymizer->hosts, arena_copy(anonymizer->arena, capitals), host);
    for (char *letter = capitals; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    add_alias(anonymizer, &anonymizer->hosts, capitals, host);
    return add_alias(anonymizer, &anonymizer->hosts, text, host);
}

bool report_is_anonymized(const struct report *report)
{
    const char *host = report->host.name;
    if (!host || !string_starts_with(host, "host-"))
        return false;

    /* Releases up to 1.1.0 wrote eight digits. */
    const char *tag = host + strlen("host-");
    return is_tag(tag) || (strspn(tag, HEX_DIGITS) == ID_DIGITS && !tag[ID_DIGITS]);
}

const char *pseudonym_uuid(struct anonymizer *anonymizer, const char *text)
{
    if (string_starts_with(text, UUID_MARK))
        return text;

    const char *uuid =
        arena_format(anonymizer->arena, UUID_MARK "0000-%012" PRIx64, tag_of(anonymizer, text));
    return add_alias(anonymizer, &anonymizer->words, text, uuid);
}

/* An id is the device's name, a hash that includes its UUID, and for a twin a number. */
const char *pseudonym_device_id(struct anonymizer *anonymizer, const char *text)
{
    const char *last = strrchr(text, '-');
    if (string_equal(text, PROGRAM_EXPERIMENT) || (last && is_tag(last + 1)))
        return text;

    const char *name = "device";
    for (const char *hyphen = strchr(text, '-'); hyphen; hyphen = strchr(hyphen + 1, '-'))
        if (strspn(hyphen + 1, HEX_DIGITS) == ID_DIGITS)
            name = arena_format(anonymizer->arena, "%.*s", (int)(hyphen - text), text);
    return add_alias(anonymizer, &anonymizer->words, text, pseudonym(anonymizer, name, text));
}

const char *pseudonym_file(struct anonymizer *anonymizer, const char *text)
{
    /* What was just measured has a remark in brackets for a file's name. */
    if (string_list_has("-,(measured now),(side a),(side b)", ',', text))
        return text;
    return add_alias(anonymizer, &anonymizer->words, text, pseudonym(anonymizer, "path", text));
}

/* A vendor's name for its driver stays, with its version. */
const char *pseudonym_library(struct anonymizer *anonymizer, const char *text)
{
    struct arena *arena = anonymizer->arena;
    const char *name = text + strlen(text);
    while (name > text && !strchr("/\\", name[-1]))
        name--;
    if (!*name || !is_made_of(arena, name, ".", DRIVER_FILES ",so,dll", true))
        return pseudonym_file(anonymizer, text);
    if (name == text)
        return text;

    const char *folder = arena_format(arena, "%.*s", (int)(name - 1 - text), text);
    return add_alias(anonymizer, &anonymizer->words, text,
                     arena_format(arena, "%s/%s", pseudonym(anonymizer, "path", folder), name));
}

const char *pseudonym_name(struct anonymizer *anonymizer, const char *text)
{
    const bool is_kind =
        strchr(text, '-') && is_made_of(anonymizer->arena, text, "-", COMMAND_WORDS, false);
    if (is_kind || string_list_has(TRACE_GROUPS, ',', text))
        return text;
    return pseudonym(anonymizer, "name", text);
}

const char *pseudonym_only(struct anonymizer *anonymizer, const char *text)
{
    const struct strings names = split(anonymizer->arena, text, ",");
    if (string_equal(text, "*"))
        return text;

    FOR_EACH (const char *, name, &names)
        *name = pseudonym_name(anonymizer, *name);

    /* A comparison tells how to repeat a run, with the parameter as one word. */
    struct arena *arena = anonymizer->arena;
    const char *renamed = strings_join(arena, &names, ",");
    add_alias(anonymizer, &anonymizer->words, arena_format(arena, WORKLOAD_ONLY_KEY "=%s", text),
              arena_format(arena, WORKLOAD_ONLY_KEY "=%s", renamed));
    return renamed;
}

const char *pseudonym_command(struct anonymizer *anonymizer, const char *text)
{
    const char *name = pseudonym_name(anonymizer, text);
    return name == text ? text : add_alias(anonymizer, &anonymizer->names, text, name);
}

/* The only ids that hold a word of the user's are trace.NAME.MEASURE and workload.NAME.MEASURE. */
const char *pseudonym_result_id(struct anonymizer *anonymizer, const char *text)
{
    if (!string_starts_with(text, TRACE_EXPERIMENT ".") &&
        !string_starts_with(text, WORKLOAD_EXPERIMENT "."))
        return text;

    const char *name = strchr(text, '.') + 1;
    const char *measure = strchr(name, '.');
    if (!measure)
        return text;

    const char *own = arena_format(anonymizer->arena, "%.*s", (int)(measure - name), name);
    return arena_format(anonymizer->arena, "%.*s%s%s", (int)(name - text), text,
                        pseudonym_command(anonymizer, own), measure);
}

const char *pseudonym_function(struct anonymizer *anonymizer, const char *text)
{
    if (string_list_has("main,<module>", ',', text))
        return text;
    return add_alias(anonymizer, &anonymizer->names, text, pseudonym(anonymizer, "function", text));
}

/* Sentences give a file without its folder. */
const char *pseudonym_source(struct anonymizer *anonymizer, const char *text)
{
    const char *name = path_name(text);
    return add_alias(anonymizer, &anonymizer->names, name, pseudonym(anonymizer, "file", name));
}

void pseudonym_setting(struct anonymizer *anonymizer, const char **key, const char **value)
{
    const bool is_known = settings_has_variable(*key) || string_list_has(OTHER_SETTINGS, ',', *key);
    if (*value && !(is_known && is_made_of(anonymizer->arena, *value, ",- ", SETTING_WORDS, true)))
        *value = pseudonym(anonymizer, "value", *value);

    /* It must stay a name that a variable can have. */
    const char *prefix = "VARIABLE_";
    if (!is_known && !(string_starts_with(*key, prefix) && is_tag(*key + strlen(prefix))))
        *key = arena_format(anonymizer->arena, "%s%012" PRIx64, prefix, tag_of(anonymizer, *key));
}

void pseudonym_variable(struct anonymizer *anonymizer, const char *assignment)
{
    const size_t length = strcspn(assignment, "=");
    const char *key = arena_format(anonymizer->arena, "%.*s", (int)length, assignment);
    const char *value = assignment[length] ? assignment + length + 1 : "";
    pseudonym_setting(anonymizer, &key, &value);
    add_alias(anonymizer, &anonymizer->words, assignment,
              arena_format(anonymizer->arena, "%s=%s", key, value));
}

static bool is_part_of_any(const char *word, const struct strings *texts)
{
    FOR_EACH (const char *, text, texts)
        if (string_contains_any_case(*text, word))
            return true;
    return false;
}

const char *pseudonym_pattern(struct anonymizer *anonymizer, const char *pattern,
                              const struct strings *known)
{
    const bool is_position = is_number(pattern) && strlen(pattern) <= 2;
    if (is_position || string_equal_any_case(pattern, "gpu") ||
        string_equal_any_case(pattern, "cpu"))
        return pattern;

    const struct strings words = split(anonymizer->arena, pattern, "*?=");
    FOR_EACH (const char *, word, &words)
        if (!is_part_of_any(*word, known))
            return add_alias(anonymizer, &anonymizer->words, pattern,
                             pseudonym(anonymizer, "pattern", pattern));
    return pattern;
}
