/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/holders.h"

#include "core/util.h"
#include "format/tables.h"
#include "report/growth.h"

/* A path with less than this may have no row, and then counts for the path above it. */
#define PATH_RESOLUTION (128.0 * 1024)
#define MOST_PATHS 100

size_t rtssi_row_of_path(const rtss_table *retainers, const char *path, size_t length)
{
    size_t row = 0;
    for (; row < rtss_table_row_count(retainers); row++) {
        const char *other = rtssi_text_in(retainers, "path", row);
        if (strncmp(other, path, length) == 0 && !other[length])
            break;
    }
    return row;
}

/* What the first `length` characters of a path hold, with all longer paths. */
static double bytes_under(const rtss_table *table, const char *path, size_t length)
{
    double bytes = 0;
    for (size_t row = 0; length > 0 && row < rtss_table_row_count(table); row++) {
        const char *other = rtssi_text_in(table, "path", row);
        if (strncmp(other, path, length) == 0 &&
            (!other[length] || strncmp(other + length, " > ", 3) == 0))
            bytes += rtssi_amount_in(table, "bytes", row);
    }
    return bytes;
}

/* The most that can have piled up under a path in each second, since it never held less than 0. */
static double bound_by_emptiness(const rtssi_series *series)
{
    double bound = NAN;
    for (size_t i = 1; i < series->count; i++) {
        rtssi_point p = series->points[i];
        if (p.seconds >= series->points[series->count - 1].seconds / 2)
            bound = rtssi_least(bound, (p.value + PATH_RESOLUTION) / p.seconds);
    }
    return bound;
}

/* The trend of what lies under the start of a path, and of all the rest that lasts. */
static rtssi_trend trend_under(const rtssi_recording *r, const char *path, size_t length,
                               double swing, rtssi_trend *rest)
{
    rtssi_series under = {0};
    rtssi_series others = {0};
    RTSSI_EACH_TABLE (each, r, RTSSI_RETAINERS) {
        double bytes = bytes_under(each->table, path, length);
        rtssi_series_add(&under, each->seconds, bytes);
        /* What only a request in flight holds does not last. Threads that stay are counted next
         * time. */
        rtssi_series_add(&others, each->seconds,
                         rtssi_amount_in(each->table, "total_bytes", 0) - bytes -
                             rtssi_amount_in(each->table, "transient_bytes", 0));
    }
    rtssi_trend trend = rtssi_trend_of(&under, PATH_RESOLUTION + swing);
    trend.at_most = length == 0 ? 0 : rtssi_least(trend.at_most, bound_by_emptiness(&under));
    *rest = rtssi_trend_of(&others, RTSSI_LIVE_RESOLUTION);
    rtssi_series_release(&under);
    rtssi_series_release(&others);
    return trend;
}

static double fall_of_marks(const rtssi_recording *r)
{
    double peak = 0;
    double fall = 0;
    RTSSI_EACH_TABLE (each, r, RTSSI_RETAINERS) {
        double bytes = rtssi_amount_in(each->table, "total_bytes", 0);
        peak = rtssi_most(peak, bytes);
        fall = rtssi_most(fall, peak - bytes);
    }
    return fall;
}

/* A single table is of one constructor that grew. Its first row is the holder if it has nearly all.
 */
static const char *sole_holder(const rtss_table *table)
{
    double rest = 0;
    for (size_t row = 1; row < rtss_table_row_count(table); row++)
        rest += rtssi_amount_in(table, "bytes", row);
    bool is_of_one = rtssi_amount_in(table, "count", 0) > 0;
    return is_of_one && rest < rtssi_amount_in(table, "bytes", 0) / 20
               ? rtssi_text_in(table, "path", 0)
               : NULL;
}

rtssi_trend rtssi_trend_of_paths(const rtssi_recording *r, rtssi_trend total, const char **holder)
{
    const rtssi_timed_table *last = rtssi_last_table(r, RTSSI_RETAINERS);
    *holder = NULL;
    if (!last || last == rtssi_next_table(r, RTSSI_RETAINERS, NULL)) {
        *holder = last ? sole_holder(last->table) : NULL;
        return RTSSI_NO_TREND;
    }
    rtssi_trend rest;
    trend_under(r, "", 0, 0, &rest);
    rtssi_trend result = rest;
    result.at_least = result.rate =
        NAN; /* It lacks the first mark, and so may have missed a fall. */
    /* A major GC may have seen a fall that came and went between two marks, and under any path. */
    double unseen_fall = rtssi_most(total.fall - 2 * fall_of_marks(r), 0);
    double best = 0;
    for (size_t row = 0; row < RTSSI_MIN(rtss_table_row_count(last->table), MOST_PATHS); row++) {
        const char *path = rtssi_text_in(last->table, "path", row);
        rtssi_trend own = trend_under(r, path, strlen(path), unseen_fall, &rest);
        result.at_most = rtssi_least(result.at_most, own.at_most + rest.at_most);
        /* Data that only moves from one path to another is no growth. */
        double rise = own.last.value - own.first.value;
        double rest_fell = rest.first.value - rest.last.value;
        bool has_moved =
            rest_fell > rise / 2 && rest.fall < 1.25 * rest_fell && rest.at_most < 2 * own.at_most;
        bool is_growth = rtssi_grows(own) && !has_moved &&
                         !(own.at_least > rtssi_least(total.at_most, result.at_most));
        if (is_growth && !(own.at_least <= result.at_least)) {
            result.at_least = own.at_least;
            result.rate = own.rate;
        }
        /* Sure growth comes before a mere rise. Of two paths with the same, the longer says more.
         */
        double score = is_growth ? own.at_least : 1e-12 * (rise - own.fall - 4 * PATH_RESOLUTION);
        bool is_longer = *holder && strncmp(path, *holder, strlen(*holder)) == 0;
        bool is_shorter = *holder && strncmp(path, *holder, strlen(path)) == 0;
        if (score > best * (is_longer ? 0.6 : is_shorter ? 1 / 0.6 : 1)) {
            best = score;
            *holder = path;
        }
    }
    return result;
}
