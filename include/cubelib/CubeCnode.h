// A call path.
#ifndef CUBELIB_CNODE_H
#define CUBELIB_CNODE_H

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "CubeRegion.h"

namespace cube {

class Cnode : public Vertex {
  public:
    Cnode(const detail::ReportHandle &report, uint32_t id) : Vertex(report, CUBER_CNODE, id) {}

    Cnode *get_parent() const { return static_cast<Cnode *>(Vertex::get_parent()); }
    Cnode *get_child(unsigned int position) const {
        return static_cast<Cnode *>(Vertex::get_child(position));
    }
    Region *get_callee() const { return callee_; }
    Region *get_caller() const { return get_parent() == nullptr ? nullptr : get_parent()->callee_; }
    const std::string &get_mod() const { return text(CUBER_MODULE); }
    int get_line() const { return static_cast<int>(number(CUBER_LINE)); }

    // All that is called from here, in pre-order and without this call path.
    std::vector<Cnode *> &get_whole_subtree() {
        if (subtree_.empty()) {
            subtree_ = descendants<Cnode>();
        }
        return subtree_;
    }

    std::vector<std::pair<std::string, double>> get_num_parameters() const {
        std::vector<std::pair<std::string, double>> numbers;
        for (const Parameter &parameter : parameters()) {
            if (!std::isnan(parameter.number)) {
                numbers.emplace_back(parameter.key, parameter.number);
            }
        }
        return numbers;
    }

    std::vector<std::pair<std::string, std::string>> get_str_parameters() const {
        std::vector<std::pair<std::string, std::string>> texts;
        for (const Parameter &parameter : parameters()) {
            if (std::isnan(parameter.number)) {
                texts.emplace_back(parameter.key, parameter.text);
            }
        }
        return texts;
    }

  private:
    friend class detail::Definitions;

    struct Parameter {
        const char *key;
        const char *text;
        double number;
    };

    std::vector<Parameter> parameters() const {
        std::vector<Parameter> all(static_cast<size_t>(number(CUBER_PARAMETERS)));
        for (uint32_t at = 0; at < all.size(); at++) {
            detail::check(cuber_parameter(report_.get(), index_, at, &all[at].key, &all[at].text));
            detail::check(cuber_parameter_number(report_.get(), index_, at, &all[at].number));
        }
        return all;
    }

    Region *callee_ = nullptr;
    std::vector<Cnode *> subtree_;
};

} // namespace cube

#endif
