#include "driver/object.h"

#include <elf.h>

#include <bit>
#include <cstring>

#include "driver/inputs.h"
#include "driver/metadata.h"
#include "isa/gen/assembler.h"
#include "isa/i915/encoding.h"

namespace genslc::driver {
namespace {

static_assert(std::endian::native == std::endian::little, "ELF structures are copied as they are");

constexpr size_t kernel_alignment = 64;
// The instruction cache prefetches this far past a kernel's end.
constexpr size_t prefetch_bytes = 128;

enum Section : uint16_t { no_section, text, metadata, symbols, strings, section_count };
constexpr std::string_view section_names[] = {"", ".text", ".genslc", ".symtab", ".strtab"};

constexpr Elf64_Ehdr file_header(uint64_t section_table) {
  return {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
          .e_type = ET_REL,
          .e_machine = EM_INTELGT,
          .e_version = EV_CURRENT,
          .e_shoff = section_table,
          .e_ehsize = sizeof(Elf64_Ehdr),
          .e_shentsize = sizeof(Elf64_Shdr),
          .e_shnum = section_count,
          .e_shstrndx = strings};
}

class ElfWriter {
 public:
  std::vector<uint8_t> write(const Object& object) {
    size_t code_bytes = 0;
    for (const backend::CompiledStage& stage : object.stages) {
      for (const backend::Kernel& kernel : stage.kernels) code_bytes += kernel.code.size();
    }
    file_.reserve(code_bytes + 4096);
    file_.resize(sizeof(Elf64_Ehdr));

    section(text, SHT_PROGBITS, kernel_alignment, [&] { append_kernels(object); });
    section(metadata, SHT_PROGBITS, 1, [&] { append_metadata(object, file_); });
    section(symbols, SHT_SYMTAB, 8, [&] { append(symbols_); });
    section(strings, SHT_STRTAB, 1, [&] { append(strings_); });
    sections_[text].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
    sections_[symbols].sh_link = strings;
    sections_[symbols].sh_info = 1;  // The index of the first global symbol.
    sections_[symbols].sh_entsize = sizeof(Elf64_Sym);

    align(8);
    const Elf64_Ehdr header = file_header(file_.size());
    std::memcpy(file_.data(), &header, sizeof header);
    append(sections_);
    return std::move(file_);
  }

 private:
  void align(size_t alignment) { file_.resize((file_.size() + alignment - 1) & -alignment); }

  void append(const auto& items) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
    file_.insert(file_.end(), bytes, bytes + std::span(items).size_bytes());
  }

  uint32_t add_string(std::string_view name) {
    const auto offset = static_cast<uint32_t>(strings_.size());
    strings_.append(name).push_back('\0');
    return offset;
  }

  void section(Section index, uint32_t type, size_t alignment, auto&& append_contents) {
    align(alignment);
    Elf64_Shdr& header = sections_[index];
    header = {.sh_name = add_string(section_names[index]),
              .sh_type = type,
              .sh_offset = file_.size(),
              .sh_addralign = alignment};
    append_contents();
    header.sh_size = file_.size() - header.sh_offset;
  }

  void append_code(std::string_view symbol, const std::vector<uint8_t>& code) {
    align(kernel_alignment);
    symbols_.push_back({.st_name = add_string(symbol),
                        .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                        .st_shndx = text,
                        .st_value = file_.size() - sections_[text].sh_offset,
                        .st_size = code.size()});
    append(code);
  }

  void append_kernels(const Object& object) {
    for (const backend::CompiledStage& stage : object.stages) {
      for (const backend::Kernel& kernel : stage.kernels)
        append_code(kernel_symbol(stage, kernel), kernel.code);
      if (stage.setup) append_code(setup_symbol, stage.setup->kernel.code);
    }
    if (object.i915) append_code(i915_symbol, object.i915->packet);
    file_.resize(file_.size() + prefetch_bytes);
    align(kernel_alignment);
  }

