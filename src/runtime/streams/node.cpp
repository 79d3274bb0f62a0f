#include "runtime/streams/node.hpp"

#include "runtime/base/process.hpp"
#include "support/free_list.hpp"

namespace candor::runtime {

void NodeList::push(NodeRef node) {
  Node* const added = node.detach();
  added->next_in_list_ = nullptr;
  if (first_)
    last_->next_in_list_ = added;
  else
    first_ = added;
  last_ = added;
}

NodeRef NodeList::pop() {
  if (!first_) return {};
  return NodeRef::adopt(std::exchange(first_, first_->next_in_list_));
}

[[gnu::hot]] NodeRef Node::make(source_location where) {
  NodeRef node = NodeRef::adopt(FreeList<Node>::take());
  node->operation_.where = where;
  return node;
}

Node::Node(Vectors&& spare) : edges{std::move(spare.dependencies)}, operation_(std::move(spare.operation)) {}

Node::Vectors Node::take_vectors() {
  edges.dependencies.clear();
  return {operation_.take_vectors(), std::move(edges.dependencies)};
}

Node::~Node() {
  for (candor_event event : {start_event, end_event})
    if (event && !operation_.device->is_lost_by_fork()) [[unlikely]]
      operation_.device->check_release(operation_.device->adapter.event_release(event));
}

void Node::report(const std::exception_ptr& error, ErrorSink::Origin origin) const noexcept {
  if (errors)
    errors->add(error, origin);
  else
    print_unthrowable("", error);
}

[[gnu::hot]] void Node::recycle() noexcept {
  tsan::acquire(this);
  FreeList<Node>::give(this);
}

} // namespace candor::runtime
