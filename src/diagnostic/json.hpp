// Converts a Diagnostic to and from JSON. Users read that form, and candor-lower sends its failures in it.
#pragma once

#include <candor/diagnostic.hpp>

#include <nlohmann/json_fwd.hpp>

namespace candor {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Diagnostic& diagnostic);
void from_json(const Json& json, Diagnostic& diagnostic);

inline constexpr int max_json_depth = 32;

/// Throws a `std::exception` if arrays and objects are nested deeper than `max_json_depth`.
void check_depth(std::string_view json);

/// Parses JSON. Throws a `std::exception` if the text is malformed or nested too deeply.
Json parse_json(std::string_view json);

Diagnostic decode_diagnostic(std::string_view json);

/// Serialises JSON. Bytes that are not valid UTF-8, which a path or a driver's log may contain, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

/// Returns the text as a quoted and escaped JSON string.
std::string json_string(std::string_view text);

} // namespace candor

/// Defines `to_json` and `from_json` for a structure; a missing field keeps its default value. The equivalent macro of
/// nlohmann-json cannot be used, because it works only with the unordered JSON type.
#define CANDOR_JSON_FIELDS(Type, ...)                                                                                  \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                                           \
  }                                                                                                                    \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {                                          \
    const Type nlohmann_json_default_obj{};                                                                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__))                            \
  }
