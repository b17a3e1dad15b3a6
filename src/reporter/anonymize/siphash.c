/* A hash whose key cannot be worked out from its values, as that of string_hash could. */
#include <string.h>

#include "reporter/anonymize/pseudonym.h"

static uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static uint64_t little_endian(const unsigned char *bytes, size_t count)
{
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static void mix(uint64_t *sum, uint64_t *other, int bits)
{
    *sum += *other;
    *other = rotate(*other, bits) ^ *sum;
}

static void run_rounds(uint64_t state[4], int rounds)
{
    for (int round = 0; round < rounds; round++) {
        mix(&state[0], &state[1], 13);
        mix(&state[2], &state[3], 16);
        state[0] = rotate(state[0], 32);
        mix(&state[2], &state[1], 17);
        mix(&state[0], &state[3], 21);
        state[2] = rotate(state[2], 32);
    }
}

static void absorb(uint64_t state[4], uint64_t word)
{
    state[3] ^= word;
    run_rounds(state, 2);
    state[0] ^= word;
}

uint64_t keyed_hash(const struct secret *secret, const char *text)
{
    const uint64_t low = little_endian(secret->bytes, 8);
    const uint64_t high = little_endian(secret->bytes + 8, 8);
    uint64_t state[4] = {low ^ UINT64_C(0x736f6d6570736575), high ^ UINT64_C(0x646f72616e646f6d),
                         low ^ UINT64_C(0x6c7967656e657261), high ^ UINT64_C(0x7465646279746573)};

    const unsigned char *bytes = (const unsigned char *)text;
    const size_t length = strlen(text);
    size_t done = 0;
    for (; done + 8 <= length; done += 8)
        absorb(state, little_endian(bytes + done, 8));
    absorb(state, little_endian(bytes + done, length - done) | (uint64_t)length << 56);

    state[2] ^= 0xff;
    run_rounds(state, 4);
    return state[0] ^ state[1] ^ state[2] ^ state[3];
}
