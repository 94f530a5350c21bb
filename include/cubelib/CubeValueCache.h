// The values that have been read. For class Cube alone.
#ifndef CUBELIB_VALUE_CACHE_H
#define CUBELIB_VALUE_CACHE_H

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "CubeReportHandle.h"

namespace cube {

namespace detail {

// Programs ask for one value at a time, in any order, while a report is read by rows. So each
// question reads its neighbours too, and all stay until the report is closed.
class ValueCache {
  public:
    explicit ValueCache(const ReportHandle &report) : report_(report) {
        for (cuber_kind kind = CUBER_REPORT; kind <= CUBER_LOCATION; kind++) {
            counts_[kind] = report.count(kind);
        }
    }

    // The fields of one value, of which it has `fields`.
    const cuber_word *find(cuber_choice metric, size_t fields, cuber_choice calls,
                           cuber_choice places) {
        const size_t row_length = counts_[places.kind] * fields;
        const uint32_t height = rows_per_block(calls, places, row_length);
        const uint32_t first_row = calls.id - calls.id % height;
        const size_t offset = (calls.id - first_row) * row_length + places.id * fields;
        calls.id = first_row;

        std::lock_guard<std::mutex> lock(mutex_);
        Block &block = tables_[table_key(metric, calls, places)][first_row];
        if (block.empty()) {
            const uint32_t rows = std::min(height, counts_[calls.kind] - first_row);
            block = read(metric, calls, rows, places, rows * row_length);
        }
        return &block[offset];
    }

  private:
    typedef std::vector<cuber_word> Block;
    // The blocks by the id of their first row.
    typedef std::unordered_map<uint32_t, Block> Table;

    uint32_t rows_per_block(cuber_choice calls, cuber_choice places, size_t row_length) const {
        // A megabyte is read about as quickly as a single value.
        const size_t block_fields = 128 * 1024;
        if (places.kind == CUBER_REPORT) {
            return counts_[calls.kind];
        }
        if (calls.kind != CUBER_CNODE) {
            return 1;
        }
        // The rows of groups and nodes are made from the longer ones of locations.
        const size_t longest = std::max<size_t>(row_length, counts_[CUBER_LOCATION]);
        return static_cast<uint32_t>(std::max<size_t>(block_fields / longest, 1));
    }

    static uint64_t table_key(cuber_choice metric, cuber_choice calls, cuber_choice places) {
        // A flavour takes one bit, and a kind three.
        const uint32_t of_calls = calls.kind << 1 | calls.flavour;
        const uint32_t of_places = places.kind << 1 | places.flavour;
        return static_cast<uint64_t>(metric.id) << 9 | metric.flavour << 8 | of_calls << 4 |
               of_places;
    }

    Block read(cuber_choice metric, cuber_choice calls, uint32_t rows, cuber_choice places,
               size_t length) const {
        Block block(length);
        if (places.kind != CUBER_REPORT) {
            places.id = CUBER_EACH;
        } else if (calls.kind != CUBER_REPORT) {
            calls.id = CUBER_EACH;
        }
        if (calls.kind == CUBER_CNODE && places.id == CUBER_EACH) {
            check(cuber_rows(report_.get(), metric, calls, rows, places, block.data(), length));
        } else {
            check(cuber_fields(report_.get(), metric, calls, places, block.data(), length));
        }
        return block;
    }

    const ReportHandle &report_;
    uint32_t counts_[CUBER_LOCATION + 1] = {};
    std::mutex mutex_;
    std::unordered_map<uint64_t, Table> tables_;
};

} // namespace detail

} // namespace cube

#endif
