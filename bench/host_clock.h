#include "procedures/host_clock.h"
