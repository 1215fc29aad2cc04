/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/list.h"

#include <stdlib.h>

#include "top/screen.h"
#include "top/terminal.h"

#define SPARKLINE 12
#define ALARMING_SHARE 0.9

/* On a narrow screen, a column is left out below `needs` characters. */
static const struct column {
    const char *title;
    char key;
    int width;
    size_t needs;
} columns[FIGURE_COUNT] = {
    [ALLOCATION] = {"ALLOC/s", 'a', 8, 56}, [LIVE] = {"LIVE", 'l', 10, 44},
    [HEAP] = {"HEAP", 'h', 8, 0},           [LIMIT] = {"LIMIT", 'm', 6, 64},
    [CPU] = {"CPU%", 'c', 5, 80},           [GC_SHARE] = {"GC%", 'g', 4, 32},
    [PAUSE] = {"PAUSE", 'p', 6, 72},
};
#define RUNTIME_NEEDS 80
#define SPARKLINE_NEEDS 100

static figure by; /* For in_order(), since older C libraries lack qsort_r(). */

static int in_order(const void *left, const void *right)
{
    const watched *a = *(watched *const *)left;
    const watched *b = *(watched *const *)right;
    if (by < FIGURE_COUNT && a->figures[by] != b->figures[by])
        return a->figures[by] > b->figures[by] ? -1 : 1;
    return (a->pid > b->pid) - (a->pid < b->pid);
}

static size_t place_of_selected(const list_view *view, const fleet *f)
{
    for (size_t i = 0; i < f->count; i++)
        if (f->members[i]->pid == view->selected)
            return i;
    return 0;
}

static void draw_titles(screen *s, figure order)
{
    char buffer[MAX_SCREEN_COLUMNS];
    rtssi_text line = RTSSI_TEXT(buffer);
    rtssi_text_add(&line, "%7s%s", order == FIGURE_COUNT ? "*PID" : "PID",
                   s->columns >= RUNTIME_NEEDS ? " RUNTIME" : "");
    for (figure i = 0; i < FIGURE_COUNT; i++) {
        int gap = columns[i].width + 1 - (int)strlen(columns[i].title);
        if (s->columns >= columns[i].needs)
            rtssi_text_add(&line, "%*s%s", gap, i == order ? "*" : "", columns[i].title);
    }
    if (s->columns >= SPARKLINE_NEEDS)
        rtssi_text_add(&line, " %*s", SPARKLINE, "HEAP LATELY");
    screen_line(s, HEADING, "%s COMMAND", buffer);
}

/* A program's folder is the least telling part of its command line. */
static const char *without_folder(const char *command)
{
    const char *slash = memrchr(command, '/', strcspn(command, " "));
    return slash ? slash + 1 : command;
}

static void draw_process(screen *s, const watched *w, bool is_selected)
{
    char buffer[MAX_SCREEN_COLUMNS];
    rtssi_text line = RTSSI_TEXT(buffer);
    bool is_read = w->error.status == RTSS_OK;
    rtssi_text_add(&line, "%7d", w->pid);
    if (s->columns >= RUNTIME_NEEDS)
        rtssi_text_add(&line, " %-7s", rtss_code_word("runtime", w->source->runtime->code));
    for (figure i = 0; i < FIGURE_COUNT; i++)
        if (s->columns >= columns[i].needs)
            rtssi_text_add(&line, " %*s", columns[i].width, is_read ? w->cells[i].text : "?");
    if (s->columns >= SPARKLINE_NEEDS) {
        double values[SPARKLINE];
        watched_history(w, HEAP, values, SPARKLINE);
        rtssi_text_add(&line, " ");
        screen_add_sparkline(s, &line, values, SPARKLINE);
    }
    style look = is_selected ? SELECTED : PLAIN;
    if (w->figures[LIMIT] >= ALARMING_SHARE || strcmp(w->cells[PAUSE].text, RTSSI_STALL) == 0)
        look = is_selected ? SELECTED_AND_ALARMING : ALARMING;
    screen_line(s, look, "%s %s", buffer, without_folder(w->command));
}

void list_draw(list_view *view, fleet *f, int64_t interval_ns)
{
    by = view->order;
    if (f->count > 0)
        qsort(f->members, f->count, sizeof(watched *), in_order);
    screen s = screen_begin();
    size_t unreadable = fleet_count_unreadable(f);
    char buffer[200];
    rtssi_text title = RTSSI_TEXT(buffer);
    rtssi_text_add(&title, "%zu process%s; rates and pauses are of the last %.3g s", f->count,
                   f->count == 1 ? "" : "es", WINDOW * (double)interval_ns / 1e9);
    if (unreadable > 0)
        rtssi_text_add(&title, "; %zu cannot be read: see `rtsstats ps --all`", unreadable);
    screen_line(&s, PLAIN, "%s", buffer);
    draw_titles(&s, view->order);

    size_t selected = place_of_selected(view, f);
    view->page = RTSSI_MAX(screen_room(&s), 1);
    view->first_shown = RTSSI_MIN(view->first_shown, selected);
    if (selected >= view->first_shown + view->page)
        view->first_shown = selected + 1 - view->page;
    for (size_t i = view->first_shown; i < f->count && screen_room(&s) > 0; i++)
        draw_process(&s, f->members[i], i == selected);
    screen_end(&s,
               "q quit  Enter open  sort: a alloc l live h heap m limit c CPU g GC p pause n pid");
}

watched *list_take_key(list_view *view, const fleet *f, int key)
{
    for (figure i = 0; i <= FIGURE_COUNT; i++)
        if (key == (i < FIGURE_COUNT ? columns[i].key : 'n'))
            *view = (list_view){.order = i};
    if (f->count == 0)
        return NULL;
    size_t place = place_of_selected(view, f);
    size_t step = key == KEY_PAGE_UP || key == KEY_PAGE_DOWN ? view->page : 1;
    if (key == KEY_UP || key == KEY_PAGE_UP)
        place -= RTSSI_MIN(place, step);
    else if (key == KEY_DOWN || key == KEY_PAGE_DOWN)
        place = RTSSI_MIN(place + step, f->count - 1);
    else if (key != KEY_ENTER)
        return NULL;
    view->selected = f->members[place]->pid;
    return key == KEY_ENTER ? f->members[place] : NULL;
}
