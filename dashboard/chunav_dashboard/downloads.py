"""Evidence and exports, offered wherever posts are listed."""

from collections.abc import Collection
from functools import partial
from io import BytesIO

import streamlit as st

from chunav_dashboard.access import current_visitor, require
from chunav_dashboard.server import Site
from chunav_dashboard.wording import count
from chunav_store.questions.export import MEDIA_TYPES, ExportFormat, export_posts
from chunav_store.questions.selection import Selection
from chunav_store.review.evidence import Bundle, build_bundle

_OTHER_FORMATS: dict[ExportFormat, str] = {
    "csv": "CSV",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
}
MOST_EXPORTED = 100_000  # a download is held in memory


def file_evidence(site: Site, *, seqs: Collection[int] = (), incident: int | None = None) -> None:
    """Files a record, so call it only after a click."""
    archive, by = BytesIO(), require("reviewer").name
    bundle = build_bundle(site.database, archive, by=by, seqs=seqs, incident=incident)
    _filed(bundle, archive.getvalue())


@st.dialog("Evidence filed")
def _filed(bundle: Bundle, archive: bytes) -> None:
    name = f"evidence-{bundle.id}.zip"
    st.write(
        f"Bundle {bundle.id} holds {count(bundle.posts, 'post')}, with authors and links. "
        "They are kept even if they are deleted or purged."
    )
    if bundle.left_out:
        st.warning(f"Left out, as erased or over the limit: {count(bundle.left_out, 'post')}.")
    st.download_button(
        "Download the bundle", archive, name, "application/zip", type="primary", on_click="ignore"
    )
    st.caption(f"`chunav evidence verify {name}` checks it, and should print this fingerprint:")
    st.code(bundle.fingerprint, language=None, wrap_lines=True)


@st.fragment
def offer_export(site: Site, selection: Selection, size: int, *, grouped: bool = False) -> None:
    """`size` is how many posts are selected, or any number over `MOST_EXPORTED`."""
    if size > MOST_EXPORTED:
        st.caption(f"That is over {MOST_EXPORTED:,} posts. Narrow it, or use `chunav export`.")
        return
    identities = current_visitor().may("reviewer") and st.checkbox("With handles and links")

    def contents(format: ExportFormat) -> bytes:
        file, zone = BytesIO(), site.campaign.zone
        export_posts(
            site.database,
            selection,
            file,
            format,
            identities=identities,
            zone=zone,
            grouped=grouped,
        )
        return file.getvalue()

    def button(label: str, format: ExportFormat) -> None:
        name, make = f"chunav-posts.{format}", partial(contents, format)
        st.download_button(label, make, name, MEDIA_TYPES[format], on_click="ignore")

    button("Download the posts", "xlsx")
    st.caption("That is for Excel. Or as:")
    with st.container(horizontal=True, gap="xsmall"):
        for format, label in _OTHER_FORMATS.items():
            button(label, format)
