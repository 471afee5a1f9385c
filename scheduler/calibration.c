#include "scheduler/calibration.h"

#include <dirent.h>
#include <errno.h>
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

/* The marker has this size, so that a file that is cut short or lost does not go unnoticed. */
static off_t measurement_bytes(int folder)
{
    int bus = openat(folder, "bus", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = bus < 0 ? NULL : fdopendir(bus);
    off_t bytes = 0;
    for (struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        struct stat file;
        bytes +=
            fstatat(bus, entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode) ? file.st_size : 0;
    }
    if (listing) {
        (void)closedir(listing);
    }
    return bytes;
}

/* The holder may be a stopped process, so the wait has an end. Measuring GPUs takes long. */
static bool take_lock(int folder, unsigned gpus)
{
    for (int milliseconds = gpus ? 60000 : 1000; flock(folder, LOCK_EX | LOCK_NB) != 0;
         milliseconds--) {
        if (errno != EWOULDBLOCK || !milliseconds) {
            return false;
        }
        (void)usleep(1000);
    }
    return true;
}

static bool lock_folder(calibration *files, unsigned gpus)
{
    struct statvfs disk;
    files->folder = open(files->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (files->folder < 0) {
        return false;
    }
    if (strlen(files->path) > LONGEST_PATH || access(files->path, W_OK) != 0 ||
        fstatvfs(files->folder, &disk) != 0 || disk.f_bavail * disk.f_frsize < ROOM_NEEDED ||
        !take_lock(files->folder, gpus)) {
        (void)close(files->folder);
        return false;
    }
    struct stat mark;
    files->complete = fstatat(files->folder, marker, &mark, 0) == 0 &&
                      unlinkat(files->folder, marker, 0) == 0 &&
                      mark.st_size == measurement_bytes(files->folder);
    return true;
}

static bool open_cached(calibration *files, unsigned gpus)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *base = cache && *cache ? cache : getenv("HOME");
    char host[65] = "";
    if (!base || *base != '/' || gethostname(host, sizeof host - 1) != 0) {
        return false;
    }
    (void)snprintf(files->path, sizeof files->path, "%s%s/weft/calibration/%s-%u/", base,
                   base == cache ? "" : "/.cache", host, gpus);
    for (char *slash = strchr(files->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(files->path, S_IRWXU);
        *slash = '/';
    }
    return lock_folder(files, gpus);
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
    files->temporary = lock_folder(files, 0);
    if (!files->temporary) {
        (void)rmdir(files->path);
    }
    return files->temporary;
}

weft_status weft_calibration_open(calibration *files, unsigned gpus, weft_error *error)
{
    *files = (calibration){0};
    if (open_cached(files, gpus) || open_temporary(files, getenv("TMPDIR")) ||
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
        int mark = openat(files->folder, marker, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (mark >= 0) {
            files->complete = ftruncate(mark, measurement_bytes(files->folder)) == 0;
            (void)close(mark);
        }
    }
    (void)close(files->folder);
}
