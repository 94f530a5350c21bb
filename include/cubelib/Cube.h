// CubeLib's class for reading a report, over libcuber. Values are as the file stores them.
//
// Entities belong to their Cube, and last until it is closed.
#ifndef CUBELIB_CUBE_H
#define CUBELIB_CUBE_H

// Programs rely on getting the common standard headers from here.
#include <algorithm>
#include <cassert>
#include <cinttypes>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <unistd.h>
#include <vector>

#include "CubeDefinitions.h"
#include "CubeValueCache.h"

namespace cube {

class Cube {
  public:
    Cube() : definitions_(new detail::Definitions) {}
    Cube(const Cube &) = delete;
    Cube &operator=(const Cube &) = delete;

    // The name may lack ".cubex". If opening fails, the report that was open stays so.
    void openCubeReport(const std::string &name, bool disable_tasks_tree = true,
                        bool disable_clustering = false) {
        const cuber_view view = CUBER_AS_STORED | (disable_tasks_tree ? 0 : CUBER_WITH_TASK_TREE) |
                                (disable_clustering ? CUBER_WITH_CLUSTERS : 0);
        const std::string path = std::ifstream(name + ".cubex") ? name + ".cubex" : name;
        std::unique_ptr<detail::ReportHandle> opened(new detail::ReportHandle(path, view));
        definitions_.reset(new detail::Definitions(*opened));
        values_.reset(new detail::ValueCache(*opened));
        report_ = std::move(opened);
    }

    void closeCubeReport() {
        definitions_.reset(new detail::Definitions);
        values_.reset();
        report_.reset();
    }

    std::string get_attr(const std::string &key) const {
        return report().attribute(CUBER_REPORT, 0, key);
    }
    const std::map<std::string, std::string> &get_attrs() const {
        return report().attributes(CUBER_REPORT, 0);
    }
    const std::vector<std::string> &get_mirrors() const { return definitions_->mirrors; }

    // By its unique name, or null.
    Metric *get_met(const std::string &name) const {
        auto &metrics = definitions_->metrics.objects;
        const auto has_name = [&](const Metric &metric) { return metric.get_uniq_name() == name; };
        const auto found = std::find_if(metrics.begin(), metrics.end(), has_name);
        return found == metrics.end() ? nullptr : &*found;
    }

    const std::vector<Metric *> &get_metv() const { return definitions_->metrics.listed; }
    const std::vector<Metric *> &get_root_metv() const { return definitions_->metrics.roots; }
    const std::vector<Metric *> &get_ghost_metv() const { return definitions_->ghosts; }
    const std::vector<Region *> &get_regv() const { return definitions_->regions.listed; }
    const std::vector<Cnode *> &get_cnodev() const { return definitions_->cnodes.listed; }
    const std::vector<Cnode *> &get_fullcnodev() const { return definitions_->cnodes.listed; }
    const std::vector<Cnode *> &get_root_cnodev() const { return definitions_->cnodes.roots; }
    const std::vector<SystemTreeNode *> &get_stnv() const { return definitions_->nodes.listed; }
    const std::vector<SystemTreeNode *> &get_root_stnv() const { return definitions_->nodes.roots; }
    const std::vector<LocationGroup *> &get_location_groupv() const {
        return definitions_->groups.listed;
    }
    const std::vector<LocationGroup *> &get_procv() const { return definitions_->groups.listed; }
    const std::vector<Location *> &get_locationv() const { return definitions_->locations.listed; }
    const std::vector<Location *> &get_thrdv() const { return definitions_->locations.listed; }
    const std::vector<Cartesian *> &get_cartv() const { return definitions_->topologies.listed; }

