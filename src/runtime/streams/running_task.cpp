#include "runtime/streams/running_task.hpp"

#include "runtime/streams/text_log.hpp"

namespace candor::runtime {
namespace {

constinit thread_local Node* task_of_thread = nullptr;

} // namespace

RunningTask::RunningTask(Node& node) : node_(node) {
  const HostTask* task = operation().as<HostTask>();
  if (!task || !task->interoperates) return;
  Device& device = *operation().device;
  if (device.adapter.interop && device.adapter.interop->make_current)
    device.check(device.adapter.interop->make_current(device.session()));
}

Node* RunningTask::current() { return task_of_thread; }

Stream& RunningTask::share_stream() {
  shared_stream_ = &node_.destination->share_stream();
  return *shared_stream_;
}

void RunningTask::call() {
  task_of_thread = &node_;
  try {
    if (const HostTask* task = operation().as<HostTask>())
      task->call(node_.resources.closure.get(), this);
    else // Later commands are held behind the barrier, so all that is in the streams came before it.
      node_.destination->wait();
  } catch (...) {
    node_.report(std::current_exception(), ErrorSink::Origin::host_task);
  }
  task_of_thread = nullptr;
  for (const std::shared_ptr<TextLog>& text : std::exchange(node_.resources.text_logs, {})) text->print();
}

void RunningTask::run() {
  node_.host_times[Node::started] = now_in_nanoseconds();
  call();
  if (shared_stream_) shared_stream_->wait_for_users_work();
  node_.host_times[Node::ended] = now_in_nanoseconds();
}

} // namespace candor::runtime
