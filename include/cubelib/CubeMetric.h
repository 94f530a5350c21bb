// A measured or derived quantity.
#ifndef CUBELIB_METRIC_H
#define CUBELIB_METRIC_H

#include <memory>
#include <string>

#include "CubeValue.h"
#include "CubeVertex.h"

namespace cube {

class Metric : public Vertex {
  public:
    Metric(const detail::ReportHandle &report, uint32_t id)
        : Vertex(report, CUBER_METRIC, id), type_(read_type()) {}

    Metric *get_parent() const { return static_cast<Metric *>(Vertex::get_parent()); }
    Metric *get_child(unsigned int position) const {
        return static_cast<Metric *>(Vertex::get_child(position));
    }
    const std::string &get_uniq_name() const { return text(CUBER_NAME); }
    const std::string &get_disp_name() const { return text(CUBER_DISPLAY_NAME); }
    const std::string &get_dtype() const { return text(CUBER_STATED_TYPE); }
    const std::string &get_uom() const { return text(CUBER_UNIT); }
    const std::string &get_val() const { return text(CUBER_VAL); }
    const std::string &get_url() const { return text(CUBER_URL); }
    const std::string &get_descr() const { return text(CUBER_DESCRIPTION); }
    const std::string &get_expression() const { return text(CUBER_EXPRESSION); }
    DataType get_data_type() const { return type_->code; }
    bool isGhost() const { return number(CUBER_GHOST) != 0; }
    bool isInactive() const { return get_val() == "VOID"; }
    bool isDerived() const { return get_type_of_metric() >= CUBE_METRIC_POSTDERIVED; }
    VizTypeOfMetric get_viz_type() const {
        return isGhost() ? CUBE_METRIC_GHOST : CUBE_METRIC_NORMAL;
    }

    TypeOfMetric get_type_of_metric() const {
        return detail::position_of<TypeOfMetric>(text(CUBER_STORAGE),
                                                 {"EXCLUSIVE", "INCLUSIVE", "SIMPLE", "POSTDERIVED",
                                                  "PREDERIVED_INCLUSIVE", "PREDERIVED_EXCLUSIVE"});
    }

  private:
    friend class Cube;

    detail::SharedType read_type() const {
        const std::string &name = text(CUBER_TYPE);
        const std::string without_length = name.substr(0, name.find('('));
        const DataType code = detail::position_of<DataType>(
            without_length, {"NONE", "DOUBLE", "INT8", "UINT8", "INT16", "UINT16", "INT32",
                             "UINT32", "INT64", "UINT64", "COMPLEX", "TAU_ATOMIC", "RATE",
                             "MINDOUBLE", "MAXDOUBLE", "SCALE_FUNC", "HISTOGRAM", "NDOUBLES"});
        const size_t fields = static_cast<size_t>(number(CUBER_FIELDS));
        return std::make_shared<detail::ValueType>(detail::ValueType{code, name, fields});
    }

    detail::SharedType type_;
};

} // namespace cube

#endif
