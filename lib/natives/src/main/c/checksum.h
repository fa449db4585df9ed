/* CRC-32C, by the processor's own instruction. */
#ifndef POPCORN_CHECKSUM_H
#define POPCORN_CHECKSUM_H

#include "kernel.h"

#include <immintrin.h>
#include <string.h>

/* The state is the checksum's complement. */
INLINE uint64_t absorb_word(uint64_t state, const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return _mm_crc32_u64(state, word);
}

INLINE uint32_t extend_checksum(uint32_t checksum, const void *bytes, int length) {
    uint64_t state = ~checksum;
    for (int at = 0; at < length; at += sizeof(uint64_t)) {
        state = absorb_word(state, (const uint8_t *)bytes + at);
    }
    return ~(uint32_t)state;
}

#endif
