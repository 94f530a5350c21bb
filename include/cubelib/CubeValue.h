// Values with all their fields. The caller of get_sev_adv owns them.
#ifndef CUBELIB_VALUE_H
#define CUBELIB_VALUE_H

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "CubeError.h"
#include "CubeTypes.h"

namespace cube {

namespace detail {

// The type of a metric's values. They share it, and may outlive their report.
struct ValueType {
    DataType code;
    std::string name;
    size_t fields;

    bool is_signed() const {
        return code == CUBE_DATA_TYPE_INT8 || code == CUBE_DATA_TYPE_INT16 ||
               code == CUBE_DATA_TYPE_INT32 || code == CUBE_DATA_TYPE_INT64;
    }

    bool is_unsigned() const {
        return code == CUBE_DATA_TYPE_UINT8 || code == CUBE_DATA_TYPE_UINT16 ||
               code == CUBE_DATA_TYPE_UINT32 || code == CUBE_DATA_TYPE_UINT64;
    }

    bool is_extreme() const {
        return code == CUBE_DATA_TYPE_MIN_DOUBLE || code == CUBE_DATA_TYPE_MAX_DOUBLE;
    }

    double to_number(const cuber_word *value) const {
        if (code == CUBE_DATA_TYPE_DOUBLE) {
            return value->number;
        }
        if (is_unsigned()) {
            return static_cast<double>(value->count);
        }
        if (is_signed()) {
            return static_cast<double>(value->integer);
        }
        double number = 0;
        check(cuber_fields_to_number(name.c_str(), value, &number));
        return number;
    }
};

typedef std::shared_ptr<const ValueType> SharedType;

} // namespace detail

class Value {
  public:
    Value(const detail::SharedType &type, const cuber_word *fields)
        : type_(type), fields_(fields, fields + type->fields) {}
    Value(const Value &) = default;
    Value &operator=(const Value &) = default;
    virtual ~Value() = default;

    virtual Value *copy() const { return new Value(*this); }
    DataType myDataType() const { return type_->code; }
    double getDouble() const { return type_->to_number(fields_.data()); }
    bool isZero() const { return getDouble() == 0; }

    int64_t getSignedLong() const {
        return is_integer() ? fields_[0].integer : static_cast<int64_t>(getDouble());
    }

    uint64_t getUnsignedLong() const {
        const bool is_exact = is_integer() || getDouble() < 0;
        return is_exact ? static_cast<uint64_t>(getSignedLong())
                        : static_cast<uint64_t>(getDouble());
    }

    int32_t getSignedInt() const { return static_cast<int32_t>(getSignedLong()); }
    uint32_t getUnsignedInt() const { return static_cast<uint32_t>(getUnsignedLong()); }

    virtual std::string getString() const {
        if (type_->is_unsigned()) {
            return std::to_string(getUnsignedLong());
        }
        if (type_->is_signed()) {
            return std::to_string(getSignedLong());
        }
        if (type_->is_extreme() && std::fabs(fields_[0].number) == DBL_MAX) {
            return "-";
        }
        std::ostringstream text;
        text << getDouble();
        return text.str();
    }

    // Aggregates as the type demands. A null pointer changes nothing.
    void operator+=(const Value *other) {
        if (other == nullptr) {
            return;
        }
        if (other->type_->name != type_->name) {
            throw RuntimeError("cannot add a value of type " + other->type_->name +
                               " to one of type " + type_->name);
        }
        detail::check(cuber_add_fields(type_->name.c_str(), fields_.data(), other->fields_.data()));
    }

  protected:
    Value(DataType code, const char *name)
        : type_(std::make_shared<detail::ValueType>(detail::ValueType{code, name, 1})), fields_(1) {
    }

    detail::SharedType type_;
    std::vector<cuber_word> fields_;

  private:
    bool is_integer() const { return type_->is_signed() || type_->is_unsigned(); }
};

class DoubleValue : public Value {
  public:
    explicit DoubleValue(double number = 0) : Value(CUBE_DATA_TYPE_DOUBLE, "DOUBLE") {
        fields_[0].number = number;
    }
};

class UnsignedValue : public Value {
  public:
    explicit UnsignedValue(uint64_t count = 0) : Value(CUBE_DATA_TYPE_UINT64, "UINT64") {
        fields_[0].count = count;
    }
};

// Count, extremes and sums of a series of samples. getDouble is their mean.
class TauAtomicValue : public Value {
  public:
    TauAtomicValue(const detail::SharedType &type, const cuber_word *fields)
        : Value(type, fields) {}

    Value *copy() const override { return new TauAtomicValue(*this); }
    UnsignedValue getN() const {
        return UnsignedValue(static_cast<uint64_t>(fields_[COUNT].number));
    }
    DoubleValue getMinValue() const { return extreme(MINIMUM); }
    DoubleValue getMaxValue() const { return extreme(MAXIMUM); }
    DoubleValue getSum() const { return DoubleValue(fields_[SUM].number); }
    DoubleValue getSum2() const { return DoubleValue(fields_[SUM_OF_SQUARES].number); }

    // "(count,minimum,maximum):mean,deviation"
    std::string getString() const override {
        const std::string head = "(" + getN().getString() + "," + getMinValue().getString() + "," +
                                 getMaxValue().getString() + "):";
        const double count = fields_[COUNT].number;
        if (count == 0) {
            return head + "-,-";
        }
        const double mean = getDouble();
        const double variance = fields_[SUM_OF_SQUARES].number / count - mean * mean;
        std::ostringstream tail;
        tail << mean << ',' << std::sqrt(std::max(variance, 0.0));
        return head + tail.str();
    }

  private:
    enum Field { COUNT, MINIMUM, MAXIMUM, SUM, SUM_OF_SQUARES };

    DoubleValue extreme(Field field) const {
        return DoubleValue(fields_[COUNT].number == 0 ? 0 : fields_[field].number);
    }
};

} // namespace cube

#endif
