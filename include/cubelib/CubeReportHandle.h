// An open report of libcuber, for the classes of this folder alone.
#ifndef CUBELIB_REPORT_HANDLE_H
#define CUBELIB_REPORT_HANDLE_H

#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "CubeError.h"

namespace cube {

namespace detail {

typedef std::map<std::string, std::string> Attributes;

// The position of `word` among `words`, which are in the order of an enumeration.
template <typename Enumeration>
Enumeration position_of(const std::string &word, std::initializer_list<const char *> words) {
    int position = 0;
    for (const char *known : words) {
        if (word == known) {
            return static_cast<Enumeration>(position);
        }
        position++;
    }
    throw RuntimeError("these headers are older than libcuber, which speaks of '" + word + "'");
}

class ReportHandle {
  public:
    ReportHandle(const std::string &path, cuber_view view) {
        check(cuber_open_view(path.c_str(), view, &report_));
    }
    ~ReportHandle() { cuber_close(report_); }
    ReportHandle(const ReportHandle &) = delete;
    ReportHandle &operator=(const ReportHandle &) = delete;

    const cuber_report *get() const { return report_; }

    [[noreturn]] void fail(const std::string &cause) const {
        throw RuntimeError(text(CUBER_REPORT, 0, CUBER_NAME) + ": " + cause);
    }

    uint32_t count(cuber_kind kind) const {
        uint32_t result = 0;
        check(cuber_count(report_, kind, &result));
        return result;
    }

    int64_t number(cuber_kind kind, uint32_t id, cuber_field field) const {
        int64_t result = 0;
        check(cuber_number(report_, kind, id, field, &result));
        return result;
    }

    // Programs keep references to names, so each text lives as long as the report.
    const std::string &text(cuber_kind kind, uint32_t id, cuber_field field) const {
        const char *result = nullptr;
        check(cuber_text(report_, kind, id, field, &result));
        std::lock_guard<std::mutex> lock(mutex_);
        std::string &kept = texts_[result];
        if (kept.empty() && *result != '\0') {
            kept = result;
        }
        return kept;
    }

    const Attributes &attributes(cuber_kind kind, uint32_t id) const {
        std::lock_guard<std::mutex> lock(mutex_);
        Attributes &kept = attributes_[std::make_pair(kind, id)];
        if (kept.empty()) {
            for (const cuber_pair &pair : list<cuber_pair>(cuber_attributes, kind, id)) {
                kept[pair.key] = pair.value;
            }
        }
        return kept;
    }

    std::string attribute(cuber_kind kind, uint32_t id, const std::string &key) const {
        const char *value = nullptr;
        check(cuber_attribute(report_, kind, id, key.c_str(), &value));
        return value == nullptr ? "" : value;
    }

    // All items of one of libcuber's lists.
    template <typename Item, typename Function, typename... Arguments>
    std::vector<Item> list(Function function, Arguments... arguments) const {
        size_t length = 0;
        check(function(report_, arguments..., nullptr, 0, &length));
        std::vector<Item> items(length);
        check(function(report_, arguments..., items.data(), items.size(), &length));
        return items;
    }

  private:
    cuber_report *report_ = nullptr;
    mutable std::mutex mutex_;
    mutable std::unordered_map<const char *, std::string> texts_;
    mutable std::map<std::pair<cuber_kind, uint32_t>, Attributes> attributes_;
};

} // namespace detail

} // namespace cube

#endif
