// The objects for a report's entities, linked into their trees. For class Cube alone.
#ifndef CUBELIB_DEFINITIONS_H
#define CUBELIB_DEFINITIONS_H

#include <algorithm>
#include <deque>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "CubeCartesian.h"
#include "CubeCnode.h"
#include "CubeMetric.h"

namespace cube {

namespace detail {

// The entities of one kind.
template <typename Entity> struct Entities {
    // By id. A deque never moves what it holds.
    std::deque<Entity> objects;
    // Those that a program sees, and of them those without a parent.
    std::vector<Entity *> listed;
    std::vector<Entity *> roots;
};

class Definitions {
  public:
    Definitions() = default;

    explicit Definitions(const ReportHandle &report) {
        create(report, CUBER_METRIC, metrics);
        create(report, CUBER_REGION, regions);
        create(report, CUBER_CNODE, cnodes);
        create(report, CUBER_NODE, nodes);
        create(report, CUBER_GROUP, groups);
        create(report, CUBER_LOCATION, locations);
        create(report, CUBER_TOPOLOGY, topologies);
        link_tree(report, CUBER_METRIC, metrics);
        link_tree(report, CUBER_CNODE, cnodes);
        link_tree(report, CUBER_NODE, nodes);
        set_ghosts_aside();
        link_calls();
        link_system();
        for (Cartesian &topology : topologies.objects) {
            place_system(report, topology);
        }
        std::istringstream lines(report.text(CUBER_REPORT, 0, CUBER_MIRRORS));
        for (std::string line; std::getline(lines, line);) {
            mirrors.push_back(line);
        }
    }

    Entities<Metric> metrics;
    std::vector<Metric *> ghosts;
    Entities<Region> regions;
    Entities<Cnode> cnodes;
    Entities<SystemTreeNode> nodes;
    Entities<LocationGroup> groups;
    Entities<Location> locations;
    Entities<Cartesian> topologies;
    std::vector<std::string> mirrors;

  private:
    template <typename Entity>
    static void create(const ReportHandle &report, cuber_kind kind, Entities<Entity> &entities) {
        const uint32_t count = report.count(kind);
        for (uint32_t id = 0; id < count; id++) {
            entities.objects.emplace_back(report, id);
            entities.listed.push_back(&entities.objects.back());
        }
    }

    static void adopt(Vertex &parent, Vertex &child) {
        child.parent_ = &parent;
        child.level_ = parent.level_ + 1;
        parent.children_.push_back(&child);
    }

    template <typename Entity>
    static void link_tree(const ReportHandle &report, cuber_kind kind, Entities<Entity> &entities) {
        for (uint32_t id : report.list<uint32_t>(cuber_preorder, kind)) {
            const int64_t parent = report.number(kind, id, CUBER_PARENT);
            if (parent < 0) {
                entities.roots.push_back(&entities.objects[id]);
            } else {
                adopt(entities.objects[static_cast<size_t>(parent)], entities.objects[id]);
            }
        }
    }

    static size_t id_in(const Vertex &entity, cuber_field field) {
        return static_cast<size_t>(entity.number(field));
    }

    void set_ghosts_aside() {
        const auto is_ghost = [](const Metric *metric) { return metric->isGhost(); };
        std::copy_if(metrics.listed.begin(), metrics.listed.end(), std::back_inserter(ghosts),
                     is_ghost);
        for (std::vector<Metric *> *list : {&metrics.listed, &metrics.roots}) {
            list->erase(std::remove_if(list->begin(), list->end(), is_ghost), list->end());
        }
    }

    void link_calls() {
        cnodes.listed.clear();
        for (Cnode &cnode : cnodes.objects) {
            cnode.callee_ = &regions.objects[id_in(cnode, CUBER_CALLEE)];
            if (cnode.number(CUBER_HIDDEN) == 0) {
                cnodes.listed.push_back(&cnode);
                cnode.callee_->cnodes_.push_back(&cnode);
            }
        }
    }

    void link_system() {
        for (LocationGroup &group : groups.objects) {
            SystemTreeNode &node = nodes.objects[id_in(group, CUBER_PARENT)];
            node.groups_.push_back(&group);
            group.parent_ = &node;
            group.level_ = node.level_ + 1;
        }
        for (Location &location : locations.objects) {
            adopt(groups.objects[id_in(location, CUBER_PARENT)], location);
        }
    }

    const Sysres *occupant(const cuber_placement &placement) const {
        switch (placement.kind) {
        case CUBER_NODE:
            return &nodes.objects[placement.id];
        case CUBER_GROUP:
            return &groups.objects[placement.id];
        default:
            return &locations.objects[placement.id];
        }
    }

    void place_system(const ReportHandle &report, Cartesian &topology) const {
        for (const cuber_placement &placement :
             report.list<cuber_placement>(cuber_placements, topology.id_)) {
            const uint64_t *cell = placement.coordinates;
            topology.cells_.emplace(occupant(placement),
                                    std::vector<long>(cell, cell + topology.get_ndims()));
        }
    }
};

} // namespace detail

} // namespace cube

#endif
