/* A pipe gives its bytes once, but a sweep reads its inputs for each case. So what a pipe has given is kept. */
#ifndef COMMON_FORMATS_PIPES_H
#define COMMON_FORMATS_PIPES_H

#include <stdio.h>
#include <sys/stat.h>

/* A stream from the pipe's first byte, however often it has been opened and under whichever path. `status` is the
   path's. NULL is a failure, and sets errno. For one thread only; the bytes are kept until the process ends. */
FILE *pipe_open(const char *path, const struct stat *status);

#endif
