#pragma once

#include <string>
#include <utility>

#include <dlfcn.h>

#include "pith/error.h"

namespace pith {

/// A library that is loaded on first use, and stays.
class SharedLibrary {
 public:
  /// `name` is such as "libcurl", and `version` that of its binary interface. `purpose` and
  /// `package` are for the error if it is missing: "cannot download", "install libcurl".
  SharedLibrary(const std::string& name, int version, std::string purpose, std::string package)
      : purpose_(std::move(purpose)), package_(std::move(package)) {
#ifdef __APPLE__
    const std::string file = name + "." + std::to_string(version) + ".dylib";
#else
    const std::string file = name + ".so." + std::to_string(version);
#endif
    handle_ = checked(dlopen(file.c_str(), RTLD_LAZY));
  }

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle_, name)));
  }

 private:
  void* checked(void* address) const {
    if (address != nullptr) return address;
    throw Error("cannot " + purpose_ + ": " + dlerror(), "install " + package_);
  }

  std::string purpose_;
  std::string package_;
  void* handle_;
};

}  // namespace pith

/// A function of `library`, with the type that its header declares.
#define PITH_FUNCTION(library, name) (library).find<decltype(name)>(#name)