  std::vector<uint8_t> file_;
  std::array<Elf64_Shdr, section_count> sections_{};
  std::vector<Elf64_Sym> symbols_ = {{}};
  std::string strings_ = std::string(1, '\0');
};

using Bytes = std::span<const uint8_t>;

Bytes slice(Bytes bytes, uint64_t offset, uint64_t size) {
  require_intact(offset <= bytes.size() && size <= bytes.size() - offset, "it is cut short");
  return bytes.subspan(offset, size);
}

template <class Record>
Record read_entry(Bytes table, size_t index) {
  Record record;
  std::memcpy(&record, slice(table, index * sizeof record, sizeof record).data(), sizeof record);
  return record;
}

void check_i915(const backend::i915::CompiledProgram& program) try {
  i915::decode(program.packet);
  for (const backend::i915::SamplerUnit& unit : program.samplers)
    require_intact(unit.resource < program.interface.resources.size(), "a sampler is unknown");
} catch (const i915::EncodingError& error) {
  require_intact(false, error.what());
}

void check_stages(const Object& object) try {
  require_intact(object.target->family == isa::Family::gen || object.stages.empty(),
                 "its stages are for another target");
  const bool has_analyses = !object.analyses.empty();
  require_intact(!has_analyses || object.analyses.size() == object.stages.size(),
                 "the analysis is of other stages");
  for (size_t i = 0; i < object.stages.size(); ++i) {
    const std::vector<backend::Kernel>& kernels = object.stages[i].kernels;
    require_intact(!kernels.empty(), "a stage has no kernel");
    if (const auto& setup = object.stages[i].setup) gen::decode(*object.target, setup->kernel.code);
    require_intact(!has_analyses || object.analyses[i].kernels.size() == kernels.size(),
                   "the analysis is of other kernels");
    for (size_t k = 0; k < kernels.size(); ++k) {
      for (const backend::Relocation& relocation : kernels[k].relocations)
        require_intact(size_t{relocation.offset} + 4 <= kernels[k].code.size(),
                       "a relocation is outside its kernel");
      const size_t length = gen::decode(*object.target, kernels[k].code).instructions.size();
      require_intact(!has_analyses || object.analyses[i].kernels[k].notes.size() == length,
                     "the analysis is of other code");
    }
  }
} catch (const gen::EncodingError& error) {
  require_intact(false, error.what());
}

}  // namespace

std::string kernel_symbol(const backend::CompiledStage& stage, const backend::Kernel& kernel) {
  return std::string(short_name(stage.interface.modes.stage)) + "_simd" +
         std::to_string(kernel.simd);
}

std::vector<uint8_t> write_object(const Object& object) { return ElfWriter().write(object); }

bool is_object(std::string_view bytes) { return bytes.starts_with(ELFMAG); }

Object read_object(Bytes file) {
  const auto header = read_entry<Elf64_Ehdr>(file, 0);
  const Elf64_Ehdr expected = file_header(header.e_shoff);
  require_intact(std::memcmp(&header, &expected, sizeof header) == 0, "its header is foreign");
  const Bytes table = slice(file, header.e_shoff, section_count * sizeof(Elf64_Shdr));
  const auto contents = [&](Section index) {
    const auto section = read_entry<Elf64_Shdr>(table, index);
    return slice(file, section.sh_offset, section.sh_size);
  };

  Object object = read_metadata(contents(metadata));
  size_t next_symbol = 1, code_bytes = 0;
  const auto next_code = [&] {
    const auto symbol = read_entry<Elf64_Sym>(contents(symbols), next_symbol++);
    const Bytes code = slice(contents(text), symbol.st_value, symbol.st_size);
    require_intact((code_bytes += code.size()) <= file.size(), "its kernels overlap");
    return std::vector(code.begin(), code.end());
  };
  for (backend::CompiledStage& stage : object.stages) {
    for (backend::Kernel& kernel : stage.kernels) kernel.code = next_code();
    if (stage.setup) stage.setup->kernel.code = next_code();
  }
  if (object.i915) object.i915->packet = next_code();
  check_stages(object);
  if (object.i915) check_i915(*object.i915);
  return object;
}

}  // namespace genslc::driver
