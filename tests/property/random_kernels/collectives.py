"""Random statements that all work-items of a work-group, or of a sub-group, run together.

`u` has one value in a work-group and `s` has one in a sub-group. Only they decide whether a group function is reached.
"""

from .plan import REALS
from .tree import Code, sequence, statement

BARRIER = "AWAIT SYCL::group_barrier(group);"
UNIFORM = {"group": "u", "sub_group": "s"}


class Collectives:
    def __init__(self, statements):
        self.statements = statements
        self.plan = statements.plan
        self.random = statements.random
        self.pick = statements.pick
        self.integer = statements.integer

    def block(self, scope, depth, count=2):
        """`scope` is the widest group whose work-items all get here."""
        return sequence([self.any(scope, depth) for _ in range(self.random.randint(count - 1, count + 1))])

    def body(self):
        if not self.plan.has("mail"):
            return self.block("group", 2, 4)
        return sequence([self.block("group", 1), self.ask_host(), self.block("group", 1)])

    def any(self, scope, depth):
        inner = "sub_group" if self.plan.has("sub_groups") and self.plan.chance(0.5) else scope
        if depth > 0 and self.plan.chance(0.3):
            return self.control(inner, depth - 1)
        if self.plan.chance(0.3):
            return statement("$", self.statements.region(1, self.random.randint(1, 2)))
        if scope == "group" and self.plan.has("mail") and self.plan.chance(0.2):
            return self.ask_host()
        if inner == "sub_group":
            return self.pick([self.algorithm, self.shuffle])(inner)
        return self.pick([self.algorithm, self.algorithm, self.through_local_memory, self.through_arrays])(inner)

    def control(self, scope, depth):
        uniform = UNIFORM[scope]
        counter, end = self.statements.counter("i32"), self.statements.counter("i32")
        body = self.block(scope, depth)
        step = self.pick(["", f"{uniform} = {uniform} * 5 + 1;"])
        leave = self.pick(["", f"if ({uniform} % 4 == 1) break;"])
        forms = [
            f"if ({uniform} & {self.pick([1, 2, 6])}) {{\n${step}}}",
            f"for ({counter} = 0, {end} = 1 + {uniform} % 3; {counter} < {end}; ++{counter}) {{\n${step}{leave}}}",
        ]
        if self.plan.has("goto"):
            first, second = self.statements.label(), self.statements.label()
            entry = f"{counter} = {uniform} % 3; if ({uniform} & 4) goto {second};"
            forms += [f"{entry}\n{first}:;\n${second}:; {step} if ({counter}-- > 0) goto {first};"]
        return statement(self.pick(forms), body, simpler=[body])

    def operand(self):
        """Returns a value whose sum over a group is exact and does not overflow a signed type."""
        kind = self.pick(["u32", "u32", "u64", "u8", "u16", "i32", "i64", *(REALS if self.plan.has("floats") else [])])
        forms = {"u": f"{kind}($)", "i": f"{kind}(i16($))"}
        return Code(forms.get(kind[0], f"{kind}(u8($))"), self.integer(1)), kind

    def algorithm(self, scope):
        x, kind = self.operand()
        name, uniform = self.statements.variable(), UNIFORM[scope]
        operations = ["plus", "plus", "minimum", "maximum", *([] if kind in REALS else ["bit_xor", "bit_or"])]
        operation = f"sycl::{self.pick(operations)}<{kind}>()"
        source = f"{self.pick([uniform, self.random.randrange(256)])} % {scope}.get_local_linear_range()"
        same = self.pick([uniform, name])
        target, call, argument = self.pick(
            [
                (same, f"reduce_over_group({scope}, $, {operation})", x),
                (same, f"group_broadcast({scope}, $, {source})", x),
                (same, f"{self.pick(['any', 'all', 'none'])}_of_group({scope}, $)", self.statements.condition()),
                (name, f"inclusive_scan_over_group({scope}, $, {operation})", x),
                (name, f"exclusive_scan_over_group({scope}, $, sycl::plus<{kind}>())", x),
            ]
        )
        return statement(f"{{ const i64 result = AWAIT SYCL::{call}; {target} ^= result; }}", argument)

    def shuffle(self, scope):
        """A work-item drops its result if the source lies outside the sub-group, since it is then unspecified."""
        x, _ = self.operand()
        lane, size = f"{scope}.get_local_linear_id()", f"{scope}.get_local_linear_range()"
        step = self.pick([1, 2, 5, "s % 8"])
        call, valid, *more = self.pick(
            [
                (f"select_from_group({scope}, $, $ % {size})", "true", self.integer(1, "u32")),
                (f"shift_group_left({scope}, $, {step})", f"{lane} + {step} < {size}"),
                (f"shift_group_right({scope}, $, {step})", f"{lane} >= {step}"),
                (f"permute_group_by_xor({scope}, $, {step})", f"({lane} ^ {step}) < {size}"),
            ]
        )
        name = self.statements.variable()
        return statement(f"{{ const auto result = AWAIT SYCL::{call}; if ({valid}) {name} ^= i64(result); }}", x, *more)

    def through_local_memory(self, _):
        size = "group.get_local_linear_range()"
        source = self.pick([Code(f"$ % {size}", self.integer(1)), f"(l + 1) % {size}", f"{size} - 1 - l", 0])
        steps = [statement(f"if $ {self.statements.variable()} ^= tile[$];", self.statements.condition(), source)]
        if self.plan.has("atomics"):
            add = f"{self.statements.reference('u32', ['work_group'])}(tile[$ % {size}]).fetch_add(u32($));"
            steps.insert(0, statement(f"{add} {BARRIER}", self.integer(1), self.integer(1)))
        return statement(f"tile[l] = $; {BARRIER}\n${BARRIER}", self.integer(1), sequence(steps))

    def through_arrays(self, _):
        neighbour = f"(i - l + (l + {self.random.randint(1, 20)}) % group.get_local_linear_range())"
        element, _ = self.statements.expressions.element(neighbour)
        name = self.statements.variable()
        return statement(f"${BARRIER} {name} ^= i64($); {BARRIER}", self.statements.store(), element)

    def ask_host(self):
        """The host changes the group's mail while the kernel waits, and the loads that follow must see that."""
        fence = "SYCL::atomic_fence(memory_order::{}, memory_scope::system);"
        wide_barrier = "AWAIT SYCL::group_barrier(group, memory_scope::system);"
        ask = "if (l == 0) ask_host<memory_order::{}, {}>(group, a, ++ticket);"
        polls_by_exchange = self.pick(["true", "true", "false"])
        relaxed = ask.format("relaxed", polls_by_exchange)
        exchange = self.pick(
            [
                f"{BARRIER} {fence.format('release')} {BARRIER} {relaxed} {fence.format('acquire')} {BARRIER}",
                f"{BARRIER} {fence.format('seq_cst')} {BARRIER} {relaxed} {fence.format('acq_rel')} {BARRIER}",
                f"{wide_barrier} {wide_barrier} {relaxed} {wide_barrier} {wide_barrier}",
                f"{BARRIER} {ask.format('acq_rel', polls_by_exchange)} {BARRIER}",
            ]
        )
        return statement(f"u += a.mail[g]; {exchange} u = u * 3 + a.mail[g];")
