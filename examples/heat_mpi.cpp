// Heat spreads through a plate whose rows are dealt out to the ranks of an MPI job. Each rank has a device of its own,
// and after each step trades its edge rows with its neighbours. The result does not depend on the number of ranks.
//
//   candor++ -O2 heat_mpi.cpp $(mpicxx --showme:compile) $(mpicxx --showme:link) -o heat_mpi
//   mpirun -n 4 ./heat_mpi
#include <candor/backends.hpp>
#include <candor/cluster.hpp>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <mpi.h>
#include <numeric>
#include <string_view>

namespace {

constexpr int side = 96;
constexpr int steps = 500;
constexpr float hot = 100;

/// A rank's rows, with one row of halo above and one below.
class Strip {
public:
  Strip(int rank, int ranks)
      : rows_(first_row(rank + 1, ranks) - first_row(rank, ranks)), above_(rank > 0 ? rank - 1 : MPI_PROC_NULL),
        below_(rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL) {
    for (float** cells : {&now_, &next_}) {
      *cells = sycl::malloc_device<float>((rows_ + 2) * side, queue_);
      queue_.fill(*cells, 0.0F, (rows_ + 2) * side);
      if (rank == 0) queue_.fill(*cells, hot, side); // the halo above the plate is its hot edge
    }
    std::fprintf(stderr, "rank %d has %d rows on %s\n", rank, rows_, candor::device_id(queue_.get_device()).c_str());
  }
  Strip(const Strip&) = delete;
  Strip& operator=(const Strip&) = delete;
  ~Strip() {
    for (float* cells : {now_, next_}) sycl::free(cells, queue_);
  }

  static int first_row(int rank, int ranks) { return side * rank / ranks; }

  void step() {
    queue_.parallel_for(sycl::range(rows_, side - 2), [from = now_, to = next_](sycl::id<2> inner) {
      const size_t at = (inner[0] + 1) * side + inner[1] + 1;
      to[at] = (from[at - side] + from[at + side] + from[at - 1] + from[at + 1]) / 4;
    });
    std::swap(now_, next_);
    pass_row(1, above_, rows_ + 1, below_);
    pass_row(rows_, below_, 0, above_);
  }

  std::vector<float> cells() {
    std::vector<float> own(rows_ * side);
    queue_.copy(now_ + side, own.data(), own.size()).wait();
    return own;
  }

private:
  /// Through the host's memory, so that any MPI will do.
  void pass_row(int row, int receiver, int halo, int sender) {
    std::array<float, side> cells{};
    queue_.copy(now_ + row * side, cells.data(), side).wait();
    MPI_Sendrecv_replace(cells.data(), side, MPI_FLOAT, receiver, 0, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (sender != MPI_PROC_NULL) queue_.copy(cells.data(), now_ + halo * side, side).wait();
  }

  sycl::queue queue_{candor::local_rank_selector_v, sycl::property::queue::in_order()};
  int rows_;
  int above_;
  int below_;
  float* now_ = nullptr;
  float* next_ = nullptr;
};

void solve(int rank, int ranks) {
  if (ranks > side) throw std::runtime_error("there are more ranks than rows");
  Strip strip(rank, ranks);
  for (int i = 0; i < steps; ++i) strip.step();

  std::vector<int> counts;
  std::vector<int> starts;
  for (int each = 0; each < ranks; ++each) {
    starts.push_back(Strip::first_row(each, ranks) * side);
    counts.push_back(Strip::first_row(each + 1, ranks) * side - starts.back());
  }
  std::vector<float> plate(side * side);
  MPI_Gatherv(strip.cells().data(), counts[rank], MPI_FLOAT, plate.data(), counts.data(), starts.data(), MPI_FLOAT, 0,
              MPI_COMM_WORLD);
  if (rank != 0) return;
  const std::string_view bits(reinterpret_cast<const char*>(plate.data()), plate.size() * sizeof(float));
  std::printf("After %d steps the plate has a mean of %.4f degrees, and the checksum %zx\n", steps,
              std::reduce(plate.begin(), plate.end(), 0.0) / plate.size(), std::hash<std::string_view>()(bits));
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    solve(rank, ranks);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what()); // it names the host and the rank
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
