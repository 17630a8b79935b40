from taxonomy_app.reports.trees import state_of


def summary_of(project):
    """Per tree, each version's summary, demand covered, and categories with the products directly in them."""

    def version(revision):
        state = state_of(revision)
        tree, ids = state.tree, state.problem.catalog.ids
        categories = [
            " ".join([name, *(ids[product] for product in tree.own[position])])
            for position, name in enumerate(tree.labels.names)
        ]
        return {
            "summary": str(revision),
            "coverage": round(state.metrics.coverage or 0, 6),
            "tree": "; ".join(categories),
        }

    return {tree.name: list(map(version, tree.revisions.order_by("number"))) for tree in project.trees.all()}
