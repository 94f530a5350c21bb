#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64

#include "checksum.h"

#include <errno.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 20 };

static inline uint64_t sum_of_words(uint64_t offset, const char *bytes, size_t size, size_t width) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t sum = 0, place = offset * odd;
    for (size_t at = 0; at < size; at += width, place += width * odd) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, width);
        uint64_t mixed = (word ^ (word >> 32) ^ place) * odd;
        sum ^= word ? mixed ^ (mixed >> 32) : 0;
    }
    return sum;
}

void cubew_checksum_add(Checksum *checksum, uint64_t offset, const char *bytes, size_t size) {
    checksum->sum ^= checksum->value_size % 8 == 0   ? sum_of_words(offset, bytes, size, 8)
                     : checksum->value_size % 4 == 0 ? sum_of_words(offset, bytes, size, 4)
                                                     : sum_of_words(offset, bytes, size, 1);
}

static void read_fully(Team *team, int descriptor, uint64_t offset, char *bytes, size_t size) {
    for (size_t done = 0; done < size && !team->troubled;) {
        ssize_t count = pread(descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            cubew_team_trouble(team, "cannot read the rows back: %s",
                               count ? strerror(errno) : "the file is cut off");
    }
}

void cubew_checksum_verify(Checksum checksum, Team *team, int descriptor) {
    int ranks;
    MPI_Comm_size(team->comm, &ranks);
    uint64_t chunks = (checksum.end - checksum.start + CHUNK_BYTES - 1) / CHUNK_BYTES;
    uint64_t share = (chunks + (uint64_t)ranks - 1) / (uint64_t)ranks * CHUNK_BYTES;
    uint64_t offset = checksum.start + (uint64_t)team->rank * share;
    uint64_t end = offset + share < checksum.end ? offset + share : checksum.end;

    char *chunk = offset < end ? cubew_team_allocate(team, CHUNK_BYTES, 1) : NULL;
    for (; offset < end && !team->troubled; offset += CHUNK_BYTES) {
        size_t size = end - offset < CHUNK_BYTES ? end - offset : CHUNK_BYTES;
        read_fully(team, descriptor, offset, chunk, size);
        cubew_checksum_add(&checksum, offset, chunk, size);
    }
    free(chunk);
    if (cubew_team_is_well(team) && cubew_team_reduce(team, checksum.sum, MPI_BXOR) != 0)
        cubew_team_trouble(team, "cannot write the rows: some did not reach the file");
}
