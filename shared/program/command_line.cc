#include "program/command_line.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "io/spelling.h"
#include "program/installation.h"
#include "program/log.h"
#include "text/settings_file.h"

namespace phalanx {

struct Subcommand::Shared {
  CLI::App root;
  std::map<const CLI::App*, Action> actions;
};

namespace {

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

// Reads --config as TOML, in place of CLI11's own reader, which takes a dialect of INI. A key is an
// option's name in any case and with any word separators.
class ConfigReader final : public CLI::ConfigTOML {
 public:
  explicit ConfigReader(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    const auto path = app_.get_config_ptr()->as<std::string>();
    const std::string bytes(std::istreambuf_iterator<char>(input), {});
    const auto settings = ParseSettingsFile(bytes, path, Secrecy::kPublic);
    if (!settings.ok()) throw CLI::ValidationError(Message(settings.status()));

    std::vector<std::string> names;
    for (const CLI::Option* option : app_.get_options()) names.push_back(option->get_single_name());
    std::vector<CLI::ConfigItem> read;
    for (const Setting& setting : *settings) {
      const auto name = std::ranges::find(names, FoldName(setting.key), FoldName);
      if (name == names.end()) {
        throw CLI::ValidationError(fmt::format("{}:{}: there is no option {}{}", path, setting.line,
                                               Quote(setting.key), Suggest(setting.key, names)));
      }
      if (!setting.values.empty()) read.push_back({.name = *name, .inputs = setting.values});
    }
    return read;
  }

 private:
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

void Subcommand::Custom(const OptionSpec& option,
                        std::function<std::string(const std::string&)> parse,
                        const std::string& help) {
  const auto read = [names = option.names, parse = std::move(parse)](const std::string& text) {
    const std::string fault = parse(text);
    if (fault.empty()) return;
    throw CLI::ValidationError(fmt::format("{} {}: {}", names, Quote(text), fault));
  };
  app_->add_option_function<std::string>(option.names, read, help)
      ->type_name(option.value_name)
      ->required(option.required);
}

// CLI11's own conversion is not used: it reads 010 as octal, and wraps -1 into an unsigned value.
template <typename T>
void Subcommand::AddNumber(const OptionSpec& option, T min, T max, std::function<void(T)> store,
                           const std::string& help) {
  const auto parse = [min, max, store = std::move(store)](const std::string& text) -> std::string {
    T number{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end || !(number >= min && number <= max)) {
      return fmt::format("must be a {}number from {} to the limit of {}",
                         std::is_integral_v<T> ? "whole " : "", min, max);
    }
    store(number);
    return "";
  };
  Custom(option, parse, help);
}

template void Subcommand::AddNumber(const OptionSpec&, int64_t, int64_t,
                                    std::function<void(int64_t)>, const std::string&);
template void Subcommand::AddNumber(const OptionSpec&, uint64_t, uint64_t,
                                    std::function<void(uint64_t)>, const std::string&);
template void Subcommand::AddNumber(const OptionSpec&, float, float, std::function<void(float)>,
                                    const std::string&);
template void Subcommand::AddNumber(const OptionSpec&, double, double, std::function<void(double)>,
                                    const std::string&);

void Subcommand::Text(const OptionSpec& option, std::string& value, const std::string& help) {
  const auto parse = [&value](const std::string& text) -> std::string {
    value = text;
    return text.empty() ? "cannot be empty" : "";
  };
  Custom(option, parse, help);
}

void Subcommand::Texts(const OptionSpec& option, std::vector<std::string>& values,
                       const std::string& help) {
  CLI::Option* added = app_->add_option(option.names, values, help);
  added->type_name(option.value_name)
      ->required(option.required)
      ->allow_extra_args(added->get_positional());
}

void Subcommand::Choice(const std::string& name, std::string& value,
                        const std::vector<std::string>& choices, const std::string& help) {
  const auto parse = [&value, choices](const std::string& text) -> std::string {
    value = text;
    if (std::ranges::find(choices, text) != choices.end()) return "";
    return "is not known" + Suggest(text, choices);
  };
  Custom({name, absl::StrJoin(choices, "|")}, parse, help);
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
  if (!FlushResults()) status.Update(IoFailure("cannot write to standard output"));
  if (!status.ok()) LogFailure(app().get_name(), Message(status));
  // A blocked writer holds its stream's lock, which an ordinary exit may wait for.
  if (!FlushLog()) std::_Exit(ExitCode(status));
  return ExitCode(status);
}

}  // namespace phalanx
