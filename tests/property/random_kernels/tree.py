"""Generated source as a tree, so that a failing kernel can be reduced without making it invalid."""


class Code:
    """A template in which each `$` stands for one child.

    Each item of `simpler` may replace this node. The kernel then computes something else, but it still compiles, and
    it still has no data race and no undefined behaviour.
    """

    def __init__(self, template, *children, simpler=()):
        self.texts = template.split("$")
        self.children = [as_code(child) for child in children]
        self.simpler = [as_code(each) for each in simpler]
        assert len(self.texts) == len(self.children) + 1, template

    def edited(self, edits):
        return edits[self].edited(edits) if self in edits else self

    def render(self, edits):
        """Returns the source, with each key of `edits` replaced by its value."""
        node = self.edited(edits)
        children = [child.render(edits) for child in node.children]
        return "".join(text + child for text, child in zip(node.texts, [*children, ""], strict=True))

    def walk(self, edits):
        """Yields the nodes that remain after `edits`."""
        node = self.edited(edits)
        yield node
        for child in node.children:
            yield from child.walk(edits)


def as_code(value):
    return value if isinstance(value, Code) else Code(str(value))


def statement(template, *children, simpler=()):
    """Returns a node that the reducer may delete."""
    return Code(template + "\n", *children, simpler=["", *simpler])


def sequence(statements):
    return Code("$" * len(statements), *statements)
