"""Random expressions without side effects. The names that they use are declared in kernel.py and arguments.hpp."""

from .plan import INTEGERS, REALS
from .tree import Code

EDGES = [0, 1, 2, 3, 7, 17, 31, 127, 128, 255, 256, 32767, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1]
PRIVATE_FIELDS = ["bits.low", "bits.middle", "bits.high", "packed.word", "packed.half", "record.word", "record.byte"]
RECORD_FIELDS = {"word": "u32", "half": "u16", "byte": "u8", "tiny": "i8", "last": "i32"}
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


class Expressions:
    def __init__(self, plan):
        self.plan = plan
        self.random = plan.random
        self.pick = plan.random.choice
        self.names = [*plan.variables, *plan.variables, "i", "l", "g", "u", "a.small", "a.large", "a.negative"]
        if plan.has("sub_groups"):
            self.names += ["s", "sub_group.get_local_linear_id()"]

    def integer(self, depth=2, width=None):
        """Returns an expression of the type `width`, which is u32 or u64."""
        width = width or self.pick(["u32", "u32", "u64"])
        if depth <= 0:
            return Code(f"{width}($)", self.leaf(), simpler=[f"{width}(1)"])
        x, y = self.integer(depth - 1, width), self.integer(self.random.randrange(depth), width)
        narrow = self.pick(INTEGERS)
        signed = width.replace("u", "i")
        bits = int(width[1:])
        forms = [
            *((f"$ {operator} $", x, y) for operator in "++-*^&|"),
            (f"$ {self.pick(['<<', '>>'])} ($ & {bits - 1})", x, y),
            (f"{self.pick([width, signed])}($) >> {self.random.randrange(bits)}", x),
            (f"$ << {self.random.randrange(bits)}", x),
            (f"{narrow}($)", x),
            (f"u32(u64(u32($)) * u32($) >> 32) {self.pick(['* 77', '% 3 == 0'])}", self.pick(["a.large", y]), x),
            (f"{narrow}($)", self.integer(depth - 1)),
            (f"choose({narrow}($) {self.pick(COMPARISONS)} {narrow}($), $, $)", x, y, self.integer(0, width), y),
        ]
        if self.plan.kind != "straight":
            forms += [("$ ? $ : $", self.condition(depth - 1), x, y)]
        if self.plan.has("division"):
            forms += [
                (f"{self.pick(['quotient', 'modulo'])}<{narrow}>($, $)", x, y),
                (f"{narrow}($) {self.pick('/%')} {self.pick([3, 5, 7, 8, 10, 100])}", x),
            ]
        if self.plan.has("gathers"):
            forms += [(f"a.{self.pick(['words', 'words', 'halves', 'bytes'])}[$ % inputs]", x)]
        if self.plan.has("structs"):
            forms += [("own[$ % 5]", x), ("byte_of($, $ % 8)", x, y)]
        if self.plan.has("builtins"):
            binary = self.pick(["min", "max", "mul_hi", "add_sat", "sub_sat", "rotate", "hadd", "rhadd"])
            forms += [
                (f"sycl::{self.pick(['popcount', 'clz', 'ctz'])}({narrow}($))", x),
                (f"sycl::{binary}({narrow}($), {narrow}($))", x, y),
            ]
        if self.plan.has("int128"):
            forms += [(f"{self.pick(['u128($)', 'i128(i64($))'])} * i32($) >> {self.pick([3, 32, 64, 70])}", x, y)]
        if self.plan.has("floats"):
            real = self.real(self.pick(REALS), depth - 1)
            forms += [("i64($)", real), ("bits_of($)", real), (f"bits_of({self.pick(REALS)}({narrow}($)))", x)]
        template, *children = self.pick(forms)
        operands = [Code(f"{width}($)", child) for child in children if child in (x, y)]
        return Code(f"{width}({template})", *children, simpler=[f"{width}(1)", *operands])

    def leaf(self):
        kind = self.random.randrange(10)
        if kind < 2:
            return Code(f"{self.pick([self.pick(EDGES), self.random.randrange(40)])}ul")
        if kind < 4:
            element, kind = self.element()
            return Code("i64($)", element) if kind in REALS else element
        if kind == 4 and self.plan.has("gathers"):
            return Code(f"a.{self.pick(['words', 'halves', 'bytes'])}[{self.nearly_consecutive()}]")
        if kind == 5 and self.plan.has("structs"):
            return Code(self.pick(PRIVATE_FIELDS))
        if kind == 6 and self.plan.has("mail"):
            return Code("a.mail[g]")
        return Code(self.pick(self.names))

    def nearly_consecutive(self):
        """Returns an index of the inputs that mostly rises with the work-item, but wraps around somewhere."""
        step = self.random.randrange(300)
        return self.pick(
            [
                f"(i + {step}) % inputs",
                f"u8(i + {step})",
                f"i8(i + {step}) + 128",
                f"u32(i - {step}) % inputs",
                f"u32(i32(i) + a.negative) % inputs + {step} & (inputs - 1)",
                f"(i * 4 + {step} >> 2) % inputs",
                f"(2 * i + {step}) % inputs",
                "inputs - 1 - i % inputs",
                f"l + {step}",
                "g % inputs",
            ]
        )

    def exact(self, kind, depth=0):
        """Returns a multiple of 1/4 below 256. A product of two is exact, so contraction changes no result."""
        return Code(f"({kind}(i32($ % 2048) - 1024) * {kind}(0.25))", self.integer(depth))

    def real(self, kind, depth=1):
        """Returns a finite number. It has at most one term that is not small, so loops cannot make it overflow."""
        large = Code(self.pick(["f", "d"])) if self.plan.has("floats") else self.exact(kind)
        if self.plan.element in REALS and self.plan.chance(0.7):
            large = self.element()[0]
        large = Code(f"{kind}($)", large)
        x, y = self.exact(kind, depth), self.exact(kind)
        template, *children = self.pick(
            [
                ("$", large),
                (f"$ {self.pick('+-')} $", large, x),
                ("$ * $ - $", x, y, large),
                ("sycl::fma($, $, $)", x, y, large),
                (f"sycl::{self.pick(['fmin', 'fmax'])}($, $) + 0", large, x),
                (f"sycl::{self.pick(['floor', 'ceil', 'trunc', 'rint', 'fabs'])}($)", large),
                ("choose($ < $, $, -$)", large, x, y, large),
            ]
        )
        return Code(f"{kind}({template})", *children, simpler=[f"{kind}(1)", large])

    def condition(self, depth=1):
        x, y = self.integer(depth), self.integer(0)
        compare = self.pick(COMPARISONS)
        bound = self.pick([self.random.randrange(40), "a.small", "a.negative", "i32(a.n / 2)"])
        position = self.pick(["i", "l", "i32(l)", "i32(i) - 5", "u32(i) - 7", "u8(i)", "i64(i) + a.negative"])
        forms = [
            (f"($ & {self.pick([1, 1, 3, 7])}) == 0", x),
            (f"$ % {self.random.randint(2, 8)} {compare} $ % {self.random.randint(2, 8)}", x, y),
            (f"i32($) {compare} i32($)", x, y),
            (f"{position} {compare} {bound}",),
            (f"u % 3 {compare} 1",),
        ]
        if depth > 0:
            forms += [(f"$ {self.pick(['&&', '||'])} $", self.condition(depth - 1), self.condition(depth - 1))]
        template, *children = self.pick(forms)
        return Code(f"({template})", *children, simpler=["(true)", "(false)"])

    def whole_element(self, owner="i", slot=None, number=None):
        """Returns an element of the arrays that belongs to the work-item `owner`."""
        plan = self.plan
        slots = [self.random.randrange(plan.reach)] * 4 + ["a.axis"] * 2
        if plan.kind != "straight" or plan.has("gathers"):
            slots += [f"u32({self.pick([*plan.variables])}) % {plan.reach}"]
        slot = f"{plan.index_type}({self.pick(slots) if slot is None else slot})"
        item = f"{plan.index_type}({f'a.n - 1 - {owner}' if plan.reversed else owner})"
        stride = "a.stride" if plan.has("variable_stride") and plan.chance(0.5) else plan.stride
        index = f"{slot} * {plan.index_type}(a.n) + {item}" if plan.planar else f"{stride} * {item} + {slot}"

        number = self.random.randrange(plan.pointers) if number is None else number
        other = self.random.randrange(plan.pointers)
        if plan.has("indirect") and plan.chance(0.3):
            address = self.pick([f"a.table[{number}]", f"a.addresses[{number}]"])
            return Code(f"reinterpret_cast<T*>({address})[{index}]")
        if plan.has("views"):
            return Code(f"p{number}[a.lower[{number}] + i64({index})]")
        if plan.kind != "straight" and plan.chance(0.1):
            return Code(f"({self.pick(['i', 'u', 'v0'])} & 1 ? p{number} : p{other})[{index}]")
        return Code(f"p{number}[{index}]")

    def element(self, owner="i", slot=None, number=None):
        """Returns a number in the arrays, and its type."""
        whole = self.whole_element(owner, slot, number)
        if self.plan.element != "Record":
            return whole, self.plan.element
        field = self.pick([*RECORD_FIELDS])
        return Code(f"$.{field}", whole), RECORD_FIELDS[field]
