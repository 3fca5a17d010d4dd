// From imported IR to machine code: the list of passes, then the back end.

#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backend/gen/analysis.h"
#include "backend/gen/layout/stage_layout.h"
#include "backend/pipeline_key.h"
#include "driver/object.h"
#include "ir/shader.h"
#include "isa/target.h"
#include "passes/context.h"

namespace genslc::driver {

struct PipelineOptions {
  const isa::Target* target = &isa::default_target();
  backend::PipelineKey key;
  // For a Gen target. A stage that has none here gets one from choose_layout(). Resources are
  // numbered as in the stage's interface.
  std::map<ir::Stage, backend::StageLayout> layouts;
  bool optimise = true;
  std::vector<std::string> disabled;  // Passes and rule groups, by name.
  unsigned simd = 0;                  // Only this width, in stages that have a choice. 0: any.
  unsigned register_limit = 0;        // Fewer registers than there are, to test spilling. 0: all.
  bool validate = false;              // Validates the IR and the machine IR after each pass.
  std::function<void(std::string_view pass, const ir::Shader&)> after_pass;
  std::function<void(ir::Stage, std::string_view pass, std::string_view text)> after_machine_pass;
  // Told of each input that is read although the stage before writes none of it.
  std::function<void(size_t shader, const ir::Varying&, ir::Location read)> on_unwritten_input;
  passes::RuleObserver* rule_observer = nullptr;
  // If given, it gains one for each Gen stage.
  std::vector<backend::StageAnalysis>* analyses = nullptr;
};

// What `disabled` may name: rule groups, then passes in the order they run.
std::vector<std::string_view> optimisation_names();

// An ir::Error, and which of the shaders it is about.
struct StageError : ir::Error {
  StageError(const ir::Error& error, size_t shader_index) : Error(error), shader(shader_index) {}
  size_t shader;
};

// Compiles the stages of one pipeline, given in pipeline order, and links neighbours. A stage
// without its neighbour keeps all its varyings, placed by location. Throws StageError.
Object compile_pipeline(std::vector<ir::Shader> shaders, const PipelineOptions& options);

}  // namespace genslc::driver
