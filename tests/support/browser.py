"""Reading the dashboard as a visitor does."""

from tests.support.processes import dashboard_answers, wait_until

PASSWORD = "a password for tests"


def visit(page, port, path=""):
    """Open the dashboard. Returns a list that collects every request to anywhere else."""
    wait_until(lambda: dashboard_answers(port))
    elsewhere = keep_at_home(page, port)
    page.goto(f"http://127.0.0.1:{port}/{path}")
    return elsewhere


def keep_at_home(page, port):
    """Refuses and lists requests to anywhere else, with those that the page's policy stops."""
    home, elsewhere = f"http://127.0.0.1:{port}/", []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    def note(message):
        if "Content Security Policy" in message.text:
            elsewhere.append(message.text)

    page.route(lambda url: not url.startswith(home), refuse)
    page.on("console", note)
    return elsewhere


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_role("button", name="Sign in").click()


def metric(page, label):
    card = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return card.get_by_test_id("stMetricValue")
