#include "document/pandoc/zip.h"

#include <array>
#include <memory>
#include <new>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "base/scratch_file.h"
#include "base/shared_library.h"

#define ARCHIVE(name) PITH_FUNCTION(library(), archive_##name)

namespace pith::document {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary loaded("libarchive", 13, "read Word, ODT or EPUB", "libarchive");
  return loaded;
}

using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

Archive owned(archive* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return {handle, ARCHIVE(free)};
}

[[noreturn]] void refuse_damage() {
  throw Error("this is no zip archive, as Word, ODT and EPUB are, or it is damaged");
}

/// The content of the current entry, whose size is taken from `room`.
std::string read_entry(archive* reader, std::size_t& room) {
  std::string bytes;
  std::array<char, 65536> buffer;
  while (const la_ssize_t count = ARCHIVE(read_data)(reader, buffer.data(), buffer.size())) {
    if (count < 0) refuse_damage();
    bytes.append(buffer.data(), static_cast<std::size_t>(count));
    if (bytes.size() > room) {
      throw Error(fmt::format("the document's XML is larger than the limit of {} MiB",
                              max_office_xml_bytes / mebibyte),
                  "split the document");
    }
  }
  room -= bytes.size();
  return bytes;
}

}  // namespace

std::string rewrite_zip(std::string_view archive,
                        const std::function<std::string(std::string_view xml)>& rewrite) {
  const Archive reader = owned(ARCHIVE(read_new)());
  ARCHIVE(read_support_format_zip_seekable)(reader.get());
  if (ARCHIVE(read_open_memory)(reader.get(), archive.data(), archive.size()) != ARCHIVE_OK) {
    refuse_damage();
  }
  const FileDescriptor copy = make_scratch_file();
  const Archive writer = owned(ARCHIVE(write_new)());
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw system_error(copy.path(), "write");
  };
  ARCHIVE(write_set_format_zip)(writer.get());
  ARCHIVE(write_set_bytes_in_last_block)(writer.get(), 1);
  require(ARCHIVE(write_open_fd)(writer.get(), copy.get()) == ARCHIVE_OK);

  std::size_t room = max_office_xml_bytes;
  archive_entry* entry = nullptr;
  for (int status = 0; (status = ARCHIVE(read_next_header)(reader.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) refuse_damage();
    // The locale may be unable to spell a name, but Word's and ODT's own are ASCII.
    const char* path = ARCHIVE(entry_pathname)(entry);
    if (path == nullptr || ARCHIVE(entry_filetype)(entry) != AE_IFREG) continue;
    const std::string_view name = path;
    const bool is_xml =
        is_listed(name.substr(name.rfind('.') + 1), "xml rels xhtml html htm mimetype");
    const std::string content = is_xml ? rewrite(read_entry(reader.get(), room)) : "";
    ARCHIVE(entry_set_size)(entry, static_cast<la_int64_t>(content.size()));
    require(ARCHIVE(write_header)(writer.get(), entry) >= ARCHIVE_WARN);
    require(ARCHIVE(write_data)(writer.get(), content.data(), content.size()) >= 0);
  }
  require(ARCHIVE(write_close)(writer.get()) == ARCHIVE_OK);
  std::string bytes(copy.size(), '\0');
  copy.read_at(0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace pith::document
