#include "rouge/plan.h"

#include <utility>

namespace pith::rouge {
namespace {

std::string choose_primary(const Request& request) {
  if (!request.primary.empty()) return metric_named(request.primary).name;
  std::string first;
  for (const std::string& name : request.options.metrics) {
    const Metric metric = metric_named(name);
    if (metric.kind == MetricKind::union_lcs) return metric.name;
    if (first.empty() && metric.better != report::Direction::neither) first = metric.name;
  }
  if (!first.empty()) return first;
  const bool needs_direction = !request.inputs.baseline.empty() || request.options.metrics.empty();
  return needs_direction ? "rougeLsum" : metric_named(request.options.metrics[0]).name;
}

}  // namespace

Plan make_plan(const Request& request) {
  const bool gated = !request.gate.rules.empty() || !request.inputs.baseline.empty();
  if (request.inputs.systems.size() > 1 && (gated || request.per_example != nullptr)) {
    throw Error("a gate, or scores for each example, need a single system",
                "leave out `systems`, or run each system by itself");
  }
  RougeOptions options = request.options;
  report::GateOptions gate = request.gate;
  const std::string primary = choose_primary(request);
  options.metrics.push_back(primary);
  for (report::Rule& rule : gate.rules) {
    rule.metric = rule.metric.empty() ? primary : metric_named(rule.metric).name;
    options.metrics.push_back(rule.metric);
  }
  Plan plan{std::move(gate), Settings(std::move(options))};
  if (request.inputs.candidate_text && request.inputs.reference_texts.empty() &&
      plan.settings.any(&Metric::needs_references)) {
    throw Error("the text has no reference", "give one with `reference`");
  }
  while (plan.settings.metrics[plan.primary].name != primary) ++plan.primary;
  return plan;
}

}  // namespace pith::rouge
