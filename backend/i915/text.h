// The i915 back end's intermediate forms as text, which parses back. docs/i915.md gives the syntax.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/i915/allocate.h"
#include "backend/i915/select.h"

namespace genslc::backend::i915 {

// Each of these prints one part of a listing. A whole listing is the graph, then the packs or the
// schedule, then the bundles, and then the places.
std::string print_graph(const Graph& graph);
std::string print_packs(const Graph& graph, std::span<const Pack> packs);
std::string print_schedule(const Graph& graph, std::span<const Step> steps);
std::string print_bundles(const Graph& graph, const channels::Bundles& bundles);
std::string print_places(const Graph& graph, std::span<const Place> places);
// Comment lines that say what each of the graph's constants holds.
std::string print_constants(std::span<const Constant> constants);

// The parts that the text does not have are empty.
struct Listing {
  Graph graph;
  std::vector<Pack> packs;
  std::vector<Step> steps;  // They point into `packs`, so a Listing cannot be copied.
  channels::Bundles bundles{0};
  std::vector<Place> places;

  Listing() = default;
  Listing(Listing&&) = default;
};

// Throws an ir::Error that names the line.
Listing parse(std::string_view text);

}  // namespace genslc::backend::i915
