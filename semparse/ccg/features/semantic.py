"""The features of terms: of their structure, and of the rule that joins two."""

from semparse.ccg.features import kinds
from semparse.ccg.features.kinds import key, kind_of
from semparse.ccg.grammar.checking import TOP, UNGOVERNED
from semparse.ccg.grammar.reduction import Workspace
from semparse.ccg.grammar.terms import LAMBDA
from semparse.ccg.grammar.types import POSITIONS
from semparse.ccg.kernels.compiling import Array, compiled
from semparse.ccg.kernels.hashing import look_up

_OPENING_WORDS = 3
_MAX_USES = 16
FEATURES_PER_NODE = 8 * _MAX_USES


@compiled
def _role(nodes: Array, start: int, governor: int, position: int, symbols: Array) -> int:
    """Number an argument position of a constant. Role 0 is the top of the term."""
    return (
        int(symbols[nodes[start + governor]["head"]]["family"] * POSITIONS + position) if governor >= 0 else 0
    )


@compiled
def _family(head: int, symbols: Array) -> int:
    return int(symbols[head]["family"]) if head > 0 else 0


@compiled
def structure_features(
    nodes: Array, start: int, symbols: Array, work: Workspace, features: Array, end: int
) -> int:
    """Write the features of a located term at `features[end:]`, and return their new end."""
    places, uses, used = work.places, work.uses, 0
    for offset in range(nodes[start]["size"]):
        node, place = nodes[start + offset], places[offset]
        head, governor = node["head"], place["governor"]
        if governor == UNGOVERNED or head == LAMBDA:
            continue
        role = _role(nodes, start, governor, place["position"], symbols)
        if head < 0:
            if governor >= 0 and node["arity"] == 0:
                use, above = uses[used], nodes[start + governor]
                use["owner"], use["role"], use["node"], use["sibling"] = place["owner"], role, governor, 0
                if above["arity"] == 2:
                    other = offset + 1 if offset == governor + 1 else governor + 1
                    use["sibling"] = _family(nodes[start + other]["head"], symbols)
                used += 1
            continue
        if symbols[head]["is_glue"] and symbols[head]["is_associative"]:
            continue
        family, first = symbols[head]["family"], start + offset + 1
        if governor >= 0:
            features[end], end = key(kinds.ARGUMENT, role, family, 0), end + 1
            above = places[governor]
            if above["governor"] >= 0:
                outer_role = _role(nodes, start, above["governor"], above["position"], symbols)
                features[end], end = key(kinds.GRANDCHILD, outer_role, role // POSITIONS, family), end + 1
        if node["arity"] and nodes[first]["head"] == LAMBDA and governor >= 0:
            # What a binder returns is often its variable, so its own role counts as a use of that.
            use, used = uses[used], used + 1
            use["owner"], use["role"], use["node"], use["sibling"] = offset, role, governor, 0
        if node["arity"] == 2 and not symbols[head]["is_commutative"]:
            second = first + nodes[first]["size"]
            if nodes[first]["head"] > 0 and nodes[second]["head"] > 0:
                left, right = _family(nodes[first]["head"], symbols), _family(nodes[second]["head"], symbols)
                features[end], end = key(kinds.SIBLINGS, family, left, right), end + 1
    return _sharing_features(uses, used, features, end)


@compiled
def _sharing_features(uses: Array, used: int, features: Array, end: int) -> int:
    """Pair the roles that one variable plays: these stand in for its type, and catch repeats."""
    for later in range(used):
        for earlier in range(max(0, later - _MAX_USES), later):
            one, other = uses[earlier], uses[later]
            if one["owner"] != other["owner"]:
                continue
            low, high = min(one["role"], other["role"]), max(one["role"], other["role"])
            features[end], end = key(kinds.SHARED, low, high, 0), end + 1
            if one["sibling"]:
                features[end] = key(kinds.SHARED_SIBLING, other["role"], one["role"], one["sibling"])
                end += 1
            if other["sibling"]:
                features[end] = key(kinds.SHARED_SIBLING, one["role"], other["role"], other["sibling"])
                end += 1
    return end


@compiled
def top_features(
    nodes: Array, start: int, symbols: Array, work: Workspace, words: Array, features: Array, end: int
) -> int:
    """Write the features of the outermost constants of a whole meaning, and of its lambdas."""
    lambdas = 0
    while nodes[start + lambdas]["head"] == LAMBDA:
        lambdas += 1
    outermost = _family(nodes[start + lambdas]["head"], symbols)
    for word in words[1:-1]:
        features[end], end = key(kinds.WORD_SHAPE, word, outermost, lambdas), end + 1
    for offset in range(nodes[start]["size"]):
        head = nodes[start + offset]["head"]
        if head >= 0 and work.places[offset]["governor"] == TOP and not symbols[head]["is_associative"]:
            family = symbols[head]["family"]
            features[end], end = key(kinds.ARGUMENT, 0, family, 0), end + 1
            for position in range(1, min(_OPENING_WORDS + 1, len(words) - 1)):
                features[end], end = key(kinds.OPENING, words[position], family, 0), end + 1
    return end


@compiled
def rarity_features(attested: Array, features: Array, start: int, end: int) -> int:
    """Count the structure features that the training meanings seldom or never have."""
    for index in range(start, end):
        if not look_up(attested, features[index]):
            features[end], end = key(kinds.RARE, kind_of(features[index]), 0, 0), end + 1
    return end


@compiled
def _outermost_family(nodes: Array, start: int, symbols: Array) -> int:
    for node in range(start, start + nodes[start]["size"]):
        if nodes[node]["head"] > 0 and not symbols[nodes[node]["head"]]["is_associative"]:
            return int(symbols[nodes[node]["head"]]["family"])
    return 0


@compiled
def rule_features(
    nodes: Array, left: int, right: int, rule: int, symbols: Array, features: Array, end: int
) -> int:
    """Write the features of joining two terms. Unlike the result's own, they see the order of the words."""
    features[end] = key(kinds.RULE, rule, 0, 0)
    features[end + 1] = key(
        kinds.JOINING, _outermost_family(nodes, left, symbols), _outermost_family(nodes, right, symbols), rule
    )
    return end + 2
