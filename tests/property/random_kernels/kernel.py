"""Writes the C++ source of a random kernel: once for the device, and once for the host's model of a device."""

import re

from .collectives import Collectives
from .expressions import PRIVATE_FIELDS
from .plan import Plan
from .statements import Statements
from .tree import Code, statement


class Kernel:
    """The seed decides everything about it."""

    def __init__(self, seed):
        self.plan = plan = Plan(seed)
        statements = Statements(plan)
        if plan.kind == "cooperative":
            body = Collectives(statements).body()
        elif plan.kind == "straight":
            body = statements.block(0, plan.random.randint(3, 7))
        else:
            body = statements.region(plan.random.randint(1, 3), plan.random.randint(3, 5))
        self.code = Code("$\n$$", "\n".join(self.declarations() + statements.counters), body, self.digest())

    def declarations(self):
        plan = self.plan
        lines = ["u32 u = a.words[g % inputs], ticket = 0;" if plan.has_groups else "u32 u = a.small;", "i32 fuel = 3;"]
        for number, (name, kind) in enumerate(plan.variables.items()):
            start = f"i * 77 + {number}" if plan.kind == "straight" else f"a.words[(i + {number}) % inputs] * 0x10001ul"
            lines += [f"{kind} {name} = {start};"]
        if plan.has("sub_groups"):
            lines += ["u32 s = a.words[g * 64 + sub_group.get_group_linear_id()];"]
        if plan.has("floats"):
            lines += ["float f = l; double d = a.negative;"]
        if plan.has("structs"):
            lines += ["u32 own[5] = {1, 2, 3, 4, 5}; Bits bits{}; Packed packed{}; Record record{};"]
        return lines

    def digest(self):
        plan = self.plan
        values = [*plan.variables, "u"]
        values += ["s"] if plan.has("sub_groups") else []
        values += ["bits_of(f)", "bits_of(d)"] if plan.has("floats") else []
        values += [*PRIVATE_FIELDS, "own[0]", "own[u32(v0) % 5]"] if plan.has("structs") else []
        steps = [statement(f"digest = digest * 33 + {value};") for value in values]
        return Code("u64 digest = 0;\n" + "$" * len(steps) + "a.out[i] ^= digest;", *steps)

    def body(self, edits):
        text = self.code.render(edits)
        return re.sub(r"goto (L\d+);", lambda jump: jump[0] if f"{jump[1]}:" in text else ";", text)

    def source(self, name, edits=None):
        """Returns a namespace that registers the kernel under `name`. `edits` are the reducer's."""
        body = self.body(edits or {})
        return f"""namespace kernel_{name} {{
using T = {self.plan.element};
{self.for_device(body)}
{self.for_host(body)}
const Registration registration("{name}", {self.plan.initializer()}, submit, on_host);
}}
"""

    def for_device(self, body):
        plan = self.plan
        dimensions = len(plan.shape)
        getter = "accessor<T>(h, {})" if plan.has("accessors") else "pointer<T>({})"
        captures = [f"const auto p{number} = launch.{getter.format(number)};" for number in range(plan.pointers)]
        if plan.has_groups:
            space, item = f"launch.nd_range<{dimensions}>()", f"sycl::nd_item<{dimensions}>"
            ids = "i = item.get_global_linear_id(), l = item.get_local_linear_id(), g = item.get_group_linear_id();"
        else:
            space, item = f"launch.range<{dimensions}>()", f"sycl::item<{dimensions}>"
            ids = "i = item.get_linear_id(), l = i % 32, g = i / 32;"
        if plan.kind == "cooperative":
            captures += ["const sycl::local_accessor<u32> tile(launch.group_size(), h);"]
            ids += "\nconst auto group = item.get_group();"
        if plan.has("sub_groups"):
            ids += "\nconst auto sub_group = item.get_sub_group();"
            ids += "\nif (i == 0) *a.sub_group_size = sub_group.get_max_local_range()[0];"
        return f"""void submit(sycl::handler& h, Launch& launch) {{
const Arguments a = launch.arguments();
{" ".join(captures)}
h.parallel_for({space}, [=]({item} item) {{
const u64 {ids}
{body.replace("AWAIT ", "").replace("SYCL::", "sycl::")}
}});
}}"""

    def for_host(self, body):
        """The host's copy is not optimised, so that a fault in LLVM cannot change both results in the same way."""
        pointers = [f"T* const p{n} = static_cast<T*>(item.pointers[{n}]);" for n in range(self.plan.pointers)]
        leave = "co_return;" if self.plan.kind == "cooperative" else "return {};"
        return f"""[[clang::optnone]] model::Task on_host(model::Item& item, const Arguments& a) {{
{" ".join(pointers)}
const u64 i = item.global_id, l = item.local_id, g = item.group_id;
const model::Group group{{item, true}}, sub_group{{item, false}};
u32* const tile = item.local_memory;
{body.replace("AWAIT ", "co_await ").replace("SYCL::", "model::").replace("return;", leave)}
{leave}
}}"""
