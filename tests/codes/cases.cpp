// `cases CODE wrong` makes the mistake that has that code, and prints the Diagnostic. `cases CODE right` is its twin.
// Where the mistake is in the environment, both do the same, and test_codes.py makes the difference.
#include <candor/failure.h>
#include <candor/waiting.hpp>
#include <sycl/sycl.hpp>
#include <syclinterface/dpctl_sycl_event_interface.h>

#include <cassert>
#include <cstdio>
#include <map>
#include <sys/wait.h>
#include <unistd.h>

namespace ext = sycl::ext::oneapi::experimental;

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::single_task_kernel)) void scale(float /*factor*/) {}

namespace {

bool wrong = false;

template <class T> T either(T bad, T good) { return wrong ? bad : good; }

struct Scene {
  template <class Body> void in_group(const Body& body) {
    queue.submit([&](sycl::handler& group) {
      const sycl::local_accessor<int> tile(8, group);
      group.parallel_for<Body>(sycl::nd_range<1>(8, 8), [=, errs = wrong, out = p](sycl::nd_item<1> item) {
        body(errs, item.get_group(), tile, item.get_local_id(0), out);
      });
    });
  }

  sycl::queue queue;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> cells{1000, 0, queue};
  int* p = cells.data();
  sycl::buffer<int> buffer{1000};
};

using Case = void (*)(Scene&);
using Group = sycl::group<1>;
using Tile = sycl::local_accessor<int>;

struct Diverge {
  void operator()(bool errs, Group group, const Tile&, size_t i, int*) const {
    if (errs && i >= 5) return;
    sycl::group_barrier(group);
  }
};

struct Race {
  void operator()(bool errs, Group group, const Tile& tile, size_t i, int* out) const {
    tile[i] = 1;
    if (!errs) sycl::group_barrier(group);
    out[i] = tile[7 - i];
  }
};

struct Unwritten {
  void operator()(bool errs, Group, const Tile& tile, size_t i, int* out) const {
    if (!errs) tile[i] = 0;
    out[i] = tile[i];
  }
};

void launch(Scene& s) {
  s.queue.single_task<class plain>([] {});
}

void launch_in(Scene& s, sycl::nd_range<2> space) {
  s.queue.parallel_for<class grid>(space, [](sycl::nd_item<2>) {});
}

void write_through(Scene& s, int* p) {
  s.queue.single_task<class store>([=] { *p = 1; });
}

void use_buffer(Scene& s, sycl::buffer<int>& buffer, size_t count, size_t items) {
  s.queue.submit([&](sycl::handler& group) {
    const sycl::accessor a(buffer, group, sycl::range(count));
    group.parallel_for<class fill>(items, [=](sycl::id<1> i) { a[i] = 1; });
  });
}

std::map<std::string, Case> of_devices() {
  return {
      {"no-device",
       [](Scene&) { sycl::device(sycl::aspect_selector(either(sycl::aspect::accelerator, sycl::aspect::cpu))); }},
      {"bad-selector", launch},
      {"backend-absent",
       [](Scene&) {
         sycl::device([](const sycl::device& d) { return d.get_backend() == sycl::backend::cuda ? 1 : -1; });
       }},
      {"device-not-in-context",
       [](Scene&) {
         sycl::queue(sycl::context(sycl::device(sycl::cpu_selector_v)),
                     sycl::device(sycl::aspect_selector(either(sycl::aspect::gpu, sycl::aspect::cpu))));
       }},
      {"backend-error", launch},
      {"device-fault", [](Scene& s) { write_through(s, either<int*>(nullptr, s.p)); }},
      {"not-supported",
       [](Scene& s) {
         sycl::unsampled_image<1> image(sycl::image_format::r8g8b8a8_sint, 4);
         wrong ? void(s.queue.submit([&](sycl::handler& h) { image.get_access<sycl::int4>(h); })) : launch(s);
       }},
      {"backend-mismatch",
       [](Scene& s) {
         wrong ? void(sycl::get_native<sycl::backend::hip>(s.queue))
               : void(sycl::get_native<sycl::backend::cuda>(s.queue));
       }},
      {"bad-native", [](Scene&) { sycl::make_device<sycl::backend::cuda>(either(7, 0)); }},
      {"invalid-argument",
       [](Scene& s) {
         sycl::host_accessor(s.buffer, sycl::read_only, either<sycl::property_list>({sycl::no_init}, {}));
       }},
      {"bad-handle", [](Scene&) { DPCTLEvent_Wait(either<DPCTLSyclEventRef>(nullptr, DPCTLEvent_Create())); }},
      {"forked", [](Scene& s) { wrong&& fork() != 0 ? void(wait(nullptr)) : launch(s); }},
  };
}

std::map<std::string, Case> of_launches() {
  return {
      {"group-too-large", [](Scene& s) { launch_in(s, {{128, 128}, {128, either<size_t>(128, 4)}}); }},
      {"bad-group-size", [](Scene& s) { launch_in(s, {{1, either<size_t>(1000, 1024)}, {1, 64}}); }},
      {"too-many-groups",
       [](Scene& s) { launch_in(s, {either(sycl::range(65536, 1), sycl::range(1, 65536)), {1, 1}}); }},
      {"range-too-large", [](Scene& s) { launch_in(s, {{1, either<size_t>(-64, 64)}, {1, 64}}); }},
      {"group-size-mismatch",
       [](Scene& s) {
         s.queue.parallel_for<class fixed>(sycl::nd_range<1>(64, either(64, 32)),
                                           [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(32)]] {});
       }},
      {"kernel-not-supported",
       [](Scene& s) {
         wrong ? void(s.queue.single_task<class wants_gpu>([]() [[sycl::device_has(sycl::aspect::gpu)]] {}))
               : launch(s);
       }},
      {"local-memory-exceeded",
       [](Scene& s) {
         s.queue.submit([](sycl::handler& group) {
           const Tile tile(either(1 << 20, 16), group);
           group.parallel_for<class tiled>(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { tile[0] = 1; });
         });
       }},
      {"bad-capture",
       [](Scene& s) {
         const sycl::accessor a(s.buffer);
         s.queue.submit([&](sycl::handler& group) {
           if (!wrong) group.require(a);
           group.single_task<class unbound>([=] { a[0] = 1; });
         });
       }},
      {"bad-argument",
       [](Scene& s) {
         const sycl::kernel kernel =
             ext::get_kernel_bundle<scale, sycl::bundle_state::executable>(s.queue.get_context())
                 .ext_oneapi_get_kernel<scale>();
         wrong ? ext::single_task(s.queue, kernel, 2) : ext::single_task(s.queue, kernel, 2.0F);
       }},
      {"two-actions",
       [](Scene& s) {
         s.queue.submit([&](sycl::handler& group) {
           group.memset(s.p, 0, 4);
           if (wrong) group.host_task([] {});
         });
       }},
      {"bad-graph",
       [](Scene& s) {
         sycl::ext::oneapi::experimental::command_graph graph(s.queue);
         graph.begin_recording(s.queue);
         s.queue.memset(s.p, 0, 4);
         if (!wrong) graph.end_recording();
         s.queue.wait();
       }},
      {"kernel-trap",
       [](Scene& s) { s.queue.parallel_for<class insist>(8, [n = either(7U, 8U)](sycl::id<1> i) { assert(i < n); }); }},
      {"cancelled",
       [](Scene& s) {
         s.queue.single_task<class count_up>([p = s.p, end = either(-1, 100)] {
           const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system> count(*p);
           while ((count.fetch_add(1) & INT_MAX) != end) {
           }
         });
         if (!wrong) s.queue.wait();
         candor::cancel(s.queue);
       }},
      {"endless-wait",
       [](Scene& s) {
         s.queue.parallel_for<class relay>(
             sycl::nd_range<1>(2, 2), [p = s.p, second = either(0U, 1U)](sycl::nd_item<1> item) {
               const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device> flag(*p);
               if (item.get_local_id(0) != second) return flag.store(1);
               while (flag.load() == 0) {
               }
             });
       }},
      {"no-profiling",
       [](Scene& s) {
         const sycl::queue timed(sycl::property::queue::enable_profiling{});
         sycl::event zeroed = either(s.queue, timed).memset(s.p, 0, 4);
         zeroed.wait(); // the exception frees the memory
         zeroed.get_profiling_info<sycl::info::event_profiling::command_end>();
       }},
      {"bad-bundle",
       [](Scene& s) {
         const sycl::context context = either(sycl::context(s.queue.get_device()), s.queue.get_context());
         s.queue.submit([&](sycl::handler& group) {
           group.use_kernel_bundle(sycl::get_kernel_bundle<sycl::bundle_state::executable>(context));
           group.single_task<class bundled>([] {});
         });
       }},
      {"bad-source",
       [](Scene& s) {
         ext::build(ext::create_kernel_bundle_from_source(s.queue.get_context(), ext::source_language::sycl,
                                                          either("int x = y;", "int x = 1;")));
       }},
      {"bad-image", launch},
      {"build-failed", launch},
      {"toolchain-missing",
       [](Scene& s) {
         ext::build(ext::create_kernel_bundle_from_source(s.queue.get_context(), ext::source_language::sycl, ""));
       }},
  };
}