    // A value as one number. The arguments are one of:
    //
    //   metric, cnode, location           the call path alone, and the metric with its children
    //   metric, flavour                   the whole program on the whole system
    //   metric, flavour, part, flavour    where a part is a Cnode, a Region or a Sysres
    //   metric, flavour, cnode or region, flavour, sysres, flavour
    template <typename... Arguments>
    double get_sev(const Metric *metric, Arguments... arguments) const {
        const cuber_word *fields = find(metric, arguments...);
        // The minimum of nothing stays DBL_MAX, so that a program can go on aggregating.
        return metric->type_->is_extreme() ? fields->number : metric->type_->to_number(fields);
    }

    // The same with all its fields. The caller deletes it.
    template <typename... Arguments>
    Value *get_sev_adv(const Metric *metric, Arguments... arguments) const {
        const cuber_word *fields = find(metric, arguments...);
        if (metric->get_data_type() == CUBE_DATA_TYPE_TAU_ATOMIC) {
            return new TauAtomicValue(metric->type_, fields);
        }
        return new Value(metric->type_, fields);
    }

  private:
    typedef CalculationFlavour Flavour;

    const detail::ReportHandle &report() const {
        if (!report_) {
            throw RuntimeError("no Cube report is open");
        }
        return *report_;
    }

    static cuber_choice everything() { return {CUBER_REPORT, 0, CUBER_INCLUSIVE}; }

    cuber_choice choice(const Vertex *entity, Flavour flavour, const char *word) const {
        if (entity == nullptr) {
            report().fail(std::string("a value was asked for, but the ") + word + " is null");
        }
        if (&entity->report_ != &report()) {
            report().fail(std::string("the ") + word + " belongs to another report");
        }
        const bool is_inclusive = flavour == CUBE_CALCULATE_INCLUSIVE;
        return {entity->kind_, entity->index_,
                static_cast<uint32_t>(is_inclusive ? CUBER_INCLUSIVE : CUBER_EXCLUSIVE)};
    }

    cuber_choice calls(const Cnode *cnode, Flavour flavour) const {
        return choice(cnode, flavour, "call path");
    }
    cuber_choice calls(const Region *region, Flavour flavour) const {
        return choice(region, flavour, "region");
    }
    cuber_choice places(const Sysres *place, Flavour flavour) const {
        return choice(place, flavour, "place");
    }

    const cuber_word *cell(const Metric *metric, Flavour flavour, cuber_choice program,
                           cuber_choice system) const {
        const cuber_choice chosen = choice(metric, flavour, "metric");
        return values_->find(chosen, metric->type_->fields, program, system);
    }

    const cuber_word *find(const Metric *metric, const Cnode *cnode,
                           const Location *location) const {
        return find(metric, CUBE_CALCULATE_INCLUSIVE, cnode, CUBE_CALCULATE_EXCLUSIVE, location,
                    CUBE_CALCULATE_INCLUSIVE);
    }

    const cuber_word *find(const Metric *metric, Flavour flavour) const {
        return cell(metric, flavour, everything(), everything());
    }

    const cuber_word *find(const Metric *metric, Flavour flavour, const Cnode *cnode,
                           Flavour of_cnode) const {
        return cell(metric, flavour, calls(cnode, of_cnode), everything());
    }

    const cuber_word *find(const Metric *metric, Flavour flavour, const Region *region,
                           Flavour of_region) const {
        return cell(metric, flavour, calls(region, of_region), everything());
    }

    const cuber_word *find(const Metric *metric, Flavour flavour, const Sysres *place,
                           Flavour of_place) const {
        return cell(metric, flavour, everything(), places(place, of_place));
    }

    template <typename CnodeOrRegion>
    const cuber_word *find(const Metric *metric, Flavour flavour, const CnodeOrRegion *part,
                           Flavour of_part, const Sysres *place, Flavour of_place) const {
        return cell(metric, flavour, calls(part, of_part), places(place, of_place));
    }

    std::unique_ptr<detail::ReportHandle> report_;
    std::unique_ptr<detail::Definitions> definitions_;
    std::unique_ptr<detail::ValueCache> values_;
};

} // namespace cube

#endif
