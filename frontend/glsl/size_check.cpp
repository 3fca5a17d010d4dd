#include "frontend/glsl/size_check.h"

#include <fmt/core.h>

#include <bitset>
#include <deque>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "frontend/glsl/tokens.h"

namespace genslc::frontend {
namespace {

constexpr size_t max_tokens = 1'000'000;
constexpr size_t max_statement_tokens = 400'000;  // glslang recurses for each operator.
constexpr size_t max_macro_depth = 256;
constexpr size_t max_macro_work = 8 * max_tokens;  // Arguments are read again at each level.
constexpr size_t max_distinct_numbers = 16'384;    // glslang's time grows with their square.
constexpr size_t max_functions = 4096;             // Likewise.

using TokenList = std::span<const std::string_view>;

struct Macro {
  bool takes_arguments = false;
  bool is_expanding = false;
  std::vector<std::string_view> parameters, body;
};

// A name's first character and length tell most tokens from every macro, without hashing them.
constexpr size_t outline_count = size_t{256} * 16;
size_t outline_of(std::string_view name) {
  return size_t{static_cast<unsigned char>(name.front())} * 16 + name.size() % 16;
}

class Measurer {
 public:
  explicit Measurer(IncludeFiles& includes) : includes_(includes) {}

  void predefine(const Define& define) {
    if (!define.value) return;
    read_file("",
              predefined_.emplace_back(fmt::format("#define {} {}\n", define.name, *define.value)));
  }

  void read_file(std::string_view name, std::string_view text) {
    open_files_.push_back({name, text, text.data()});
    std::vector<std::string_view> code, directive;
    bool starts_line = true;
    Tokens tokens(text);
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
      if (starts_number(token)) numbers_.push_back(token);
      if (token != "\n") {
        (!directive.empty() || (starts_line && token == "#") ? directive : code).push_back(token);
      } else if (!directive.empty()) {
        read_code(code);
        read_directive(directive);
        code.clear();
        directive.clear();
      }
      starts_line = token == "\n";
      if (code.size() + directive.size() > max_tokens) refuse_at(token, too_many_tokens());
    }
    read_code(code);
    check_numbers();
    open_files_.pop_back();
  }

  Diagnostic at_current_line(const ir::Error& error) const {
    const auto& [name, text, position] = open_files_.back();
    return Diagnostic::of(error, std::string(name), 1 + std::count(text.data(), position, '\n'));
  }

 private:
  struct OpenFile {
    std::string_view name, text;
    const char* position;
  };
  // The sizes of the arguments of the macro whose body is being measured.
  struct Arguments {
    TokenList parameters;
    std::vector<size_t> sizes;
  };

  static std::string too_many_tokens() {
    return fmt::format("the source has over {} tokens once macros are expanded", max_tokens);
  }

  [[noreturn]] void refuse_at(std::string_view token, const std::string& message) {
    open_files_.back().position = token.data();
    throw ir::Error::over_limit(message);
  }

  void read_directive(TokenList line) {
    if (line.size() < 3) return;
    open_files_.back().position = line[0].data();
    if (line[1] == "define") define(line.subspan(2));
    if (line[1] == "include") include({line[2].begin(), line.back().end()});
    if (line[1] == "if" || line[1] == "elif") measure(line.subspan(2), {}, 0);
  }

  void define(TokenList line) {
    Macro& macro = macros_[line[0]] = {.takes_arguments = *line[0].end() == '('};
    macro_outlines_.set(outline_of(line[0]));
    auto token = line.begin() + 1;
    for (; macro.takes_arguments && token != line.end() && token[-1] != ")"; ++token) {
      if (is_word_character(token->front())) macro.parameters.push_back(*token);
    }
    macro.body.assign(token, line.end());
  }

  // A file counts once, as if it had a guard. glslang's includer limits the repeats.
  void include(std::string_view quoted) {
    const std::string_view name = quoted.substr(1, quoted.size() - 2);
    const auto* file = quoted[0] == '"' ? includes_.beside(open_files_.back().name, name) : nullptr;
    if (file == nullptr) file = includes_.in_directories(name);
    if (file != nullptr && open_files_.size() <= max_include_depth &&
        included_.size() < max_includes && included_.insert(file).second) {
      read_file(file->source.name, file->source.text);
    }
  }

