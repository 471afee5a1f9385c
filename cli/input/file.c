#include "cli/input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

weft_status file_failure(const char *verb, const char *path, weft_error *error)
{
    int cause = errno;
    bool exhausted = cause == ENOMEM || cause == ENOSPC || cause == EDQUOT || cause == EFBIG ||
                     cause == EIO || cause == EMFILE || cause == ENFILE;
    return weft_fail(error, exhausted ? WEFT_EXHAUSTED : WEFT_INVALID, "cannot %s %s: %s", verb,
                     path, strerror(cause));
}

static bool read_to_end(input_file *file, int descriptor)
{
    char *bytes = NULL;
    for (size_t capacity = 0;;) {
        if (file->size == capacity) {
            capacity = capacity ? 2 * capacity : 65536;
            char *larger = realloc(bytes, capacity);
            if (!larger) {
                return false;
            }
            file->bytes = bytes = larger;
        }
        ssize_t count = read(descriptor, bytes + file->size, capacity - file->size);
        if (count <= 0) {
            return count == 0;
        }
        file->size += (size_t)count;
    }
}

static bool load(input_file *file, int descriptor)
{
    struct stat found;
    if (fstat(descriptor, &found) == 0 && S_ISREG(found.st_mode) && found.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)found.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes != MAP_FAILED) {
            *file = (input_file){file->path, bytes, (size_t)found.st_size, true};
            return true;
        }
    }
    return read_to_end(file, descriptor);
}

weft_status file_open(input_file *file, const char *path, weft_error *error)
{
    *file = (input_file){.path = path};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return file_failure("read", path, error);
    }
    weft_status status = load(file, descriptor) ? WEFT_OK : file_failure("read", path, error);
    close(descriptor);
    return status;
}

void file_close(input_file *file)
{
    if (file->mapped) {
        munmap((void *)file->bytes, file->size);
    } else {
        free((void *)file->bytes);
    }
    *file = (input_file){.path = file->path};
}

const char *file_text(const input_file *file)
{
    return file->bytes + (file->size >= 3 && memcmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}
