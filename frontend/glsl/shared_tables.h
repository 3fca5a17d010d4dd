// glslang builds the symbol tables of each version's built-ins on first use, and shares them
// throughout the process. If memory runs out meanwhile, it leaves them half built.

#pragma once

#include <array>
#include <functional>
#include <set>

namespace genslc::frontend {

// Sources with equal keys use the same tables.
using TableKey = std::array<unsigned, 6>;

// Runs work that calls glslang with these tables. If work throws, all the tables are discarded
// before the next are built, and no other thread sees half of one.
void with_shared_tables(const std::set<TableKey>& keys, const std::function<void()>& work);

}  // namespace genslc::frontend
