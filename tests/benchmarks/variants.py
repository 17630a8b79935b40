"""The default builder with no shape limits, in every variant: against the authors' code, our CTCR and Exact."""

from tests.benchmarks.harness import NO_LIMITS, Table, at_least, holds


def run(bench):
    table = Table("Every variant", "input", "variant", "score", "CTCR", "Exact tree", "above both", "seconds")
    for name, similarity, mode, threshold in bench.recorded:
        sets, variant = bench.sets(name), {"similarity": similarity, "mode": mode, "threshold": threshold}
        built = bench.build(sets=sets, **variant, **NO_LIMITS)
        score, seconds = bench.check(built, sets)["score"], built.seconds
        ctcr = bench.check(bench.build(sets=sets, algorithm="ctcr", **variant), sets)["score"]
        exact_tree = bench.build(sets=sets, algorithm="ctcr", similarity="exact")
        exact_tree.options.update(variant)
        exact = bench.check(exact_tree, sets)["score"]
        peer = bench.reference(name, **variant)
        shown = at_least(score, peer.score) if peer else score
        table.row(
            name, f"{similarity} {mode} {threshold:g}", shown, ctcr, exact, holds(score >= max(ctcr, exact)), seconds
        )
