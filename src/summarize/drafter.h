#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "summarize/assemble.h"
#include "summarize/passages.h"
#include "summarize/writer.h"

namespace pith::summarizing {

/// Has the model write from the passages of one source, and keeps its lines and the figures.
class Drafter {
 public:
  /// Called when the passes have ended, with the error if one failed. It must keep the drafter,
  /// and the text, alive.
  using Done = std::function<void(const std::optional<Error>&)>;

  /// Counts go to `summary`. `on_progress` gets the share of the source's work that is done.
  Drafter(Writer& writer, std::string id, Summary& summary,
          std::function<void(double)> on_progress);

  /// One pass for the whole summary over `whole_text`, of which the model sees `passages`. `ids`
  /// are those that the writer gives for it. It adds to the pools.
  void write_whole(const Outline& text, std::string whole_text, Ids ids, Passages passages,
                   Done done);
  /// Cuts the passages into about `parts`, with a pass for each. It adds to the pools.
  void write_parts(const Outline& text, std::vector<Passage> passages, std::size_t parts,
                   Done done);
  /// A pass for each part, which becomes one of paragraphs().
  void condense(const Outline& text, std::vector<Passages> parts, Done done);

  /// For each summary asked for, the lines written so far.
  std::vector<std::vector<Line>>& pools() { return pools_; }
  std::vector<std::string>& paragraphs() { return paragraphs_; }
  /// For each summary asked for, the latest pass's.
  const std::vector<Sequence>& sequences() const { return sequences_; }

 private:
  using Take = std::function<void(std::size_t part, Written)>;

  void draft(const Outline& text, std::function<Pass(std::size_t)> pass, Done done);
  /// `weight` is the share of the remaining work that the passes should be.
  void run(std::function<Pass(std::size_t)> pass, double weight, Take take, Done done);
  Pass pass_for(const Outline& text, std::size_t part) const;
  void count(const Generation& pass);

  Writer& writer_;
  std::string id_;
  Summary& summary_;
  std::function<void(double)> on_progress_;
  double progress_ = 0;

  std::vector<Passage> passages_;
  std::vector<Passages> parts_;  // Of the passes under way.
  std::vector<std::vector<Line>> pools_;
  std::vector<std::string> paragraphs_;
  std::vector<Sequence> sequences_;
};

}  // namespace pith::summarizing
