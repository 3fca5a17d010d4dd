#include "tools/genslc-db/dumps.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "isa/gen/checker.h"
#include "isa/gen/disassembler.h"
#include "tools/common/files.h"
#include "tools/common/kernel_files.h"
#include "tools/genslc-db/rows.h"

namespace genslc::tools {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> kernels_in(const isa::Target& target, const std::string& folder) {
  if (target.family != isa::Family::gen)
    throw ToolError(fmt::format("{} is not a Gen target", target.name));
  if (!fs::is_directory(folder)) throw ToolError(fmt::format("'{}' is not a folder", folder));
  std::set<fs::path> kernels;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".bin" &&
        entry.path().stem().extension().string().starts_with(".simd"))
      kernels.insert(entry.path());
  }
  return kernels;
}

std::vector<uint8_t> code_of(const fs::path& path) {
  const std::string bytes = read_file(path).text;
  return {bytes.begin(), bytes.end()};
}

// Describes the first instruction whose bytes change when it is encoded again.
std::optional<std::string> first_change_of_bytes(const isa::Target& target,
                                                 const gen::Listing& listing,
                                                 std::span<const uint8_t> code) {
  const std::vector<uint8_t> again =
      gen::assemble(target, listing.instructions, gen::Compaction::as_marked);
  if (std::ranges::equal(code, again)) return std::nullopt;
  const size_t byte =
      std::min<size_t>(std::ranges::mismatch(code, again).in1 - code.begin(), code.size() - 1);
  const size_t index =
      std::ranges::upper_bound(listing.offsets, byte) - listing.offsets.begin() - 1;
  return fmt::format("byte {} of `{}` at {} changes", byte - listing.offsets[index],
                     to_string(listing.instructions[index], target.format), listing.offsets[index]);
}

// Returns each kind of problem with its first example. From Broadwell on, our encoder fills unused
// bits as Intel's assembler does, so the decoded instructions are compared instead of the bytes.
std::map<std::string, std::string> problems_of(const isa::Target& target,
                                               std::span<const uint8_t> code) try {
  std::map<std::string, std::string> problems;
  const gen::Listing listing = gen::decode(target, code);
  for (const gen::Violation& violation : gen::check(target, listing))
    problems.try_emplace(fmt::format("rule {}: {}", violation.rule, violation.problem),
                         describe(violation, listing));
  if (target.format < isa::InstructionFormat::gen8) {
    if (const std::optional<std::string> change = first_change_of_bytes(target, listing, code))
      problems.try_emplace("bytes change when they are encoded again", *change);
    return problems;
  }
  const gen::Listing again =
      gen::decode(target, gen::assemble(target, listing.instructions, gen::Compaction::off));
  for (size_t i = 0; gen::Instruction in : listing.instructions) {
    in.compacted = false;
    if (in != again.instructions[i++])
      problems.try_emplace("an instruction changes when it is encoded again",
                           to_string(in, target.format));
  }
  return problems;
} catch (const gen::EncodingError& error) {
  return {{"no encoding", error.what()}};
}

}  // namespace

void print_estimates(const isa::Target& target, const std::string& folder) {
  std::string text(column_names);
  for (const fs::path& path : kernels_in(target, folder)) {
    const std::string shader = path.parent_path().lexically_relative(folder).string();
    const std::string stage = path.stem().stem().string();
    try {
      text += kernel_row(shader, stage, path.stem().extension().string().substr(5),
                         estimate_kernel_file(target, path), "");
    } catch (const gen::EncodingError& error) {
      text += failure_row(shader, stage, error.what());
    }
  }
  write_file("-", text);
}

bool verify_kernels(const isa::Target& target, const std::string& folder) {
  const std::set<fs::path> kernels = kernels_in(target, folder);
  std::map<std::string, std::pair<size_t, std::string>> tally;
  size_t sound = 0;
  for (const fs::path& path : kernels) {
    const auto problems = problems_of(target, code_of(path));
    sound += problems.empty() ? 1 : 0;
    for (const auto& [kind, example] : problems) {
      auto& [count, first] = tally[kind];
      if (count++ == 0)
        first = fmt::format("{}: {}", path.lexically_relative(folder).string(), example);
    }
  }
  std::string text;
  for (const auto& [kind, found] : tally)
    text += fmt::format("{} kernels, such as {}\n", found.first, found.second);
  write_file("-", text + fmt::format("{} of {} kernels are sound\n", sound, kernels.size()));
  return sound == kernels.size() && sound != 0;
}

}  // namespace genslc::tools
