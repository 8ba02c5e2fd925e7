#include "checkpoint/zip.h"

#include <algorithm>

#include "checkpoint/byte_reader.h"
#include "checkpoint/stored_tensor.h"

// The records are those of PKWARE's APPNOTE.TXT, section 4.3.

namespace pith::checkpoint {
namespace {

constexpr std::uint64_t most_members = 100'000;
/// Stands in a field of four bytes for a value that is in the zip64 field.
constexpr std::uint64_t see_zip64 = 0xFFFF'FFFF;

struct Directory {
  std::uint64_t members = 0;
  std::uint64_t offset = 0;
};

struct Entry {
  std::string_view name;
  std::uint64_t size = 0;
  std::uint64_t header_offset = 0;
};

void expect_signature(ByteReader& reader, std::string_view signature) {
  if (reader.take(4) != signature) throw Error("its zip directory points at the wrong place");
}

Directory find_directory(std::string_view archive) {
  // The last record has 22 bytes, and then a comment of up to 65,535.
  const std::size_t tail = archive.size() - std::min<std::size_t>(archive.size(), 22 + 65'535);
  const std::size_t found = archive.substr(tail).rfind("PK\5\6");
  if (found == std::string_view::npos) throw Error("its zip directory is missing");
  const std::size_t end = tail + found;

  if (end >= 20 && archive.substr(end - 20).starts_with("PK\6\7")) {
    ByteReader record(archive, ByteReader(archive, end - 12).number(8));
    expect_signature(record, "PK\6\6");
    record.take(28);
    const std::uint64_t members = record.number(8);
    record.take(8);
    return {members, record.number(8)};
  }
  return {ByteReader(archive, end + 10).number(2), ByteReader(archive, end + 16).number(4)};
}

std::string_view zip64_field(std::string_view fields) {
  for (ByteReader reader(fields); reader.rest().size() >= 4;) {
    const std::uint64_t tag = reader.number(2);
    const std::string_view field = reader.take(reader.number(2));
    if (tag == 1) return field;
  }
  throw Error("an entry of its zip directory lacks the zip64 field");
}

Entry read_entry(ByteReader& directory) {
  expect_signature(directory, "PK\1\2");
  directory.take(4);
  const bool encrypted = (directory.number(2) & 1) != 0;
  const bool compressed = directory.number(2) != 0;
  directory.take(8);
  std::uint64_t packed_size = directory.number(4);
  Entry entry{.name = {}, .size = directory.number(4)};
  const std::uint64_t name_size = directory.number(2);
  const std::uint64_t fields_size = directory.number(2);
  const std::uint64_t comment_size = directory.number(2);
  directory.take(8);
  entry.header_offset = directory.number(4);
  entry.name = directory.take(name_size);
  const std::string_view fields = directory.take(fields_size);
  directory.take(comment_size);

  if (std::max({entry.size, packed_size, entry.header_offset}) == see_zip64) {
    ByteReader wide(zip64_field(fields));
    for (std::uint64_t* value : {&entry.size, &packed_size, &entry.header_offset}) {
      if (*value == see_zip64) *value = wide.number(8);
    }
  }
  if (encrypted || compressed || packed_size != entry.size) {
    throw Error("its member " + quoted_name(entry.name) + " is compressed or encrypted",
                "save the model again with save_pretrained");
  }
  return entry;
}

std::string_view content_of(const Entry& entry, std::string_view archive) {
  ByteReader header(archive, entry.header_offset);
  expect_signature(header, "PK\3\4");
  header.take(22);
  const std::uint64_t name_size = header.number(2);
  header.take(name_size + header.number(2));
  return header.take(entry.size);
}

}  // namespace

std::map<std::string_view, std::string_view> stored_members(std::string_view archive) {
  const Directory directory = find_directory(archive);
  if (directory.members > most_members) throw Error("its zip directory lists too many members");
  ByteReader reader(archive, directory.offset);
  std::map<std::string_view, std::string_view> members;
  for (std::uint64_t index = 0; index < directory.members; ++index) {
    const Entry entry = read_entry(reader);
    if (!members.emplace(entry.name, content_of(entry, archive)).second) {
      throw Error("it has two members named " + quoted_name(entry.name));
    }
  }
  return members;
}

}  // namespace pith::checkpoint
