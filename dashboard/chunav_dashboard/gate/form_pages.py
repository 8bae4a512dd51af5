"""The HTML of the forms. Each posts to its own address, which remembers where to go next."""

from html import escape

from starlette.responses import HTMLResponse

from chunav_dashboard.theme import BLUE, PAPER, TEXT
from chunav_store.access.credentials import SHORTEST_PASSWORD

_COLOURS = f":root {{ --blue: {BLUE}; --paper: {PAPER}; --text: {TEXT} }}"
_STYLE = """
body { margin: 0; background: var(--paper); color: var(--text);
  font: 16px/1.5 system-ui, sans-serif }
main { box-sizing: border-box; width: min(24rem, 100% - 2rem); margin: 10vh auto; padding: 2rem;
  background: #fff; border-top: 4px solid var(--blue); box-shadow: 0 1px 4px #0002 }
header { color: var(--blue); font-weight: 700 }
h1 { margin: 0 0 1rem; font-size: 1.5rem }
label { display: block; margin-bottom: 1rem }
input, button { box-sizing: border-box; width: 100%; padding: .6rem; border-radius: 4px;
  font: inherit }
input { border: 1px solid #7b8794 }
button { border: 0; background: var(--blue); color: #fff; font-weight: 600; cursor: pointer }
a { color: var(--blue) }
[role=alert] { padding: .6rem; border-left: 4px solid #b3261e; background: #fdeceb }
"""


def sign_in_page(
    name: str = "", problem: str = "", status: int = 200, *, nobody_yet: bool = False
) -> HTMLResponse:
    fields = (
        f'<label>Name <input name="name" value="{escape(name)}" autocomplete="username" '
        f'autocapitalize="none" spellcheck="false" required autofocus></label>'
        + _secret("Password", "password", "current-password")
    )
    note = (
        "There are no accounts yet. On the server, run "
        "<code>chunav user add NAME --role admin</code>."
        if nobody_yet
        else "For an account or a new password, ask your admin."
    )
    return _page("Sign in", fields, note, problem, status)


def password_page(name: str, problem: str = "", status: int = 200) -> HTMLResponse:
    fields = (
        f'<input value="{escape(name)}" autocomplete="username" hidden>'  # for password managers
        + _secret("Current password", "password", "current-password")
        + _secret("New password", "new", "new-password")
        + _secret("New password again", "again", "new-password")
    )
    note = (
        f"Use at least {SHORTEST_PASSWORD} characters. Your other devices will be signed out. "
        '<a href="/">Back to the dashboard</a>'
    )
    return _page("Change password", fields, note, problem, status)


def _secret(label: str, name: str, kind: str) -> str:
    field = f'<input type="password" name="{name}" autocomplete="{kind}" required>'
    return f"<label>{label} {field}</label>"


def _page(title: str, fields: str, note: str, problem: str, status: int) -> HTMLResponse:
    alert = problem and f'<p role="alert">{escape(problem[0].upper() + problem[1:])}.</p>'
    return HTMLResponse(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{title} · Chunav Watch</title><link rel="icon" href="data:,">'
        f"<style>{_COLOURS}{_STYLE}</style>"
        f"<main><header>Chunav Watch</header><h1>{title}</h1>{alert}"
        f'<form method="post">{fields}<button>{title}</button></form><p>{note}</p></main></html>',
        status,
    )