  void read_code(TokenList code) {
    while (!code.empty()) {
      const std::string_view first = code.front();
      open_files_.back().position = first.data();
      const size_t size = take(code, {}, 0);
      statement_tokens_ = first == ";" || first == "}" ? 0 : statement_tokens_ + size;
      if ((tokens_ += size) > max_tokens) throw ir::Error::over_limit(too_many_tokens());
      if (statement_tokens_ > max_statement_tokens)
        throw ir::Error::over_limit(
            fmt::format("a statement has over {} tokens", max_statement_tokens));
      count_function(first);
    }
  }

  void count_function(std::string_view token) {
    if (token == "{" && open_braces_++ == 0 && follows_bracket_ && ++functions_ > max_functions)
      throw ir::Error::over_limit(fmt::format("the source has over {} functions", max_functions));
    if (token == "}" && open_braces_ != 0) --open_braces_;
    follows_bracket_ = token == ")";
  }

  size_t measure(TokenList tokens, const Arguments& arguments, size_t depth) {
    if (depth > max_macro_depth)
      throw ir::Error::over_limit(fmt::format("macros nest over {} deep", max_macro_depth));
    size_t size = 0;
    while (!tokens.empty()) size += take(tokens, arguments, depth);
    return size;
  }

  // Takes one token, or one use of a macro, and returns the size of what it becomes.
  size_t take(TokenList& tokens, const Arguments& arguments, size_t depth) {
    const std::string_view token = tokens.front();
    tokens = tokens.subspan(1);
    const size_t parameter =
        std::ranges::find(arguments.parameters, token) - arguments.parameters.begin();
    if (parameter < std::min(arguments.parameters.size(), arguments.sizes.size()))
      return charge(arguments.sizes[parameter]);
    charge(1);
    const auto found = macro_outlines_[outline_of(token)] ? macros_.find(token) : macros_.end();
    if (found == macros_.end() || found->second.is_expanding) return 1;

    Macro& macro = found->second;
    Arguments own{macro.parameters};
    if (macro.takes_arguments) {
      if (tokens.empty() || tokens.front() != "(") return 1;
      for (TokenList argument : take_arguments(tokens))
        own.sizes.push_back(measure(argument, arguments, depth + 1));
    }
    macro.is_expanding = true;
    const size_t size = measure(macro.body, own, depth + 1);
    macro.is_expanding = false;
    return size;
  }

  std::vector<TokenList> take_arguments(TokenList& tokens) {
    std::vector<TokenList> arguments;
    size_t start = 1, end = 1;
    for (int depth = 1; depth != 0 && end < tokens.size(); ++end) {
      depth += tokens[end] == "(" ? 1 : tokens[end] == ")" ? -1 : 0;
      if (depth > 1 || (depth == 1 && tokens[end] != ",")) continue;
      arguments.push_back(tokens.subspan(start, end - start));
      start = end + 1;
    }
    tokens = tokens.subspan(charge(end));
    return arguments;
  }

  size_t charge(size_t tokens) {
    if ((work_ += tokens) > max_macro_work) throw ir::Error::over_limit(too_many_tokens());
    return tokens;
  }

  void check_numbers() {
    if (open_files_.size() > 1 || numbers_.size() <= max_distinct_numbers) return;
    if (std::unordered_set(numbers_.begin(), numbers_.end()).size() > max_distinct_numbers)
      throw ir::Error::over_limit(fmt::format(
          "the source has over {} different numbers; put them in a buffer", max_distinct_numbers));
  }

  IncludeFiles& includes_;
  std::vector<OpenFile> open_files_;
  std::unordered_set<const IncludeFiles::File*> included_;
  std::deque<std::string> predefined_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::bitset<outline_count> macro_outlines_;
  std::vector<std::string_view> numbers_;
  size_t tokens_ = 0, statement_tokens_ = 0, work_ = 0, functions_ = 0, open_braces_ = 0;
  bool follows_bracket_ = false;
};

}  // namespace

std::optional<Diagnostic> check_size(const std::string& name, const SourceText& source,
                                     const std::vector<Define>& defines, IncludeFiles& includes) {
  const auto is_one_word = [](const Define& define) {
    return !define.value || std::ranges::all_of(*define.value, is_word_character);
  };
  const bool can_grow = !std::ranges::all_of(defines, is_one_word) || source.mentions("define") ||
                        source.mentions("include");
  if (!can_grow && source.text().size() <= 2 * max_distinct_numbers) return std::nullopt;
  Measurer measurer(includes);
  try {
    for (const Define& define : defines) measurer.predefine(define);
    measurer.read_file(name, source.text());
    return std::nullopt;
  } catch (const ir::Error& error) {
    return measurer.at_current_line(error);
  }
}

}  // namespace genslc::frontend
