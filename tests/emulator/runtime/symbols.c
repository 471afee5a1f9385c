/* Finds a kernel's name and the __shared__ variables in the symbol table of its module. They are
 * the thread-local variables of C++ functions: one in the function _Zf is named _ZZfE... */
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime.h"

typedef ElfW(Sym) symbol;

typedef struct module {
    struct module *next;
    uintptr_t base;
    const symbol *symbols;
    size_t symbol_count;
    const char *names;
    symbol *shared;
    size_t shared_count;
} module;

/* What the dynamic linker knows of the module that holds an address. */
typedef struct loaded {
    uintptr_t address, base;
    const char *path;
    char *thread_data;
} loaded;

static int match_module(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    loaded *wanted = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            wanted->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            wanted->base = object->dlpi_addr;
            wanted->path = *object->dlpi_name ? object->dlpi_name : "/proc/self/exe";
            wanted->thread_data = object->dlpi_tls_data;
            return 1;
        }
    }
    return 0;
}

static loaded locate_module(const void *kernel)
{
    loaded found = {.address = (uintptr_t)kernel};
    if (!dl_iterate_phdr(match_module, &found)) {
        violation("%p is not a kernel", kernel);
    }
    return found;
}

static void read_symbols(module *target, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    const char *image = file < 0
                            ? MAP_FAILED
                            : mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (image == MAP_FAILED) {
        violation("cannot read %s", path);
    }
    close(file);
    const ElfW(Ehdr) *header = (const void *)image;
    const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_type == SHT_SYMTAB) {
            target->symbols = (const void *)(image + sections[i].sh_offset);
            target->symbol_count = sections[i].sh_size / sizeof(symbol);
            target->names = image + sections[sections[i].sh_link].sh_offset;
            return;
        }
    }
    violation("%s holds kernels, so it must not be stripped", path);
}

static const module *load_module(loaded object)
{
    static module *modules;
    for (const module *known = modules; known; known = known->next) {
        if (known->base == object.base) {
            return known;
        }
    }
    module *created = zeroed(sizeof *created);
    *created = (module){.next = modules, .base = object.base};
    read_symbols(created, object.path);
    created->shared = zeroed(created->symbol_count * sizeof(symbol));
    for (size_t i = 0; i < created->symbol_count; i++) {
        symbol entry = created->symbols[i];
        if (ELF64_ST_TYPE(entry.st_info) == STT_TLS && entry.st_shndx != SHN_UNDEF &&
            strncmp(created->names + entry.st_name, "_ZZ", 3) == 0) {
            created->shared[created->shared_count++] = entry;
        }
    }
    return modules = created;
}

static bool is_declared_in(const char *variable, const char *function)
{
    if (strncmp(function, "_Z", 2) != 0) {
        return false;
    }
    size_t length = strlen(function + 2);
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): it compares a prefix */
    return strncmp(variable + 3, function + 2, length) == 0 && variable[3 + length] == 'E';
}

kernel_symbols find_symbols(const void *kernel)
{
    const module *home = load_module(locate_module(kernel));
    kernel_symbols found = {.kernel = kernel, .name = "a kernel", .module = home};
    for (size_t i = 0; i < home->symbol_count; i++) {
        const symbol *entry = &home->symbols[i];
        if (ELF64_ST_TYPE(entry->st_info) == STT_FUNC &&
            home->base + entry->st_value == (uintptr_t)kernel &&
            !strstr(home->names + entry->st_name, ".localalias")) {
            found.name = home->names + entry->st_name;
        }
    }
    /* Static kernels of one name in several files cannot be told apart, so the least is taken. */
    for (size_t i = 0; i < home->shared_count; i++) {
        const char *name = home->names + home->shared[i].st_name;
        size_t size = is_declared_in(name, found.name) ? home->shared[i].st_size : 0;
        for (size_t j = 0; j < home->shared_count && size > 0; j++) {
            size_t other = home->shared[j].st_size;
            if ((other < size || (other == size && j < i)) &&
                strcmp(name, home->names + home->shared[j].st_name) == 0) {
                size = 0;
            }
        }
        found.shared_bytes += size;
    }
    return found;
}

span *shared_variables(size_t *count, const kernel_symbols *kernel)
{
    const module *home = kernel->module;
    char *thread_data = locate_module(kernel->kernel).thread_data;
    /* A module loaded by dlopen has no such data until this thread first touches it. */
    *count = thread_data ? home->shared_count : 0;
    span *variables = zeroed(*count * sizeof *variables);
    for (size_t i = 0; i < *count; i++) {
        variables[i] = (span){thread_data + home->shared[i].st_value, home->shared[i].st_size};
    }
    return variables;
}
