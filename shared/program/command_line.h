#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "io/status.h"

namespace CLI {
class App;
}  // namespace CLI

namespace phalanx {

// How an option is registered with CLI11, as in {"-o,--output", "FILE"}.
struct OptionSpec {
  std::string names;       // In CLI11's syntax, where a name with no dash is a positional argument.
  std::string value_name;  // What --help shows for the value.
  bool required = false;
};

inline OptionSpec RequiredArgument(std::string name) {
  return {.names = std::move(name), .required = true};
}

// A program or one of its subcommands, to which options are added. CLI11 does the parsing, in one
// file, because its header takes many seconds to compile.
// The variables that receive the values must outlive the parse.
class Subcommand {
 public:
  using Action = std::function<absl::Status()>;

  Subcommand Add(const std::string& name, const std::string& summary);

  // What the subcommand does, once the whole command line has been read.
  void Does(Action action);

  // Command lines for the end of --help.
  void Examples(const std::vector<std::string>& lines);

  void Flag(const std::string& name, bool& value, const std::string& help);
  void Text(const OptionSpec& option, std::string& value, const std::string& help);
  void Texts(const OptionSpec& option, std::vector<std::string>& values, const std::string& help);
  void Choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);

  // An option read by `parse`, which returns what is wrong with the text, or nothing.
  void Custom(const OptionSpec& option, std::function<std::string(const std::string&)> parse,
              const std::string& help);

  template <typename T>
  void Number(const OptionSpec& option, T& value, std::type_identity_t<T> min,
              std::type_identity_t<T> max, const std::string& help) {
    AddNumber<Widened<T>>(
        option, min, max, [&value](Widened<T> n) { value = static_cast<T>(n); }, help);
  }
  template <typename T>
  void Number(const OptionSpec& option, std::optional<T>& value, std::type_identity_t<T> min,
              std::type_identity_t<T> max, const std::string& help) {
    AddNumber<Widened<T>>(
        option, min, max, [&value](Widened<T> n) { value = static_cast<T>(n); }, help);
  }

 protected:
  struct Shared;
  Subcommand(CLI::App* app, std::shared_ptr<Shared> shared);

  CLI::App& app() const { return *app_; }
  Shared& shared() const { return *shared_; }

 private:
  // Integers are read at 64 bits, so that AddNumber has only four instances.
  template <typename T>
  using Widened = std::conditional_t<std::is_floating_point_v<T>, T,
                                     std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

  template <typename T>
  void AddNumber(const OptionSpec& option, T min, T max, std::function<void(T)> store,
                 const std::string& help);

  CLI::App* app_;
  std::shared_ptr<Shared> shared_;
};

// The whole of a main function: add options, then `return command_line.Run(argc, argv)`.
class CommandLine : public Subcommand {
 public:
  CommandLine(const std::string& program, const std::string& summary);

  // Lets every option also come from --config FILE (TOML). Failing that, each option added so far
  // may come from an environment variable: PHALANX_KEY_FILE for --key-file.
  void AlsoFromEnvironment();

  // Parses, starts the log, runs the chosen action, prints its error if any, and gives the exit
  // code.
  int Run(int argc, const char* const* argv);

 private:
  absl::Status ParseAndAct(int argc, const char* const* argv);
};

}  // namespace phalanx
