// A Cartesian topology: a grid on which parts of the system lie.
#ifndef CUBELIB_CARTESIAN_H
#define CUBELIB_CARTESIAN_H

#include <map>
#include <string>
#include <vector>

#include "CubeSysres.h"

namespace cube {

typedef std::multimap<const Sysres *, std::vector<long>> TopologyMap;

class Cartesian {
  public:
    Cartesian(const detail::ReportHandle &report, uint32_t id) : report_(report), id_(id) {
        for (const cuber_dimension &axis : report.list<cuber_dimension>(cuber_dimensions, id)) {
            names_.push_back(axis.name);
            sizes_.push_back(static_cast<long>(axis.size));
            periodic_.push_back(axis.is_periodic != 0);
        }
    }

    const std::string &get_name() const { return report_.text(CUBER_TOPOLOGY, id_, CUBER_NAME); }
    long get_ndims() const { return static_cast<long>(sizes_.size()); }
    const std::vector<long> &get_dimv() const { return sizes_; }
    const std::vector<bool> &get_periodv() const { return periodic_; }
    const std::vector<std::string> &get_namedims() const { return names_; }
    const TopologyMap &get_cart_sys() const { return cells_; }

    const std::vector<long> &get_coordv(const Sysres *place) const {
        const auto cell = cells_.lower_bound(place);
        if (cell == cells_.end() || cell->first != place) {
            report_.fail("the topology '" + get_name() + "' has no cell for this place");
        }
        return cell->second;
    }

  private:
    friend class detail::Definitions;

    const detail::ReportHandle &report_;
    uint32_t id_;
    std::vector<std::string> names_;
    std::vector<long> sizes_;
    std::vector<bool> periodic_;
    TopologyMap cells_;
};

} // namespace cube

#endif
