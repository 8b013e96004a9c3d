#include "program/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <map>

#include "io/spelling.h"
#include "program/installation.h"
#include "program/log.h"

namespace phalanx {

struct Subcommand::Shared {
  CLI::App root;
  std::map<const CLI::App*, Action> actions;
};

namespace {

// "--seed N" as a name and the word that stands for its value.
struct Usage {
  explicit Usage(const std::string& text) {
    const size_t space = text.find(' ');
    name = text.substr(0, space);
    if (space != std::string::npos) value = text.substr(space + 1);
    positional = name.front() != '-';
    required = positional && name.front() != '[';
    if (positional && !required) name = name.substr(1, name.size() - 2);
  }

  std::string name;
  std::string value;
  bool positional;
  bool required;
};

const CLI::App& Innermost(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return chosen.empty() ? app : Innermost(*chosen.front());
}

std::string FullName(const CLI::App& app) {
  const CLI::App* parent = app.get_parent();
  return parent == nullptr ? app.get_name() : FullName(*parent) + " " + app.get_name();
}

std::vector<std::string> SubcommandNames(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* subcommand : app.get_subcommands({}))
    names.push_back(subcommand->get_name());
  return names;
}

absl::Status Unexpected(const CLI::App& app, const std::string& word) {
  if (word.starts_with('-')) {
    std::vector<std::string> known;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    const std::string name = word.substr(0, word.find('='));
    return BadInput(fmt::format("there is no option {}{}", Quote(name), Suggest(name, known)));
  }
  const std::vector<std::string> known = SubcommandNames(app);
  if (known.empty()) {
    return BadInput(
        fmt::format("{} is one argument too many; see '{} --help'", Quote(word), FullName(app)));
  }
  return BadInput(fmt::format("there is no command {}{}", Quote(word), Suggest(word, known)));
}

// Takes a key in any spelling of an option's name, and says where an unknown one is.
class ConfigReader final : public CLI::ConfigTOML {
 public:
  explicit ConfigReader(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    const std::string text(std::istreambuf_iterator<char>(input), {});
    std::istringstream copy(text);
    std::vector<CLI::ConfigItem> read = CLI::ConfigTOML::from_config(copy);
    std::vector<std::string> names;
    for (const CLI::Option* option : app_.get_options()) names.push_back(option->get_single_name());
    for (CLI::ConfigItem& item : read) {
      const std::string key = item.parents.empty() ? item.name : item.parents[0];
      const auto known = std::ranges::find(names, FoldName(key), FoldName);
      if (known == names.end() || !item.parents.empty()) Refuse(text, key, names);
      item.name = *known;
    }
    return read;
  }

 private:
  [[noreturn]] void Refuse(const std::string& text, const std::string& key,
                           std::span<const std::string> names) const {
    const std::string before = text.substr(0, ("\n" + text).find("\n" + key));
    const std::string line =
        before == text ? "" : fmt::format(":{}", std::ranges::count(before, '\n') + 1);
    throw CLI::ValidationError(fmt::format("{}{}: there is no option {}{}",
                                           app_.get_config_ptr()->as<std::string>(), line,
                                           Quote(key), Suggest(key, names)));
  }

  const CLI::App& app_;
};

}  // namespace

Subcommand::Subcommand(CLI::App* app, std::shared_ptr<Shared> shared)
    : app_(app != nullptr ? app : &shared->root), shared_(std::move(shared)) {}

Subcommand Subcommand::Add(const std::string& name, const std::string& summary) {
  app_->require_subcommand(0, 1);
  return {app_->add_subcommand(name, summary)->footer(""), shared_};
}

void Subcommand::Does(Action action) { shared_->actions[app_] = std::move(action); }

void Subcommand::Examples(const std::vector<std::string>& lines) {
  std::string footer = "Examples:";
  for (const std::string& line : lines) footer += "\n  " + line;
  app_->footer(footer);
}

void Subcommand::Flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Subcommand::Custom(const std::string& usage,
                        std::function<std::string(const std::string&)> parse,
                        const std::string& help) {
  const Usage parts(usage);
  const auto read = [name = parts.name, parse = std::move(parse)](const std::string& text) {
    const std::string fault = parse(text);
    if (fault.empty()) return;
    throw CLI::ValidationError(fmt::format("{} {}: {}", name, Quote(text), fault));
  };
  app_->add_option_function<std::string>(parts.name, read, help)
      ->type_name(parts.value)
      ->required(parts.required);
}

