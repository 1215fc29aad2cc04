/* SPDX-License-Identifier: BSD-3-Clause */
#include "target/processor.h"

#define MAX_LEAD_IN 4096

/* The list of processors. Each is one file of this folder. */
extern const rtssi_processor rtssi_x86_64, rtssi_aarch64;
static const rtssi_processor *const processors[] = {&rtssi_x86_64, &rtssi_aarch64};

const rtssi_processor *rtssi_processor_of(const rtssi_image *image)
{
    for (size_t i = 0; i < RTSSI_COUNT(processors); i++)
        if (processors[i]->machine == image->machine)
            return processors[i];
    return NULL;
}

bool rtssi_find_use(rtssi_image *image, uint64_t address, uint64_t *site)
{
    const rtssi_processor *processor = rtssi_processor_of(image);
    return processor && rtssi_image_find_code(image, processor->match_use, &address, site);
}

static void run_decoder(const rtssi_image *image, rtssi_decoder *decoder, size_t lead_in,
                        rtssi_span span, rtssi_references *found)
{
    uint64_t start = span.start;
    uint64_t end = span.end;
    const rtssi_segment *segment = rtssi_image_segment_at(image, end - 1);
    segment = segment ? segment : rtssi_image_segment_at(image, start);
    if (!segment || start >= end)
        return;
    start = RTSSI_MAX(start, segment->start);

    unsigned char bytes[MAX_LEAD_IN + RTSSI_MAX_CODE];
    lead_in = RTSSI_MIN(lead_in, MAX_LEAD_IN);
    rtssi_code code = {.image = image, .bytes = bytes};
    code.first = (size_t)RTSSI_MIN(lead_in, start - segment->start);
    code.address = start - code.first;
    size_t length = code.first + (size_t)RTSSI_MIN(end - start, RTSSI_MAX_CODE);
    code.length = rtssi_image_read(image, code.address, bytes, length);
    decoder(&code, found);
}

void rtssi_find_references(const rtssi_image *image, uint64_t start, uint64_t end,
                           rtssi_references *found)
{
    found->count = 0;
    const rtssi_processor *processor = rtssi_processor_of(image);
    if (processor)
        run_decoder(image, processor->decode, processor->lead_in, (rtssi_span){start, end}, found);
}

void rtssi_find_accesses(const rtssi_image *image, uint64_t start, uint64_t end,
                         rtssi_references *found)
{
    found->count = 0;
    const rtssi_processor *processor = rtssi_processor_of(image);
    if (processor)
        run_decoder(image, processor->list_accesses, 0, (rtssi_span){start, end}, found);
}
