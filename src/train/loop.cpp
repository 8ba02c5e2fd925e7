#include "train/loop.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "json/writer.h"
#include "report/numbers.h"
#include "train/new_model.h"
#include "train/optimizer.h"
#include "train/random.h"

namespace pith::training {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::size_t steps_an_epoch(const TrainOptions& options, std::size_t pairs) {
  return (pairs - 1) / batch_size_of(options) + 1;
}

double learning_rate_for(const TrainOptions& options, const Weights& weights) {
  if (options.learning_rate) return *options.learning_rate;
  if (options.new_model) return 0.25 / width_of(*options.new_model);
  // Adam's steps are as large whatever the weights are, and T5's are several times BART's. A step
  // in proportion to them (Shazeer and Stern, 2018) suits both. It is rounded to two digits.
  const double rate = weights.typical_size() * (options.lora > 0 ? 5e-3 : 1e-3);
  return std::stod(fmt::format("{:.1e}", rate));
}

class Loop {
 public:
  Loop(const Workload& work, ThreadPool& pool, Listener& listener)
      : work_(work),
        options_(work.options),
        listener_(listener),
        total_(total_steps(options_, work.data.size())),
        kernels_(pool,
                 options_.precision == TrainPrecision::bf16 && kernels::instruction_set().pair_dot),
        likelihood_(work.weights, kernels_, work.passes),
        optimizer_(work.weights, kernels_, options_.weight_decay),
        log_(work.folder.log_path(), O_WRONLY | O_CREAT | O_APPEND) {
    for (const TrainPair& pair : work.data.dev()) dev_.push_back(work.framing.frame(pair).example);
  }

  TrainResult run() {
    start();
    while (share_ < 1) {
      update();
      share_ = share_done();
      if (share_ >= 1 || is_check_due()) check();
      if (share_ < 1 && seconds_since(last_save_) >= save_interval_) save();
    }
    if (result_.best_step == 0) throw diverged("the development loss was never finite");
    return result_;
  }

 private:
  static Error diverged(const std::string& sign) {
    return Error("training has diverged: " + sign, "lower `learning_rate`");
  }

  void start() {
    const double rate = learning_rate_for(options_, work_.weights);
    const auto saved = work_.folder.load_state(work_.weights.trained(), optimizer_.moments());
    if (saved) progress_ = *saved;
    earlier_seconds_ = result_.seconds;
    // What was logged after the state was saved is about to happen again.
    progress_.log_bytes = std::min(progress_.log_bytes, log_.size());
    if (::ftruncate(log_.get(), static_cast<off_t>(progress_.log_bytes)) != 0) {
      throw system_error(log_.path(), "write");
    }
    if (saved) {
      listener_.note("going on after step " + report::with_commas(result_.steps));
    } else {
      result_.pairs = work_.data.size();
      result_.dev_pairs = dev_.size();
      result_.learning_rate = rate;
      result_.loss_before = dev_loss();
      if (!std::isfinite(result_.loss_before)) throw Error("the model's own loss is not finite");
    }
    share_ = result_.steps == 0 ? 0 : std::min(share_done(), std::nextafter(1.0, 0.0));
  }

  double seconds() const { return earlier_seconds_ + seconds_since(started_); }

  double share_done() const {
    if (total_ == 0) return seconds() / (60 * options_.minutes.value());
    return static_cast<double>(result_.steps) / static_cast<double>(total_);
  }

  double learning_rate() {
    const auto step = static_cast<double>(result_.steps);
    const double warmup = options_.warmup;
    if (total_ == 0 && warmup < 1)
      return result_.learning_rate * rate_factor(options_.schedule, share_, warmup);
    const double steps = std::floor(warmup < 1 ? warmup * static_cast<double>(total_) : warmup);
    if (step <= steps) progress_.warmup_share = steps > 0 ? share_ : 0;
    const double factor = step < steps
                              ? step / steps
                              : rate_factor(options_.schedule, share_, progress_.warmup_share);
    return result_.learning_rate * factor;
  }

  std::vector<Example> next_batch() {
    const std::size_t steps = steps_an_epoch(options_, work_.data.size());
    const std::size_t epoch = result_.steps / steps;
    const std::size_t first = result_.steps % steps * batch_size_of(options_);
    const std::size_t end = std::min(first + batch_size_of(options_), work_.data.size());
    std::vector<Example> batch;
    for (std::size_t place = first; place < end; ++place) {
      Framing::Framed framed = work_.framing.frame(work_.data.at(epoch, place));
      framed.example.key = draw(options_.seed, Draw::dropout, epoch, place);
      batch.push_back(std::move(framed.example));
      result_.cut_documents += framed.document_cut ? 1 : 0;
      result_.cut_summaries += framed.summary_cut ? 1 : 0;
    }
    result_.examples += batch.size();
    return batch;
  }

