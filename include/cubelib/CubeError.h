// The exceptions. Their text names the file and the cause.
#ifndef CUBELIB_ERROR_H
#define CUBELIB_ERROR_H

#include <ostream>
#include <stdexcept>
#include <string>

#include "../cuber/cuber.h"

namespace cube {

class Error : public std::runtime_error {
  public:
    explicit Error(const std::string &message) : std::runtime_error(message) {}
    std::string get_msg() const { return what(); }
};

class RuntimeError : public Error {
  public:
    explicit RuntimeError(const std::string &message) : Error(message) {}
};

class IOError : public RuntimeError {
  public:
    explicit IOError(const std::string &message) : RuntimeError(message) {}
};

inline std::ostream &operator<<(std::ostream &out, const Error &error) {
    return out << error.what();
}

namespace detail {

inline void check(cuber_status status) {
    if (status == CUBER_IO) {
        throw IOError(cuber_last_error());
    }
    if (status != CUBER_OK) {
        throw RuntimeError(cuber_last_error());
    }
}

} // namespace detail

} // namespace cube

#endif
