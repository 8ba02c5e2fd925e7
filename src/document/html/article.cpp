#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/ascii.h"
#include "base/failure.h"
#include "document/document.h"
#include "document/html/page.h"
#include "document/html/tags.h"
#include "document/line_shape.h"
#include "document/markup.h"
#include "document/plain_text.h"
#include "json/scanner.h"
#include "text/encoding.h"

namespace pith::document {
namespace {

using Hint = HtmlPage::Hint;
using Paragraph = HtmlPage::Paragraph;
using Region = HtmlPage::Region;

/// An article with fewer bytes of prose is no more than a sentence or two.
constexpr std::size_t scrap = 200;

/// How far a page's markup is believed.
struct Trust {
  bool hiding = true;  ///< What it hides is not the article.
  bool names = true;   ///< What it names as clutter is not.
  bool tags = true;    ///< Nor are its comments and asides.
};

struct Article {
  std::vector<bool> kept;
  std::size_t prose_bytes = 0;
  bool has_title = false;
};

/// Decides which paragraphs are the article, by where the page's sentences are.
class ArticleFinder {
 public:
  ArticleFinder(const HtmlPage& page, Trust trust)
      : page_(page), paragraphs_(page.paragraphs), trust_(trust), kept_(paragraphs_.size()) {}

  Article find() {
    links_.assign(1, 0);
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      const Paragraph& paragraph = paragraphs_[index];
      const bool is_links = paragraph.is_mostly_links();
      kept_[index] =
          !(paragraph.is_hidden && trust_.hiding) && (!is_links || paragraph.part != Part::body);
      links_.push_back(links_.back() + (is_links ? 1 : 0));
      weights_.push_back(paragraph.prose_bytes());
    }
    if (trust_.tags) {
      drop_regions(Hint::comments);
      drop_regions(Hint::aside);
    }
    if (trust_.names) {
      drop_regions(Hint::clutter);
      drop_regions(Hint::links);
    }
    weigh();
    if (sums_.back() > 0) keep_only(main_region());
    weigh();
    const bool has_title = count_titles() > 0;
    return {std::move(kept_), sums_.back(), has_title};
  }

 private:
  /// Running sums of the prose that is still kept.
  void weigh() {
    sums_.assign(1, 0);
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      sums_.push_back(sums_.back() + (kept_[index] ? weights_[index] : 0));
    }
  }

