"""What is chosen once for a kernel: its launch, its memory layout and the features that it may use."""

import random

INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]
REALS = ["float", "double"]
GROUP_SHAPES = [(1,), (3,), (16,), (24,), (37,), (64,), (100,), (256,), (2, 5), (4, 16), (8, 8), (16, 3), (2, 3, 8)]

# A kernel gets a random subset, because one construct often hides the fault in another by blocking an optimisation.
FEATURES = {
    "accessors": 0.15,
    "atomics": 0.3,
    "builtins": 0.4,
    "division": 0.4,
    "fences": 0.2,
    "floats": 0.4,
    "gathers": 0.6,
    "goto": 0.5,
    "indirect": 0.25,
    "int128": 0.15,
    "mail": 0.25,
    "structs": 0.4,
    "sub_groups": 0.6,
    "variable_stride": 0.3,
    "views": 0.35,
}


class Plan:
    """Each work-item owns `stride` elements of each array, and uses the first `reach` of those behind each pointer.

    All pointers of a kernel share one layout, so it stays free of races however a launch makes them alias.
    """

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        pick = self.random.choice
        # "straight" has no control flow, and only "cooperative" has barriers and group functions.
        self.kind = pick(["straight"] * 7 + ["range"] * 5 + ["nd_range"] * 2 + ["cooperative"] * 6)
        self.has_groups = self.kind in ("nd_range", "cooperative")
        self.features = {name for name, share in FEATURES.items() if self.chance(share)}
        if self.kind == "straight":
            self.features = {name for name in sorted(self.features) if name == "views" or self.chance(0.4)}
        if self.kind != "cooperative":
            self.features -= {"mail", "sub_groups"}
        if self.has("mail") and self.chance(0.7):
            self.features -= {"atomics", "fences", "indirect"}
        if self.has("accessors"):
            self.features -= {"views", "indirect"}

        self.shape = pick(GROUP_SHAPES) if self.has_groups else pick([(1,), (1,), (1,), (1, 19), (1, 300), (1, 3, 40)])
        self.element = pick([*INTEGERS, "u32", "u32", "u64", "float", "float", "double", "Record"])
        self.stride = pick([1, 2, 2, 3, 3, 4, 4, 5, 8])
        self.reach = pick([self.stride, self.stride, self.random.randint(1, self.stride)])
        self.planar = self.chance(0.2)
        self.reversed = self.chance(0.15)
        self.index_type = pick(["u64", "u64", "u64", "i64", "i32", "u32"])
        self.pointers = self.random.randint(1, 3)
        count = self.random.randint(1, 2) if self.kind == "straight" else self.random.randint(3, 6)
        self.variables = {f"v{number}": pick([*INTEGERS, "u32", "u64"]) for number in range(count)}

    def chance(self, share):
        return self.random.random() < share

    def has(self, feature):
        return feature in self.features

    def initializer(self):
        """Returns the `Plan` of arguments.hpp."""
        fields = {
            "seed": self.seed,
            "shape": "{" + ", ".join(map(str, self.shape)) + "}",
            "has_groups": int(self.has_groups),
            "is_short": int(self.kind == "straight"),
            "element_bytes": f"sizeof({self.element})",
            "real_elements": int(self.element in REALS),
            "stride": self.stride,
            "reach": self.reach,
            "planar": int(self.planar),
            **{name: int(self.has(name)) for name in ("accessors", "mail", "views")},
        }
        return "{" + ", ".join(f".{name} = {value}" for name, value in fields.items()) + "}"
