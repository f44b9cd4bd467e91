#pragma once

// Declaring commands, and running the one that was typed. CLI11 is slow to compile, so the files in
// commands/ use it only through these handles.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/client.h"
#include "cli/output.h"
#include "cli/values.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace ostraca {

// What every command gets from the global options.
struct Invocation {
  std::vector<std::string> words;  // The command line, without the program's name.
  std::filesystem::path archive;   // Empty if none was named.
  Style style = Style::kTable;
  TaskContext task;

  // The archive that was named, or else the current folder if that is one. Throws kUsage.
  [[nodiscard]] std::filesystem::path RequireArchive() const;
  [[nodiscard]] Client Connect() const { return {RequireArchive(), task}; }
};

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option TypeName(const std::string& name);
  Option Range(int min, int max);
  Option ShowDefault();
  void Required();
  void Needs(const std::string& other);
  void Excludes(const std::string& other);

 private:
  CLI::Option* option_;
};

// --help lists commands and options in the order of their declaration, and options are also applied
// in that order. The variables that they are bound to must come from Make.
class Command {
 public:
  struct Parser;
  using Text = const std::string&;
  using Take = std::function<void(Text)>;

  Command(Parser& parser, CLI::App& app) : parser_(&parser), app_(&app) {}

  Command AddCommand(Text name, Text help);
  Command AddGroup(Text name, Text help);

  // A variable that lives until the command has run.
  template <class T>
  T& Make(T initial = {}) {
    const auto value = std::make_shared<T>(std::move(initial));
    Keep(value);
    return *value;
  }

  // `usage` is NAME, NAME... if it may repeat, or either in brackets if it may be left out.
  void Operand(Text usage, auto& value) {
    AddOperand(usage, [&value](Text word) { value = word; });
  }
  void Operand(Text usage, std::vector<std::string>& values) {
    AddOperand(usage, [&values](Text word) { values.push_back(word); });
  }

  // For the types that command_line.cc instantiates it with.
  template <class T>
  Option Value(Text name, T& value, Text help);
  Option Flag(Text name, bool& value, Text help);
  Option OnFlag(Text name, std::function<void()> action, Text help);
  Option OnValue(Text name, Text type, const Take& take, Text help);
  void OnEachValue(Text name, Text type, const Take& take, Text help);
  void List(Text name, Text type, std::vector<std::string>& values, Text help);
  Option Path(Text name, Text type, std::optional<std::filesystem::path>& path, Text help);

  // What was typed is checked against the range, and then multiplied by `unit`.
  void Number(Text name, auto& value, double min, double max, Text help, double unit = 1) {
    const auto take = [=, &value](Text word) {
      value = unit * ParseNumberInRange(name, word, min, max);
    };
    OnValue(name, "X", take, help);
  }

  // With no `choices`, all the enum's names are allowed.
  template <class Enum>
  void Choice(Text name, auto& value, Text help, std::vector<std::string> choices = {}) {
    const auto all = EnumNames(Enum());
    if (choices.empty()) choices.assign(all.begin(), all.end());
    const auto take = [&value](Text word) { value = FromName<Enum>(word).value_or(Enum()); };
    AddChoice(name, choices, take, help);
  }

  // `action` is called after the whole line has been parsed. It takes the Invocation, and returns
  // the exit status, or nothing for 0, or throws.
  void OnRun(auto action) {
    SetAction([action](const Invocation& run) {
      if constexpr (std::is_void_v<decltype(action(run))>) {
        action(run);
        return 0;
      } else {
        return action(run);
      }
    });
  }

  // For a command that only calls an operation and prints its result.
  template <class Request, class Result>
  void CallOnRun(OperationId<Request, Result> operation, const Request& request,
                 std::type_identity_t<void (*)(const Result&, Style)> print) {
    OnRun([=, &request](const Invocation& run) {
      print(run.Connect().Call(operation, request), run.style);
    });
  }

 private:
  void Keep(std::shared_ptr<void> value);
  void AddOperand(Text usage, const Take& take);
  void AddChoice(Text name, const std::vector<std::string>& choices, const Take& take, Text help);
  void SetAction(std::function<int(const Invocation&)> action);

  Parser* parser_;
  CLI::App* app_;
};

using DeclareCommands = std::function<void(Command program)>;

// Returns the exit status: 0 done, 1 failed or partly failed, 2 wrong usage.
int ParseAndRun(const DeclareCommands& declare, const std::vector<std::string>& words);

// The sections OPTIONS and COMMANDS of the manual page, with the same words as --help.
[[nodiscard]] std::string FormatManual(const DeclareCommands& declare);

}  // namespace ostraca
