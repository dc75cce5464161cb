/* Reading a compiler's messages. */
#ifndef SWINGLE_RUNTIME_COMPILE_COMPILE_LOG_H
#define SWINGLE_RUNTIME_COMPILE_COMPILE_LOG_H

#include <swingle/swingle.h>

/* If the log has a message marked SWG_BRIEFLY, or tells of an unlisted procedure, fails with that alone: the other
 * errors follow from it. */
swg_status swg_fail_if_brief(const char *log);

#endif