void Subcommand::Text(const std::string& usage, std::string& value, const std::string& help) {
  const auto parse = [&value](const std::string& text) -> std::string {
    value = text;
    return text.empty() ? "cannot be empty" : "";
  };
  Custom(usage, parse, help);
}

void Subcommand::Texts(const std::string& usage, std::vector<std::string>& values,
                       const std::string& help) {
  const Usage parts(usage);
  app_->add_option(parts.name, values, help)
      ->type_name(parts.value)
      ->required(parts.required)
      ->allow_extra_args(parts.positional);
}

void Subcommand::Choice(const std::string& name, std::string& value,
                        const std::vector<std::string>& choices, const std::string& help) {
  const auto parse = [&value, choices](const std::string& text) -> std::string {
    value = text;
    if (std::ranges::find(choices, text) != choices.end()) return "";
    return "is not known" + Suggest(text, choices);
  };
  std::string usage = name;
  for (const std::string& choice : choices) usage += (usage == name ? " " : "|") + choice;
  Custom(usage, parse, help);
}

CommandLine::CommandLine(const std::string& program, const std::string& summary)
    : Subcommand(nullptr, std::make_shared<Shared>()) {
  app().name(program)->description(summary);
  app().set_version_flag("--version", program + " " + ReleaseVersion(), "Print the version");
  app().set_help_flag("-h,--help", "Print this help");
  app().get_formatter()->column_width(32);
}

void CommandLine::AlsoFromEnvironment() {
  for (CLI::Option* option : app().get_options()) {
    if (option == app().get_help_ptr() || option == app().get_version_ptr()) continue;
    std::string variable = "PHALANX_";
    for (const char c : option->get_single_name()) {
      variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    }
    option->envname(variable);
  }
  app().set_config("--config", "", "Read options from a TOML file, such as: ticks = 600");
  app().get_config_ptr()->type_name("FILE");
  app().config_formatter(std::make_shared<ConfigReader>(app()));
  app().allow_config_extras(CLI::config_extras_mode::error);
}

absl::Status CommandLine::ParseAndAct(int argc, const char* const* argv) {
  try {
    app().parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    fmt::print("{}\n", version.what());
    return absl::OkStatus();
  } catch (const CLI::Success&) {
    const CLI::App& chosen = Innermost(app());
    const CLI::App* parent = chosen.get_parent();
    fmt::print("{}", chosen.help(parent != nullptr ? FullName(*parent) : ""));
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    // A misspelt option often causes a second error, and is the one worth telling.
    for (const CLI::App* at = &Innermost(app()); at != nullptr; at = at->get_parent()) {
      if (!at->remaining().empty()) return Unexpected(*at, at->remaining().front());
    }
    if (error.get_name() == "ValidationError") return BadInput(error.what());
    return BadInput(fmt::format("{}; see '{} --help'", error.what(), FullName(Innermost(app()))));
  }

  const CLI::App& chosen = Innermost(app());
  const auto action = shared().actions.find(&chosen);
  if (action == shared().actions.end()) {
    return BadInput(fmt::format("'{}' needs a command{}", FullName(chosen),
                                Suggest("", SubcommandNames(chosen))));
  }
  StartLogging(app().get_name());
  return action->second();
}

int CommandLine::Run(int argc, const char* const* argv) {
  // A file that passes its size limit is then a failed write like any other.
  std::signal(SIGXFSZ, SIG_IGN);

  absl::Status status;
  try {
    status = ParseAndAct(argc, argv);
  } catch (const std::bad_alloc&) {
    status = IoFailure("there is not enough memory");
  } catch (const std::system_error& error) {
    status = IoFailure(error.what());
  }
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && status.ok()) {
    status = IoFailure("cannot write to standard output");
  }
  if (!status.ok() && LogsAsJson()) {
    LogLine(LogLevel::kError, Message(status));
  } else if (!status.ok()) {
    std::fprintf(stderr, "%s: %s\n", app().get_name().c_str(), Message(status).c_str());
  }
  return ExitCode(status);
}

}  // namespace phalanx