std::map<std::string, Case> of_memory() {
  return {
      {"out-of-memory",
       [](Scene& s) {
         std::vector<char, sycl::usm_allocator<char, sycl::usm::alloc::shared>>(either(size_t{1} << 50, size_t{1}),
                                                                                s.queue);
       }},
      {"null-pointer", [](Scene& s) { s.queue.memset(either<int*>(nullptr, s.p), 0, 16); }},
      {"outside-allocation", [](Scene& s) { s.queue.fill(s.p, 0, either(4000, 1000)); }},
      {"bad-free",
       [](Scene& s) {
         int* once = sycl::malloc_device<int>(1, s.queue);
         sycl::free(once, s.queue);
         if (wrong) sycl::free(once, s.queue);
       }},
      {"outside-buffer", [](Scene& s) { use_buffer(s, s.buffer, either(1024, 1000), 1); }},
      {"bad-sub-buffer",
       [](Scene& s) {
         sycl::buffer<int> part(s.buffer, sycl::id(either(1, 32)), sycl::range(16));
         use_buffer(s, part, 16, 16);
       }},
      {"device-memory-on-host",
       [](Scene& s) {
         int* cell = sycl::malloc<int>(1, s.queue, either(sycl::usm::alloc::device, sycl::usm::alloc::shared));
         *cell = 1;
         sycl::free(cell, s.queue);
       }},
      {"own-host-accessor",
       [](Scene& s) {
         sycl::host_accessor held(s.buffer);
         use_buffer(s, s.buffer, 1, 1);
         if (!wrong) held = decltype(held)();
         s.queue.wait();
       }},
      {"own-host-task",
       [](Scene& s) {
         sycl::queue ordered(sycl::property::queue::in_order{});
         sycl::queue& inner = wrong ? ordered : s.queue;
         ordered.submit([&](sycl::handler& group) { group.host_task([&] { inner.memset(s.p, 0, 4).wait(); }); });
         ordered.wait_and_throw();
       }},
      {"out-of-bounds", [](Scene& s) { use_buffer(s, s.buffer, 1000, either(1024, 1000)); }},
      {"bad-pointer",
       [](Scene& s) {
         static int on_host = 0;
         write_through(s, either(&on_host, s.p));
       }},
      {"bad-division", [](Scene& s) { s.queue.single_task<class share>([p = s.p, n = either(0, 1)] { *p /= n; }); }},
      {"global-race",
       [](Scene& s) {
         s.queue.parallel_for<class count>(2, [p = s.p, step = either(0, 1)](sycl::id<1> i) { ++p[i * step]; });
       }},
      {"divergent-barrier", [](Scene& s) { s.in_group(Diverge()); }},
      {"local-race", [](Scene& s) { s.in_group(Race()); }},
      {"unwritten-local", [](Scene& s) { s.in_group(Unwritten()); }},
      {"usm-race",
       [](Scene& s) {
         sycl::event filled = s.queue.fill(s.p, 0, 1000);
         if (!wrong) filled.wait();
         write_through(s, s.p + 10);
       }},
      {"free-in-use",
       [](Scene& s) {
         int* cell = sycl::malloc_device<int>(1, s.queue);
         write_through(s, cell);
         if (!wrong) s.queue.wait();
         const std::shared_ptr<void> at_last(
             nullptr, [&](void*) { s.queue.wait(), sycl::free(std::exchange(cell, nullptr), s.queue); });
         sycl::free(cell, s.queue);
         cell = nullptr;
       }},
      {"usm-leak",
       [](Scene& s) {
         int* cell = sycl::malloc_shared<int>(1, s.queue);
         if (!wrong) sycl::free(cell, s.queue);
       }},
  };
}

} // namespace

int main(int, char** arguments) try {
  wrong = std::string(arguments[2]) == "wrong";
  std::map<std::string, Case> cases = of_devices();
  cases.merge(of_launches());
  cases.merge(of_memory());
  Scene scene;
  cases.at(arguments[1])(scene);
  if (const candor_failure* failure = candor_last_failure()) std::puts(failure->text);
  if (std::string(arguments[1]) != "forked") scene.queue.wait();
} catch (const std::exception& error) {
  std::puts(error.what());
}
