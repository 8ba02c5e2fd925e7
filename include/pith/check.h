#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pith/document.h"
#include "pith/model.h"

namespace pith {

struct CheckOptions {
  /// Without a model, only names, numbers, dates and copied wording are checked.
  bool use_model = true;
  /// An instruction-tuned T5, MiniCheck's Flan-T5, or a BART with an entailment label. Its threads
  /// serve either way.
  ModelOptions model{.source = {.name = "google/flan-t5-large"}, .precision = Precision::int8};
  /// Flags each claim that scores below this, in place of `false_alarms`.
  std::optional<double> threshold{};
  /// Also gives the summary with its wrong names, numbers and dates swapped for the source's.
  bool fix = false;
  /// An ISO 639-1 code; by default it is detected. Models are asked only about English.
  std::string language{};
  /// The share of faithful summaries, of any length, in which the model may flag a claim. A higher
  /// one misses less.
  double false_alarms = 0.15;
  /// With `fix`, a sentence that no swap repairs may be cut short, replaced by its evidence, or
  /// removed.
  bool replace = false;
};

enum class Verdict {
  supported,
  contradicted,  ///< It distorts the source.
  unsupported,   ///< It adds to the source.
  unverified,    ///< No model read it, and the other checks found nothing against it.
  doubtful       ///< It scores under 0.6, but not low enough to be flagged.
};

enum class SpanKind {
  name,
  number,  ///< Or an amount, or a year.
  date,    ///< A month or a weekday.
  words    ///< Other wording that is new, which may be a paraphrase; or a misplaced fact.
};

/// A part of a claim that the source lacks.
struct Span {
  std::string text;
  std::size_t begin = 0;  ///< Byte offsets in the summary.
  std::size_t end = 0;
  SpanKind kind = SpanKind::words;
};

/// A sentence of the source.
struct Citation {
  std::string text;
  std::size_t source = 0;  ///< Which document of a cluster.
  std::size_t begin = 0;   ///< Byte offsets in that document's text.
  std::size_t end = 0;
};

/// What a score is made from.
struct Signals {
  /// The model's probabilities at its last look, if it was asked.
  std::optional<double> entailment{};
  std::optional<double> contradiction{};
  double copied = 0;      ///< From 0 to 1: how closely the wording follows the source's.
  int new_words = 0;      ///< Content words that the source lacks.
  int missing_facts = 0;  ///< Names, numbers and dates that it lacks.
  bool verbatim = false;  ///< It is a sentence of the source, which needs no model.
  /// A name or number of the source stands where the source plainly has another. It is looked for
  /// only with a model.
  bool misplaced = false;
  double misplacement = 0;  ///< The chance of that, by the wording alone.
  int missing_numbers = 0;  ///< Those of `missing_facts` that are numbers or dates.
  /// From 0 to 1: how much of it the source only guesses, asks or rules out.
  double hedged = 0;
  std::optional<double> first_entailment{};  ///< At the first look, with a few sentences.
};

/// A sentence of the summary.
struct Claim {
  std::string text;
  std::size_t begin = 0;  ///< Byte offsets in the summary.
  std::size_t end = 0;
  double score = 0;  ///< From 0 to 1. Most faithful claims score over 0.6.
  Verdict verdict = Verdict::unverified;
  std::vector<Citation> evidence{};  ///< Up to three, the nearest first.
  std::vector<Span> spans{};
  Signals signals{};

  bool is_flagged() const {
    return verdict == Verdict::contradicted || verdict == Verdict::unsupported;
  }
};

enum class EditKind {
  swap,     ///< A name or number gave way to the source's.
  replace,  ///< A sentence gave way to its own start, or to its evidence.
  remove    ///< A sentence had no evidence, or none that the summary does not give already.
};

struct Edit {
  EditKind kind = EditKind::swap;
  std::size_t claim = 0;
  std::size_t begin = 0;  ///< Byte offsets in the summary as it was given.
  std::size_t end = 0;
  std::string before;
  std::string after;
};

/// All of it but `fixed` is about the summary as it was given.
struct Assessment {
  /// The lowest score of a claim, raised for their number. With a model and the default options,
  /// it is under 0.5 exactly when a claim is flagged.
  double faithfulness = 0;
  /// False exactly when a claim is flagged. Nothing if none is, but some are unverified.
  std::optional<bool> supported{};
  std::vector<Claim> claims{};
  /// Why the model was not asked about some claims, if there is a model.
  std::string note{};

  std::string fixed{};  ///< With `fix`: the summary after the edits.
  std::vector<Edit> edits{};
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(SpanKind kind);
std::string_view name_of(EditKind kind);

struct CheckInput {
  std::vector<Document> documents;
  std::string summary;
};

/// Finds what summaries say that their sources do not. It serves one call at a time.
///
///     pith::Checker checker;
///     for (const pith::Claim& claim : checker.check(article, summary).claims) ...
class Checker {
 public:
  /// Loads the model, and downloads it if need be.
  explicit Checker(const CheckOptions& options = {});
  Checker(Checker&&) noexcept;
  ~Checker();

  /// Throws if either text has nothing to check.
  Assessment check(std::string_view source, std::string_view summary);
  void check(const Batch<CheckInput, Assessment>& batch);

  /// Null without `use_model`.
  const Model* model() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pith
