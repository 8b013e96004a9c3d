#pragma once

#include <charconv>
#include <concepts>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "io/status.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace phalanx {

// A program or one of its subcommands, to which options are added. CLI11 does the parsing, in one
// file, because its header takes many seconds to compile.
//
// An option is written as it is in --help: "--seed N", "-o,--output FILE", and for positional
// arguments "SCENARIO" if required or "[SCENARIO]" if not. Values must outlive the parse.
class Subcommand {
 public:
  using Action = std::function<absl::Status()>;

  Subcommand Add(const std::string& name, const std::string& summary);

  // What the subcommand does, once the whole command line has been read.
  void Does(Action action);

  // Command lines for the end of --help.
  void Examples(const std::vector<std::string>& lines);

  void Flag(const std::string& name, bool& value, const std::string& help);
  void Text(const std::string& usage, std::string& value, const std::string& help);
  void Texts(const std::string& usage, std::vector<std::string>& values, const std::string& help);
  void Choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);

  // An option read by `parse`, which returns what is wrong with the text, or nothing.
  void Custom(const std::string& usage, std::function<std::string(const std::string&)> parse,
              const std::string& help);

  template <typename T>
  void Number(const std::string& usage, T& value, std::type_identity_t<T> min,
              std::type_identity_t<T> max, const std::string& help) {
    AddNumber<T>(usage, value, min, max, help);
  }
  template <typename T>
  void Number(const std::string& usage, std::optional<T>& value, std::type_identity_t<T> min,
              std::type_identity_t<T> max, const std::string& help) {
    AddNumber<T>(usage, value, min, max, help);
  }

 protected:
  struct Shared;
  Subcommand(CLI::App* app, std::shared_ptr<Shared> shared);

  CLI::App& app() const { return *app_; }
  Shared& shared() const { return *shared_; }

 private:
  template <typename T, typename Target>
  void AddNumber(const std::string& usage, Target& target, T min, T max, const std::string& help) {
    const auto parse = [&target, min, max](const std::string& text) -> std::string {
      T number{};
      const char* end = text.data() + text.size();
      const auto [stop, error] = std::from_chars(text.data(), end, number);
      if (error != std::errc() || stop != end || !(number >= min && number <= max)) {
        return std::string(std::integral<T> ? "must be a whole number" : "must be a number") +
               " from " + Spell(min) + " to the limit of " + Spell(max);
      }
      target = number;
      return "";
    };
    Custom(usage, parse, help);
  }

  template <typename T>
  static std::string Spell(T number) {
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, number).ptr};
  }

  CLI::App* app_;
  std::shared_ptr<Shared> shared_;
};

// The whole of a main function: add options, then `return command_line.Run(argc, argv)`.
class CommandLine : public Subcommand {
 public:
  CommandLine(const std::string& program, const std::string& summary);

  // Lets each option added so far also come from --config FILE (TOML) or, failing that, from a
  // variable: PHALANX_KEY_FILE for --key-file.
  void AlsoFromEnvironment();

  // Parses, starts the log, runs the chosen action, prints its error if any, and gives the exit
  // code.
  int Run(int argc, const char* const* argv);

 private:
  absl::Status ParseAndAct(int argc, const char* const* argv);
};

}  // namespace phalanx
