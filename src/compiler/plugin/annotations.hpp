// The two halves of the plugin talk through annotations in the IR, so that they may run in different processes,
// as they do under -save-temps.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace candor::annotation {

/// This annotates a kernel's entry, and is followed by the kernel's facts.
inline constexpr llvm::StringLiteral kernel = "candor.kernel:";

/// SYCL_EXTERNAL expands to this.
inline constexpr llvm::StringLiteral external = "candor.external";

/// This is followed by the name of a SYCL attribute. The annotation's arguments are those of the attribute.
inline constexpr llvm::StringLiteral attribute = "candor.attribute:";

/// SYCL_EXT_ONEAPI_FUNCTION_PROPERTY expands to this.
inline constexpr llvm::StringLiteral property = "candor.attribute:property";

/// This annotates a function with a pragma that limits contraction.
inline constexpr llvm::StringLiteral contraction = "candor.contraction";

/// After a device parse, this annotates a kernel's entry instead of its facts. It is followed by the kernel's position
/// in the images.
inline constexpr llvm::StringLiteral host_entry = "candor.host_entry:";

/// This variable carries the results of a device parse, as the annotations below.
inline constexpr llvm::StringLiteral carrier = "__candor_device_code";

/// The carrier always has this annotation, so that it appears in the IR even if the parse has found nothing.
inline constexpr llvm::StringLiteral device_parse = "candor.device_parse";

/// Each of these is followed by an element of `DeviceCode`. A constant is written as its key, a space and its name.
/// A global also has its size and a space after the key.
inline constexpr llvm::StringLiteral image = "candor.image:";
inline constexpr llvm::StringLiteral definition = "candor.definition:";
inline constexpr llvm::StringLiteral constant = "candor.constant:";
inline constexpr llvm::StringLiteral global = "candor.global:";

/// All annotations start with this.
inline constexpr llvm::StringLiteral prefix = "candor.";

} // namespace candor::annotation
