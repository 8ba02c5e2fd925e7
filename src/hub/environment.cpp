#include "hub/environment.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

#include "base/environment.h"
#include "base/files.h"
#include "io/ascii.h"

namespace pith::hub {
namespace {

std::string first_set(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = environment_variable(name); !value.empty()) return value;
  }
  return {};
}

bool is_on(const char* name) {
  return io::is_listed(io::to_lower(environment_variable(name)), "1 on yes true");
}

/// A path from a variable. No shell expands the "~" of one that was set in a Dockerfile.
std::filesystem::path expanded(const std::string& path) {
  return path == "~" || path.starts_with("~/") ? environment_variable("HOME") + path.substr(1)
                                               : path;
}

std::filesystem::path home_folder() {
  const std::string home = environment_variable("HF_HOME");
  return home.empty() ? user_cache_folder() / "huggingface" : expanded(home);
}

std::chrono::seconds timeout(const char* name) {
  const long long seconds = std::strtoll(environment_variable(name).c_str(), nullptr, 10);
  // libcurl refuses a time whose milliseconds overflow an int.
  return std::chrono::seconds(seconds > 0 ? std::min(seconds, 86400LL) : 10);
}

}  // namespace

std::filesystem::path hub_cache_folder() {
  const std::string folder = first_set({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"});
  return folder.empty() ? home_folder() / "hub" : expanded(folder);
}

std::string endpoint() {
  std::string address = environment_variable("HF_ENDPOINT");
  while (address.ends_with('/')) address.pop_back();
  return address.empty() ? "https://huggingface.co" : address;
}

std::string access_token() {
  if (is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return {};
  std::string token = first_set({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  if (token.empty()) {
    const std::string given = environment_variable("HF_TOKEN_PATH");
    const std::filesystem::path path = given.empty() ? home_folder() / "token" : expanded(given);
    if (std::error_code ignored; std::filesystem::exists(path, ignored)) token = read_file(path);
  }
  // It goes into a header, where a line break would start another.
  std::erase_if(token, [](unsigned char byte) { return byte <= ' ' || byte > '~'; });
  return token;
}

std::string offline_variable() {
  for (const char* name : {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}) {
    if (is_on(name)) return name;
  }
  return {};
}

std::chrono::seconds describe_timeout() {
  return timeout("HF_HUB_ETAG_TIMEOUT");
}

std::chrono::seconds download_timeout() {
  return timeout("HF_HUB_DOWNLOAD_TIMEOUT");
}

std::string certificates_file() {
  return first_set({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"});
}

}  // namespace pith::hub