  std::size_t count_titles() const {
    std::size_t titles = 0;
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      titles += kept_[index] && paragraphs_[index].is_title() ? 1 : 0;
    }
    return titles;
  }

  std::size_t prose_in(const Region& region) const {
    return sums_[region.end] - sums_[region.begin];
  }

  double share_of(const Region& region) const {
    return static_cast<double>(prose_in(region)) /
           static_cast<double>(std::max<std::size_t>(sums_.back(), 1));
  }

  /// The innermost region with a title or a mark as the article that has a few sentences; the one
  /// with most, if there are several.
  Region anchor(Hint doubted) const {
    Region best;
    std::size_t skipped_until = 0;
    for (const Region& region : page_.regions) {
      if (region.hint == doubted) skipped_until = std::max(skipped_until, region.end);
      if (region.end <= skipped_until || (!region.holds_landmark && region.hint != Hint::article)) {
        continue;
      }
      const std::size_t prose = prose_in(region);
      if (prose >= 150 && (best.holds(region) || prose > prose_in(best))) best = region;
    }
    return best;
  }

  /// Drops the regions with this hint, unless one seems to hold the article. A name can mislead:
  /// "sidebar-layout" may wrap the whole article.
  void drop_regions(Hint hint) {
    weigh();
    const Region story = anchor(hint);
    std::size_t dropped_until = 0;
    for (const Region& region : page_.regions) {
      if (region.hint != hint || region.end <= dropped_until) continue;
      const double share = share_of(region);
      if (share > 0.999 || (share > 0.3 && region.holds_landmark)) continue;
      const bool beside_story = story.end > 0 && !story.holds(region) && !region.holds(story);
      if (hint < Hint::aside && share > 0.5 &&
          (!beside_story || prose_in(region) > 20 * prose_in(story))) {
        continue;
      }
      if (hint == Hint::links && prose_in(region) > 0 &&
          (!beside_story || region.end <= story.begin) &&
          links_[region.end] == links_[region.begin]) {
        continue;
      }
      for (std::size_t index = region.begin; index < region.end; ++index) {
        const Paragraph& paragraph = paragraphs_[index];
        // The title and the byline often stand in a header, among buttons.
        const bool stays =
            paragraph.is_title() || (hint != Hint::comments && paragraph.part == Part::header &&
                                     (region.holds_landmark || share < 0.05));
        kept_[index] = kept_[index] && stays;
      }
      dropped_until = region.end;
    }
  }

  /// The innermost region that is marked as the article and has most of the text; or else the
  /// innermost one that has the title and nearly all of it.
  Region main_region() const {
    Region marked{0, kept_.size()};
    Region unmarked = marked;
    for (const Region& region : page_.regions) {
      const double share = share_of(region);
      // A page may go on with other stories, and a later one may be the longest.
      const bool leads = region.holds_landmark && sums_[region.begin] < 5 * scrap;
      if (region.hint == Hint::article && share > (leads ? 0.4 : 0.8)) {
        if (marked.hint == Hint::none || region.end <= marked.end) marked = region;
      }
      // A scrap of prose does not show where a page of lists or tables has its content.
      if (share >= 0.8 && prose_in(region) >= scrap && region.end - region.begin > 2 &&
          !splits_prose(region, unmarked)) {
        unmarked = region;
      }
    }
    if (marked.hint != Hint::article) marked = unmarked;
    return titled_story(marked.holds(unmarked) ? unmarked : marked);
  }

  /// Unmarked comments or teasers can outweigh a story. So a long one that is marked as the article
  /// and has the page's only title is taken without them.
  Region titled_story(Region main) const {
    const std::size_t titles = count_titles();
    for (const Region& region : page_.regions) {
      if (titles == 1 && region.hint == Hint::article && region.holds_landmark &&
          prose_in(region) >= 10 * scrap && 2 * prose_in(region) < prose_in(main)) {
        return region;
      }
    }
    return main;
  }

  /// Whether narrowing to `inner` would cut off text that stands under the same title, or under a
  /// heading of its own, as the other sections of a manual do.
  bool splits_prose(const Region& inner, const Region& outer) const {
    if (inner.holds_landmark && sums_[outer.end] - sums_[inner.end] < 400) return false;
    for (const auto& [begin, end] : {std::pair(outer.begin, inner.begin), {inner.end, outer.end}}) {
      for (std::size_t index = begin; index < end; ++index) {
        if (sums_[index + 1] == sums_[index]) continue;
        if (paragraphs_[index].text.size() > 120 ||
            (index > 0 && paragraphs_[index - 1].kind == BlockKind::heading)) {
          return true;
        }
      }
    }
    return false;
  }

  /// Keeps the region, its title and standfirst, and the bylines, captions, notes and references
  /// around it.
  void keep_only(const Region& region) {
    constexpr std::size_t near = 12;
    std::size_t title = npos;
    for (std::size_t index = 0; index < region.end; ++index) {
      if (index >= region.begin && sums_[index] > sums_[region.begin] + 300) break;
      if (kept_[index] && paragraphs_[index].is_title()) title = index;
    }
    for (std::size_t index = 0; index < kept_.size(); ++index) {
      if (index == title || (index >= region.begin && index < region.end)) continue;
      const bool is_standfirst =
          index < region.begin && weights_[index] > 0 &&
          (index > title ? index < title + near / 2 : title == npos && index + 2 >= region.begin);
      if (is_standfirst) continue;
      const Part part = paragraphs_[index].part;
      const bool is_near =
          index + near >= std::min(title, region.begin) && index < region.end + near;
      kept_[index] = kept_[index] && part != Part::body &&
                     (is_near || part == Part::note || part == Part::references);
    }
  }

  const HtmlPage& page_;
  const std::vector<Paragraph>& paragraphs_;
  Trust trust_;
  std::vector<bool> kept_;
  std::vector<std::size_t> weights_;  // Each paragraph's bytes of prose.
  std::vector<std::size_t> sums_;
  std::vector<std::size_t> links_;  // Running counts of the paragraphs that are mostly links.
};

/// An article that is only a scrap of what the page has to say was not found: the page hid it until
/// a script had run, or gave it a misleading name.
Article find_article(const HtmlPage& page) {
  Article article = ArticleFinder(page, {}).find();
  for (const Trust trust : {Trust{false, true, true}, Trust{true, false, true},
                            Trust{false, false, true}, Trust{false, false, false}}) {
    // Even a few sentences are a scrap if the title is not with them but with the longer text.
    const std::size_t enough = trust.tags ? scrap : scrap / 2;
    if (article.prose_bytes >= (article.has_title ? enough : 5 * scrap)) break;
    Article wider = ArticleFinder(page, trust).find();
    if (wider.prose_bytes > 4 * article.prose_bytes &&
        (article.prose_bytes < enough || wider.has_title)) {
      article = std::move(wider);
    }
  }
  return article;
}

