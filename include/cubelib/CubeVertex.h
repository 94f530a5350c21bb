// What all entities of a report share: an id, attributes and a place in a tree.
#ifndef CUBELIB_VERTEX_H
#define CUBELIB_VERTEX_H

#include <map>
#include <string>
#include <vector>

#include "CubeReportHandle.h"
#include "CubeTypes.h"

namespace cube {

namespace detail {
class Definitions;
}

class Vertex {
  public:
    Vertex(const detail::ReportHandle &report, cuber_kind kind, uint32_t id)
        : report_(report), kind_(kind), index_(id), id_(id) {}
    Vertex(const Vertex &) = delete;
    Vertex &operator=(const Vertex &) = delete;
    virtual ~Vertex() = default;

    uint32_t get_id() const { return id_; }
    // The id is the program's to change. Values do not depend on it.
    void set_id(uint32_t id) { id_ = id; }

    Vertex *get_parent() const { return parent_; }
    unsigned int num_children() const { return static_cast<unsigned int>(children_.size()); }
    const std::vector<Vertex *> &get_children() const { return children_; }

    Vertex *get_child(unsigned int position) const {
        if (position >= children_.size()) {
            report_.fail("'" + text(CUBER_NAME) + "' has no child " + std::to_string(position));
        }
        return children_[position];
    }

    unsigned int total_num_children() const {
        return static_cast<unsigned int>(descendants<Vertex>().size());
    }

    int get_level() const { return level_; }

    std::string get_attr(const std::string &key) const {
        return report_.attribute(kind_, index_, key);
    }

    const std::map<std::string, std::string> &get_attrs() const {
        return report_.attributes(kind_, index_);
    }

  protected:
    const std::string &text(cuber_field field) const { return report_.text(kind_, index_, field); }
    int64_t number(cuber_field field) const { return report_.number(kind_, index_, field); }

    // In pre-order, and without recursion: a call tree may be deeper than the stack.
    template <typename Entity> std::vector<Entity *> descendants() const {
        std::vector<Entity *> found;
        std::vector<Vertex *> pending(children_.rbegin(), children_.rend());
        while (!pending.empty()) {
            Vertex *next = pending.back();
            pending.pop_back();
            found.push_back(static_cast<Entity *>(next));
            pending.insert(pending.end(), next->children_.rbegin(), next->children_.rend());
        }
        return found;
    }

    const detail::ReportHandle &report_;
    const cuber_kind kind_;
    // The id in libcuber.
    const uint32_t index_;

  private:
    friend class Cube;
    friend class detail::Definitions;

    uint32_t id_;
    int level_ = 0;
    Vertex *parent_ = nullptr;
    std::vector<Vertex *> children_;
};

} // namespace cube

#endif
