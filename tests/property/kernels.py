"""Writes a program of random kernels with barriers, branches and loops: kernels.py SEED COUNT

Each kernel is written twice: in SYCL, and as plain C++ that takes a whole work-group through one statement after
another. The program runs both, and prints the seed of each kernel for which they differ.
"""

import random
import sys

SHAPES = [(1, 1), (1, 3), (1, 16), (1, 24), (1, 64), (1, 100), (1, 256), (2, 5), (4, 16), (8, 8), (16, 3)]
VARIABLES = ["a", "b", "c", "wide"]

PRELUDE = """#include <sycl/sycl.hpp>
#include <cstdio>
constexpr unsigned groups = 3, inputs = 1024;
struct Item { unsigned g, l, a, b, c; unsigned long long wide; unsigned own[4]; };
inline Item start(unsigned g, unsigned l, const unsigned* in) { return {g, l, in[g % inputs], l, g * 7, in[l], {}}; }
inline unsigned digest(const Item& v) {
  return ((v.a * 31 + v.b) * 31 + v.c) * 31 + unsigned(v.wide ^ v.wide >> 32) + v.own[0] + v.own[3];
}
#define EACH for (Item& v : items)
"""

MAIN = """int main() {
  sycl::queue q;
  unsigned* in = sycl::malloc_shared<unsigned>(inputs, q);
  unsigned* out = sycl::malloc_shared<unsigned>(groups * 256, q);
  for (unsigned i = 0, x = 1; i < inputs; ++i) in[i] = (x = x * 1664525 + 1013904223) >> i % 29;
  int right = 0;
CALLS
  std::printf("%d are right\\n", right);
  sycl::free(in, q), sycl::free(out, q);
}
"""


