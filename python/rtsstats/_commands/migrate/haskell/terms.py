"""Applications and chains of operators, and what the functions of base do with their arguments."""

from tree_sitter import Node

from ..source import UncheckedError, child, children, text
from .module import bare


def words(listed: str) -> frozenset[str]:
    """The set of the words in a text."""
    return frozenset(listed.split())


# Functions of base that hand a value on, or drop it, without looking at it.
PASS = words(
    "return pure Just Right evaluate try tryJust tryIOError catch catchIOError handle finally id"
    " liftIO lift unsafePerformIO replicateM sequence head last reverse take drop fst snd fromJust"
    " fromMaybe catMaybes newIORef readIORef newMVar readMVar takeMVar const : ++ !! <* <|>"
)
DROP = words("void length null isJust isNothing isLeft isRight when unless forever")
# Those that hand it to a function, with that function's place among their arguments.
APPLY = dict.fromkeys(words("fmap <$> <$!> liftM liftA map mapM mapM_ traverse traverse_ =<<"), 0)
APPLY |= dict.fromkeys(words(">>= <&> & forM forM_ for for_ maybe either"), 1)
APPLY |= {"liftM2": 0, "liftA2": 0, "concatMap": 0, "zipWith": 0}
# Haskell's operators, loosest first. Any other binds tighter than these.
FIXITY = {"$": 0, "$!": 0, ">>=": 1, ">>": 1, "=<<": 1, "&": 1, "<&>": 1, "<|>": 3}
FIXITY |= dict.fromkeys(words("<$> <$!> <*> <* *> == /= < > <= >="), 4)
FIXITY |= {"||": 2, "&&": 3, ":": 5, "++": 5, "<>": 6, "+": 6, "-": 6, "*": 7, "/": 7, ".": 10}
RIGHTWARD = words("$ $! =<< : ++ <> . || &&")
MAX_OPERATORS = 300

# The grammar nests all operators to the right, so a part of a chain is a list of its nodes.
Term = list[Node]


def chain(node: Node) -> Term:
    """The operands and operators of an expression, from left to right."""
    term = []
    while node.type == "infix":
        left, right = children(node, "left_operand"), children(node, "right_operand")
        term += [*chain(left[0]), *children(node, "operator")]
        node = right[0]
        if len(term) > 2 * MAX_OPERATORS:  # Each may cost split a level of recursion.
            raise UncheckedError(f"has a GCStats in a chain of more than {MAX_OPERATORS} operators")
    return [*term, node]


def split(term: Term) -> tuple[Term, list[Term]]:
    """The function of a term, and its arguments, which may be none."""
    if len(term) > 1:
        names = {at: text(bare(term[at])) for at in range(1, len(term), 2)}
        at = min(names, key=lambda i: (FIXITY.get(names[i], 9), i if names[i] in RIGHTWARD else -i))
        if names[at] not in {"$", "$!"}:
            return [bare(term[at])], [term[:at], term[at + 1 :]]
        function, arguments = split(term[:at])
        return function, [*arguments, term[at + 1 :]]
    node = term[0]
    if node.type == "apply":
        function, arguments = split(children(node, "function"))
        return function, [*arguments, children(node, "argument")]
    if node.type == "parens" and child(node, "expression"):
        return split(children(node, "expression"))
    return split(chain(node)) if node.type == "infix" else ([bare(node)], [])


def call_of(name: Node, term: Term) -> list[list[Term]] | None:
    """The arguments of a name that is applied within a term: for each place, what it may get."""
    (head,), arguments = split(term)
    if head == name:
        return [[argument] for argument in arguments]
    for place, argument in enumerate(arguments):
        if not argument[0].start_byte <= name.start_byte < argument[-1].end_byte:
            continue
        found = call_of(name, argument)
        is_mapped = APPLY.get(text(head)) == place and split(argument)[0] == [name]
        if found is not None and is_mapped and len(arguments) == 2:  # mapM_ (f x) [a, b]
            (other,), given = split(arguments[1 - place])
            if other.type == "list" and not given:
                found.append([[element] for element in children(other, "element")])
        return found
    return None
