#include "cli/command_line.h"

#include <fmt/format.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "base/files.h"
#include "base/installation.h"
#include "base/version.h"
#include "cli/progress.h"
#include "features/segmentation/weights.h"
#include "store/disk/folder.h"

namespace ostraca {
namespace {

int AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string FormatVersion() {
  return fmt::format("ostraca {}, archive format {}, weights {}", ProgramVersion(), kArchiveFormat,
                     WeightsId(ReadFile(DataFile(kShippedWeights))));
}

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

struct Command::Parser {
  explicit Parser(const DeclareCommands& declare) {
    // Commands inherit these settings, so they are declared last.
    app.require_subcommand(1)->fallthrough();
    app.set_version_flag("--version", FormatVersion,
                         "Name the program, its archive format and its weights");
    app.footer(
        "`ostraca COMMAND --help` describes a command. Exit status: 0 done, 1 failed, 2 wrong "
        "usage.");
    app.add_option("-C,--archive", run.archive, "The archive (default: the current folder)")
        ->envname("OSTRACA_ARCHIVE")
        ->type_name("DIR");
    Command program(*this, app);
    program.Value("--threads", threads, "At most this many (default: all cores)").Range(1, 1024);
    program.OnFlag("--json", [this] { run.style = Style::kJson; }, "Print one JSON object");
    program.OnFlag("--csv", [this] { run.style = Style::kCsv; }, "Print CSV").Excludes("--json");
    declare(program);
  }

  // Returns the exit status if there is nothing to run: help or an error was printed.
  std::optional<int> Parse(const std::vector<std::string>& words) {
    if (words.empty()) {
      std::cerr << app.help();
      return 2;
    }
    try {
      std::vector<std::string> reversed(words.rbegin(), words.rend());
      app.parse(reversed);
    } catch (const CLI::Success& request) {
      return app.exit(request);
    } catch (const CLI::ParseError& error) {
      const std::vector<std::string> unknown = app.remaining();
      const bool is_command = app.get_subcommands().empty() && !unknown.empty();
      PrintError(fmt::format("{}; see --help",
                             is_command ? unknown.front() + " is not a command" : error.what()));
      return 2;
    } catch (const Error& error) {
      PrintError(error.what());
      return 1;
    }
    run.words = words;
    run.task = TerminalContext(threads);
    return std::nullopt;
  }

  Invocation run;
  int threads = AvailableCores();
  std::vector<std::shared_ptr<void>> variables;
  std::map<const CLI::App*, std::function<int(const Invocation&)>> actions;
  CLI::App app{"Ostraca: search 3D scans of decorated artefacts by their designs.", "ostraca"};
};

std::filesystem::path Invocation::RequireArchive() const {
  if (!archive.empty()) return archive;
  if (IsArchive(".")) return ".";
  Fail(ErrorKind::kUsage,
       "name an archive with -C DIR or OSTRACA_ARCHIVE; `ostraca init DIR` makes one");
}

Option Option::TypeName(const std::string& name) { return Option(option_->type_name(name)); }
Option Option::Range(int min, int max) {
  return Option(option_->check(CLI::Range(min, max).description("")));
}
Option Option::ShowDefault() { return Option(option_->capture_default_str()); }
void Option::Required() { option_->required(); }
void Option::Needs(const std::string& other) { option_->needs(other); }
void Option::Excludes(const std::string& other) { option_->excludes(other); }

Command Command::AddCommand(Text name, Text help) {
  return {*parser_, *app_->add_subcommand(name, help)};
}

Command Command::AddGroup(Text name, Text help) {
  return {*parser_, *app_->add_subcommand(name, help)->require_subcommand(1)};
}

void Command::AddOperand(Text usage, const Take& take) {
  const bool is_optional = usage.starts_with('[');
  const std::string name = usage.substr(0, usage.find_first_of(".]")).substr(is_optional ? 1 : 0);
  CLI::Option* option = app_->add_option(name)->each(take)->required(!is_optional);
  if (usage.find("...") != std::string::npos) option->expected(1, -1)->allow_extra_args();
}

template <class T>
Option Command::Value(Text name, T& value, Text help) {
  return Option(app_->add_option(name, value, help));
}
template Option Command::Value(Text, int&, Text);
template Option Command::Value(Text, std::uint64_t&, Text);
template Option Command::Value(Text, std::string&, Text);
template Option Command::Value(Text, std::optional<int>&, Text);
template Option Command::Value(Text, std::optional<std::string>&, Text);

Option Command::Flag(Text name, bool& value, Text help) {
  return Option(app_->add_flag(name, value, help));
}

Option Command::OnFlag(Text name, std::function<void()> action, Text help) {
  return Option(app_->add_flag_callback(name, std::move(action), help));
}

Option Command::OnValue(Text name, Text type, const Take& take, Text help) {
  return Option(app_->add_option_function<std::string>(name, take, help)->type_name(type));
}

void Command::OnEachValue(Text name, Text type, const Take& take, Text help) {
  const std::string description = help + "; may be repeated";
  app_->add_option(name, description)->each(take)->take_all()->type_name(type);
}

void Command::List(Text name, Text type, std::vector<std::string>& values, Text help) {
  app_->add_option(name, values, help + "; may be repeated")
      ->allow_extra_args(false)
      ->type_name(type);
}

Option Command::Path(Text name, Text type, std::optional<std::filesystem::path>& path, Text help) {
  return OnValue(name, type, [&path](Text word) { path = word; }, help);
}

void Command::AddChoice(Text name, const std::vector<std::string>& choices, const Take& take,
                        Text help) {
  app_->add_option_function<std::string>(name, take, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
      ->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

void Command::Keep(std::shared_ptr<void> value) { parser_->variables.push_back(std::move(value)); }

void Command::SetAction(std::function<int(const Invocation&)> action) {
  parser_->actions[app_] = std::move(action);
}

int ParseAndRun(const DeclareCommands& declare, const std::vector<std::string>& words) {
  Command::Parser parser(declare);
  if (const std::optional<int> status = parser.Parse(words)) return *status;
  const CLI::App* chosen = &parser.app;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  try {
    const int status = parser.actions.at(chosen)(parser.run);
    if (!std::cout) Fail(ErrorKind::kStorage, "cannot write to standard output");
    return status;
  } catch (const std::exception& failure) {
    PrintError(failure.what());
    if (parser.run.style == Style::kJson) Write({{"error", failure.what()}}, {}, Style::kJson);
    return KindOf(failure) == ErrorKind::kUsage ? 2 : 1;
  }
}

std::string FormatManual(const DeclareCommands& declare) {
  const Command::Parser parser(declare);
  std::string roff = ".SH OPTIONS\n" + FormatOptions(parser.app) + ".SH COMMANDS\n";
  for (const CLI::App* command : parser.app.get_subcommands({})) {
    const std::vector<const CLI::App*> members = command->get_subcommands({});
    if (members.empty()) roff += FormatSection(*command, command->get_name());
    for (const CLI::App* member : members)
      roff += FormatSection(*member, command->get_name() + " " + member->get_name());
  }
  return roff;
}

}  // namespace ostraca
