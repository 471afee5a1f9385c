#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/file.h"

#define MAX_OPEN 8

/* The names of the temporary files; a free one is empty. */
static char temporaries[MAX_OPEN][PATH_MAX];
static mode_t creation_mask;

static void remove_temporaries(void)
{
    for (size_t index = 0; index < MAX_OPEN; index++) {
        if (temporaries[index][0]) {
            unlink(temporaries[index]);
        }
    }
}

static void die_of(int signal_number)
{
    remove_temporaries();
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void die_of_gpu_fault(int signal_number)
{
    static const char message[] = "weft: a GPU failed while it ran a kernel, or its driver did\n";
    (void)signal_number;
    remove_temporaries();
    ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    _exit(WEFT_EXHAUSTED);
}

void output_guard_gpus(const weft_runtime *runtime)
{
    if (weft_runtime_machine(runtime)->gpus) {
        (void)signal(SIGABRT, die_of_gpu_fault);
    }
}

void output_guard_process(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) {
        if (signal(fatal[index], die_of) == SIG_IGN) {
            (void)signal(fatal[index], SIG_IGN);
        }
    }
    /* A limit on file sizes then shows as a failed write. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)atexit(remove_temporaries);
    creation_mask = umask(0);
    umask(creation_mask);
}

/* Writes folder/name to a buffer of PATH_MAX bytes. */
static bool join(char *path, const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/* Finds the file that writing to `path` would replace, and its folder. Both are left empty for a
 * device or a pipe. On failure errno has the cause. */
static bool resolve(char target[PATH_MAX], char folder[PATH_MAX], const char *path)
{
    target[0] = folder[0] = '\0';
    struct stat found;
    bool exists = stat(path, &found) == 0;
    if (!exists && errno != ENOENT) {
        return false;
    }
    if ((exists && S_ISDIR(found.st_mode)) || path[strlen(path) - 1] == '/') {
        errno = EISDIR;
        return false;
    }
    if (exists && access(path, W_OK) != 0) {
        return false;
    }
    if (exists && !S_ISREG(found.st_mode)) {
        return true;
    }
    char whole[PATH_MAX];
    if (exists ? !realpath(path, whole) : !join(whole, path[0] == '/' ? "" : ".", path)) {
        return false;
    }
    char *slash = strrchr(whole, '/');
    *slash = '\0';
    return realpath(whole[0] ? whole : "/", folder) && access(folder, W_OK | X_OK) == 0 &&
           join(target, folder, slash + 1);
}

static bool same_file(const char *one_path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return stat(one_path, &one) == 0 && stat(other_path, &other) == 0 && S_ISREG(one.st_mode) &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool is_input(const command_line *line, const char *path)
{
    for (size_t index = 0; index < line->operand_count; index++) {
        if (same_file(line->operands[index], path)) {
            return true;
        }
    }
    for (size_t index = 0; index < line->votes.validator_count; index++) {
        if (same_file(line->votes.validators[index], path)) {
            return true;
        }
    }
    if (line->votes.trusted && same_file(line->votes.trusted, path)) {
        return true;
    }
    const char *values = line->public_values;
    return values && values[0] == '@' && same_file(values + 1, path);
}

/* A device such as /dev/null may take both. */
static bool is_standard_output(const char *path)
{
    struct stat named;
    struct stat standard;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           !S_ISCHR(named.st_mode) && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino;
}

weft_status output_check_paths(const command_line *line, weft_error *error)
{
    const char *paths[] = {line->dry_run ? NULL : line->output, line->dot, line->timeline};
    char targets[sizeof paths / sizeof *paths][PATH_MAX] = {""};
    char folder[PATH_MAX];
    for (size_t index = 0; index < sizeof paths / sizeof *paths; index++) {
        const char *path = paths[index];
        if (!path) {
            continue;
        }
        if (is_input(line, path)) {
            return weft_fail(error, WEFT_INVALID, "%s is an input, and will not be overwritten",
                             path);
        }
        if (is_standard_output(path)) {
            return weft_fail(error, WEFT_INVALID,
                             "%s is the standard output, where the report goes", path);
        }
        if (!resolve(targets[index], folder, path)) {
            return file_failure("write", path, error);
        }
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (targets[index][0] && strcmp(targets[index], targets[earlier]) == 0) {
                return weft_fail(error, WEFT_INVALID, "%s is named for two outputs", path);
            }
        }
    }
    return WEFT_OK;
}

weft_status output_make_folder(const char *path, weft_error *error)
{
    char prefix[PATH_MAX];
    bool made = join(prefix, path, "");
    for (char *slash = prefix; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(prefix, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    return made ? WEFT_OK : file_failure("create", path, error);
}

/* On failure errno has the cause. */
static FILE *open_temporary(output_file *file, const char *folder)
{
    size_t index = 0;
    while (index < MAX_OPEN && temporaries[index][0]) {
        index++;
    }
    char name[PATH_MAX];
    errno = EMFILE;
    int descriptor = index < MAX_OPEN && join(name, folder, ".weft-XXXXXX") ? mkstemp(name) : -1;
    if (descriptor < 0) {
        return NULL;
    }
    file->temporary = memcpy(temporaries[index], name, strlen(name) + 1);
    struct stat replaced;
    bool replaces = stat(file->target, &replaced) == 0;
    /* Some file systems have no modes. */
    (void)fchmod(descriptor, replaces ? replaced.st_mode & 0777 : 0666 & ~creation_mask);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        close(descriptor);
    }
    return stream;
}

weft_status output_open(output_file *file, const char *path, weft_error *error)
{
    *file = (output_file){.path = path};
    char folder[PATH_MAX];
    if (resolve(file->target, folder, path)) {
        file->stream = folder[0] ? open_temporary(file, folder) : fopen(path, "wb");
    }
    return file->stream ? WEFT_OK : file_failure("write", path, error);
}

static weft_status close_stream(output_file *file, weft_status status, weft_error *error)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    if (status == WEFT_OK && (fflush(stream) != 0 || ferror(stream) ||
                              (file->temporary && fdatasync(fileno(stream)) != 0))) {
        status = file_failure("write", file->path, error);
    }
    if (fclose(stream) != 0 && status == WEFT_OK) {
        status = file_failure("write", file->path, error);
    }
    return status;
}

weft_status output_finish(output_file *files, size_t count, weft_status status, weft_error *error)
{
    for (output_file *file = files; file < files + count; file++) {
        status = file->stream ? close_stream(file, status, error) : status;
    }
    for (output_file *file = files; file < files + count; file++) {
        if (!file->temporary) {
            continue;
        }
        if (status == WEFT_OK && rename(file->temporary, file->target) != 0) {
            status = file_failure("write", file->path, error);
        }
        if (status != WEFT_OK) {
            unlink(file->temporary);
        }
        file->temporary[0] = '\0';
        file->temporary = NULL;
    }
    return status;
}

weft_status output_open_in(output_file *file, char path[PATH_MAX], const char *folder,
                           const char *name, weft_error *error)
{
    int length = snprintf(path, PATH_MAX, "%s%s%s", folder,
                          folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    errno = ENAMETOOLONG;
    return length < PATH_MAX ? output_open(file, path, error)
                             : file_failure("write to", folder, error);
}

weft_status output_write(const char *path, const void *bytes, size_t size, weft_error *error)
{
    output_file file = {0};
    weft_status status = output_open(&file, path, error);
    if (file.stream) {
        (void)fwrite(bytes, 1, size, file.stream);
    }
    return output_finish(&file, 1, status, error);
}
