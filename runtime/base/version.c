#include <swingle/swingle.h>

const char *swg_version(void) { return "0.1.0"; }
