// The Diagnostic as JSON, for users and for the way back from candor-lower.
#pragma once

#include <candor/diagnostic.hpp>

#include <nlohmann/json_fwd.hpp>

namespace candor {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Diagnostic& diagnostic);
void from_json(const Json& json, Diagnostic& diagnostic);

inline constexpr int max_json_depth = 32;

/// Throws a `std::exception` if arrays and objects are nested deeper than that.
void check_depth(std::string_view json);

/// Throws likewise, and for any text that is no JSON.
Json parse_json(std::string_view json);

Diagnostic decode_diagnostic(std::string_view json);

/// Bytes that are not UTF-8, as a path or a driver's log may hold, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

/// As a string of JSON.
std::string json_string(std::string_view text);

} // namespace candor

/// Defines both conversions for a structure; a missing field keeps its default. The library's own macro is tied to its
/// unordered JSON type.
#define CANDOR_JSON_FIELDS(Type, ...)                                                                                  \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                                           \
  }                                                                                                                    \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {                                          \
    const Type nlohmann_json_default_obj{};                                                                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__))                            \
  }
