#include "train/resources.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/machine.h"

namespace pith::training {
namespace {

/// The floats that the tape keeps for one row of one layer.
std::size_t kept_by_layer(const model::StackShape& shape, bool cross) {
  const std::size_t heads = shape.heads.width();
  const std::size_t inner = (shape.activation == kernels::Activation::relu ? 1 : 2) +
                            (shape.names.feed_forward.gate.empty() ? 0 : 2);
  return 4 * shape.width + 2 * (heads + shape.heads.key_width()) + inner * shape.feed_forward +
         (cross ? 2 * (shape.width + heads) : 0);
}

/// The same for all layers, in whichever stack keeps more.
std::size_t kept_by_row(const model::Architecture& model, bool recomputes) {
  const auto of_stack = [&](const model::StackShape& shape, std::size_t layer) {
    return recomputes ? shape.layers * shape.width + layer : shape.layers * layer;
  };
  const model::StackShape& decoder = model.decoder;
  const std::size_t written = of_stack(decoder, kept_by_layer(decoder, !model.decoder_only()));
  if (model.decoder_only()) return written;
  const std::size_t keys_values = (recomputes ? 1 : decoder.layers) * 2 * decoder.heads.key_width();
  return std::max(written,
                  of_stack(model.encoder, kept_by_layer(model.encoder, false)) + keys_values);
}

/// A weight in training has a gradient and two moments beside it.
std::size_t bytes_of(const WeightCounts& counts) {
  return (4 * counts.trained + counts.frozen) * sizeof(float);
}

}  // namespace

std::string in_gigabytes(std::size_t bytes) {
  return fmt::format("{:.{}f} GB", static_cast<double>(bytes) / 1e9, bytes < 1'000'000'000 ? 2 : 1);
}

MemoryPlan plan_memory(const model::Parameters& parameters, const TrainOptions& options,
                       std::size_t batch_size, std::size_t longest_example) {
  const model::Architecture& model = parameters.architecture;
  // Below 1,024 rows, reading the weights starts to take a real share of a pass's time.
  constexpr std::size_t floats_a_pass = 100'000'000;
  MemoryPlan plan;
  plan.passes.rows = std::clamp<std::size_t>(floats_a_pass / kept_by_row(model, false), 1024, 2048);
  const std::size_t rows =
      std::min(std::max(plan.passes.rows + longest_example / 2, longest_example),
               batch_size * longest_example);
  const auto needs = [&](int lora, bool recomputes) {
    // Gradients on their way, a chunk of logits, and the largest tensor as it is saved.
    const std::size_t passing =
        rows * 4 * model.decoder.feed_forward +
        std::size_t{1} * model.vocabulary * (Tape::logit_rows + model.decoder.width);
    constexpr std::size_t program = 50'000'000;
    return bytes_of(Weights::count(parameters, lora)) + program +
           (rows * kept_by_row(model, recomputes) + passing) * sizeof(float);
  };
  const std::size_t free =
      options.max_memory ? static_cast<std::size_t>(*options.max_memory * 1e9) : available_memory();
  plan.passes.recomputes = needs(options.lora, false) > free / 10 * 9;
  plan.bytes = needs(options.lora, plan.passes.recomputes);
  if (plan.bytes <= free) return plan;

  constexpr int usual_rank = 16;
  const std::size_t adapted = needs(usual_rank, true);
  const bool adapter_fits = options.lora == 0 && !options.new_model && adapted <= free;
  throw Error(fmt::format("training needs about {} of memory, and {} is free",
                          in_gigabytes(plan.bytes), in_gigabytes(free)),
              adapter_fits ? fmt::format("set `lora` to {}, which needs about {}", usual_rank,
                                         in_gigabytes(adapted))
                           : "choose a smaller model, or lower `max_input_tokens`");
}

void require_disk_space(const std::filesystem::path& folder, const WeightCounts& counts) {
  // The weights and the state, of three times their size, and a new state beside the old one.
  const std::size_t needed = 7 * counts.trained * sizeof(float);
  std::size_t free = std::filesystem::space(folder).available;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".safetensors") free += entry.file_size();
  }
  if (needed <= free) return;
  throw Error(fmt::format("{}: training needs {} on this disk, and {} is free", folder.string(),
                          in_gigabytes(needed), in_gigabytes(free)),
              "free some space, or set `output` to another disk");
}

}  // namespace pith::training
