/*
 * The product's outer loops, which every form shares. A block of rows is checksummed and transposed in one reading, so
 * that a byte holds one bit of several rows. It then stays in the first-level cache while every query is multiplied by it.
 *
 * A form defines, before it includes this:
 *   Vector, COLUMNS   a vector, and how many make a row
 *   BLOCK_GROUPS      an even number of groups to a block
 *   Block             a block, transposed
 *   Checksum          a CRC-32C under way, from begin_checksum to end_checksum
 *   transpose_column  puts a column of a group's rows in a Block
 *   read_group        does so for every column, and continues a Checksum over the group
 *   add_block         adds its product with each band's shares to that band's sums
 *   transpose_sums    turns a column of a band's sums into one of each query's reply
 */
#include "checksum.h"

/* How far ahead memory is asked for. */
enum { PREFETCH_BYTES = 16 << 10 };

/* Returns the checksum, continued over the rows. */
static uint32_t transpose_run(const uint8_t *rows, int groups, uint32_t checksum, Block *block, int first_group) {
    Checksum running = begin_checksum(checksum);
    for (int group = 0; group < groups; group++, rows += GROUP_BYTES) {
        UNROLLED for (int at = 0; at < GROUP_BYTES; at += 64) {
            __builtin_prefetch((const void *)((uintptr_t)rows + at + PREFETCH_BYTES), 0, 2);
        }
        read_group(rows, &running, block, first_group + group);
    }
    return end_checksum(&running);
}

/* The next row of a tile. */
typedef struct {
    Part *part, *end;
    int tile, row;
} Cursor;

INLINE const uint8_t *take(Cursor *cursor, int rows) {
    const uint8_t *taken = cursor->part->rows + cursor->tile * cursor->part->tile_stride + (int64_t)cursor->row * TILE_BYTES;
    cursor->row += rows;
    if (cursor->row == cursor->part->height) {
        cursor->part++;
        cursor->row = 0;
    }
    return taken;
}

/* Returns how many groups it filled, an even number. Rows past the last are zeros. */
static int transpose_block(Cursor *cursor, Block *block) {
    int group = 0;
    while (group < BLOCK_GROUPS && (cursor->part < cursor->end || group % 2 == 1)) {
        Part *part = cursor->part;
        int whole = part < cursor->end ? (part->height - cursor->row) / GROUP : 0;
        if (whole > 0) {
            int groups = whole < BLOCK_GROUPS - group ? whole : BLOCK_GROUPS - group;
            part->checksum = transpose_run(take(cursor, groups * GROUP), groups, part->checksum, block, group);
            group += groups;
        } else {
            uint8_t gathered[GROUP][TILE_BYTES] = {0};
            for (int row = 0; row < GROUP && (part = cursor->part) < cursor->end; row++) {
                memcpy(gathered[row], take(cursor, 1), TILE_BYTES);
                part->checksum = extend_checksum(part->checksum, gathered[row], TILE_BYTES);
            }
            UNROLLED for (int column = 0; column < COLUMNS; column++) {
                transpose_column((const uint8_t *)gathered, block, column, group);
            }
            group++;
        }
    }
    return group;
}

static void write_replies(const Product *product, int tile) {
    const Vector (*sums)[COLUMNS][BAND] = product->sums;
    for (int first = 0; first < product->queries; first += BAND) {
        for (int column = 0; column < COLUMNS; column++) {
            Vector vectors[BAND];
            memcpy(vectors, sums[first / BAND][column], sizeof vectors);
            transpose_sums(vectors);
            UNROLLED for (int query = 0; query < BAND; query++) {
                if (first + query < product->queries) {
                    uint8_t *reply = product->replies + (first + query) * product->reply_stride +
                                     (int64_t)tile * TILE_BYTES + column * sizeof(Vector);
                    Vector sum = {0};
                    if (product->add) {
                        memcpy(&sum, reply, sizeof sum);
                    }
                    sum ^= vectors[query];
                    memcpy(reply, &sum, sizeof sum);
                }
            }
        }
    }
}

static void multiply(const Product *product) {
    int bands = (product->queries + BAND - 1) / BAND;
    Block block;
    for (int tile = 0; tile < product->tiles; tile++) {
        Cursor cursor = {product->parts, product->parts + product->part_count, tile, 0};
        memset(product->sums, 0, (size_t)bands * BAND * TILE_BYTES);
        for (const uint64_t *shares = product->shares; cursor.part < cursor.end; shares += bands * BLOCK_GROUPS) {
            int groups = transpose_block(&cursor, &block);
            add_block(&block, groups, shares, bands, product->sums);
        }
        write_replies(product, tile);
    }
}
