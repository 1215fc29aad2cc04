/* SPDX-License-Identifier: BSD-3-Clause */
#include "runtimes/ghc/heap/ledger.h"

#include <stdlib.h>

#include "core/array.h"

/* Without a function, only the address tells one piece of a module's code from another. */
static void name_code(rtssi_ghc_ledger *ledger, const rtssi_ghc_place *place,
                      rtssi_ghc_traits *traits)
{
    char label[RTSSI_GHC_MAX_PLACE];
    if (place->language != GHC_IN_HASKELL || !place->address[0])
        return;
    traits->label.code = rtssi_texts_add(&ledger->paths.texts,
                                         rtssi_ghc_place_label(place, !place->function[0], label));
    traits->is_in_base =
        strncmp(place->module, "GHC.", 4) == 0 || strncmp(place->module, "Control.", 8) == 0;
}

static rtssi_ghc_traits name_frame(rtssi_ghc_ledger *ledger, const rtssi_ghc_info *info)
{
    rtssi_ghc_traits traits = {0};
    rtssi_ghc_place place;
    rtssi_ghc_place_of(ledger->heap->names, info->address, &place);
    name_code(ledger, &place, &traits);
    traits.label.name = traits.label.code;
    traits.label.is_silent = true;
    return traits;
}

static rtssi_ghc_traits name_object(rtssi_ghc_ledger *ledger, const rtssi_ghc_info *info)
{
    const char *of = ledger->heap->options->of;
    rtssi_ghc_kind kind;
    rtssi_ghc_kind_of(ledger->heap, info, &kind);
    rtssi_ghc_traits traits = {.role = kind.role,
                               .is_wanted = !of || rtssi_ghc_is_named(of, &kind)};
    bool is_data = info->family == GHC_CONSTR;
    bool is_code = (info->family >= GHC_FUN && info->family <= GHC_THUNK_STATIC) ||
                   info->is_ready_made || info->family == GHC_BLACKHOLE ||
                   info->family == GHC_AP_STACK;
    traits.label =
        (rtssi_label){.name = rtssi_texts_add(&ledger->paths.texts, kind.step),
                      .is_silent = (is_code || kind.role == GHC_BOX) && !(of && traits.is_wanted),
                      .is_collection = kind.role == GHC_COLLECTION || kind.role == GHC_LIST ||
                                       rtssi_ghc_is_slice(kind.role)};
    if (!is_data)
        name_code(ledger, &kind.place, &traits);
    return traits;
}

rtssi_ghc_traits rtssi_ghc_learn_traits(rtssi_ghc_ledger *ledger, uint32_t info)
{
    const rtssi_ghc_info *table = &ledger->heap->infos.items[info];
    rtssi_ghc_traits traits = {0};
    if (ledger->wants_paths && rtssi_ghc_is_frame(table->type))
        traits = name_frame(ledger, table);
    else if (ledger->wants_paths || table->family == GHC_CONSTR)
        traits = name_object(ledger, table);
    traits.is_known = true;
    if (!RTSSI_RESERVE(ledger->traits, ledger->traits_capacity, (size_t)info + 1)) {
        ledger->lacks_memory = true;
        return traits;
    }
    while (ledger->traits_count <= info)
        ledger->traits[ledger->traits_count++] = (rtssi_ghc_traits){0};
    return ledger->traits[info] = traits;
}

rtssi_ghc_traits rtssi_ghc_traits_at(rtssi_ghc_ledger *ledger, uint64_t address)
{
    rtssi_ghc_infos *infos = &ledger->heap->infos;
    const rtssi_ghc_info *info = address ? rtssi_ghc_info_at(infos, address) : NULL;
    return info ? rtssi_ghc_traits_of(ledger, (uint32_t)(info - infos->items))
                : (rtssi_ghc_traits){0};
}

uint32_t rtssi_ghc_add_root(rtssi_ghc_ledger *ledger, const char *name, uint32_t code)
{
    if (!ledger->wants_paths)
        return RTSSI_FIRST_STEP;
    return rtssi_paths_root(
        &ledger->paths,
        (rtssi_label){.name = rtssi_texts_add(&ledger->paths.texts, name), .code = code});
}

void rtssi_ghc_charge(rtssi_ghc_ledger *ledger, uint32_t step, rtssi_ghc_traits traits,
                      uint64_t bytes)
{
    ledger->total_bytes += bytes;
    if (!traits.is_wanted || ledger->paths.lacks_memory)
        return;
    rtssi_step *sums = &ledger->paths.steps[step];
    sums->bytes += bytes;
    sums->count += sums->label.name == traits.label.name;
}

void rtssi_ghc_charge_use(rtssi_ghc_ledger *ledger, uint32_t account, uint64_t buffer_bytes,
                          uint64_t used_bytes)
{
    if (ledger->wants_paths && account < ledger->paths.count) {
        ledger->paths.steps[account].buffer_bytes += buffer_bytes;
        ledger->paths.steps[account].used_bytes += used_bytes;
    } else if (account < ledger->tally.line_count) {
        ledger->tally.lines[account].buffer_bytes += buffer_bytes;
        ledger->tally.lines[account].used_bytes += used_bytes;
    }
}

void rtssi_ghc_ledger_release(rtssi_ghc_ledger *ledger)
{
    rtssi_ghc_tally_release(&ledger->tally);
    rtssi_paths_release(&ledger->paths);
    free(ledger->traits);
    free(ledger->threads);
    *ledger = (rtssi_ghc_ledger){.heap = ledger->heap, .wants_paths = ledger->wants_paths};
}
