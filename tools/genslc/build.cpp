#include "tools/genslc/build.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "driver/hlsl.h"
#include "ir/text.h"
#include "tools/common/entry_points.h"
#include "tools/common/files.h"
#include "tools/genslc/embedding.h"
#include "tools/genslc/single_stage.h"
#include "tools/genslc/specialization.h"
#include "tools/genslc/spirv_output.h"
#include "tools/genslc/state.h"
#include "tools/report/listing.h"

namespace genslc::tools {
namespace {

using driver::Diagnostic;
using driver::Diagnostics;
using Modules = std::vector<driver::Module>;

class Builder {
 public:
  Builder(const Job& job, const CommandLine& line)
      : job_(job), line_(line), output_(line.output), options_(line.options) {}

  JobResult run() {
    try {
      make_outputs();
    } catch (const ToolError& error) {
      result_.tool_error = error.what();
    } catch (const std::bad_alloc&) {
      result_.tool_error = fmt::format("out of memory for '{}'", job_.inputs.front().path);
    }
    return std::move(result_);
  }

 private:
  void make_outputs() {
    read_inputs();
    if (stored_) {
      use_stored_object();
    } else if (output_.emit >= Emit::preprocessed) {
      preprocess();
    } else if (output_.emit == Emit::verdict) {
      check_syntax();
    } else if (output_.emit == Emit::ir) {
      print_ir();
    } else {
      if (output_.is_spirv()) write_spirv();
      if (line_.needs_machine_code() && (result_.bytes || !output_.is_spirv())) {
        compile_groups();
      }
    }
    for (report::Pipeline& pipeline : result_.pipelines) pipeline.sources = result_.sources;
    if (job_.output && output_.emit < Emit::none && result_.pipelines[0].object)
      write_machine_code();
    if (result_.bytes && job_.output)
      result_.bytes = embed(std::move(*result_.bytes), output_, *job_.output);
  }

  driver::Input input_of(const InputFile& file, frontend::Source source) const {
    driver::Input input{.source = std::move(source),
                        .is_glsl = file.language == InputFile::Language::glsl,
                        .is_hlsl = file.language == InputFile::Language::hlsl};
    if (file.stage && std::holds_alternative<ir::Stage>(*file.stage)) {
      input.stage = std::get<ir::Stage>(*file.stage);
    } else if (file.stage) {
      input.other_stage = std::get<frontend::OtherStage>(*file.stage);
    }
    const bool takes_last = file.entry_point.empty() && driver::is_spirv(input);
    input.entry_point = takes_last ? line_.last_entry_point : file.entry_point;
    return input;
  }

  void read_inputs() {
    for (const InputFile& file : job_.inputs) {
      frontend::Source source = read_file(file.path);
      names_.push_back(source.name);
      if (driver::is_object(source.text)) {
        stored_ = std::move(source);
        continue;
      }
      result_.sources.add(source);
      std::ranges::move(inputs_of(input_of(file, std::move(source)), options_),
                        std::back_inserter(inputs_));
    }
    if (output_.is_spirv()) default_text_version(inputs_, options_.glsl);
    options_.legalise = [this](std::vector<uint32_t>& words) { legalise_spirv(words, line_); };
    options_.glsl.on_include = [this](const frontend::Source& file) {
      result_.includes.push_back(file.name);
      result_.sources.add(file);
    };
    options_.glsl.on_open = [this](const std::string& path) {
      result_.possible_includes.push_back(path);
    };
  }

  // SPIR-V output gets no target macros or limits, because it must not depend on which GPU its
  // report is for.
  driver::Options options_for(const isa::Target& target) const {
    driver::Options options = options_;
    options.pipeline.target = &target;
    if (output_.compiled != Emit::spirv && output_.compiled != Emit::spirv_assembly)
      driver::describe_target_to_glsl(options);
    return options;
  }

  report::Pipeline& add_pipeline(const isa::Target& target) {
    return result_.pipelines.emplace_back(
        report::Pipeline{.inputs = names_, .target = &target, .root = line_.reports.root});
  }

  void use_stored_object() try {
    if (job_.inputs.size() > 1 || output_.emit > Emit::none)
      throw ir::Error::invalid("an object can only be disassembled, measured or copied, by itself");
    driver::Object object = driver::read_object(
        {reinterpret_cast<const uint8_t*>(stored_->text.data()), stored_->text.size()});
    add_pipeline(*object.target).object = std::move(object);
  } catch (const ir::Error& error) {
    throw ToolError(fmt::format("'{}': {}", stored_->name, error.what()));
  }

  void preprocess() {
    const driver::Options options = options_for(*line_.targets[0]);
    std::string text;
    for (const driver::Input& input : inputs_) {
      if (!driver::is_glsl(input) && !driver::is_hlsl(input)) {
        if (output_.emit == Emit::dependencies) continue;
        throw ToolError(
            fmt::format("'{}' is not GLSL or HLSL, so -E has nothing to do", input.source.name));
      }
      const auto part =
          frontend::preprocess_glsl(input.source, driver::source_options(input, options),
                                    result_.diagnostics, driver::stage_of_source(input));
      if (!part) return;
      text += *part;
    }
    result_.bytes = std::move(text);
  }

  void check_syntax() {
    driver::Options options = options_for(*line_.targets[0]);
    options.stops_at_spirv = true;
    for (const driver::Input& input : inputs_) {
      const std::optional<frontend::SourceStage> stage = driver::stage_of_source(input);
      if (driver::is_glsl(input) && stage) {
        frontend::check_glsl(*stage, input.source, options.glsl, result_.diagnostics);
      } else {
        driver::to_spirv({&input, 1}, options, result_.diagnostics);
      }
    }
  }

