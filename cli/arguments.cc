#include "cli/arguments.h"

#include <fmt/format.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/installation.h"
#include "cli/manual.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "features/segmentation/weights.h"
#include "store/disk/folder.h"

namespace ostraca {
namespace {

int AvailableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::string Version() {
  return fmt::format("ostraca {}, archive format {}, weights {}", OSTRACA_VERSION, kArchiveFormat,
                     WeightsId(ReadFile(DataFile(kShippedWeights))));
}

// `unit` scales what was typed.
void AddNumber(CLI::App* command, const std::string& name, auto& value, double low, double high,
               const std::string& help, double unit = 1) {
  const auto take = [=, &value](const std::string& word) {
    value = unit * NumberWithin(name, word, low, high);
  };
  command->add_option_function<std::string>(name, take, help)->type_name("X");
}

template <class Enum>
void AddChoice(CLI::App* command, const std::string& name, auto& value,
               const std::vector<std::string>& choices, const std::string& help) {
  const auto take = [&value](const std::string& word) {
    value = FromName<Enum>(word).value_or(Enum());
  };
  command->add_option_function<std::string>(name, take, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
      ->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

void AddPolygon(CLI::App* command, const std::string& name, Arguments& arguments,
                const std::string& help) {
  const auto take = [name, &arguments](const std::string& text) {
    arguments.polygon = CornersIn(name, text);
  };
  command->add_option_function<std::string>(name, take, help)->type_name("\"X,Y X,Y ...\"");
}

CLI::Option* AddPath(CLI::App* command, const std::string& name,
                     std::optional<std::filesystem::path>& path, const std::string& help,
                     const std::string& type = "DIR") {
  return command
      ->add_option_function<std::string>(
          name, [&path](const std::string& word) { path = word; }, help)
      ->type_name(type);
}

void AddScanSettings(CLI::App* command, ScanOptions& settings) {
  AddChoice<Units>(command, "--units", settings.units, {"mm", "cm", "m", "in"},
                   "Of 3D files (default: mm; m for glTF)");
  AddChoice<Kind>(command, "--kind", settings.kind, {"sherd", "relief"},
                  "Default: by size and shape");
  AddChoice<Face>(command, "--face", settings.face, {"auto", "+x", "-x", "+y", "-y", "+z", "-z"},
                  "The axis of a 3D file that the decorated face looks along");
  AddNumber(command, "--mm-per-level", settings.mm_per_level, 1e-9, 1e4,
            "The height of one grey level of a depth image, which lets it be unrolled");
}

void AddDrawingSettings(CLI::App* command, ScanOptions& settings) {
  AddChoice<Polarity>(command, "--polarity", settings.polarity, {"auto", "light", "dark"},
                      "The tone of a drawing that is raised on the sherd (default: its lines)");
  command->add_flag_callback(
      "--approximate-scale", [&settings] { settings.approximate_scale = true; },
      "Search a drawing over a wider range of sizes (the default for a scale from its DPI)");
  command
      ->add_flag_callback(
          "--exact-scale", [&settings] { settings.approximate_scale = false; },
          "Search it over the usual range")
      ->excludes("--approximate-scale");
}

enum class Files { kScans, kDrawings, kBoth };

void AddSettings(CLI::App* command, ScanOptions& settings, Files files) {
  AddNumber(command, "--mm-per-px", settings.mm_per_px, 1e-4, 100, "The pixel size of images");
  if (files != Files::kDrawings) AddScanSettings(command, settings);
  if (files != Files::kScans) AddDrawingSettings(command, settings);
}

class Parser {
 public:
  Parser() {
    arguments_.threads = AvailableCores();
    app_.require_subcommand(1)->fallthrough();
    app_.set_version_flag("--version", Version,
                          "Name the program, its archive format and its weights");
    app_.add_option("-C,--archive", arguments_.archive, "The archive (default: the current folder)")
        ->envname("OSTRACA_ARCHIVE")
        ->type_name("DIR");
    app_.add_option("--threads", arguments_.threads, "At most this many (default: all cores)")
        ->check(CLI::Range(1, 1024).description(""));
    app_.add_flag_callback(
        "--json", [this] { arguments_.style = Style::kJson; }, "Print one JSON object");
    app_.add_flag_callback(
            "--csv", [this] { arguments_.style = Style::kCsv; }, "Print CSV")
        ->excludes("--json");
    app_.footer(
        "`ostraca COMMAND --help` describes a command. Exit status: 0 done, 1 failed, 2 wrong "
        "usage.");
    Keeping();
    Searching();
    Curating();
    Operating();
    Learning();
  }

  std::variant<Arguments, int> Parse(std::vector<std::string> words) {
    if (words.empty()) {
      std::cerr << app_.help();
      return 2;
    }
    arguments_.words = words;
    try {
      std::ranges::reverse(words);
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const std::vector<std::string> unknown = app_.remaining();
      const bool is_command = app_.get_subcommands().empty() && !unknown.empty();
      PrintError(fmt::format("{}; see --help",
                             is_command ? unknown.front() + " is not a command" : error.what()));
      return 2;
    } catch (const Error& error) {
      PrintError(error.what());
      return 1;
    }
    for (const CLI::App* app = &app_; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      arguments_.command += (arguments_.command.empty() ? "" : " ") + app->get_name();
    }
    return arguments_;
  }

  [[nodiscard]] const CLI::App& app() const { return app_; }

 private:
  // A command that is followed by the given operands, of which the last may repeat if it ends in
  // dots, or be left out if it is in brackets.
  CLI::App* Command(CLI::App& parent, const std::string& name, const std::string& help,
                    const std::vector<std::string>& operands) {
    CLI::App* command = parent.add_subcommand(name, help);
    const auto take = [this](const std::string& word) { arguments_.names.push_back(word); };
    for (const std::string& operand : operands) {
      const bool is_optional = operand.starts_with('[');
      const std::string bare =
          operand.substr(0, operand.find_first_of(".]")).substr(is_optional ? 1 : 0);
      CLI::Option* option = command->add_option(bare)->each(take)->required(!is_optional);
      if (operand.find("...") != std::string::npos) option->expected(1, -1)->allow_extra_args();
    }
    return command;
  }

  void AddOut(CLI::App* command, const std::string& help) {
    AddPath(command, "--out", arguments_.out, help);
  }

  CLI::App* Group(const std::string& name, const std::string& help) {
    return app_.add_subcommand(name, help)->require_subcommand(1);
  }

  static void AddList(CLI::App* command, const std::string& name, std::vector<std::string>& values,
                      const std::string& type, const std::string& help) {
    command->add_option(name, values, help + "; may be repeated")
        ->allow_extra_args(false)
        ->type_name(type);
  }

  void AddWhere(CLI::App* command) {
    AddList(command, "--where", arguments_.where, "COLUMN=VALUE",
            "Only what the catalogue says this of");
  }

  void AddSeed(CLI::App* command) {
    command->add_option("--seed", arguments_.simulation.seed, "Of what is simulated")
        ->capture_default_str();
  }

  void AddSignature(CLI::App* command) {
    command->add_option("--by", arguments_.by, "Who (default: your user name)")->type_name("NAME");
  }

  void AddMarking(CLI::App* command) {
    const auto take = [this](const std::string& text) {
      const std::vector<double> at = NumbersIn(
          "--at", text, 3, 3, "give a point as x,y,z, or as \"x;y;z\" with decimal commas");
      arguments_.at.push_back({at[0], at[1], at[2]});
    };
    command
        ->add_option("--at",
                     "The middle of the region, in the file's own coordinates; may be repeated")
        ->each(take)
        ->take_all()
        ->type_name("X,Y,Z");
    AddNumber(command, "--radius", arguments_.radius, 1e-12, 1e12,
              "Its radius, in the file's own units");
    AddPath(command, "--vertices", arguments_.vertices,
            "Or its vertices: their numbers in the object's file, from 0", "FILE");
  }

  void Adding(CLI::App& parent, const std::string& help, Files files) {
    CLI::App* add = Command(parent, "add", help, {"PATH..."});
    AddSettings(add, arguments_.settings, files);
    add->add_option("--prefix", arguments_.prefix, "Goes before each id");
    add->add_flag("--replace", arguments_.replace, "Store a new version where an id is taken");
    add->add_flag("--not-held", arguments_.not_held,
                  "These are other objects than those on hold that they are named like");
    add->add_flag("--dry-run", arguments_.dry_run, "Read and report, but store nothing");
  }

  void Keeping() {
    Command(app_, "init", "Make an empty archive", {"DIR"});
    Adding(app_, "Add scans: files, or folders with all below them", Files::kScans);
    CLI::App* design = Group("design", "Add or list design drawings");
    Adding(*design, "Add drawings: files, or folders with all below them", Files::kDrawings);
    AddWhere(Command(*design, "list", "List the designs", {}));
    AddWhere(Command(app_, "list", "List the objects and designs", {}));
    CLI::App* show = Command(app_, "show", "Describe an object or design", {"ID"});
    AddOut(show, "Write its pictures here");
    show->add_flag("--analysis", arguments_.analysis, "Also draw its salient points and segments")
        ->needs("--out");
    CLI::App* set = Command(app_, "set", "Correct how a file was understood", {"ID"});
    AddSettings(set, arguments_.settings, Files::kBoth);
    set->add_flag("--flip", arguments_.flip, "Use the sherd's other side")->excludes("--face");
    AddPolygon(set, "--outline", arguments_,
               "The sherd's outline on its tray, in the file's own coordinates");
    Command(app_, "rename", "Change an id", {"ID", "NEW_ID"});
    Command(app_, "remove", "Purge objects or designs, with their originals and all else",
            {"ID..."});
    Command(app_, "reindex", "Renew stale features, mend the index, and propose matches", {})
        ->add_flag("--all", arguments_.all, "Extract everything again");
  }

  void Search(const std::string& name, const std::string& help, const std::string& operand,
              Files files) {
    CLI::App* search = Command(app_, name, help, {operand});
    SearchOptions& options = arguments_.search;
    search->add_option("--top", options.top, "How many hits")
        ->capture_default_str()
        ->check(CLI::Range(1, 1'000'000).description(""));
    AddOut(search, "Write an overlay of each hit, and a contact sheet, here");
    AddNumber(search, "--scale-range", options.scale_range, 0, 100 * kWidestScaleRange,
              fmt::format("How far sizes may differ, in percent (default: {:g})",
                          100 * options.scale_range),
              0.01);
    search->add_flag("--mirror", options.mirror, "Also try the mirror image");
    search->add_flag("--exhaustive", options.exhaustive, "Fit every candidate, without the index");
    AddChoice<PatternReranker>(search, "--rank", options.rank, {"fit", "chamfer"},
                               "`chamfer` is a slow baseline: the least rigid Chamfer distance");
    AddList(search, "--among", arguments_.among, "ID", "Search only this id");
    AddWhere(search);
    AddPolygon(search, "--region", arguments_,
               "Search with this part only: mm from a sherd's centre or a drawing's corner");
    AddSettings(search, arguments_.settings, files);
  }

  void Similar() {
    CLI::App* similar =
        Command(app_, "similar",
                "Rank the places that are like a marked region, or a fragment (an id or a file)",
                {"OBJECT"});
    AddMarking(similar);
    SimilarOptions& options = arguments_.similar;
    similar->add_option("--top", options.top, "How many hits")
        ->capture_default_str()
        ->check(CLI::Range(std::size_t{1}, kMostSimilarHits).description(""));
    AddOut(similar, "Write a contact sheet, and a coloured mesh of each hit, here");
    AddList(similar, "--within", arguments_.among, "ID", "Search only this id");
    AddWhere(similar);
    similar->add_flag("--others", arguments_.others, "Leave out the object itself");
    similar->add_flag("--exhaustive", options.exhaustive,
                      "Compare every stored patch at every turn, without the index");
    const auto rankers = EnumNames(ReliefReranker());
    AddChoice<ReliefReranker>(
        similar, "--rank", options.rank, {rankers.begin(), rankers.end()},
        "All but the first two are weak baselines: `bayes` is the fusion of points and segments");
    AddSettings(similar, arguments_.settings, Files::kScans);
  }

  void Searching() {
    Search("identify", "Rank the designs that a sherd (an id or a file) may carry", "SHERD",
           Files::kScans);
    Search("find", "Rank the sherds that carry a design or overlap a sherd (an id or a file)",
           "PATTERN", Files::kBoth);
    Similar();
    CLI::App* segment =
        Command(app_, "segment", "Write the relief and curves of an id or a file", {"SCAN"});
    AddOut(segment, "Where to (default: the current folder)");
    AddSettings(segment, arguments_.settings, Files::kBoth);
    CLI::App* demo =
        Command(app_, "demo", "Simulate a collection in DIR, add it and search it", {"[DIR]"});
    CollectionOptions& simulation = arguments_.simulation;
    const auto add_count = [&](const std::string& name, int& count, int least, int most) {
      demo->add_option(name, count, fmt::format("How many, up to {}", most))
          ->capture_default_str()
          ->check(CLI::Range(least, most).description(""));
    };
    add_count("--designs", simulation.designs, 1, 10'000);
    add_count("--sherds", simulation.sherds, 1, 100'000);
    add_count("--reliefs", arguments_.reliefs, 0, 1000);
    demo->add_flag("--serve", arguments_.serve, "End by serving the workbench, on a free port");
    // Callbacks run in the order in which their options are declared.
    demo->add_flag_callback(
        "--exit", [this] { arguments_.serve = false; }, "Exit instead, even with --serve");
    AddSeed(demo);
    AddNumber(demo, "--wear", simulation.wear, 0, 1,
              fmt::format("From 0 to 1 (default: {})", simulation.wear));
  }

  CLI::App* Deciding(const std::string& name, const std::string& help, DecisionStatus ruling) {
    CLI::App* decide = Command(app_, name, help, {"FIRST", "SECOND"});
    decide->preparse_callback([this, ruling](std::size_t) { arguments_.ruling = ruling; });
    AddSignature(decide);
    decide->add_option("--note", arguments_.note, "Why; it is kept with the decision");
    if (ruling == DecisionStatus::kWithdrawn) return decide;
    const auto relations = EnumNames(Relation());
    AddChoice<Relation>(decide, "--relation", arguments_.relation,
                        {relations.begin(), relations.end()}, "What is the same (default: design)");
    const auto take = [this](const std::string& text) {
      std::vector<double> it =
          NumbersIn("--pose", text, 3, 4, "give x_mm,y_mm,turn_deg and, if need be, scale");
      it.resize(4, 1);
      arguments_.pose = Placement{it[0], it[1], it[2], it[3]};
    };
    decide->add_option_function<std::string>("--pose", take, "As in a hit (default: the best fit)")
        ->type_name("X,Y,TURN[,SCALE]");
    decide->add_flag("--mirror", arguments_.search.mirror, "That pose is mirrored")
        ->needs("--pose");
    return decide;
  }

  void Curating() {
    CLI::App* catalog =
        Group("catalog", "Import or export the catalogue, and say who sees its columns");
    CLI::App* taking = Command(*catalog, "import", "Join a CSV file's rows to the ids", {"FILE"});
    taking->add_option("--id-column", arguments_.id_column,
                       "The column with the ids (default: id, sherd_id or the like)");
    AddList(taking, "--open", arguments_.open_columns, "COLUMN",
            "Let read-only tokens see this column");
    taking->add_flag("--ahead", arguments_.ahead,
                     "Keep its rows even if none of their scans has arrived");
    taking->add_flag("--designs", arguments_.of_designs, "The ids are those of designs");
    taking->add_flag("--dry-run", arguments_.dry_run, "Read and report, but store nothing");
    Command(*catalog, "undo", "Take back the last import", {});
    CLI::App* giving =
        Command(*catalog, "export", "Write it as CSV, to FILE or standard output", {"[FILE]"});
    AddWhere(giving);
    giving->add_flag("--waiting", arguments_.waiting, "The rows that wait for their scans instead");
    Command(*catalog, "columns", "List the columns, and which of them read-only tokens see", {});
    Command(*catalog, "open", "Let read-only tokens see these columns", {"COLUMN..."});
    Command(*catalog, "withhold", "Keep these columns from read-only tokens", {"COLUMN..."});

    Deciding("confirm", "Confirm a link: a sherd and a design, two sherds, or two regions",
             DecisionStatus::kConfirmed)
        ->add_flag_callback(
            "--reject", [this] { arguments_.ruling = DecisionStatus::kRejected; },
            "The same as `reject`");
    Deciding("reject", "Reject such a link, which is then not proposed again",
             DecisionStatus::kRejected);
    Deciding("withdraw", "Leave a link undecided again; the history stays",
             DecisionStatus::kWithdrawn);
    Command(app_, "decisions", "List the history of decisions, or those on one id", {"[ID]"})
        ->add_flag("--standing", arguments_.standing, "Only those that still hold");
    AddWhere(Command(app_, "proposals", "List the proposed matches that await a decision", {}));

    CLI::App* region = Group("region", "Save, list or delete named regions");
    CLI::App* save =
        Command(*region, "save", "Name a region, which is then region:NAME", {"NAME", "OBJECT"});
    AddMarking(save);
    AddSignature(save);
    Command(*region, "list", "List the regions, or those on one object", {"[OBJECT]"});
    Command(*region, "remove", "Delete a region that no decision names", {"NAME"});

    CLI::App* hold =
        Command(app_, "hold", "Put ids on hold, stored or not; or list the holds", {"[ID...]"});
    hold->add_flag("--release", arguments_.release, "Lift their holds");
    AddSignature(hold);
    hold->add_option("--note", arguments_.note, "Why; it is kept with the hold");
  }

  void Operating() {
    CLI::App* serve = Command(
        app_, "serve", "Serve the workbench and the API, watch folders and reindex nightly", {});
    AddPath(serve, "--settings", arguments_.settings_file, "Default: settings.toml in the archive",
            "FILE");
    serve->add_option("--port", arguments_.port, "0 takes a free one")
        ->check(CLI::Range(0, 65535).description(""));
    serve->add_option("--address", arguments_.address, "Any but loopback needs a token");
    AddList(serve, "--watch", arguments_.watch, "DIR",
            "A folder of scans, added with the options below");
    AddList(serve, "--watch-designs", arguments_.watch_designs, "DIR", "A folder of drawings");
    serve->add_option("--prefix", arguments_.prefix, "Goes before each id");
    AddSettings(serve, arguments_.settings, Files::kBoth);
    Command(app_, "status", "Show the queue, failures, and the last and next reindex and backup",
            {});
    Command(app_, "report", "Show the report of the last reindex", {})
        ->add_option("--number", arguments_.report, "Or of this earlier one");
    Command(app_, "check", "Verify originals, records and indexes, and name the repairs", {});
    CLI::App* backup = Command(app_, "backup", "Add what is new to a folder of backups", {"DEST"});
    backup->add_option("--keep", arguments_.backup.keep, "Then delete all but this many backups")
        ->check(CLI::Range(1, 1'000'000).description(""));
    backup->add_flag("--verify", arguments_.backup.verify,
                     "Verify all that is there, not only a share");
    backup->add_flag("--anew", arguments_.backup.anew,
                     "Start again where earlier backups have gone");
    CLI::App* restore = Command(
        app_, "restore", "Make a new archive from the last backup in a folder", {"BACKUP", "DIR"});
    restore->add_option("--at", arguments_.restore.at,
                        "Or from the one with this number, or the last of this local date");
    restore->add_flag("--with-removed", arguments_.restore.with_removed,
                      "Also bring back what has been removed since");

    CLI::App* token = Group("token", "Say who may use the HTTP API");
    Command(*token, "add", "Make a token that may only read, and print it once", {"NAME"})
        ->add_flag("--edit", arguments_.may_edit, "It may edit too");
    Command(*token, "list", "List the tokens", {});
    Command(*token, "revoke", "Stop a token from working", {"NAME"});
    Command(*token, "reset", "Forget all tokens, so that the archive's own users need none again",
            {});
  }

  void Learning() {
    const std::string masks_help =
        "PNG masks of stored sherds, white on the ridges, named by their ids";
    CLI::App* evaluate =
        Command(app_, "evaluate", "Measure searches and curves against your own answers", {});
    AddPath(evaluate, "--labels", arguments_.labels,
            "A CSV table with the columns `id` and `design`", "FILE");
    AddPath(evaluate, "--masks", arguments_.masks, masks_help);
    AddOut(evaluate, "Write the plot of the match curve here");
    CLI::App* train =
        Command(app_, "train", "Train the networks that find curves; run it again to resume", {});
    AddPath(train, "--out", arguments_.out, "The weights file to write", "FILE")->required();
    AddPath(train, "--masks", arguments_.masks, "Fine-tune on " + masks_help);
    AddPath(train, "--from", arguments_.from,
            "Start from these weights (default: the archive's with --masks, else none)", "FILE");
    train
        ->add_option("--steps", arguments_.steps,
                     "Default: the shipped recipe's, or fewer to fine-tune")
        ->check(CLI::Range(1, 10'000'000).description(""));
    AddSeed(train);
    Command(app_, "weights", "Show the archive's weights, or give it those in FILE", {"[FILE]"})
        ->add_flag("--shipped", arguments_.shipped, "Go back to those that came with the program");
  }

  Arguments arguments_;
  CLI::App app_{"Ostraca: search 3D scans of decorated artefacts by their designs.", "ostraca"};
};

}  // namespace

std::variant<Arguments, int> ParseArguments(std::vector<std::string> words) {
  return Parser().Parse(std::move(words));
}

std::string ManualOfCommands() { return RoffOf(Parser().app()); }

}  // namespace ostraca
