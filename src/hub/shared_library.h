#pragma once

#include <string>

#include <dlfcn.h>

#include "pith/error.h"

namespace pith::hub {

/// A library that is loaded on first use, and stays.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(checked(dlopen(name, RTLD_LAZY))) {}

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
