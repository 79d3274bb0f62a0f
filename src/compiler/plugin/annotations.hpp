// The two halves of the plugin talk through annotations in the IR, so that they may run in different processes,
// as they do under -save-temps.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace candor::annotation {

/// On a kernel's entry, followed by its facts.
inline constexpr llvm::StringLiteral kernel = "candor.kernel:";

/// What SYCL_EXTERNAL expands to.
inline constexpr llvm::StringLiteral external = "candor.external";

/// Followed by the name of a SYCL attribute; the annotation's arguments are the attribute's.
inline constexpr llvm::StringLiteral attribute = "candor.attribute:";

/// What SYCL_EXT_ONEAPI_FUNCTION_PROPERTY expands to.
inline constexpr llvm::StringLiteral property = "candor.attribute:property";

/// On a function with a pragma that limits the fusing of products and sums.
inline constexpr llvm::StringLiteral contraction = "candor.contraction";

/// After a device parse, this stands on a kernel's entry in the place of its facts. It is followed by the kernel's
/// position in the images.
inline constexpr llvm::StringLiteral host_entry = "candor.host_entry:";

/// The name of the variable that has the results of a device parse. Those are the annotations below.
inline constexpr llvm::StringLiteral carrier = "__candor_device_code";

/// The variable always has this one, so that it is among the annotated ones even if the parse has found nothing.
inline constexpr llvm::StringLiteral device_parse = "candor.device_parse";

/// Each is followed by an element of `DeviceCode`. A constant is its key, a space and its name.
inline constexpr llvm::StringLiteral image = "candor.image:";
inline constexpr llvm::StringLiteral definition = "candor.definition:";
inline constexpr llvm::StringLiteral constant = "candor.constant:";

/// Common to all of them.
inline constexpr llvm::StringLiteral prefix = "candor.";

} // namespace candor::annotation
