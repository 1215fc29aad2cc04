/* SPDX-License-Identifier: BSD-3-Clause */
/* hold_mapped FD: map a descriptor as a recorder would, print "ready", and await the input's end.
 */
#include <sys/mman.h>

#include "check.h"

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    CHECK(mmap(NULL, 1, PROT_READ, MAP_SHARED, (int)strtol(argv[1], NULL, 10), 0) != MAP_FAILED);
    puts("ready");
    fflush(stdout);
    getchar();
    return 0;
}
