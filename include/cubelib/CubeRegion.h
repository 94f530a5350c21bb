// A function, a loop or another piece of code.
#ifndef CUBELIB_REGION_H
#define CUBELIB_REGION_H

#include <string>
#include <vector>

#include "CubeVertex.h"

namespace cube {

class Region : public Vertex {
  public:
    Region(const detail::ReportHandle &report, uint32_t id) : Vertex(report, CUBER_REGION, id) {}

    const std::string &get_name() const { return text(CUBER_NAME); }
    const std::string &get_mangled_name() const { return text(CUBER_MANGLED_NAME); }
    const std::string &get_paradigm() const { return text(CUBER_PARADIGM); }
    const std::string &get_role() const { return text(CUBER_TYPE); }
    const std::string &get_mod() const { return text(CUBER_MODULE); }
    const std::string &get_url() const { return text(CUBER_URL); }
    const std::string &get_descr() const { return text(CUBER_DESCRIPTION); }
    long get_begn_ln() const { return number(CUBER_LINE); }
    long get_end_ln() const { return number(CUBER_END_LINE); }
    // The call paths that end in this region.
    const std::vector<Cnode *> &get_cnodev() const { return cnodes_; }

  private:
    friend class detail::Definitions;

    std::vector<Cnode *> cnodes_;
};

} // namespace cube

#endif
