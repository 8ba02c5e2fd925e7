#pragma once

#include <string>

#include <dlfcn.h>

#include "pith/error.h"

namespace pith::hub {

/// A library that is loaded on first use, and stays.
class SharedLibrary {
 public:
  /// `name` is such as "libcurl", and `version` that of its binary interface.
  SharedLibrary(const std::string& name, int version) {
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
  static void* checked(void* address) {
    if (address != nullptr) return address;
    throw Error(std::string("cannot download: ") + dlerror(), "install libcurl and OpenSSL");
  }

  void* handle_;
};

}  // namespace pith::hub

/// A function of `library`, with the type that its header declares.
#define PITH_FUNCTION(library, name) (library).find<decltype(name)>(#name)
