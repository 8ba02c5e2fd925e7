#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <string>

#include "hub/mock_server.h"
#include "support/support.h"

namespace pith::test {

/// A hub with the one model "acme/tiny", a second host for its weights, and an empty cache. The
/// environment points at them while it lives.
class MockHub {
 public:
  struct File {
    std::string content;
    std::string blob;
  };

  MockHub();
  ~MockHub();

  /// Serves a file, named by its checksum as coreutils computes it.
  void add(const std::string& name, const std::string& content);
  void set(const std::string& variable, const std::optional<std::string>& value);

  std::filesystem::path repository() const { return home.path() / "hf/hub/models--acme--tiny"; }
  std::filesystem::path snapshot() const { return repository() / "snapshots" / commit; }

  std::string commit = std::string(40, 'a');
  std::map<std::string, File> files;
  /// May change each reply of either host.
  std::function<void(const HttpRequest&, HttpReply&)> tamper = [](auto&, auto&) {};

  TemporaryFolder home;
  MockServer storage;
  MockServer server;

 private:
  HttpReply resolve(const HttpRequest& request) const;
  HttpReply content(const HttpRequest& request) const;

  std::list<ScopedVariable> variables_;
};

}  // namespace pith::test
