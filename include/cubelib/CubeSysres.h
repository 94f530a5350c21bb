// The system tree: its inner nodes, the location groups and the locations.
#ifndef CUBELIB_SYSRES_H
#define CUBELIB_SYSRES_H

#include <string>
#include <vector>

#include "CubeVertex.h"

namespace cube {

class Sysres : public Vertex {
  public:
    Sysres(const detail::ReportHandle &report, cuber_kind kind, uint32_t id)
        : Vertex(report, kind, id) {}

    Sysres *get_parent() const { return static_cast<Sysres *>(Vertex::get_parent()); }
    Sysres *get_child(unsigned int position) const {
        return static_cast<Sysres *>(Vertex::get_child(position));
    }
    const std::string &get_name() const { return text(CUBER_NAME); }
    bool isSystemTreeNode() const { return kind_ == CUBER_NODE; }
    bool isLocationGroup() const { return kind_ == CUBER_GROUP; }
    bool isLocation() const { return kind_ == CUBER_LOCATION; }
};

// Its children are nodes. Its groups are a list of their own.
class SystemTreeNode : public Sysres {
  public:
    SystemTreeNode(const detail::ReportHandle &report, uint32_t id)
        : Sysres(report, CUBER_NODE, id) {}

    SystemTreeNode *get_parent() const {
        return static_cast<SystemTreeNode *>(Vertex::get_parent());
    }
    SystemTreeNode *get_child(unsigned int position) const {
        return static_cast<SystemTreeNode *>(Vertex::get_child(position));
    }
    const std::string &get_class() const { return text(CUBER_TYPE); }
    const std::string &get_desc() const { return text(CUBER_DESCRIPTION); }
    const std::vector<LocationGroup *> &get_groups() const { return groups_; }
    unsigned int num_groups() const { return static_cast<unsigned int>(groups_.size()); }

    LocationGroup *get_location_group(unsigned int position) const {
        if (position >= groups_.size()) {
            report_.fail("'" + get_name() + "' has no group " + std::to_string(position));
        }
        return groups_[position];
    }

  private:
    friend class detail::Definitions;

    std::vector<LocationGroup *> groups_;
};

class Location : public Sysres {
  public:
    Location(const detail::ReportHandle &report, uint32_t id)
        : Sysres(report, CUBER_LOCATION, id) {}

    LocationGroup *get_parent() const;
    int get_rank() const { return static_cast<int>(number(CUBER_RANK)); }
    const std::string &get_type_as_string() const { return text(CUBER_TYPE); }

    LocationType get_type() const {
        return detail::position_of<LocationType>(text(CUBER_TYPE),
                                                 {"thread", "accelerator stream", "metric"});
    }
};

class LocationGroup : public Sysres {
  public:
    LocationGroup(const detail::ReportHandle &report, uint32_t id)
        : Sysres(report, CUBER_GROUP, id) {}

    SystemTreeNode *get_parent() const {
        return static_cast<SystemTreeNode *>(Vertex::get_parent());
    }
    Location *get_child(unsigned int position) const {
        return static_cast<Location *>(Vertex::get_child(position));
    }
    int get_rank() const { return static_cast<int>(number(CUBER_RANK)); }
    const std::string &get_type_as_string() const { return text(CUBER_TYPE); }

    LocationGroupType get_type() const {
        return detail::position_of<LocationGroupType>(text(CUBER_TYPE),
                                                      {"process", "metrics", "accelerator"});
    }
};

inline LocationGroup *Location::get_parent() const {
    return static_cast<LocationGroup *>(Vertex::get_parent());
}

} // namespace cube

#endif
