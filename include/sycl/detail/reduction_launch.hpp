// A kernel with reductions is one launch. Each work-item combines its own values, each group writes its result to
// scratch memory, and the group that finishes last combines those in order. So a result depends on the range and the
// device, but not on timing.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/launch.hpp>
#include <sycl/reduction.hpp>

namespace candor::detail {

/// How a plain range is dealt out. A tile has one element for each work-item of a group; group `g` takes `tiles`
/// tiles, the first at `g * group_step` and the others `tile_step` apart.
struct tiling {
  std::size_t groups;
  std::size_t local;
  std::size_t tiles;
  std::size_t group_step;
  std::size_t tile_step;
};

tiling tile_range(sycl::handler& group, triple range);

inline constexpr std::size_t scratch_alignment = 128;

template <class Reduction> constexpr std::size_t scratch_for(std::size_t groups) {
  const std::size_t bytes = groups * Reduction::extent * sizeof(typename Reduction::partial);
  return (bytes + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
}

/// One reduction, as one work-item sees it.
template <class Reduction> class reduction_state {
  using partial = typename Reduction::partial;
  static constexpr std::size_t extent = Reduction::extent;

public:
  explicit reduction_state(const Reduction& reduction)
      : reducer(backstage::make<typename Reduction::reducer>(reduction.combine, own_)), reduction_(reduction) {
    for (partial& result : own_) result = reduction.combine.nothing;
  }

  /// Takes this reduction's part of the scratch memory at `next`, and writes the group's results there.
  template <int D> void publish(sycl::group<D> group, unsigned char*& next) {
    const std::size_t groups = group.get_group_linear_range();
    shared_ = static_cast<partial*>(static_cast<void*>(std::exchange(next, next + scratch_for<Reduction>(groups))));
    for (std::size_t e = 0; e < extent; ++e) {
      const partial total = reduce(group, own_[e], reduction_.combine);
      if (group.leader()) shared_[e * groups + group.get_group_linear_id()] = total;
    }
  }

  template <int D> void finish(sycl::group<D> group) const {
    const std::size_t groups = group.get_group_linear_range();
    for (std::size_t e = 0; e < extent; ++e) {
      partial total = reduction_.combine.nothing;
      for (std::size_t g = group.get_local_linear_id(); g < groups; g += group.get_local_linear_range())
        total = reduction_.combine(total, shared_[e * groups + g]);
      total = reduce(group, total, reduction_.combine);
      if (group.leader()) reduction_.finish(e, total);
    }
  }

  typename Reduction::reducer reducer;

private:
  const Reduction& reduction_;
  partial* shared_ = nullptr;
  union { // the type need not have a default constructor
    partial own_[extent];
  };
};

template <int D, class Work, class... States> void run_and_reduce(void* scratch, const Work& work, States&&... states) {
  work(states.reducer...);

  const auto group = backstage::make<sycl::group<D>>();
  auto* next = static_cast<unsigned char*>(scratch) + scratch_alignment;
  (states.publish(group, next), ...);
  const sycl::atomic_ref<std::uint64_t, sycl::memory_order::acq_rel, sycl::memory_scope::device> finished(*static_cast<std::uint64_t*>(scratch));
  const bool last = group.leader() && finished.fetch_add(1) + 1 == group.get_group_linear_range();
  if (!broadcast(group, last, 0)) return;
  (states.finish(group), ...);
  if (last) finished.store(0, sycl::memory_order::relaxed);
}

template <class Run> struct body_with_scratch {
  void operator()() const { run(scratch); }

  void* scratch;
  Run run;
};

template <class Kernel, int D> struct tiled_work {
  template <class... Reducers> void operator()(Reducers&... reducers) const {
    const std::size_t count = extent.size();
    const std::size_t local = __candor_local_size(0);
    const std::size_t lane = __candor_local_id(0);
    std::size_t start = __candor_group_id(0) * deal.group_step;
    for (std::size_t tile = 0; tile < deal.tiles && start < count; ++tile, start += deal.tile_step) {
      sycl::id<D> index = delinearize(start, extent);
      if (index[D - 1] + local <= extent[D - 1]) { // the usual case needs no guard and no division for each work-item
        index[D - 1] += lane;
        call_with_item(kernel, index, extent, sycl::id<D>(), reducers...);
      } else if (start + lane < count) {
        call_with_item(kernel, delinearize(start + lane, extent), extent, sycl::id<D>(), reducers...);
      }
    }
  }

  Kernel kernel;
  sycl::range<D> extent;
  tiling deal;
};

template <class Kernel, int D> struct nd_range_work {
  template <class... Reducers> void operator()(Reducers&... reducers) const {
    if (!empty) kernel(backstage::make<sycl::nd_item<D>>(), reducers...);
  }

  Kernel kernel;
  bool empty; ///< one group runs all the same, to initialise the variables
};

/// `user_range` and `user_dimensions` are as in `launch_request`.
template <class Name, class Kernel, int D, class Work, class... Reductions>
void launch_work(sycl::handler& group, source_location where, sycl::nd_range<D> space, const triple* user_range,
                 int user_dimensions, const Work& work, const Reductions&... reductions) {
  const auto run = [work, reductions...](void* scratch) { run_and_reduce<D>(scratch, work, reduction_state<Reductions>(reductions)...); };
  const body_with_scratch<std::remove_const_t<decltype(run)>> body{nullptr, run};
  launch_request request = request_for<kernel_kind::nd_range, D, Name, Kernel>(body, space);
  const std::size_t groups = space.get_local_range().size() == 0 ? 0 : space.get_group_range().size();
  request.scratch_bytes = (scratch_alignment + ... + scratch_for<Reductions>(groups));
  request.user_range = user_range;
  request.user_dimensions = user_dimensions;
  set_launch(group, request, where);
}

/// The kernel comes last, after a pack. So the arguments rotate until it is first.
template <class Name, class Space, class First, class... Rest>
void launch_with_reductions(sycl::handler& group, source_location where, Space space, const First& first, const Rest&... rest) {
  constexpr int D = Space::dimensions;
  if constexpr (is_reduction<First>) {
    static_assert(!(is_reduction<Rest> && ...), "parallel_for needs a kernel after its reductions");
    launch_with_reductions<Name>(group, where, space, rest..., first);
  } else if constexpr (std::is_same_v<Space, sycl::range<D>>) {
    const triple range = triple::of(space);
    const tiling deal = tile_range(group, range);
    launch_work<Name, First>(group, where, sycl::nd_range<1>(deal.groups * deal.local, deal.local), &range, D,
                             tiled_work<First, D>{first, space, deal}, rest...);
  } else {
    const bool empty = space.get_global_range().size() == 0 && space.get_local_range().size() != 0;
    if (empty) space = {space.get_local_range(), space.get_local_range()};
    launch_work<Name, First>(group, where, space, nullptr, 0, nd_range_work<First, D>{first, empty}, rest...);
  }
}

} // namespace candor::detail
