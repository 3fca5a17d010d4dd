// Property tests on random graphs, and tests of the check that they rely on.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "backend/i915/combine.h"
#include "backend/i915/tests/check_allocation.h"
#include "backend/i915/text.h"

namespace genslc::backend::i915 {
namespace {

using testing::HasSubstr;

class RandomGraph {
 public:
  explicit RandomGraph(uint32_t seed) : random_(seed) {}

  // Up to twenty texture reads that are all live at once fill the R registers.
  std::string text() {
    for (unsigned reads = below(21); reads > 0; --reads)
      add_texture(fmt::format("i{}, i{}", below(8), below(8)));
    for (unsigned count = 5 + below(50); count > 0; --count) add_operation();
    // Everything feeds a kill or the colour, so that nothing is dead.
    std::array<std::string, 4> sums = {"0", "0", "0", "0"};
    std::ranges::shuffle(values_, random_);
    for (const std::string& value : std::vector(values_)) {
      std::string& sum = sums.at(below(4));
      sum = add(fmt::format("mad {}, {}, {}", value, operand(), sum));
    }
    if (below(3) == 0) add(fmt::format("texkill {0}, {1}, {1}, {1}", operand(), operand()));
    if (below(3) == 0) add(fmt::format("mov {} -> depth.w", operand()));
    for (unsigned c = 0; c < 4; ++c) add(fmt::format("mov {} -> color.{}", sums.at(c), "xyzw"[c]));
    return text_;
  }

 private:
  unsigned below(size_t limit) { return random_() % limit; }

  std::string operand() {
    const char* sign = below(4) == 0 ? "-" : "";
    if (values_.empty() || below(4) == 0) return fmt::format("{}i{}", sign, below(8));
    return sign + values_[below(values_.size())];
  }

  std::string add(const std::string& operation) {
    const std::string name = fmt::format("%{}", count_++);
    text_ += fmt::format("{} = {}\n", name, operation);
    return name;
  }

  void add_texture(const std::string& coordinate) {
    const std::string name = add(fmt::format("texld s{}, {}", below(4), coordinate));
    for (unsigned c = 1 + below(4); c-- > 0;) values_.push_back(name + '.' + "xyzw"[c]);
  }

  void add_operation() {
    const std::array operands = {operand(), operand(), operand()};
    const auto& [a, b, c] = operands;
    const std::array choices = {fmt::format("mad {}, c{}, {}", a, below(6), b),
                                fmt::format("mul {}, {}", a, b),
                                fmt::format("add.sat {}, {}", a, b),
                                fmt::format("max {}, {}", a, b),
                                fmt::format("cmp {}, {}, {}", a, b, c),
                                fmt::format("frc {}", a),
                                fmt::format("rcp {}", a)};
    if (below(12) == 0) {
      for (unsigned reads = 1 + below(2); reads > 0; --reads) add_texture(a + ", " + b);
      return;
    }
    values_.push_back(add(choices.at(below(choices.size()))));
  }

  std::minstd_rand random_;
  std::string text_;
  std::vector<std::string> values_;
  unsigned count_ = 0;
};

// A random graph, taken through every pass up to register allocation.
struct Trial {
  explicit Trial(uint32_t seed)
      : graph(prepared(seed)),
        packing(channels::pack(graph, seed % 4)),
        steps(schedule(graph, packing.packs, seed % 3 == 0 ? 4 : 32)),
        places(allocate(graph, packing.bundles, steps)) {}

  static Graph prepared(uint32_t seed) {
    Graph graph = parse(RandomGraph(seed).text()).graph;
    combine(graph);
    std::vector<bool> is_in_input;
    for (const Node& node : graph.nodes) {
      is_in_input.push_back(node.coordinate_channels == 0x3 &&
                            node.operands[0].is(Operand::Kind::input) &&
                            node.operands[1].is(Operand::Kind::input));
    }
    place_coordinates(graph, is_in_input, seed % 2 == 0);
    return graph;
  }

  Graph graph;
  channels::Packing packing;
  std::vector<Step> steps;
  std::vector<Place> places;
};

std::string listing_of(const Graph& graph, std::span<const Step> steps,
                       const channels::Bundles& bundles, std::span<const Place> places) {
  return print_graph(graph) + print_schedule(graph, steps) + print_bundles(graph, bundles) +
         print_places(graph, places);
}

TEST(I915Allocator, EveryReadFindsItsValue) {
  unsigned with_unpreserved = 0;
  for (uint32_t seed = 1; seed <= 150; ++seed) {
    const Trial trial(seed);
    ASSERT_EQ(check_allocation(trial.graph, trial.steps, trial.places), "")
        << "seed " << seed << "\n"
        << listing_of(trial.graph, trial.steps, trial.packing.bundles, trial.places);
    with_unpreserved +=
        std::ranges::count(trial.places, hw::Register{hw::File::unpreserved, 1}, &Place::reg) != 0
            ? 1
            : 0;
  }
  EXPECT_GT(with_unpreserved, 5) << "too few of the graphs run out of R registers";
}

TEST(I915Allocator, AParsedListingPrintsAndAllocatesTheSame) {
  for (uint32_t seed = 1; seed <= 30; ++seed) {
    const Trial trial(seed);
    const std::string text =
        listing_of(trial.graph, trial.steps, trial.packing.bundles, trial.places);
    const Listing parsed = parse(text);
    ASSERT_EQ(listing_of(parsed.graph, parsed.steps, parsed.bundles, parsed.places), text);
    ASSERT_EQ(print_places(parsed.graph, allocate(parsed.graph, parsed.bundles, parsed.steps)),
              print_places(trial.graph, trial.places))
        << "seed " << seed;
  }
}

std::string fault_with(std::string_view a, std::string_view b, std::string_view texel,
                       std::string_view kept) {
  const Listing listing = parse(fmt::format(R"(
    %a = frc i0 -> h0.x
    %b = frc i1 -> h0.y
    %kept = rcp i2
    %texel = texld s0, %a, %b
    %out = mul %texel.x, %kept -> color.x
    phase 0
    pack %a %b = frc i0 | i1
    pack %kept = rcp i2
    phase 1
    pack %texel
    pack %out = mad %texel.x, %kept, 0
    place %a {}
    place %b {}
    place %texel {}.xyzw
    place %kept {}
    place %out oC.x)",
                                            a, b, texel, kept));
  return check_allocation(listing.graph, listing.steps, listing.places);
}

TEST(I915Allocator, TheCheckFindsWrongPlaces) {
  EXPECT_EQ(fault_with("R0.x", "R0.y", "R0", "R1.x"), "");
  EXPECT_THAT(fault_with("R0.x", "R0.y", "R1", "R0.x"), HasSubstr("node 0 is read"));
  EXPECT_THAT(fault_with("R0.x", "R0.y", "R0", "R0.z"), HasSubstr("node 2 is read"));
  EXPECT_THAT(fault_with("R0.x", "R0.y", "R0", "U0.x"), HasSubstr("node 2 is read"));
  EXPECT_THAT(fault_with("R0.x", "R2.y", "R0", "R1.x"), HasSubstr("instruction's destination"));
  EXPECT_THAT(fault_with("R0.y", "R0.x", "R0", "R1.x"), HasSubstr("required channels"));
  EXPECT_THAT(fault_with("R0.x", "R0.y", "U0", "R1.x"), HasSubstr("outside the R registers"));
  EXPECT_THAT(fault_with("R0.x", "R0.y", "R0", "oC.w"), HasSubstr("wrong file"));
}

}  // namespace
}  // namespace genslc::backend::i915
