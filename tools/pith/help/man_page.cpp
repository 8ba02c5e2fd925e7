#include <fmt/format.h>

#include "help/help.h"

namespace pith::cli {
namespace {

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A quality gate failed.
.TP
.B 2
Bad usage or input.
A bad file or record is named, and the others are still processed.
.SH ENVIRONMENT
.TP
.B PITH_MODEL
The model of \fBsummarize\fR, \fBgenerate\fR and \fBmodels\fR, where none is named.
.TP
.B PITH_ISA
Holds the kernels to an instruction set, such as \fBavx2\fR.
.TP
.BR HF_HOME ", " HF_HUB_CACHE ", " HF_HUB_OFFLINE ", " HF_TOKEN ", " HF_ENDPOINT
The model cache and the hub, as for other Hugging Face tools.
.TP
.BR PITH_PDF_TIMEOUT ", " PITH_PANDOC_TIMEOUT
The seconds that \fBpdftotext\fR or \fBpandoc\fR may take over one file.
.TP
.B XDG_CACHE_HOME
Stands in for \fI\(ti/.cache\fR.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I \(ti/.cache/huggingface/hub
Downloaded models.
.TP
.I \(ti/.cache/pith/packed
Weights packed for the kernels.
They are rebuilt when missing.
.SH SEE ALSO
The full manual is installed in \fIshare/doc/pith\fR.
)";

/// One line of text that roff leaves as it is, so that commands can be pasted.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char character : text) {
    switch (character) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      case '~':
        escaped += "\\(ti";
        break;
      case '^':
        escaped += "\\(ha";
        break;
      default:
        escaped += character;
    }
  }
  return escaped;
}

std::string examples_of(const Command& command) {
  return ".PP\n.RS 2\n.EX\n" + roff(joined(command.examples, "\n")) + "\n.EE\n.RE\n";
}

std::string options_of(const Command& command, bool with_help) {
  std::string text;
  std::string_view group;
  for (const Option& option : command.options) {
    if (!with_help && !option.flags.empty() && option.flags.back() == "--help") continue;
    if (option.group != group) text += fmt::format(".SS {}\n", roff(option.group));
    group = option.group;
    std::vector<std::string> label;
    if (!option.flags.empty()) label.push_back("\\fB" + roff(joined(option.flags, ", ")) + "\\fR");
    if (!option.value.empty()) label.push_back("\\fI" + roff(option.value) + "\\fR");
    text += fmt::format(".TP\n{}\n{}\n", joined(label, " "), roff(option.description));
  }
  return text;
}

}  // namespace

std::string as_man_page(const Command& program) {
  std::string synopsis;
  std::string sections;
  for (const Command* command : program.all()) {
    if (command == &program) continue;
    if (command->commands.empty()) {
      synopsis += fmt::format("\\fB{}\\fR {}\n", command->path, usage_of(*command));
    }
    sections += fmt::format(".SH \"{}\"\n{}\n{}{}", command->path, roff(command->summary),
                            examples_of(*command), options_of(*command, false));
  }
  return fmt::format(R"(.TH PITH 1 "" "pith {}" "User Commands"
.nh
.ad l
.SH NAME
pith \- summarize text, and score summaries
.SH SYNOPSIS
.nf
{}.fi
.SH DESCRIPTION
Results go to standard output, and messages to standard error.
{}{}{}{})",
                     version(), synopsis, examples_of(program), options_of(program, true), sections,
                     closing);
}

}  // namespace pith::cli
