#include "document/html/tree.h"

#include <algorithm>
#include <ctime>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "document/html/open_elements.h"
#include "document/html/tags.h"
#include "document/markup.h"
#include "pith/error.h"
#include "text/characters.h"

namespace pith::document {
namespace {

/// Scripts and styles are most of a modern page, and the parser is slow over them. XHTML's
/// <script/> would even swallow the rest.
std::string without_raw_elements(std::string_view html) {
  std::string kept;
  std::size_t copied = 0;
  for (Tag tag; next_tag(html, tag);) {
    if (!tag.raw) continue;
    kept += html.substr(copied, tag.begin - copied);
    copied = tag.end;
  }
  kept += html.substr(copied);
  return kept;
}

/// The parser's time grows with the square of the depth and of an element's attributes, and it
/// searches among siblings to mend a misnested tag. So all three are counted first.
void check_shape(std::string_view html) {
  constexpr std::size_t most_mending_steps = 1'000'000'000;
  OpenElements open;
  std::size_t tags = 0;
  std::size_t page_attributes = 0;  // Every <html> and <body> tag adds to the same two elements.
  for (Tag tag; next_tag(html, tag); ++tags) {
    tag.closing ? open.end(tag.name) : open.start(tag.name, tag.attributes.ends_with('/'));
    if (open.size() > max_nesting) refuse_html_nesting();
    if (tag.name == "html" || tag.name == "body") page_attributes += tag.attribute_count;
    if (tag.attribute_count > max_attributes || page_attributes > 10 * max_attributes) {
      throw Error(
          fmt::format("an HTML tag has more attributes than the limit of {}", max_attributes));
    }
    if (open.misnested() * tags > most_mending_steps) {
      throw Error(fmt::format("the HTML is too tangled: {} of its first {} tags are misnested",
                              open.misnested(), tags));
    }
  }
}

double thread_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void append_text(std::string& text, const GumboNode& node) {
  if (is_text(node)) text += node.v.text.text;
  if (node.type != GUMBO_NODE_ELEMENT) return;
  for (const GumboNode* child : children_of(node.v.element)) append_text(text, *child);
}

}  // namespace

void refuse_html_nesting() {
  throw Error(fmt::format("the HTML is nested deeper than the limit of {}", max_nesting));
}

HtmlTree::HtmlTree(std::string_view html)
    : bytes_left_(std::min(200 * html.size(), 2048 * mebibyte) + 16 * mebibyte) {
  if (html.size() > max_html_bytes) {
    throw Error(
        fmt::format("the HTML is larger than the limit of {} MiB", max_html_bytes / mebibyte));
  }
  source_ = without_raw_elements(html);
  check_shape(source_);
  // With all nodes in one arena, the parser can be left by an exception and nothing leaks.
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  options.userdata = this;
  options.deallocator = [](void*, void*) {};
  options.allocator = [](void* context, std::size_t size) {
    return static_cast<HtmlTree*>(context)->allocate(size);
  };
  root_ = gumbo_parse_with_options(&options, source_.data(), source_.size())->root;
}

// Gumbo calls back only to ask for memory, so time is checked here. That is a last resort, far
// above what a page takes, for a trick that the counts of check_shape() do not foresee.
void* HtmlTree::allocate(std::size_t size) {
  constexpr std::size_t bytes_between_looks = 256 * 1024;
  if (size > bytes_left_) throw Error("the HTML has too many elements to hold in memory");
  const std::size_t before = std::exchange(bytes_left_, bytes_left_ - size);
  if (before / bytes_between_looks != bytes_left_ / bytes_between_looks) {
    const double allowed = 5 + 10 * static_cast<double>(source_.size()) / mebibyte;
    const double now = thread_seconds();
    if (!start_seconds_) start_seconds_ = now;
    if (now - *start_seconds_ > allowed) {
      throw Error(
          fmt::format("the HTML is too tangled to parse within the limit of {:.0f} s", allowed));
    }
  }
  return memory_.allocate(std::max<std::size_t>(size, 1), alignof(void*));
}

std::string decode_entities(std::string_view text) {
  if (text.find('&') == npos) return std::string(text);
  std::string decoded;
  append_text(decoded, HtmlTree("<body>" + replace_all(text, "<", "&lt;")).root());
  return decoded;
}

}  // namespace pith::document
