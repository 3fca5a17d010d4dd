// A driver calls its compiler to preprocess and link NIR, long before it asks for code. Mesa's
// compiler optimises the NIR then, again and again, and lowers what genslc would rather see whole.
// The functions here do only what the driver's own passes need. If the shader later goes to Mesa's
// compiler after all, its preprocessing runs at that point.

#pragma once

#include <string>

#include "integrations/mesa/adapter/library.h"
// Last, for its macros.
#include "integrations/mesa/adapter/mesa.h"

namespace genslc::mesa {

// Why genslc will not compile the shader, whatever is in it. Empty if it will try.
std::string early_refusal(const intel_device_info& chip, const nir_shader& nir);
// Whether the shader gets these functions in place of Mesa's.
bool is_prepared_here(const intel_device_info& chip, const nir_shader& nir);

void prepare(nir_shader& nir, bool has_constant_data);
// Readies a shader that has been through these functions for Mesa's preprocessing and compiler.
void hand_back(nir_shader& nir);
void link(nir_shader& producer, nir_shader& consumer, bool splits_vectors);

// While one exists, its thread is inside one of Mesa's own functions, which needs NIR's passes as
// they are.
class InsideMesa {
 public:
  enum class When : uint8_t { as_usual, after_driver_passes };

  explicit InsideMesa(When when = When::as_usual);
  InsideMesa(const InsideMesa&) = delete;
  ~InsideMesa();

 private:
  std::optional<When> outer_;
};

}  // namespace genslc::mesa
