#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pith {

/// Bad input, bad options, or a failure of the system. The library throws no other kind on purpose.
class Error : public std::runtime_error {
 public:
  /// `problem` says what was found and what was expected. `remedy` says what to do, holds no
  /// user's text, and names an option by its field in backticks, such as "set `encoding`", so
  /// that a front end can spell it its own way.
  explicit Error(const std::string& problem, const std::string& remedy = {})
      : std::runtime_error(remedy.empty() ? problem : problem + "; " + remedy),
        problem_size_(problem.size()) {}

  std::string problem() const { return std::string(what()).substr(0, problem_size_); }

  std::string remedy() const {
    const std::string whole = what();
    return whole.size() > problem_size_ ? whole.substr(problem_size_ + 2) : std::string();
  }

  /// The same error, led by a place such as "news.jsonl:12".
  Error at(std::string_view place) const {
    return Error(std::string(place) + ": " + problem(), remedy());
  }

 private:
  std::size_t problem_size_;
};

}  // namespace pith
