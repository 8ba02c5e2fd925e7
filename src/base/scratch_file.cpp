#include "base/scratch_file.h"

#include <cstdlib>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/environment.h"

namespace pith {

FileDescriptor make_scratch_file(const std::string& folder) {
  const std::string place = folder.empty() ? environment_variable("TMPDIR", "/tmp") : folder;
  std::random_device random;
  FileDescriptor file(fmt::format("{}/pith-{:08x}{:08x}", place, random(), random()),
                      O_RDWR | O_CREAT | O_EXCL, 0600);
  ::unlink(file.path().c_str());
  return file;
}

void rewind(const FileDescriptor& file) {
  if (::lseek(file.get(), 0, SEEK_SET) != 0) throw system_error(file.path(), "read");
}

}  // namespace pith
