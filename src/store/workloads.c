#include "store/workloads.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"
#include "reporter/json/report_file.h"
#include "workload/workload.h"

/* Editors differ in their line ends, which must not change the hash. */
static void drop_carriage_returns(struct text *source)
{
    size_t kept = 0;
    for (size_t i = 0; i < source->length; i++)
        if (source->bytes[i] != '\r' || source->bytes[i + 1] != '\n')
            source->bytes[kept++] = source->bytes[i];
    text_truncate(source, kept);
}

static MUST_CHECK bool read_text(const char *path, size_t limit, struct text *text,
                                 struct error *error)
{
    TRY(file_read(path, limit, text, error));
    if (!utf8_decode(text, error))
        return FAIL_IN(error, "%s", path);
    if (strlen(text_string(text)) != text->length || text->length == 0)
        return FAIL(error, ERROR_FILE, "%s holds no OpenCL C source", path);

    drop_carriage_returns(text);
    return true;
}

static MUST_CHECK bool read_source(struct arena *arena, const char *path, size_t *bytes_left,
                                   struct workload_kernel *kernel, struct error *error)
{
    struct text text = {0};
    const bool was_read = read_text(path, *bytes_left, &text, error);
    *bytes_left -= at_most(text.length, *bytes_left);
    kernel->source = text_move_to_arena(&text, arena);
    if (!was_read)
        return false;

    const char *hash =
        arena_format(arena, "%016" PRIx64, string_hash(STRING_HASH_SEED, kernel->source));
    if (kernel->hash && !string_equal(kernel->hash, hash))
        return FAIL(error, ERROR_USAGE, "%s has changed: its hash is %s, not %.40s", path, hash,
                    kernel->hash);
    kernel->hash = hash;
    return arena_check(arena, error);
}

static MUST_CHECK bool read_sources(struct arena *arena, const char *folder, struct strings *inputs,
                                    struct workload *workload, struct error *error)
{
    size_t bytes_left = WORKLOAD_MOST_FILE_BYTES;
    FOR_EACH (struct workload_kernel, kernel, &workload->kernels) {
        if (!kernel->file)
            continue;

        const char *path =
            path_is_absolute(kernel->file) ? kernel->file : path_join(arena, folder, kernel->file);
        if (file_kind(path) == FILE_STREAM)
            return FAIL(error, ERROR_FILE, "kernels.%s: %s is no regular file", kernel->name, path);
        if (!read_source(arena, path, &bytes_left, kernel, error))
            return FAIL_IN(error, "kernels.%s", kernel->name);

        kernel->function = string_or(kernel->function, kernel->name);
        LIST_PUSH(arena, inputs, path);
    }
    return true;
}

bool workload_load(struct arena *arena, const char *path, struct strings *inputs,
                   struct workload *workload, struct error *error)
{
    struct text bytes = {0};
    LIST_PUSH(arena, inputs, path);
    if (!file_read(path, WORKLOAD_MOST_FILE_BYTES, &bytes, error)) {
        text_release(&bytes);
        return false;
    }

    if (!workload_parse(arena, &bytes, workload, error) ||
        !workload_check(arena, workload, error) ||
        !read_sources(arena, path_folder(arena, path), inputs, workload, error))
        return FAIL_IN(error, "%s", string_equal(path, "-") ? "standard input" : path);

    workload->schema = NULL;
    return true;
}

static MUST_CHECK bool parse_grid(struct arena *arena, const char *option, const char *text,
                                  struct numbers *sizes, struct error *error)
{
    char item[64];
    for (const char *rest = text; string_next_item(&rest, ',', item, sizeof item);) {
        double size = 0;
        if (!number_parse(item, &size))
            return FAIL(error, ERROR_USAGE, "%s: '%.100s' is not N, N,N or N,N,N", option, text);
        LIST_PUSH(arena, sizes, size);
    }
    return true;
}

static MUST_CHECK bool make_launch(struct arena *arena, const struct kernel_options *options,
                                   struct workload_step *launch, struct error *error)
{
    if (!options->global)
        return FAIL(error, ERROR_USAGE, "--kernel needs --global, as in --global 4096");
    TRY(parse_grid(arena, "--global", options->global, &launch->global, error));
    TRY(parse_grid(arena, "--local", options->local, &launch->local, error));

    FOR_EACH (const char *, assignment, &options->arguments) {
        const char *equals = strchr(*assignment, '=');
        if (!equals)
            return FAIL(error, ERROR_USAGE, "--arg %.100s: write NAME=VALUE", *assignment);

        const char *name = arena_format(arena, "%.*s", (int)(equals - *assignment), *assignment);
        LIST_PUSH(arena, &launch->arguments,
                  ((struct workload_argument){name, utf8_clean(arena, equals + 1)}));
    }
    return true;
}

static MUST_CHECK bool find_only_kernel(struct arena *arena, const char *path,
                                        struct workload_kernel *kernel, struct error *error)
{
    const struct strings names = source_find_kernels(arena, kernel->source);
    if (names.count != 1)
        return FAIL(error, ERROR_USAGE, "say which kernel, as in --kernel %s:NAME; it shows %s",
                    path, string_or(strings_join(arena, &names, ", "), "none"));
    kernel->name = names.items[0];
    return true;
}

bool workload_of_kernel(struct arena *arena, const struct kernel_options *options,
                        struct strings *inputs, struct workload *workload, struct error *error)
{
    struct workload_kernel kernel = {.options = string_or(options->build_options, NULL)};
    const char *path = options->kernel;
    const char *colon = strrchr(path, ':');
    if (colon && workload_is_name(colon + 1) && file_kind(path) == FILE_ABSENT) {
        kernel.name = colon + 1;
        path = arena_format(arena, "%.*s", (int)(colon - path), path);
    }

    struct workload_step launch = {0};
    TRY(make_launch(arena, options, &launch, error));
    TRY(read_source(arena, path, &(size_t){WORKLOAD_MOST_FILE_BYTES}, &kernel, error));
    LIST_PUSH(arena, inputs, path);
    if (!kernel.name)
        TRY(find_only_kernel(arena, path, &kernel, error));
    kernel.file = utf8_clean(arena, path_name(path));
    kernel.function = launch.launch = kernel.name;

    *workload = EMPTY_WORKLOAD;
    LIST_PUSH(arena, &workload->kernels, kernel);
    LIST_PUSH(arena, &workload->steps, launch);
    LIST_PUSH(arena, &workload->steps, (struct workload_step){.finish = true});
    TRY(arena_check(arena, error));
    if (!workload_check(arena, workload, error))
        return FAIL_IN(error, "--kernel");
    return true;
}