class Kernel:
    """`u` is the same in a whole work-group, and only it decides whether a barrier is reached."""

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.has_groups = seed % 4 != 0
        self.rows, self.columns = self.random.choice(SHAPES)
        self.size = self.rows * self.columns
        self.loops = 0

    def value(self, depth=2):
        pick = self.random.choice
        if depth == 0:
            leaves = [*(f"v.{name}" for name in VARIABLES), "v.g", "v.l", "u", f"{self.random.randrange(40)}u"]
            return pick(leaves)
        x, y = self.value(depth - 1), self.value(self.random.randrange(depth))
        return pick(
            [
                f"({x} {pick('+-*^&|')} {y})",
                f"({x} + {y})",
                f"({x} {pick(['<<', '>>'])} ({y} & 15))",
                f"({x} {pick('/%')} ({y} | 1))",
                f"({x} < {y} ? {x} : {self.value(0)})",
                f"in[{x} % inputs]",
                "in[v.g]",
                f"v.own[{x} & 3]",
                f"unsigned(int({x}) >> 3)",
            ]
        )

    def condition(self):
        x = self.value(1)
        return self.random.choice([f"{x} & 1", f"{x} % 3 == 0", f"{x} < {self.value(0)}", f"v.l < {self.size // 2}"])

    def counter(self):
        self.loops += 1
        return f"i{self.loops}"

    def private(self, depth, in_loop=False):
        """Statements of one work-item."""
        return " ".join(self.private_statement(depth, in_loop) for _ in range(self.random.randint(1, 3)))

    def private_statement(self, depth, in_loop):
        kind = self.random.randrange(9 if depth else 4)
        if kind == 0 and in_loop:
            return f"if ({self.condition()}) {self.random.choice(['break', 'continue'])};"
        if kind == 1 and self.seed % 3 == 0:
            return f"v.own[{self.value(1)} & 3] = {self.value(1)};"
        if kind < 4:
            return f"v.{self.random.choice(VARIABLES)} {self.random.choice('+^')}= {self.value()};"
        inner = self.private(depth - 1, in_loop or kind > 6)
        if kind == 4:
            return f"if ({self.condition()}) {{ {inner} }}"
        if kind == 5:
            return f"if ({self.condition()}) {{ {inner} }} else {{ {self.private(depth - 1, in_loop)} }}"
        if kind == 6:
            return f"switch ({self.value(1)} % 4) {{ case 0: v.a += 5; case 2: {{ {inner} }} break; case 3: ++v.b; }}"
        i = self.counter()
        trips = self.random.choice([self.value(1), "u"])
        return f"for (unsigned {i} = 0, n{i} = {trips} % 6; {i} < n{i}; ++{i}) {{ v.c += {i}; {inner} }}"

    def shared(self, depth):
        """Statements of a whole group: the SYCL, and the plain C++."""
        pairs = [self.shared_statement(depth) for _ in range(self.random.randint(2, 3))]
        return tuple("\n".join(texts) for texts in zip(*pairs, strict=True))

    def shared_statement(self, depth):
        kind = self.random.randrange(7 if depth else 5) if self.has_groups else 0
        if kind < 2:
            text = self.private(2)
            return text, f"EACH {{ {text} }}"
        x = f"unsigned({self.value(1)})"
        if kind < 4:
            write = f"tile[v.l] = {x};"
            read = f"if ({self.condition()}) v.b += tile[{self.value(1)} % {self.size}];"
            return (
                f"{write} group_barrier(group); {read} group_barrier(group);",
                f"EACH {{ {write} }} EACH {{ {read} }}",
            )
        if kind == 4:
            lane = self.random.randrange(self.size)
            call, step = self.random.choice(
                [
                    (f"reduce_over_group(group, {x}, sycl::plus<>())", f"all += {x};"),
                    (f"group_broadcast(group, {x}, {lane})", f"if (v.l == {lane}) all = {x};"),
                    (f"any_of_group(group, {x} % 50 == 0)", f"all |= {x} % 50 == 0;"),
                ]
            )
            return f"u += {call};", f"{{ unsigned all = 0; EACH {{ {step} }} u += all; }}"
        i = self.counter()
        head = "if (u & 1)" if kind == 5 else f"for (unsigned {i} = 0, n{i} = 1 + u % 3; {i} < n{i}; ++{i})"
        tail = self.random.choice(["", "u = u * 5 + 1;", "if (u % 4 == 1) break;" if kind == 6 else ""])
        return tuple(f"{head} {{\n{body}\n{tail} }}" for body in self.shared(depth - 1))

    def source(self):
        parallel, plain = self.shared(2)
        shape = f"sycl::range(groups * {self.rows}, {self.columns})"
        if self.has_groups:
            launch = f"""sycl::local_accessor<unsigned> tile({self.size}, h);
    h.parallel_for(sycl::nd_range({shape}, sycl::range({self.rows}, {self.columns})), [=](sycl::nd_item<2> item) {{
      const auto group = item.get_group();
      const unsigned g = item.get_global_linear_id(), l = item.get_local_linear_id();
      unsigned u = in[item.get_group_linear_id()];"""
        else:
            launch = f"""h.parallel_for({shape}, [=](sycl::item<2> item) {{
      const unsigned g = item.get_linear_id(), l = g % {self.size}, u = in[g / {self.size}];"""
        return f"""bool kernel_{self.seed}(sycl::queue& q, const unsigned* in, unsigned* out) {{
  q.submit([&](sycl::handler& h) {{
    {launch}
      Item v = start(g, l, in);
{parallel}
      out[g] = digest(v) + u;
    }});
  }}).wait();
  for (unsigned number = 0; number < groups; ++number) {{
    Item items[{self.size}];
    unsigned tile[{self.size}], u = in[number];
    for (unsigned l = 0; l < {self.size}; ++l) items[l] = start(number * {self.size} + l, l, in);
{plain}
    EACH if (out[v.g] != digest(v) + u) return !std::printf("seed {self.seed} differs at item %u\\n", v.g);
  }}
  return true;
}}
"""


def program(first, count):
    seeds = range(first, first + count)
    calls = "\n".join(f"  right += kernel_{seed}(q, in, out);" for seed in seeds)
    return PRELUDE + "".join(Kernel(seed).source() for seed in seeds) + MAIN.replace("CALLS", calls)


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2])))
