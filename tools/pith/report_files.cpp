#include "report_files.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "base/environment.h"
#include "report/formats.h"

namespace pith::cli {
namespace {

void refuse_shared_paths(std::initializer_list<std::string> paths) {
  std::set<std::filesystem::path> taken;
  for (const std::string& path : paths) {
    if (path.empty() || path == "-" || path.starts_with("/dev/")) continue;
    std::error_code ignored;
    if (!taken.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored))
             .second) {
      throw Error(path + ": two outputs have this path", "give each its own");
    }
  }
}

void finish(io::Sink& sink, std::string_view bytes) {
  sink.write(bytes);
  sink.commit();
}

}  // namespace

ReportFiles::ReportFiles(ReportOptions options, const std::vector<std::string>& inputs,
                         const std::string& output)
    : options_(std::move(options)) {
  refuse_shared_paths({options_.junit, options_.markdown, options_.html, output});
  if (!options_.junit.empty()) junit_.emplace(options_.junit, inputs);
  if (!options_.markdown.empty()) markdown_.emplace(options_.markdown, inputs);
  if (!options_.html.empty()) html_.emplace(options_.html, inputs);
}

void ReportFiles::write(const report::Report& report) {
  if (junit_) finish(*junit_, report::as_junit(report));
  if (html_) finish(*html_, report::as_html(report));
  if (markdown_) {
    // A job summary collects what every command of its step has to say.
    if (markdown_->replaces_file() &&
        options_.markdown == environment_variable("GITHUB_STEP_SUMMARY")) {
      const std::string earlier = read_file(options_.markdown);
      if (!earlier.empty()) markdown_->write(earlier + '\n');
    }
    finish(*markdown_, report::as_markdown(report));
  }
  if (options_.annotations.value_or(environment_variable("GITHUB_ACTIONS") == "true")) {
    print_aside(report::as_annotations(report));
  }
}

void ReportFiles::write_error(std::string_view title, std::string_view message) {
  if (junit_) finish(*junit_, report::error_as_junit(title, message));
}

void print_aside(std::string_view text) {
  std::fputs(io::without_controls(text).c_str(), stderr);
}

}  // namespace pith::cli
