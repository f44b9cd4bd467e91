#include "cli/manual.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace ostraca {
namespace {

// Plain hyphens would be set as dashes, which cannot be pasted into a shell.
std::string EscapeRoff(std::string_view text) {
  std::string roff = "\\&";
  for (const char letter : text) {
    if (letter == '-' || letter == '`') roff += '\\';
    roff += letter;
  }
  return roff;
}

std::string FormatOptions(const CLI::App& command) {
  const CLI::Formatter formatter;
  std::string roff;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional() || option == command.get_help_ptr()) continue;
    roff += fmt::format(
        ".TP\n\\fB{}\\fR{}\n{}\n", EscapeRoff(formatter.make_option_name(option, false)),
        EscapeRoff(formatter.make_option_opts(option)), EscapeRoff(option->get_description()));
  }
  return roff;
}

std::string FormatSection(const CLI::App& command, std::string usage) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) usage += " " + CLI::Formatter().make_option_usage(option);
  }
  return fmt::format(".SS {}\n{}.\n{}", EscapeRoff(usage), EscapeRoff(command.get_description()),
                     FormatOptions(command));
}

}  // namespace

std::string FormatRoff(const CLI::App& program) {
  std::string roff = ".SH OPTIONS\n" + FormatOptions(program) + ".SH COMMANDS\n";
  for (const CLI::App* command : program.get_subcommands({})) {
    const std::vector<const CLI::App*> members = command->get_subcommands({});
    if (members.empty()) roff += FormatSection(*command, command->get_name());
    for (const CLI::App* member : members)
      roff += FormatSection(*member, command->get_name() + " " + member->get_name());
  }
  return roff;
}

}  // namespace ostraca