  void write_spirv() {
    const auto words = make_spirv(inputs_, options_, line_, result_.diagnostics);
    if (!words) return;
    result_.bytes =
        output_.emit == Emit::spirv ? std::string(as_text(*words)) : disassemble_spirv(*words);
  }

  std::optional<driver::ImportedPipeline> import(const InputGroup& group,
                                                 const driver::Options& options,
                                                 Diagnostics& diagnostics) {
    std::optional<Modules> modules = driver::to_spirv(group.inputs, options, diagnostics);
    if (!modules) return std::nullopt;
    for (driver::Module& module : *modules) {
      if (output_.is_spirv()) optimise_spirv(module.spirv.words, line_, true);
      specialize(module, line_.specializations, options, result_.used_specializations);
    }
    return driver::to_ir(*modules, options, diagnostics);
  }

  void print_ir() {
    const auto imported =
        import(groups(false).front(), options_for(*line_.targets[0]), result_.diagnostics);
    if (!imported) return;
    result_.bytes.emplace();
    for (const ir::Shader& shader : imported->shaders) *result_.bytes += ir::print(shader);
  }

  // An output file holds only the first group of entry points. The other groups are dropped unless
  // `wants_all` is set.
  std::vector<InputGroup> groups(bool wants_all) {
    const bool links = !line_.separately && output_.emit != Emit::raw;
    std::vector<InputGroup> all = group_entry_points(inputs_, options_, links);
    if (all.size() > 1 && job_.output && !output_.is_spirv()) {
      result_.diagnostics.push_back(
          {Diagnostic::Severity::warning, names_.front(), 0,
           fmt::format("the output has only '{}' of the {} entry points; -fentry-point chooses",
                       all.front().entry_point, all.size())});
    }
    if (!wants_all) all.resize(1);
    return all;
  }

  void compile_groups() {
    const bool wants_all = line_.reports.is_wanted() || !job_.output || output_.is_spirv();
    for (const InputGroup& group : groups(wants_all)) {
      for (const isa::Target* target : line_.targets) compile_for(group, *target);
    }
  }

  void compile_for(const InputGroup& group, const isa::Target& target) {
    report::Pipeline& pipeline = add_pipeline(target);
    pipeline.entry_point = group.entry_point;
    driver::Options options = options_for(target);
    options.analyse = output_.debug || line_.reports.needs_analysis() || line_.warnings.spills ||
                      line_.warnings.lost_simd;
    if (line_.print_ir || line_.reports.html_path) {
      options.pipeline.after_pass = [&](std::string_view pass, const ir::Shader& shader) {
        pipeline.passes.push_back({std::string(driver::short_name(shader.stage())),
                                   std::string(pass), ir::print(shader)});
      };
    }
    if (line_.print_mir) {
      options.pipeline.after_machine_pass = [&](ir::Stage stage, std::string_view pass,
                                                std::string_view text) {
        result_.machine_ir +=
            fmt::format("# {} after {}\n{}\n", driver::short_name(stage), pass, text);
      };
    }
    pipeline.state = state_of(options);
    Diagnostics diagnostics;
    if (auto imported = import(group, options, diagnostics)) {
      for (const ir::Shader& shader : imported->shaders)
        pipeline.constants[shader.stage()] = constants_of(shader, line_.specializations);
      pipeline.object = driver::to_object(std::move(*imported), options, diagnostics);
    }
    if (!pipeline.object)
      pipeline.error = std::ranges::find_if(diagnostics, &Diagnostic::is_error)->message;
    for (Diagnostic& diagnostic : diagnostics) {
      if (!group.entry_point.empty())
        diagnostic.message += fmt::format(" (in the entry point '{}')", group.entry_point);
      add(std::move(diagnostic), target);
    }
  }

  // When the output is SPIR-V, an error from compiling for the report becomes a warning, so that
  // the build does not break because the target lacks a feature.
  void add(Diagnostic diagnostic, const isa::Target& target) {
    if (output_.is_spirv() && diagnostic.is_error()) {
      diagnostic.severity = Diagnostic::Severity::warning;
      diagnostic.message = fmt::format("no cost for {}: {}", target.name, diagnostic.message);
    }
    if (std::ranges::count(result_.diagnostics, diagnostic) == 0)
      result_.diagnostics.push_back(std::move(diagnostic));
  }

  void write_machine_code() {
    report::Pipeline stripped{.object = result_.pipelines[0].object};
    const bool keeps_analyses = output_.debug || stored_;
    if (!keeps_analyses) stripped.object->analyses.clear();
    const report::Pipeline& pipeline = keeps_analyses ? result_.pipelines[0] : stripped;
    const driver::Object& object = *pipeline.object;
    if (output_.emit == Emit::assembly) {
      result_.bytes = report::annotated_assembly(pipeline);
    } else if (output_.emit == Emit::raw) {
      result_.bytes = as_text(object.i915 ? object.i915->packet
                                          : only(object.stages, "a raw output").kernels[0].code);
    } else {
      result_.bytes = as_text(driver::write_object(object));
    }
  }

  const Job& job_;
  const CommandLine& line_;
  const OutputOptions& output_;
  driver::Options options_;
  std::vector<std::string> names_;
  std::vector<driver::Input> inputs_;
  std::optional<frontend::Source> stored_;  // Set if the input is an object file.
  JobResult result_;
};

}  // namespace

JobResult build(const Job& job, const CommandLine& line) { return Builder(job, line).run(); }

}  // namespace genslc::tools
