/* Reads the lines and sections of the configuration file. */
#include "config.h"

#include "driver.h"
#include "keys.h"
#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10DE, DEFAULT_MAX_LIVE_EVENTS = 1100 };

struct reader {
    struct config *config;
    struct platform_config *platform; /* NULL before the first section. */
    struct device_config *device;     /* NULL outside a [device] section. */
};

static void begin_platform(struct reader *reader)
{
    struct config *config = reader->config;
    if (config->platform_count == MAX_PLATFORMS)
        die("more than %d platforms", MAX_PLATFORMS);
    reader->platform = &config->platforms[config->platform_count++];
    reader->device = NULL;
    keys_set_defaults(platform_keys, reader->platform);
}

static void begin_device(struct reader *reader)
{
    struct config *config = reader->config;
    if (!reader->platform)
        begin_platform(reader);
    if (config->device_count == MAX_DEVICES)
        die("more than %d devices", MAX_DEVICES);
    reader->device = &config->devices[config->device_count++];
    keys_set_defaults(device_keys, reader->device);
    reader->device->platform_index = config->platform_count - 1;
    reader->device->max_live_events = config->max_live_events;
    reader->device->clock = KERNEL_CLOCK_BY_VENDOR;
}

/* This and the functions that call it return what is wrong with the line, or NULL. */
static const char *add_fault(struct reader *reader, char *value)
{
    struct config *config = reader->config;
    if (config->fault_count == MAX_FAULTS)
        return "too many faults at key";
    struct fault *fault = &config->faults[config->fault_count++];
    fault->device = reader->device;
    return parse_fault(value, fault) ? NULL : "bad value for key";
}

static const char *set_key(struct reader *reader, const char *name, char *value)
{
    if (reader->platform && !reader->device)
        return keys_set(platform_keys, reader->platform, name, value);
    if (strcmp(name, "fault") == 0)
        return add_fault(reader, value);
    return reader->device ? keys_set(device_keys, reader->device, name, value)
                          : keys_set(driver_keys, reader->config, name, value);
}

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

static char *cut_comment(char *line)
{
    char *mark = strchr(line, '#');
    while (mark && mark != line && !isspace((unsigned char)mark[-1]))
        mark = strchr(mark + 1, '#');
    if (mark)
        *mark = '\0';
    return line;
}

static const char *read_line(struct reader *reader, char *line)
{
    char *equals = strchr(line, '=');
    if (equals) {
        *equals = '\0';
        return set_key(reader, trim(line), trim(equals + 1));
    }
    if (strcmp(line, "[platform]") == 0)
        begin_platform(reader);
    else if (strcmp(line, "[device]") == 0)
        begin_device(reader);
    else if (*line)
        return "expected a section or key=value, not";
    return NULL;
}

static void read_file(struct reader *reader, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT)
        return;
    if (!file)
        die("cannot open %s: %s", path, strerror(errno));

    char *buffer = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; getline(&buffer, &capacity, file) >= 0; number++) {
        char *line = trim(cut_comment(buffer));
        const char *problem = read_line(reader, line);
        if (problem)
            die("%s:%u: %s '%s'", path, number, problem, line);
    }
    if (!feof(file))
        die("cannot read %s: %s", path, strerror(errno));
    free(buffer);
    (void)fclose(file);
}

static void choose_default_clock(struct device_config *device)
{
    if (device->clock == KERNEL_CLOCK_BY_VENDOR)
        device->clock =
            device->vendor_id == NVIDIA_VENDOR_ID ? KERNEL_CLOCK_GLOBALTIMER : KERNEL_CLOCK_NONE;
}

void config_load(struct config *config, const char *path)
{
    struct reader reader = {.config = config};
    config->max_live_events = DEFAULT_MAX_LIVE_EVENTS;
    read_file(&reader, path);
    if (!reader.platform)
        begin_device(&reader);
    for (size_t i = 0; i < config->device_count; i++)
        choose_default_clock(&config->devices[i]);
}