/// A page that a script fills in often gives its text to search engines, as schema.org's
/// `articleBody` in JSON-LD. Empty if it does not.
std::string declared_article(std::string_view html) {
  constexpr std::string_view key = "\"articleBody\"";
  for (Tag tag; next_tag(html, tag);) {
    if (!tag.raw || tag.attributes.find("application/ld+json") == npos) continue;
    const std::string_view script = html.substr(tag.begin, tag.end - tag.begin);
    const std::size_t at = script.find(key);
    const std::size_t begin =
        at == npos ? npos : script.find_first_not_of(": \t\r\n", at + key.size());
    if (begin == npos || script[begin] != '"') continue;
    std::size_t end = begin + 1;
    while (end < script.size() && script[end] != '"') end += script[end] == '\\' ? 2 : 1;
    if (end >= script.size()) continue;
    const std::string_view quoted = script.substr(begin, end + 1 - begin);
    if (text::find_invalid_utf8(quoted) == npos && !failure_of([&] { json_members(quoted); })) {
      return json_string(quoted);
    }
  }
  return {};
}

bool is_label(const Paragraph& paragraph) {
  return paragraph.kind == BlockKind::prose && paragraph.part == Part::body &&
         paragraph.prose_bytes() == 0;
}

/// Drops a heading whose section was dropped, and a label such as "Read more:" over dropped links.
void drop_orphans(const HtmlPage& page, std::vector<bool>& kept) {
  int next_level = 0;  // Of what is kept after the paragraph; text is deeper than any heading.
  std::size_t dropped = 0;
  std::size_t links = 0;
  for (std::size_t index = kept.size(); index-- > 0;) {
    const Paragraph& paragraph = page.paragraphs[index];
    if (paragraph.level > 1 ? (dropped > 0 && next_level <= paragraph.level) || links > 1
                            : links > 0 && is_label(paragraph) && paragraph.text.size() < 40) {
      kept[index] = false;
    }
    if (kept[index] && paragraph.part == Part::body) {
      next_level = paragraph.level > 0 ? paragraph.level : 7;
    }
    dropped = kept[index] ? 0 : dropped + 1;
    links = !kept[index] && paragraph.is_mostly_links() ? links + 1 : 0;
  }
}

/// A few short lines before an article's first sentence or after its last say who wrote it and
/// when, or where it is filed.
void mark_edges(HtmlPage& page, const Article& article) {
  const auto mark = [&](const std::vector<std::size_t>& indices, Part part) {
    std::vector<Paragraph*> labels;
    std::size_t bytes = 0;
    for (const std::size_t index : indices) {
      Paragraph& paragraph = page.paragraphs[index];
      if (!article.kept[index]) continue;
      if (paragraph.prose_bytes() > 0) break;
      if (!is_label(paragraph) || paragraph.text.ends_with(':')) continue;
      labels.push_back(&paragraph);
      bytes += paragraph.text.size();
    }
    if (10 * bytes > article.prose_bytes) return;
    for (Paragraph* label : labels) label->part = part;
  };
  std::vector<std::size_t> indices(article.kept.size());
  std::iota(indices.begin(), indices.end(), 0);
  mark(indices, Part::header);
  std::reverse(indices.begin(), indices.end());
  mark(indices, Part::notice);
}

Document document_of(const HtmlPage& page, const std::vector<bool>& kept) {
  Document document;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    const Paragraph& paragraph = page.paragraphs[index];
    if (!kept[index]) continue;
    append_block(document, paragraph.kind, paragraph.text, paragraph.part, paragraph.level);
  }
  // Mail archives and RFCs put a whole plain text in <pre>.
  std::size_t code = 0;
  for (const Block& block : document.blocks) {
    if (block.kind == BlockKind::code) code += block.end - block.begin;
    if (block.is_running_text() && ends_sentence(text_of(document, block))) return document;
  }
  return code > 1000 ? parse_plain_text(std::move(document.text)) : document;
}

}  // namespace

Document parse_html(std::string_view html) {
  HtmlPage page = read_html_page(html);
  Article article = find_article(page);
  if (article.prose_bytes < 5 * scrap) {
    const std::string body = declared_article(html);
    if (body.size() > std::max(4 * article.prose_bytes, scrap)) {
      return body.find("</") == npos ? parse_plain_text(decode_entities(body))
                                     : parse_whole_html(body);
    }
  }
  if (article.prose_bytes > 0) {
    drop_orphans(page, article.kept);
    mark_edges(page, article);
  }
  return document_of(page, article.kept);
}

Document parse_whole_html(std::string_view html) {
  const HtmlPage page = read_html_page(html);
  std::vector<bool> shown;
  shown.reserve(page.paragraphs.size());
  for (const Paragraph& paragraph : page.paragraphs) shown.push_back(!paragraph.is_hidden);
  return document_of(page, shown);
}

}  // namespace pith::document
