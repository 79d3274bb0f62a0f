// Passes the runtime's events on to the tools that are switched on.
#include "runtime/base/observer.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/tools/checks/allocations.hpp"
#include "runtime/tools/checks/checked_command.hpp"
#include "runtime/tools/checks/continuing.hpp"
#include "runtime/tools/crashes.hpp"
#include "runtime/tools/trace.hpp"

namespace candor::runtime {
namespace {

/// The only kind of `CommandObserver` that there is.
class CommandTools final : public CommandObserver {
public:
  explicit CommandTools(const Queue* queue) {
    if (queue && checking()) checked_ = std::make_shared<CheckedCommand>(*queue);
    if (trace::is_on()) traced_.emplace();
  }

  void uses_pointer(const Operation& operation, uintptr_t address, uint64_t bytes, PointerRole role) override {
    if (checked_) checked_->add_transfer(operation, {address, bytes}, role);
  }

  void submitting() noexcept override {
    if (traced_) traced_->submitting();
  }

  uint32_t choose_checks(const Operation& operation, const LaunchBuilder& launch) override {
    return checked_ ? checked_->plan_launch(operation, launch) : 0;
  }

  void prepared(const Node& node, const Node* previous) override {
    if (!checked_) return;
    CheckedCommand::Predecessors predecessors;
    const auto add = [&](const Node& earlier) {
      const auto* tools = static_cast<const CommandTools*>(earlier.observer.get());
      if (tools && tools->checked_)
        predecessors.commands.push_back(tools->checked_);
      else if (!is_known_complete(earlier))
        predecessors.has_unchecked = true;
    };
    for (const NodeRef& dependency : node.edges.dependencies) add(*dependency);
    if (previous) add(*previous);
    checked_->submit(node.operation(), predecessors);
  }

  void* issuing(const Node& node, candor_stream stream, void* print_log, const void* scratch) override {
    return checked_ ? checked_->start(node.operation(), stream, print_log, scratch) : nullptr;
  }

  void issued(const Node& /*node*/, candor_stream stream) override {
    if (traced_) traced_->issued();
    if (checked_) checked_->after_launch(stream);
  }

  void submitted(const Node& node) noexcept override {
    if (traced_) traced_->submitted(node);
  }

  void completed(const Node& node, bool has_run, const Reporter& report) override {
    if (checked_)
      for (const Report& mistake : checked_->finish(has_run))
        if (!print_if_continuing(mistake)) report(mistake);
    if (traced_ && has_run) traced_->completed(node);
  }

private:
  std::shared_ptr<CheckedCommand> checked_;
  std::optional<trace::TracedCommand> traced_;
};

class Tools final : public Observer {
public:
  void opened(const Device& device) override {
    watch_for_crashes(device);
    if (checking() && !device.supports_checked_kernels())
      log::at(log::Level::info, "the kernels of {} are not checked: that needs USM and 64-bit atomics", device.id);
  }

  bool follows_commands() noexcept override { return checking() || trace::is_on(); }

  std::unique_ptr<CommandObserver> observe(const Queue* queue) override {
    if (!trace::is_on() && !(queue && checking())) return nullptr;
    return std::make_unique<CommandTools>(queue);
  }

  size_t margin_for(const UsmAllocation& wanted) override {
    return checking() ? WatchedAllocation::margin_for(wanted) : 0;
  }

  void allocated(UsmAllocation& allocation) override {
    if (checking()) allocation.watched = std::make_shared<WatchedAllocation>(allocation);
  }

  void freeing(const void* address, source_location where) override {
    if (checking()) check_free(address, where);
  }

  bool freed(const UsmAllocation& allocation, source_location where) override {
    const bool keeps = checking() && allocation.watched;
    if (keeps) quarantine(allocation, where);
    return keeps;
  }

  bool release_kept_memory() override { return end_quarantine(); }

  bool records_times() noexcept override { return trace::is_on(); }

  void spent_time(const char* category, std::string_view name, source_location where,
                  uint64_t start) noexcept override {
    trace::write_activity(category, name, where, start);
  }
};

constinit Tools tools;

} // namespace

Observer& observer() { return tools; }

} // namespace candor::runtime
