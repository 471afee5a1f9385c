/* How every call reports failure: a status, and a message in the caller's weft_error. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

/* Marks what the shared library exports, with C linkage. */
#ifdef __cplusplus
#define WEFT_API extern "C" __attribute__((visibility("default")))
#else
#define WEFT_API __attribute__((visibility("default")))
#endif

#define WEFT_VERSION "0.1.0"

/* The values are also the exit statuses of the command. */
typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_REJECTED = 1,  /* a negative verdict: a proof is false, or a constraint fails */
    WEFT_INVALID = 2,   /* bad arguments or malformed input */
    WEFT_EXHAUSTED = 3, /* out of memory, or a device failed */
} weft_status;

/* The last argument of every call that can fail. It may be NULL, and is written only on failure. */
typedef struct weft_error {
    char message[1024];
} weft_error;

/* Writes a printf-style message to `error`, unless that is NULL, and returns `status`. */
WEFT_API weft_status weft_fail(weft_error *error, weft_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
