// The Diagnostic as JSON, for users and for the way back from candor-lower.
#pragma once

#include <candor/diagnostic.hpp>

#include <nlohmann/json_fwd.hpp>

namespace candor {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Diagnostic& diagnostic);
void from_json(const Json& json, Diagnostic& diagnostic);

/// Bytes that are not UTF-8, as a path or a driver's log may hold, become U+FFFD.
std::string dump(const Json& json, int indent = -1);

} // namespace candor
