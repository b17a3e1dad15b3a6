/* The loader's drivers, and folders in which it finds one of them alone. */
#pragma once

#include "base/os/file.h"

LIST_TYPE(driver_folders, struct scratch_folder);

/* The libraries that the loader would load, with these changes to the environment. */
struct strings drivers_list(struct arena *arena, const struct strings *environment);

/* Of several such libraries, the one that a loaded file stands for; NULL unless that is clear. */
const char *drivers_find(const struct strings *libraries, const char *loaded_file);

/* Makes a value for OCL_ICD_VENDORS. */
MUST_CHECK bool drivers_isolate(struct arena *arena, struct driver_folders *made,
                                const char *library, const char **folder, struct error *error);
void drivers_remove_folders(struct arena *arena, struct driver_folders *made);
