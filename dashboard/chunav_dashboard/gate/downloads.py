"""Ties each download to the visitors whose page offered it.

Streamlit would give a file to anyone who has its address, and a reviewer's may hold handles.
"""

from collections import OrderedDict

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from chunav_core.roles import Visitor

_FOLDER = "/media/"
_REMEMBERED = 50_000


class Downloads:
    def __init__(self) -> None:
        self._offered: OrderedDict[tuple[Visitor, str], None] = OrderedDict()

    def note(self, visitor: Visitor, sent: bytes) -> None:
        """Call it with every message that Streamlit sends to this visitor."""
        if _FOLDER.encode() not in sent:
            return
        for path in filter(None, _files(ForwardMsg.FromString(sent))):
            self._offered[visitor, path] = None
            self._offered.move_to_end((visitor, path))
            if len(self._offered) > _REMEMBERED:
                self._offered.popitem(last=False)

    def allows(self, visitor: Visitor, path: str) -> bool:
        return not path.startswith(_FOLDER) or (visitor, path) in self._offered


def _files(message: ForwardMsg) -> list[str]:
    """Only these fields count: a visitor can make a page repeat any address as text."""
    element = message.delta.new_element
    return [
        element.download_button.url,
        message.backend_operation_response.deferred_file.url,  # one that is made on a click
        *(picture.url for picture in element.imgs.imgs),
        message.logo.image,
        message.page_config_changed.favicon,
    ]
