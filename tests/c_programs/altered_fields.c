/* SPDX-License-Identifier: BSD-3-Clause */

/* Preloaded, this makes librtsstats look like another release: CHANGE alters its last field. */

#include <dlfcn.h>

#include <rtsstats/rtsstats.h>

#ifndef CHANGE
#define CHANGE (void)0
#endif

typedef const rtss_field *field_at_function(size_t);

const rtss_field *rtss_field_at(size_t index)
{
    static rtss_field last;
    field_at_function *real = (field_at_function *)dlsym(RTLD_NEXT, "rtss_field_at");

    /* The second test also keeps the library linked in where unused ones are dropped. */
    if (!real(index) || real(index)->offset + 8 < rtss_sizeof("rtss_stats"))
        return real(index);
    last = *real(index);
    CHANGE;
    return &last;
}
