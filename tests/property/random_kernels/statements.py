"""Random statements that one work-item runs on its own: assignments, atomics and control flow."""

from .expressions import PRIVATE_FIELDS, Expressions
from .plan import REALS
from .tree import Code, sequence, statement

# A shared counter only ever gets one operation, so its final value does not depend on the order of the work-items.
COUNTER_OPERATIONS = ["fetch_add", "fetch_min", "fetch_max", "fetch_and", "fetch_or", "fetch_xor"]


class Statements:
    def __init__(self, plan):
        self.plan = plan
        self.random = plan.random
        self.pick = plan.random.choice
        self.expressions = Expressions(plan)
        self.integer = self.expressions.integer
        self.condition = self.expressions.condition
        self.counters = []  # They are declared at the top of the kernel, so that a `goto` may enter any loop.
        self.label_count = 0
        self.labels = []  # These are the labels of the region that is being generated.

    def counter(self, kind="u32"):
        name = f"c{len(self.counters)}"
        self.counters.append(f"{kind} {name} = 0;")
        return name

    def label(self):
        self.label_count += 1
        return f"L{self.label_count}"

    def variable(self):
        return self.pick([*self.plan.variables])

    def region(self, depth, count):
        """Returns statements that no `goto` enters or leaves, so a barrier may come before and after them."""
        self.labels = [self.label()]
        end = self.labels[0]
        return Code(f"${end}:;\n", self.block(depth, count))

    def block(self, depth, count=None, in_loop=False):
        count = count or self.random.randint(1, 3)
        return sequence([self.any(depth, in_loop) for _ in range(count)])

    def any(self, depth, in_loop):
        if depth > 0 and self.plan.chance(0.5):
            return self.compound(depth - 1, in_loop)
        if self.plan.kind != "straight" and self.plan.chance(0.15) and (jump := self.jump(in_loop)):
            return jump
        makers = [self.assignment] * 2 + [self.store] * 2
        makers += [self.store, self.store, self.sweep, self.sweep] if self.plan.kind == "straight" else []
        optional = {"atomics": self.atomic, "fences": self.fence, "floats": self.real, "structs": self.aggregate}
        return self.pick(makers + [maker for name, maker in optional.items() if self.plan.has(name)])()

    def depth(self):
        return self.random.randint(0, 1) if self.plan.kind == "straight" else self.random.randint(1, 2)

    def assignment(self):
        name = self.variable()
        return statement(f"{name} = {self.pick(['', f'u64({name}) + ', f'{name} ^ '])}$;", self.integer(self.depth()))

    def store(self):
        if self.plan.element == "Record" and self.plan.chance(0.3):
            return statement("$ = Record($);", self.expressions.whole_element(), self.expressions.whole_element())
        target, kind = self.expressions.element()
        if kind in REALS:
            if self.plan.chance(0.3):
                return statement("$ += $;", target, self.expressions.exact(kind))
            return statement("$ = $;", target, self.expressions.real(kind, 0))
        if self.plan.chance(0.4):
            source = self.expressions.element()[0]
            return statement(f"$ = u64($) {self.pick('+*^')} $;", target, source, self.integer(0))
        return statement(f"$ {self.pick(['=', '=', '^=', '|='])} $;", target, self.integer(self.depth()))

    def sweep(self):
        """Reads or writes most of a work-item's elements through one pointer, which vectorisers treat as a group."""
        name, number, reads = self.variable(), self.random.randrange(self.plan.pointers), self.plan.chance(0.6)
        slots = [slot for slot in range(self.plan.reach) if self.plan.chance(0.85)]
        steps = []
        for slot in self.random.sample(slots, len(slots)) if self.plan.chance(0.3) else slots:
            element, _ = self.expressions.element(slot=slot, number=number)
            template = f"{name} = u32({name}) * 3 + u32(i64($));" if reads else f"$ = u16({name}) + {slot};"
            steps += [statement(template, element), *([self.store()] if self.plan.chance(0.25) else [])]
        return sequence(steps)

    def real(self):
        name, kind = self.pick([("f", "float"), ("d", "double")])
        return statement(f"{name} = $;", self.expressions.real(kind))

    def aggregate(self):
        forms = [
            ("own[$ % 5] = $;", self.integer(1), self.integer(1)),
            (f"{self.pick(PRIVATE_FIELDS)} = $;", self.integer()),
            ("record = swapped(record, $);", self.integer(1)),
        ]
        if self.plan.element == "Record":
            forms += [(form, self.expressions.whole_element()) for form in ("record = $;", "$ = record;")]
        return statement(*self.pick(forms))

    def reference(self, kind, scopes):
        order = self.pick(["relaxed", "relaxed", "relaxed", "acq_rel", "seq_cst"])
        return f"SYCL::atomic_ref<{kind}, memory_order::{order}, memory_scope::{self.pick(scopes)}>"

    def atomic(self):
        return self.pick([self.atomic_on_own, self.atomic_on_counter])()

    def atomic_on_own(self):
        """Nothing else touches the element, so the old value that the operation returns is known too."""
        target, kind = self.expressions.element()
        if kind not in ("u32", "i32", "u64", "i64"):
            target, kind = "a.out[i]", "u64"
        atomic = self.reference(kind, ["device", "work_group"])
        name, x = self.variable(), self.integer(1)
        change = self.pick([*COUNTER_OPERATIONS, "fetch_sub", "exchange"])
        swap = f"{name} = {atomic}($).compare_exchange_strong(old, {kind}($)); {name} ^= old;"
        forms = [
            *[(f"{name} = {atomic}($).{change}({kind}($));", target, x)] * 3,
            (f"{name} ^= {atomic}($).load();", target),
            (f"{atomic}($).store({kind}($));", target, x),
            (f"{{ {kind} old = $ ^ ($ & 1); {swap} }}", target, self.integer(0), target, x),
        ]
        return statement(*self.pick(forms))

    def atomic_on_counter(self):
        kind = self.pick(["u32", "i32", "u64", "i64"])
        row = self.random.randrange(len(COUNTER_OPERATIONS))
        atomic = self.reference(kind, ["device"])
        forms = [f"{atomic}(a.counters->of_{kind}[{row}][$ % 4]).{COUNTER_OPERATIONS[row]}({kind}($));"] * 3
        if self.plan.has("floats"):
            real = self.pick(REALS)
            forms += [f"{self.reference(real, ['device'])}(a.counters->of_{real}[$ % 4]).fetch_add({real}($ & 1));"]
        if self.plan.kind != "straight":
            forms += [f"multiply({self.reference('u32', ['device'])}(a.counters->products[$ % 4]), $ | 1);"]
        return statement(self.pick(forms), self.integer(0), self.integer(1))

    def fence(self):
        order = self.pick(["acquire", "release", "acq_rel", "seq_cst"])
        scope = self.pick(["work_group", "device"])
        return statement(f"SYCL::atomic_fence(memory_order::{order}, memory_scope::{scope});")

    def jump(self, in_loop):
        forms = ["if $ break;", "if $ continue;"] if in_loop else []
        if self.plan.kind != "cooperative" and self.plan.chance(0.3):
            forms += ["if $ return;"]
        if self.plan.has("goto"):
            # A label may lie inside an earlier loop or branch. The fuel bounds the jumps backwards.
            forms += [f"if $ goto {self.labels[0]};", f"if ($ && fuel-- > 0) goto {self.pick(self.labels)};"]
        return statement(self.pick(forms), self.condition()) if forms else None

    def compound(self, depth, in_loop):
        makers = [self.branch, self.branch, self.switch, self.loop, self.loop]
        if self.plan.has("goto"):
            makers += [self.irreducible_loop, self.labelled]
        return self.pick(makers)(depth, in_loop)

    def branch(self, depth, in_loop):
        sides = [self.block(depth, in_loop=in_loop) for _ in range(self.random.randint(1, 2))]
        return statement("if $ {\n$}" + " else {\n$}" * (len(sides) - 1), self.condition(), *sides, simpler=sides)

    def switch(self, depth, in_loop):
        values = self.random.sample(range(6), self.random.randint(2, 4))
        bodies = [self.block(depth, 1, in_loop) for _ in values]
        cases = "".join(f"case {value}:;\n${self.pick(['break;', 'break;', ''])}" for value in values)
        return statement(f"switch ($ % 6) {{\n{cases}}}", self.integer(1), *bodies, simpler=bodies)

    def loop(self, depth, _):
        kind = self.pick(["u8", "i32", "u32", "u64"])
        counter, end = self.counter(kind), self.counter(kind)
        trips = self.pick([self.integer(1), self.integer(1), "u", "a.small", 3])
        self.expressions.names.append(counter)
        body = self.block(depth, in_loop=True)
        self.expressions.names.remove(counter)
        head = f"for ({counter} = 0, {end} = $ % 5; {counter} < {end}; ++{counter})"
        return statement(head + " {\n$}", trips, body, simpler=[Code("do {\n$} while (false);\n", body)])

    def irreducible_loop(self, depth, in_loop):
        first, second, left = self.label(), self.label(), self.counter("i32")
        halves = [self.block(depth, in_loop=in_loop) for _ in range(2)]
        template = f"{left} = $ % 4;\nif $ goto {second};\n{first}:;\n${second}:;\n$if ({left}-- > 0) goto {first};"
        return statement(template, self.integer(1), self.condition(), *halves, simpler=[sequence(halves)])

    def labelled(self, depth, in_loop):
        self.labels.append(self.label())
        label, body = self.labels[-1], self.block(depth, in_loop=in_loop)
        return statement(f"{label}:;\n$", body, simpler=[body])