  void update() {
    const std::vector<Example> batch = next_batch();
    const double rate = learning_rate();
    const double loss = likelihood_.learn(batch);
    const double norm = optimizer_.update(rate, result_.steps - result_.skipped_steps);
    ++result_.steps;
    result_.seconds = seconds();
    std::size_t tokens = 0;
    for (const Example& example : batch) tokens += example.rows();
    log(entry()
            .field("loss", loss)
            .field("learning_rate", rate)
            .field("gradient_norm", norm)
            .field("examples", batch.size())
            .field("tokens", tokens));

    constexpr std::size_t most_skipped_in_a_row = 10;
    result_.skipped_steps += std::isfinite(norm) ? 0 : 1;
    progress_.skipped_in_a_row = std::isfinite(norm) ? 0 : progress_.skipped_in_a_row + 1;
    if (progress_.skipped_in_a_row == most_skipped_in_a_row) {
      throw diverged(fmt::format("{} gradients in a row were not finite", most_skipped_in_a_row));
    }
    if (std::isfinite(loss)) recent_loss_ = std::lerp(recent_loss_.value_or(loss), loss, 0.05);
    show_progress();
  }

  void show_progress() const {
    const double share = std::min(share_done(), 1.0);
    listener_.progress(fmt::format(
        "training: {:.0f}%, step {}, loss {:.3f}, {:.1f} pairs/s, about {} left", 100 * share,
        result_.steps, recent_loss_.value_or(0), static_cast<double>(result_.examples) / seconds(),
        report::duration(seconds() * (1 - share) / share)));
  }

  /// At each twentieth of the run, unless that would add over a twentieth to its time. Measuring a
  /// pair costs about a third as much as learning it, and writing the weights as much as 12 more.
  bool is_check_due() const {
    const std::size_t learned = (result_.steps - progress_.checked_step) * batch_size_of(options_);
    return std::floor(20 * share_) > std::floor(20 * progress_.checked_share) &&
           3 * learned >= 20 * (dev_.size() + 12) && share_ < 0.9;
  }

  double dev_loss() {
    listener_.progress("measuring the development loss");
    const std::vector<double> losses = likelihood_.evaluate(dev_);
    const double loss = std::accumulate(losses.begin(), losses.end(), 0.0) /
                        static_cast<double>(target_tokens(dev_));
    log(entry().field("dev_loss", loss));
    return loss;
  }

  void check() {
    const double loss = dev_loss();
    progress_.checked_step = result_.steps;
    progress_.checked_share = share_;
    const bool best = std::isfinite(loss) && (result_.best_step == 0 || loss < result_.loss_after);
    if (best) {
      work_.keep_weights();
      result_.best_step = result_.steps;
      result_.loss_after = loss;
    }
    result_.seconds = seconds();
    listener_.note(fmt::format("step {}: the development loss is {:.3f}{}",
                               report::with_commas(result_.steps), loss,
                               best ? ", and these weights are kept" : ""));
  }

  void save() {
    listener_.progress("saving the training state");
    const Clock::time_point begun = Clock::now();
    result_.seconds = seconds();
    work_.folder.save_state(progress_, work_.weights.trained(), optimizer_.moments());
    // Saving takes no more than a fiftieth of the time.
    if (!options_.save_every)
      save_interval_ = std::max(usual_save_interval, 50 * seconds_since(begun));
    last_save_ = Clock::now();
  }

  JsonWriter entry() const {
    JsonWriter json;
    json.begin_object().field("step", result_.steps);
    json.field("epoch", static_cast<double>(result_.examples) / static_cast<double>(result_.pairs));
    json.field("seconds", std::round(1000 * seconds()) / 1000);
    return json;
  }

  void log(JsonWriter& json) {
    const std::string line = json.end_object().take() + '\n';
    log_.write(line);
    progress_.log_bytes += line.size();
  }

  static constexpr double usual_save_interval = 60;

  const Workload& work_;
  const TrainOptions& options_;
  Listener& listener_;
  std::size_t total_;
  kernels::TrainingKernels kernels_;
  Likelihood likelihood_;
  Optimizer optimizer_;
  FileDescriptor log_;
  std::vector<Example> dev_;

  Progress progress_;
  TrainResult& result_ = progress_.result;
  double share_ = 0;
  std::optional<double> recent_loss_;
  double earlier_seconds_ = 0;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_save_ = started_;
  double save_interval_ = options_.save_every.value_or(usual_save_interval);
};

}  // namespace

std::size_t batch_size_of(const TrainOptions& options) {
  return options.batch_size.value_or(options.new_model ? 32 : 8);
}

std::size_t total_steps(const TrainOptions& options, std::size_t pairs) {
  if (options.minutes) return 0;
  if (options.steps) return *options.steps;
  const std::size_t epoch = steps_an_epoch(options, pairs);
  if (options.epochs) return std::llround(std::ceil(*options.epochs * static_cast<double>(epoch)));
  return options.new_model ? std::min<std::size_t>(10 * epoch, 20'000)
                           : std::min<std::size_t>(3 * epoch, 5000);
}

TrainResult run_loop(const Workload& work, ThreadPool& pool, Listener& listener) {
  return Loop(work, pool, listener).run();
}

}  // namespace pith::training
