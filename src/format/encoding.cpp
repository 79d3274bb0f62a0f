// The JSON forms of the facts and of the protocol.
#include "diagnostic/json_tree.hpp"
#include "format/facts.hpp"
#include "format/protocol.hpp"

#include <algorithm>
#include <stdexcept>

namespace candor {

static void to_json(Json& json, TargetFamily family) { json = traits_of(family).name; }

static void from_json(const Json& json, TargetFamily& family) {
  const auto name = json.get<std::string>();
  const auto* traits = std::ranges::find(target_traits, name, &TargetTraits::name);
  if (traits == target_traits.end()) throw std::invalid_argument("there is no target `" + name + "`");
  family = static_cast<TargetFamily>(traits - target_traits.begin());
}

CANDOR_JSON_FIELDS(Capture, name, kind, offset)
CANDOR_JSON_FIELDS(Parameter, name, type, kind, offset, size, element, points_to_const, layout)
CANDOR_JSON_FIELDS(AspectUse, aspect, file, line)
CANDOR_JSON_FIELDS(KernelFacts, name, symbol, code_hash, file, line, kind, dimensions, index_type, closure_size,
                   captures, constants, used_aspects, required_group_size, group_size_hint, max_group_size,
                   max_linear_group_size, required_aspects, required_sub_group_size, function, registered, parameters,
                   integers, local_shapes, debug, fields)
CANDOR_JSON_FIELDS(Target, family, processor, features, max_group_size, sub_group_size, fp64, argument_alignment,
                   must_fit_any_group, portable)
CANDOR_JSON_FIELDS(Specialization, key, bytes)
CANDOR_JSON_FIELDS(ArgumentAssumptions, no_alias, fits_int32, aligned, large_range, row_axis, local_shapes)
CANDOR_JSON_FIELDS(Scalar, offset, bytes, value)
CANDOR_JSON_FIELDS(Variant, local, wide, offset, constants_vary, constants, checks, assumptions, scalars)
CANDOR_JSON_FIELDS(LowerRequest, kernel, target, variant, keeps_lines)
CANDOR_JSON_FIELDS(TrapSite, what, place, assertion, waits)
CANDOR_JSON_FIELDS(CheckSite, kind, place, writes, element_bytes, capture, dimension)
CANDOR_JSON_FIELDS(RacingCapture, capture, cell_shift, written)
CANDOR_JSON_FIELDS(Interval, low, high)
CANDOR_JSON_FIELDS(IntervalStep, operation, bits, operands, immediate)
CANDOR_JSON_FIELDS(Footprint, capture, step, written)
CANDOR_JSON_FIELDS(Footprints, steps, captures)
CANDOR_JSON_FIELDS(CertainAccess, capture, offset, reached, variables, bytes, element_bytes, writes, place)
CANDOR_JSON_FIELDS(AccessModel, steps, accesses, inputs)
CANDOR_JSON_FIELDS(ImplicitArgument, kind, key, word, name)
CANDOR_JSON_FIELDS(Lowered, traps, checks, racing_captures, local_cell_shift, footprints, access_model,
                   uses_unknown_pointers, has_unchecked_code, has_atomics, scalars, implicit_arguments, atomic_captures,
                   prints, static_local_bytes, sub_group_size, one_row, items_per_thread, private_bytes, work_bytes,
                   cost)

std::string encode(const KernelFacts& facts) { return dump(facts); }

KernelFacts decode_facts(std::string_view json) { return parse_json(json); }

std::string encode(const LowerRequest& request) { return dump(request); }

LowerRequest decode_request(std::string_view json) { return parse_json(json); }

std::string encode(const LowerReply& reply) {
  return dump(reply.failure ? Json{{"failure", *reply.failure}} : Json{{"lowered", reply.lowered}});
}

LowerReply decode_reply(std::string_view json) {
  const Json reply = parse_json(json);
  if (reply.contains("failure")) return {.lowered = {}, .failure = reply.at("failure").get<Diagnostic>()};
  return {.lowered = reply.at("lowered").get<Lowered>(), .failure = {}};
}

} // namespace candor
