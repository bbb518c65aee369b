/* Counts with PAPI by itself. */
#include <papi.h>
#include <stdio.h>

int main(void)
{
    int set = PAPI_NULL;
    long long count = 0;
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_create_eventset(&set) != PAPI_OK ||
        PAPI_add_named_event(set, "perf::TASK-CLOCK") != PAPI_OK || PAPI_start(set) != PAPI_OK)
        return 1;
    while (count < 30000000)
        if (PAPI_read(set, &count) != PAPI_OK)
            return 2;
    PAPI_shutdown();
    puts("counted");
    return 0;
}
