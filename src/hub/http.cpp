#include "hub/http.h"

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/ascii.h"
#include "base/shared_library.h"
#include "hub/environment.h"

namespace pith::hub {
namespace {

const SharedLibrary& curl() {
  static const SharedLibrary library = [] {
    SharedLibrary loaded("libcurl", 4, "download", "libcurl");
    PITH_FUNCTION(loaded, curl_global_init)(CURL_GLOBAL_DEFAULT);
    return loaded;
  }();
  return library;
}

struct Exchange {
  const HttpRequest& request;
  void* handle;
  Response response{};
  /// An exception may not pass through libcurl.
  std::exception_ptr thrown{};
  std::size_t ignored_bytes = 0;
};

std::size_t take_header(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  Exchange& exchange = *static_cast<Exchange*>(context);
  const std::string_view line(data, size);
  const std::size_t colon = line.find(':');
  if (line.starts_with("HTTP/")) {
    exchange.response.headers.clear();  // They were a proxy's, or an interim answer's.
  } else if (colon != std::string_view::npos) {
    exchange.response.headers[to_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  PITH_FUNCTION(curl(), curl_easy_getinfo)
  (exchange.handle, CURLINFO_RESPONSE_CODE, &exchange.response.status);
  return size;
}

std::size_t take_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  Exchange& exchange = *static_cast<Exchange*>(context);
  if (!exchange.response.succeeded()) {
    exchange.ignored_bytes += size;
    return exchange.ignored_bytes > 1 << 20 ? 0 : size;  // An error page must end.
  }
  try {
    exchange.request.on_body(exchange.response, {data, size});
    return size;
  } catch (...) {
    exchange.thrown = std::current_exception();
    return 0;
  }
}

void configure(Exchange& exchange) {
  const HttpRequest& request = exchange.request;
  const auto set = [&, setter = PITH_FUNCTION(curl(), curl_easy_setopt)](
                       CURLoption option, auto value) { setter(exchange.handle, option, value); };
  const long timeout = request.timeout.count();
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_USERAGENT, "pith/" PITH_VERSION);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_NOBODY, request.on_body ? 0L : 1L);
  set(CURLOPT_BUFFERSIZE, 1L << 19);
  set(CURLOPT_CONNECTTIMEOUT, std::min(timeout, 30L));
  set(CURLOPT_TIMEOUT, request.on_body ? 0L : timeout);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, timeout);
  set(CURLOPT_HEADERFUNCTION, &take_header);
  set(CURLOPT_HEADERDATA, &exchange);
  set(CURLOPT_WRITEFUNCTION, &take_body);
  set(CURLOPT_WRITEDATA, &exchange);
  if (const std::string file = certificates_file(); !file.empty())
    set(CURLOPT_CAINFO, file.c_str());
}

}  // namespace

std::string Response::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Http::Http() : handle_(PITH_FUNCTION(curl(), curl_easy_init)()) {
  if (handle_ == nullptr) throw Error("cannot download: libcurl did not start");
}

Http::~Http() {  // NOLINT(bugprone-exception-escape): the constructor has loaded libcurl.
  PITH_FUNCTION(curl(), curl_easy_cleanup)(handle_);
}

Response Http::send(const HttpRequest& request) {
  const auto set = PITH_FUNCTION(curl(), curl_easy_setopt);
  const auto append = PITH_FUNCTION(curl(), curl_slist_append);
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      append(nullptr, "Accept-Encoding: identity"), PITH_FUNCTION(curl(), curl_slist_free_all));
  if (!request.token.empty())
    append(headers.get(), ("Authorization: Bearer " + request.token).c_str());
  if (request.from > 0)
    append(headers.get(), fmt::format("Range: bytes={}-", request.from).c_str());

  Exchange exchange{request, handle_};
  std::array<char, CURL_ERROR_SIZE> reason{};
  configure(exchange);
  set(handle_, CURLOPT_HTTPHEADER, headers.get());
  set(handle_, CURLOPT_ERRORBUFFER, reason.data());
  const CURLcode code = PITH_FUNCTION(curl(), curl_easy_perform)(handle_);

  Response& response = exchange.response;
  const auto get = PITH_FUNCTION(curl(), curl_easy_getinfo);
  char* redirect = nullptr;
  get(handle_, CURLINFO_REDIRECT_URL, &redirect);
  if (redirect != nullptr) response.redirect = redirect;
  if (code != CURLE_OK) {
    long sent = 0;
    get(handle_, CURLINFO_REQUEST_SIZE, &sent);
    response.unreachable = sent == 0 || code == CURLE_COULDNT_CONNECT;
    response.failure =
        reason[0] != '\0' ? reason.data() : PITH_FUNCTION(curl(), curl_easy_strerror)(code);
  }
  PITH_FUNCTION(curl(), curl_easy_reset)(handle_);
  if (exchange.thrown) std::rethrow_exception(exchange.thrown);
  return std::move(response);
}

std::optional<std::string> origin_of(const std::string& url) {
  // libcurl's own parser, so that the host which is checked is the host which is called.
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(
      PITH_FUNCTION(curl(), curl_url)(), PITH_FUNCTION(curl(), curl_url_cleanup));
  if (PITH_FUNCTION(curl(), curl_url_set)(parsed.get(), CURLUPART_URL, url.c_str(), 0) != 0) {
    return std::nullopt;
  }
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    PITH_FUNCTION(curl(), curl_url_get)(parsed.get(), which, &text, CURLU_NO_DEFAULT_PORT);
    std::string copy = to_lower(text == nullptr ? "" : text);
    PITH_FUNCTION(curl(), curl_free)(text);
    return copy;
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;
  const std::string port = part(CURLUPART_PORT);
  return fmt::format("{}://{}{}{}", scheme, part(CURLUPART_HOST), port.empty() ? "" : ":", port);
}

std::string escape_for_url(std::string_view text, std::string_view kept) {
  std::string escaped;
  for (const char character : text) {
    const bool plain = is_letter(character) || is_digit(character) ||
                       std::string_view("-._~").find(character) != npos ||
                       kept.find(character) != npos;
    escaped += plain ? std::string(1, character)
                     : fmt::format("%{:02X}", static_cast<unsigned char>(character));
  }
  return escaped;
}

}  // namespace pith::hub
