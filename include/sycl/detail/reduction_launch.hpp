// A kernel with reductions runs as one launch. Each work-item combines its own values, each work-group writes its
// result to scratch memory, and the work-group that finishes last combines those results in order. The result therefore
// depends on the range and the device, but not on timing.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/detail/launch.hpp>
#include <sycl/reduction.hpp>

namespace candor::detail {

/// This describes how a plain range is divided among work-groups. Each work-group takes `span` consecutive elements,
/// and processes them in tiles of `local` elements, one for each work-item.
struct tiling {
  std::size_t groups;
  std::size_t local;
  std::size_t span;
};

tiling tile_range(sycl::handler& group, triple range);

inline constexpr std::size_t scratch_alignment = 128;

/// The scratch memory starts with this. Both words are zero between launches.
struct scratch_header {
  std::uint32_t finished_groups;
  std::uint32_t histogram_state;
};

template <class Reduction>
using accumulator_choice_of = accumulator_choice<typename Reduction::combiner, Reduction::extent>;
template <class Reduction> inline constexpr bool is_histogram = accumulator_choice_of<Reduction>::is_shared;

template <class Reduction> constexpr std::size_t scratch_for(std::size_t groups) {
  const std::size_t bytes =
      (is_histogram<Reduction> ? 1 : groups) * Reduction::extent * sizeof(typename Reduction::partial);
  return (bytes + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
}

/// This holds a work-item's partial results for one reduction. It has no pointer, so that lowering can keep it in
/// registers.
template <class Reduction, bool = is_histogram<Reduction>> class work_item_results {
  using partial = typename Reduction::partial;
  using accumulator_type = accumulator<typename Reduction::combiner>;
  static constexpr std::size_t extent = Reduction::extent;

public:
  explicit work_item_results(const Reduction& reduction) {
    for (accumulator_type& result : values_) result = accumulator_type(reduction.combine);
  }

  template <int D> static void initialize(const Reduction&, sycl::group<D> group, unsigned char*& scratch) {
    claim_scratch(scratch, group.get_group_linear_range());
  }

  template <int D> void start(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) {
    initialize(reduction, group, scratch);
  }

  auto reducer(const Reduction& reduction) {
    return private_access::make<typename Reduction::reducer>(reduction.combine, values_);
  }

  template <int D> void publish(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) const {
    const std::size_t groups = group.get_group_linear_range();
    partial* all = claim_scratch(scratch, groups);
    for (std::size_t e = 0; e < extent; ++e) {
      const partial total = detail::reduce(group, values_[e].total(reduction.combine), reduction.combine);
      if (group.leader()) all[e * groups + group.get_group_linear_id()] = total;
    }
  }

  template <int D> static void finish(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) {
    const std::size_t groups = group.get_group_linear_range();
    const partial* all = claim_scratch(scratch, groups);
    for (std::size_t e = 0; e < extent; ++e) {
      accumulator_type results(reduction.combine);
      for (std::size_t g = group.get_local_linear_id(); g < groups; g += group.get_local_linear_range())
        results.add(reduction.combine, all[e * groups + g]);
      const partial total = detail::reduce(group, results.total(reduction.combine), reduction.combine);
      if (group.leader()) reduction.finish(e, total);
    }
  }

private:
  /// Returns this reduction's part of the scratch memory, and advances `scratch` past it.
  static partial* claim_scratch(unsigned char*& scratch, std::size_t groups) {
    return reinterpret_cast<partial*>(std::exchange(scratch, scratch + scratch_for<Reduction>(groups)));
  }

  union { // The union allows an element type without a default constructor.
    accumulator_type values_[extent];
  };
};

/// A histogram has one array of results in the scratch memory. If it is small, each work-group first fills an array of
/// its own in local memory.
template <class Reduction> class work_item_results<Reduction, true> {
  using choice = accumulator_choice_of<Reduction>;
  using value = typename Reduction::partial;
  using total = shared_accumulator<value, decltype(Reduction::combiner::op), sycl::memory_scope::device>;

public:
  explicit work_item_results(const Reduction&) {}

  template <int D> static void initialize(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) {
    total* const totals = claim_scratch(scratch);
    for_own_elements(group, [&](std::size_t e) { totals[e].total = reduction.combine.identity; });
  }

  template <int D> void start(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) {
    [[maybe_unused]] total* const totals = claim_scratch(scratch);
    if constexpr (choice::is_local) {
      values_ = static_cast<typename choice::type*>(
          __candor_local_variable(Reduction::extent * sizeof(value), alignof(value)));
      for_own_elements(group, [&](std::size_t e) { values_[e].total = reduction.combine.identity; });
    } else {
      values_ = totals;
    }
  }

  auto reducer(const Reduction& reduction) {
    return private_access::make<typename Reduction::reducer>(reduction.combine, values_);
  }

  template <int D> void publish(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) const {
    [[maybe_unused]] total* const totals = claim_scratch(scratch);
    if constexpr (choice::is_local)
      for_own_elements(group, [&](std::size_t e) {
        if (values_[e].total != reduction.combine.identity) totals[e].add(reduction.combine, values_[e].total);
      });
  }

  template <int D> static void finish(const Reduction& reduction, sycl::group<D> group, unsigned char*& scratch) {
    total* const totals = claim_scratch(scratch);
    using atomic = sycl::atomic_ref<value, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    for_own_elements(group, [&](std::size_t e) { reduction.finish(e, atomic(totals[e].total).load()); });
  }

private:
  template <int D, class Use> static void for_own_elements(sycl::group<D> group, const Use& use) {
    for (std::size_t e = group.get_local_linear_id(); e < Reduction::extent; e += group.get_local_linear_range())
      use(e);
  }

  static total* claim_scratch(unsigned char*& scratch) {
    return reinterpret_cast<total*>(std::exchange(scratch, scratch + scratch_for<Reduction>(1)));
  }

  typename choice::type* values_ = nullptr;
};

using scratch_word = sycl::atomic_ref<std::uint32_t, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

/// The first work-group that gets here calls `initialize`. The others wait for it, which is safe since it is running.
template <int D, class Initialize>
void once_per_launch(sycl::group<D> group, std::uint32_t& word, const Initialize& initialize) {
  enum : std::uint32_t { untouched, busy, ready };
  const scratch_word state(word);
  std::uint32_t seen = group.leader() ? state.load() : untouched;
  if (group.leader() && seen == untouched) state.compare_exchange_strong(seen, busy);
  seen = broadcast(group, seen, 0);
  if (seen == untouched) {
    initialize();
    __candor_barrier();
    if (group.leader()) state.store(ready);
  } else if (group.leader()) {
    while (seen != ready) seen = state.load();
  }
}

template <class Work, class... Reducers> void run_work(const Work& work, Reducers&&... reducers) { work(reducers...); }

template <int D, class Work, class... Reductions>
void run_and_reduce(void* scratch, const Work& work, const Reductions&... reductions,
                    work_item_results<Reductions>&&... results) {
  constexpr bool has_histograms = (is_histogram<Reductions> || ...);
  const auto group = private_access::make<sycl::group<D>>();
  scratch_header& header = *static_cast<scratch_header*>(scratch);
  unsigned char* const start = static_cast<unsigned char*>(scratch) + scratch_alignment;
  unsigned char* next = start;
  if constexpr (has_histograms) {
    once_per_launch(group, header.histogram_state, [&] { (results.initialize(reductions, group, next), ...); });
    next = start;
    (results.start(reductions, group, next), ...);
    __candor_barrier();
  }

  run_work(work, results.reducer(reductions)...);

  if constexpr (has_histograms) __candor_barrier();
  next = start;
  (results.publish(reductions, group, next), ...);
  if constexpr (has_histograms) __candor_barrier();
  const scratch_word finished(header.finished_groups);
  const bool last = group.leader() && finished.fetch_add(1) + 1 == group.get_group_linear_range();
  if (!broadcast(group, last, 0)) return;
  next = start;
  (results.finish(reductions, group, next), ...);
  if (last) finished.store(0, sycl::memory_order::relaxed);
  if (has_histograms && last) header.histogram_state = 0;
}

template <class Run> struct body_with_scratch {
  void operator()() const { run(scratch); }

  void* scratch;
  Run run;
};

template <class Kernel, int D> struct tiled_work {
  /// Lowering inlines the kernel here, so that its work-item queries describe the user's range and not the tiles.
  template <class... Reducers> void run_item(sycl::id<D> index, Reducers&... reducers) const {
    __candor_enter_range_item(on_axis<0>(index, 0), on_axis<1>(index, 0), on_axis<2>(index, 0), on_axis<0>(extent, 1),
                              on_axis<1>(extent, 1), on_axis<2>(extent, 1));
    call_with_item(kernel, index, extent, sycl::id<D>(), reducers...);
    (reducer_progress::end_item(reducers), ...);
  }

  template <class... Reducers> void operator()(Reducers&... reducers) const {
    const std::size_t count = extent.size();
    std::size_t start = __candor_group_id(0) * tiles.span;
    const std::size_t end = start + tiles.span < count ? start + tiles.span : count;
    if constexpr ((reducer_progress::needs_blocks<Reducers> || ...)) {
      for (const std::size_t block = accumulator_block * __candor_local_size(0); start < end; start += block) {
        run_tiles(start, start + block < end ? start + block : end, reducers...);
        (reducer_progress::end_block(reducers), ...);
      }
    } else {
      run_tiles(start, end, reducers...);
    }
  }

  template <class... Reducers> void run_tiles(std::size_t start, std::size_t end, Reducers&... reducers) const {
    const std::size_t local = __candor_local_size(0);
    const std::size_t lane = __candor_local_id(0);
    const auto run = [&](sycl::id<D> index) { run_item(index, reducers...); };
    if constexpr (D == 1) {
      // Only the last tile needs a bounds check. The loop over whole tiles has a known count, so it can be unrolled.
      const std::size_t whole = (end - start) / local;
      for (std::size_t tile = 0; tile < whole; ++tile, start += local) run(start + lane);
      if (start + lane < end) run(start + lane);
    } else {
      for (; start < end; start += local) {
        sycl::id<D> index = detail::delinearize(start, extent);
        index[D - 1] += lane;
        // If the tile lies within one row, one division serves all of it.
        if (index[D - 1] - lane + local <= extent[D - 1])
          run(index);
        else if (start + lane < end)
          run(detail::delinearize(start + lane, extent));
      }
    }
  }

  Kernel kernel;
  sycl::range<D> extent;
  tiling tiles;
};

template <class Kernel, int D> struct nd_range_work {
  template <class... Reducers> void operator()(Reducers&... reducers) const {
    if (!empty) call_kernel(kernel, private_access::make<sycl::nd_item<D>>(), reducers...);
  }

  Kernel kernel;
  bool empty; ///< An empty range still runs one work-group, which initializes the variables.
};

/// Launches `work` with its reductions. `launch_request` describes `user_range` and `user_dimensions`.
template <class Name, class Kernel, int D, class Work, class... Reductions>
void launch_work(sycl::handler& group, source_location where, sycl::nd_range<D> space, const triple* user_range,
                 int user_dimensions, const Work& work, const Reductions&... reductions) {
  const auto run = [work, reductions...](void* scratch) {
    run_and_reduce<D, Work, Reductions...>(scratch, work, reductions..., work_item_results<Reductions>(reductions)...);
  };
  const body_with_scratch<std::remove_const_t<decltype(run)>> body{nullptr, run};
  launch_request request = request_for<kernel_kind::nd_range, D, Name, Kernel>(body, space);
  const std::size_t groups = space.get_local_range().size() == 0 ? 0 : space.get_group_range().size();
  request.scratch_bytes = (scratch_alignment + ... + scratch_for<Reductions>(groups));
  request.user_range = user_range;
  request.user_dimensions = user_dimensions;
  set_launch(group, request, where);
}

/// The kernel is the last argument, after the pack of reductions. This function rotates the arguments until the kernel
/// is first.
template <class Name, class Space, class First, class... Rest>
void launch_with_reductions(sycl::handler& group, source_location where, Space space, const First& first,
                            const Rest&... rest) {
  constexpr int D = Space::dimensions;
  if constexpr (is_reduction<First>) {
    static_assert(!(is_reduction<Rest> && ...), "parallel_for needs a kernel after its reductions");
    launch_with_reductions<Name>(group, where, space, rest..., first);
  } else if constexpr (std::is_same_v<Space, sycl::range<D>>) {
    const triple range = triple::of(space);
    const tiling tiles = tile_range(group, range);
    launch_work<Name, First>(group, where, sycl::nd_range<1>(tiles.groups * tiles.local, tiles.local), &range, D,
                             tiled_work<First, D>{first, space, tiles}, rest...);
  } else {
    if constexpr (has_embedded_properties<First>) detail::set_embedded_properties(group, first, where);
    const bool empty = space.get_global_range().size() == 0 && space.get_local_range().size() != 0;
    if (empty) space = {space.get_local_range(), space.get_local_range()};
    launch_work<Name, First>(group, where, space, nullptr, 0, nd_range_work<First, D>{first, empty}, rest...);
  }
}

} // namespace candor::detail
