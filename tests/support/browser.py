"""Reading the dashboard as a visitor does."""

from tests.support.processes import dashboard_answers, wait_until


def visit(page, port, path=""):
    """Open the dashboard. Returns a list that collects every request to anywhere else."""
    home, elsewhere = f"http://127.0.0.1:{port}/", []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(home), refuse)
    wait_until(lambda: dashboard_answers(port))
    page.goto(home + path)
    return elsewhere


def metric(page, label):
    card = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return card.get_by_test_id("stMetricValue")
