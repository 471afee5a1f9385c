#include "scheduler/calibration.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define ROOM_NEEDED ((unsigned long)1 << 20)

/* StarPU keeps these paths in arrays of 256 bytes. */
#define LONGEST_PATH 150

static const char marker[] = "complete";

static bool lock_folder(calibration *files)
{
    struct statvfs disk;
    files->folder = open(files->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (files->folder < 0) {
        return false;
    }
    if (strlen(files->path) > LONGEST_PATH || access(files->path, W_OK) != 0 ||
        fstatvfs(files->folder, &disk) != 0 || disk.f_bavail * disk.f_frsize < ROOM_NEEDED ||
        flock(files->folder, LOCK_EX) != 0) {
        (void)close(files->folder);
        return false;
    }
    files->complete = unlinkat(files->folder, marker, 0) == 0;
    return true;
}

static bool open_cached(calibration *files)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *base = cache && *cache ? cache : getenv("HOME");
    char host[65] = "";
    if (!base || *base != '/' || gethostname(host, sizeof host - 1) != 0) {
        return false;
    }
    (void)snprintf(files->path, sizeof files->path, "%s%s/weft/calibration/%s/", base,
                   base == cache ? "" : "/.cache", host);
    for (char *slash = strchr(files->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(files->path, S_IRWXU);
        *slash = '/';
    }
    return lock_folder(files);
}

static bool open_temporary(calibration *files, const char *parent)
{
    if (!parent) {
        return false;
    }
    (void)snprintf(files->path, sizeof files->path, "%s/weft-XXXXXX", parent);
    if (!mkdtemp(files->path)) {
        return false;
    }
    files->temporary = lock_folder(files);
    if (!files->temporary) {
        (void)rmdir(files->path);
    }
    return files->temporary;
}

weft_status weft_calibration_open(calibration *files, weft_error *error)
{
    *files = (calibration){0};
    if (open_cached(files) || open_temporary(files, getenv("TMPDIR")) ||
        open_temporary(files, "/tmp") || open_temporary(files, "/dev/shm")) {
        return WEFT_OK;
    }
    return weft_fail(error, WEFT_EXHAUSTED,
                     "StarPU needs 1 MiB in the user's cache folder, TMPDIR, /tmp or /dev/shm");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void weft_calibration_close(calibration *files, bool started)
{
    if (files->temporary) {
        (void)nftw(files->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    } else if (started) {
        (void)mknodat(files->folder, marker, S_IFREG | S_IRUSR | S_IWUSR, 0);
    }
    (void)close(files->folder);
}
