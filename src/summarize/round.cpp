#include "summarize/round.h"

#include <utility>
#include <vector>

namespace pith::summarizing {
namespace {

/// The callbacks of its passes keep it alive.
class Running : public std::enable_shared_from_this<Running> {
 public:
  Running(Writer& writer, Round round)
      : writer_(writer), round_(std::move(round)), shares_(round_.size) {}

  void advance() {
    // One pass always starts, since a pass that has just ended still takes up room.
    for (bool first = true; !error_ && started_ < round_.size; first = false) {
      if (!first && !writer_.engine().scheduler.has_room()) break;
      try {
        start(started_);
        ++started_;
      } catch (const Error& error) {
        error_ = error;
      }
    }
    if (ended_ == started_) round_.on_end(error_);
  }

 private:
  void start(std::size_t index) {
    const std::shared_ptr<Running> self = shared_from_this();
    const auto on_written = [self, index](Written written) {
      self->round_.on_written(index, std::move(written));
      self->end(index);
    };
    const auto on_error = [self, index](const Error& error) {
      if (!self->error_) self->error_ = error;
      self->end(index);
    };
    std::function<void(double)> on_progress;
    if (round_.on_progress)
      on_progress = [self, index](double share) { self->report(index, share); };
    writer_.write(round_.pass(index), on_written, on_error, on_progress);
  }

  void end(std::size_t index) {
    ++ended_;
    if (round_.on_progress) report(index, 1);
    advance();
  }

  void report(std::size_t index, double share) {
    done_ += share - std::exchange(shares_[index], share);
    round_.on_progress(done_ / static_cast<double>(round_.size));
  }

  Writer& writer_;
  Round round_;
  std::size_t started_ = 0;
  std::size_t ended_ = 0;
  std::vector<double> shares_;
  double done_ = 0;
  std::optional<Error> error_;
};

}  // namespace

void run_round(Writer& writer, Round round) {
  std::make_shared<Running>(writer, std::move(round))->advance();
}

}  // namespace pith::summarizing
